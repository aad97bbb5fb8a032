#include "rules/event_log.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

typedef struct {
    Move move;
    const char *queue;
    double count;
} WorkerGroup;

Event *event_log_add(EventLog *event_log, Instant at, Severity severity, const char *kind,
                     const char *queue, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    Event *event = &event_log->events[event_log->count++ % EVENT_LOG_CAPACITY];
    event->sequence = (double)event_log->count;
    event->at = at;
    event->severity = severity;
    event->kind = kind;
    replace_string(&event->text, buffer_text(&text));
    replace_string(&event->queue, queue);
    buffer_free(&text);
    event->workers_left = NAN;
    return event;
}

/* One line for each host and set of queues, so that a deploy does not flood the log. */
static void group_move(const KnownWorker *worker, Move move, void *context)
{
    static const char *const verbs[] = {
        [WORKER_JOINED] = "joined", [WORKER_LEFT] = "left", [WORKER_DIED] = "died"};
    Map *groups = context;
    const char *text = arena_printf(&groups->arena, "%s on %s, serving %s", verbs[move],
                                    worker->hostname, worker->queues);
    WorkerGroup *group = map_obtain_text(groups, text, sizeof *group);
    *group =
        (WorkerGroup){move, arena_string(&groups->arena, worker->first_queue), group->count + 1};
}

static void note_workers(EventLog *event_log, const Facts *facts)
{
    Map groups = {0};
    known_workers_update(&event_log->known_workers, facts, group_move, &groups);
    EACH (const MapEntry, entry, groups.entries) {
        const WorkerGroup *group = entry->record;
        Event *event = event_log_add(event_log, facts->now,
                                     group->move == WORKER_DIED ? SEVERITY_WARNING : SEVERITY_NONE,
                                     "worker", group->queue, "%s %s",
                                     format_quantity(group->count, "worker").text, entry->key);
        if (group->move != WORKER_JOINED)
            event->workers_left = group->count;
    }
    map_free(&groups);
}

static void note_leader(EventLog *event_log, const Facts *facts)
{
    const char *leader = facts->leader.worker_id;
    if (event_log->known & NEEDS(LEADER) && !text_equal(leader, event_log->leader)) {
        const KnownWorker *worker = known_workers_find(&event_log->known_workers, leader);
        if (leader)
            event_log_add(event_log, facts->now, SEVERITY_NONE, "leader", NULL,
                          "new leader %s on %s", leader,
                          worker ? worker->hostname : "an unknown host");
        else
            event_log_add(event_log, facts->now, SEVERITY_WARNING, "leader", NULL,
                          "the leader is gone");
    }
    replace_string(&event_log->leader, leader);
    event_log->known |= NEEDS(LEADER);
}

typedef struct {
    double cap;
    const char *queue;
} KnownCap;

static void put_cap(Map *caps, const char *what, const char *name, KnownCap known)
{
    if (isnan(known.cap))
        return;
    known.queue = arena_string(&caps->arena, known.queue);
    const char *key = arena_printf(&caps->arena, "%s %s", what, name);
    *(KnownCap *)map_obtain_text(caps, key, sizeof known) = known;
}

static Label cap_in_words(const KnownCap *known)
{
    return known ? format_count(known->cap) : (Label){"none"};
}

static void log_cap(EventLog *event_log, Instant at, const MapEntry *entry, const Map *caps)
{
    const KnownCap *before = map_find_text(&event_log->caps, entry->key);
    const KnownCap *after = map_find_text(caps, entry->key);
    if (!before || !after || before->cap != after->cap)
        event_log_add(event_log, at, SEVERITY_NONE, "cap", ((const KnownCap *)entry->record)->queue,
                      "cap of %s went from %s to %s", entry->key, cap_in_words(before).text,
                      cap_in_words(after).text);
}

static void note_caps(EventLog *event_log, const Facts *facts)
{
    Map caps = {0};
    EACH (const ActorFact, actor, facts->actors)
        put_cap(&caps, "actor", actor->actor, (KnownCap){actor->max_concurrent, actor->queue});
    EACH (const QueueFact, queue, facts->queue_caps)
        put_cap(&caps, "queue", queue->queue, (KnownCap){queue->number, queue->queue});
    if (event_log->known & NEEDS(ACTORS)) {
        EACH (const MapEntry, entry, caps.entries)
            log_cap(event_log, facts->now, entry, &caps);
        EACH (const MapEntry, entry, event_log->caps.entries)
            if (!map_find_text(&caps, entry->key))
                log_cap(event_log, facts->now, entry, &caps);
    }
    map_free(&event_log->caps);
    event_log->caps = caps;
    event_log->known |= NEEDS(ACTORS);
}

void event_log_note_facts(EventLog *event_log, const Facts *facts)
{
    if (!facts->errors[PART_WORKERS])
        note_workers(event_log, facts);
    if (!facts->errors[PART_LEADER])
        note_leader(event_log, facts);
    if (!facts->errors[PART_ACTORS] && !facts->errors[PART_QUEUES])
        note_caps(event_log, facts);
}

void event_log_copy_events(const EventLog *event_log, Snapshot *snapshot)
{
    size_t first = event_log->count - MIN(event_log->count, EVENT_LOG_CAPACITY);
    for (size_t i = first; i < event_log->count; i++) {
        const Event *event = &event_log->events[i % EVENT_LOG_CAPACITY];
        bool added = false;
        EventRow *row =
            snapshot_obtain(snapshot, TABLE_EVENTS, format_exact(event->sequence).text, &added);
        row->sequence = event->sequence;
        row->at = event->at;
        row->kind = event->kind;
        row->workers_left = event->workers_left;
        row->text = arena_string(&snapshot->arena, event->text);
        row->row.queue = arena_string(&snapshot->arena, event->queue);
        row->row.severity = event->severity;
    }
}

void event_log_forget_fleet(EventLog *event_log)
{
    map_free(&event_log->findings);
    memset(event_log->judged_at, 0, sizeof event_log->judged_at);
    known_workers_free(&event_log->known_workers);
    map_free(&event_log->caps);
    replace_string(&event_log->leader, NULL);
    event_log->known = 0;
}

void event_log_free(EventLog *event_log)
{
    event_log_forget_fleet(event_log);
    for (size_t i = 0; i < EVENT_LOG_CAPACITY; i++) {
        free(event_log->events[i].text);
        free(event_log->events[i].queue);
    }
}
