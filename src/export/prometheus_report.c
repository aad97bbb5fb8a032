/* The text exposition format, with bounded labels. doc/outputs.md lists the metrics. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "rules/kinds.h"
#include "views/cell.h"
#include "views/notes.h"

#define OTHER "_other_"

enum { MAX_LABEL_VALUES = 100, LONGEST_LABEL = 1000 };

typedef struct {
    const char *name;
    RowSetId set;
    FieldId field;
    bool adds_up; /* otherwise there is no _other_ */
    bool windowed;
    const char *help;
} Metric;

#define SUM .adds_up = true
#define WINDOWED .windowed = true

static const Metric METRICS[] = {
    {"queue_depth", SET_IMBALANCE, FIELD_ID(QueueRow, depth), SUM,
     .help = "Pending jobs that are due."},
    {"queue_scheduled_depth", SET_IMBALANCE, FIELD_ID(QueueRow, scheduled_depth), SUM,
     .help = "Jobs scheduled for later."},
    {"queue_oldest_due_age_seconds", SET_IMBALANCE, FIELD_ID(QueueRow, oldest_due_age_s),
     .help = "Age of the oldest due job."},
    {"queue_live_workers", SET_IMBALANCE, FIELD_ID(QueueRow, live_workers), SUM,
     .help = "Live workers that serve the queue."},
    {"queue_actor_capacity", SET_IMBALANCE, FIELD_ID(QueueRow, actor_capacity), SUM,
     .help = "Sum of the routed actors' caps."},
    {"queue_effective_capacity", SET_IMBALANCE, FIELD_ID(QueueRow, effective_capacity), SUM,
     .help = "Actor capacity times live workers."},
    {"queue_utilization", SET_IMBALANCE, FIELD_ID(QueueRow, utilization),
     .help = "Due jobs over effective capacity."},
    {"queue_overprovisioned", SET_OVERPROVISIONING, FIELD_ID(QueueRow, overprovisioned), SUM,
     WINDOWED, .help = "1 with live workers, nothing due and fewer finished jobs than workers."},
    {"queue_terminalisations", SET_DRAIN, FIELD_ID(QueueRow, terminalisations), SUM, WINDOWED,
     .help = "Jobs finished in the window."},
    {"queue_has_traffic", SET_DRAIN, FIELD_ID(QueueRow, has_traffic), SUM, WINDOWED,
     .help = "1 if any job finished in the window."},
    {"queue_drain_eta_seconds", SET_DRAIN, FIELD_ID(QueueRow, eta_seconds), WINDOWED,
     .help = "Due jobs over the window's rate. Absent without traffic, or if they cannot run."},
    {"actor_max_concurrent", SET_ACTOR_BACKLOG, FIELD_ID(ActorRow, max_concurrent), SUM,
     .help = "The actor's cap on running jobs."},
    {"actor_saturation", SET_ACTOR_BACKLOG, FIELD_ID(ActorRow, saturation),
     .help = "Running jobs over the cap."},
    {"cron_fires", SET_CRON, FIELD_ID(ScheduleRow, fires_window), SUM, WINDOWED,
     .help = "Jobs that the actor's schedules enqueued in the window."},
    {"cron_cleared", SET_CRON, FIELD_ID(ScheduleRow, cleared_window), SUM, WINDOWED,
     .help = "Of those, the jobs that have finished."},
    {"cron_fires_prior", SET_CRON, FIELD_ID(ScheduleRow, fires_prior), SUM, WINDOWED,
     .help = "Jobs that they enqueued in the window before."},
    {"cron_cleared_prior", SET_CRON, FIELD_ID(ScheduleRow, cleared_prior), SUM, WINDOWED,
     .help = "Of those, the jobs that have finished."},
    {"cron_outstanding", SET_CRON, FIELD_ID(ScheduleRow, outstanding), SUM,
     .help = "Their unfinished jobs, of any age."},
    {"cron_runaway_trending", SET_CRON, FIELD_ID(ScheduleRow, runaway_trending), SUM, WINDOWED,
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
static Map values_by_label(const Listing *listing, const Metric *metric, const Column *name)
{
    const Column *column = column_at(listing->panel->table, metric->field);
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
    const RowSet *set = &row_sets[metric->set];
    if (!report_has(report, metric->set) || row_set_missing(set, report->snapshot))
        return;
    const Column *label =
        column_at(set->table, set->table == TABLE_QUEUES ? FIELD_QUEUE : FIELD_ACTOR);
    Listing listing = report_listing(report, panel_of(metric->set));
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
            add_sample(out, report, metric, label->id, entry->key, value);
            named++;
        } else {
            rest = isnan(rest) ? value : rest + value;
        }
    }
    if (metric->adds_up && !isnan(rest))
        add_sample(out, report, metric, label->id, OTHER, rest);
    map_free(&values);
    listing_free(&listing);
}

static void add_findings(Buffer *out, const Report *report)
{
    size_t counts[RULE_COUNT][SEVERITY_COUNT] = {0};
    Listing listing = report_listing(report, panel_of(SET_FINDINGS));
    EACH (const Row *const, row, listing.rows) {
        const FindingRow *finding = (const FindingRow *)*row;
        const Rule *kind = rule_named(finding->kind);
        if (kind && finding->muted != FLAG_YES)
            counts[rule_rank(kind)][finding->row.severity]++;
    }
    listing_free(&listing);
    add_heading(out, "findings",
                "Findings that are not muted. Absent for a rule that lacks its data.");
    bool has_untracked = has_untracked_schedule(report->snapshot);
    for (size_t kind = 0; kind < RULE_COUNT; kind++) {
        const Rule *info = rules[kind];
        bool is_whole = rule_is_judged(info, report->snapshot) &&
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
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (set->contract)
            buffer_printf(out, "taskqtop_row_set_readable{row_set=\"%s\"} %d\n", set->name,
                          !row_set_missing(set, report->snapshot));
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        add_metric(out, report, &METRICS[i]);
    add_findings(out, report);
}
