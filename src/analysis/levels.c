#include "analysis/levels.h"

#include <math.h>

#include "analysis/changes.h"
#include "base/format.h"

/* A level takes this many steps to show. One that has just begun may have fewer. */
enum { STEPS_FOR_A_LEVEL = 4, STEPS_AT_THE_END = 2, CHANGES_PER_CURVE = 3, LOOK_BACK_STEPS = 15 };

#define LEAST_RATIO 2.0
/* Six standard errors. Of the hundreds of splits that are tried, noise gives none this far out. */
#define EVIDENCE 18.0

static const char *const NAMES[CURVE_COUNT] = {
    [CURVE_DUE] = "due",           [CURVE_ARRIVALS] = "arrivals", [CURVE_DEPARTURES] = "departures",
    [CURVE_FAILURES] = "failures", [CURVE_P95_WAIT] = "wait",     [CURVE_RUN_TIME] = "run time",
};

typedef struct {
    const Timeline *timeline;
    const Track *track;
    Curve curve;
} Line;

/* A step's mean run time is taken to be known to a tenth, as that of a hundred jobs is. */
enum { JOBS_PER_STEP = 100 };

static Point point_at(const Line *line, size_t step)
{
    double value = line->track->values[line->curve][step];
    if (isnan(value))
        return (Point){0};
    if (curve_is_rate(line->curve))
        return (Point){value, timeline_step_seconds(line->timeline, step)};
    return (Point){JOBS_PER_STEP * MAX(value, 0), JOBS_PER_STEP};
}

static double level_of(const Line *line, size_t first, size_t end)
{
    return timeline_level(line->timeline, line->track, line->curve, first, end);
}

static bool differs(double before, double after)
{
    return MAX(before, after) >= LEAST_RATIO * MIN(before, after) && MAX(before, after) > 0;
}

static void find_changes(const Line *line, const LevelSeries *series, size_t first, size_t end,
                         size_t most, LevelChanges *out)
{
    size_t split = best_change(series, first, end);
    if (split == 0 || out->count >= most)
        return;
    /* A neighbouring change bounds the level, or a spike would be averaged away. */
    size_t previous = MAX(best_change(series, first, split), first);
    size_t next = best_change(series, split, end);
    next = next ? next : end;
    LevelChange change = {.curve = line->curve,
                          .step = split,
                          .before = level_of(line, previous, split),
                          .after = level_of(line, split, next)};
    bool lasts = next - split >= STEPS_FOR_A_LEVEL || next == series->count;
    if (split - previous >= STEPS_FOR_A_LEVEL && lasts && differs(change.before, change.after))
        out->items[out->count++] = change;
    find_changes(line, series, split, end, most, out);
    find_changes(line, series, first, split, most, out);
}

static void add_changes(const Line *line, LevelChanges *out)
{
    Point *points = allocate(line->timeline->count, sizeof *points);
    for (size_t step = 0; step < line->timeline->count; step++)
        points[step] = point_at(line, step);
    LevelSeries series = {.kind = curve_is_rate(line->curve) ? SERIES_RATE : SERIES_DURATION,
                          .points = points,
                          .count = line->timeline->count,
                          .evidence = EVIDENCE,
                          .fewest_after = STEPS_AT_THE_END};
    find_changes(line, &series, 0, series.count, out->count + CHANGES_PER_CURVE, out);
    free(points);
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
        add_changes(&(Line){.timeline = timeline, .track = track, .curve = causes[i]}, &changes);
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
    /* In a wide window, the first step is mostly the time before it began. */
    if (timeline->step > MINUTE && timeline->end - at < STEPS_AT_THE_END * timeline->step)
        return false;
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
