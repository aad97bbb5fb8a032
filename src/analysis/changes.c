#include "analysis/changes.h"

#include <math.h>
#include <stdlib.h>

/* The mean of a chi-square variate, with its highest tenth left out. */
#define TRIMMED_MEAN 0.62
/* Against a rate of more times the raised one, the first signs of an episode would pass for calm.
 */
#define MOST_RAISED 25
/* Fewer pairs of neighbours than this say nothing about the noise. */
enum { FEWEST_PAIRS = 4 };

static Point sum_of(Point a, Point b)
{
    return (Point){a.amount + b.amount, a.weight + b.weight};
}

static Point total_of(const LevelSeries *series, size_t first, size_t end)
{
    Point total = {0};
    for (size_t i = first; i < end; i++)
        if (series->points[i].weight > 0)
            total = sum_of(total, series->points[i]);
    return total;
}

static double x_log_share(double part, double whole)
{
    return part > 0 ? part * log(part / whole) : 0;
}

/* Of a Poisson, binomial or exponential model at the point's own level, less its constant terms. */
static double log_likelihood(SeriesKind kind, Point point)
{
    if (kind == SERIES_DURATION)
        return x_log_share(point.weight, fmax(point.amount, 1e-6));
    double misses = kind == SERIES_SHARE ? point.weight - point.amount : 0;
    return x_log_share(point.amount, point.weight) + x_log_share(misses, point.weight);
}

static double gain_of_parting(SeriesKind kind, Point older, Point newer)
{
    return log_likelihood(kind, older) + log_likelihood(kind, newer) -
           log_likelihood(kind, sum_of(older, newer));
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* It is measured between neighbours, less the largest tenth, so that a change is no noise. */
static double dispersion_of(const LevelSeries *series)
{
    if (series->is_independent)
        return 1;
    double *deviances = allocate(series->count, sizeof *deviances);
    size_t pairs = 0;
    Point previous = {0};
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        if (!(point->weight > 0))
            continue;
        /* A single hit must fall on one side, so it says nothing of how hits cluster. */
        if (previous.weight > 0 && previous.amount + point->amount > (series->kind == SERIES_SHARE))
            deviances[pairs++] = 2 * gain_of_parting(series->kind, previous, *point);
        previous = *point;
    }
    qsort(deviances, pairs, sizeof *deviances, compare_numbers);
    size_t kept = pairs - (pairs + 9) / 10;
    double sum = 0;
    for (size_t i = 0; i < kept; i++)
        sum += deviances[i];
    free(deviances);
    double measured = pairs < FEWEST_PAIRS ? 1 : sum / (double)kept / TRIMMED_MEAN;
    return fmax(measured, series->least_dispersion > 0 ? series->least_dispersion : 1);
}

static size_t best_split(const LevelSeries *series, size_t first, size_t end, double least_gain)
{
    Point total = total_of(series, first, end);
    Point older = {0};
    size_t split = 0;
    for (size_t i = first; i + MAX(series->fewest_after, 1) <= end; i++) {
        if (!(series->points[i].weight > 0))
            continue;
        Point newer = {total.amount - older.amount, total.weight - older.weight};
        double gain = older.weight > 0 ? gain_of_parting(series->kind, older, newer) : 0;
        if (gain > least_gain) {
            least_gain = gain;
            split = i;
        }
        older = sum_of(older, series->points[i]);
    }
    return split;
}

double series_level(const LevelSeries *series, size_t first, size_t end)
{
    Point total = total_of(series, first, end);
    return total.weight > 0 ? total.amount / total.weight : NAN;
}

size_t best_change(const LevelSeries *series, size_t first, size_t end)
{
    return best_split(series, first, end, series->evidence * dispersion_of(series));
}

size_t latest_change(const LevelSeries *series)
{
    double least_gain = series->evidence * dispersion_of(series);
    size_t first = 0;
    for (size_t split; (split = best_split(series, first, series->count, least_gain)) > 0;)
        first = split;
    return first;
}

