#include "model/timeline.h"

#include <math.h>

int64_t timeline_step_of_span(int64_t span)
{
    static const struct {
        int64_t up_to;
        int64_t step;
    } tiers[] = {
        {3 * HOUR, MINUTE}, {12 * HOUR, 5 * MINUTE}, {2 * DAY, 15 * MINUTE}, {8 * DAY, HOUR}};
    for (size_t i = 0; i < COUNT_OF(tiers); i++)
        if (span <= tiers[i].up_to)
            return tiers[i].step;
    return 4 * HOUR;
}

int64_t timeline_step_of(Window window)
{
    return timeline_step_of_span(window_span(window));
}

Timeline *timeline_between(Instant from, Instant end)
{
    Timeline *timeline = allocate(1, sizeof *timeline);
    atomic_init(&timeline->references, 1);
    timeline->step = timeline_step_of_span(end - from);
    timeline->start = instant_floor(from, timeline->step);
    timeline->end = end;
    timeline->count = (size_t)((end - timeline->start + timeline->step - 1) / timeline->step);
    return timeline;
}

Timeline *timeline_new(Window window, Instant end)
{
    return timeline_between(end - window_span(window), end);
}

static Map copy_tracks(const Map *tracks)
{
    Map copy = {0};
    EACH (const MapEntry, entry, tracks->entries)
        *(Track *)map_obtain_text(&copy, entry->key, sizeof(Track)) = *(const Track *)entry->record;
    return copy;
}

Timeline *timeline_overlay(Timeline *base)
{
    Timeline *overlay = allocate(1, sizeof *overlay);
    *overlay = (Timeline){.references = 1,
                          .start = base->start,
                          .end = base->end,
                          .step = base->step,
                          .count = base->count,
                          .is_partial = base->is_partial,
                          .fleet = base->fleet,
                          .idle = base->idle,
                          .queues = copy_tracks(&base->queues),
                          .actors = copy_tracks(&base->actors),
                          .earlier = timeline_retain(base->earlier),
                          .base = base};
    return overlay;
}

Timeline *timeline_retain(Timeline *timeline)
{
    if (timeline)
        atomic_fetch_add(&timeline->references, 1);
    return timeline;
}

void timeline_release(Timeline *timeline)
{
    if (!timeline || atomic_fetch_sub(&timeline->references, 1) > 1)
        return;
    timeline_release(timeline->earlier);
    timeline_release(timeline->base);
    map_free(&timeline->queues);
    map_free(&timeline->actors);
    arena_free(&timeline->arena);
    free(timeline);
}

const Track *timeline_track(const Timeline *timeline, const char *queue, const char *actor)
{
    if (!queue && !actor)
        return &timeline->fleet;
    const Track *track =
        queue ? map_find_text(&timeline->queues, queue) : map_find_text(&timeline->actors, actor);
    return track ? track : &timeline->idle;
}

Instant timeline_step_end(const Timeline *timeline, size_t step)
{
    return MIN(timeline->start + (int64_t)(step + 1) * timeline->step, timeline->end);
}

double timeline_step_seconds(const Timeline *timeline, size_t step)
{
    return seconds_between(timeline->start + (int64_t)step * timeline->step,
                           timeline_step_end(timeline, step));
}

size_t timeline_step_at(const Timeline *timeline, Instant at)
{
    at = CLAMP(at, timeline->start + 1, timeline->end);
    return (size_t)((at - 1 - timeline->start) / timeline->step);
}

bool curve_is_rate(Curve curve)
{
    return curve >= CURVE_ARRIVALS && curve <= CURVE_EXPIRED;
}

double timeline_level(const Timeline *timeline, const Track *track, Curve curve, size_t first,
                      size_t end)
{
    double sum = 0;
    double weight = 0;
    double highest = NAN;
    for (size_t step = first; step < MIN(end, timeline->count); step++) {
        if (isnan(track->values[curve][step]))
            continue;
        highest = fmax(highest, track->values[curve][step]);
        sum += track->values[curve][step];
        weight += curve_is_rate(curve) ? timeline_step_seconds(timeline, step) : 1;
    }
    if (curve == CURVE_PEAK_DUE)
        return highest;
    return weight > 0 ? sum / weight : NAN;
}

Trend timeline_trend(const Timeline *timeline, const Track *track, Curve curve, Window window,
                     Instant now, Arena *arena)
{
    size_t count = window_slot_count(window);
    size_t steps = (size_t)(window_slot_span(window) / timeline->step);
    /* A rate over the first few seconds of a step would be noise. */
    Instant until = MIN(now, timeline->end);
    if (curve != CURVE_DUE && curve != CURVE_PEAK_DUE)
        until = instant_floor(until, MINUTE);
    size_t end = until > timeline->start ? timeline_step_at(timeline, until) + 1 : 0;
    float *values = arena_allocate(arena, count * sizeof *values);
    for (size_t slot = count; slot-- > 0; end -= MIN(steps, end))
        values[slot] = (float)timeline_level(timeline, track, curve, end - MIN(steps, end), end);
    return (Trend){.values = values, .count = count};
}
