#include "rules/kinds.h"

#include "base/text.h"

/* What all but one start in a hundred stay within is usual. */
#define USUAL_SHARE 0.99

typedef struct {
    Instants starts;
    Instants ends;
} Runs;

typedef struct {
    double usual;
    double most;
} AtOnce;

static void add_runs(const Entry *entry, void *context)
{
    Runs *runs = context;
    for (Reader in = entry->body; !entry->is_digest && in.size > 0;) {
        Finish job = finish_unpack(&in, entry->base);
        if (job.started_at == INSTANT_NONE || job.started_at >= job.at)
            continue;
        ARRAY_PUSH(runs->starts, job.started_at);
        ARRAY_PUSH(runs->ends, job.at);
    }
}

/* How many ran as each one started. Replaces the starts by those counts, in rising order. */
static void count_at_starts(Runs *runs)
{
    size_t count = runs->starts.count;
    qsort(runs->starts.items, count, sizeof(Instant), compare_instants);
    qsort(runs->ends.items, count, sizeof(Instant), compare_instants);
    for (size_t started = 0, ended = 0; started < count; started++) {
        while (runs->ends.items[ended] <= runs->starts.items[started])
            ended++;
        runs->starts.items[started] = (int64_t)(started + 1 - ended);
    }
    qsort(runs->starts.items, count, sizeof(Instant), compare_instants);
}

/* The history keeps no single runs of a frequent schedule, so its run times count too. */
static AtOnce usually_at_once(const Baseline *baseline, double period_s, Instant until)
{
    AtOnce at_once = {.usual = fmax(ceil(baseline->p90_run_s / period_s), 1)};
    at_once.most = at_once.usual + (baseline->longest_run_s > at_once.usual * period_s);
    Runs runs = {0};
    baseline_visit(baseline, INSTANT_PAST, until, add_runs, &runs);
    if (runs.starts.count > 0) {
        count_at_starts(&runs);
        size_t usual = (size_t)(USUAL_SHARE * (double)(runs.starts.count - 1));
        at_once.usual = fmax(at_once.usual, (double)runs.starts.items[usual]);
        at_once.most = fmax(at_once.most, (double)*ARRAY_LAST(runs.starts));
    }
    ARRAY_FREE(runs.starts);
    ARRAY_FREE(runs.ends);
    return at_once;
}

static bool is_stamped(const ScheduleRow *schedule)
{
    return schedule->inferred != FLAG_YES && !isnan(schedule->running);
}

/* Unstamped fires cannot be told from their actor's other running jobs here. */
static JobCount running_fires(const RuleContext *context, FindingDraft *draft)
{
    const Builder *builder = context->builder;
    int64_t stamp = 0;
    EACH (const ScheduleFact, fact, builder->facts->schedules)
        if (text_equal(fact->id, context->subject->key))
            stamp = fact->hash;
    JobCount jobs = {0};
    EACH (const RunningJob *const, each, actor_notes(builder, context->subject->actor)->running) {
        const RunningJob *job = *each;
        if (is_stamped(context->schedule) && (!job->is_fire || job->fire.schedule != stamp))
            continue;
        job_count_add_from(builder, &jobs, job->queue, 1, job->started_at);
        name_job(draft, job->id);
    }
    return jobs;
}

/* Under a backlog, TaskQ 0.2.2 marks as running the jobs that only wait in a worker's buffer. */
static bool may_be_prefetched(const RuleContext *context)
{
    return !is_stamped(context->schedule) && context->subject->queue &&
           job_count_is_held(context,
                             &queue_notes(context->builder, context->subject->queue)->claimable);
}

static void test(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    /* Where its fires cannot be counted, any running job of its actor may be one. */
    double running =
        isnan(schedule->running) && schedule->enabled == FLAG_YES
            ? (double)actor_notes(context->builder, context->subject->actor)->running.count
            : schedule->running;
    if (!(running > 1) || may_be_prefetched(context))
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .action = "find what slows its job; an identity_key on the schedule "
                                    "lets only one run at a time"};
    JobCount jobs = running_fires(context, &draft);
    /* Fires that a new leader makes up for start together, and soon end. */
    const Baseline *baseline = job_count_is_held(context, &jobs) ? need_baseline(context) : NULL;
    if (!baseline || !(baseline->runs >= FEWEST_RUNS))
        return;
    double period_s = fmax(seconds_between(schedule->last_fired_at, schedule->next_fire_at), 1);
    AtOnce at_once = usually_at_once(baseline, period_s, jobs.oldest);
    if (running <= fmin(at_once.most, 2 * at_once.usual))
        return;
    if (isnan(schedule->running)) {
        cannot_tell(context,
                    "more of its actor's jobs run than usual, and its fires cannot be counted");
        return;
    }
    draft.jobs = &jobs;
    draft.since = schedule->last_fired_at;
    raise_finding(context, draft, "%s of its fires run at once, usually up to %s; oldest %s",
                  format_count(schedule->running).text, format_count(at_once.usual).text,
                  job_count_age(context, &jobs).text);
}

const Rule rule_cron_overlap = {
    .name = "cron_overlap",
    .mark = "OVERLAP",
    .meaning = "More of a schedule's fires run at once than usually do.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS_CRON,
    .explains = {{.effect = &rule_runaway_cron, .common = SAME_SUBJECT},
                 {.effect = &rule_cron_lag, .common = SAME_SUBJECT}},
    .test = test,
};
