/* --check: one line for a monitoring system, and the findings under it. */
#include "export/report.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "export/text_parts.h"

enum { LONGEST_SUMMARY = 900 };

/* Best first. What is known to be critical outranks what is not known. */
enum { RANK_OK, RANK_WARNING, RANK_UNKNOWN, RANK_CRITICAL, RANK_COUNT };
static const char *const WORDS[RANK_COUNT] = {"OK", "WARNING", "UNKNOWN", "CRITICAL"};
static const int STATUSES[RANK_COUNT] = {0, 1, 3, 2};

typedef struct {
    int worst;
    Health total;
    size_t fleets_ok;
    Buffer summary;
    Buffer details;
} Check;

static int rank_of(const Report *report)
{
    if (!report->snapshot)
        return RANK_UNKNOWN;
    Health health = health_of(report->snapshot, report->scope);
    return text_choice(health_word(&health), WORDS, RANK_COUNT);
}

static void add_fleet(Check *check, const Report *report, int rank)
{
    check->worst = MAX(check->worst, rank);
    Buffer verdict = {0};
    if (report->fleet)
        buffer_printf(&verdict, "%s: ", report->fleet);
    Health health = report->snapshot ? health_of(report->snapshot, report->scope) : (Health){0};
    if (report->snapshot)
        health_describe(&health, &verdict);
    else
        buffer_add(&verdict, report->cause);
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        check->total.by_severity[severity] += health.by_severity[severity];
    check->total.muted += health.muted;
    if (report->fleet && rank == RANK_OK)
        check->fleets_ok++;
    else
        buffer_join(&check->summary, "; ", buffer_text(&verdict));
    if (report->fleet) {
        buffer_replace(&verdict, "== %s %s ==", WORDS[rank], buffer_text(&verdict));
        end_line(&check->details, &verdict, report->ascii);
    }
    buffer_free(&verdict);
    if (report->snapshot)
        add_findings(&check->details, report);
}

/* A plugin's performance data starts at a bar, so names must bring none. */
static void replace_bars(Buffer *text)
{
    for (char *bar = text->bytes; bar && (bar = strchr(bar, '|'));)
        *bar = '/';
}

int reports_as_check(Buffer *out, const Report *reports, size_t count)
{
    Check check = {0};
    for (int rank = RANK_CRITICAL; rank >= RANK_OK; rank--)
        for (size_t i = 0; i < count; i++)
            if (rank_of(&reports[i]) == rank)
                add_fleet(&check, &reports[i], rank);
    if (check.fleets_ok > 0)
        buffer_join(
            &check.summary, "; ",
            label_printf("%s ok", format_quantity((double)check.fleets_ok, "fleet").text).text);
    replace_bars(&check.summary);
    replace_bars(&check.details);
    buffer_printf(out, "TASKQ %s - ", WORDS[check.worst]);
    text_fit(out, buffer_text(&check.summary), LONGEST_SUMMARY, reports->ascii);
    const size_t *counts = check.total.by_severity;
    buffer_printf(out, " | critical=%zu warning=%zu info=%zu muted=%zu\n%s",
                  counts[SEVERITY_CRITICAL], counts[SEVERITY_WARNING], counts[SEVERITY_INFO],
                  check.total.muted, buffer_text(&check.details));
    buffer_free(&check.summary);
    buffer_free(&check.details);
    return STATUSES[check.worst];
}
