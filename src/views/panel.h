/* A panel is a table as the user meets it, and a view is the panels behind one key or name. */
#pragma once

#include "model/column.h"

/* The eight row sets come first, in the order of the JSON. */
typedef enum {
    PANEL_WAIT,
    PANEL_WAIT_BY_ACTOR,
    PANEL_BALANCE,
    PANEL_ACTORS,
    PANEL_PROVISIONING,
    PANEL_WORKERS,
    PANEL_DRAIN,
    PANEL_CRON,
    PANEL_QUEUES,
    PANEL_FAILURES,
    PANEL_ERRORS,
    PANEL_RUNNING,
    PANEL_EVENTS,
    PANEL_FINDINGS,
    PANEL_TOP_FINDINGS,
    PANEL_QUEUE_WORKERS,
    PANEL_COUNT
} PanelId;

enum { ROW_SET_COUNT = PANEL_CRON + 1 };

typedef struct {
    const char *title;
    TableId table;
    unsigned membership; /* which of the table's rows it takes, or 0 for all */
    Parts needs;         /* without one of these, its row set is null */
    Parts also_shows;
    const char *columns; /* those before the state name the row, and break ties */
    const char *sort;
    const char *then_by; /* breaks ties of that sort first, or NULL */
    const char *row_set; /* with its columns in TaskQ's contract, or NULL */
    const char *contract;
    const char *caveat;
    const char *when_empty;
} Panel;

extern const Panel panels[PANEL_COUNT];

typedef enum {
    VIEW_OVERVIEW,
    VIEW_WAIT,
    VIEW_BALANCE,
    VIEW_PROVISIONING,
    VIEW_DRAIN,
    VIEW_CRON,
    VIEW_WORKERS,
    VIEW_FAILURES,
    VIEW_EVENTS,
    VIEW_FINDINGS,
    VIEW_WAIT_BY_ACTOR,
    VIEW_ACTORS,
    VIEW_COUNT
} ViewId;

/* The views that have a digit. Each of the others is the twin of one of these. */
enum { TAB_COUNT = VIEW_FINDINGS + 1 };

typedef unsigned PanelSet;
#define PANEL_BIT(panel) (1U << (panel))

typedef struct {
    const char *name;
    const char *title;
    PanelId panel;
    PanelSet printed; /* what --view prints */
    ViewId twin;      /* the same by actor or by queue; 0 for none */
} View;

extern const View views[VIEW_COUNT];
/* What is printed without --view. */
extern const PanelSet all_printed_panels;

/* Among the columns that the panel shows or exports, or NULL. */
const Column *panel_column(const Panel *panel, const char *name);
