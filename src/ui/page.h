/* The panes that share the screen: those of a view, or of one queue or worker. */
#pragma once

#include "ui/pane.h"

enum { MAX_PANES = 7 };

typedef enum { PAGE_VIEW, PAGE_QUEUE, PAGE_WORKER } PageKind;

typedef struct {
    PageKind kind;
    char *title;
    char *subject; /* the queue's name or the worker's id */
    Pane panes[MAX_PANES];
    size_t pane_count;
    size_t focus;
    Buffer filter;
    bool only_marked;
} Page;

#define EACH_PANE(pane, page)                                                                      \
    for (Pane *pane = (page)->panes; pane < (page)->panes + (page)->pane_count; pane++)

Page page_of_view(ViewId view);
Page page_of_queue(const char *queue);
Page page_of_worker(const WorkerRow *worker);
void page_free(Page *page);

/* Decides which panes are shown, lists those, and keeps the focus on one of them. */
void page_list(Page *page, const Snapshot *snapshot, Selection scope, bool tiled, bool ascii);
void page_unlist(Page *page);
Pane *page_pane(Page *page);
/* To the next or previous pane. Without wrapping, returns false at the end. */
bool page_shift_focus(Page *page, int step, bool wraps);
