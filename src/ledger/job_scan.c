#include "ledger/job_scan.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/job_where.h"
#include "ledger/session.h"
#include "model/snapshot.h"

/* A slice of this many jobs is a few megabytes. One that reaches it is divided and read again. */
enum { SLICE_LIMIT = 40000, SLICE_AIM = SLICE_LIMIT / 2, FASTEST_GROWTH = 8, PARTS_PER_SPLIT = 8 };

/* A server that is slow gets smaller slices, which stay far below any timeout. */
#define SLICE_AIM_S 0.05
#define FIRST_SLICE_WIDTH (10 * MINUTE)
/* A slice this wide takes all that is left of its range, which may reach back to -infinity. */
#define WIDEST_SLICE (DAY * 365 * 100)

/* The arrays of scan_outputs.sql. */
typedef enum {
    COLUMN_STATUS,
    COLUMN_SCHEDULED_AT,
    COLUMN_STARTED_AT,
    COLUMN_FINISHED_AT,
    COLUMN_ACTOR,
    COLUMN_QUEUE,
    COLUMN_TENANT,
    COLUMN_TAGS,
    COLUMN_ERROR,
    COLUMN_PRIORITY,
    COLUMN_WORKER,
    COLUMN_IS_BLOCKED,
    COLUMN_COUNT
} ScanColumn;

typedef struct {
    const char *host;
    const char *name;
} WorkerNames;

typedef struct {
    JobScan *scan;
    Ledger *ledger;
    Instant first; /* it reaches from here to the end of the next range */
} Slice;

JobScan job_scan_new(const ScanOptions *options)
{
    JobScan scan = {.options = *options};
    Span span = options->span;
    Instant last = options->reaches_present ? span.to : span.to - 1;
    ARRAY_PUSH(scan.ranges, (ScanRange){false, span.from, last, FIRST_SLICE_WIDTH, 1, 0});
    if (options->reaches_present)
        ARRAY_PUSH(scan.ranges, (ScanRange){true, INSTANT_PAST, last, WIDEST_SLICE,
                                            MAX(options->thinning, 1), 0});
    return scan;
}

static const char *text_or_none(Wire wire, Arena *arena)
{
    return wire.size > 0 ? wire_text(wire, arena) : NULL;
}

static Texts distinct_tags(Wire wire, Arena *arena)
{
    if (!wire.bytes)
        return (Texts){0};
    Texts all = wire_texts(wire, arena);
    const char **tags = arena_allocate(arena, all.count * sizeof *tags);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        bool is_new = all.items[i] && *all.items[i];
        for (size_t k = 0; is_new && k < count; k++)
            is_new = strcmp(tags[k], all.items[i]) != 0;
        if (is_new)
            tags[count++] = all.items[i];
    }
    return (Texts){tags, count};
}

static void take_status(ScannedJob *job, Wire status)
{
    static const struct {
        const char *name;
        JobPhase phase;
        bool has_failed;
    } statuses[] = {
        {"succeeded", PHASE_FINISHED, false}, {"pending", PHASE_DUE, false},
        {"running", PHASE_RUNNING, false},    {"failed", PHASE_FINISHED, true},
        {"cancelled", PHASE_FINISHED, false}, {"crashed", PHASE_FINISHED, true},
        {"abandoned", PHASE_FINISHED, true},  {"scheduled", PHASE_AWAITS_RETRY, true},
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(statuses) && (strlen(statuses[i].name) != status.size ||
                                          memcmp(statuses[i].name, status.bytes, status.size) != 0))
        i++;
    job->values[ATTRIBUTE_STATUS] = statuses[i].name;
    job->phase = statuses[i].phase;
    job->has_failed = statuses[i].has_failed;
}

/* A job that waits again still has its last attempt's start. */
static void take_times(ScannedJob *job, const Wire *cells, Instant now)
{
    Instant due = wire_instant(cells[COLUMN_SCHEDULED_AT]);
    Instant started = wire_instant(cells[COLUMN_STARTED_AT]);
    Instant ended = job->phase == PHASE_FINISHED ? wire_instant(cells[COLUMN_FINISHED_AT]) : now;
    job->age_s = fmax(seconds_between(job->phase == PHASE_FINISHED ? ended : started, now), 0);
    job->has_started = job->phase != PHASE_DUE && instant_is_finite(started);
    job->has_wait = instant_is_finite(due) &&
                    !__builtin_sub_overflow(job->has_started ? started : ended, due, &job->wait);
    if (job->has_started && __builtin_sub_overflow(ended, started, &job->run))
        job->has_started = false;
}

