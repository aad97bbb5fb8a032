#include "export/report.h"

#include "base/text.h"
#include "views/notes.h"

bool report_has(const Report *report, PanelId panel)
{
    return (report->view ? report->view->printed : all_printed_panels) & PANEL_BIT(panel);
}

Listing report_listing(const Report *report, PanelId panel)
{
    Selection selection = {.scope = report->scope};
    selection_sort_by(&selection, &panels[panel], report->sort);
    return listing_make(report->snapshot, &panels[panel], &selection);
}

const char *report_failure(const Report *report)
{
    const char *reason = NULL;
    for (PanelId id = 0; id < (report->view ? PANEL_COUNT : ROW_SET_COUNT); id++) {
        if (!report_has(report, id))
            continue;
        reason = why_missing(report->snapshot, panels[id].needs);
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
