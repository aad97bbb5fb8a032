#include "analysis/levels.h"

#include <math.h>

#include "base/format.h"

/* A level takes this many steps to show. A new one at the very end may have fewer. */
enum { STEPS_FOR_A_LEVEL = 4, STEPS_AT_THE_END = 2, CHANGES_PER_CURVE = 3, LOOK_BACK_STEPS = 15 };

#define LEAST_RATIO 2.0
/* In standard errors. Of the hundreds of splits that are tried, noise gives none this far out. */
#define LEAST_SCORE 6.0

static const char *const NAMES[CURVE_COUNT] = {
    [CURVE_DUE] = "due",           [CURVE_ARRIVALS] = "arrivals", [CURVE_DEPARTURES] = "departures",
    [CURVE_FAILURES] = "failures", [CURVE_P95_WAIT] = "wait",     [CURVE_RUN_TIME] = "run time",
};

typedef struct {
    const Timeline *timeline;
    const Track *track;
    Curve curve;
} Line;

typedef struct {
    double count;
    double sum;
    double squares;
} Moments;

static bool is_duration(Curve curve)
{
    return curve == CURVE_P95_WAIT || curve == CURVE_RUN_TIME;
}

/* On a scale where noise is about as large at every level, and where for counts it is 1. */
static double steadied(const Line *line, size_t step)
{
    double value = line->track->values[line->curve][step];
    double share =
        timeline_step_seconds(line->timeline, step) * SECOND / (double)line->timeline->step;
    if (isnan(value) || share < 0.5)
        return NAN;
    /* Nobody minds whether a wait is one millisecond or ten, and a tenth is a duration's noise. */
    if (is_duration(line->curve))
        return 10 * log(MAX(value, 0) + (line->curve == CURVE_P95_WAIT ? 1 : 0.01));
    return 2 * sqrt(MAX(value, 0) / (curve_is_rate(line->curve) ? share : 1) + 0.375);
}

static void add(Moments *moments, double value, double sign)
{
    if (isnan(value))
        return;
    moments->count += sign;
    moments->sum += sign * value;
    moments->squares += sign * value * value;
}

static double scatter(const Moments *moments)
{
    return moments->squares - moments->sum * moments->sum / moments->count;
}

/* Student's t, but never taking the noise to be less than chance alone gives. */
static double score(const Moments *before, const Moments *after)
{
    double variance = (scatter(before) + scatter(after)) / (before->count + after->count - 2);
    double error = sqrt(MAX(variance, 1) * (1 / before->count + 1 / after->count));
    return fabs(after->sum / after->count - before->sum / before->count) / error;
}

/* The step that best divides [first, end) in two, or 0 if none stands out from the noise. */
static size_t best_split(const Line *line, size_t first, size_t end)
{
    Moments before = {0};
    Moments after = {0};
    for (size_t step = first; step < end; step++)
        add(&after, steadied(line, step), 1);
    double least_after = end == line->timeline->count ? STEPS_AT_THE_END : STEPS_FOR_A_LEVEL;
    double best = LEAST_SCORE;
    size_t split = 0;
    for (size_t step = first; step < end && after.count >= least_after; step++) {
        double value = steadied(line, step);
        if (!isnan(value) && before.count >= STEPS_FOR_A_LEVEL && score(&before, &after) > best) {
            best = score(&before, &after);
            split = step;
        }
        add(&before, value, 1);
        add(&after, value, -1);
    }
    return split;
}

static double level_of(const Line *line, size_t first, size_t end)
{
    return timeline_level(line->timeline, line->track, line->curve, first, end);
}

static bool differs(double before, double after)
{
    return MAX(before, after) >= LEAST_RATIO * MIN(before, after) && MAX(before, after) > 0;
}

static void find_changes(const Line *line, size_t first, size_t end, size_t most, LevelChanges *out)
{
    size_t split = best_split(line, first, end);
    if (split == 0 || out->count >= most)
        return;
    /* A neighbouring change bounds the level, or a spike would be averaged away. */
    size_t previous = best_split(line, first, split);
    size_t next = best_split(line, split, end);
    LevelChange change = {.curve = line->curve,
                          .step = split,
                          .before = level_of(line, MAX(previous, first), split),
                          .after = level_of(line, split, next ? next : end)};
    if (differs(change.before, change.after))
        out->items[out->count++] = change;
    find_changes(line, split, end, most, out);
    find_changes(line, first, split, most, out);
}

