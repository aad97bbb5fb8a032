#include "ledger/locks.h"

#include <inttypes.h>

static void ignore_answer(Answer *answer, void *context)
{
    (void)answer;
    (void)context;
}

/* After a statement gave way to a lock: if that is on the jobs, the whole refresh gives way. */
static void check_jobs(Ledger *ledger)
{
    session_queue(
        ledger, &(Question){.statement = "jobs_lock", .part = PART_WAITING, .take = ignore_answer});
    session_send(ledger, false);
}

static void take_holder(Answer *answer, void *context)
{
    Buffer *out = context;
    Cursor *row = &answer->rows;
    if (!cursor_next_row(row))
        return;
    Arena arena = {0};
    const char *table = wire_text(cursor_take(row), &arena);
    const char *verb = wire_flag(cursor_take(row)) ? "holds" : "waits to lock";
    Wire pid = cursor_take(row);
    if (pid.bytes)
        buffer_printf(out, ": pid %" PRId64 " %s %s", wire_integer(pid), verb, table);
    else
        buffer_printf(out, ": a prepared transaction %s %s", verb, table);
    static const char *const traits[] = {"role", "application"};
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char *name = wire_text(cursor_take(row), &arena);
        if (name)
            buffer_printf(out, ", %s %s", traits[i], name);
    }
    Instant since = wire_instant(cursor_take(row));
    if (instant_is_finite(since))
        buffer_printf(out, ", begun %s", instant_to_clock(since).text);
    arena_free(&arena);
}

void locks_name_holder(Ledger *ledger)
{
    Link *link = ledger->link;
    Trouble trouble = link->trouble;
    Buffer holder = {0};
    link->trouble = TROUBLE_NONE;
    session_queue(ledger, &(Question){.statement = "lock_holder",
                                      .part = PART_NONE,
                                      .parameters = {ledger->settings.schema},
                                      .take = take_holder,
                                      .context = &holder});
    session_send(ledger, false);
    if (trouble && !link->trouble)
        link_fail(link, trouble,
                  arena_printf(&ledger->arena, "%s%s", ledger_cause(ledger), buffer_text(&holder)));
    Facts *facts = ledger->facts;
    for (Part part = 0; part < PART_COUNT; part++)
        if (ledger->is_locked[part] && facts->errors[part])
            facts->errors[part] =
                arena_printf(&facts->arena, "%s%s", facts->errors[part], buffer_text(&holder));
    buffer_free(&holder);
}

static void take_rewrites(Answer *answer, void *context)
{
    Ledger *ledger = context;
    if (cursor_next_row(&answer->rows))
        link_fail(ledger->link, TROUBLE_BLOCKED,
                  "a migration replaced a table while it was being read");
}

void locks_check_rewrites(Ledger *ledger)
{
    session_queue(ledger, &(Question){.statement = "rewritten",
                                      .part = PART_NONE,
                                      .parameters = {ledger->settings.schema},
                                      .take = take_rewrites,
                                      .context = ledger});
}

void ledger_send(Ledger *ledger)
{
    unsigned locks_met = ledger->locks_met;
    session_send(ledger, false);
    if (ledger->locks_met > locks_met)
        check_jobs(ledger);
}
