#include "rules/journal.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

typedef struct {
    const Rule *kind;
    Severity severity;
    Instant since;
    Instant absent_at; /* when it was last seen not to hold, or 0 */
    const char *subject;
    const char *queue;
} KnownFinding;

typedef struct {
    const char *hostname;
    const char *queues;
    const char *first_queue;
} KnownWorker;

typedef struct {
    const KnownWorker *worker;
    double count;
} WorkerGroup;

void journal_log(Journal *journal, Instant at, Severity severity, const char *kind,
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
}

static Map list_workers(const Facts *facts)
{
    Map workers = {0};
    Buffer queues = {0};
    EACH (const WorkerFact, fact, facts->workers) {
        buffer_truncate(&queues, 0);
        for (size_t i = 0; i < fact->queues.count; i++)
            if (fact->queues.items[i])
                buffer_join(&queues, ", ", fact->queues.items[i]);
        KnownWorker *worker = map_obtain_text(&workers, fact->id, sizeof *worker);
        worker->hostname = arena_string(&workers.arena, fact->hostname);
        worker->queues = arena_string(&workers.arena, queues.size ? queues.bytes : "no queue");
        if (fact->queues.count > 0)
            worker->first_queue = arena_string(&workers.arena, fact->queues.items[0]);
    }
    buffer_free(&queues);
    return workers;
}

/* One line for each host and set of queues, so that a deploy does not flood the log. */
static void log_workers_missing_from(Journal *journal, Instant at, const Map *all, const Map *other,
                                     const char *verb)
{
    Map groups = {0};
    Buffer key = {0};
    EACH (const MapEntry, entry, all->entries) {
        if (map_find_text(other, entry->key))
            continue;
        const KnownWorker *worker = entry->record;
        buffer_truncate(&key, 0);
        buffer_printf(&key, "%s" KEY_SEPARATOR "%s", worker->hostname, worker->queues);
        WorkerGroup *group = map_obtain_text(&groups, buffer_text(&key), sizeof *group);
        group->worker = worker;
        group->count++;
    }
    EACH (const MapEntry, entry, groups.entries) {
        const WorkerGroup *group = entry->record;
        journal_log(journal, at, SEVERITY_NONE, "worker", group->worker->first_queue,
                    "%s %s on %s, serving %s", format_quantity(group->count, "worker").text, verb,
                    group->worker->hostname, group->worker->queues);
    }
    buffer_free(&key);
    map_free(&groups);
}

static void note_workers(Journal *journal, const Facts *facts)
{
    Map workers = list_workers(facts);
    if (journal->known & NEEDS(WORKERS)) {
        log_workers_missing_from(journal, facts->now, &journal->workers, &workers, "left");
        log_workers_missing_from(journal, facts->now, &workers, &journal->workers, "joined");
    }
    map_free(&journal->workers);
    journal->workers = workers;
    journal->known |= NEEDS(WORKERS);
}

static void note_leader(Journal *journal, const Facts *facts)
{
    const char *leader = facts->leader.worker_id;
    if (journal->known & NEEDS(LEADER) && !text_equal(leader, journal->leader)) {
        const KnownWorker *worker = map_find_text(&journal->workers, leader);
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

static void remember(Map *findings, const char *key, KnownFinding finding)
{
    finding.subject = arena_string(&findings->arena, finding.subject);
    finding.queue = arena_string(&findings->arena, finding.queue);
    *(KnownFinding *)map_obtain_text(findings, key, sizeof finding) = finding;
}

static bool is_settled(const Rule *kind, const Snapshot *snapshot)
{
    return rule_is_judged(kind, snapshot) &&
           !(kind == &rule_overprovisioned && snapshot->awaits_earlier_windows);
}

void journal_note_findings(Journal *journal, Snapshot *snapshot, bool log_changes)
{
    Map *before = &journal->findings[snapshot->window];
    Map after = {0};
    Instant now = snapshot->taken_at;
    Instant *judged_at = journal->judged_at[snapshot->window];
    /* Mildest first, so that the worst are the newest and stay in the log longest. */
    const Table *table = &snapshot->tables[TABLE_FINDINGS];
    for (size_t i = table->rows.count; i-- > 0;) {
        FindingRow *finding = (FindingRow *)table->rows.items[i];
        const Row *row = &finding->row;
        const KnownFinding *known = map_find_text(before, row->key);
        const Rule *kind = rule_named(finding->kind);
        Instant absent_at = known ? known->absent_at : judged_at[rule_rank(kind)];
        if (known)
            finding->since = MIN(finding->since, known->since);
        if (absent_at)
            finding->since = MAX(finding->since, absent_at);
        finding->held_s = seconds_between(finding->since, now);
        if (!is_settled(kind, snapshot))
            continue;
        remember(&after, row->key,
                 (KnownFinding){kind, row->severity, finding->since, absent_at, finding->subject,
                                row->queue});
        if (log_changes && (!known || known->severity != row->severity))
            journal_log(journal, now, finding->muted == FLAG_YES ? SEVERITY_NONE : row->severity,
                        "raised", row->queue, "%s %s: %s%s", finding->kind, finding->subject,
                        finding->evidence, finding->muted == FLAG_YES ? " (muted)" : "");
    }
    EACH (const MapEntry, entry, before->entries) {
        const KnownFinding *known = entry->record;
        if (map_find_text(&after, entry->key))
            continue;
        if (!is_settled(known->kind, snapshot))
            remember(&after, entry->key, *known);
        else if (log_changes)
            journal_log(journal, now, SEVERITY_NONE, "cleared", known->queue, "%s %s, after %s",
                        known->kind->name, known->subject,
                        format_duration(seconds_between(known->since, now)).text);
    }
    for (size_t kind = 0; kind < RULE_COUNT; kind++)
        judged_at[kind] = is_settled(rules[kind], snapshot) ? now : judged_at[kind];
    map_free(before);
    *before = after;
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
    map_free(&journal->workers);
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
