#include "rules/usual.h"

#include "history/sampling.h"

/* What has happened this often is a habit. Less often, it may have been earlier incidents. */
enum { HABIT = 3 };
/* One day differs from the next by about this much. */
#define TOLERANCE 1.25
/* Chance passes this once in a hundred. It only confirms what a stronger test has found. */
#define CONFIRMING_EVIDENCE 4.6
/* TaskQ's workers poll every 5 s, so a wait past three polls had no worker to serve it. */
#define SHORTEST_COLD_START_S 15

static int compare_highest_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* The highest value that is a habit. With only two, both must reach it. NAN with fewer. */
static double habitual(double *values, size_t count)
{
    if (count < 2)
        return NAN;
    qsort(values, count, sizeof *values, compare_highest_first);
    return values[MIN(count, HABIT) - 1];
}

/* How many earlier days the baseline has at this time of day. */
static int days_of_baseline(const Builder *builder, const Baseline *baseline)
{
    if (baseline->first_at == INSTANT_NONE)
        return 0;
    return (int)MIN((builder->now + SAMPLE_MARGIN - baseline->first_at) / DAY, BASELINE_DAYS);
}

Point finished_rate(const BaselineStep *step)
{
    return (Point){step->succeeded + step->failed + step->expired, step->seconds};
}

Point measure_between(const Baseline *baseline, StepMeasure *measure, Instant from, Instant to)
{
    Point sum = {0};
    for (size_t i = baseline->steps.count; i-- > 0 && baseline->steps.items[i].to > from;) {
        if (baseline->steps.items[i].from >= to)
            continue;
        Point point = measure(&baseline->steps.items[i]);
        sum = (Point){sum.amount + point.amount, sum.weight + point.weight};
    }
    return sum;
}

static double level_at_this_hour(const Builder *builder, const Baseline *baseline,
                                 StepMeasure *measure, Instant before)
{
    double levels[BASELINE_DAYS];
    size_t count = 0;
    for (int day = 1; day <= days_of_baseline(builder, baseline); day++) {
        Instant then = builder->now - day * DAY;
        Point sum = measure_between(baseline, measure, then - SAMPLE_MARGIN, then + SAMPLE_MARGIN);
        if (then < before)
            levels[count++] = sum.weight > 0 ? sum.amount / sum.weight : 0;
    }
    return count == 1 ? levels[0] : habitual(levels, count);
}

/* One split of a short burst and the days since gains too little for the detector to see its end.
 */
static bool has_subsided(const Builder *builder, const Baseline *baseline, StepMeasure *measure,
                         Rise rise, double usual)
{
    Point later = measure_between(baseline, measure, rise.since + (builder->now - rise.since) / 2,
                                  INSTANT_FUTURE);
    double raised = rise.after.amount / rise.after.weight;
    bool is_above_usual =
        later.amount > usual * later.weight &&
        log_likelihood_ratio(later.amount, later.weight, usual) > CONFIRMING_EVIDENCE;
    return !is_above_usual && later.amount < raised * later.weight &&
           log_likelihood_ratio(later.amount, later.weight, raised) > CONFIRMING_EVIDENCE;
}

Deviation deviation_of(const Builder *builder, const Baseline *baseline, SeriesKind kind,
                       StepMeasure *measure)
{
    Rise rise = baseline_rise(baseline, kind, measure);
    Deviation found = {.since = rise.since,
                       .after = rise.after,
                       .hour =
                           measure_between(baseline, measure, builder->now - HOUR, INSTANT_FUTURE),
                       .usual = ratio_of(rise.before.amount, rise.before.weight)};
    if (rise.since == INSTANT_NONE)
        return found;
    found.usual = fmax(found.usual, level_at_this_hour(builder, baseline, measure, rise.since));
    /* The last few steps are short, and may hold only the tail of a batch that always ends badly.
     */
    Point lately =
        measure_between(baseline, measure, MIN(rise.since, builder->now - HOUR), INSTANT_FUTURE);
    double chance = fmax(found.usual, 0.5 / rise.before.weight);
    bool is_confirmed =
        kind != SERIES_SHARE ||
        (lately.amount > chance * lately.weight &&
         log_likelihood_ratio(lately.amount, lately.weight, chance) > CONFIRMING_EVIDENCE &&
         !has_subsided(builder, baseline, measure, rise, chance));
    found.is_unusual = is_confirmed && rise.after.amount > 2 * found.usual * rise.after.weight;
    return found;
}

