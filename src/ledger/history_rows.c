#include "ledger/history_rows.h"

#include "base/text.h"

/* Returns the row's bucket. The server's offsets count from the start of the slice. */
static Bucket *read_fingerprint(Cursor *row, Filling into)
{
    Bucket *bucket = &into.buckets[(size_t)(wire_integer(cursor_take(row)) - 1) % into.count];
    int64_t count = wire_integer(cursor_take(row));
    uint64_t offsets = wire_interval(cursor_take(row));
    offsets -= (uint64_t)count * (uint64_t)(bucket->from - into.buckets[0].from);
    bucket->fingerprint = (Fingerprint){count, (int64_t)offsets};
    return bucket;
}

void decode_check(Cursor *row, Filling into, Arena *arena)
{
    (void)arena;
    read_fingerprint(row, into);
}

void decode_fires(Cursor *row, Filling into, Arena *arena)
{
    decode_check(row, into, arena);
    unpack_fires(into, cursor_take(row));
}

void decode_busy(Cursor *row, Filling into, Arena *arena)
{
    (void)arena;
    Bucket *bucket = read_fingerprint(row, into);
    unpack_work(bucket, cursor_take(row));
}

static const char *name_or_empty(const char *name)
{
    return name ? name : "";
}

void decode_jobs(Cursor *row, Filling into, Arena *arena)
{
    static const char *const statuses[OUTCOME_COUNT] = {
        [OUTCOME_SUCCEEDED] = "succeeded", [OUTCOME_FAILED] = "failed",
        [OUTCOME_CANCELLED] = "cancelled", [OUTCOME_CRASHED] = "crashed",
        [OUTCOME_ABANDONED] = "abandoned",
    };
    enum { STATUS, IF_DEFERRED, IF_STARTED, ERROR_CLASS, RETRIES, IF_INTERRUPTED, IF_ROOT, TRAITS };
    static const char *const usual[TRAITS] = {[STATUS] = "succeeded", [IF_STARTED] = ""};
    Series series = {.queue = name_or_empty(wire_text(cursor_take(row), arena))};
    series.actor = name_or_empty(wire_text(cursor_take(row), arena));
    Texts unusual = wire_texts(cursor_take(row), arena);
    const char *const *traits = unusual.count == TRAITS ? unusual.items : usual;
    series.is_flow_root = traits[IF_ROOT] != NULL;
    series.deferred = traits[IF_DEFERRED] != NULL;
    series.error_class = name_or_empty(traits[ERROR_CLASS]);
    /* The archive may hold a job that is not terminal, which is only counted. */
    int outcome = text_choice(traits[STATUS], statuses, OUTCOME_COUNT);
    Finish model = {
        .outcome = outcome < 0 ? OUTCOME_FAILED : (Outcome)outcome,
        .started = traits[IF_STARTED] != NULL,
        .interrupted = traits[IF_INTERRUPTED] != NULL,
        .retries = (uint32_t)strtoul(name_or_empty(traits[RETRIES]), NULL, 10),
    };
    unpack_jobs(into, outcome < 0 ? NULL : &series, &model, traits != usual, cursor_take(row));
    if (outcome >= 0)
        unpack_fires(into, cursor_take(row));
}

static Ending ending_named(const char *outcome)
{
    static const char *const names[ENDED_DENIED] = {
        [ENDED_SUCCEEDED] = "succeeded", [ENDED_FAILED] = "failed",   [ENDED_CRASHED] = "crashed",
        [ENDED_CANCELLED] = "cancelled", [ENDED_SNOOZED] = "snoozed",
    };
    if (text_equal(outcome, "rate_limit_denied") || text_equal(outcome, "reservation_denied"))
        return ENDED_DENIED;
    int ending = text_choice(name_or_empty(outcome), names, ENDED_DENIED);
    return ending < 0 ? ENDED_OTHER : (Ending)ending;
}

void decode_attempts(Cursor *row, Filling into, Arena *arena)
{
    Attempt model = {.queue = wire_text(cursor_take(row), arena)};
    model.actor = wire_text(cursor_take(row), arena);
    model.ending = ending_named(wire_text(cursor_take(row), arena));
    model.succeeded = model.ending == ENDED_SUCCEEDED;
    model.failed = model.ending == ENDED_FAILED || model.ending == ENDED_CRASHED;
    model.error_class = wire_text(cursor_take(row), arena);
    model.routed = wire_flag(cursor_take(row));
    model.job_is_finished = wire_flag(cursor_take(row));
    unpack_attempts(into, &model, cursor_take(row));
}
