#include "incidents/suspects.h"

#include <math.h>

#include "incidents/activity.h"

/* It is below an alarm's, so that the rules see all that could be one. */
#define EVIDENCE 10.0
/* A suspect stands out if its level is this many times the usual one. */
#define MULTIPLE 3.0
/* Steps times names. Past it steps widen, so that a crowd of names costs no more than this. */
#define MOST_STEPS 20e6

/* A silence must have missed so many jobs, as arrivals_stopped asks. */
enum { MISSED_JOBS = 15, PARTS_FOR_USUAL = 16 };
/* Fewer failures than a storm has attempts are a small burst, unless most jobs failed for a while.
 */
enum { SMALL_BURST = 20, SHORT_STREAK = 10 };

/* The least that a sign's usual and raised levels are taken to be. With these, a few failures in a
 * row stand out, and so does one job that is lost or overdue. */
static const struct {
    double usual;
    double raised;
} LEAST[SIGN_COUNT] = {
    [SIGN_FAILURES] = {0.002, 0.04}, [SIGN_RETRIES] = {0.01, 0.1},   [SIGN_SURGE] = {1, MULTIPLE},
    [SIGN_BACKLOG] = {1e-6, 0.5},    [SIGN_LONG_RUNS] = {1e-6, 0.5}, [SIGN_LOSSES] = {1e-6, 0.5},
};

/* The search through one queue or actor at a time. */
typedef struct {
    const char *name;
    Activity activity;
    Point *points;
    double *arrived_by; /* the arrivals before each step, and then all of them */
    Suspects found;
} Screening;

static size_t steps_in(const Activity *activity, int64_t span)
{
    return (size_t)MAX(span / activity->step, 1);
}

