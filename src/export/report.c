#include "export/report.h"

#include "base/text.h"
#include "views/notes.h"

const Panel *panel_of(RowSetId set)
{
    static const Panel *const shown_by[SET_COUNT] = {
        [SET_QUEUES] = &panels[PANEL_QUEUES],
        [SET_WAIT] = &panels[PANEL_WAIT],
        [SET_WAIT_BY_ACTOR] = &panels[PANEL_WAIT_BY_ACTOR],
        [SET_IMBALANCE] = &panels[PANEL_BALANCE],
        [SET_ACTOR_BACKLOG] = &panels[PANEL_ACTORS],
        [SET_OVERPROVISIONING] = &panels[PANEL_PROVISIONING],
        [SET_WORKERS] = &panels[PANEL_WORKERS],
        [SET_DRAIN] = &panels[PANEL_DRAIN],
        [SET_CRON] = &panels[PANEL_CRON],
        [SET_FAILURES] = &panels[PANEL_FAILURES],
        [SET_ERRORS] = &panels[PANEL_ERRORS],
        [SET_RUNNING] = &panels[PANEL_RUNNING],
        [SET_EVENTS] = &panels[PANEL_EVENTS],
        [SET_FINDINGS] = &panels[PANEL_FINDINGS],
    };
    return shown_by[set];
}

const RowSet *row_set_of(const View *view)
{
    for (RowSetId set = 0; set < SET_COUNT; set++)
        if (panel_of(set) == &panels[view->panel])
            return &row_sets[set];
    return NULL;
}

bool report_has(const Report *report, RowSetId set)
{
    return !report->view || report->view->printed & PANEL_BIT(panel_of(set) - panels);
}

Listing report_listing(const Report *report, const Panel *panel)
{
    Selection selection = {.scope = report->scope};
    selection_sort_by(&selection, panel, report->sort);
    return listing_make(report->snapshot, panel, &selection);
}

const char *report_failure(const Report *report)
{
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

int report_check_status(const Report *report)
{
    static const char *const words[] = {"OK", "WARNING", "CRITICAL", "UNKNOWN"};
    Health health = health_of(report->snapshot, report->scope);
    return text_choice(health_word(&health), words, COUNT_OF(words));
}
