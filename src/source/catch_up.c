#include "source/catch_up.h"

#include "history/agenda.h"

typedef struct {
    Ledger *ledger;
    History *history;
    Facts *facts;
    double deadline;
    bool did_optional_work;
} Effort;

static void finish_check(History *history, const Slice *slice, const Bucket *buckets)
{
    Fingerprint *found = allocate(slice->count, sizeof *found);
    for (size_t i = 0; i < slice->count; i++)
        found[i] = buckets[i].fingerprint;
    agenda_checked(history, slice, found);
    free(found);
}

static void run_slice(const Effort *effort, const Slice *slice)
{
    History *history = effort->history;
    Buffer error = {0};
    Bucket *buckets = history_blanks(history, slice);
    SliceResult result =
        ledger_read_slice(effort->ledger, slice, history_watermark(history), buckets, &error);
    if (result == SLICE_READ && slice->detail != DETAIL_NONE) {
        history_store(history, slice, buckets);
        return;
    }
    if (result == SLICE_READ)
        finish_check(history, slice, buckets);
    for (size_t i = 0; i < slice->count; i++)
        bucket_free(&buckets[i]);
    free(buckets);

    bool narrowed =
        (result == SLICE_TOO_LARGE || result == SLICE_TIMED_OUT) && history_narrow(history, slice);
    if (result != SLICE_READ && !(result == SLICE_TOO_LARGE && narrowed))
        effort->facts->errors[stream_parts[slice->stream]] =
            arena_string(&effort->facts->arena, buffer_text(&error));
    buffer_free(&error);
}

static bool is_workable(const Effort *effort, Stream stream)
{
    const char *const *errors = effort->facts->errors;
    /* Busy times are checked against the recent attempts, and are of no use without them. */
    if (stream == STREAM_BUSY && errors[PART_RECENT])
        return false;
    return !errors[stream_parts[stream]] && !ledger_trouble(effort->ledger);
}

/* However late it is, each refresh does one slice that could wait, so that none waits for ever. */
static bool may_run(Effort *effort, const Slice *slice)
{
    if (slice->urgent)
        return true;
    bool may = !effort->did_optional_work || monotonic_seconds() < effort->deadline;
    effort->did_optional_work = true;
    return may;
}

static void work_on(Effort *effort, Stream stream)
{
    Slice slice;
    while (is_workable(effort, stream) && agenda_next_check(effort->history, stream, &slice) &&
           may_run(effort, &slice))
        run_slice(effort, &slice);
    while (is_workable(effort, stream) && agenda_next_read(effort->history, stream, &slice) &&
           may_run(effort, &slice))
        run_slice(effort, &slice);
}

static bool has_unread(const Effort *effort, Stream stream)
{
    EACH (const Bucket, bucket, effort->history->streams[stream].buckets)
        if (bucket->detail < history_wanted_detail(effort->history, stream, bucket))
            return is_workable(effort, stream);
    return false;
}

bool catch_up(Ledger *ledger, History *history, double deadline, Facts *facts)
{
    Effort effort = {.ledger = ledger, .history = history, .facts = facts, .deadline = deadline};
    work_on(&effort, STREAM_RECENT);
    work_on(&effort, STREAM_JOBS);
    if (!has_unread(&effort, STREAM_RECENT))
        work_on(&effort, STREAM_BUSY);

    if (!facts->errors[PART_FIRES])
        facts->errors[PART_FIRES] = facts->errors[PART_FINISHED];
    if (!facts->errors[PART_BUSY])
        facts->errors[PART_BUSY] = facts->errors[PART_RECENT];
    return has_unread(&effort, STREAM_RECENT) || has_unread(&effort, STREAM_JOBS) ||
           has_unread(&effort, STREAM_BUSY);
}
