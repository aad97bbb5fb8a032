/* The tables as plain text. */
#include "export/report.h"

#include <math.h>

#include "base/format.h"
#include "export/text_parts.h"
#include "model/commands.h"
#include "model/incident.h"
#include "views/cell.h"
#include "views/exploration.h"
#include "views/job_query.h"
#include "views/layout.h"
#include "views/notes.h"

static void add_rows(Buffer *out, const Listing *listing, bool ascii)
{
    ColumnLayout layout = layout_measure(listing, NULL, ascii);
    Buffer line = {0};
    for (size_t row = 0; row <= listing->rows.count; row++) {
        for (const PlacedColumn *placed = layout.items; placed < layout.items + layout.count;
             placed++) {
            if (placed->column->kind == CELL_TREND)
                continue;
            if (row == 0)
                layout_add_title(&line, placed, "", ascii);
            else
                layout_add_cell(&line, placed, listing->rows.items[row - 1],
                                (CellStyle){listing->snapshot->taken_at, ascii});
            buffer_add(&line, "  ");
        }
        end_line(out, &line, ascii);
    }
}

static void add_listing(Buffer *out, const Report *report, const Panel *panel)
{
    Selection selection = {.scope = report->scope, .own_verdict = true};
    selection_sort_by(&selection, panel, report->sort);
    Listing listing = listing_make(report->snapshot, panel, &selection);
    if (panel->remark && listing.rows.count > 0)
        buffer_printf(out, "%s\n",
                      panel->remark(report->snapshot, listing.rows.items, listing.rows.count).text);
    if (listing.rows.count > 0)
        add_rows(out, &listing, report->ascii);
    else
        buffer_printf(out, "%s\n", note_for_empty(&listing));
    if (!report_is_one_table(report) || panel == &incidents_panel)
        add_panel_notes(out, report, panel);
    listing_free(&listing);
}

static void add_command(Buffer *out, const char *title, Command command)
{
    if (command.text)
        buffer_printf(out, "%-11s%s\n", title, command.text);
    if (command.trap)
        buffer_printf(out, "%-11s%s\n", "Beware", command.trap);
}

static void add_wait(Buffer *out, const Report *report, const JobRow *job)
{
    if (!job->why_waiting)
        return;
    Buffer line = {0};
    buffer_printf(&line, "%-11s%s", "Why", job->why_waiting);
    end_line(out, &line, report->ascii);
    if (!isnan(job->jobs_ahead)) {
        buffer_printf(&line, "%-11s", "Ahead");
        describe_jobs_ahead(&line, job);
        end_line(out, &line, report->ascii);
    }
    buffer_printf(&line, "%-11s", "Starts");
    describe_job_start(&line, job, report->snapshot->taken_at);
    end_line(out, &line, report->ascii);
}

/* A row set follows the panel that the screen shows in its place. */
static void add_panel(Buffer *out, const Report *report, const Panel *panel)
{
    static const Panel *const leads[] = {&objectives_panel, &sizing_panel};
    buffer_printf(out, "\n== %s ==\n", panel->title);
    for (size_t i = 0; i < COUNT_OF(leads); i++) {
        if (leads[i]->stand_in == panel &&
            report->snapshot->tables[leads[i]->table].rows.count > 0) {
            add_listing(out, report, leads[i]);
            buffer_add(out, "\n");
        }
    }
    add_listing(out, report, panel);
}

static void add_job(Buffer *out, const Report *report)
{
    ColumnList columns = stored_columns(TABLE_JOBS);
    Buffer line = {0};
    buffer_add(out, "\n== Job ==\n");
    EACH_ROW (const Row, job, report->snapshot, TABLE_JOBS) {
        for (size_t i = 0; i < columns.count; i++) {
            const Column *column = columns.items[i];
            SortValue value = cell_sort_value(column, job);
            if (!column->title || (!value.text && isnan(value.number)))
                continue;
            buffer_printf(&line, "%-11s", column->title);
            if (column->kind == CELL_TIME)
                buffer_printf(&line, "%s  ", instant_to_date(FIELD_OF(Instant, column, job)).text);
            cell_text(&line, column, job,
                      (CellStyle){.now = report->snapshot->taken_at, .ascii = report->ascii});
            end_line(out, &line, report->ascii);
        }
        add_wait(out, report, (const JobRow *)job);
        Arena arena = {0};
        JobCommands commands = commands_for_job(report->snapshot, (const JobRow *)job, &arena);
        add_command(out, "Retry", commands.retry);
        add_command(out, "Cancel", commands.cancel);
        arena_free(&arena);
    }
    add_panel(out, report, &attempts_panel);
    add_panel(out, report, &job_events_panel);
}