bool wait_is_usual(const Builder *builder, const char *queue, double wait_s, double bulk_age_s)
{
    const Baseline *baseline = baseline_of_queue(builder->baselines, queue);
    /* The jobs that waited longest finished up to a whole wait later. */
    int64_t margin = SAMPLE_MARGIN + (int64_t)(fmin(wait_s, seconds_between(0, DAY / 4)) * SECOND);
    double held_s = policy_value_for(builder->policy, &held_seconds, queue, NULL);
    double longest_s[BASELINE_DAYS];
    size_t days = (size_t)days_of_baseline(builder, baseline);
    for (size_t i = 0; i < days; i++) {
        Instant then = builder->now - (int64_t)(i + 1) * DAY;
        Totals day =
            baseline_totals(baseline, then - margin, then + margin, (Measures){.waits = true});
        bool caught_up = !isnan(bulk_age_s) || distribution_percentile(&day.waits, 0) < held_s;
        /* A few stranded jobs are no backlog. */
        longest_s[i] = caught_up ? distribution_percentile(&day.waits, 0.99) : 0;
        /* A bulk that outlasted that day's sample may have taken any time. */
        if (longest_s[i] > bulk_age_s + seconds_between(0, SAMPLE_MARGIN) &&
            !baseline_covers(builder->baselines, baseline, day.last_succeeded_at,
                             instant_plus(day.last_succeeded_at, RECENT_SPAN)))
            longest_s[i] = INFINITY;
        totals_free(&day);
    }
    return wait_s <= TOLERANCE * habitual(longest_s, days);
}

/* A job, or the jobs of a digest as if they were one. */
typedef struct {
    Instant due_at;
    Instant started_at;
    Instant finished_at;
} Run;

typedef ARRAY(Run) Runs;

static void widen_run(JobEvent event, Instant at, double jobs, void *context)
{
    (void)jobs;
    Run *run = context;
    if (event == JOB_EVENT_ARRIVED)
        run->due_at = MIN(run->due_at, at);
    else if (event == JOB_EVENT_LEFT)
        run->started_at = MIN(run->started_at, at);
    else
        run->finished_at = MAX(run->finished_at, at);
}

static void add_runs(const Entry *entry, void *context)
{
    Runs *runs = context;
    Run digest = {INSTANT_FUTURE, INSTANT_FUTURE, INSTANT_PAST};
    if (entry->is_digest)
        entry_visit_events(entry, widen_run, &digest);
    if (digest.due_at != INSTANT_FUTURE)
        ARRAY_PUSH(*runs, digest);
    for (Reader in = entry->body; !entry->is_digest && in.size > 0;) {
        Finish job = finish_unpack(&in, entry->base);
        if (job.scheduled_at != INSTANT_NONE && job.started_at != INSTANT_NONE)
            ARRAY_PUSH(*runs, (Run){job.scheduled_at, job.started_at, job.at});
    }
}

static int compare_by_start(const void *a, const void *b)
{
    return compare_instants(&((const Run *)a)->started_at, &((const Run *)b)->started_at);
}

bool cold_start_is_usual(const Builder *builder, const char *queue, double wait_s)
{
    if (policy_sets_goal(builder->policy, queue, NULL) &&
        wait_s > policy_value_for(builder->policy, &goal_seconds, queue, NULL))
        return false;
    Runs runs = {0};
    baseline_visit(baseline_of_queue(builder->baselines, queue), INSTANT_PAST, INSTANT_FUTURE,
                   add_runs, &runs);
    if (runs.count > 1)
        qsort(runs.items, runs.count, sizeof(Run), compare_by_start);
    double arrivals = 0;
    double as_long = 0;
    Instant busy_until = INSTANT_PAST;
    EACH (const Run, run, runs) {
        double waited_s = seconds_between(run->due_at, run->started_at);
        if (run->due_at > busy_until) {
            arrivals++;
            as_long += waited_s > SHORTEST_COLD_START_S && wait_s <= TOLERANCE * waited_s;
        }
        busy_until = MAX(busy_until, run->finished_at);
    }
    ARRAY_FREE(runs);
    return as_long >= fmax(HABIT, arrivals / 10);
}

bool retries_are_usual(const RuleContext *context)
{
    const ActorNotes *notes = context->notes;
    double usual = context->notes->baseline->retry_share;
    double failures = notes->recent_failures.count;
    double finished = 0;
    double failed_for_good = 0;
    EACH (const Attempt *const, attempt, notes->tries) {
        finished += (*attempt)->job_is_finished;
        failed_for_good += (*attempt)->job_is_finished && (*attempt)->failed;
    }
    /* Retries that no longer end in success are not the usual ones. */
    if (!(usual > 0) || failed_for_good > finished / 10)
        return false;
    return failures <= usual * notes->recent_attempts * (1 + (1 - usual) * (TOLERANCE - 1)) ||
           log_likelihood_ratio(failures, notes->recent_attempts, usual) < CONFIRMING_EVIDENCE;
}

bool slowed_at_about(const Baseline *baseline, Instant at)
{
    return fabs(seconds_between(baseline->slowed_at, at)) <= seconds_between(0, SAME_MOMENT);
}
