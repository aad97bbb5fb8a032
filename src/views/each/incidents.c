/* The span's incidents, rebuilt from the ledger. */
#include "views/incidents.h"

#include <math.h>

#include "base/format.h"
#include "views/notes.h"
#include "views/view.h"

#define ROW IncidentRow

enum { MOST_NAMES = 5 };

const char *const what_the_past_lacks =
    "The ledger keeps no past workers, leaders, caps or schedules, so a worker's death or a change "
    "of a cap shows only by what it did to jobs. A retry or a snooze rewrites a job's times, so "
    "counts are exact for jobs that ran once.";

static void add_count(Buffer *out, double count, const char *what)
{
    if (count > 0)
        buffer_join(out, ", ",
                    label_printf("%s %s", format_quantity(count, "job").text, what).text);
}

void describe_harm(Buffer *out, const IncidentRow *incident)
{
    Buffer harm = {0};
    add_count(&harm, incident->jobs_late, "late");
    add_count(&harm, incident->jobs_failed - incident->jobs_crashed, "failed");
    add_count(&harm, incident->jobs_lost, "lost");
    add_count(&harm, incident->jobs_retried, "retried");
    if (incident->jobs_late > 0)
        buffer_printf(&harm, ", at most %s due at once", format_count(incident->peak_due).text);
    if (isnan(incident->jobs_late))
        buffer_add(out, "its jobs are unknown");
    else
        buffer_add(out, harm.size > 0 ? harm.bytes : "no job was late, failed or lost");
    buffer_free(&harm);
}

void describe_names(Buffer *out, Texts names, double count)
{
    size_t shown = MIN(names.count, MOST_NAMES);
    for (size_t i = 0; i < shown; i++)
        buffer_printf(out, "%s%s", i > 0 ? ", " : "", names.items[i]);
    if (count > (double)shown)
        buffer_printf(out, " and %s more", format_count(count - (double)shown).text);
}

JobQuery jobs_of_incident(const IncidentRow *incident, Arena *arena)
{
    JobQuery query = {.state = JOBS_ALL,
                      .order = JOBS_BY_RUN,
                      .filter = incident_filter(incident, arena),
                      .span = incident_span_choice(incident)};
    if (incident->jobs_late > 0) {
        query.order = JOBS_BY_WAIT;
    } else if (incident->jobs_failed > 0) {
        query.state = JOBS_FAILED;
        query.order = JOBS_BY_STATE;
    }
    return query;
}

static void add_event(Snapshot *snapshot, const IncidentRow *incident, bool is_end)
{
    const char *kind = is_end ? "ended" : "began";
    EventRow *event = snapshot_obtain_joined(
        snapshot, TABLE_EVENTS, (const char *[]){kind, incident->row.key, NULL}, &(bool){false});
    Buffer text = {0};
    buffer_printf(&text, "%s %s", incident->kind, incident->subject);
    if (is_end) {
        buffer_printf(&text, ", after %s: ", format_duration(incident->lasted_s).text);
        describe_harm(&text, incident);
    } else {
        buffer_printf(&text, ": %s", incident->evidence);
    }
    event->at = is_end ? incident->ended_at : incident->began_at;
    event->kind = kind;
    event->text = arena_string(&snapshot->arena, text.bytes);
    event->row.queue = arena_string(&snapshot->arena, incident->row.queue);
    event->row.severity = is_end ? SEVERITY_NONE : incident->row.severity;
    buffer_free(&text);
}

Snapshot *with_incident_events(Snapshot *snapshot, const Snapshot *list)
{
    if (!list)
        return snapshot_retain(snapshot);
    Snapshot *copy = snapshot_without(snapshot, TABLE_EVENTS);
    Instant watched_from = snapshot->taken_at;
    EACH_ROW (const EventRow, event, snapshot, TABLE_EVENTS) {
        EventRow *same = snapshot_obtain(copy, TABLE_EVENTS, event->row.key, &(bool){false});
        const char *key = same->row.key;
        *same = *event;
        same->row.key = key;
        same->row.queue = arena_string(&copy->arena, event->row.queue);
        same->text = arena_string(&copy->arena, event->text);
        watched_from = MIN(watched_from, event->at);
    }
    EACH_ROW (const IncidentRow, incident, list, TABLE_INCIDENTS) {
        if (incident->began_at < watched_from)
            add_event(copy, incident, false);
        if (incident->open == FLAG_NO && incident->ended_at < watched_from)
            add_event(copy, incident, true);
    }
    return copy;
}

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    if (snapshot->review)
        EACH (const char *const, note, snapshot->review->notes)
            notes_add(notes, SEVERITY_INFO, "%s", *note);
}

const Panel incidents_panel = {
    .title = "Incidents",
    .table = TABLE_INCIDENTS,
    .is_looked_up = true,
    .fields = {SHOW(began_at, 0), SHOW(row.severity, 0), SHOW(kind, 0), SHOW(subject, 0),
               SHOW(lasted_s, 0), SHOW(open, 2), SHOW(ended_at, 6), SHOW(peak_due, 3),
               SHOW(jobs_late, 1), SHOW(jobs_failed, 1), SHOW(jobs_lost, 4), SHOW(jobs_retried, 4),
               SHOW(tenant_count, 5), SHOW(evidence, 7)},
    .sort = FIELD_ID(ROW, began_at),
    .copies = FIELD_ID(ROW, command),
    .when_empty = "The rules find no incident in this span.",
    .caveat =
        "Past workers, caps and schedules are not known. Counts are exact for jobs that ran once.",
    .add_notes = add_notes,
};

const View incidents_view = {
    .name = "incidents",
    .title = "Incidents",
    .key = "i",
    .part_of = &events_view,
    .prints = {&incidents_panel},
};
