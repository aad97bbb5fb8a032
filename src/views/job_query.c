#include "views/job_query.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/notes.h"

/* Which of its subject's jobs a kind of finding is about. The other kinds list them all. */
static const struct {
    const char *kinds;
    JobState state;
    const char *where;
    JobOrder order;
} SUBJECT_JOBS[] = {
    {" unserved not_claiming starved slow_drain saturated_actor paused_actor ", JOBS_WAITING,
     "status=pending", JOBS_BY_STATE},
    {" strand ", JOBS_WAITING, "status=pending", JOBS_BY_WAIT},
    {" unconfigured_actor backlog_full rate_limited snooze_loop arrivals_surge runaway_cron "
     "cron_lag fleet_down ",
     JOBS_WAITING, NULL, JOBS_BY_STATE},
    {" overload_ahead promotion_stalled far_future no_leader ", JOBS_WAITING, "status=scheduled",
     JOBS_BY_STATE},
    {" hog hung_job expired_lease cron_overlap ghost_worker ", JOBS_RUNNING, NULL, JOBS_BY_STATE},
    {" retry_backlog ", JOBS_RETRYING, NULL, JOBS_BY_STATE},
    /* A job that waits for a retry has its error too. */
    {" failure_storm failure_rise failing_actor bad_worker ", JOBS_OPEN_OR_FAILED, "error=*",
     JOBS_BY_STATE},
    {" jobs_expiring ", JOBS_FAILED, "error=DeadlineExceeded", JOBS_BY_STATE},
    {" slowdown ", JOBS_ALL, NULL, JOBS_BY_RUN},
    {" budget_burn ", JOBS_ALL, NULL, JOBS_BY_WAIT},
    {" arrivals_stopped overprovisioned idle_worker ", JOBS_ALL, NULL, JOBS_BY_STATE},
};

static void require_if_named(JobQuery *query, Attribute attribute, const char *name, Arena *arena)
{
    if (name)
        job_filter_require(&query->filter, attribute, name, arena);
}

/* False for a kind that the list lacks. */
static bool narrow_to_kind(JobQuery *query, const char *kind, Arena *arena)
{
    for (size_t i = 0; i < COUNT_OF(SUBJECT_JOBS); i++) {
        if (!strstr(SUBJECT_JOBS[i].kinds, label_printf(" %s ", kind).text))
            continue;
        query->state = SUBJECT_JOBS[i].state;
        query->order = SUBJECT_JOBS[i].order;
        if (SUBJECT_JOBS[i].where)
            job_filter_parse(&query->filter, SUBJECT_JOBS[i].where, arena, &(Buffer){0});
        return true;
    }
    return false;
}

static JobQuery jobs_of_finding(const Snapshot *snapshot, const FindingRow *finding, Arena *arena)
{
    JobQuery query = {0};
    const Rule *rule = rule_named(finding->kind);
    bool is_listed = narrow_to_kind(&query, finding->kind, arena);
    /* A finding names only its first few jobs, so with that many there may be more. */
    if (finding->job_ids.count > 0 && (!is_listed || finding->job_ids.count < NAMED_JOBS))
        return (JobQuery){.ids = finding->job_ids};
    const QueueRow *queue = snapshot_find(snapshot, TABLE_QUEUES, finding->row.queue);
    if (finding->row.actor)
        require_if_named(&query, ATTRIBUTE_ACTOR, finding->row.actor, arena);
    else if (rule && rule->subjects == TABLE_WORKERS &&
             *job_id_digits(finding->subject_id, 32).text)
        require_if_named(&query, ATTRIBUTE_WORKER, finding->subject_id, arena);
    else if (rule == &rule_bad_worker)
        require_if_named(&query, ATTRIBUTE_HOST, finding->subject, arena);
    else if (queue && queue->due > queue->depth)
        query.claimed_from = finding->row.queue;
    else
        require_if_named(&query, ATTRIBUTE_QUEUE, finding->row.queue, arena);
    return query;
}

