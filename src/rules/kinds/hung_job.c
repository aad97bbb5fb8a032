#include "rules/kinds.h"

#include "base/text.h"

static const Threshold hung_multiple = {
    "hung_multiple", 3,
    .help = "a hung job has run at least this many times its actor's longest known run"};

enum { FEWEST_RUNS = 3, SOME_RUNS = 20, MANY_RUNS = 200 };

/* Run times have long tails, so one job is hung only where its tail, drawn out, says never. */
#define TAIL_STEPS 3.5
#define MOST_TAIL_MULTIPLE 50

typedef struct {
    double median_s;
    double for_one_s;
    double for_several_s;
} Bounds;

/* For log-normal run times this is about 6 standard deviations out, from either pair. */
static double draw_out(Distribution *runs, double low, double high)
{
    double high_s = distribution_percentile(runs, high);
    return high_s * pow(high_s / distribution_percentile(runs, low), TAIL_STEPS);
}

static void widen(const RuleContext *context, Bounds *bounds, Distribution *runs)
{
    if (runs->count < FEWEST_RUNS)
        return;
    double longest_s = distribution_max(runs);
    double tail_s = draw_out(runs, 0.5, 0.9);
    if (runs->count >= MANY_RUNS / 2)
        tail_s = fmax(tail_s, draw_out(runs, 0.9, 0.99));
    tail_s = fmin(tail_s, MOST_TAIL_MULTIPLE * longest_s);
    double beyond_s =
        longest_s * threshold(context, &hung_multiple) * (runs->count < SOME_RUNS ? 2 : 1);
    if (isnan(bounds->median_s))
        bounds->median_s = distribution_percentile(runs, 0.5);
    bounds->for_several_s = fmax(bounds->for_several_s, beyond_s);
    bounds->for_one_s = fmax(bounds->for_one_s, fmax(tail_s, beyond_s));
}

/* All NAN if the actor has no history. */
static Bounds bounds_of(const RuleContext *context, Instant oldest)
{
    Builder *builder = context->builder;
    Bounds bounds = {NAN, NAN, NAN};
    Totals *hour = hour_totals(builder, context->subject->key);
    uint64_t known = hour ? hour->runs.count : 0;
    if (hour)
        widen(context, &bounds, &hour->runs);
    if (known >= MANY_RUNS || seconds_between(oldest, builder->now) <= bounds.for_several_s)
        return bounds;
    const Discovery *earlier = look_up(
        builder, &(Inquiry){.kind = LOOKUP_SUCCESSES_BEFORE_RUNNING,
                            .actor = context->subject->key,
                            .at = known > 0 ? builder->now : MIN(oldest + HOUR, builder->now),
                            .span = 31 * DAY,
                            .fresh_after = builder->now - 10 * MINUTE});
    if (!earlier)
        return known >= SOME_RUNS ? bounds : (Bounds){NAN, NAN, NAN};
    Distribution runs = runs_of_clues(earlier);
    if (runs.count > known)
        bounds = (Bounds){NAN, NAN, NAN};
    widen(context, &bounds, &runs);
    distribution_free(&runs);
    return bounds;
}

/* A job of a dead worker, or one that was told to stop, has another finding. */
static bool is_in_good_hands(const Builder *builder, const RunningJob *job)
{
    const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id);
    return !job->cancelling && instant_is_finite(job->started_at) &&
           !(seconds_between(job->lease_expires_at, builder->facts->heard_at) > 0) &&
           (worker ? worker->live == FLAG_YES : !builder_has(builder, NEEDS(WORKERS)));
}

/* TaskQ 0.2.2 marks as running up to as many jobs again as it runs, and takes those in turn. */
static bool may_be_prefetched(Builder *builder, const RunningJob *job)
{
    if (!job->worker_id)
        return builder->facts->is_past && builder->facts->source.is_old_release;
    const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id);
    if (worker ? worker->is_old == FLAG_NO : !builder->facts->source.is_old_release)
        return false;
    const WorkerNotes *notes = worker_notes(builder, job->worker_id);
    if (notes->last_attempt_started_at > job->started_at)
        return false;
    size_t ahead = 0;
    EACH (const RunningJob *const, other, notes->running)
        ahead +=
            (*other)->started_at < job->started_at ||
            ((*other)->started_at == job->started_at && !text_equal((*other)->actor, job->actor));
    return 2 * ahead >= notes->running.count;
}

static JobCount overdue_jobs(const RuleContext *context, double limit_s, FindingDraft *draft)
{
    Builder *builder = context->builder;
    JobCount jobs = {0};
    draft->job_count = 0;
    EACH (const RunningJob *const, each, actor_notes(builder, context->subject->key)->running) {
        const RunningJob *job = *each;
        if (!(seconds_between(job->started_at, builder->facts->heard_at) > limit_s) ||
            !is_in_good_hands(builder, job))
            continue;
        job_count_add_from(builder, &jobs, queue_row(builder, job->queue), 1, job->started_at);
        if (!may_be_prefetched(builder, job))
            name_job(draft, job->id);
    }
    return jobs;
}

static bool has_succeeded_within(const RuleContext *context, double seconds)
{
    const Totals *hour = hour_totals(context->builder, context->subject->key);
    return hour && hour->outcomes[OUTCOME_SUCCEEDED] > 0 &&
           seconds_between(hour->last_succeeded_at, context->builder->now) < seconds;
}

static void test(const RuleContext *context)
{
    if (context->actor->working == 0)
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING};
    double held_s = threshold(context, &held_seconds);
    JobCount hung = overdue_jobs(context, held_s, &draft);
    if (draft.job_count == 0)
        return;
    Bounds bounds = bounds_of(context, hung.oldest);
    if (isnan(bounds.median_s))
        return;
    /* Several at once are no tail, unless the actor goes on finishing so many that they could be.
     */
    double limit_s = MAX(held_s, bounds.for_several_s);
    hung = overdue_jobs(context, limit_s, &draft);
    bool is_most = hung.count > 1 && hung.count > context->actor->working / 2 &&
                   !has_succeeded_within(context, held_s);
    if (!is_most && !was_raised(context, SEVERITY_WARNING))
        hung = overdue_jobs(context, limit_s = MAX(held_s, bounds.for_one_s), &draft);
    if (draft.job_count == 0)
        return;
    draft.since = hung.oldest + (int64_t)(limit_s * SECOND);
    draft.jobs = &hung;
    Snapshot *snapshot = context->builder->snapshot;
    draft.action =
        rule_printf(context, "cancel %s or restart the worker, more capacity only hides it: job %s",
                    hung.count > 1 ? "them" : "it", draft.job_ids[0].text);
    draft.command = command_cancel(snapshot, draft.job_ids[0].text, &snapshot->arena);
    double due = context->actor->due;
    raise_finding(context, draft, "%s running for up to %s, usually %s%s",
                  format_quantity(hung.count, "job").text, job_count_age(context, &hung).text,
                  format_duration(bounds.median_s).text,
                  due > 0 ? rule_printf(context, ", %s due", format_count(due).text) : "");
}

const Rule rule_hung_job = {
    .name = "hung_job",
    .mark = "HUNG",
    .meaning = "A job has run far longer than its actor ever takes.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RUNNING) | NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&hung_multiple},
    .explains = {SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots),

                 {.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR}},
    .test = test,
};
