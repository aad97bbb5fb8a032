#include "rules/preceding.h"

#include "base/text.h"

/* A backlog takes some minutes to show, and a finding's start is known to about a step. */
#define LOOK_BACK (5 * MINUTE)
#define LOOK_AHEAD MINUTE
/* A rolling deploy replaces a queue's workers within this. */
#define DEPLOY_SPAN (10 * MINUTE)

typedef struct {
    Instant at;
    const char *text;
} FleetChange;

typedef ARRAY(FleetChange) FleetChanges;

static FleetChanges *changes_of(Map *by_name, const char *name)
{
    return map_obtain_text(by_name, name, sizeof(FleetChanges));
}

/* The start of the data is no change. */
static bool was_working_before(const Baseline *baseline, Instant at)
{
    return baseline->first_at != INSTANT_NONE && baseline->first_at < instant_plus(at, -LOOK_BACK);
}

/* Workers that start close together are one change. It is a deploy if no older one is left. */
static void add_worker_starts(const Builder *builder, const char *queue, Instants *starts,
                              Map *by_queue)
{
    qsort(starts->items, starts->count, sizeof(Instant), compare_instants);
    for (size_t first = 0, end = 0; first < starts->count; first = end) {
        Instant at = starts->items[first];
        int64_t span = first == 0 ? DEPLOY_SPAN : LOOK_AHEAD;
        while (end < starts->count && starts->items[end] <= at + span)
            end++;
        if (!was_working_before(baseline_of_queue(builder->baselines, queue), at))
            continue;
        const char *text =
            first == 0 ? "a deploy"
                       : arena_printf(&by_queue->arena, "%s joined",
                                      format_quantity((double)(end - first), "worker").text);
        FleetChanges *changes = changes_of(by_queue, queue);
        ARRAY_PUSH(*changes, (FleetChange){at, text});
    }
}

static void add_workers(const Builder *builder, Map *by_queue)
{
    Map starts = {0};
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS) {
        EACH (const char *const, queue, worker->queues) {
            if (!*queue || worker->live != FLAG_YES || !instant_is_finite(worker->started_at))
                continue;
            Instants *of_queue = map_obtain_text(&starts, *queue, sizeof *of_queue);
            ARRAY_PUSH(*of_queue, worker->started_at);
        }
    }
    EACH (const MapEntry, entry, starts.entries) {
        add_worker_starts(builder, entry->key, entry->record, by_queue);
        ARRAY_FREE(*(Instants *)entry->record);
    }
    map_free(&starts);
}

static void add_new_actors(const Builder *builder, Map *by_queue)
{
    EACH_ROW (const Row, actor, builder->snapshot, TABLE_ACTORS) {
        const Baseline *own = actor_baseline(builder, actor->key);
        const Baseline *queue = baseline_of_queue(builder->baselines, actor->queue);
        /* An actor that runs daily looks new until its queue has a day of history. */
        if (own->state != BASELINE_KNOWN || own->is_sampled || !actor->queue ||
            !was_working_before(queue, instant_plus(own->first_at, -DAY)))
            continue;
        FleetChanges *changes = changes_of(by_queue, actor->queue);
        ARRAY_PUSH(*changes, (FleetChange){own->first_at,
                                           arena_printf(&by_queue->arena, "the new actor %s began",
                                                        actor->key)});
    }
}

/* The ledger forgets these, so only a watcher has them. */
static void add_watched(const EventLog *event_log, Map *by_queue)
{
    for (size_t i = 0; i < MIN(event_log->count, EVENT_LOG_CAPACITY); i++) {
        const Event *event = &event_log->events[i];
        const char *text = NULL;
        if (text_equal(event->kind, "cap"))
            text = arena_printf(&by_queue->arena, "the %s", event->text);
        else if (event->workers_left > 0)
            text = arena_printf(&by_queue->arena, "%s left",
                                format_quantity(event->workers_left, "worker").text);
        if (!text || !event->queue)
            continue;
        FleetChanges *changes = changes_of(by_queue, event->queue);
        ARRAY_PUSH(*changes, (FleetChange){event->at, text});
    }
}

static void name_change(const Builder *builder, FindingRow *finding, const FleetChanges *changes)
{
    const FleetChange *nearest = NULL;
    EACH (const FleetChange, change, *changes)
        if (change->at >= finding->since - LOOK_BACK && change->at <= finding->since + LOOK_AHEAD &&
            (!nearest || llabs(change->at - finding->since) < llabs(nearest->at - finding->since)))
            nearest = change;
    if (!nearest)
        return;
    Arena *arena = &builder->snapshot->arena;
    bool is_today = nearest->at > builder->now - DAY;
    Label time = is_today ? instant_to_clock(nearest->at) : instant_to_date(nearest->at);
    finding->after =
        arena_printf(arena, "%s at %.*sZ", nearest->text, is_today ? 5 : 16, time.text);
    finding->evidence = arena_printf(arena, "%s; after %s", finding->evidence, finding->after);
}

static bool wants_change(const FindingRow *finding)
{
    TableId subjects = rule_named(finding->kind)->subjects;
    return finding->row.severity >= SEVERITY_WARNING && finding->row.queue &&
           subjects != TABLE_WORKERS && subjects != TABLE_FLEET;
}

void name_preceding_changes(const Builder *builder, const EventLog *event_log)
{
    bool is_wanted = false;
    EACH_ROW (const FindingRow, finding, builder->snapshot, TABLE_FINDINGS)
        is_wanted = is_wanted || wants_change(finding);
    if (!is_wanted)
        return;
    Map by_queue = {0};
    add_workers(builder, &by_queue);
    add_new_actors(builder, &by_queue);
    add_watched(event_log, &by_queue);
    EACH_ROW (FindingRow, finding, builder->snapshot, TABLE_FINDINGS)
        if (wants_change(finding))
            name_change(builder, finding, changes_of(&by_queue, finding->row.queue));
    EACH (const MapEntry, entry, by_queue.entries)
        ARRAY_FREE(*(FleetChanges *)entry->record);
    map_free(&by_queue);
}
