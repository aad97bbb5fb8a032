#include "rules/rule.h"

#include "base/text.h"

#define EASING 0.8

double threshold(const RuleContext *context, const Threshold *which)
{
    return policy_value_for(context->builder->policy, which, context->subject->queue,
                            context->subject->actor);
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

bool was_raised(const RuleContext *context, Severity at_least)
{
    const KnownFinding *known =
        find_by_subject(context->known, context->rule, context->subject->key);
    return known && known->severity >= at_least;
}

double threshold_with_hysteresis(const RuleContext *context, const Threshold *which,
                                 Severity severity)
{
    return threshold(context, which) * (was_raised(context, severity) ? EASING : 1);
}

bool job_count_is_held(const RuleContext *context, const JobCount *counted)
{
    return counted->count > 0 &&
           seconds_between(counted->oldest, context->builder->facts->heard_at) >
               threshold_with_hysteresis(context, &held_seconds, SEVERITY_WARNING);
}

Label job_count_age(const RuleContext *context, const JobCount *counted)
{
    return format_duration(seconds_between(counted->oldest, context->builder->now));
}

void name_job(FindingDraft *draft, const char *id)
{
    if (draft->job_count == NAMED_JOBS)
        return;
    for (size_t i = 0; i < draft->job_count; i++)
        if (text_equal(draft->job_ids[i].text, id))
            return;
    draft->job_ids[draft->job_count++] = label_printf("%s", id);
}

const char *rule_printf(const RuleContext *context, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = builder_keep(context->builder, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static const char *subject_name(const RuleContext *context)
{
    switch (context->rule->subjects) {
    case TABLE_FLEET:
        return "fleet";
    case TABLE_WORKERS:
        return worker_name(&context->builder->snapshot->arena, context->worker->hostname,
                           context->worker->pid);
    case TABLE_SCHEDULES:
        return context->schedule->name && *context->schedule->name ? context->schedule->name
                                                                   : context->subject->actor;
    default:
        return context->subject->key;
    }
}

static void place(const Builder *builder, FindingRow *finding, const JobCount *counted)
{
    size_t count = 0;
    for (const Share *share = counted->by_queue; share; share = share->next)
        count++;
    const char **queues = arena_allocate(&builder->snapshot->arena, count * sizeof *queues);
    finding->queues = (Texts){queues, count};
    for (const Share *share = counted->by_queue; share; share = share->next)
        *queues++ = share->queue;
    finding->row.queue = job_count_main_queue(counted);
}

static Texts keep_job_ids(const Builder *builder, const FindingDraft *draft)
{
    const char **ids = arena_allocate(&builder->snapshot->arena, draft->job_count * sizeof *ids);
    for (size_t i = 0; i < draft->job_count; i++)
        ids[i] = builder_keep(builder, draft->job_ids[i].text);
    return (Texts){ids, draft->job_count};
}

/* A mute of one queue must not hide the same trouble in another. */
static bool is_muted(const Policy *policy, const FindingRow *finding)
{
    bool in_every_queue = policy_mutes(policy, finding->kind, finding->row.queue);
    for (size_t i = 0; i < finding->queues.count; i++)
        in_every_queue &= policy_mutes(policy, finding->kind, finding->queues.items[i]);
    return in_every_queue || policy_mutes(policy, finding->kind, finding->subject);
}

FindingRow *raise_finding(const RuleContext *context, FindingDraft draft, const char *format, ...)
{
    const Builder *builder = context->builder;
    Buffer evidence = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&evidence, format, arguments);
    va_end(arguments);
    if (draft.is_as_usual) {
        buffer_add(&evidence, ", as usual");
        draft.severity = SEVERITY_INFO;
        draft.action = "nothing to do unless it gets worse than it usually does";
        draft.command = (Command){0};
    }

    bool added = false;
    const char *subject_id =
        draft.subject ? builder_keep(builder, draft.subject_id) : context->subject->key;
    FindingRow *finding =
        snapshot_obtain_joined(builder->snapshot, TABLE_FINDINGS,
                               (const char *const[3]){context->rule->name, subject_id}, &added);
    finding->row.queue = context->subject->queue;
    finding->row.actor = context->subject->actor;
    finding->row.mark = context->rule->mark;
    finding->row.severity = draft.severity;
    finding->kind = context->rule->name;
    finding->subject = draft.subject ? builder_keep(builder, draft.subject) : subject_name(context);
    finding->subject_id = subject_id;
    finding->job_ids = keep_job_ids(builder, &draft);
    finding->evidence = builder_keep(builder, buffer_text(&evidence));
    finding->action = builder_keep(builder, draft.action);
    finding->command = draft.command.text;
    finding->trap = draft.command.trap;
    bool knows_start = draft.since != 0 && instant_is_finite(draft.since);
    finding->since = knows_start ? MIN(draft.since, builder->now) : builder->now;
    finding->held_s = seconds_between(finding->since, builder->now);
    if (draft.jobs)
        place(builder, finding, draft.jobs);
    finding->muted = flag_of(is_muted(builder->policy, finding));
    finding->jobs_behind = draft.jobs ? draft.jobs->count : 0;
    finding->host = builder_keep(builder, draft.host);
    finding->symptom = builder_keep(builder, draft.symptom);
    buffer_free(&evidence);
    return finding;
}

void cannot_tell(const RuleContext *context, const char *reason)
{
    const Builder *builder = context->builder;
    const char *kind = context->rule->name;
    const char *subject = context->subject == &snapshot_fleet(builder->snapshot)->row
                              ? "fleet"
                              : subject_name(context);
    if (policy_mutes(builder->policy, kind, subject) ||
        policy_mutes(builder->policy, kind, context->subject->queue))
        return;
    UnjudgedRow *row = snapshot_obtain_joined(
        builder->snapshot, TABLE_UNJUDGED, (const char *const[3]){kind, subject}, &(bool){false});
    row->kind = kind;
    row->subject = subject;
    row->reason = builder_keep(builder, reason);
    row->row.queue = context->subject->queue;
    row->row.actor = context->subject->actor;
}

const Baseline *need_baseline(const RuleContext *context)
{
    const Baseline *baseline = context->notes
                                   ? context->notes->baseline
                                   : actor_baseline(context->builder, context->subject->actor);
    if (baseline->state != BASELINE_UNREAD)
        return baseline;
    cannot_tell(context, "its earlier jobs have not been read yet");
    return NULL;
}

const FindingRow *standing_finding(const Builder *builder, const Rule *rule, const char *subject_id)
{
    const FindingRow *finding =
        find_by_subject(&builder->snapshot->tables[TABLE_FINDINGS].by_key, rule, subject_id);
    return finding && finding->muted != FLAG_YES ? finding : NULL;
}

bool has_most_due_jobs(const Builder *builder, const FindingRow *actor_cause,
                       const FindingRow *effect)
{
    const JobCount *due = &actor_notes(builder, actor_cause->row.actor)->due;
    for (const Share *share = due->by_queue; share; share = share->next)
        if (text_equal(share->queue, effect->row.queue))
            return share->count > queue_notes(builder, share->queue)->claimable.count / 2;
    return false;
}

/* The cause's jobs are half of what runs in the effect's queue, or of the actor that waits there.
 */
bool holds_the_slots(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    double stuck = cause->jobs_behind;
    const QueueRow *queue = snapshot_find(builder->snapshot, TABLE_QUEUES, effect->row.queue);
    if (queue && stuck >= queue->running / 2)
        return true;
    const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, cause->row.actor);
    return actor && stuck >= actor->working / 2 && has_most_due_jobs(builder, cause, effect);
}

bool is_on_same_host(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    (void)builder;
    return !effect->host || text_equal(effect->host, cause->host);
}

/* A schedule's own failures are its own trouble, with or without a leader. */
bool is_only_late(const Builder *builder, const FindingRow *cause,
                  const FindingRow *schedule_effect)
{
    (void)cause;
    const ScheduleRow *schedule =
        snapshot_find(builder->snapshot, TABLE_SCHEDULES, schedule_effect->subject_id);
    return schedule->enabled == FLAG_YES && !(schedule->consecutive_failures > 0) &&
           schedule_effect->job_ids.count == 0;
}

/* Fires pile up behind a pause as any other job does, and whoever paused it knows. */
Severity severity_of_open_fires(const RuleContext *context)
{
    const ActorRow *actor =
        snapshot_find(context->builder->snapshot, TABLE_ACTORS, context->subject->actor);
    return actor && actor_is_paused(actor) && actor->due > 0 ? SEVERITY_INFO : SEVERITY_WARNING;
}
