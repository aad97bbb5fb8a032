#include "ledger/fact_reading.h"

#include <string.h>

#include "base/format.h"

typedef struct {
    FactReading reading;
    Ledger *ledger;
    Facts *facts;
} Destination;

static void keep_rows(Answer *answer, void *context)
{
    const Destination *to = context;
    Facts *facts = to->facts;
    to->ledger->facts_s += answer->seconds;
    facts->read_s += answer->seconds;
    const char *reason = answer->reason;
    double most = strtod(FACT_ROW_LIMIT, NULL) - 1;
    if (PQntuples(answer->rows.result) > most)
        reason =
            arena_printf(&facts->arena, "more than the limit of %s rows", format_count(most).text);
    if (reason && to->reading.part != PART_NONE)
        facts->errors[to->reading.part] = arena_string(&facts->arena, reason);
    while (!reason && cursor_next_row(&answer->rows))
        to->reading.read_row(&answer->rows, facts);
    if (!reason && to->reading.then)
        to->reading.then(to->ledger);
}

void queue_facts(Ledger *ledger, Facts *facts, const FactReading *reading)
{
    Destination *to = arena_allocate(&ledger->arena, sizeof *to);
    *to = (Destination){.reading = *reading, .ledger = ledger, .facts = facts};
    Question queued = {
        .statement = reading->statement, .part = reading->part, .take = keep_rows, .context = to};
    memcpy(queued.parameters, reading->parameters, sizeof queued.parameters);
    session_queue(ledger, &queued);
}

const char *take_text(Cursor *row, Facts *facts)
{
    return wire_text(cursor_take(row), &facts->arena);
}

const char *take_name(Cursor *row, Facts *facts)
{
    const char *name = take_text(row, facts);
    return name ? name : "";
}

const char *take_id(Cursor *row, Facts *facts)
{
    return wire_uuid_text(cursor_take(row), &facts->arena);
}