static int compare_changes(const void *a, const void *b)
{
    const LevelChange *left = a;
    const LevelChange *right = b;
    if (left->step != right->step)
        return left->step < right->step ? -1 : 1;
    return (int)left->curve - (int)right->curve;
}

LevelChanges level_changes(const Timeline *timeline, const Track *track)
{
    /* The others are effects, and climb or fall with the backlog instead of having a level. */
    static const Curve causes[] = {CURVE_ARRIVALS, CURVE_DEPARTURES, CURVE_FAILURES,
                                   CURVE_RUN_TIME};
    LevelChanges changes = {0};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        find_changes(&(Line){.timeline = timeline, .track = track, .curve = causes[i]}, 0,
                     timeline->count, changes.count + CHANGES_PER_CURVE, &changes);
    qsort(changes.items, changes.count, sizeof(LevelChange), compare_changes);
    return changes;
}

static Label times(double ratio)
{
    return label_printf("%.*f", ratio < 9.95 && fabs(ratio - round(ratio)) >= 0.05, ratio);
}

Label level_change_name(const LevelChange *change)
{
    const char *name = NAMES[change->curve];
    if (change->before <= 0)
        return label_printf("%s began", name);
    if (change->after <= 0)
        return label_printf("%s stopped", name);
    if (change->after > change->before)
        return label_printf("%s x%s", name, times(change->after / change->before).text);
    return label_printf("%s /%s", name, times(change->before / change->after).text);
}

/* Empty if there is nothing to compare. */
static Label compare_with_usual(const Line *line, size_t since)
{
    const char *name = NAMES[line->curve];
    double before = level_of(line, 0, since);
    double after = level_of(line, since, line->timeline->count);
    if (isnan(before) || isnan(after) || (before <= 0 && after <= 0))
        return (Label){""};
    if (before <= 0)
        return label_printf("%s began", name);
    if (after <= 0)
        return label_printf("no %s", name);
    const char *whose = curve_is_rate(line->curve) ? "their" : "its";
    if (after >= 1.5 * before)
        return label_printf("%s %s times %s usual", name, times(after / before).text, whose);
    if (before >= 1.5 * after)
        return label_printf("%s at %.2g%% of %s usual", name, 100 * after / before, whose);
    return label_printf("%s as usual", name);
}

bool levels_describe_since(const Timeline *timeline, const Track *track, Instant at, Buffer *out)
{
    size_t since = timeline_step_at(timeline, at);
    LevelChanges changes = level_changes(timeline, track);
    for (size_t i = changes.count, found = since; i-- > 0;)
        if (changes.items[i].step <= found && changes.items[i].step + LOOK_BACK_STEPS >= found)
            since = changes.items[i].step;
    double seconds =
        seconds_between(timeline->start + (int64_t)since * timeline->step, timeline->end);
    if (since < STEPS_FOR_A_LEVEL || seconds < 30)
        return false;
    Buffer parts = {0};
    static const Curve told[] = {CURVE_ARRIVALS, CURVE_RUN_TIME, CURVE_DEPARTURES, CURVE_FAILURES};
    for (size_t i = 0; i < COUNT_OF(told); i++) {
        Line line = {.timeline = timeline, .track = track, .curve = told[i]};
        Label part = compare_with_usual(&line, since);
        if (*part.text)
            buffer_join(&parts, ", ", part.text);
    }
    bool has_parts = parts.size > 0;
    Instant start = timeline->start + (int64_t)since * timeline->step;
    if (has_parts && timeline->end - start < DAY)
        buffer_printf(out, "since %.5s: %s", instant_to_clock(start).text, parts.bytes);
    else if (has_parts)
        buffer_printf(out, "since %.16s: %s", instant_to_date(start).text, parts.bytes);
    buffer_free(&parts);
    return has_parts;
}
