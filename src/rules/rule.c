#include "rules/rule.h"

#include "base/text.h"

#define EASING 0.8

double threshold(const Trial *trial, const Threshold *which)
{
    return policy_value_for(trial->builder->policy, which, trial->subject->queue,
                            trial->subject->actor);
}

static void *find_by_subject(const Map *findings, const Rule *rule, const char *subject_id)
{
    if (findings->entries.count == 0)
        return NULL;
    Buffer key = {0};
    buffer_printf(&key, "%s" KEY_SEPARATOR "%s", rule->name, subject_id);
    void *found = map_find_text(findings, buffer_text(&key));
    buffer_free(&key);
    return found;
}

bool was_raised(const Trial *trial, Severity at_least)
{
    const KnownFinding *known = find_by_subject(trial->known, trial->rule, trial->subject->key);
    return known && known->severity >= at_least;
}

double bar(const Trial *trial, const Threshold *which, Severity severity)
{
    return threshold(trial, which) * (was_raised(trial, severity) ? EASING : 1);
}

bool pile_is_held(const Trial *trial, const Pile *pile)
{
    return pile->count > 0 && seconds_between(pile->oldest, trial->builder->facts->heard_at) >
                                  bar(trial, &held_seconds, SEVERITY_WARNING);
}

Label pile_age(const Trial *trial, const Pile *pile)
{
    return format_duration(seconds_between(pile->oldest, trial->builder->now));
}

void name_job(Claim *claim, const char *id)
{
    if (claim->job_count == NAMED_JOBS)
        return;
    for (size_t i = 0; i < claim->job_count; i++)
        if (text_equal(claim->job_ids[i].text, id))
            return;
    claim->job_ids[claim->job_count++] = label_printf("%s", id);
}

const char *words(const Trial *trial, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = builder_keep(trial->builder, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

const char *at_least(double clues)
{
    return clues >= MOST_CLUES ? "at least " : "";
}

const char *job_command(const Trial *trial, const char *verb, const char *id)
{
    if (trial->builder->facts->source.counts_deferrals)
        return words(trial, "taskq job %s %s", verb, id);
    return words(trial, "%s it at /admin/jobs/%s", verb, id);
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

static Texts keep_job_ids(Builder *builder, const Claim *claim)
{
    const char **ids = arena_allocate(&builder->snapshot->arena, claim->job_count * sizeof *ids);
    for (size_t i = 0; i < claim->job_count; i++)
        ids[i] = builder_keep(builder, claim->job_ids[i].text);
    return (Texts){ids, claim->job_count};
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
    const char *subject_id =
        claim.subject ? builder_keep(builder, claim.subject_id) : trial->subject->key;
    FindingRow *finding =
        snapshot_obtain_joined(builder->snapshot, TABLE_FINDINGS,
                               (const char *const[3]){trial->rule->name, subject_id}, &added);
    finding->row.queue = trial->subject->queue;
    finding->row.actor = trial->subject->actor;
    finding->row.mark = trial->rule->mark;
    finding->row.severity = claim.severity;
    finding->kind = trial->rule->name;
    finding->subject = claim.subject ? builder_keep(builder, claim.subject) : subject_name(trial);
    finding->subject_id = subject_id;
    finding->job_ids = keep_job_ids(builder, &claim);
    finding->evidence = builder_keep(builder, buffer_text(&evidence));
    finding->action = builder_keep(builder, claim.action);
    bool knows_start = claim.since != 0 && instant_is_finite(claim.since);
    finding->since = knows_start ? MIN(claim.since, builder->now) : builder->now;
    finding->held_s = seconds_between(finding->since, builder->now);
    if (claim.jobs)
        place(builder, finding, claim.jobs);
    finding->muted = flag_of(is_muted(builder->policy, finding));
    *(Grounds *)map_obtain_text(&builder->grounds, finding->row.key, sizeof(Grounds)) =
        (Grounds){.jobs = claim.jobs ? claim.jobs->count : 0, .host = claim.host};
    buffer_free(&evidence);
    return finding;
}

const Grounds *grounds_of(const Builder *builder, const FindingRow *finding)
{
    return map_find_text(&builder->grounds, finding->row.key);
}

const FindingRow *standing_finding(const Builder *builder, const Rule *rule, const char *subject_id)
{
    const FindingRow *finding =
        find_by_subject(&builder->snapshot->tables[TABLE_FINDINGS].by_key, rule, subject_id);
    return finding && finding->muted != FLAG_YES ? finding : NULL;
}

bool has_most_due_jobs(Builder *builder, const FindingRow *actor_cause, const FindingRow *effect)
{
    const Pile *due = &actor_notes(builder, actor_cause->row.actor)->due;
    for (const Share *share = due->by_queue; share; share = share->next)
        if (text_equal(share->queue, effect->row.queue))
            return share->count > queue_notes(builder, share->queue)->claimable.count / 2;
    return false;
}

/* The cause's jobs are half of what runs in the effect's queue, or of the actor that waits there.
 */
bool holds_the_slots(Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    double stuck = grounds_of(builder, cause)->jobs;
    const QueueRow *queue = snapshot_find(builder->snapshot, TABLE_QUEUES, effect->row.queue);
    if (queue && stuck >= queue->running / 2)
        return true;
    return cause->row.actor && stuck >= actor_row(builder, cause->row.actor)->working / 2 &&
           has_most_due_jobs(builder, cause, effect);
}

bool is_on_same_host(Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    const char *host = grounds_of(builder, effect)->host;
    return !host || text_equal(host, grounds_of(builder, cause)->host);
}

/* A schedule's own failures are its own trouble, with or without a leader. */
bool is_only_late(Builder *builder, const FindingRow *cause, const FindingRow *schedule_effect)
{
    (void)cause;
    const ScheduleRow *schedule =
        snapshot_find(builder->snapshot, TABLE_SCHEDULES, schedule_effect->subject_id);
    return schedule->enabled == FLAG_YES && !(schedule->consecutive_failures > 0) &&
           schedule_effect->job_ids.count == 0;
}

/* Fires pile up behind a pause as any other job does, and whoever paused it knows. */
Severity severity_of_open_fires(const Trial *trial)
{
    const ActorRow *actor =
        snapshot_find(trial->builder->snapshot, TABLE_ACTORS, trial->subject->actor);
    return actor && actor_is_paused(actor) && actor->due > 0 ? SEVERITY_INFO : SEVERITY_WARNING;
}
