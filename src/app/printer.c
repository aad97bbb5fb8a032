#include "app/printer.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "analysis/sizing/sizing.h"
#include "analysis/what_if.h"
#include "base/files.h"
#include "base/format.h"
#include "base/text.h"
#include "export/exploration_report.h"
#include "export/timeline_table.h"
#include "views/fleets.h"

Report report_for(const Settings *settings, const char *fleet, Snapshot *snapshot)
{
    Scope scope = settings->scope;
    if (settings->exploration_panel) /* its filter has done that */
        scope = (Scope){0};
    return (Report){.snapshot = snapshot,
                    .view = settings->view,
                    .scope = scope,
                    .panel = settings->exploration_panel,
                    .exploration = &settings->exploration,
                    .sort = settings->sort,
                    .ascii = settings->ascii,
                    .fleet = fleet,
                    .is_one_job = settings->job,
                    .what_ifs = settings->what_if_texts};
}

bool printer_needs_all(const Printer *printer)
{
    const Settings *settings = printer->settings;
    return settings->check || settings->format == FORMAT_PROMETHEUS ||
           settings->view == &fleets_view;
}

bool check_what_ifs(const Settings *settings, const Snapshot *snapshot, Buffer *error)
{
    EACH (const WhatIf, what_if, settings->what_ifs)
        if (!what_if_check(snapshot, what_if, error))
            return fail(error, "--what-if: %s", buffer_text(error));
    return true;
}

/* Frees the text. */
static int write_out(Printer *printer, Buffer *text, int status)
{
    bool written = write_all(STDOUT_FILENO, text);
    int cause = errno;
    buffer_free(text);
    printer->printed++;
    printer->is_over = !written;
    if (written)
        return status;
    if (cause == EPIPE || cause == EINTR)
        return printer->settings->check ? status : EXIT_SUCCESS;
    fail(printer->error, "cannot write the output: %s", strerror(cause));
    return failure_status(printer->settings);
}

/* CSV and Prometheus have no place for these notes, and a pipe would hide them anyway. */
static void warn_of_gaps(const Report *report)
{
    const Snapshot *snapshot = report->snapshot;
    const char *fleet = report->fleet ? report->fleet : "";
    const char *colon = report->fleet ? ": " : "";
    if (report->cause)
        complain("%s%s%s", fleet, colon, report->cause);
    Texts notes = snapshot && snapshot->review ? snapshot->review->notes : (Texts){0};
    EACH (const char *const, note, notes)
        complain("%s%s%s", fleet, colon, *note);
    if (!snapshot || report_is_one_table(report))
        return;
    Health health = health_of(snapshot, report->scope);
    Buffer doubt = {0};
    health_describe(&health, &doubt);
    if (health.doubt > DOUBT_MISSING_DATA)
        complain("%s%s%s", fleet, colon, buffer_text(&doubt));
    buffer_free(&doubt);
    for (Part part = 0; part < PART_COUNT; part++)
        if (snapshot->errors[part])
            complain("%s%scannot read %s: %s", fleet, colon, part_names[part],
                     snapshot->errors[part]);
    if (snapshot_fleet(snapshot)->missing_grants)
        complain("%s%ssome findings need SELECT on %s", fleet, colon,
                 snapshot_fleet(snapshot)->missing_grants);
    for (TableId table = 0; table < TABLE_COUNT; table++)
        if (snapshot->tables[table].omitted > 0)
            complain("%s%s%s of %s left out; the worst are kept, up to --max-rows or what a "
                     "compact recording holds",
                     fleet, colon,
                     format_quantity((double)snapshot->tables[table].omitted, "row").text,
                     table_info[table].name);
}

/* A spreadsheet would take an empty table, or part of one, for the truth. */
static bool is_too_incomplete(const Report *report)
{
    if (!report->snapshot)
        return true;
    const RowSet *set = report_panel(report)->set;
    if (!set)
        return report_failure(report);
    bool has_findings =
        set->table == TABLE_FINDINGS && report->snapshot->tables[TABLE_FINDINGS].rows.count > 0;
    return !has_findings && row_set_missing(set, report->snapshot);
}

