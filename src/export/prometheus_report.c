/* The text exposition format, with bounded labels. doc/outputs.md lists the metrics. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/cell.h"
#include "views/notes.h"

#define OTHER "_other_"

enum { MAX_LABEL_VALUES = 100, LONGEST_LABEL = 1000 };

typedef struct {
    const char *name;
    PanelId panel;
    const char *column;
    bool adds_up; /* otherwise there is no _other_ */
    bool windowed;
    const char *help;
} Metric;

#define SUM .adds_up = true
#define WINDOWED .windowed = true

static const Metric METRICS[] = {
    {"queue_depth", PANEL_BALANCE, "depth", SUM, .help = "Pending jobs that are due."},
    {"queue_scheduled_depth", PANEL_BALANCE, "scheduled_depth", SUM,
     .help = "Jobs scheduled for later."},
    {"queue_oldest_due_age_seconds", PANEL_BALANCE, "oldest_due_age_s",
     .help = "Age of the oldest due job."},
    {"queue_live_workers", PANEL_BALANCE, "live_workers", SUM,
     .help = "Live workers that serve the queue."},
    {"queue_actor_capacity", PANEL_BALANCE, "actor_capacity", SUM,
     .help = "Sum of the routed actors' caps."},
    {"queue_effective_capacity", PANEL_BALANCE, "effective_capacity", SUM,
     .help = "Actor capacity times live workers."},
    {"queue_utilization", PANEL_BALANCE, "utilization",
     .help = "Due jobs over effective capacity."},
    {"queue_overprovisioned", PANEL_PROVISIONING, "overprovisioned", SUM, WINDOWED,
     .help = "1 with live workers, nothing due and fewer finished jobs than workers."},
    {"queue_terminalisations", PANEL_DRAIN, "terminalisations", SUM, WINDOWED,
     .help = "Jobs finished in the window."},
    {"queue_has_traffic", PANEL_DRAIN, "has_traffic", SUM, WINDOWED,
     .help = "1 if any job finished in the window."},
    {"queue_drain_eta_seconds", PANEL_DRAIN, "eta_seconds", WINDOWED,
     .help = "Due jobs over the window's rate. Absent without traffic, or if they cannot run."},
    {"actor_max_concurrent", PANEL_ACTORS, "max_concurrent", SUM,
     .help = "The actor's cap on running jobs."},
    {"actor_saturation", PANEL_ACTORS, "saturation", .help = "Running jobs over the cap."},
    {"cron_fires", PANEL_CRON, "fires_window", SUM, WINDOWED,
     .help = "Jobs that the actor's schedules enqueued in the window."},
    {"cron_cleared", PANEL_CRON, "cleared_window", SUM, WINDOWED,
     .help = "Of those, the jobs that have finished."},
    {"cron_fires_prior", PANEL_CRON, "fires_prior", SUM, WINDOWED,
     .help = "Jobs that they enqueued in the window before."},
    {"cron_cleared_prior", PANEL_CRON, "cleared_prior", SUM, WINDOWED,
     .help = "Of those, the jobs that have finished."},
    {"cron_outstanding", PANEL_CRON, "outstanding", SUM,
     .help = "Their unfinished jobs, of any age."},
    {"cron_runaway_trending", PANEL_CRON, "runaway_trending", SUM, WINDOWED,
     .help = "How many of them fired more than cleared in both windows."},
};

static void add_heading(Buffer *out, const char *name, const char *help)
{
    buffer_printf(out, "# HELP taskqtop_%s %s\n# TYPE taskqtop_%s gauge\n", name, help, name);
}

static double value_of(const Listing *listing, const Column *column, const Row *row)
{
    bool untracked =
        listing->panel->table == TABLE_SCHEDULES && ((const ScheduleRow *)row)->tracked == FLAG_NO;
    if (untracked || !panel_takes(listing->panel, row))
        return NAN;
    double number = cell_sort_value(column, row).number;
    return column->kind == CELL_FLAG && !isnan(number) ? number == FLAG_YES : number;
}

/* A double for each label, keyed by its safe form so that no two series can share one. */
static Map values_by_label(const Listing *listing, const Metric *metric, const char *label)
{
    const Column *column = column_named(listing->panel->table, metric->column);
    const Column *name = column_named(listing->panel->table, label);
    Map values = {0};
    Buffer safe = {0};
    EACH (const Row *const, row, listing->rows) {
        double value = value_of(listing, column, *row);
        const char *text = FIELD_OF(const char *, name, *row);
        if (!isfinite(value) || !text)
            continue;
        buffer_truncate(&safe, 0);
        text_fit(&safe, text, LONGEST_LABEL, false);
        bool is_known = map_find_text(&values, buffer_text(&safe));
        double *total = map_obtain_text(&values, buffer_text(&safe), sizeof *total);
        *total = is_known && !metric->adds_up ? MAX(*total, value) : *total + value;
    }
    buffer_free(&safe);
    return values;
}