JobQuery jobs_of_row(const Snapshot *snapshot, const Panel *panel, const Row *row, Arena *arena)
{
    JobQuery query = {0};
    if (panel->table == TABLE_FINDINGS)
        return jobs_of_finding(snapshot, (const FindingRow *)row, arena);
    if (panel->table == TABLE_WORKERS) {
        query.state = JOBS_RUNNING;
        require_if_named(&query, ATTRIBUTE_WORKER, row->key, arena);
        return query;
    }
    if (panel->table != TABLE_ACTORS && panel->table != TABLE_SCHEDULES)
        require_if_named(&query, ATTRIBUTE_QUEUE, row->queue, arena);
    require_if_named(&query, ATTRIBUTE_ACTOR, actor_of(row), arena);
    if (panel->table == TABLE_ERRORS)
        require_if_named(&query, ATTRIBUTE_ERROR, ((const ErrorRow *)row)->error_class, arena);
    if (panel->table == TABLE_FAILURES)
        query.state = JOBS_FAILED;
    return query;
}

void job_query_sort_by(JobQuery *query, const Column *column, bool inverted)
{
    query->order = JOBS_BY_STATE;
    if (column && column->offset == FIELD_ID(JobRow, wait_s))
        query->order = JOBS_BY_WAIT;
    if (column && column->offset == FIELD_ID(JobRow, run_s))
        query->order = JOBS_BY_RUN;
    query->shortest_first = query->order != JOBS_BY_STATE && inverted;
}

static void describe_filter(Buffer *out, JobFilter filter, const Snapshot *fleet)
{
    Arena names = {0};
    EACH (const JobCondition, condition, filter) {
        const WorkerRow *worker =
            snapshot_find(fleet, TABLE_WORKERS, job_condition_value(condition));
        if (worker)
            buffer_printf(out, ", worker %s", worker_name(&names, worker->hostname, worker->pid));
        else
            job_filter_describe(out, ", ", (JobFilter){condition, 1});
    }
    arena_free(&names);
}

void describe_job_query(Buffer *out, const JobQuery *query, const Snapshot *fleet)
{
    if (query->ids.count > 0) {
        buffer_add(out, "those of the finding");
        return;
    }
    buffer_add(out, job_state_names[job_query_state(query)]);
    if (query->claimed_from)
        buffer_printf(out, ", claimed from %s", query->claimed_from);
    describe_filter(out, query->filter, fleet);
    Span span = {0};
    Buffer error = {0};
    if (!query->span.has_from && !query->span.has_to) {
        if (job_query_has_span(query))
            buffer_printf(out, ", over %s", window_names[query->window]);
    } else if (span_resolve(query->span, query->window, fleet->taken_at, &span, &error)) {
        buffer_add(out, ", ");
        span_describe(out, span);
    }
    buffer_free(&error);
}

void describe_jobs_ahead(Buffer *out, const JobRow *job)
{
    if (!isnan(job->jobs_ahead))
        buffer_add(out, format_quantity(job->jobs_ahead, "job").text);
    if (!isnan(job->jobs_ahead_by_age))
        buffer_printf(out,
                      " if its queue's actors take turns, or %s if workers claim one job at a time",
                      format_count(job->jobs_ahead_by_age).text);
}

static Label time_until(Instant at, Instant now)
{
    return at > now ? format_duration(ceil(seconds_between(now, at))) : label_printf("0s");
}

void describe_job_start(Buffer *out, const JobRow *job, Instant now)
{
    if (job->should_start_at == INSTANT_NONE)
        buffer_add(out, "unknown");
    else
        buffer_printf(out, "in %s, at %s", time_until(job->should_start_at, now).text,
                      instant_to_clock(job->should_start_at).text);
    if (job->starts_latest_at != INSTANT_NONE)
        buffer_printf(out, " (%s to %s)", time_until(job->starts_earliest_at, now).text,
                      time_until(job->starts_latest_at, now).text);
    else if (job->starts_earliest_at > now)
        buffer_printf(out, " (%s at the earliest)", time_until(job->starts_earliest_at, now).text);
}

void describe_job_link(Buffer *out, const JobRow *job, const char *admin_url)
{
    size_t length = admin_url ? strlen(admin_url) : 0;
    while (length > 0 && admin_url[length - 1] == '/')
        length--;
    buffer_printf(out, "%.*s/admin/jobs/%s", (int)length, length ? admin_url : "", job->id);
}
