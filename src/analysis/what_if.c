#include "analysis/what_if.h"

#include <math.h>
#include <string.h>

#include "analysis/forecast/outlook.h"
#include "base/format.h"
#include "base/text.h"

#define LARGEST_NUMBER 1e6
#define LARGEST_FACTOR 100.0

bool what_if_parse(const char *text, WhatIf *what_if, Arena *arena, Buffer *error)
{
    /* A name may hold either sign, so the first colon and the last equals sign part the text. */
    const char *colon = strchr(text, ':');
    const char *equals = strrchr(text, '=');
    Label word = label_printf("%.*s", (int)strcspn(text, ":"), text);
    int change = text_choice(word.text, change_names, CHANGE_COUNT);
    if (change < 0 || !colon || !equals || equals <= colon + 1)
        return fail(
            error,
            "must be workers:QUEUE=N, cap:ACTOR=N, queue-cap:QUEUE=N or arrivals:QUEUE=FACTOR");
    double to = 0;
    bool is_number = equals[1] != '+' && text_to_number(equals + 1, &to) && !signbit(to);
    if (change == CHANGE_ARRIVALS && !(is_number && to <= LARGEST_FACTOR))
        return fail(error, "FACTOR is a number from 0 to %g, such as 1.5", LARGEST_FACTOR);
    if (change != CHANGE_ARRIVALS && !(is_number && to == floor(to) && to <= LARGEST_NUMBER))
        return fail(error, "N is the new total, a whole number from 0 to %s",
                    format_count(LARGEST_NUMBER).text);
    *what_if = (WhatIf){.change = (Change)change,
                        .subject = text_keep(arena, colon + 1, (size_t)(equals - colon - 1)),
                        .to = to};
    return true;
}

bool what_if_check(const Snapshot *snapshot, const WhatIf *what_if, Buffer *error)
{
    bool is_actor = what_if->change == CHANGE_CAP;
    if (!snapshot_find(snapshot, is_actor ? TABLE_ACTORS : TABLE_QUEUES, what_if->subject))
        return fail(error, "no such %s: %s", is_actor ? "actor" : "queue", what_if->subject);
    return snapshot->tables[TABLE_CAPACITY].rows.count > 0 ||
           fail(error, "this recording holds no forecast");
}

/* Returns whether it concerns the scenario's queue. */
static bool suppose(Scenario *scenario, const WhatIf *what_if)
{
    if (what_if->change != CHANGE_CAP) {
        if (!text_equal(what_if->subject, scenario->present->row.queue))
            return false;
        if (what_if->change == CHANGE_ARRIVALS)
            return true;
        *(what_if->change == CHANGE_WORKERS ? &scenario->workers : &scenario->queue_cap) =
            what_if->to;
        return true;
    }
    for (size_t i = 0; i < scenario->loads.count; i++) {
        if (text_equal(what_if->subject, scenario->loads.items[i]->row.actor)) {
            scenario->caps[i] = what_if->to;
            return true;
        }
    }
    return false;
}

static void suppose_all(CapacityRow *row, Scenario *scenario, const WhatIfs *what_ifs,
                        Snapshot *snapshot)
{
    Buffer supposed = {0};
    EACH (const WhatIf, what_if, *what_ifs)
        if (suppose(scenario, what_if))
            what_if_describe(&supposed, what_if);
    row->what_if = arena_string(&snapshot->arena, supposed.bytes);
    buffer_free(&supposed);
    /* Without its slots, the queue's data was missing, and its outlook stays unknown. */
    if (!row->what_if || isnan(row->slots_per_worker))
        return;
    outlook_fill(row, scenario, snapshot, &snapshot->arena);
    row->expected_to_clear_in_s = row->expected_low_s = row->expected_high_s = NAN;
    row->after_change = NULL;
    row->workers = scenario->workers;
    row->queue_cap = scenario->queue_cap;
    row->departures_per_s = scenario_departures_per_s(scenario);
}

typedef ARRAY(ActorLoadRow *) LoadList;

static double arrivals_factor(const WhatIfs *what_ifs, const char *queue)
{
    double factor = 1;
    EACH (const WhatIf, what_if, *what_ifs)
        if (what_if->change == CHANGE_ARRIVALS && text_equal(what_if->subject, queue))
            factor = what_if->to;
    return factor;
}

static ActorLoadRow *scale_load(ActorLoadRow *real, double factor, Arena *arena)
{
    if (factor == 1)
        return real;
    ActorLoadRow *load = memcpy(arena_allocate(arena, sizeof *load), real, sizeof *load);
    load->arrivals_per_s *= factor;
    load->arrivals_error *= factor;
    return load;
}

Snapshot *what_if_apply(Snapshot *snapshot, const WhatIfs *what_ifs)
{
    Map by_queue = {0};
    /* By key, which also finds the loads that were left out past the row limit. */
    EACH (const MapEntry, entry, snapshot->tables[TABLE_ACTOR_LOADS].by_key.entries) {
        ActorLoadRow *load = entry->record;
        LoadList *list = map_obtain_text(&by_queue, load->row.queue, sizeof *list);
        ARRAY_PUSH(*list,
                   scale_load(load, arrivals_factor(what_ifs, load->row.queue), &by_queue.arena));
    }
    Snapshot *supposed = snapshot_without(snapshot, TABLE_CAPACITY);
    supposed->tables[TABLE_CAPACITY].omitted = snapshot->tables[TABLE_CAPACITY].omitted;
    EACH_ROW (const CapacityRow, present, snapshot, TABLE_CAPACITY) {
        bool added = false;
        CapacityRow *row = snapshot_obtain(supposed, TABLE_CAPACITY, present->row.key, &added);
        const char *key = row->row.key;
        *row = *present;
        row->row.key = key;
        row->arrivals_per_s *= arrivals_factor(what_ifs, key);
        const LoadList *list = map_obtain_text(&by_queue, key, sizeof *list);
        Scenario scenario = scenario_of(present, (ActorLoads){list->items, list->count});
        suppose_all(row, &scenario, what_ifs, supposed);
        scenario_free(&scenario);
    }
    EACH (const MapEntry, entry, by_queue.entries)
        ARRAY_FREE(*(LoadList *)entry->record);
    map_free(&by_queue);
    return supposed;
}

static bool matters_more(const ActorLoadRow *load, const ActorLoadRow *other)
{
    bool binds = limit_named(load->limit) == LIMIT_ACTOR_CAP;
    if (binds != (limit_named(other->limit) == LIMIT_ACTOR_CAP))
        return binds;
    if (load->backlog != other->backlog)
        return load->backlog > other->backlog;
    return load->arrivals_per_s > other->arrivals_per_s;
}

const ActorLoadRow *what_if_main_load(const Snapshot *snapshot, const char *queue)
{
    const ActorLoadRow *found = NULL;
    EACH_ROW (const ActorLoadRow, load, snapshot, TABLE_ACTOR_LOADS)
        if (text_equal(load->row.queue, queue) && (!found || matters_more(load, found)))
            found = load;
    return found;
}
