#include "views/job_query.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/notes.h"

static JobQuery jobs_of_finding(const Snapshot *snapshot, const FindingRow *finding)
{
    const Rule *rule = rule_named(finding->kind);
    JobQuery query = {.ids = finding->job_ids, .actor = finding->row.actor};
    query.queue = query.actor ? NULL : finding->row.queue;
    if (snapshot_find(snapshot, TABLE_WORKERS, finding->subject_id))
        query =
            (JobQuery){.ids = query.ids, .state = JOBS_RUNNING, .worker_id = finding->subject_id};
    else if (rule && rule->marks_failures)
        query.state = JOBS_FAILED;
    else if (query.queue)
        query.state = JOBS_WAITING;
    return query.ids.count > 0 ? (JobQuery){.ids = query.ids} : query;
}

JobQuery jobs_of_row(const Snapshot *snapshot, const Panel *panel, const Row *row)
{
    JobQuery query = {.queue = row->queue, .actor = actor_of(row)};
    switch (panel->table) {
    case TABLE_FINDINGS:
        return jobs_of_finding(snapshot, (const FindingRow *)row);
    case TABLE_WORKERS:
        return (JobQuery){.state = JOBS_RUNNING, .worker_id = row->key};
    case TABLE_ACTORS:
    case TABLE_SCHEDULES:
        return (JobQuery){.actor = row->actor};
    case TABLE_ERRORS:
        query.error_class = ((const ErrorRow *)row)->error_class;
        return query;
    case TABLE_FAILURES:
        query.state = JOBS_FAILED;
        return query;
    default:
        return query;
    }
}

void describe_job_query(Buffer *out, const JobQuery *query, const Snapshot *fleet)
{
    Arena names = {0};
    const WorkerRow *worker = snapshot_find(fleet, TABLE_WORKERS, query->worker_id);
    const char *const parts[][2] = {
        {"queue", query->queue},
        {"actor", query->actor},
        {"worker", worker ? worker_name(&names, worker->hostname, worker->pid) : query->worker_id},
        {"error", query->error_class}};
    buffer_add(out, query->ids.count > 0 ? "those of the finding" : job_state_names[query->state]);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i][1])
            buffer_printf(out, ", %s %s", parts[i][0], parts[i][1]);
    arena_free(&names);
}

void describe_job_link(Buffer *out, const JobRow *job, const char *admin_url)
{
    size_t length = admin_url ? strlen(admin_url) : 0;
    while (length > 0 && admin_url[length - 1] == '/')
        length--;
    buffer_printf(out, "%.*s/admin/jobs/%s", (int)length, length ? admin_url : "", job->id);
}
