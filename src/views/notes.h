/* Sentences about a snapshot that the screen and the printed tables share. */
#pragma once

#include "views/listing.h"

typedef struct {
    const char *text;
    Severity severity;
} Note;

/* Zeroed is empty. */
struct Notes {
    ARRAY(Note) list;
    Arena arena;
};

/* The fleet's figures, most important first: "14 workers", "leader ok", "due 3,412". */
void notes_about_fleet(Notes *notes, const Snapshot *snapshot);
/* What qualifies a panel's numbers, gravest first. Those without a severity are mere caveats. */
void notes_about_panel(Notes *notes, const Snapshot *snapshot, const Panel *panel);
/* What a panel says in place of rows. */
const char *note_for_empty(const Listing *listing);
PRINTF_LIKE(3) void notes_add(Notes *notes, Severity severity, const char *format, ...);
void notes_free(Notes *notes);

/* "host/database.schema" */
void describe_source(Buffer *out, const Snapshot *snapshot);
/* Appends the findings that fold under this one: "slow_drain images, cron_lag ticker". */
void describe_consequences(Buffer *out, const Snapshot *snapshot, const FindingRow *cause);
/* For a panel whose rows are by queue and actor. */
/* Says once each text of the field, which holds what a row supposes. */
void note_what_ifs(Notes *notes, const Snapshot *snapshot, TableId table, FieldId field);
void note_summed_actors(Notes *notes, const Snapshot *snapshot);
/* NULL for a row that sums several. */
const char *actor_of(const Row *row);
bool has_untracked_schedule(const Snapshot *snapshot);
