/* Questions to a baseline. baseline_build.c makes them. */
#include "analysis/baseline.h"

#include <math.h>

double totals_lost(const Totals *totals)
{
    return (double)(totals->outcomes[OUTCOME_CRASHED] + totals->outcomes[OUTCOME_ABANDONED] +
                    totals->interrupted);
}

static const Baseline *find_baseline(const Baselines *baselines, const Map *map, const char *name)
{
    const Baseline *baseline = map_find_text(map, name);
    return baseline ? baseline : &baselines->absent;
}

const Baseline *baseline_of_actor(const Baselines *baselines, const char *actor)
{
    return find_baseline(baselines, &baselines->actors, actor);
}

const Baseline *baseline_of_queue(const Baselines *baselines, const char *queue)
{
    return find_baseline(baselines, &baselines->queues, queue);
}

bool baselines_are_too_short(const Baselines *baselines, const Facts *facts, const Policy *policy)
{
    EACH (const RunningJob, job, facts->running) {
        const Baseline *baseline = baseline_of_actor(baselines, job->actor);
        if (baseline->state != BASELINE_UNREAD && baseline->runs < FEWEST_RUNS &&
            !job->is_flow_root &&
            seconds_between(job->started_at, facts->now) > policy_value(policy, &held_seconds))
            return true;
    }
    return false;
}

bool baseline_covers(const Baselines *baselines, const Baseline *baseline, Instant from, Instant to)
{
    const Instants *spans =
        baseline->is_sampled ? &baselines->sample_spans : &baselines->read_spans;
    for (size_t i = 0; i < spans->count; i += 2)
        if (spans->items[i] <= from && to <= spans->items[i + 1])
            return true;
    return false;
}

static Entry entry_at(const EntryPlace *place)
{
    Reader in = summary_read(place->summary);
    take_bytes(&in, place->offset);
    Entry entry = {0};
    summary_take(place->summary, &in, &entry);
    return entry;
}

void baseline_visit(const Baseline *baseline, Instant from, Instant to, EntryVisitor *visit,
                    void *context)
{
    EACH (const EntryPlace, place, baseline->places) {
        const Summary *summary = place->summary;
        if (summary->latest < from || summary->earliest >= to)
            continue;
        Entry entry = entry_at(place);
        Instant middle = summary->earliest / 2 + summary->latest / 2;
        if (!entry.is_digest || (middle >= from && middle < to))
            visit(&entry, context);
    }
}

typedef struct {
    Totals totals;
    Instant from;
    Instant to;
    Measures measures;
} SpanSum;

static void add_to_sum(const Entry *entry, void *context)
{
    SpanSum *sum = context;
    entry_add_to(entry, &sum->totals, sum->from, sum->to, &sum->measures);
}

Totals baseline_totals(const Baseline *baseline, Instant from, Instant to, Measures measures)
{
    SpanSum sum = {.from = from, .to = to, .measures = measures};
    sum.measures.exact_limit = LIVE_EXACT_SAMPLES;
    baseline_visit(baseline, from, to, add_to_sum, &sum);
    return sum.totals;
}

typedef struct {
    Instant from;
    int64_t step;
    double *counts;
    size_t count;
} ArrivalSteps;

static void count_arrivals(JobEvent event, Instant at, double jobs, void *context)
{
    const ArrivalSteps *steps = context;
    if (event == JOB_EVENT_ARRIVED && at >= steps->from &&
        (size_t)((at - steps->from) / steps->step) < steps->count)
        steps->counts[(at - steps->from) / steps->step] += jobs;
}

static void visit_digest(const Entry *entry, EventVisitor *visit, void *context)
{
    Reader in = entry->body;
    MinuteCounts minutes = {0};
    totals_unpack(&(Totals){0}, &in, &(Measures){0});
    minute_counts_unpack(&minutes, &in, entry->base);
    for (JobEvent event = 0; event < JOB_EVENT_COUNT; event++) {
        const Bins *bins = &minutes.minutes[event];
        for (int i = 0; i < bins->size; i++)
            if (bins->counts[i] > 0)
                visit(event, (bins->first + i) * MINUTE - MINUTE / 2, bins->counts[i], context);
    }
    minute_counts_free(&minutes);
}

void entry_visit_events(const Entry *entry, EventVisitor *visit, void *context)
{
    if (entry->is_digest)
        visit_digest(entry, visit, context);
    for (Reader in = entry->body; !entry->is_digest && in.size > 0;) {
        Finish job = finish_unpack(&in, entry->base);
        Instant events[JOB_EVENT_COUNT];
        job_events_of(&job, events);
        for (JobEvent event = 0; event < JOB_EVENT_COUNT; event++)
            if (events[event] != INSTANT_NONE)
                visit(event, events[event], 1, context);
    }
}

void baseline_arrivals(const Baselines *baselines, const Baseline *baseline, Instant from,
                       int64_t step, double *counts, size_t count)
{
    ArrivalSteps steps = {.from = from, .step = step, .counts = counts, .count = count};
    EACH (const EntryPlace, place, baseline->places) {
        if (place->summary->latest < from ||
            place->summary->first_opened_at >= from + step * (int64_t)count)
            continue;
        Entry entry = entry_at(place);
        entry_visit_events(&entry, count_arrivals, &steps);
    }
    for (size_t i = 0; i < count; i++, from += step)
        if (!baseline_covers(baselines, baseline, from, from + step))
            counts[i] = NAN;
}

Rise baseline_rise(const Baseline *baseline, SeriesKind kind, StepMeasure *measure)
{
    Point *points = allocate(baseline->steps.count, sizeof *points);
    for (size_t i = 0; i < baseline->steps.count; i++)
        points[i] = measure(&baseline->steps.items[i]);
    size_t change = lasting_rise(&(LevelSeries){.kind = kind,
                                                .points = points,
                                                .count = baseline->steps.count,
                                                .evidence = ALARM_EVIDENCE},
                                 2);
    Rise rise = {.since = change ? baseline->steps.items[change].from : INSTANT_NONE};
    for (size_t i = 0; i < baseline->steps.count; i++) {
        Point *side = change && i >= change ? &rise.after : &rise.before;
        side->amount += points[i].amount;
        side->weight += points[i].weight;
    }
    free(points);
    return rise;
}
