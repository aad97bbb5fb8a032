#include "incidents/impact.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "history/tally.h"
#include "incidents/join.h"

enum {
    CHART_STEPS = 60, /* with its label, a chart fits a line of 80 columns */
    POINTS = 4 * CHART_STEPS,
    CELLS = 64 * POINTS, /* the peak is found to a quarter of a second in an hour */
    MOST_SERIES = 8,     /* actors whose levels are followed */
    MOST_CHANGES = 6,
    MOST_TENANTS = 100,
};

/* A change that is worth a line at least doubles or halves a level. */
#define LEAST_RATIO 2.0

typedef enum { LEVEL_ARRIVALS, LEVEL_RUN_TIME, LEVEL_FAILURES, LEVEL_COUNT } Level;

/* Of one actor. */
typedef struct {
    Point points[LEVEL_COUNT][POINTS];
} Levels;

typedef struct {
    double jobs;
    Instant first_at;
} Occurrence;

/* The jobs that arrived before an incident, and during it. */
typedef struct {
    double before;
    double during;
} Sender;

struct Impact {
    IncidentRow *incident;
    const Policy *policy;
    Instant now;
    Span span;
    Span charted;
    double late;
    double failed;
    double lost;
    double crashed;
    double retried;
    Map tenants; /* an Occurrence by name, as in the next two */
    Map error_classes;
    Map actors;
    Map senders; /* a Sender by tenant, where "" stands for all jobs */
    Map levels;  /* Levels by actor */
    int32_t due_changes[CELLS];
    Point starts[POINTS];
    float counts[CHART_COUNT][CHART_STEPS];
};

Impact *impact_new(IncidentRow *incident, const Policy *policy, Span counted)
{
    Impact *impact = allocate(1, sizeof *impact);
    impact->incident = incident;
    impact->policy = policy;
    impact->now = counted.to;
    Span span = incident_span(incident);
    span.from = CLAMP(counted.from, span.from, span.to);
    impact->span = span;
    int64_t margin = CLAMP(span.to - span.from, 15 * MINUTE, HOUR);
    impact->charted = (Span){CLAMP(counted.from, span.from - margin, span.from),
                             MIN(span.to + margin, counted.to + 1)};
    return impact;
}

bool impact_needs(const Impact *impact, const Bucket *bucket)
{
    if (bucket->to <= impact->charted.from)
        return false;
    if (bucket->detail < DETAIL_SUMMARY)
        return true;
    const Summary *summary = bucket->summary;
    return summary && MIN(MIN(summary->first_opened_at, summary->first_tried_at),
                          summary->earliest) < impact->charted.to;
}

static bool holds(Span span, Instant at)
{
    return at >= span.from && at < span.to;
}

/* Which of so many equal parts of the chart holds an instant, or else the nearest. */
static size_t part_at(const Impact *impact, Instant at, size_t parts)
{
    Span charted = impact->charted;
    double share = (double)(CLAMP(at, charted.from, charted.to) - charted.from) /
                   (double)(charted.to - charted.from);
    return MIN((size_t)(share * (double)parts), parts - 1);
}

static Instant start_of_part(const Impact *impact, size_t part, size_t parts)
{
    Span charted = impact->charted;
    return charted.from +
           (Instant)((double)(charted.to - charted.from) * (double)part / (double)parts);
}

static void note(Map *occurrences, const char *name, Instant at)
{
    Occurrence *occurrence = map_obtain_text(occurrences, name, sizeof *occurrence);
    occurrence->first_at = occurrence->jobs++ > 0 ? MIN(occurrence->first_at, at) : at;
}

/* Returns whether it was late. */
static bool add_wait(Impact *impact, const JobTimes *job, double start_within_s)
{
    Instant left_at = job->started_at != INSTANT_NONE ? job->started_at : job->finished_at;
    bool is_due = left_at == INSTANT_NONE;
    if (job->due_at == INSTANT_NONE || (!is_due && left_at < job->due_at))
        return false;
    if (job->due_at < impact->charted.to)
        impact->due_changes[part_at(impact, job->due_at, CELLS)]++;
    if (!is_due && left_at < impact->charted.to)
        impact->due_changes[part_at(impact, left_at, CELLS)]--;
    left_at = is_due ? impact->now : left_at;
    return job->due_at <= impact->span.to && left_at >= impact->span.from &&
           seconds_between(job->due_at, left_at) > start_within_s;
}

static bool add_earlier_wait(Impact *impact, EarlierWait wait, double start_within_s)
{
    JobTimes try = {.due_at = wait.due_at, .started_at = wait.started_at};
    return wait.due_at < wait.started_at && add_wait(impact, &try, start_within_s);
}

