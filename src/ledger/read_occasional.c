#include "ledger/read_occasional.h"

#include "base/text.h"
#include "ledger/fact_reading.h"

/* A poison job kills a worker about once a minute. After a mass crash, reading takes 1% of the
 * time. */
#define SHORTEST_PERIOD (5 * SECOND)
enum { PERIOD_PER_COST = 100 };

static void read_crash(Cursor *row, Facts *facts)
{
    Crash crash = {.job_id = take_id(row, facts)};
    crash.actor = take_name(row, facts);
    crash.queue = take_name(row, facts);
    crash.job_is_lost = wire_flag(cursor_take(row));
    crash.started_at = wire_instant(cursor_take(row));
    crash.finished_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->crashes, crash);
}

static void read_horizon(Cursor *row, Facts *facts)
{
    static const char *const holders[] = {[HOLDER_NONE] = "",
                                          [HOLDER_BACKEND] = "backend",
                                          [HOLDER_SLOT] = "slot",
                                          [HOLDER_PREPARED] = "prepared"};
    Horizon *horizon = &facts->horizon;
    horizon->dead_rows = wire_number(cursor_take(row));
    horizon->live_rows = wire_number(cursor_take(row));
    horizon->vacuumed_at = wire_instant(cursor_take(row));
    horizon->holder = (HolderKind)text_choice(take_text(row, facts), holders, COUNT_OF(holders));
    horizon->name = take_text(row, facts);
    horizon->role = take_text(row, facts);
    horizon->application = take_text(row, facts);
    horizon->since = wire_instant(cursor_take(row));
    horizon->transactions = wire_number(cursor_take(row));
}

void ledger_read_crashes(Ledger *ledger, Facts *facts)
{
    queue_facts(
        ledger, facts,
        &(FactReading){"crashes", PART_EARLIER, read_crash,
                       .parameters = {session_instant(ledger, facts->now), FACT_ROW_LIMIT}});
}

void ledger_read_occasional(Ledger *ledger, OccasionalFacts *occasional, Instant now)
{
    Facts *facts = &occasional->facts;
    int64_t period = MAX(SHORTEST_PERIOD, (int64_t)(facts->read_s * PERIOD_PER_COST * SECOND));
    if (occasional->is_read && now < facts->now + period)
        return;
    occasional_free(occasional);
    facts->now = now;
    ledger_read_crashes(ledger, facts);
    queue_facts(ledger, facts,
                &(FactReading){"horizon", PART_EARLIER, read_horizon,
                               .parameters = {ledger->layout.schema}});
}

void occasional_share(OccasionalFacts *occasional, Facts *present)
{
    const char *error = occasional->facts.errors[PART_EARLIER];
    occasional->is_read = !error;
    present->occasional = &occasional->facts;
    if (error)
        present->errors[PART_EARLIER] = error;
}

void occasional_free(OccasionalFacts *occasional)
{
    facts_free(&occasional->facts);
    *occasional = (OccasionalFacts){0};
}
