#include "fleet.h"

#include <string.h>

#include "base/text.h"

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static Instant ago(const Facts *facts, double seconds)
{
    return facts->now - llround(seconds * SECOND);
}

static int64_t hash_of(const char *name)
{
    return (int64_t)hash_bytes(0, name, strlen(name));
}

static Uuid id_of(const char *what, size_t number)
{
    uint64_t halves[2] = {hash_bytes((uint64_t)hash_of(what), &number, sizeof number)};
    halves[1] = hash_bytes(1, halves, sizeof *halves);
    Uuid id;
    memcpy(&id, halves, sizeof id);
    return id;
}

static const char *id_text(Facts *facts, Uuid id)
{
    return arena_string(&facts->arena, uuid_to_text(&id).text);
}

static void add_actor(Facts *facts, const FleetActor *actor)
{
    ARRAY_PUSH(facts->actors,
               (ActorFact){.actor = actor->name,
                           .queue = or_else(actor->queue, "q"),
                           .max_pending = actor->max_pending ? actor->max_pending : NAN,
                           .max_concurrent = actor->cap ? MAX(actor->cap, 0) : NAN});
}

static Texts split_queues(Facts *facts, const char *joined)
{
    const char **queues = arena_allocate(&facts->arena, strlen(joined) * sizeof *queues);
    size_t count = 0;
    for (size_t size; (size = strcspn(joined, "+")) > 0; joined += size + (joined[size] == '+'))
        queues[count++] = text_keep(&facts->arena, joined, size);
    return (Texts){queues, count};
}

static void add_workers(Facts *facts, const FleetWorkers *workers)
{
    const char *queues = or_else(workers->queues, "q");
    for (int i = 0; i < workers->count; i++) {
        WorkerFact worker = {
            .id = id_text(facts, id_of("worker", facts->workers.count)),
            .hostname = or_else(workers->host, arena_printf(&facts->arena, "%s-host", queues)),
            .pid = 101 + (double)facts->workers.count,
            .queues = split_queues(facts, queues),
            .started_at = ago(facts, workers->up ? workers->up : 600),
            .last_seen_at = ago(facts, workers->silent),
            .slots = workers->slots ? workers->slots : NAN,
            .row_age = NAN,
        };
        worker.hash = hash_of(worker.id);
        ARRAY_PUSH(facts->workers, worker);
    }
}

static void add_schedule(Facts *facts, const FleetSchedule *schedule)
{
    ARRAY_PUSH(facts->schedules,
               (ScheduleFact){
                   .id = id_text(facts, id_of(schedule->name, 0)),
                   .hash = hash_of(schedule->name),
                   .actor = or_else(schedule->actor, "a"),
                   .name = schedule->name,
                   .cron_expr = "*/10 * * * *",
                   .timezone = "UTC",
                   .dst_strategy = "skip",
                   .enabled = !schedule->disabled_by,
                   .disabled_by = schedule->disabled_by,
                   .next_fire_at = ago(facts, schedule->late ? schedule->late : -300),
                   .last_fired_at = INSTANT_NONE,
                   .consecutive_failures = schedule->failures,
               });
}

static const WorkerFact *worker_for(const Facts *facts, const FleetJob *job, size_t *turn)
{
    if (job->like->worker)
        return job->like->worker == NO_WORKER ? NULL : &facts->workers.items[job->like->worker - 1];
    for (size_t tried = 0; tried < facts->workers.count; tried++) {
        const WorkerFact *worker = &facts->workers.items[(*turn)++ % facts->workers.count];
        EACH (const char *const, queue, worker->queues)
            if (text_equal(*queue, job->queue))
                return worker;
    }
    return NULL;
}

static void list_jobs(const Facts *facts, const FleetJobs *like, FleetJobList *jobs)
{
    double run = like->state > RUNNING ? like->run : 0;
    double wait = like->state >= RUNNING ? like->wait : 0;
    size_t turn = 0;
    for (int i = 0; i < MAX(like->count, 1); i++) {
        double age = like->age + i * like->every;
        FleetJob job = {.like = like,
                        .actor = or_else(like->actor, "a"),
                        .queue = or_else(like->queue, "q"),
                        .id = id_of("job", jobs->count),
                        .scheduled_at = ago(facts, age + run + wait),
                        .started_at = ago(facts, age + run),
                        .finished_at = ago(facts, age)};
        job.worker = worker_for(facts, &job, &turn);
        job.fire = (Fire){.created_at = MIN(job.scheduled_at, facts->now - 1),
                          .schedule = hash_of(or_else(like->schedule, ""))};
        ARRAY_PUSH(*jobs, job);
    }
}

