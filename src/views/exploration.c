#include "views/exploration.h"

#include "views/notes.h"

static void narrow_to_worker(JobFilter *filter, const WorkerRow *worker, Arena *arena)
{
    job_filter_require(filter, ATTRIBUTE_WORKER, worker_name(arena, worker->hostname, worker->pid),
                       arena);
}

void narrow_to_row(JobFilter *filter, const Snapshot *snapshot, TableId table, const Row *row,
                   Arena *arena)
{
    const char *worker_id = table == TABLE_WORKERS ? row->key : NULL;
    if (table == TABLE_FINDINGS)
        worker_id = ((const FindingRow *)row)->subject_id;
    const WorkerRow *worker = snapshot_find(snapshot, TABLE_WORKERS, worker_id);
    if (worker) {
        narrow_to_worker(filter, worker, arena);
        return;
    }
    /* These rows name the queue that an actor is routed to, which need not be its jobs' own. */
    bool is_of_actor = table == TABLE_FINDINGS || table == TABLE_ACTORS || table == TABLE_SCHEDULES;
    if (row->queue && !(is_of_actor && actor_of(row)))
        job_filter_require(filter, ATTRIBUTE_QUEUE, row->queue, arena);
    if (actor_of(row))
        job_filter_require(filter, ATTRIBUTE_ACTOR, row->actor, arena);
}

void narrow_to_group(JobFilter *filter, GroupBy by, const GroupRow *group, Arena *arena)
{
    for (size_t i = 0; i < by.count; i++)
        job_filter_require(filter, by.items[i], i == 0 ? group->first : group->second, arena);
}

static bool is_fixed(Attribute attribute, JobFilter filter)
{
    EACH (const JobCondition, condition, filter)
        if (condition->attribute == attribute && job_condition_value(condition))
            return attribute != ATTRIBUTE_TAG; /* a job can have others */
    return false;
}

Attribute next_attribute(Attribute after, JobFilter filter, Attribute avoided)
{
    static const Attribute order[ATTRIBUTE_COUNT + 1] = {
        ATTRIBUTE_TENANT,   ATTRIBUTE_TAG,   ATTRIBUTE_ERROR, ATTRIBUTE_HOST,   ATTRIBUTE_WORKER,
        ATTRIBUTE_PRIORITY, ATTRIBUTE_ACTOR, ATTRIBUTE_QUEUE, ATTRIBUTE_STATUS, ATTRIBUTE_COUNT};
    size_t place = 0;
    while (order[place] != after)
        place++;
    do
        place = (place + 1) % COUNT_OF(order);
    while (order[place] != ATTRIBUTE_COUNT &&
           (order[place] == avoided || is_fixed(order[place], filter)));
    return order[place];
}

void describe_exploration(Buffer *out, const Exploration *question)
{
    Buffer text = {0};
    job_filter_describe(&text, ", ", question->filter);
    buffer_add(out, text.size > 0 ? text.bytes : "all jobs");
    buffer_free(&text);
    for (size_t i = 0; i < question->by.count && !question->symptoms; i++)
        buffer_printf(out, "%s %s", i == 0 ? ", by" : " and",
                      attribute_names[question->by.items[i]]);
}