static bool is_above(SeriesKind kind, Point before, Point after, double ratio, double least_gain)
{
    return after.amount * before.weight > ratio * before.amount * after.weight &&
           gain_of_parting(kind, before, after) > least_gain;
}

size_t lasting_rise(const LevelSeries *series, double ratio)
{
    size_t end = series->count;
    double least_gain = series->evidence * dispersion_of(series);
    Point present = total_of(series, latest_change(series), end);
    for (size_t split = best_split(series, 0, end, least_gain), next; split > 0; split = next) {
        next = best_split(series, split, end, least_gain);
        Point before = total_of(series, 0, split);
        Point level = total_of(series, split, next ? next : end);
        if (is_above(series->kind, before, level, ratio, 0) &&
            is_above(series->kind, before, present, ratio, least_gain))
            return split;
    }
    return 0;
}

/* How much better another rate explains a point than the usual one does. */
static double gain_of_rate(Point point, double usual, double rate, double log_ratio)
{
    return point.amount * log_ratio - point.weight * (rate - usual);
}

/* The first of points [first, end), by a cumulative sum, or else an empty one. The raised rate is
 * only a guess, so half the gain makes a candidate, and its own rate then has to give all of it. */
static Episode next_episode(const LevelSeries *series, size_t first, size_t end, double usual,
                            double raised, double least_gain)
{
    double log_ratio = log(raised / usual);
    Episode best = {0};
    double most = least_gain / 2;
    double gain = 0;
    for (size_t i = first; i < end; i++) {
        first = gain > 0 ? first : i;
        gain = fmax(gain + gain_of_rate(series->points[i], usual, raised, log_ratio), 0);
        bool is_over = most - gain > least_gain && i + 1 >= best.end + series->fewest_after;
        if (best.end > 0 && (gain == 0 || is_over))
            break;
        if (gain > most) {
            most = gain;
            best = (Episode){.first = first, .end = i + 1};
        }
    }
    best.total = total_of(series, best.first, best.end);
    return best;
}

/* A change falls inside a point, which it may raise too little to join the episode. */
static Episode with_its_edges(const LevelSeries *series, Episode episode, double usual)
{
    if (episode.first > 0 && series_level(series, episode.first - 1, episode.first) > usual)
        episode.first--;
    if (episode.end < series->count && series_level(series, episode.end, episode.end + 1) > usual)
        episode.end++;
    return episode;
}

static Episodes episodes_with_gain(const LevelSeries *series, double usual, double raised,
                                   double least_gain)
{
    Episodes episodes = {0};
    for (Episode whole = {0};
         (whole = next_episode(series, whole.end, series->count, usual, raised, least_gain)).end;) {
        /* Against its own level, it loses the calm at its ends and between its parts. */
        double level = CLAMP(whole.total.amount / whole.total.weight, raised, MOST_RAISED * raised);
        for (Episode part = {.end = whole.first};
             (part = next_episode(series, part.end, whole.end, usual, level, least_gain)).end;) {
            double rate = part.total.amount / part.total.weight;
            if (gain_of_rate(part.total, usual, rate, log(rate / usual)) > least_gain)
                ARRAY_PUSH(episodes, with_its_edges(series, part, usual));
        }
    }
    return episodes;
}

Episodes find_episodes(const LevelSeries *series, double usual, double raised)
{
    /* Measuring the noise costs far more than the search, and most series have no episode. */
    Episodes episodes = episodes_with_gain(series, usual, raised, series->evidence);
    if (episodes.count == 0 || series->is_independent)
        return episodes;
    ARRAY_FREE(episodes);
    return episodes_with_gain(series, usual, raised, series->evidence * dispersion_of(series));
}

double log_likelihood_ratio(double hits, double tries, double chance)
{
    return x_log_share(hits, tries * chance) + x_log_share(tries - hits, tries * (1 - chance));
}
