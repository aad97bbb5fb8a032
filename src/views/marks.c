#include "views/marks.h"

#include "analysis/levels.h"
#include "base/format.h"
#include "base/text.h"
#include "model/incident.h"
#include "rules/kinds.h"

enum { LONGEST_NAME = 24 };

typedef struct {
    const Snapshot *snapshot;
    const Timeline *timeline;
    const char *queue;
    const char *actor;
    Marks marks;
} Marker;

static bool is_on_chart(const Marker *marker, Instant at)
{
    return instant_is_finite(at) && at > marker->timeline->start;
}

static void add_mark(Marker *marker, Instant at, Label text, Severity severity)
{
    if (is_on_chart(marker, at))
        ARRAY_PUSH(marker->marks, (Mark){timeline_step_at(marker->timeline, at), text, severity});
}

/* Cut as ASCII, so that a label never ends within a character. */
static Label short_text(const char *first, const char *name)
{
    Buffer text = {0};
    text_fit(&text, name, LONGEST_NAME, true);
    Label label = label_printf("%.20s%s%s", first, *first && *name ? " " : "", buffer_text(&text));
    buffer_free(&text);
    return label;
}

static void mark_findings(Marker *marker, bool folded)
{
    EACH_ROW (const FindingRow, finding, marker->snapshot, TABLE_FINDINGS) {
        bool is_its = marker->queue
                          ? finding_concerns_queue(finding, marker->queue)
                          : !marker->actor || text_equal(marker->actor, finding->row.actor);
        bool is_of_fleet = !finding->row.queue && !finding->row.actor &&
                           !snapshot_find(marker->snapshot, TABLE_WORKERS, finding->subject_id);
        bool is_named = !marker->queue && !marker->actor;
        if ((is_its || is_of_fleet) && finding->muted != FLAG_YES &&
            finding->row.severity > SEVERITY_INFO && (finding->cause != NULL) == folded)
            add_mark(marker, finding->since,
                     short_text(finding->row.mark ? finding->row.mark : "",
                                is_named ? finding->subject : ""),
                     finding->row.severity);
    }
}

/* One that is open has its finding's mark already. */
static void mark_incidents(Marker *marker, const Snapshot *incidents)
{
    bool is_named = !marker->queue && !marker->actor;
    EACH_ROW (const IncidentRow, incident, incidents, TABLE_INCIDENTS) {
        const Row *row = &incident->row;
        bool is_its = marker->queue ? text_equal(marker->queue, row->queue)
                                    : text_equal(marker->actor, row->actor);
        if (incident->open == FLAG_NO && incident->ended_at > marker->timeline->start &&
            (is_named || is_its || incident_has_job(incident, marker->queue, marker->actor)))
            add_mark(marker, MAX(incident->began_at, marker->timeline->start) + 1,
                     short_text(row->mark, is_named ? incident->subject : ""), row->severity);
    }
}

static void mark_levels(Marker *marker)
{
    LevelChanges changes = level_changes(
        marker->timeline, timeline_track(marker->timeline, marker->queue, marker->actor));
    EACH (const LevelChange, change, changes)
        ARRAY_PUSH(marker->marks, (Mark){change->step, level_change_name(change), SEVERITY_INFO});
}

static bool serves(const WorkerRow *worker, const char *queue)
{
    EACH (const char *const, each, worker->queues)
        if (text_equal(*each, queue))
            return true;
    return !queue;
}

/* The ledger keeps when its present workers started, but only a watcher sees one leave. */
static void mark_workers(Marker *marker)
{
    const Row *actor = snapshot_find(marker->snapshot, TABLE_ACTORS, marker->actor);
    const char *queue = marker->queue || !actor ? marker->queue : actor->queue;
    size_t *started = allocate(marker->timeline->count, sizeof *started);
    EACH_ROW (const WorkerRow, worker, marker->snapshot, TABLE_WORKERS)
        if (serves(worker, queue) && is_on_chart(marker, worker->started_at))
            started[timeline_step_at(marker->timeline, worker->started_at)]++;
    for (size_t step = 0; step < marker->timeline->count; step++)
        if (started[step] > 0)
            ARRAY_PUSH(
                marker->marks,
                (Mark){step,
                       label_printf("+%s", format_quantity((double)started[step], "worker").text),
                       SEVERITY_NONE});
    free(started);
    EACH_ROW (const EventRow, event, marker->snapshot, TABLE_EVENTS)
        if (event->workers_left > 0 &&
            (!queue || !event->row.queue || text_equal(queue, event->row.queue)))
            add_mark(marker, event->at,
                     label_printf("-%s", format_quantity(event->workers_left, "worker").text),
                     event->row.severity);
}

Marks marks_of(const Snapshot *snapshot, const Snapshot *incidents, const char *queue,
               const char *actor)
{
    Marker marker = {
        .snapshot = snapshot, .timeline = snapshot->timeline, .queue = queue, .actor = actor};
    /* Earlier marks get the room for their labels, so effects come after what may explain them. */
    mark_findings(&marker, false);
    if (incidents)
        mark_incidents(&marker, incidents);
    mark_levels(&marker);
    mark_workers(&marker);
    if (queue || actor)
        mark_findings(&marker, true);
    return marker.marks;
}
