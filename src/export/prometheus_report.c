/* The series of each fleet, with bounded labels. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "export/exposition.h"
#include "export/metrics.h"
#include "rules/kinds.h"
#include "views/notes.h"

#define OTHER "_other_"

enum { MAX_LABEL_VALUES = 100, LONGEST_LABEL = 1000 };

typedef struct {
    double value;
    const char *state;
} Measure;

static Measure measure_of(const Listing *listing, const Metric *metric, const Row *row)
{
    const Column *column = column_at(listing->panel->table, metric->field);
    if (!panel_takes(listing->panel, row) || (metric->takes && !metric->takes(row)))
        return (Measure){.value = NAN};
    if (column_storage(column) == STORED_TEXT) {
        const char *state = FIELD_OF(const char *, column, row);
        return (Measure){.value = state ? 1 : NAN, .state = state};
    }
    if (column_reason(column, row) ||
        (column->kind == CELL_FLAG && FIELD_OF(Flag, column, row) == FLAG_UNKNOWN))
        return (Measure){.value = NAN};
    if (column->kind == CELL_FLAG)
        return (Measure){.value = FIELD_OF(Flag, column, row) == FLAG_YES};
    return (Measure){.value = FIELD_OF(double, column, row)};
}

/* A Measure for each label, keyed by its safe form so that no two series can share one. */
static Map measures_by_label(const Listing *listing, const Metric *metric, const Column *label)
{
    Map measures = {0};
    Buffer safe = {0};
    EACH (const Row *const, row, listing->rows) {
        Measure measure = measure_of(listing, metric, *row);
        const char *text = FIELD_OF(const char *, label, *row);
        if (!isfinite(measure.value) || !text)
            continue;
        buffer_truncate(&safe, 0);
        text_fit(&safe, text, LONGEST_LABEL, false);
        const Measure *known = map_find_text(&measures, buffer_text(&safe));
        if (known)
            measure.value =
                metric->adds_up ? known->value + measure.value : MAX(known->value, measure.value);
        *(Measure *)map_obtain_text(&measures, buffer_text(&safe), sizeof measure) = measure;
    }
    buffer_free(&safe);
    return measures;
}

static int compare_largest_first(const void *a, const void *b)
{
    const MapEntry *left = a;
    const MapEntry *right = b;
    double difference =
        ((const Measure *)right->record)->value - ((const Measure *)left->record)->value;
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(left->key, right->key);
}

static void add_measures(Exposition *out, const Report *report, const Metric *metric,
                         const Column *label, const Map *measures)
{
    const char *state_name = column_at(row_sets[metric->set].table, metric->field)->id;
    MetricLabel window = {"window",
                          metric->windowed ? window_names[report->snapshot->window] : NULL};
    Sample rest = {.name = metric->name,
                   .help = metric->help,
                   .labels = {{label->id, OTHER}, window},
                   .value = NAN};
    size_t named = 0;
    EACH (const MapEntry, entry, measures->entries) {
        const Measure *measure = entry->record;
        if (strcmp(entry->key, OTHER) == 0 || named++ >= MAX_LABEL_VALUES)
            rest.value = isnan(rest.value) ? measure->value : rest.value + measure->value;
        else
            exposition_add(
                out,
                &(Sample){.name = metric->name,
                          .help = metric->help,
                          .labels = {{label->id, entry->key}, window, {state_name, measure->state}},
                          .value = measure->value});
    }
    if (metric->adds_up)
        exposition_add(out, &rest);
}

static void add_metric(Exposition *out, const Report *report, const Metric *metric)
{
    const RowSet *set = &row_sets[metric->set];
    if (!report_has(report, metric->set) || row_set_missing(set, report->snapshot))
        return;
    bool is_by_queue =
        table_info[set->table].key_fields[0] == FIELD_QUEUE && set->table != TABLE_FAILURES;
    const Column *label = column_at(set->table, is_by_queue ? FIELD_QUEUE : FIELD_ACTOR);
    Listing listing = report_listing(report, panel_of(metric->set));
    Map measures = measures_by_label(&listing, metric, label);
    /* States have no largest, so they stay in the panel's order, which is worst first. */
    if (measures.entries.count > 0 && !((const Measure *)measures.entries.items->record)->state)
        qsort(measures.entries.items, measures.entries.count, sizeof(MapEntry),
              compare_largest_first);
    add_measures(out, report, metric, label, &measures);
    map_free(&measures);
    listing_free(&listing);
}

