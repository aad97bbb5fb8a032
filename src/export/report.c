#include "export/report.h"

#include "export/timeline_table.h"
#include "views/notes.h"

/* No screen shows the flows. A what-if in a replay needs them. */
static const Panel flows_panel = {.table = TABLE_ACTOR_LOADS, .sort = FIELD_QUEUE};

const Panel *panel_of(RowSetId set)
{
    static const Panel *const shown_by[SET_COUNT] = {
        [SET_QUEUES] = &queues_panel,
        [SET_WAIT] = &wait_panel,
        [SET_WAIT_BY_ACTOR] = &wait_by_actor_panel,
        [SET_IMBALANCE] = &balance_panel,
        [SET_ACTOR_BACKLOG] = &actors_panel,
        [SET_OVERPROVISIONING] = &provisioning_panel,
        [SET_WORKERS] = &workers_panel,
        [SET_DRAIN] = &drain_panel,
        [SET_CRON] = &cron_panel,
        [SET_FAILURES] = &failures_panel,
        [SET_ERRORS] = &errors_panel,
        [SET_RUNNING] = &running_panel,
        [SET_EVENTS] = &events_panel,
        [SET_CAPACITY] = &capacity_panel,
        [SET_OBJECTIVES] = &objectives_panel,
        [SET_SIZING] = &sizing_panel,
        [SET_FLOWS] = &flows_panel,
        [SET_FINDINGS] = &findings_panel,
        [SET_UNJUDGED] = &unjudged_panel,
    };
    return shown_by[set];
}

const Panel *report_panel(const Report *report)
{
    if (report->panel)
        return report->panel;
    if (report->is_one_job)
        return &jobs_panel;
    return report->view == &timeline_view ? &timeline_panel : view_panel(report->view);
}

bool report_is_one_table(const Report *report)
{
    return report->is_one_job || report->panel || report->view == &jobs_view ||
           report->view == &fleets_view || report->view == &incidents_view;
}

bool report_has(const Report *report, RowSetId set)
{
    return view_prints(report->view, panel_of(set));
}

Listing report_listing(const Report *report, const Panel *panel)
{
    Selection selection = {0};
    if (!report->is_one_job)
        selection.scope = report->scope;
    selection_sort_by(&selection, panel, report->sort);
    return listing_make(report->snapshot, panel, &selection);
}

const char *report_failure(const Report *report)
{
    if (!report->snapshot)
        return report->cause;
    if (report_is_one_table(report))
        return report->view == &jobs_view && report->snapshot->loading ? "the search is unfinished"
                                                                       : NULL;
    if (report->view == &timeline_view)
        return why_missing(report->snapshot, timeline_panel.needs);
    const char *reason = NULL;
    for (RowSetId set = 0; set < SET_COUNT; set++) {
        if (report->view ? !report_has(report, set) : !row_sets[set].contract)
            continue;
        reason = why_missing(report->snapshot, panel_of(set)->needs);
        if (!reason)
            return NULL;
    }
    return reason;
}
