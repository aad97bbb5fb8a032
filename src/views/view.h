/* A view is the panels behind one key or name. Each is a file of views/each/ and a line of
 * views.def. */
#pragma once

#include "views/panel.h"

enum { MAX_TILES = 8 };

typedef enum {
    SHOWN_ALWAYS,
    SHOWN_IF_SMALL,
    SHOWN_IF_TILED,
    SHOWN_IF_ROWS,
    SHOWN_ON_WALL
} Presence;

/* A panel's place on a screen. */
typedef struct {
    const Panel *panel;
    bool is_timeline; /* in place of a panel */
    Presence presence;
    bool beside_previous; /* on a wide screen */
    bool has_focus;       /* at first */
} Tile;

typedef struct View {
    const char *name;
    const char *title;
    const char *key; /* NULL for a twin, which is reached by way of the other */
    Tile tiles[MAX_TILES];
    const Panel *prints[3];     /* the first is the one for CSV */
    const struct View *twin;    /* the same by actor or by queue */
    const struct View *part_of; /* whose page shows this one, which is only printed apart */
    int advice_lines;           /* if its rows need more than one */
} View;

#define VIEW(name) extern const View name##_view;
#include "views/views.def"
#undef VIEW

/* The objective of these queues, if they have one and the same. */
Label objective_remark(const Snapshot *snapshot, const Row *const *rows, size_t count);

/* The panels that are used beyond their own view. */
extern const Panel objectives_panel, sizing_panel, wait_panel, wait_by_actor_panel, balance_panel,
    actors_panel, provisioning_panel, workers_panel, queue_workers_panel, running_panel,
    drain_panel, cron_panel, queues_panel, failures_panel, errors_panel, events_panel,
    findings_panel, unjudged_panel, top_findings_panel, capacity_panel, jobs_panel, attempts_panel,
    job_events_panel, fleets_panel, incidents_panel;

extern const Column busy_bar;

/* In the order of their tabs. */
extern const View *const all_views[];
enum {
#define VIEW(name) PLACE_OF_##name,
#include "views/views.def"
#undef VIEW
    VIEW_COUNT
};

const Panel *view_panel(const View *view);
/* In these, a NULL view stands for all. */
bool view_prints(const View *view, const Panel *panel);
bool any_panel_sorts_by(const View *view, const char *column);
