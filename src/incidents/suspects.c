#include "incidents/suspects.h"

#include <math.h>
#include <string.h>

/* A log-likelihood ratio. It is below an alarm's, so that the rules see all that could be one. */
#define EVIDENCE 8.0
/* Batches make arrivals vary far more than chance does. */
#define SURGE_EVIDENCE 50.0
/* A suspect stands out if its level is this many times the usual one. */
#define MULTIPLE 3.0
/* The usual level of what has never been seen. */
#define NEVER 1e-6
/* Steps times names. Past it steps widen, so that a crowd of names costs no more than this. */
#define MOST_STEPS 20e6

/* The fewest jobs that a silence must have missed. The rule asks for a few more. */
enum { MISSED_JOBS = 10, PARTS_FOR_USUAL = 16 };

typedef enum { ARRIVED, STARTED, FINISHED, FAILED, LOST, RETRIED, OVERDUE, SCRATCH, COUNTS } Count;

/* One series of one bucket, in the lists of its queue and of its actor. */
typedef struct Piece {
    Entry entry;
    const Bucket *bucket;
    const struct Piece *next[2];
} Piece;

enum { OF_QUEUE, OF_ACTOR };

/* The steps of one queue or actor. */
typedef struct {
    Instant start;
    Instant end;
    int64_t step;
    size_t count;
    double *counts[COUNTS];
    const char *name;
    int64_t limit; /* a job is overdue once it has waited, or for an actor run, for longer */
    bool has_rough_retries;
    Suspects suspects;
} Steps;

/* Where hits are more frequent among the tries than usual. Without tries, each step is one. */
typedef struct {
    Sign sign;
    const double *hits;
    const double *tries;
    double usual;
    double least_raised; /* the lowest level that is of interest */
    double evidence;
} Search;

typedef struct {
    size_t first;
    size_t last;
    double hits;
    double tries;
    double score;
} Run;

static Instant step_end(const Steps *steps, size_t step)
{
    return MIN(steps->start + (int64_t)(step + 1) * steps->step, steps->end);
}

/* The instant must be after the start. */
static size_t step_at(const Steps *steps, Instant at)
{
    return MIN((size_t)((at - 1 - steps->start) / steps->step), steps->count - 1);
}

static size_t steps_in(const Steps *steps, int64_t span)
{
    return (size_t)MAX(span / steps->step, 1);
}

static void add(Steps *steps, Count count, Instant at, double jobs)
{
    if (at > steps->start)
        steps->counts[count][step_at(steps, at)] += jobs;
}

/* Until all jobs are added, OVERDUE holds each step's change. */
static void add_overdue(Steps *steps, Instant from, Instant to, double jobs)
{
    if (from == INSTANT_NONE || to <= steps->start || to - steps->limit <= from)
        return;
    add(steps, OVERDUE, MAX(from + steps->limit, steps->start + 1), jobs);
    add(steps, OVERDUE, to, -jobs);
}

static Instant middle_of_bin(const Bins *bins, int index)
{
    return (bins->first + index) * MINUTE - MINUTE / 2;
}

/* A digest does not say which job is which, so they are taken to leave in the order they came. */
static void add_overdue_in_order(Steps *steps, const Bins *in, const Bins *out)
{
    uint32_t entered = 0;
    uint32_t left = 0;
    for (int i = 0, k = 0; i < in->size && k < out->size;) {
        uint32_t jobs = MIN(in->counts[i] - entered, out->counts[k] - left);
        add_overdue(steps, middle_of_bin(in, i), middle_of_bin(out, k), jobs);
        entered += jobs;
        left += jobs;
        if (entered == in->counts[i]) {
            i++;
            entered = 0;
        }
        if (left == out->counts[k]) {
            k++;
            left = 0;
        }
    }
}

static void add_bins(Steps *steps, Count count, const Bins *bins, double weight)
{
    for (int i = 0; weight > 0 && i < bins->size; i++)
        add(steps, count, middle_of_bin(bins, i), weight * bins->counts[i]);
}

/* One slow job hides among the many that overtook it, but the longest time is known. */
static void add_longest(Steps *steps, const Piece *piece, const Bins *in, int64_t longest, int list)
{
    Span bucket = {piece->bucket->from, MIN(piece->bucket->to, steps->end)};
    if (longest <= steps->limit || in->size == 0)
        return;
    Instant first = middle_of_bin(in, 0);
    if (first < bucket.from - steps->limit)
        add_overdue(steps, first, first + MIN(longest, bucket.to - first), 1);
    else if ((double)longest > MULTIPLE * (double)steps->limit || list == OF_ACTOR)
        ARRAY_PUSH(steps->suspects,
                   (Suspect){list == OF_ACTOR ? SIGN_LONG_RUNS : SIGN_BACKLOG, steps->name, bucket,
                             bucket.from + (bucket.to - bucket.from) * 2 / 3,
                             seconds_between(steps->limit, longest) / 60, .is_rough = true});
}