static void add_title(Buffer *out, const Report *report)
{
    const Snapshot *snapshot = report->snapshot;
    Buffer line = {0};
    buffer_add(&line, "taskq-top  ");
    if (report->fleet)
        buffer_printf(&line, "fleet %s  ", report->fleet);
    if (snapshot && !report_is_one_table(report)) {
        describe_source(&line, snapshot);
        buffer_printf(&line, "  window %s  %s", window_names[snapshot->window],
                      snapshot->is_past ? "PAST " : "");
    }
    if (snapshot)
        buffer_add(&line, instant_to_date(snapshot->taken_at).text);
    else
        buffer_printf(&line, "UNKNOWN: %s", report->cause);
    end_line(out, &line, report->ascii);
    if (snapshot && report->panel) {
        describe_exploration(&line, report->exploration);
        buffer_add(&line, ", from ");
        span_describe(&line, (Span){snapshot->from, snapshot->to});
        end_line(out, &line, report->ascii);
    }
    if (snapshot && snapshot->review) {
        span_describe(&line, snapshot->review->span);
        end_line(out, &line, report->ascii);
    }
    if (report->warning) {
        buffer_printf(&line, "NOT CURRENT: %s", report->warning);
        end_line(out, &line, report->ascii);
    }
    if (report->what_ifs.count > 0) {
        patterns_describe(&line, "WHAT IF ", report->what_ifs);
        buffer_add(&line, ": only the Capacity and Provisioning tables suppose this");
        end_line(out, &line, report->ascii);
    }
}

static void add_health(Buffer *out, const Report *report)
{
    Buffer line = {0};
    Notes figures = {0};
    notes_about_fleet(&figures, report->snapshot);
    EACH (const Note, figure, figures.list)
        buffer_join(&line, "   ", figure->text);
    notes_free(&figures);
    end_line(out, &line, report->ascii);

    Health health = health_of(report->snapshot, report->scope);
    buffer_add(out, "\n");
    buffer_add(&line, "== Findings: ");
    health_describe(&health, &line);
    buffer_add(&line, " ==");
    end_line(out, &line, report->ascii);
    add_findings(out, report);
}

static void add_tables(Buffer *out, const Report *report)
{
    static const RowSetId order[] = {
        SET_WAIT,  SET_WAIT_BY_ACTOR, SET_IMBALANCE, SET_ACTOR_BACKLOG, SET_OVERPROVISIONING,
        SET_DRAIN, SET_CRON,          SET_WORKERS,   SET_FAILURES,      SET_ERRORS};
    const Panel *own = report->view ? report_panel(report) : NULL;
    bool is_printed = own == &capacity_panel || own == &findings_panel;
    if (report_has(report, SET_CAPACITY) || report->what_ifs.count > 0)
        add_panel(out, report, &capacity_panel);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        is_printed |= own == panel_of(order[i]);
        if (report_has(report, order[i]))
            add_panel(out, report, panel_of(order[i]));
    }
    if (own && !is_printed)
        add_panel(out, report, own);
}

void report_as_text(Buffer *out, const Report *report)
{
    add_title(out, report);
    if (!report->snapshot)
        return;
    if (report->is_one_job) {
        add_job(out, report);
    } else if (report_is_one_table(report)) {
        add_panel(out, report, report_panel(report));
        if (report_failure(report))
            buffer_printf(out, "UNKNOWN: %s\n", report_failure(report));
    } else {
        add_health(out, report);
        add_tables(out, report);
    }
}