static int print_report(Printer *printer, const Report *report, bool warns)
{
    Format format = printer->settings->format;
    bool is_void = format == FORMAT_CSV && is_too_incomplete(report);
    Buffer out = {0};
    if (printer->settings->report) {
        buffer_add(&out, printer->printed > 0 ? "\n" : "");
        report_as_markdown(&out, report);
    } else if (format == FORMAT_JSON) {
        report_as_json(&out, report);
    } else if (format == FORMAT_TABLE) {
        buffer_add(&out, printer->printed > 0 ? "\n" : "");
        report_as_text(&out, report);
    } else if (!is_void) {
        (printer->has_header ? report_as_csv_without_header : report_as_csv)(&out, report);
        printer->has_header = true;
    }
    bool has_failed = !printer->settings->batch && (is_void || report_failure(report));
    int status = write_out(printer, &out, has_failed ? EXIT_FAILURE : EXIT_SUCCESS);
    if (!printer->is_over && (warns || is_void))
        warn_of_gaps(report);
    return status;
}

static int give_up(Printer *printer, int status)
{
    printer->is_over = true;
    return status;
}

int printer_print(Printer *printer, const Report *report, bool is_first_of_fleet)
{
    const Settings *settings = printer->settings;
    if (!report->snapshot)
        return print_report(printer, report, true);
    if (is_first_of_fleet && !check_what_ifs(settings, report->snapshot, printer->error))
        return give_up(printer, EXIT_USAGE);
    if (settings->view == &timeline_view && !report->snapshot->timeline &&
        !report_failure(report)) {
        fail(printer->error, "this snapshot has no timeline; a recording keeps none");
        return give_up(printer, EXIT_FAILURE);
    }
    Snapshot *forecast = settings->what_ifs.count > 0
                             ? what_if_apply(report->snapshot, &settings->what_ifs)
                             : snapshot_retain(report->snapshot);
    Snapshot *supposed = sizing_suppose(forecast, &settings->what_ifs);
    snapshot_release(forecast);
    Report full = *report;
    full.snapshot = settings->view == &timeline_view ? with_timeline_table(supposed)
                                                     : snapshot_retain(supposed);
    int status = print_report(printer, &full, is_first_of_fleet);
    snapshot_release(full.snapshot);
    snapshot_release(supposed);
    return status;
}

static int print_fleets(Printer *printer, const Report *reports, size_t count)
{
    Snapshot *all = snapshot_new();
    all->taken_at = INSTANT_NONE;
    all->window = printer->settings->window;
    for (const Report *report = reports; report < reports + count; report++) {
        const char *schema = report->snapshot ? report->snapshot->schema : "";
        fleets_add(all, &(FleetState){.name = report->fleet ? report->fleet : schema,
                                      .snapshot = report->snapshot,
                                      .scope = report->scope,
                                      .state = report->cause ? "UNKNOWN" : NULL,
                                      .cause = report->cause});
        if (report->snapshot)
            all->taken_at = instant_later(all->taken_at, report->snapshot->taken_at);
    }
    Report table = report_for(printer->settings, NULL, all);
    table.scope = (Scope){0};
    int status = print_report(printer, &table, false);
    snapshot_release(all);
    return status;
}

int printer_print_all(Printer *printer, const Report *reports, size_t count)
{
    const Settings *settings = printer->settings;
    Buffer out = {0};
    if (reports->snapshot && !check_what_ifs(settings, reports->snapshot, printer->error))
        return give_up(printer, EXIT_UNKNOWN);
    if (settings->check)
        return write_out(printer, &out, reports_as_check(&out, reports, count));
    int status = EXIT_FAILURE;
    for (const Report *report = reports; report < reports + count; report++) {
        warn_of_gaps(report);
        status = report_failure(report) ? status : EXIT_SUCCESS;
    }
    if (settings->view == &fleets_view && settings->format != FORMAT_PROMETHEUS) {
        int printing = print_fleets(printer, reports, count);
        return MAX(status, printing);
    }
    if (count > 1)
        reports_as_availability(&out, reports, count);
    if (settings->view == &incidents_view)
        incidents_as_prometheus(&out, reports, count);
    else
        (reports->panel ? groups_as_prometheus : reports_as_prometheus)(&out, reports, count);
    return write_out(printer, &out, status);
}
