#include "ledger/read_lookups.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "ledger/session.h"

enum { LOOKUPS_PER_REFRESH = 24 };

static const char *take_word(Cursor *row, Discovery *into)
{
    return wire_text(cursor_take(row), &into->arena);
}

static Fate fate_of(const char *status)
{
    static const struct {
        const char *status;
        Fate fate;
    } fates[] = {{"running", JOB_RUNNING}, {"succeeded", JOB_SUCCEEDED},
                 {"failed", JOB_FAILED},   {"cancelled", JOB_CANCELLED},
                 {"crashed", JOB_LOST},    {"abandoned", JOB_LOST}};
    for (size_t i = 0; i < COUNT_OF(fates); i++)
        if (text_equal(status, fates[i].status))
            return fates[i].fate;
    return JOB_WAITING;
}

static void read_clue(Cursor *row, Discovery *into)
{
    Clue clue = {.id = wire_uuid_text(cursor_take(row), &into->arena)};
    clue.actor = take_word(row, into);
    clue.queue = take_word(row, into);
    clue.fate = fate_of(take_word(row, into));
    clue.error_class = take_word(row, into);
    clue.created_at = wire_instant(cursor_take(row));
    clue.started_at = wire_instant(cursor_take(row));
    clue.finished_at = wire_instant(cursor_take(row));
    clue.count = wire_number(cursor_take(row));
    if (clue.count == 0)
        into->searched_back_to = clue.finished_at;
    else if (clue.id && clue.actor && clue.queue)
        ARRAY_PUSH(into->clues, clue);
}

static void read_habit(Cursor *row, Discovery *into)
{
    const char *actor = take_word(row, into);
    Habit *habit = map_obtain_text(&into->habits, actor ? actor : "", sizeof *habit);
    habit->successes = wire_number(cursor_take(row));
    Wire median = cursor_take(row);
    habit->median_run_s = median.bytes ? wire_take_float(&median) : NAN;
}

static void read_horizon(Cursor *row, Discovery *into)
{
    static const char *const holders[] = {[HOLDER_NONE] = "",
                                          [HOLDER_BACKEND] = "backend",
                                          [HOLDER_SLOT] = "slot",
                                          [HOLDER_PREPARED] = "prepared"};
    Horizon *horizon = &into->horizon;
    horizon->dead_rows = wire_number(cursor_take(row));
    horizon->live_rows = wire_number(cursor_take(row));
    horizon->vacuumed_at = wire_instant(cursor_take(row));
    horizon->holder = (HolderKind)text_choice(take_word(row, into), holders, COUNT_OF(holders));
    horizon->name = take_word(row, into);
    horizon->role = take_word(row, into);
    horizon->application = take_word(row, into);
    horizon->since = wire_instant(cursor_take(row));
    horizon->transactions = wire_number(cursor_take(row));
}

static void read_steadiness(Cursor *row, Discovery *into)
{
    into->probes = wire_number(cursor_take(row));
    into->missed_a_probe = cursor_take(row).bytes != NULL;
}

static const struct {
    const char *statement;
    void (*read_row)(Cursor *row, Discovery *into);
} METHODS[] = {
    [LOOKUP_FAILURES] = {"bad_attempts", read_clue},
    [LOOKUP_CRASHES] = {"bad_attempts", read_clue},
    [LOOKUP_HABITS] = {"habits", read_habit},
    [LOOKUP_HORIZON] = {"horizon", read_horizon},
    [LOOKUP_LOST_JOBS] = {"lost_jobs", read_clue},
    [LOOKUP_SUCCESSES_BEFORE_HOUR] = {"successes", read_clue},
    [LOOKUP_SUCCESSES_BEFORE_RUNNING] = {"successes", read_clue},
    [LOOKUP_SUCCESSES_BEFORE_BACKLOG] = {"successes", read_clue},
    [LOOKUP_LATEST_SUCCESSES] = {"successes", read_clue},
    [LOOKUP_SNOOZERS] = {"snoozers", read_clue},
    [LOOKUP_LAST_FIRE] = {"last_fire", read_clue},
    [LOOKUP_FIRE_BEFORE] = {"last_fire", read_clue},
    [LOOKUP_STEADY_TODAY] = {"steadiness", read_steadiness},
    [LOOKUP_STEADY_OTHER_DAYS] = {"steadiness", read_steadiness},
};

typedef struct {
    Search *lookup;
    Instant now;
} Destination;

static void keep_answer(Answer *answer, void *context)
{
    const Destination *to = context;
    if (answer->failure) {
        lookup_fail(to->lookup, answer->reason, to->now);
        return;
    }
    Discovery discovery = {.asked_about = to->lookup->inquiry.at, .searched_back_to = INSTANT_PAST};
    while (cursor_next_row(&answer->rows))
        METHODS[to->lookup->inquiry.kind].read_row(&answer->rows, &discovery);
    lookup_answer(to->lookup, &discovery, to->now);
}

static const char *detail_of(Ledger *ledger, const Inquiry *inquiry)
{
    switch (inquiry->kind) {
    case LOOKUP_FAILURES:
        return "failed";
    case LOOKUP_CRASHES:
        return "crashed";
    case LOOKUP_HORIZON:
        return ledger->layout.schema;
    case LOOKUP_LAST_FIRE:
    case LOOKUP_FIRE_BEFORE:
        return inquiry->schedule_id;
    default:
        return session_instants(ledger, inquiry->probes, inquiry->probe_count);
    }
}

static void queue_lookup(Ledger *ledger, Search *lookup, Instant now)
{
    const Inquiry *inquiry = &lookup->inquiry;
    Destination *to = arena_allocate(&ledger->arena, sizeof *to);
    *to = (Destination){lookup, now};
    const char *span = arena_printf(&ledger->arena, "%" PRId64 " seconds", inquiry->span / SECOND);
    session_queue(ledger, &(Question){
                              .statement = METHODS[inquiry->kind].statement,
                              .part = PART_LOOKUPS,
                              .parameters = {inquiry->actor ? inquiry->actor : "",
                                             session_instant(ledger, inquiry->at), span,
                                             detail_of(ledger, inquiry)},
                              .take = keep_answer,
                              .context = to,
                          });
}

void ledger_read_lookups(Ledger *ledger, Lookups *lookups, Instant now)
{
    lookups_begin(lookups, now);
    size_t queued = 0;
    EACH (Search *, lookup, *lookups)
        if ((*lookup)->is_wanted && queued++ < LOOKUPS_PER_REFRESH)
            queue_lookup(ledger, *lookup, now);
}
