/* Reads back what json_writer.h wrote. */
#pragma once

#include "record/json_writer.h"

/* NULL if the text is not one whole snapshot. */
Snapshot *snapshot_from_json(const char *text, size_t size);

/* For format 2. A snapshot with only its instant and what it lacks, or NULL. */
Snapshot *snapshot_begin_from_json(const json_t *root);
/* Finds or adds the row whose key the object holds. NULL if it holds none. */
Row *row_for_json(Snapshot *snapshot, TableId table, const json_t *object);
/* Gives a value to what no reader expects to be unknown. */
void snapshot_fill_gaps(Snapshot *snapshot);

/* What can be learned of a line without parsing all of it. */
typedef struct {
    int64_t format; /* 0 if it does not look like a snapshot */
    Instant taken_at;
    bool lists_findings; /* format 2 does so only when they change */
    Severity worst;
    bool has_new_finding; /* or one that got worse */
} Glance;

/* The map carries the findings from one line to the next. Start with it zeroed, and free it. */
Glance glance_at_json(const char *text, size_t size, Map *findings);
