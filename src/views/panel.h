/* A panel is a table as the user meets it: which rows, which columns, and what is said of them. */
#pragma once

#include "model/snapshot.h"
#include "record/row_sets.h"
#include "rules/kinds.h"

enum { MAX_SHOWN_FIELDS = 36, MAX_VERDICTS = 16 };

typedef struct {
    FieldId field;
    int drop_order;    /* a narrow screen drops the highest first, and never a 0 */
    const Column *own; /* in place of the table's column for that field */
} ShownField;

/* For the list of a panel whose file has defined ROW as the type of its rows. */
#define SHOW(member, order)                                                                        \
    {                                                                                              \
        .field = FIELD_ID(ROW, member), .drop_order = (order)                                      \
    }

typedef struct Notes Notes;

typedef struct Panel {
    const char *title;
    TableId table;
    const RowSet *set;             /* as it is exported, or NULL */
    unsigned membership;           /* which of the table's rows it takes, or 0 for all */
    bool (*takes)(const Row *row); /* optional; narrows that */
    const struct Panel
        *stand_in; /* optional; shown if only its table has rows, as in an old recording */
    Parts needs;   /* without one of these, which rows it has is unknown */
    Parts also_shows;
    ShownField fields[MAX_SHOWN_FIELDS]; /* those before the state name the row, and break ties */
    FieldId sort;                        /* NO_FIELD keeps the order that the rows came in */
    FieldId then_by;                     /* breaks ties of that sort first */
    bool is_folded; /* findings as sentences, without the muted and the consequences */
    FieldId copies; /* what y copies; without it, the row's name */
    /* The kinds that it marks on a queue, the foremost first. Without any, a row has its worst. */
    const Rule *verdicts[MAX_VERDICTS];
    bool marks_bursts;
    bool marks_causes; /* the worst goes by the name of what explains it */
    bool is_looked_up; /* its rows are read on demand, and are in no snapshot of the fleet */
    const char *caveat;
    const char *when_empty;
    /* Optional. What to say in place of that, or NULL. */
    const char *(*explain_empty)(const Snapshot *snapshot);
    /* Optional. What qualifies its numbers in this snapshot. */
    void (*add_notes)(Notes *notes, const Snapshot *snapshot);
    /* Optional. For the title of these rows. */
    Label (*remark)(const Snapshot *snapshot, const Row *const *rows, size_t count);
    /* Optional. Amends the advice on the selected row. Only a live source can be asked for more. */
    void (*advise)(Buffer *advice, const Row *row, bool is_live);
} Panel;

ColumnList panel_columns(const Panel *panel);
/* Among the columns that the panel shows or exports, or NULL. */
const Column *panel_column(const Panel *panel, const char *name);
