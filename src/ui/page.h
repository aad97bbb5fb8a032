/* What fills the screen between its header and its footer. Each kind is a file of pages/. */
#pragma once

#include "source/feed.h"
#include "ui/pane.h"

typedef enum { FOR_ALL, FOR_LIVE, FOR_REPLAY } Audience;

/* Whom an action is for while several fleets are listed. */
typedef enum { REACHES_LIST, REACHES_CHOSEN_FLEET, REACHES_EVERY_FLEET } Reach;

/* The index says which of the action's keys was pressed. */
typedef void ActionHandler(Board *board, int index);

/* Keys come in pairs, the first of which goes back or up. */
static inline int step_of(int index)
{
    return index % 2 ? 1 : -1;
}

/* What some keys do. It also makes their line of the help. */
typedef struct {
    const char *keys;       /* their names, apart by spaces */
    const char *shown_keys; /* in the help, if not the same */
    const char *help;
    const char *hint; /* a word or two, if a page is to show its key */
    ActionHandler *run;
    Audience audience;
    Reach reach;
    bool needs_cursor; /* a wall has none */
} Action;

typedef struct Page Page;

typedef struct {
    void (*open)(Page *page);
    /* Optional. Frees what its state holds. */
    void (*close)(Page *page);
    /* Optional. After each key and each update, so that it can ask the source for what it lacks. */
    void (*settle)(Board *board, Page *page);
    /* Optional. A new reference to the snapshot that it shows in place of the board's. */
    Snapshot *(*suppose)(Board *board, Snapshot *snapshot);
    /* Optional. In place of the header and a wall's banner. */
    void (*draw_top)(Canvas *canvas, Rect *area, Board *board);
    /* There is a snapshot, and the panes are listed. */
    void (*draw)(Canvas *canvas, Rect area, Board *board);
    /* Optional. Narrows the rows to the page's subject. Only a view follows --queue and --actor. */
    Selection (*select)(const Page *page);
    const Panel *about;    /* the table that has its subject's row, or NULL */
    const Action *actions; /* which go before those of every page; up to one without keys */
    const char *help;      /* how to read it, or NULL */
    bool searches;         /* its filter goes to the source, and hides no row itself */
} PageKind;

/* What a page asked the source for. It keeps the old answer until the new one is there. */
typedef struct {
    unsigned awaited; /* the request's serial, or 0 */
    bool is_asked;    /* clear it to have the page ask again */
    Lookup lookup;
} Answer;

/* A row, and the panel that says what it is. */
typedef struct {
    const Panel *panel;
    const Row *row;
} Pick;

struct Page {
    const PageKind *kind;
    const View *view; /* NULL for a page that was opened from a row */
    const View *tab;  /* that it stands under, if not the one that it was opened from */
    char *title;
    char *subject; /* the key of that row */
    ARRAY(Pane) panes;
    size_t focus;
    int advice_lines;
    Buffer filter;
    bool only_marked;
    void *state; /* of its kind, or NULL */
    Arena arena; /* for that */
    Answer answer;
    JobQuery incident;  /* its jobs and span, if the page was opened from one */
    Snapshot *snapshot; /* that its panes list */
    Rect tab_area;      /* as last drawn */
};

#define EACH_PANE(pane, page) EACH (Pane, pane, (page)->panes)

/* The view or the subject may be NULL. */
Page page_open(const PageKind *kind, const View *view, const char *subject, const char *title);
void page_free(Page *page);

typedef enum { ROOM_SMALL, ROOM_TILED, ROOM_WALL } Room;

/* It needs its snapshot. Decides which panes are shown, lists those, and keeps the focus on one of
 * them. */
void page_list(Page *page, Scope scope, Room room, bool ascii);
void page_unlist(Page *page);
Pane *page_pane(Page *page);
/* The row that the page is about, or NULL. */
const Row *page_subject(const Page *page);
/* The row under the cursor, or else the subject. The page must be listed. */
Pick page_pick(Page *page);
/* To the next or previous pane. Without wrapping, returns false at the end. */
bool page_shift_focus(Page *page, int step, bool wraps);
