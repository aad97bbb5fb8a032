/* What fills the screen between its header and its footer. Each kind is a file of pages/. */
#pragma once

#include "ui/pane.h"

typedef enum { FOR_ALL, FOR_LIVE, FOR_REPLAY } Audience;

/* The index says which of the action's keys was pressed. */
typedef void ActionHandler(Board *board, int index);

/* What some keys do. It also makes their line of the help. */
typedef struct {
    const char *keys;       /* their names, apart by spaces */
    const char *shown_keys; /* in the help, if not the same */
    const char *help;
    ActionHandler *run;
    Audience audience;
    bool needs_cursor; /* a wall has none */
} Action;

typedef struct Page Page;

typedef struct {
    void (*open)(Page *page);
    /* There is a snapshot, and the panes are listed. */
    void (*draw)(Canvas *canvas, Rect area, Board *board);
    /* Optional. Narrows the rows to the page's subject, in place of --queue and --actor. */
    Selection (*select)(const Page *page);
} PageKind;

struct Page {
    const PageKind *kind;
    const View *view; /* NULL for a page that was opened from a row */
    char *title;
    char *subject; /* the key of that row */
    ARRAY(Pane) panes;
    size_t focus;
    int advice_lines;
    Buffer filter;
    bool only_marked;
    Rect tab_area; /* as last drawn */
};

#define EACH_PANE(pane, page) EACH (Pane, pane, (page)->panes)

/* The view or the subject may be NULL. */
Page page_open(const PageKind *kind, const View *view, const char *subject, const char *title);
void page_free(Page *page);

/* Decides which panes are shown, lists those, and keeps the focus on one of them. */
void page_list(Page *page, const Snapshot *snapshot, Scope scope, bool tiled, bool ascii);
void page_unlist(Page *page);
Pane *page_pane(Page *page);
/* To the next or previous pane. Without wrapping, returns false at the end. */
bool page_shift_focus(Page *page, int step, bool wraps);
