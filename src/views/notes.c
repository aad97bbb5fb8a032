#include "views/notes.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"
#include "history/tally.h"

#define WINDOWED (NEEDS(FINISHED) | NEEDS(FIRES))
#define NOTABLE_LAG_S 5

void notes_add(Notes *notes, Severity severity, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(notes->list, (Note){arena_string(&notes->arena, buffer_text(&text)), severity});
    buffer_free(&text);
}

void notes_free(Notes *notes)
{
    ARRAY_FREE(notes->list);
    arena_free(&notes->arena);
}

static void note_standby(Notes *notes, const FleetRow *fleet)
{
    bool paused = fleet->replay_paused == FLAG_YES;
    Severity severity =
        paused || fleet->replay_lag_s > NOTABLE_LAG_S ? SEVERITY_WARNING : SEVERITY_NONE;
    notes_add(notes, fleet->replay_is_behind == FLAG_YES ? SEVERITY_CRITICAL : severity,
              "standby%s, lag %s", paused ? " paused" : "",
              isnan(fleet->replay_lag_s) ? "unknown" : format_duration(fleet->replay_lag_s).text);
}

void notes_about_fleet(Notes *notes, const Snapshot *snapshot)
{
    const FleetRow *fleet = snapshot_fleet(snapshot);
    if (fleet->standby == FLAG_YES)
        note_standby(notes, fleet);
    notes_add(notes, SEVERITY_NONE, "%s",
              isnan(fleet->live_workers) ? "workers unknown"
                                         : format_quantity(fleet->live_workers, "worker").text);
    bool needs_leader =
        fleet->live_workers > 0 && fleet->leader_state && !text_equal(fleet->leader_state, "ok");
    notes_add(notes, needs_leader ? SEVERITY_CRITICAL : SEVERITY_NONE, "leader %s",
              fleet->leader_state ? fleet->leader_state : "unknown");
    notes_add(notes, SEVERITY_NONE, "due %s", format_count(fleet->due).text);
    if (fleet->held_back > 0)
        notes_add(notes, SEVERITY_NONE, "throttled %s", format_count(fleet->held_back).text);
    /* A recording of the first format has only the window's mean. */
    if (isnan(fleet->departures_per_s) && !isnan(fleet->done_per_second)) {
        notes_add(notes, SEVERITY_NONE, "done %s", format_rate(fleet->done_per_second).text);
    } else {
        notes_add(notes, SEVERITY_NONE, "in %s",
                  format_rate_beside(fleet->arrivals_per_s, fleet->departures_per_s).text);
        notes_add(notes, SEVERITY_NONE, "out %s",
                  format_rate_beside(fleet->departures_per_s, fleet->arrivals_per_s).text);
    }
    notes_add(notes, SEVERITY_NONE, "failing %s", format_percent(fleet->failed_share).text);
    notes_add(notes, SEVERITY_NONE, "running %s", format_count(fleet->running).text);
    if (fleet->leader)
        notes_add(notes, SEVERITY_NONE, "led by %s", fleet->leader);
}

static void note_errors(Notes *notes, const Snapshot *snapshot, Parts parts)
{
    for (Part part = 0; part < PART_COUNT; part++) {
        const char *reason = snapshot->errors[part];
        Parts earlier = parts & ((1U << part) - 1);
        if (parts & 1U << part && reason && !text_equal(reason, snapshot_error(snapshot, earlier)))
            notes_add(notes, SEVERITY_CRITICAL, "Cannot read %s: %s", part_names[part], reason);
    }
}

void note_summed_actors(Notes *notes, const Snapshot *snapshot)
{
    if (snapshot_fleet(snapshot)->has_other_actors == FLAG_YES)
        notes_add(notes, SEVERITY_INFO,
                  "Past %s pairs of queue and actor, the smallest are summed as %s.",
                  format_count(MAX_PAIRS).text, OTHER_ACTORS);
}

void note_what_ifs(Notes *notes, const Snapshot *snapshot, TableId table, FieldId field)
{
    Map said = {0};
    EACH_ROW (const Row, row, snapshot, table) {
        const char *what_if = FIELD_OF(const char *, column_at(table, field), row);
        if (what_if && !map_find_text(&said, what_if)) {
            map_obtain_text(&said, what_if, 1);
            notes_add(notes, SEVERITY_WARNING, "What if, not what is: %s", what_if);
        }
    }
    map_free(&said);
}

const char *actor_of(const Row *row)
{
    return text_equal(row->actor, OTHER_ACTORS) ? NULL : row->actor;
}

bool has_untracked_schedule(const Snapshot *snapshot)
{
    EACH_ROW (const ScheduleRow, schedule, snapshot, TABLE_SCHEDULES)
        if (schedule->tracked == FLAG_NO)
            return true;
    return false;
}

void notes_about_panel(Notes *notes, const Snapshot *snapshot, const Panel *panel)
{
    Parts parts = panel->table == TABLE_FINDINGS ? ~0U : panel->needs | panel->also_shows;
    note_errors(notes, snapshot, parts);
    if (snapshot->loading & parts && panel->table != TABLE_FINDINGS)
        notes_add(notes, SEVERITY_WARNING,
                  "Partial: the %s window is still loading, so it gives no verdict yet.",
                  window_names[snapshot->window]);
    const Table *table = &snapshot->tables[panel->table];
    if (table->omitted > 0)
        notes_add(notes, SEVERITY_WARNING, "%s left out past the limit of %s; the worst are kept.",
                  format_quantity((double)table->omitted, "row").text,
                  format_count((double)table->rows.count).text);
    bool is_windowed = parts & WINDOWED && panel->table != TABLE_FINDINGS;
    Instant start = is_windowed ? snapshot_fleet(snapshot)->history_starts_at : INSTANT_NONE;
    if (start != INSTANT_NONE)
        notes_add(notes, SEVERITY_INFO, "History starts %s, %s ago: less than the %s window.",
                  instant_to_date(start).text,
                  format_duration(seconds_between(start, snapshot->taken_at)).text,
                  window_names[snapshot->window]);
    if (panel->add_notes)
        panel->add_notes(notes, snapshot);
    if (panel->caveat)
        notes_add(notes, SEVERITY_NONE, "%s", panel->caveat);
}

const char *note_for_empty(const Listing *listing)
{
    const Panel *panel = listing->panel;
    Parts needs = panel->table == TABLE_FINDINGS ? ~0U : panel->needs;
    if (listing->unfiltered > 0)
        return "No row passes the filter.";
    if (needs & snapshot_missing(listing->snapshot))
        return "Unknown: data is missing.";
    if (panel->explain_empty && !listing->is_scoped && panel->explain_empty(listing->snapshot))
        return panel->explain_empty(listing->snapshot);
    if (listing->is_scoped && panel->when_empty)
        return "No row for this queue or actor.";
    return panel->when_empty ? panel->when_empty : "No findings.";
}

void describe_source(Buffer *out, const Snapshot *snapshot)
{
    buffer_printf(out, "%s/%s.%s", snapshot->host, snapshot->database, snapshot->schema);
}

void describe_consequences(Buffer *out, const Snapshot *snapshot, const FindingRow *cause)
{
    const char *separator = "";
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (text_equal(finding->cause, cause->row.key)) {
            buffer_printf(out, "%s%s %s", separator, finding->kind, finding->subject);
            separator = ", ";
        }
    }
}