/* A worker that has lost its row still holds its jobs, under its id. */
static void take_worker(ScannedJob *job, Wire id, const JobScan *scan, Arena *arena)
{
    const WorkerNames *known = id.bytes ? map_find(&scan->workers, id.bytes, id.size) : NULL;
    job->values[ATTRIBUTE_HOST] = known ? known->host : NULL;
    job->values[ATTRIBUTE_WORKER] = known ? known->name : wire_uuid_text(id, arena);
}

static ScannedJob job_of(const Wire *cells, const JobScan *scan, Arena *arena)
{
    ScannedJob job = {.is_blocked = wire_flag(cells[COLUMN_IS_BLOCKED]),
                      .tags = distinct_tags(cells[COLUMN_TAGS], arena)};
    take_status(&job, cells[COLUMN_STATUS]);
    take_times(&job, cells, scan->options.span.to);
    take_worker(&job, cells[COLUMN_WORKER], scan, arena);
    job.values[ATTRIBUTE_ACTOR] = text_or_none(cells[COLUMN_ACTOR], arena);
    job.values[ATTRIBUTE_QUEUE] = text_or_none(cells[COLUMN_QUEUE], arena);
    job.values[ATTRIBUTE_TENANT] = text_or_none(cells[COLUMN_TENANT], arena);
    job.values[ATTRIBUTE_ERROR] = text_or_none(cells[COLUMN_ERROR], arena);
    if (cells[COLUMN_PRIORITY].bytes)
        job.values[ATTRIBUTE_PRIORITY] =
            arena_printf(arena, "%d", (int)wire_integer(cells[COLUMN_PRIORITY]));
    job.has_failed |= job.phase == PHASE_DUE && job.values[ATTRIBUTE_ERROR];
    return job;
}

static void visit_jobs(const JobScan *scan, Cursor *row)
{
    Wire columns[COLUMN_COUNT];
    for (ScanColumn column = 0; column < COLUMN_COUNT; column++)
        columns[column] = wire_elements(cursor_take(row));
    Arena arena = {0};
    while (columns[COLUMN_STATUS].size > 0) {
        Wire cells[COLUMN_COUNT] = {0};
        for (ScanColumn column = 0; column < COLUMN_COUNT; column++)
            if (columns[column].size > 0)
                cells[column] = wire_take_element(&columns[column]);
        ScannedJob job = job_of(cells, scan, &arena);
        scan->options.visit(&job, scan->options.context);
    }
    arena_free(&arena);
}

static void add_range(JobScan *scan, ScanRange range, Instant first, Instant last)
{
    range.first = first;
    range.last = last;
    ARRAY_PUSH(scan->ranges, range);
}

/* The middle job of an overfull slice is likely to be in whatever mass of jobs filled it. */
static void divide_range(JobScan *scan, Instant earliest, Instant middle, Instant latest)
{
    ScanRange range = scan->ranges.items[--scan->ranges.count];
    if (range.first == range.last) {
        int parts = range.parts;
        for (range.parts *= PARTS_PER_SPLIT; range.part < range.parts; range.part += parts)
            ARRAY_PUSH(scan->ranges, range);
        return;
    }
    double half = ((double)latest - (double)earliest) / 2;
    range.slice_width = (int64_t)CLAMP(half, (double)SECOND, (double)DAY);
    if (middle > range.first)
        add_range(scan, range, range.first, middle - 1);
    add_range(scan, range, middle, middle);
    if (middle < range.last)
        add_range(scan, range, middle + 1, range.last);
}