static void add_to_series(Impact *impact, Levels *levels, const JobLabels *labels,
                          const JobTimes *job)
{
    Span charted = impact->charted;
    if (holds(charted, job->arrived_at)) {
        impact->counts[CHART_ARRIVED][part_at(impact, job->arrived_at, CHART_STEPS)]++;
        levels->points[LEVEL_ARRIVALS][part_at(impact, job->arrived_at, POINTS)].amount++;
    }
    if (holds(charted, job->finished_at)) {
        size_t step = part_at(impact, job->finished_at, CHART_STEPS);
        impact->counts[CHART_SUCCEEDED][step] += (float)labels->has_succeeded;
        impact->counts[CHART_FAILED][step] += (float)(labels->has_failed || labels->is_lost);
        Point *point = &levels->points[LEVEL_FAILURES][part_at(impact, job->finished_at, POINTS)];
        *point = (Point){point->amount + labels->has_failed, point->weight + 1};
    }
    if (holds(charted, job->started_at) && labels->has_succeeded &&
        job->finished_at >= job->started_at) {
        Point *point = &levels->points[LEVEL_RUN_TIME][part_at(impact, job->started_at, POINTS)];
        *point = (Point){point->amount + seconds_between(job->started_at, job->finished_at),
                         point->weight + 1};
    }
    if (holds(charted, job->started_at))
        impact->starts[part_at(impact, job->started_at, POINTS)].amount++;
}

static void add_sent(Impact *impact, const char *tenant, Sender sent)
{
    Sender *sum = map_obtain_text(&impact->senders, tenant, sizeof *sum);
    *sum = (Sender){sum->before + sent.before, sum->during + sent.during};
}

void impact_add(Impact *impact, const JobLabels *labels, const JobTimes *jobs, size_t count)
{
    if (!incident_has_job(impact->incident, labels->queue, labels->actor))
        return;
    double start_within_s = policy_objective(impact->policy, labels->queue).start_within_s;
    bool is_followed = impact->levels.entries.count < MOST_SERIES ||
                       map_find_text(&impact->levels, labels->actor) ||
                       text_equal(labels->actor, impact->incident->row.actor);
    Levels *levels = map_obtain_text(&impact->levels, is_followed ? labels->actor : OTHER_ACTORS,
                                     sizeof *levels);
    Sender sent = {0};
    Instant first_arrival = INSTANT_FUTURE;
    Span span = impact->span;
    for (const JobTimes *job = jobs; job < jobs + count; job++) {
        bool is_late = add_wait(impact, job, start_within_s);
        is_late |= add_earlier_wait(impact, job->earlier_wait, start_within_s);
        bool has_ended = job->finished_at >= span.from && job->finished_at <= span.to;
        bool has_arrived = job->arrived_at != INSTANT_NONE && job->arrived_at <= span.to;
        bool is_retried = labels->is_retried && has_arrived && job->due_at >= span.from &&
                          !(has_ended && (labels->has_failed || labels->is_lost));
        impact->late += is_late;
        impact->failed += has_ended && labels->has_failed;
        impact->crashed += has_ended && labels->has_failed && labels->is_lost;
        impact->lost += has_ended && labels->is_lost;
        impact->retried += is_retried;
        if (labels->tenant &&
            (is_late || is_retried || (has_ended && (labels->has_failed || labels->is_lost))))
            note(&impact->tenants, labels->tenant, job->due_at);
        if (labels->error_class && has_ended)
            note(&impact->error_classes, labels->error_class, job->finished_at);
        if (has_arrived)
            first_arrival = MIN(first_arrival, job->arrived_at);
        sent.before += holds((Span){impact->charted.from, span.from}, job->arrived_at);
        sent.during += holds(span, job->arrived_at);
        add_to_series(impact, levels, labels, job);
    }
    if (first_arrival != INSTANT_FUTURE)
        note(&impact->actors, labels->actor, first_arrival);
    add_sent(impact, "", sent);
    if (labels->tenant && *labels->tenant && sent.before + sent.during > 0)
        add_sent(impact, labels->tenant, sent);
}

static void write_charts(const Impact *impact, Arena *arena)
{
    IncidentRow *incident = impact->incident;
    float(*charts)[CHART_STEPS] = arena_allocate(arena, sizeof impact->counts);
    memcpy(charts, impact->counts, sizeof impact->counts);
    size_t first = part_at(impact, impact->span.from, CELLS);
    size_t last = part_at(impact, impact->span.to, CELLS);
    size_t peak = first;
    double due = incident->peak_due = 0;
    for (size_t cell = 0; cell < CELLS; cell++) {
        due += impact->due_changes[cell];
        float *step = &charts[CHART_DUE][cell * CHART_STEPS / CELLS];
        *step = fmaxf(*step, (float)due);
        if (cell >= first && cell <= last && due > incident->peak_due) {
            incident->peak_due = due;
            peak = cell;
        }
    }
    incident->charted = impact->charted;
    for (IncidentChart chart = 0; chart < CHART_COUNT; chart++)
        incident->charts[chart] = (Trend){charts[chart], CHART_STEPS};
    if (impact->late > 0 && incident->peak_due > 0)
        incident_add_fact(incident, start_of_part(impact, peak, CELLS),
                          arena_printf(arena, "the backlog peaked at %s due",
                                       format_count(incident->peak_due).text),
                          arena);
}

