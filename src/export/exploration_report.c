#include "export/exploration_report.h"

#include "export/exposition.h"
#include "record/json_cell.h"

static json_t *json_of_values(const GroupRow *group, GroupBy by)
{
    if (group->is_rest == FLAG_YES)
        return json_null();
    json_t *object = json_object();
    for (size_t i = 0; i < by.count; i++) {
        const char *value = i == 0 ? group->first : group->second;
        bool is_number = value && by.items[i] == ATTRIBUTE_PRIORITY;
        json_object_set_new(object, attribute_names[by.items[i]],
                            is_number ? json_integer(strtol(value, NULL, 10))
                                      : json_from_text(value));
    }
    return object;
}

json_t *json_of_explored_row(const Row *row, const void *context)
{
    const Report *report = context;
    const TableInfo *table = &table_info[report->panel->table];
    bool is_group = report->panel->table == TABLE_GROUPS;
    json_t *object = json_object();
    if (is_group)
        json_object_set_new(object, "by",
                            json_of_values((const GroupRow *)row, report->exploration->by));
    for (size_t i = is_group ? MAX_GROUP_BY : 0; i < table->count; i++)
        if (table->columns[i].kind != CELL_CLOCK)
            json_object_set_new(object, table->columns[i].id,
                                json_from_cell(&table->columns[i], row));
    return object;
}

static void add_samples(Exposition *exposition, const GroupRow *group, GroupBy by)
{
    const Sample samples[] = {
        {"group_due_jobs", "A group's due jobs.", .value = group->due},
        {"group_oldest_due_seconds", "How long its oldest due job has been due.",
         .value = group->oldest_due_s},
        {"group_running_jobs", "Its running jobs.", .value = group->running},
        {"group_finished_jobs", "Its jobs that finished in the span.", .value = group->finished},
        {"group_failed_jobs", "Those that failed, crashed or were abandoned.",
         .value = group->failed},
        {"group_late_jobs", "Its jobs that waited too long.", .value = group->late},
        {"group_run_seconds", "The run time of its finished jobs.", .value = group->run_s},
        {"group_run_ratio", "Its share of all run time.", .value = group->run_share},
        {"group_p95_wait_seconds", "The 95th percentile of its waits.", .value = group->p95_wait_s},
        {"group_p95_run_seconds", "The 95th percentile of its run times.",
         .value = group->p95_run_s},
    };
    const char *const values[MAX_GROUP_BY] = {group->first, group->second};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Sample sample = samples[i];
        for (size_t k = 0; k < MIN(by.count, MAX_GROUP_BY); k++)
            sample.labels[k] = (MetricLabel){attribute_names[by.items[k]], values[k]};
        if (group->is_rest == FLAG_YES)
            sample.labels[MAX_GROUP_BY] = (MetricLabel){"rest", "true"};
        exposition_add(exposition, &sample);
    }
}

void groups_as_prometheus(Buffer *out, const Report *reports, size_t count)
{
    Exposition exposition = {0};
    for (const Report *report = reports; report < reports + count; report++) {
        exposition.fleet = report->fleet;
        if (report->snapshot)
            EACH_ROW (const GroupRow, group, report->snapshot, TABLE_GROUPS)
                add_samples(&exposition, group, report->exploration->by);
    }
    exposition_finish(&exposition, out);
}
