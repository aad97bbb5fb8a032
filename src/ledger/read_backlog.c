#include "ledger/read_backlog.h"

#include "ledger/fact_reading.h"

static void read_waiting(Cursor *row, Facts *facts)
{
    /* By the number that waiting.sql gives each class. */
    static const WaitingGroup classes[] = {
        {.state = WAITING_ARMED},
        {.state = WAITING_ARMED},
        {.state = WAITING_DUE, .due_before_recent_span = true, .routed = true},
        {.state = WAITING_DUE, .due_before_recent_span = true},
        {.state = WAITING_DUE, .routed = true},
        {.state = WAITING_DUE},
        {.state = WAITING_LATER},
    };
    const char *queue = take_name(row, facts);
    const char *actor = take_name(row, facts);
    WaitingGroup group = classes[(size_t)wire_integer(cursor_take(row)) % COUNT_OF(classes)];
    group.queue = queue;
    group.actor = actor;
    Wire stamp = cursor_take(row);
    group.is_fire = stamp.bytes != NULL;
    group.fire.schedule = wire_take_integer(&stamp, 8);
    group.count = wire_number(cursor_take(row));
    group.first_scheduled_at = wire_instant(cursor_take(row));
    group.last_scheduled_at = wire_instant(cursor_take(row));
    group.fire.created_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->waiting, group);
}

static void read_departed(Cursor *row, Facts *facts)
{
    QueueFact departed = {.queue = take_name(row, facts)};
    departed.number = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->departed, departed);
}

static const char *cron_bounds(Ledger *ledger, Instant now)
{
    Instant bounds[2 * WINDOW_COUNT + 1] = {now};
    /* In rising order, as each window is more than twice the one before. */
    for (int i = 0; i < 2 * WINDOW_COUNT; i++)
        bounds[i] = now - (2 - i % 2) * window_span(WINDOW_COUNT - 1 - i / 2);
    bounds[COUNT_OF(bounds) - 1] = now;
    return session_instants(ledger, bounds, COUNT_OF(bounds));
}

void ledger_read_backlog(Ledger *ledger, bool wants_departed, Facts *facts)
{
    const char *now = session_instant(ledger, facts->now);
    const char *lately = session_instant(ledger, facts->now - RECENT_SPAN);
    const char *bounds = cron_bounds(ledger, facts->now);
    queue_facts(ledger, facts,
                &(FactReading){.statement = "waiting",
                               .part = PART_WAITING,
                               .read_row = read_waiting,
                               .parameters = {now, lately, bounds, FACT_ROW_LIMIT}});
    if (wants_departed)
        queue_facts(ledger, facts,
                    &(FactReading){.statement = "departed",
                                   .part = PART_NONE,
                                   .read_row = read_departed,
                                   .parameters = {lately, FACT_ROW_LIMIT},
                                   .was_read = &facts->knows_departed});
}