static int compare_largest_first(const void *a, const void *b)
{
    const MapEntry *left = a;
    const MapEntry *right = b;
    double difference = *(const double *)right->record - *(const double *)left->record;
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(left->key, right->key);
}

static void add_sample(Buffer *out, const Report *report, const Metric *metric, const char *label,
                       const char *text, double value)
{
    buffer_printf(out, "taskqtop_%s{%s=\"", metric->name, label);
    for (; *text; text++) {
        buffer_add(out, *text == '"' || *text == '\\' ? "\\" : "");
        buffer_append(out, text, 1);
    }
    if (metric->windowed)
        buffer_printf(out, "\",window=\"%s", window_names[report->snapshot->window]);
    buffer_printf(out, "\"} %s\n", format_exact(value).text);
}

static void add_metric(Buffer *out, const Report *report, const Metric *metric)
{
    const Panel *panel = &panels[metric->panel];
    if (!report_has(report, metric->panel) || why_missing(report->snapshot, panel->needs))
        return;
    const char *label = panel->table == TABLE_QUEUES ? "queue" : "actor";
    Listing listing = report_listing(report, metric->panel);
    Map values = values_by_label(&listing, metric, label);
    if (values.entries.count > 0) {
        add_heading(out, metric->name, metric->help);
        qsort(values.entries.items, values.entries.count, sizeof(MapEntry), compare_largest_first);
    }
    size_t named = 0;
    double rest = NAN;
    EACH (const MapEntry, entry, values.entries) {
        double value = *(const double *)entry->record;
        if (named < MAX_LABEL_VALUES && strcmp(entry->key, OTHER) != 0) {
            add_sample(out, report, metric, label, entry->key, value);
            named++;
        } else {
            rest = isnan(rest) ? value : rest + value;
        }
    }
    if (metric->adds_up && !isnan(rest))
        add_sample(out, report, metric, label, OTHER, rest);
    map_free(&values);
    listing_free(&listing);
}

static void add_findings(Buffer *out, const Report *report)
{
    size_t counts[KIND_COUNT][SEVERITY_COUNT] = {0};
    Listing listing = report_listing(report, PANEL_FINDINGS);
    EACH (const Row *const, row, listing.rows) {
        const FindingRow *finding = (const FindingRow *)*row;
        const KindInfo *kind = kind_named(finding->kind);
        if (kind && finding->muted != FLAG_YES)
            counts[kind - kind_info][finding->row.severity]++;
    }
    listing_free(&listing);
    add_heading(out, "findings",
                "Findings that are not muted. Absent for a rule that lacks its data.");
    bool has_untracked = has_untracked_schedule(report->snapshot);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const KindInfo *info = &kind_info[kind];
        bool is_whole = kind_is_judged(info, report->snapshot) &&
                        !(has_untracked && info->needs & NEEDS(FIRES));
        for (Severity severity = SEVERITY_INFO; severity < SEVERITY_COUNT; severity++)
            if (is_whole || counts[kind][severity] > 0)
                buffer_printf(out, "taskqtop_findings{kind=\"%s\",severity=\"%s\"} %zu\n",
                              info->name, severity_names[severity], counts[kind][severity]);
    }
    add_heading(out, "findings_muted", "Findings that the configuration mutes.");
    buffer_printf(out, "taskqtop_findings_muted %zu\n",
                  health_of(report->snapshot, report->scope).muted);
}

void report_as_prometheus(Buffer *out, const Report *report)
{
    add_heading(out, "snapshot_timestamp_seconds", "The database's time of this snapshot.");
    buffer_printf(out, "taskqtop_snapshot_timestamp_seconds %.6f\n",
                  instant_to_unix(report->snapshot->taken_at));
    const FleetRow *fleet = snapshot_fleet(report->snapshot);
    if (fleet->standby == FLAG_YES && isfinite(fleet->replay_lag_s)) {
        add_heading(out, "standby_lag_seconds", "How far the standby's replay is behind.");
        buffer_printf(out, "taskqtop_standby_lag_seconds %s\n",
                      format_exact(fleet->replay_lag_s).text);
    }
    add_heading(out, "row_set_readable",
                "0 if the row set could not be read, so its series are absent.");
    for (PanelId id = 0; id < (PanelId)ROW_SET_COUNT; id++)
        buffer_printf(out, "taskqtop_row_set_readable{row_set=\"%s\"} %d\n", panels[id].row_set,
                      !why_missing(report->snapshot, panels[id].needs));
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        add_metric(out, report, &METRICS[i]);
    add_findings(out, report);
}
