/* A snapshot, written out for people or for other programs. */
#pragma once

#include "record/row_sets.h"
#include "views/health.h"
#include "views/listing.h"
#include "views/view.h"

typedef struct {
    const Snapshot *snapshot;
    const View *view; /* NULL for all panels */
    Scope scope;
    const char *sort;
    bool ascii;
    const char *warning; /* why the snapshot is not current, for the text; or NULL */
} Report;

typedef void ReportWriter(Buffer *out, const Report *report);

ReportWriter report_as_text;
/* One line. */
ReportWriter report_as_json;
/* The report needs a view. */
ReportWriter report_as_csv;
ReportWriter report_as_csv_without_header;
ReportWriter report_as_prometheus;
/* A monitoring plugin's output. */
ReportWriter report_as_check;

/* All of it, as a recording keeps it. */
void snapshot_as_json(Buffer *out, const Snapshot *snapshot);

/* The panel that selects and orders a set's rows. */
const Panel *panel_of(RowSetId set);
/* The set that a view's CSV holds. */
const RowSet *row_set_of(const View *view);
bool report_has(const Report *report, RowSetId set);
Listing report_listing(const Report *report, const Panel *panel);
/* Why nothing that was asked for could be read, or NULL. */
const char *report_failure(const Report *report);
/* 0 ok, 1 warning, 2 critical, 3 unknown. */
int report_check_status(const Report *report);