static void add_digest(Steps *steps, const Piece *piece, int list)
{
    Totals totals = {0};
    MinuteCounts counts = {0};
    Reader in = piece->entry.body;
    totals_unpack(&totals, &in, &(Measures){.waits = list == OF_QUEUE, .runs = list == OF_ACTOR});
    minute_counts_unpack(&counts, &in, piece->entry.base);
    const Bins *minutes = counts.minutes;
    add_bins(steps, STARTED, &minutes[JOB_EVENT_LEFT], 1);
    if (list == OF_QUEUE) {
        add_overdue_in_order(steps, &minutes[JOB_EVENT_ARRIVED], &minutes[JOB_EVENT_LEFT]);
        add_longest(steps, piece, &minutes[JOB_EVENT_ARRIVED], totals.waits.max, list);
    } else {
        add_overdue_in_order(steps, &minutes[JOB_EVENT_LEFT], &minutes[JOB_EVENT_FINISHED]);
        add_longest(steps, piece, &minutes[JOB_EVENT_LEFT], totals.runs.max, list);
        add_bins(steps, ARRIVED, &minutes[JOB_EVENT_ARRIVED], 1);
        add_bins(steps, FINISHED, &minutes[JOB_EVENT_FINISHED], 1);
        add_bins(steps, FAILED, &minutes[JOB_EVENT_FAILED], 1);
        add_bins(steps, RETRIED, &minutes[JOB_EVENT_FINISHED],
                 (double)totals.retries / (double)totals_finished(&totals));
        steps->has_rough_retries |= totals.retries > 0;
        double lost = (double)(totals.outcomes[OUTCOME_CRASHED] +
                               totals.outcomes[OUTCOME_ABANDONED] + totals.interrupted);
        add(steps, LOST, totals.first_failed_at, lost / 2);
        add(steps, LOST, totals.last_failed_at, lost / 2);
    }
    minute_counts_free(&counts);
    totals_free(&totals);
}

static void add_job(Steps *steps, const Finish *job, int list)
{
    Instant events[JOB_EVENT_COUNT];
    job_events_of(job, events);
    add(steps, STARTED, job->started_at, 1);
    if (list == OF_QUEUE) {
        add_overdue(steps, events[JOB_EVENT_ARRIVED], events[JOB_EVENT_LEFT], 1);
        return;
    }
    add_overdue(steps, job->started_at, job->at, 1);
    add(steps, ARRIVED, events[JOB_EVENT_ARRIVED], 1);
    add(steps, FINISHED, job->at, 1);
    add(steps, FAILED, job->at, outcome_is_failure(job->outcome));
    add(steps, RETRIED, job->at, job->retries);
    add(steps, LOST, job->at,
        job->interrupted || job->outcome == OUTCOME_CRASHED || job->outcome == OUTCOME_ABANDONED);
}

static void fill_steps(Steps *steps, const Piece *first, int list)
{
    memset(steps->counts[0], 0, COUNTS * steps->count * sizeof(double));
    steps->has_rough_retries = false;
    for (const Piece *piece = first; piece; piece = piece->next[list]) {
        if (piece->entry.is_digest)
            add_digest(steps, piece, list);
        for (Reader in = piece->entry.body; !piece->entry.is_digest && in.size > 0;) {
            Finish job = finish_unpack(&in, piece->entry.base);
            add_job(steps, &job, list);
        }
    }
    for (size_t i = 1; i < steps->count; i++)
        steps->counts[OVERDUE][i] += steps->counts[OVERDUE][i - 1];
}

static double tries_at(const Search *search, size_t step)
{
    return search->tries ? search->tries[step] : 1;
}

