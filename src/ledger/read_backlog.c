#include "ledger/read_backlog.h"

#include <string.h>

#include "ledger/fact_reading.h"
#include "model/timeline.h"

/* Armed jobs part at steps that widen by a quarter, from a minute to about ten days. */
enum { STEPS_AHEAD = 44, ROUTED = 1, STATE_BITS = 6 };

static void read_oddities(WaitingGroup *group, Wire packed, Facts *facts)
{
    group->delay = (Delay)((uint64_t)wire_take_integer(&packed, 2) % DELAY_COUNT);
    group->has_identity = wire_take_integer(&packed, 1);
    group->identity_is_running = wire_take_integer(&packed, 1);
    wire_take_integer(&packed, 4); /* the steps of its creation only tell groups apart */
    group->is_fire = wire_take_integer(&packed, 1);
    group->fire.schedule = wire_take_integer(&packed, 8);
    if (packed.size > 0 && delay_is_throttle(group->delay))
        group->bucket = wire_text(packed, &facts->arena);
}

static void read_waiting(Cursor *row, Facts *facts)
{
    static const WaitingState states[] = {WAITING_ARMED, WAITING_DUE, WAITING_LATER, WAITING_LATER};
    WaitingGroup group = {.queue = take_name(row, facts)};
    group.actor = take_name(row, facts);
    uint64_t traits = (uint64_t)wire_integer(cursor_take(row));
    group.routed = traits & ROUTED;
    group.state = states[(traits & STATE_BITS) / 2];
    read_oddities(&group, cursor_take(row), facts);
    group.count = wire_number(cursor_take(row));
    group.first_scheduled_at = wire_instant(cursor_take(row));
    group.last_scheduled_at = wire_instant(cursor_take(row));
    group.fire.created_at = group.first_created_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->waiting, group);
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

typedef ARRAY(Instant) Bounds;

/* A step includes its end, so the next starts a microsecond later. */
static void add_bounds(Bounds *bounds, Instant first, Instant last, int64_t step)
{
    for (Instant at = first; at <= last; at += step)
        if (bounds->count == 0 || at + 1 > *ARRAY_LAST(*bounds))
            ARRAY_PUSH(*bounds, at + 1);
}

/* Behind now, each window's timeline steps, and the forecast's fine ones among the last of them. */
static const char *step_bounds(Ledger *ledger, Instant now)
{
    Bounds bounds = {0};
    for (Window window = WINDOW_COUNT; window-- > 0;) {
        int64_t step = timeline_step_of(window);
        Instant until = now - (window > 0 ? window_span(window - 1) : RECENT_SPAN);
        add_bounds(&bounds, instant_floor(now - window_span(window), step), until, step);
    }
    for (Instant at = now - RECENT_SPAN; at <= now; at += FINE_STEP) {
        add_bounds(&bounds, instant_floor(at, MINUTE), at, MINUTE);
        add_bounds(&bounds, at, at, FINE_STEP);
    }
    int64_t ahead = MINUTE;
    for (int i = 0; i < STEPS_AHEAD; i++, ahead += ahead / 4)
        add_bounds(&bounds, now + ahead, now + ahead, ahead);
    const char *array = session_instants(ledger, bounds.items, bounds.count);
    ARRAY_FREE(bounds);
    return array;
}

static const char *name_list(Ledger *ledger, const Map *names)
{
    Buffer list = {0};
    EACH (const MapEntry, entry, names->entries) {
        buffer_join(&list, ",", "\"");
        for (const char *letter = entry->key; *letter; letter++)
            buffer_printf(&list, "%s%c", strchr("\"\\", *letter) ? "\\" : "", *letter);
        buffer_add(&list, "\"");
    }
    const char *array = arena_printf(&ledger->arena, "{%s}", buffer_text(&list));
    buffer_free(&list);
    return array;
}

typedef struct {
    Ledger *ledger;
    Stock *stock;
    Facts *facts;
    FactReading pass;
    bool has_update;
    double update_s;
} Stocktaking;

static void refill_stock(double seconds, void *context)
{
    const Stocktaking *taking = context;
    stock_fill(taking->stock, taking->facts, seconds);
}

static void note_state(double seconds, void *context)
{
    Stocktaking *taking = context;
    taking->has_update = true;
    taking->update_s = seconds;
}

static Margins read_margins(Cursor *row, Facts *facts)
{
    Margins margins = {0};
    while (cursor_next_row(row)) {
        const char *name = take_name(row, facts);
        bool is_queue = wire_integer(cursor_take(row));
        Margin *margin =
            map_obtain_text(is_queue ? &margins.queues : &margins.actors, name, sizeof *margin);
        margin->jobs += wire_number(cursor_take(row));
        margin->oldest = wire_instant(cursor_take(row));
    }
    return margins;
}

/* If the counts cannot be explained, a pass goes with the next round trip. */
static void take_margins(Answer *answer, void *context)
{
    Stocktaking *taking = context;
    Facts *facts = taking->facts;
    Margins margins = read_margins(&answer->rows, facts);
    bool is_whole =
        taking->has_update && !answer->failure && stock_complete(taking->stock, &margins, facts);
    map_free(&margins.actors);
    map_free(&margins.queues);
    taking->ledger->facts_s += answer->seconds;
    stock_note_use(taking->stock, is_whole, taking->update_s + answer->seconds);
    if (is_whole)
        return;
    facts->waiting.count = 0;
    facts->errors[PART_WAITING] = NULL;
    queue_facts(taking->ledger, facts, &taking->pass);
}

static void queue_counting(Stocktaking *taking)
{
    Ledger *ledger = taking->ledger;
    const Stock *stock = taking->stock;
    FactReading state = taking->pass;
    state.statement = "waiting_news";
    state.then = note_state;
    state.parameters[4] = session_instant(ledger, stock->cut);
    state.parameters[5] = name_list(ledger, &stock->read_whole);
    queue_facts(ledger, taking->facts, &state);
    session_queue(ledger,
                  &(Question){.statement = "waiting_margins",
                              .part = PART_NONE,
                              .parameters = {FACT_ROW_LIMIT,
                                             arena_string(&ledger->arena, stock->largest_queue)},
                              .take = take_margins,
                              .context = taking});
}

void ledger_read_backlog(Ledger *ledger, Stock *stock, Facts *facts)
{
    Stocktaking *taking = arena_allocate(&ledger->arena, sizeof *taking);
    *taking =
        (Stocktaking){.ledger = ledger,
                      .stock = stock,
                      .facts = facts,
                      .pass = {.statement = "waiting",
                               .part = PART_WAITING,
                               .read_row = read_waiting,
                               .parameters = {session_instant(ledger, facts->now),
                                              step_bounds(ledger, facts->now),
                                              cron_bounds(ledger, facts->now), FACT_ROW_LIMIT},
                               .then = refill_stock,
                               .context = taking}};
    if (stock->settled.count > 0 && facts->now >= stock->cut)
        queue_counting(taking);
    else
        queue_facts(ledger, facts, &taking->pass);
}
