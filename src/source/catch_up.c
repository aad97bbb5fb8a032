#include "source/catch_up.h"

#include <math.h>

#include "history/read_plan.h"
#include "history/sampling.h"
#include "ledger/read_history.h"

/* Recent attempts go first: they show an incident, and busy times are checked against them. */
static const Stream ORDER[STREAM_COUNT] = {STREAM_RECENT, STREAM_JOBS, STREAM_BUSY};

/* For so much of the server's time, baselines are read as fast as a window is. The rest is read at
 * the usual pace, and until then the rules say what they cannot judge. */
#define BASELINE_BURST_S 15.0

struct CatchUp {
    Ledger *ledger;
    History *history;
    Facts *facts;
    double deadline;
    bool did_optional_work;
    ARRAY(SliceReading *) round; /* the slices of one round trip */
    bool makes_charts;
    OpenReading open;
};

static bool is_workable(const CatchUp *work, Stream stream)
{
    const char *const *errors = work->facts->errors;
    if (stream == STREAM_BUSY && errors[PART_RECENT])
        return false;
    return !errors[part_of_stream[stream]] && !ledger_trouble(work->ledger);
}

static bool is_within_burst(const CatchUp *work)
{
    return work->history->baseline_s < BASELINE_BURST_S;
}

/* However late it is, each refresh does one slice that could wait, so that none waits for ever. */
static bool may_run(CatchUp *work, const Slice *slice)
{
    if (slice->urgent)
        return true;
    if (slice->is_for_baselines &&
        (work->facts->errors[PART_EARLIER] || (isinf(work->deadline) && !is_within_burst(work))))
        return false;
    bool may = !work->did_optional_work || ledger_server_seconds(work->ledger) < work->deadline;
    work->did_optional_work = true;
    return may;
}

static void queue_slice(CatchUp *work, const Slice *slice)
{
    SliceReading *reading = allocate(1, sizeof *reading);
    reading->slice = *slice;
    reading->buckets = history_blanks(work->history, slice);
    read_plan_take(work->history, slice);
    ledger_queue_slice(work->ledger, work->history, reading);
    ARRAY_PUSH(work->round, reading);
}

/* Past the urgent ones, a round has one full slice of each sort: its size tells the next one's. The
 * samples for baselines lie apart, so several of them make up one. */
static void plan_slices(CatchUp *work, Stream stream,
                        bool (*next)(const History *, Stream, Slice *))
{
    Slice slice;
    for (double share = 0; share < 1 && next(work->history, stream, &slice);) {
        if ((share > 0 && share + slice.share > 1) || !may_run(work, &slice))
            return;
        queue_slice(work, &slice);
        if (!slice.urgent)
            share += slice.is_for_baselines ? slice.share : 1;
    }
}

static void plan_round(CatchUp *work)
{
    history_divide(work->history);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        Stream stream = ORDER[i];
        if (!is_workable(work, stream) ||
            (stream == STREAM_BUSY && read_plan_has_unread(work->history, STREAM_RECENT)))
            continue;
        plan_slices(work, stream, read_plan_next_read);
        plan_slices(work, stream, read_plan_next_check);
    }
}

static void take_slice(CatchUp *work, SliceReading *reading)
{
    History *history = work->history;
    const Slice *slice = &reading->slice;
    ReadingResult result = reading->result;
    if (slice->is_for_baselines)
        history->baseline_s += reading->seconds;
    bool is_unsound = slice_must_be_redone(history, reading) ||
                      (slice->stream == STREAM_BUSY && slice->detail == DETAIL_NONE &&
                       read_plan_has_unread(history, STREAM_RECENT));
    if (result == READING_DONE && !is_unsound) {
        history_store(history, slice, reading->buckets);
        return;
    }
    history_discard(history, slice, reading->buckets);
    bool narrowed = (result == READING_TOO_LARGE || result == READING_TIMED_OUT) &&
                    history_narrow(history, slice, result == READING_TIMED_OUT);
    if (result != READING_DONE && !(result == READING_TOO_LARGE && narrowed))
        work->facts->errors[part_of_slice(slice)] =
            arena_string(&work->facts->arena, buffer_text(&reading->error));
}

static void take_round(CatchUp *work)
{
    EACH (SliceReading *, reading, work->round) {
        take_slice(work, *reading);
        buffer_free(&(*reading)->error);
        free(*reading);
    }
    ARRAY_FREE(work->round);
    history_settle(work->history);
    sampling_update(work->history, work->facts);
}

/* Rereading what has changed leads to nothing more, so it can go with the commit. */
static bool is_last_round(const CatchUp *work)
{
    if (work->round.count == 0 || ledger_server_seconds(work->ledger) >= work->deadline)
        return true;
    if (isinf(work->deadline))
        return false;
    EACH (SliceReading *, reading, work->round) {
        const Slice *slice = &(*reading)->slice;
        const Bucket *first = &work->history->streams[slice->stream].buckets.items[slice->first];
        if (!slice->urgent || !first->changed)
            return false;
    }
    return true;
}

CatchUp *catch_up_begin(Ledger *ledger, History *history, double budget_s, Facts *facts)
{
    CatchUp *work = allocate(1, sizeof *work);
    *work = (CatchUp){.ledger = ledger,
                      .history = history,
                      .facts = facts,
                      .deadline = ledger_server_seconds(ledger) + budget_s};
    plan_round(work);
    ledger_queue_archive_end(ledger, history);
    do {
        ledger_send(ledger);
        take_round(work);
        plan_round(work);
    } while (!is_last_round(work));
    work->makes_charts = is_workable(work, STREAM_JOBS) && charts_are_due(history);
    if (work->makes_charts)
        ledger_queue_open_jobs(ledger, history, &work->open);
    return work;
}

bool catch_up_finish(CatchUp *work)
{
    take_round(work);
    if (work->makes_charts && is_workable(work, STREAM_JOBS))
        charts_make(work->history, work->open.was_read ? &work->open.jobs : NULL);
    const char **errors = work->facts->errors;
    if (!errors[PART_FIRES])
        errors[PART_FIRES] = errors[PART_FINISHED];
    if (!errors[PART_BUSY])
        errors[PART_BUSY] = errors[PART_RECENT];
    bool has_unread = is_workable(work, STREAM_JOBS) && !errors[PART_EARLIER] &&
                      is_within_burst(work) && read_plan_lacks_baselines(work->history);
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        has_unread |= is_workable(work, stream) && read_plan_has_unread(work->history, stream);
    ARRAY_FREE(work->open.jobs);
    arena_free(&work->open.names);
    free(work);
    return has_unread;
}