static void pass_slice(const Slice *slice, double jobs, double seconds)
{
    ScanRange *range = ARRAY_LAST(slice->scan->ranges);
    if (slice->first == range->first) {
        slice->scan->ranges.count--;
        return;
    }
    /* The time of a slice with few jobs is not spent on them, so a smaller one would save nothing.
     */
    bool is_slow = seconds > SLICE_AIM_S && jobs > SLICE_AIM / 20.0;
    double growth = MIN(SLICE_AIM / MAX(jobs, 1), is_slow ? SLICE_AIM_S / seconds : FASTEST_GROWTH);
    range->last = slice->first - 1;
    range->slice_width =
        (int64_t)CLAMP(growth * (double)range->slice_width, 1.0, (double)WIDEST_SLICE);
}

static void note_failure(const Slice *slice, const Answer *answer)
{
    if (answer->failure && !ledger_trouble(slice->ledger))
        fail(&slice->scan->failure, "cannot read the jobs: %s", answer->reason);
}

static void take_slice(Answer *answer, void *context)
{
    const Slice *slice = context;
    Cursor *row = &answer->rows;
    note_failure(slice, answer);
    if (!cursor_next_row(row) || slice->scan->failure.size > 0)
        return;
    int64_t jobs = wire_integer(cursor_take(row));
    Instant earliest = wire_instant(cursor_take(row));
    Instant middle = wire_instant(cursor_take(row));
    Instant latest = wire_instant(cursor_take(row));
    if (jobs == SLICE_LIMIT) {
        divide_range(slice->scan, earliest, middle, latest);
        return;
    }
    visit_jobs(slice->scan, row);
    pass_slice(slice, (double)jobs, answer->seconds);
}

static void take_workers(Answer *answer, void *context)
{
    const Slice *slice = context;
    Map *workers = &slice->scan->workers;
    note_failure(slice, answer);
    slice->scan->knows_workers = !answer->failure;
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        Wire id = cursor_take(row);
        WorkerNames *names = map_obtain(workers, id.bytes, id.size, sizeof *names);
        names->host = wire_text(cursor_take(row), &workers->arena);
        names->name = worker_name(&workers->arena, names->host, wire_number(cursor_take(row)));
    }
}

static Instant start_of_slice(const ScanRange *range)
{
    bool takes_all = range->first == range->last || range->slice_width == WIDEST_SLICE;
    return takes_all ? range->first : MAX(range->first, range->last - range->slice_width + 1);
}

bool job_scan_read_slice(JobScan *scan, Ledger *ledger)
{
    const ScanOptions *options = &scan->options;
    const ScanRange *range = ARRAY_LAST(scan->ranges);
    Arena *arena = &ledger->arena;
    Slice slice = {.scan = scan, .ledger = ledger, .first = start_of_slice(range)};
    if (!scan->knows_workers &&
        options->attributes & (ATTRIBUTE_BIT(ATTRIBUTE_HOST) | ATTRIBUTE_BIT(ATTRIBUTE_WORKER)))
        session_queue(ledger, &(Question){.statement = "scan_workers",
                                          .part = PART_NONE,
                                          .take = take_workers,
                                          .context = &slice});
    Question question = {
        .statement = range->is_open ? "scan_open" : "scan_finished",
        .part = PART_NONE,
        .parameters = {job_where_parameter(ledger, options->filter),
                       session_instant(ledger, slice.first), session_instant(ledger, range->last),
                       arena_printf(arena, "%d", SLICE_LIMIT),
                       arena_printf(arena, "%u", options->attributes),
                       arena_printf(arena, "%d", range->parts),
                       arena_printf(arena, "%d", range->part),
                       range->is_open ? session_instant(ledger, options->span.to) : NULL,
                       options->takes_retries ? "true" : "false"},
        .take = take_slice,
        .context = &slice,
    };
    if (!range->is_open)
        question.parameters[8] = NULL;
    session_queue(ledger, &question);
    ledger_send(ledger);
    return scan->failure.size == 0;
}

bool job_scan_is_whole(const JobScan *scan)
{
    return scan->ranges.count == 0;
}

double job_scan_progress(const JobScan *scan)
{
    double left_s = 0;
    EACH (const ScanRange, range, scan->ranges)
        if (!range->is_open)
            left_s += seconds_between(range->first, range->last);
    return 1 - left_s / seconds_between(scan->options.span.from, scan->options.span.to);
}

void job_scan_free(JobScan *scan)
{
    ARRAY_FREE(scan->ranges);
    map_free(&scan->workers);
    buffer_free(&scan->failure);
}