static int compare_levels(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A low one among the levels of equal parts, so that an incident does not pass for the usual. */
static double usual_level(const Steps *steps, const Search *search)
{
    double all_tries = 0;
    for (size_t i = 0; i < steps->count; i++)
        all_tries += tries_at(search, i);
    double levels[PARTS_FOR_USUAL] = {0};
    size_t parts = 0;
    Run part = {0};
    for (size_t i = 0; i < steps->count && parts < PARTS_FOR_USUAL; i++) {
        part.hits += search->hits[i];
        part.tries += tries_at(search, i);
        if (part.tries > 0 && part.tries >= all_tries / PARTS_FOR_USUAL) {
            levels[parts++] = part.hits / part.tries;
            part = (Run){0};
        }
    }
    qsort(levels, parts, sizeof *levels, compare_levels);
    return levels[parts / 3];
}

/* Adds a step to a run. The score is the Poisson log-likelihood ratio of a level to the usual. */
static void extend(Run *run, const Search *search, size_t step, double level, double log_ratio)
{
    if (run->score <= 0)
        *run = (Run){.first = step};
    run->last = step;
    run->hits += search->hits[step];
    run->tries += tries_at(search, step);
    run->score += search->hits[step] * log_ratio - tries_at(search, step) * (level - search->usual);
}

/* Drops the ends that are nearer to the usual level than to the run's own. */
static Run trim(const Search *search, Run whole, double least_level)
{
    double level = fmax(whole.hits / whole.tries / 2, least_level);
    double log_ratio = log(level / search->usual);
    Run best = whole;
    Run run = {0};
    best.score = 0;
    for (size_t i = whole.first; i <= whole.last; i++) {
        extend(&run, search, i, level, log_ratio);
        if (run.score > best.score)
            best = run;
    }
    return best;
}

static size_t peak_of(const Search *search, Run run, size_t width)
{
    size_t peak = run.first;
    double most = 0;
    double sum = 0;
    for (size_t i = run.first; i <= run.last; i++) {
        sum += search->hits[i] - (i >= run.first + width ? search->hits[i - width] : 0);
        if (sum >= most) {
            most = sum;
            peak = i;
        }
    }
    return peak;
}

static bool is_above_usual(const Search *search, size_t step)
{
    return search->hits[step] > search->usual * tries_at(search, step);
}

/* Trouble that starts or ends inside a step raises that step too little for the run to hold it. */
static Run with_partial_steps(const Steps *steps, const Search *search, Run run)
{
    run.first -= run.first > 0 && is_above_usual(search, run.first - 1);
    run.last += run.last + 1 < steps->count && is_above_usual(search, run.last + 1);
    return run;
}

static void add_suspect(Steps *steps, const Search *search, Run run)
{
    bool counts_overdue = search->hits == steps->counts[OVERDUE];
    size_t peak = peak_of(search, run, counts_overdue ? 1 : steps_in(steps, RECENT_SPAN));
    if (search->tries == steps->counts[FINISHED])
        run = with_partial_steps(steps, search, run);
    Span span = {steps->start + (int64_t)run.first * steps->step, step_end(steps, run.last)};
    /* Jobs are overdue at the end of a step: they came before it, and left in the next. */
    if (counts_overdue)
        span =
            (Span){instant_floor(span.from - steps->limit, MINUTE), step_end(steps, run.last + 1)};
    bool is_rough = search->sign == SIGN_RETRIES && steps->has_rough_retries;
    ARRAY_PUSH(steps->suspects, (Suspect){search->sign, steps->name, span, step_end(steps, peak),
                                          run.hits, is_rough});
}

/* After a few minutes, a run is over if the steps since speak against it or against its level. */
static bool is_over(const Steps *steps, const Search *search, const Run *best, const Run *run)
{
    double missed = (run->tries - best->tries) * best->hits / best->tries;
    return run->last >= best->last + steps_in(steps, RECENT_SPAN) &&
           (best->score - run->score > search->evidence ||
            (run->hits == best->hits && missed > search->evidence));
}

static void find_runs_above_usual(Steps *steps, Search search)
{
    double level = fmax(MULTIPLE * search.usual, search.least_raised);
    double log_ratio = log(level / search.usual);
    Run best = {0};
    Run run = {0};
    for (size_t i = 0; i < steps->count; i++) {
        if (run.score <= 0 && search.hits[i] <= 0)
            continue;
        extend(&run, &search, i, level, log_ratio);
        if (run.score > best.score)
            best = run;
        bool stands_out = best.score >= search.evidence;
        if (run.score > 0 && !(stands_out && is_over(steps, &search, &best, &run)))
            continue;
        if (stands_out)
            add_suspect(steps, &search, trim(&search, best, level));
        best = run = (Run){0};
    }
    if (best.score >= search.evidence)
        add_suspect(steps, &search, trim(&search, best, level));
}

static void find_runs(Steps *steps, Search search)
{
    double usual = usual_level(steps, &search);
    /* Trouble that fills most of the steps is still no habit, if they hold its start or its end. */
    if (search.least_raised > 0 && usual > 2 * search.least_raised) {
        size_t count = steps->suspects.count;
        find_runs_above_usual(steps, search);
        const Suspect *last = steps->suspects.count > count ? ARRAY_LAST(steps->suspects) : NULL;
        if (last && last->span.to - last->span.from > (steps->end - steps->start) / 20 * 19)
            steps->suspects.count = count;
    }
    search.usual = fmax(search.usual, usual);
    find_runs_above_usual(steps, search);
}

/* Of steps [first, end), from their running sums, which start with the first step's. */
static double mean_between(const Steps *steps, const double *sums, int64_t first, int64_t end)
{
    first = MAX(first, 0);
    end = MIN(end, (int64_t)steps->count);
    if (end <= first)
        return NAN;
    return (sums[end - 1] - (first > 0 ? sums[first - 1] : 0)) / (double)(end - first);
}

/* The same a day before, or else a day after. NAN if the steps hold neither. */
static double mean_on_other_day(const Steps *steps, const double *sums, int64_t first, int64_t end)
{
    int64_t day = DAY / steps->step;
    int64_t shift = first >= day ? -day : day;
    return mean_between(steps, sums, first + shift, end + shift);
}

static void find_silences(Steps *steps, const double *sums)
{
    int64_t hour = (int64_t)steps_in(steps, HOUR);
    int64_t first = 0;
    for (int64_t i = 0; i < (int64_t)steps->count; i++) {
        if (steps->counts[ARRIVED][i] == 0)
            continue;
        double rate = i - first < (int64_t)steps_in(steps, RECENT_SPAN) || first == 0
                          ? 0
                          : fmin(mean_between(steps, sums, first - hour, first),
                                 mean_on_other_day(steps, sums, first, i));
        double missed = rate * (double)(i - first);
        if (missed >= MISSED_JOBS) {
            Span span = {step_end(steps, (size_t)first - 1), step_end(steps, (size_t)i - 1)};
            ARRAY_PUSH(steps->suspects,
                       (Suspect){SIGN_SILENCE, steps->name, span, span.to, missed, false});
        }
        first = i + 1;
    }
}

/* It reuses the counts of other signs, so it goes last. */
static void find_odd_arrivals(Steps *steps)
{
    double *sums = steps->counts[SCRATCH];
    double *expected = steps->counts[STARTED];
    int64_t half_hour = (int64_t)steps_in(steps, HOUR / 2);
    for (size_t i = 0; i < steps->count; i++)
        sums[i] = steps->counts[ARRIVED][i] + (i > 0 ? sums[i - 1] : 0);
    find_silences(steps, sums);
    double mean = mean_between(steps, sums, 0, (int64_t)steps->count);
    if (mean * (double)steps->count < SURGE_EVIDENCE)
        return;
    for (int64_t i = 0; i < (int64_t)steps->count; i++)
        expected[i] = fmax(mean, mean_on_other_day(steps, sums, i - half_hour, i + half_hour));
    find_runs(steps, (Search){SIGN_SURGE, steps->counts[ARRIVED], expected, .usual = 1,
                              .evidence = SURGE_EVIDENCE});
}

/* Several times the tenth longest run, or of a busy actor one in a thousand. */
static double long_run_s(const Piece *first)
{
    Totals totals = {0};
    for (const Piece *piece = first; piece; piece = piece->next[OF_ACTOR])
        entry_add_to(&piece->entry, &totals, INSTANT_PAST, INSTANT_FUTURE,
                     &(Measures){.runs = true, .exact_limit = LIVE_EXACT_SAMPLES});
    double share = CLAMP(10 / (double)MAX(totals.runs.count, 1), 0.001, 0.5);
    double limit_s = MULTIPLE * distribution_percentile(&totals.runs, 1 - share);
    totals_free(&totals);
    return limit_s;
}

static int64_t limit_of(double seconds)
{
    return (int64_t)(fmin(seconds, seconds_between(0, LONGEST_SPAN_DAYS * DAY)) * SECOND);
}

static void screen_actor(Steps *steps, const Piece *first, const Policy *policy)
{
    double *const *counts = steps->counts;
    steps->name = first->entry.series.actor;
    double held_s = policy_value_for(policy, &held_seconds, NULL, steps->name);
    steps->limit = limit_of(fmax(held_s, long_run_s(first)));
    fill_steps(steps, first, OF_ACTOR);
    /* With these levels, three failures in a row stand out, and so does one lost or long job. */
    find_runs(steps,
              (Search){SIGN_FAILURES, counts[FAILED], counts[FINISHED], 0.002, 0.04, EVIDENCE});
    find_runs(steps,
              (Search){SIGN_RETRIES, counts[RETRIED], counts[FINISHED], 0.01, 0.1, EVIDENCE});
    find_runs(steps, (Search){SIGN_LOSSES, counts[LOST], NULL, NEVER, 0.5, EVIDENCE});
    find_runs(steps, (Search){SIGN_LONG_RUNS, counts[OVERDUE], NULL, NEVER, 0.5, EVIDENCE});
    find_odd_arrivals(steps);
}

static void screen_queue(Steps *steps, const Piece *first, const Policy *policy)
{
    steps->name = first->entry.series.queue;
    steps->limit = limit_of(fmin(policy_value_for(policy, &held_seconds, steps->name, NULL),
                                 policy_objective(policy, steps->name).start_within_s));
    fill_steps(steps, first, OF_QUEUE);
    find_runs(steps, (Search){SIGN_BACKLOG, steps->counts[OVERDUE], NULL, NEVER, 0.5, EVIDENCE});
}

static void screen_queues(Steps *steps, const Map *queues, const Policy *policy)
{
    double *started = allocate(steps->count, sizeof *started);
    double *overdue = allocate(steps->count, sizeof *overdue);
    EACH (const MapEntry, entry, queues->entries) {
        screen_queue(steps, *(const Piece **)entry->record, policy);
        for (size_t i = 0; i < steps->count; i++) {
            started[i] += steps->counts[STARTED][i];
            overdue[i] += steps->counts[OVERDUE][i];
        }
    }
    for (size_t i = 0; i < steps->count; i++)
        overdue[i] = overdue[i] > 0 && started[i] == 0;
    steps->name = "";
    find_runs(steps, (Search){SIGN_STALL, overdue, NULL, NEVER, 0.5, EVIDENCE});
    free(started);
    free(overdue);
}

static void list_pieces(const Bucket *bucket, Map lists[2], Arena *arena)
{
    Entry entry;
    for (Reader in = summary_read(bucket->summary); summary_take(bucket->summary, &in, &entry);) {
        if (entry.series.is_flow_root)
            continue;
        Piece *piece = arena_allocate(arena, sizeof *piece);
        *piece = (Piece){.entry = entry, .bucket = bucket};
        const char *names[] = {[OF_QUEUE] = entry.series.queue, [OF_ACTOR] = entry.series.actor};
        for (int list = OF_QUEUE; list <= OF_ACTOR; list++) {
            const Piece **first = map_obtain_text(&lists[list], names[list], sizeof(Piece *));
            piece->next[list] = *first;
            *first = piece;
        }
    }
}

static int compare_strongest_first(const void *a, const void *b)
{
    const Suspect *left = a;
    const Suspect *right = b;
    int order = compare_levels(&right->strength, &left->strength);
    return order ? order : compare_instants(&left->peak_at, &right->peak_at);
}

Suspects suspects_find(const History *history, Instant from, const Policy *policy)
{
    Arena arena = {0};
    Map lists[2] = {0};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (bucket->to > from)
            list_pieces(bucket, lists, &arena);
    Steps steps = {.start = instant_floor(from, MINUTE), .end = history->now};
    double names = (double)(lists[OF_QUEUE].entries.count + lists[OF_ACTOR].entries.count);
    double minutes = seconds_between(steps.start, steps.end) / 60;
    steps.step = MINUTE * (int64_t)(1 + names * minutes / MOST_STEPS);
    steps.count = (size_t)((steps.end - steps.start) / steps.step + 1);
    double *counts = allocate(COUNTS * steps.count, sizeof *counts);
    for (Count count = 0; count < COUNTS; count++)
        steps.counts[count] = counts + count * steps.count;
    screen_queues(&steps, &lists[OF_QUEUE], policy);
    EACH (const MapEntry, entry, lists[OF_ACTOR].entries)
        screen_actor(&steps, *(const Piece **)entry->record, policy);
    if (steps.suspects.count > 0)
        qsort(steps.suspects.items, steps.suspects.count, sizeof(Suspect), compare_strongest_first);
    free(counts);
    map_free(&lists[OF_QUEUE]);
    map_free(&lists[OF_ACTOR]);
    arena_free(&arena);
    return steps.suspects;
}
