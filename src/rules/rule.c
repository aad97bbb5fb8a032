#include "rules/rule.h"

double threshold(const Trial *trial, const Threshold *which)
{
    return policy_value_for(trial->builder->policy, which, trial->subject->queue,
                            trial->subject->actor);
}

bool pile_is_held(const Trial *trial, const Pile *pile)
{
    return pile->count > 0 && seconds_between(pile->oldest, trial->builder->facts->heard_at) >
                                  threshold(trial, &held_seconds);
}

Label pile_age(const Trial *trial, const Pile *pile)
{
    return format_duration(seconds_between(pile->oldest, trial->builder->now));
}

static const char *subject_name(const Trial *trial)
{
    switch (trial->rule->subjects) {
    case TABLE_FLEET:
        return "fleet";
    case TABLE_WORKERS:
        return worker_name(&trial->builder->snapshot->arena, trial->worker->hostname,
                           trial->worker->pid);
    case TABLE_SCHEDULES:
        return trial->schedule->name && *trial->schedule->name ? trial->schedule->name
                                                               : trial->subject->actor;
    default:
        return trial->subject->key;
    }
}

static void place(Builder *builder, FindingRow *finding, const Pile *pile)
{
    size_t count = 0;
    for (const Share *share = pile->by_queue; share; share = share->next)
        count++;
    const char **queues = arena_allocate(&builder->snapshot->arena, count * sizeof *queues);
    finding->queues = (Texts){queues, count};
    for (const Share *share = pile->by_queue; share; share = share->next)
        *queues++ = share->queue;
    finding->row.queue = pile_main_queue(pile);
}

/* A mute of one queue must not hide the same trouble in another. */
static bool is_muted(const Policy *policy, const FindingRow *finding)
{
    bool in_every_queue = policy_mutes(policy, finding->kind, finding->row.queue);
    for (size_t i = 0; i < finding->queues.count; i++)
        in_every_queue &= policy_mutes(policy, finding->kind, finding->queues.items[i]);
    return in_every_queue || policy_mutes(policy, finding->kind, finding->subject);
}

FindingRow *raise_finding(const Trial *trial, Claim claim, const char *format, ...)
{
    Builder *builder = trial->builder;
    Buffer evidence = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&evidence, format, arguments);
    va_end(arguments);

    bool added = false;
    FindingRow *finding = snapshot_obtain_joined(
        builder->snapshot, TABLE_FINDINGS,
        (const char *const[3]){trial->rule->name, trial->subject->key}, &added);
    finding->row.queue = trial->subject->queue;
    finding->row.actor = trial->subject->actor;
    finding->row.mark = trial->rule->mark;
    finding->row.severity = claim.severity;
    finding->kind = trial->rule->name;
    finding->subject = subject_name(trial);
    finding->subject_id = trial->subject->key;
    finding->evidence = builder_keep(builder, buffer_text(&evidence));
    finding->action = builder_keep(builder, claim.action);
    finding->since = instant_is_finite(claim.since) ? MIN(claim.since, builder->now) : builder->now;
    finding->held_s = seconds_between(finding->since, builder->now);
    if (claim.jobs)
        place(builder, finding, claim.jobs);
    finding->muted = flag_of(is_muted(builder->policy, finding));
    buffer_free(&evidence);
    return finding;
}

const FindingRow *standing_finding(const Builder *builder, const Rule *rule, const char *subject_id)
{
    Buffer key = {0};
    buffer_printf(&key, "%s" KEY_SEPARATOR "%s", rule->name, subject_id);
    const FindingRow *finding = snapshot_find(builder->snapshot, TABLE_FINDINGS, buffer_text(&key));
    buffer_free(&key);
    return finding && finding->muted != FLAG_YES ? finding : NULL;
}

bool has_most_due_jobs(Builder *builder, const FindingRow *actor_cause, const FindingRow *effect)
{
    return actor_row(builder, actor_cause->row.actor)->due >
           queue_row(builder, effect->row.queue)->depth / 2;
}

/* A schedule's own failures are its own trouble, with or without a leader. */
bool is_only_late(Builder *builder, const FindingRow *cause, const FindingRow *schedule_effect)
{
    (void)cause;
    const ScheduleRow *schedule =
        snapshot_find(builder->snapshot, TABLE_SCHEDULES, schedule_effect->subject_id);
    return schedule->enabled == FLAG_YES && !(schedule->consecutive_failures > 0);
}

/* Fires pile up behind a pause as any other job does, and whoever paused it knows. */
Severity severity_of_open_fires(const Trial *trial)
{
    const ActorRow *actor =
        snapshot_find(trial->builder->snapshot, TABLE_ACTORS, trial->subject->actor);
    return actor && actor_is_paused(actor) && actor->due > 0 ? SEVERITY_INFO : SEVERITY_WARNING;
}
