/* A snapshot, written out for people or for other programs. */
#pragma once

#include "model/exploration.h"
#include "record/row_sets.h"
#include "views/health.h"
#include "views/listing.h"
#include "views/view.h"

/* It borrows all that it points to. */
typedef struct {
    Snapshot *snapshot; /* NULL for one of several fleets that could not be read */
    const char *cause;  /* of that */
    const char *fleet;  /* its name, only if there are several */
    const View *view;   /* NULL for all panels */
    bool is_one_job;
    const Panel *panel;             /* of groups or explanations, or NULL */
    const Exploration *exploration; /* that those answer */
    Scope scope;
    const char *sort;
    Texts what_ifs; /* that its capacity supposes */
    bool ascii;
    const char *warning; /* why the snapshot is not current, for the text; or NULL */
    bool has_age;
    double age_s;
} Report;

typedef void ReportWriter(Buffer *out, const Report *report);

ReportWriter report_as_text;
/* Of a list of incidents that was made for a report. */
ReportWriter report_as_markdown;
/* One line. */
ReportWriter report_as_json;
/* The report needs a view or a job, and a snapshot. */
ReportWriter report_as_csv;
ReportWriter report_as_csv_without_header;
/* All of it, as a recording keeps it. */
void snapshot_as_json(Buffer *out, Snapshot *snapshot);

/* Prometheus's text format: the series of the fleets that have a snapshot, and which those are. */
void reports_as_prometheus(Buffer *out, const Report *reports, size_t count);
void incidents_as_prometheus(Buffer *out, const Report *reports, size_t count);
void reports_as_availability(Buffer *out, const Report *reports, size_t count);
/* A monitoring plugin's output. Returns its status: 0 ok, 1 warning, 2 critical or 3 unknown. */
int reports_as_check(Buffer *out, const Report *reports, size_t count);

/* The panel that selects and orders a set's rows. */
const Panel *panel_of(RowSetId set);
/* The one that its CSV holds. */
const Panel *report_panel(const Report *report);
/* Whether its snapshot holds jobs or fleets, in place of a fleet's tables. */
bool report_is_one_table(const Report *report);
bool report_has(const Report *report, RowSetId set);
Listing report_listing(const Report *report, const Panel *panel);
/* Why nothing that was asked for could be read, or NULL. */
const char *report_failure(const Report *report);