static void add_running(Facts *facts, const FleetJob *job)
{
    double expired = job->like->lease_expired;
    ARRAY_PUSH(facts->running,
               (RunningJob){
                   .id = id_text(facts, job->id),
                   .queue = job->queue,
                   .actor = job->actor,
                   .worker_id = job->worker ? job->worker->id : NULL,
                   .scheduled_at = job->scheduled_at,
                   .started_at = job->started_at,
                   .heartbeat_at = ago(facts, expired ? expired + 60 : 0),
                   .lease_expires_at = ago(facts, expired ? expired : -60),
                   .created_at = job->fire.created_at,
                   .cancel_requested_at =
                       job->like->cancelled ? ago(facts, job->like->cancelled) : INSTANT_NONE,
                   .cancelling = job->like->cancelling,
                   .routed = job->like->routed,
                   .is_fire = job->like->schedule != NULL,
                   .fire = job->fire,
               });
}

static Facts facts_of(const Fleet *fleet, FleetJobList *jobs)
{
    Facts facts = facts_new();
    facts.now = facts.heard_at = FLEET_NOW + llround(fleet->later * SECOND);
    facts.source = (Source){.host = "prod-db",
                            .database = "app",
                            .schema = "taskq",
                            .replay_lag_s = NAN,
                            .counts_deferrals = true};
    for (size_t i = 0; i < COUNT_OF(fleet->actors) && fleet->actors[i].name; i++)
        add_actor(&facts, &fleet->actors[i]);
    for (size_t i = 0; i < COUNT_OF(fleet->workers); i++)
        add_workers(&facts, &fleet->workers[i]);
    for (size_t i = 0; i < COUNT_OF(fleet->schedules) && fleet->schedules[i].name; i++)
        add_schedule(&facts, &fleet->schedules[i]);
    if (!fleet->no_leader && facts.workers.count > 0)
        facts.leader = (LeaderFact){facts.workers.items[0].id, ago(&facts, fleet->leader_silent)};
    for (size_t i = 0; i < COUNT_OF(fleet->jobs) && fleet->jobs[i].state; i++)
        list_jobs(&facts, &fleet->jobs[i], jobs);
    for (size_t i = 0; i < fleet->more_job_count; i++)
        list_jobs(&facts, &fleet->more_jobs[i], jobs);
    EACH (const FleetJob, job, *jobs)
        if (job->like->state == RUNNING)
            add_running(&facts, job);
    fleet_add_backlog(&facts, jobs);
    return facts;
}

Snapshot *fleet_snapshot(const Fleet *fleet, const Policy *policy, EventLog *event_log)
{
    FleetJobList jobs = {0};
    Facts facts = facts_of(fleet, &jobs);
    History history = fleet_history(&facts, &jobs, fleet->window);
    facts.occasional = &facts;
    if (fleet->adjust)
        fleet->adjust(&facts);
    if (event_log)
        event_log_note_facts(event_log, &facts);
    Policy standard = policy_standard();
    Baselines baselines = {0};
    baselines_update(&baselines, &history);
    Inputs inputs = {.facts = &facts,
                     .history = &history,
                     .baselines = &baselines,
                     .policy = policy ? policy : &standard};
    Snapshot *snapshot = judge_window(&inputs, event_log, fleet->window);
    if (event_log)
        event_log_copy_events(event_log, snapshot);
    baselines_free(&baselines);
    history_forget(&history);
    facts_free(&facts);
    ARRAY_FREE(jobs);
    return snapshot;
}

const char *findings_of(const Snapshot *snapshot)
{
    static Buffer text;
    buffer_truncate(&text, 0);
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        const FindingRow *cause = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
        buffer_join(&text, " ", finding->kind);
        buffer_printf(&text, ":%s:%s", finding->subject, severity_names[finding->row.severity]);
        if (cause)
            buffer_printf(&text, "<%s", cause->kind);
    }
    return buffer_text(&text);
}
