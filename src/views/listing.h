/* The rows of one panel that a selection lets through, in order. */
#pragma once

#include "views/panel.h"

/* Zeroed selects everything, in the panel's own order. */
typedef struct {
    Scope scope;
    const char *queue; /* exactly this one, for a queue's own page */
    const char *actor;
    const char *worker_id;
    const char *filter; /* any part of a row's texts, in any letter case */
    bool only_marked;
    bool own_verdict; /* rows get the panel's own marks, in place of their worst */
    const Column *sort;
    bool inverted;
} Selection;

typedef struct {
    const Snapshot *snapshot;
    const Panel *panel;
    ARRAY(const Row *) rows;
    ARRAY(const Row *) unsorted; /* the same in the order of memory, which is quicker to walk */
    size_t unfiltered;           /* how many there are before the filter and only_marked */
    bool is_scoped;
    const Column *sort; /* NULL if the rows are as they came */
    bool downwards;
    Arena arena; /* the rows whose mark is the panel's own */
} Listing;

/* It points into the snapshot. Free it with listing_free. */
Listing listing_make(const Snapshot *snapshot, const Panel *panel, const Selection *selection);
void listing_free(Listing *listing);
bool panel_takes(const Panel *panel, const Row *row);
/* Sorts by "COLUMN", or by "-COLUMN" inverted. False if the panel has no such column. */
bool selection_sort_by(Selection *selection, const Panel *panel, const char *name);
