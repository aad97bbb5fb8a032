#include "rules/journal.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

typedef struct {
    Move move;
    const char *queue;
    double count;
} WorkerGroup;

Event *journal_log(Journal *journal, Instant at, Severity severity, const char *kind,
                   const char *queue, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    Event *event = &journal->events[journal->count++ % JOURNAL_CAPACITY];
    event->sequence = (double)journal->count;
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
    const char *words = arena_printf(&groups->arena, "%s on %s, serving %s", verbs[move],
                                     worker->hostname, worker->queues);
    WorkerGroup *group = map_obtain_text(groups, words, sizeof *group);
    *group =
        (WorkerGroup){move, arena_string(&groups->arena, worker->first_queue), group->count + 1};
}

static void note_workers(Journal *journal, const Facts *facts)
{
    Map groups = {0};
    roster_update(&journal->roster, facts, group_move, &groups);
    EACH (const MapEntry, entry, groups.entries) {
        const WorkerGroup *group = entry->record;
        Event *event = journal_log(journal, facts->now,
                                   group->move == WORKER_DIED ? SEVERITY_WARNING : SEVERITY_NONE,
                                   "worker", group->queue, "%s %s",
                                   format_quantity(group->count, "worker").text, entry->key);
        if (group->move != WORKER_JOINED)
            event->workers_left = group->count;
    }
    map_free(&groups);
}

static void note_leader(Journal *journal, const Facts *facts)
{
    const char *leader = facts->leader.worker_id;
    if (journal->known & NEEDS(LEADER) && !text_equal(leader, journal->leader)) {
        const KnownWorker *worker = roster_find(&journal->roster, leader);
        if (leader)
            journal_log(journal, facts->now, SEVERITY_NONE, "leader", NULL, "new leader %s on %s",
                        leader, worker ? worker->hostname : "an unknown host");
        else
            journal_log(journal, facts->now, SEVERITY_WARNING, "leader", NULL,
                        "the leader is gone");
    }
    replace_string(&journal->leader, leader);
    journal->known |= NEEDS(LEADER);
}

static void put_cap(Map *caps, const char *what, const char *name, double cap)
{
    Buffer key = {0};
    buffer_printf(&key, "%s %s", what, name);
    if (!isnan(cap))
        *(double *)map_obtain_text(caps, buffer_text(&key), sizeof cap) = cap;
    buffer_free(&key);
}

static void log_cap(Journal *journal, Instant at, const char *name, const Map *caps)
{
    const double *before = map_find_text(&journal->caps, name);
    const double *after = map_find_text(caps, name);
    if (!before || !after || *before != *after)
        journal_log(journal, at, SEVERITY_NONE, "cap", NULL, "cap of %s went from %s to %s", name,
                    before ? format_count(*before).text : "none",
                    after ? format_count(*after).text : "none");
}

static void note_caps(Journal *journal, const Facts *facts)
{
    Map caps = {0};
    EACH (const ActorFact, actor, facts->actors)
        put_cap(&caps, "actor", actor->actor, actor->max_concurrent);
    EACH (const QueueFact, queue, facts->queue_caps)
        put_cap(&caps, "queue", queue->queue, queue->number);
    if (journal->known & NEEDS(ACTORS)) {
        EACH (const MapEntry, entry, caps.entries)
            log_cap(journal, facts->now, entry->key, &caps);
        EACH (const MapEntry, entry, journal->caps.entries)
            if (!map_find_text(&caps, entry->key))
                log_cap(journal, facts->now, entry->key, &caps);
    }
    map_free(&journal->caps);
    journal->caps = caps;
    journal->known |= NEEDS(ACTORS);
}

void journal_note_facts(Journal *journal, const Facts *facts)
{
    if (!facts->errors[PART_WORKERS])
        note_workers(journal, facts);
    if (!facts->errors[PART_LEADER])
        note_leader(journal, facts);
    if (!facts->errors[PART_ACTORS] && !facts->errors[PART_QUEUES])
        note_caps(journal, facts);
}

void journal_copy_events(const Journal *journal, Snapshot *snapshot)
{
    size_t first = journal->count - MIN(journal->count, JOURNAL_CAPACITY);
    for (size_t i = first; i < journal->count; i++) {
        const Event *event = &journal->events[i % JOURNAL_CAPACITY];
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

void journal_forget_fleet(Journal *journal)
{
    for (int window = 0; window < WINDOW_COUNT; window++)
        map_free(&journal->findings[window]);
    memset(journal->judged_at, 0, sizeof journal->judged_at);
    roster_free(&journal->roster);
    map_free(&journal->caps);
    replace_string(&journal->leader, NULL);
    journal->known = 0;
}

void journal_free(Journal *journal)
{
    journal_forget_fleet(journal);
    for (size_t i = 0; i < JOURNAL_CAPACITY; i++) {
        free(journal->events[i].text);
        free(journal->events[i].queue);
    }
}
