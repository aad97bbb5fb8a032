#include "ledger/read_unstamped_fires.h"

#include "ledger/fact_reading.h"

static void read_key(Cursor *row, Facts *facts)
{
    FireKey *key = map_obtain_text(&facts->fire_keys, take_id(row, facts), sizeof *key);
    key->hash = wire_integer(cursor_take(row));
    for (size_t i = 0; i < COUNT_OF(key->utc_offsets); i++)
        key->utc_offsets[i] = (int64_t)wire_interval(cursor_take(row));
}

static void read_open_fires(Cursor *row, Facts *facts)
{
    const char *actor = take_name(row, facts);
    if (wire_flag(cursor_take(row)))
        map_obtain_text(&facts->crowded_cron_actors, actor, 1);
    for (Wire packed = cursor_take(row); packed.size > 0;) {
        FireCandidate job = {.fire.created_at = wire_take_integer(&packed, 8)};
        job.fire.schedule = wire_take_integer(&packed, 8);
        job.stage = wire_take_integer(&packed, 1) ? FIRE_RUNNING : FIRE_WAITING;
        ARRAY_PUSH(facts->open_fire_candidates, job);
    }
}

void read_unstamped_fires(Ledger *ledger, Facts *facts)
{
    /* A zone that the server does not know fails the first, and leaves the fires unattributed. */
    queue_facts(ledger, facts,
                &(FactReading){"fire_keys", PART_NONE, read_key, .parameters = {FACT_ROW_LIMIT}});
    queue_facts(
        ledger, facts,
        &(FactReading){"open_fires", PART_FIRES, read_open_fires, .parameters = {FACT_ROW_LIMIT}});
}
