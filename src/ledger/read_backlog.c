#include "ledger/read_backlog.h"

#include <math.h>

#include "base/format.h"
#include "ledger/fact_reading.h"
#include "model/timeline.h"

/* Armed jobs part at steps that widen by a quarter, from a minute to about ten days. Then they
 * double, which tells the delays of a wrong unit from the usual ones. */
enum { STEPS_AHEAD = 44, FAR_STEPS = 12, TRIES_DIGITS = 10, ROUTED = 1, STATE_BITS = 6 };

static void read_unusual_traits(WaitingGroup *group, Wire packed, Facts *facts)
{
    group->delay = (Delay)((uint64_t)wire_take_integer(&packed, 2) % DELAY_COUNT);
    group->has_identity = wire_take_integer(&packed, 1);
    group->identity_is_running = wire_take_integer(&packed, 1);
    wire_take_integer(&packed, 4); /* the steps of its creation only tell groups apart */
    group->is_fire = wire_take_integer(&packed, 1);
    group->fire.schedule = wire_take_integer(&packed, 8);
    group->is_step = wire_take_integer(&packed, 1);
    if (packed.size > 0 && delay_is_throttle(group->delay))
        group->bucket = wire_text(packed, &facts->arena);
    if (packed.size > 0 && group->delay == DELAY_RETRY)
        group->error_class = wire_text(packed, &facts->arena);
}

static void read_stalled_run(Cursor *row, const WaitingGroup *names, Facts *facts)
{
    StalledRun run = {.queue = names->queue, .actor = names->actor, .job_id = take_id(row, facts)};
    run.joins = wire_number(cursor_take(row));
    run.created_at = wire_instant(cursor_take(row));
    run.last_step_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->stalled_runs, run);
}

/* None of an actor's due steps has been due for longer than the one that was released first. */
static void date_from_release(WaitingGroup *group, Instant released_at, Instant now)
{
    if (!group->is_step || group->state != WAITING_DUE || group->delay != DELAY_NONE ||
        !instant_is_finite(group->first_scheduled_at) || !instant_is_finite(released_at))
        return;
    group->blocked_for = MAX(MIN(released_at, now) - group->first_scheduled_at, 0);
    group->first_scheduled_at += group->blocked_for;
    group->last_scheduled_at = MAX(group->last_scheduled_at, group->first_scheduled_at);
}

static void read_waiting(Cursor *row, Facts *facts)
{
    static const WaitingState states[] = {WAITING_ARMED, WAITING_DUE, WAITING_LATER, WAITING_LATER};
    WaitingGroup group = {.queue = take_name(row, facts)};
    group.actor = take_name(row, facts);
    Wire packed_traits = cursor_take(row);
    if (!packed_traits.bytes) {
        read_stalled_run(row, &group, facts);
        return;
    }
    uint64_t traits = (uint64_t)wire_integer(packed_traits);
    group.routed = traits & ROUTED;
    group.state = states[(traits & STATE_BITS) / 2];
    read_unusual_traits(&group, cursor_take(row), facts);
    group.count = wire_number(cursor_take(row));
    group.first_scheduled_at = wire_instant(cursor_take(row));
    group.last_scheduled_at = wire_instant(cursor_take(row));
    group.fire.created_at = group.first_created_at = wire_instant(cursor_take(row));
    group.last_created_at = wire_instant(cursor_take(row));
    group.priority = wire_number(cursor_take(row));
    const char *most_tried = take_text(row, facts);
    if (most_tried) {
        group.most_tries = strtod(label_printf("%.*s", TRIES_DIGITS, most_tried).text, NULL);
        group.most_tried_job = most_tried + TRIES_DIGITS;
    }
    cursor_take(row); /* is_step again, which the statement needs unpacked */
    date_from_release(&group, wire_instant(cursor_take(row)), facts->now);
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

/* A step includes its end, so the next starts a microsecond later. */
static void add_bounds(Instants *bounds, Instant first, Instant last, int64_t step)
{
    for (Instant at = first; at <= last; at += step)
        if (bounds->count == 0 || at + 1 > *ARRAY_LAST(*bounds))
            ARRAY_PUSH(*bounds, at + 1);
}

const char *with_late_bounds(Ledger *ledger, Instants *bounds, Instant now)
{
    const Policy *policy = ledger->settings.policy;
    if (policy) {
        ARRAY_PUSH(*bounds, now - llround(policy_objective(policy, NULL).start_within_s * SECOND));
        EACH (const Override, override, policy->overrides)
            if (override->threshold == &start_within_seconds)
                ARRAY_PUSH(*bounds, now - llround(override->value * SECOND));
    }
    if (bounds->count > 1)
        qsort(bounds->items, bounds->count, sizeof(Instant), compare_instants);
    const char *array = session_instants(ledger, bounds->items, bounds->count);
    ARRAY_FREE(*bounds);
    return array;
}

/* Behind now, each window's timeline steps, and the forecast's fine ones among the last of them. */
static const char *step_bounds(Ledger *ledger, Instant now)
{
    Instants bounds = {0};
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
    for (int i = 0; i<STEPS_AHEAD + FAR_STEPS; i++, ahead += i> STEPS_AHEAD ? ahead : ahead / 4)
        add_bounds(&bounds, now + ahead, now + ahead, ahead);
    return with_late_bounds(ledger, &bounds, now);
}

void ledger_read_backlog(Ledger *ledger, Facts *facts)
{
    queue_facts(
        ledger, facts,
        &(FactReading){
            .statement = "waiting",
            .part = PART_WAITING,
            .read_row = read_waiting,
            .parameters = {session_instant(ledger, facts->now), step_bounds(ledger, facts->now),
                           cron_bounds(ledger, facts->now), FACT_ROW_LIMIT,
                           arena_printf(&ledger->arena, "%d", MOST_FOLLOWED_RUNS),
                           session_instant(ledger, facts->is_past ? facts->now : INSTANT_FUTURE)}});
}
