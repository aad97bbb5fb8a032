/* Reads back what json_writer.h wrote. */
#pragma once

#include "record/json_writer.h"

/* NULL if the text is not one whole snapshot. */
Snapshot *snapshot_from_json(const char *text, size_t size);

/* What can be learned of a line without parsing all of it. */
typedef struct {
    int64_t format; /* 0 if it does not look like a snapshot */
    Instant taken_at;
    Severity worst;
    bool has_new_finding; /* or one that got worse */
} Glance;

/* The map carries the findings from one line to the next. Start with it zeroed, and free it. */
Glance glance_at_json(const char *text, size_t size, Map *findings);
