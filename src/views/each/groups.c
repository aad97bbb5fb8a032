/* Jobs summed by one or two of their attributes, and what the troubled ones have in common. */
#include "views/exploration.h"
#include "views/view.h"

#define ROW GroupRow

#define VALUE(member, name, heading, text)                                                         \
    {                                                                                              \
        .id = (name), .offset = FIELD_ID(ROW, member), .kind = CELL_TEXT, .title = (heading),      \
        .help = (text), .reason = FIELD_ID(ROW, member##_absence)                                  \
    }
#define EITHER_PLACE(...)                                                                          \
    {                                                                                              \
        VALUE(first, __VA_ARGS__), VALUE(second, __VA_ARGS__)                                      \
    }

static const Column VALUES[ATTRIBUTE_COUNT][MAX_GROUP_BY] = {
    [ATTRIBUTE_ACTOR] = EITHER_PLACE("actor", "ACTOR", "The jobs' actor."),
    [ATTRIBUTE_QUEUE] = EITHER_PLACE("queue", "QUEUE", "The jobs' own queue."),
    [ATTRIBUTE_TENANT] = EITHER_PLACE("tenant", "TENANT", "The jobs' fairness key."),
    [ATTRIBUTE_TAG] = EITHER_PLACE("tag", "TAG", "A tag. A job counts under each of its tags."),
    [ATTRIBUTE_ERROR] = EITHER_PLACE("error", "ERROR", "The class of the jobs' last error."),
    [ATTRIBUTE_HOST] = EITHER_PLACE(
        "host", "HOST", "Where the jobs run or last ran. The ledger forgets a worker that exits."),
    [ATTRIBUTE_WORKER] = EITHER_PLACE("worker", "WORKER", "The host and pid of that worker."),
    [ATTRIBUTE_PRIORITY] = EITHER_PLACE("priority", "PRIORITY", "Higher goes first."),
    [ATTRIBUTE_STATUS] = EITHER_PLACE("status", "STATUS", "TaskQ's status of the jobs."),
};

static const Column SHARE_BAR = {.id = "run_share",
                                 .offset = FIELD_ID(ROW, run_share),
                                 .kind = CELL_BAR,
                                 .title = "",
                                 .help = "The share of the run time."};

#define TOTALS                                                                                     \
    SHOW(due, 0), SHOW(oldest_due_s, 3), SHOW(running, 4), SHOW(finished, 0), SHOW(failed, 0),     \
        SHOW(late, 1), SHOW(run_s, 6), SHOW(run_share, 1),                                         \
        {.field = FIELD_ID(ROW, run_share), .drop_order = 7, .own = &SHARE_BAR},                   \
        SHOW(p95_wait_s, 2), SHOW(p95_run_s, 3)
#define ANY_VALUE(attribute)                                                                       \
    {                                                                                              \
        .field = FIELD_ID(ROW, first), .own = VALUES[ATTRIBUTE_##attribute]                        \
    }

/* It has every attribute's column, so that --sort knows them all. */
static const Panel groups_panel = {
    .title = "Groups",
    .table = TABLE_GROUPS,
    .is_looked_up = true,
    .fields = {ANY_VALUE(ACTOR), ANY_VALUE(QUEUE), ANY_VALUE(TENANT), ANY_VALUE(TAG),
               ANY_VALUE(ERROR), ANY_VALUE(HOST), ANY_VALUE(WORKER), ANY_VALUE(PRIORITY),
               ANY_VALUE(STATUS), TOTALS},
    .sort = FIELD_ID(ROW, due),
    .then_by = FIELD_ID(ROW, finished),
    .copies = FIELD_ID(ROW, first),
    .when_empty = "No such job is due or running, and none finished in this span.",
};

Panel groups_panel_by(GroupBy by)
{
    Panel panel = groups_panel;
    size_t count = 0;
    for (; count < by.count; count++) {
        const Column *column = &VALUES[by.items[count]][count];
        panel.fields[count] = (ShownField){.field = column->offset, .own = column};
    }
    for (size_t i = ATTRIBUTE_COUNT; i < MAX_SHOWN_FIELDS; i++)
        panel.fields[count++] = groups_panel.fields[i];
    return panel;
}

ColumnList group_columns(const Panel *panel)
{
    ColumnList stored = stored_columns(panel->table);
    ColumnList list = {0};
    for (; panel->fields[list.count].own; list.count++)
        list.items[list.count] = panel->fields[list.count].own;
    for (size_t i = MAX_GROUP_BY; i < stored.count; i++)
        list.items[list.count++] = stored.items[i];
    return list;
}

#undef ROW
#define ROW ExplanationRow

const Panel explanations_panel = {
    .title = "Explanations",
    .table = TABLE_EXPLANATIONS,
    .is_looked_up = true,
    .fields = {SHOW(symptom, 0), SHOW(text, 0), SHOW(affected, 1), SHOW(all_affected, 1)},
    .copies = FIELD_ID(ROW, text),
    .when_empty = "Nothing stands out.",
};

const Panel exported_explanations_panel = {.table = TABLE_EXPLANATIONS,
                                           .membership = IN_EXPLANATIONS};

const View groups_view = {
    .name = "groups",
    .title = "Groups",
    .tiles = {{.panel = &groups_panel}},
    .prints = {&groups_panel},
};