static void add_findings(Exposition *out, const Report *report)
{
    double counts[RULE_COUNT][SEVERITY_COUNT] = {0};
    Listing listing = report_listing(report, &findings_panel);
    EACH (const Row *const, row, listing.rows) {
        const FindingRow *finding = (const FindingRow *)*row;
        const Rule *rule = rule_named(finding->kind);
        if (rule && finding->muted != FLAG_YES)
            counts[rule_rank(rule)][finding->row.severity]++;
    }
    listing_free(&listing);
    bool has_untracked = has_untracked_schedule(report->snapshot);
    for (size_t rank = 0; rank < RULE_COUNT; rank++) {
        const Rule *rule = rules[rank];
        bool is_whole = rule_is_judged(rule, report->snapshot) &&
                        !(has_untracked && rule->needs & NEEDS(FIRES));
        for (Severity severity = SEVERITY_INFO; severity < SEVERITY_COUNT; severity++)
            if (is_whole || counts[rank][severity] > 0)
                exposition_add(
                    out,
                    &(Sample){
                        .name = "findings",
                        .help =
                            "Findings that are not muted. Absent for a rule that lacks its data.",
                        .labels = {{"kind", rule->name}, {"severity", severity_names[severity]}},
                        .value = counts[rank][severity]});
    }
    Health health = health_of(report->snapshot, report->scope);
    exposition_add(out, &(Sample){.name = "findings_muted",
                                  .help = "Findings that the configuration mutes.",
                                  .value = (double)health.muted});
    exposition_add(
        out,
        &(Sample){.name = "findings_complete",
                  .help = "0 if data is missing, so that the lack of a finding proves nothing.",
                  .value = !health.doubt});
}

static void add_fleet(Exposition *out, const Report *report)
{
    const FleetRow *fleet = snapshot_fleet(report->snapshot);
    exposition_add(out, &(Sample){.name = "snapshot_timestamp_seconds",
                                  .help = "The database's time of this snapshot.",
                                  .value = instant_to_unix(report->snapshot->taken_at)});
    if (fleet->standby == FLAG_YES)
        exposition_add(out, &(Sample){.name = "standby_lag_seconds",
                                      .help = "How far the standby's replay is behind.",
                                      .value = fleet->replay_lag_s});
    exposition_add(out, &(Sample){.name = "live_workers",
                                  .help = "Workers that have a recent heartbeat.",
                                  .value = fleet->live_workers});
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (set->contract)
            exposition_add(
                out,
                &(Sample){.name = "row_set_readable",
                          .help = "0 if the row set could not be read, so its series are absent.",
                          .labels = {{"row_set", set->name}},
                          .value = !row_set_missing(set, report->snapshot)});
    for (size_t i = 0; i < metric_count; i++)
        add_metric(out, report, &metrics[i]);
    add_findings(out, report);
}

static void add_availability(Exposition *out, const Report *report)
{
    exposition_add(
        out,
        &(Sample){.name = "up",
                  .help = "0 if the fleet has no current snapshot, so its other series are absent.",
                  .value = report->snapshot != NULL});
    if (report->has_age)
        exposition_add(out, &(Sample){.name = "snapshot_age_seconds",
                                      .help = "Since the last snapshot was read.",
                                      .value = report->age_s});
}

void reports_as_prometheus(Buffer *out, const Report *reports, size_t count)
{
    Exposition exposition = {0};
    for (const Report *report = reports; report < reports + count; report++) {
        exposition.fleet = report->fleet;
        if (report->snapshot)
            add_fleet(&exposition, report);
    }
    exposition_finish(&exposition, out);
}

void reports_as_availability(Buffer *out, const Report *reports, size_t count)
{
    Exposition exposition = {0};
    for (const Report *report = reports; report < reports + count; report++) {
        exposition.fleet = report->fleet;
        add_availability(&exposition, report);
    }
    exposition_finish(&exposition, out);
}