static int compare_levels(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A low one among the levels of equal parts, so that an incident does not pass for the usual. */
static double usual_level(const LevelSeries *series)
{
    double weight = 0;
    for (size_t i = 0; i < series->count; i++)
        weight += series->points[i].weight;
    double levels[PARTS_FOR_USUAL] = {0};
    size_t parts = 0;
    Point part = {0};
    for (size_t i = 0; i < series->count && parts < PARTS_FOR_USUAL; i++) {
        part =
            (Point){part.amount + series->points[i].amount, part.weight + series->points[i].weight};
        if (part.weight > 0 && part.weight >= weight / PARTS_FOR_USUAL) {
            levels[parts++] = part.amount / part.weight;
            part = (Point){0};
        }
    }
    qsort(levels, parts, sizeof *levels, compare_levels);
    return levels[parts / 3];
}

/* The last of the steps that end the worst stretch of some width. */
static size_t peak_of(const Point *points, Episode episode, size_t width)
{
    size_t peak = episode.first;
    double most = 0;
    double sum = 0;
    for (size_t i = episode.first; i < episode.end; i++) {
        sum += points[i].amount - (i >= episode.first + width ? points[i - width].amount : 0);
        if (sum >= most) {
            most = sum;
            peak = i;
        }
    }
    return peak;
}

static void add_suspect(Screening *screening, Sign sign, Episode episode)
{
    const Activity *activity = &screening->activity;
    bool is_overdue = sign == SIGN_BACKLOG || sign == SIGN_LONG_RUNS;
    size_t peak =
        peak_of(screening->points, episode, is_overdue ? 1 : steps_in(activity, RECENT_SPAN));
    /* Jobs are overdue at the end of a step: they came before it, and left in the next. */
    Span span = {instant_floor(activity_step_start(activity, episode.first) -
                                   (is_overdue ? activity->limit : 0),
                               MINUTE),
                 activity_step_start(activity, episode.end + is_overdue)};
    ARRAY_PUSH(screening->found,
               (Suspect){sign, screening->name, span, activity_step_start(activity, peak + 1),
                         episode.total.amount,
                         sign == SIGN_RETRIES && activity->has_rough_retries});
}

/* It lasts for nearly all the steps. Or it is a small burst of failures, which real traffic is full
 * of, and the actor has more failures than that in the rest of the span. */
static bool is_routine(const LevelSeries *series, Sign sign, Episode episode)
{
    if (episode.end - episode.first > series->count / 20 * 19)
        return true;
    double jobs = episode.total.amount;
    if ((sign != SIGN_FAILURES && sign != SIGN_RETRIES) ||
        jobs >= (2 * jobs > episode.total.weight ? SHORT_STREAK : SMALL_BURST))
        return false;
    double others = -jobs;
    for (size_t i = 0; i < series->count; i++)
        others += series->points[i].amount;
    return others > jobs;
}

static void add_episodes(Screening *screening, Sign sign, const LevelSeries *series, double usual)
{
    Episodes episodes = find_episodes(series, usual, fmax(MULTIPLE * usual, LEAST[sign].raised));
    EACH (const Episode, episode, episodes)
        if (!is_routine(series, sign, *episode))
            add_suspect(screening, sign, *episode);
    ARRAY_FREE(episodes);
}

static void screen_points(Screening *screening, Sign sign)
{
    /* Batches make arrivals vary far more than chance does, so the detector measures how much. */
    LevelSeries series = {.kind = SERIES_RATE,
                          .points = screening->points,
                          .count = screening->activity.count,
                          .evidence = sign == SIGN_SURGE ? 2 * ALARM_EVIDENCE : EVIDENCE,
                          .is_independent = sign != SIGN_SURGE,
                          .fewest_after = steps_in(&screening->activity, RECENT_SPAN)};
    double usual = usual_level(&series);
    /* Trouble that fills most of the steps is still no habit, if they hold its start or its end. */
    if (usual > 2 * LEAST[sign].raised)
        add_episodes(screening, sign, &series, LEAST[sign].usual);
    add_episodes(screening, sign, &series, fmax(usual, LEAST[sign].usual));
}

/* Some jobs of each step, as a share of others if those are given. */
static void screen(Screening *screening, Sign sign, const double *jobs, const double *among)
{
    bool has_any = false;
    for (size_t i = 0; i < screening->activity.count; i++) {
        screening->points[i] = (Point){jobs[i], among ? among[i] : 1};
        has_any |= jobs[i] > 0;
    }
    if (has_any)
        screen_points(screening, sign);
}

static void screen_overdue(Screening *screening, Sign sign)
{
    const Activity *activity = &screening->activity;
    screen(screening, sign, activity->counts[JOBS_OVERDUE], NULL);
    EACH (const SlowJob, job, activity->slow_jobs)
        if (sign == SIGN_LONG_RUNS || (double)job->took > MULTIPLE * (double)activity->limit)
            ARRAY_PUSH(screening->found,
                       (Suspect){sign, screening->name, job->bucket,
                                 job->bucket.from + (job->bucket.to - job->bucket.from) * 2 / 3,
                                 seconds_between(activity->limit, job->took) / 60,
                                 .is_rough = true});
}

/* The mean arrivals of those of steps [first, end) that exist, or NAN. */
static double arrivals_between(const Screening *screening, int64_t first, int64_t end)
{
    first = MAX(first, 0);
    end = MIN(end, (int64_t)screening->activity.count);
    return end > first
               ? (screening->arrived_by[end] - screening->arrived_by[first]) / (double)(end - first)
               : NAN;
}

/* The same a day before, or else a day after. */
static double arrivals_on_other_day(const Screening *screening, int64_t first, int64_t end)
{
    int64_t day = DAY / screening->activity.step;
    int64_t shift = first >= day ? -day : day;
    return arrivals_between(screening, first + shift, end + shift);
}

static void screen_silences(Screening *screening)
{
    const Activity *activity = &screening->activity;
    int64_t hour = (int64_t)steps_in(activity, HOUR);
    for (int64_t first = 0, end = 0; end < (int64_t)activity->count; end++) {
        if (activity->counts[JOBS_ARRIVED][end] == 0)
            continue;
        /* It began inside the step before the first empty one. */
        double steps = (double)(end - first + 1);
        if (first > 0 && end - first >= (int64_t)steps_in(activity, RECENT_SPAN)) {
            /* So few jobs of the other day may be only half of their rate, by chance. */
            double missed = steps * fmin(arrivals_between(screening, first - hour, first),
                                         2 * arrivals_on_other_day(screening, first, end));
            Span span = {activity_step_start(activity, (size_t)first),
                         activity_step_start(activity, (size_t)end)};
            if (missed >= MISSED_JOBS)
                ARRAY_PUSH(screening->found,
                           (Suspect){SIGN_SILENCE, screening->name, span, span.to, missed, false});
        }
        first = end + 1;
    }
}

static void screen_arrivals(Screening *screening)
{
    const double *arrived = screening->activity.counts[JOBS_ARRIVED];
    int64_t count = (int64_t)screening->activity.count;
    int64_t half_hour = (int64_t)steps_in(&screening->activity, HOUR / 2);
    for (int64_t i = 0; i < count; i++)
        screening->arrived_by[i + 1] = screening->arrived_by[i] + arrived[i];
    screen_silences(screening);
    double mean = arrivals_between(screening, 0, count);
    for (int64_t i = 0; i < count; i++)
        screening->points[i] = (Point){
            arrived[i], fmax(mean, arrivals_on_other_day(screening, i - half_hour, i + half_hour))};
    if (mean > 0)
        screen_points(screening, SIGN_SURGE);
}

/* Several times the tenth longest run, or of a busy actor one in a thousand. NAN without runs. */
static double long_run_s(const Baseline *baseline)
{
    Totals totals =
        baseline_totals(baseline, INSTANT_PAST, INSTANT_FUTURE, (Measures){.runs = true});
    double share = CLAMP(10 / (double)MAX(totals.runs.count, 1), 0.001, 0.5);
    double limit_s = MULTIPLE * distribution_percentile(&totals.runs, 1 - share);
    totals_free(&totals);
    return limit_s;
}

static void screen_actor(Screening *screening, const BucketEntries *entries,
                         const Baselines *baselines, const Policy *policy)
{
    const char *actor = screening->name = entries->items[0].entry.series.actor;
    double *const *counts = screening->activity.counts;
    activity_count(&screening->activity, entries, true,
                   fmax(policy_value_for(policy, &held_seconds, NULL, actor),
                        long_run_s(baseline_of_actor(baselines, actor))));
    screen(screening, SIGN_FAILURES, counts[JOBS_FAILED], counts[JOBS_FINISHED]);
    screen(screening, SIGN_RETRIES, counts[JOBS_RETRIED], counts[JOBS_FINISHED]);
    screen(screening, SIGN_LOSSES, counts[JOBS_LOST], NULL);
    screen_overdue(screening, SIGN_LONG_RUNS);
    screen_arrivals(screening);
}

static void screen_stalls(Screening *screening, const double *overdue, const double *started)
{
    screening->name = "";
    for (size_t first = 0, end = 0; end <= screening->activity.count; end++) {
        if (end < screening->activity.count && overdue[end] > 0 && started[end] == 0)
            continue;
        if (end > first)
            add_suspect(screening, SIGN_STALL, (Episode){first, end, {(double)(end - first), 1}});
        first = end + 1;
    }
}

static void screen_queues(Screening *screening, const Map *queues, const Policy *policy)
{
    Activity *activity = &screening->activity;
    double *started = allocate(activity->count, sizeof *started);
    double *overdue = allocate(activity->count, sizeof *overdue);
    EACH (const MapEntry, entry, queues->entries) {
        const BucketEntries *entries = entry->record;
        const char *queue = screening->name = entries->items[0].entry.series.queue;
        activity_count(activity, entries, false,
                       fmin(policy_value_for(policy, &held_seconds, queue, NULL),
                            policy_objective(policy, queue).start_within_s));
        screen_overdue(screening, SIGN_BACKLOG);
        for (size_t i = 0; i < activity->count; i++) {
            started[i] += activity->counts[JOBS_STARTED][i];
            overdue[i] += activity->counts[JOBS_OVERDUE][i];
        }
    }
    screen_stalls(screening, overdue, started);
    free(started);
    free(overdue);
}

static void file_entry(Map *lists, const char *name, BucketEntry entry)
{
    BucketEntries *list = map_obtain_text(lists, name, sizeof *list);
    ARRAY_PUSH(*list, entry);
}

static void free_lists(Map *lists)
{
    EACH (const MapEntry, entry, lists->entries)
        ARRAY_FREE(*(BucketEntries *)entry->record);
    map_free(lists);
}

static int compare_strongest_first(const void *a, const void *b)
{
    const Suspect *left = a;
    const Suspect *right = b;
    int order = compare_levels(&right->strength, &left->strength);
    return order ? order : compare_instants(&left->peak_at, &right->peak_at);
}

Suspects suspects_find(const History *history, const Baselines *baselines, Instant from,
                       const Policy *policy)
{
    Map queues = {0};
    Map actors = {0};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        const Summary *summary = bucket->to > from ? bucket->summary : NULL;
        Entry entry;
        for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
            if (entry.series.is_flow_root)
                continue;
            file_entry(&queues, entry.series.queue, (BucketEntry){entry, bucket});
            file_entry(&actors, entry.series.actor, (BucketEntry){entry, bucket});
        }
    }
    Span span = {instant_floor(from, MINUTE), history->now};
    double steps = (double)(queues.entries.count + actors.entries.count) *
                   seconds_between(span.from, span.to) / 60;
    Screening screening = {.activity =
                               activity_new(span, MINUTE * (int64_t)(1 + steps / MOST_STEPS))};
    screening.points = allocate(screening.activity.count, sizeof(Point));
    screening.arrived_by = allocate(screening.activity.count + 1, sizeof(double));
    screen_queues(&screening, &queues, policy);
    EACH (const MapEntry, entry, actors.entries)
        screen_actor(&screening, entry->record, baselines, policy);
    if (screening.found.count > 0)
        qsort(screening.found.items, screening.found.count, sizeof(Suspect),
              compare_strongest_first);
    free(screening.points);
    free(screening.arrived_by);
    activity_free(&screening.activity);
    free_lists(&queues);
    free_lists(&actors);
    return screening.found;
}
