/* A snapshot, written out for people or for other programs. */
#pragma once

#include "rules/kinds.h"
#include "views/health.h"
#include "views/listing.h"

/* A later release may add to the JSON, but changes what is there only with a new number. */
enum { JSON_FORMAT = 1, CONTRACT_VERSION = 1 };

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

bool report_has(const Report *report, PanelId panel);
Listing report_listing(const Report *report, PanelId panel);
/* Why nothing that was asked for could be read, or NULL. */
const char *report_failure(const Report *report);
/* 0 ok, 1 warning, 2 critical, 3 unknown. */
int report_check_status(const Report *report);
