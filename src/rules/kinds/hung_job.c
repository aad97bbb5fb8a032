#include "rules/kinds.h"

#include "base/text.h"

static const Threshold hung_multiple = {
    "hung_multiple", 3,
    .help = "a hung job has run at least this many times its actor's longest known run"};

enum { SOME_RUNS = 20, MANY_RUNS = 100 };

/* Run times have long tails, so one job alone is hung only past where that tail could reach. */
#define TAIL_STEPS 3.5
#define MOST_TAIL_MULTIPLE 50

/* Inputs differ, so a job that reports at half its actor's pace is still making progress. */
#define LEAST_PACE 0.5
/* An actor whose jobs report less often than this has no pace to compare with. */
enum { FEWEST_REPORTS = 3 };

/* For log-normal run times this is about 6 standard deviations out, from either pair. */
static double extend_tail(double low_s, double high_s)
{
    return high_s * pow(high_s / low_s, TAIL_STEPS);
}

static double limit_for_several_s(const RuleContext *context, const Baseline *baseline)
{
    return fmax(threshold(context, &held_seconds), baseline->longest_run_s *
                                                       threshold(context, &hung_multiple) *
                                                       (baseline->runs < SOME_RUNS ? 2 : 1));
}

static double limit_for_one_s(const RuleContext *context, const Baseline *baseline)
{
    double tail_s = extend_tail(baseline->p50_run_s, baseline->p90_run_s);
    if (baseline->runs >= MANY_RUNS)
        tail_s = fmax(tail_s, extend_tail(baseline->p90_run_s, baseline->p99_run_s));
    return fmax(fmin(tail_s, MOST_TAIL_MULTIPLE * baseline->longest_run_s),
                limit_for_several_s(context, baseline));
}

static bool makes_progress(const Builder *builder, const RunningJob *job)
{
    const Baseline *baseline = actor_baseline(builder, job->actor);
    return baseline->progress_per_s * baseline->mean_run_s >= FEWEST_REPORTS &&
           job->progress >= LEAST_PACE * baseline->progress_per_s *
                                seconds_between(job->started_at, builder->now);
}

/* A job of a dead worker, or one that was told to stop, has another finding. */
static bool has_sound_worker(const Builder *builder, const RunningJob *job)
{
    const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id);
    return !job->cancelling && instant_is_finite(job->started_at) &&
           !(seconds_between(job->lease_expires_at, builder->facts->heard_at) > 0) &&
           (worker ? worker->live == FLAG_YES : !builder_has(builder, NEEDS(WORKERS)));
}

/* TaskQ 0.2.2 marks as running up to as many jobs again as it runs, and takes those in turn. */
static bool may_be_prefetched(const Builder *builder, const RunningJob *job)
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
    const Builder *builder = context->builder;
    JobCount jobs = {0};
    draft->job_count = 0;
    EACH (const RunningJob *const, each, context->notes->running) {
        const RunningJob *job = *each;
        if (!(seconds_between(job->started_at, builder->facts->heard_at) > limit_s) ||
            !has_sound_worker(builder, job) || makes_progress(builder, job) != draft->is_as_usual)
            continue;
        job_count_add_from(builder, &jobs, job->queue, 1, job->started_at);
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

static JobCount find_hung_jobs(const RuleContext *context, const Baseline *baseline,
                               FindingDraft *draft)
{
    double limit_s = limit_for_several_s(context, baseline);
    JobCount hung = overdue_jobs(context, limit_s, draft);
    /* Several at once are no tail, unless the actor goes on finishing so many that they could be.
     */
    bool is_most = hung.count > 1 && hung.count > context->actor->working / 2 &&
                   !has_succeeded_within(context, threshold(context, &held_seconds));
    if (!is_most && !was_raised(context, SEVERITY_WARNING))
        hung = overdue_jobs(context, limit_s = limit_for_one_s(context, baseline), draft);
    draft->since = hung.oldest + (int64_t)(limit_s * SECOND);
    return hung;
}

static void test(const RuleContext *context)
{
    const Baseline *baseline = context->notes->baseline;
    if (context->actor->working == 0 || baseline->state == BASELINE_NEW)
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING};
    JobCount hung = find_hung_jobs(context, baseline, &draft);
    if (draft.job_count == 0) {
        draft.is_as_usual = true;
        hung = find_hung_jobs(context, baseline, &draft);
    }
    if (draft.job_count == 0 || !need_baseline(context) || baseline->runs == 0)
        return;
    if (baseline->runs < FEWEST_RUNS) {
        cannot_tell(context,
                    rule_printf(context, "a job has run for %s, and only %s can be compared",
                                job_count_age(context, &hung).text,
                                format_quantity(baseline->runs, "shorter run").text));
        return;
    }
    draft.jobs = &hung;
    Snapshot *snapshot = context->builder->snapshot;
    draft.action =
        rule_printf(context, "cancel %s or restart the worker, more capacity only hides it: job %s",
                    hung.count > 1 ? "them" : "it", draft.job_ids[0].text);
    draft.command = command_cancel(snapshot, draft.job_ids[0].text, &snapshot->arena);
    double due = context->actor->due;
    raise_finding(context, draft, "%s running for up to %s, usually %s%s%s",
                  format_quantity(hung.count, "job").text, job_count_age(context, &hung).text,
                  format_duration(context->actor->usual_run_s).text,
                  due > 0 ? rule_printf(context, ", %s due", format_count(due).text) : "",
                  draft.is_as_usual ? "; it reports progress" : "");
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

                 {.effect = &rule_cron_overlap, .common = SAME_ACTOR},
                 {.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR}},
    .test = test,
};