static int compare_most_first(const void *a, const void *b)
{
    const MapEntry *left = a;
    const MapEntry *right = b;
    double more =
        ((const Occurrence *)right->record)->jobs - ((const Occurrence *)left->record)->jobs;
    return more != 0 ? (more > 0) - (more < 0) : strcmp(left->key, right->key);
}

static void write_tenants(const Impact *impact, Arena *arena)
{
    size_t count = impact->tenants.entries.count;
    MapEntry *tenants = allocate(count + 1, sizeof *tenants);
    for (size_t i = 0; i < count; i++)
        tenants[i] = impact->tenants.entries.items[i];
    qsort(tenants, count, sizeof *tenants, compare_most_first);
    for (size_t i = 0; i < MIN(count, MOST_TENANTS); i++)
        texts_append(&impact->incident->tenants, tenants[i].key, arena);
    impact->incident->tenant_count = (double)count;
    free(tenants);
}

/* Files it as before the start or before the end. What came after the end is of no interest. */
static void add_change(const Impact *impact, Instant at, const char *text, Arena *arena)
{
    IncidentRow *incident = impact->incident;
    /* A change is dated to a point, and an incident to a minute. */
    int64_t error = MINUTE + 2 * (impact->charted.to - impact->charted.from) / POINTS;
    int64_t opening = MAX(error, (impact->span.to - impact->span.from) / 10);
    Texts *list =
        at <= impact->span.from + opening ? &incident->changes : &incident->changes_before_end;
    if (at < impact->charted.from || at > impact->span.to + error || list->count == MOST_CHANGES)
        return;
    texts_append(list, arena_printf(arena, "%s at %.5s", text, instant_to_clock(at).text), arena);
    incident_add_fact(incident, at, text, arena);
}

static Label format_level(const Impact *impact, SeriesKind kind, double level, double other)
{
    double point_s = seconds_between(impact->charted.from, impact->charted.to) / POINTS;
    if (kind == SERIES_RATE)
        return format_rate_beside(level / point_s, other / point_s);
    return kind == SERIES_SHARE ? format_percent(level) : format_duration(level);
}

/* Marks the point at which each level starts. */
static void find_levels(const LevelSeries *series, bool *starts)
{
    for (size_t first = 0, end = POINTS; first < POINTS;) {
        size_t split = best_change(series, first, end);
        if (split > 0) {
            starts[end = split] = true;
            continue;
        }
        for (first = end++; end < POINTS && !starts[end];)
            end++;
    }
}

static void add_level_changes(const Impact *impact, const Point *points, SeriesKind kind,
                              const char *what, Instant known_from, Arena *arena)
{
    Point weighted[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        weighted[i] = (Point){points[i].amount, kind == SERIES_RATE
                                                    ? start_of_part(impact, i, POINTS) >= known_from
                                                    : points[i].weight};
    LevelSeries series = {
        .kind = kind, .points = weighted, .count = POINTS, .evidence = ALARM_EVIDENCE};
    bool starts[POINTS + 1] = {[POINTS] = true};
    find_levels(&series, starts);
    /* A change inside a point would show as two, with that point's level between them. */
    for (size_t i = 1; i + 1 < POINTS; i++) {
        double level = series_level(&series, i, i + 1);
        if (starts[i] && (level - series_level(&series, i - 1, i)) *
                                 (series_level(&series, i + 1, i + 2) - level) >
                             0)
            starts[i + 1] = false;
    }
    for (size_t first = 0, split = 0, end = 1; end <= POINTS; end++) {
        if (!starts[end])
            continue;
        double before = series_level(&series, first, split);
        double after = series_level(&series, split, end);
        /* Fewer jobs start once a backlog is gone, which is not why it went. */
        bool is_effect =
            points == impact->starts && after < before &&
            start_of_part(impact, split, POINTS) >
                impact->span.to - 2 * MINUTE - (impact->charted.to - impact->charted.from) / POINTS;
        if (!is_effect && (after > LEAST_RATIO * before || before > LEAST_RATIO * after))
            add_change(impact, start_of_part(impact, split, POINTS),
                       arena_printf(arena, "%s %s from %s to %s", what,
                                    after > before ? "rose" : "fell",
                                    format_level(impact, kind, before, after).text,
                                    format_level(impact, kind, after, before).text),
                       arena);
        first = split;
        split = end;
    }
}

static void add_actors_changes(const Impact *impact, Instant known_from, Arena *arena)
{
    static const struct {
        SeriesKind kind;
        const char *name;
    } levels[LEVEL_COUNT] = {[LEVEL_ARRIVALS] = {SERIES_RATE, "arrivals"},
                             [LEVEL_RUN_TIME] = {SERIES_DURATION, "run time"},
                             [LEVEL_FAILURES] = {SERIES_SHARE, "failures"}};
    for (Level level = 0; level < LEVEL_COUNT; level++)
        EACH (const MapEntry, actor, impact->levels.entries)
            add_level_changes(
                impact, ((const Levels *)actor->record)->points[level], levels[level].kind,
                arena_printf(arena, "%s of %s", levels[level].name, actor->key), known_from, arena);
}

static void add_first_appearances(const Impact *impact, const Map *met, const Map *first_seen,
                                  const char *noun, Arena *arena)
{
    EACH (const MapEntry, entry, met->entries) {
        const Instant *seen_by = map_find_text(first_seen, entry->key);
        if (!seen_by || *seen_by > impact->charted.from)
            add_change(impact, ((const Occurrence *)entry->record)->first_at,
                       arena_printf(arena, "new %s %s", noun, entry->key), arena);
    }
}

/* A tenant that sent most of a backlog, and usually does not, caused it. The others only suffer it.
 */
static void add_main_sender(const Impact *impact, Arena *arena)
{
    const Sender *all = map_find_text(&impact->senders, "");
    EACH (const MapEntry, entry, impact->senders.entries) {
        const Sender *tenant = entry->record;
        Point points[] = {{tenant->before, all->before}, {tenant->during, all->during}};
        LevelSeries series = {
            .kind = SERIES_SHARE, .points = points, .count = 2, .evidence = ALARM_EVIDENCE};
        double before = series_level(&series, 0, 1);
        double during = series_level(&series, 1, 2);
        if (during > fmax(0.5, LEAST_RATIO * before) && best_change(&series, 0, 2) > 0)
            texts_append(
                &impact->incident->explanations,
                arena_printf(arena,
                             "tenant %s sent %s of the jobs that came during it, against %s before",
                             entry->key, format_percent(during).text, format_percent(before).text),
                arena);
    }
}

static bool serves_it(const WorkerRow *worker, const IncidentRow *incident)
{
    EACH (const char *const, queue, worker->queues)
        if (texts_contain(incident->queues, *queue) || text_equal(*queue, incident->row.queue))
            return true;
    return false;
}

/* The ledger has only the workers that are still there. Those of a few minutes are one change. */
static void add_worker_starts(const Impact *impact, const Snapshot *present, Arena *arena)
{
    ARRAY(Instant) starts = {0};
    EACH_ROW (const WorkerRow, worker, present, TABLE_WORKERS)
        if (holds(impact->charted, worker->started_at) && serves_it(worker, impact->incident))
            ARRAY_PUSH(starts, worker->started_at);
    if (starts.count > 0)
        qsort(starts.items, starts.count, sizeof(Instant), compare_instants);
    for (size_t first = 0, end = 1; end <= starts.count; end++) {
        if (end < starts.count && starts.items[end] - starts.items[first] < RECENT_SPAN)
            continue;
        add_change(impact, starts.items[first],
                   arena_printf(arena, "%s started",
                                format_quantity((double)(end - first), "worker").text),
                   arena);
        first = end;
    }
    ARRAY_FREE(starts);
}

void impact_write(const Impact *impact, const FirstSeen *names, const Snapshot *present,
                  Arena *arena)
{
    IncidentRow *incident = impact->incident;
    if (incident->queues.count + incident->actors.count == 0)
        return;
    incident->jobs_late = impact->late;
    incident->jobs_failed = impact->failed;
    incident->jobs_crashed = impact->crashed;
    incident->jobs_lost = impact->lost;
    incident->jobs_retried = impact->retried;
    write_charts(impact, arena);
    write_tenants(impact, arena);
    add_worker_starts(impact, present, arena);
    /* On a young ledger, the start of the data is no change. */
    if (names->first_job_by <= impact->charted.from) {
        add_first_appearances(impact, &impact->actors, &names->actors, "actor", arena);
        add_first_appearances(impact, &impact->error_classes, &names->error_classes, "error class",
                              arena);
    }
    add_actors_changes(impact, names->first_job_by, arena);
    if (impact->late == 0)
        return;
    add_level_changes(impact, impact->starts, SERIES_RATE, "the rate at which jobs started",
                      names->first_job_by, arena);
    add_main_sender(impact, arena);
}

void impact_free(Impact *impact)
{
    map_free(&impact->tenants);
    map_free(&impact->error_classes);
    map_free(&impact->actors);
    map_free(&impact->senders);
    map_free(&impact->levels);
    free(impact);
}
