#include "views/verdict.h"

#include <string.h>

#include "base/text.h"

/* Its kind's place in the panel's list, or MAX_VERDICTS. */
static size_t place_of(const Panel *panel, const FindingRow *finding)
{
    for (size_t i = 0; i < MAX_VERDICTS && panel->verdicts[i]; i++)
        if (text_equal(panel->verdicts[i]->name, finding->kind))
            return i;
    return MAX_VERDICTS;
}

static void keep_worst(Map *verdicts, const Panel *panel, const char *queue,
                       const FindingRow *finding)
{
    const FindingRow **worst = map_obtain_text(verdicts, queue, sizeof(const FindingRow *));
    if (!*worst || finding->row.severity > (*worst)->row.severity ||
        (finding->row.severity == (*worst)->row.severity &&
         place_of(panel, finding) < place_of(panel, *worst)))
        *worst = finding;
}

/* The finding that stands for this one in the panel, or NULL. */
static const FindingRow *verdict_for(const Snapshot *snapshot, const Panel *panel,
                                     const FindingRow *finding)
{
    if (finding->muted == FLAG_YES || !finding_marks_rows(snapshot, finding))
        return NULL;
    if (panel->marks_causes)
        return snapshot_find(snapshot, TABLE_FINDINGS,
                             finding->cause ? finding->cause : finding->row.key);
    return place_of(panel, finding) < MAX_VERDICTS ? finding : NULL;
}

Map verdicts_of(const Snapshot *snapshot, const Panel *panel)
{
    Map verdicts = {0};
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        const FindingRow *verdict = verdict_for(snapshot, panel, finding);
        if (!verdict)
            continue;
        EACH (const char *const, queue, finding->queues)
            if (*queue)
                keep_worst(&verdicts, panel, *queue, verdict);
        if (finding->queues.count == 0 && finding->row.queue)
            keep_worst(&verdicts, panel, finding->row.queue, verdict);
    }
    return verdicts;
}

/* A burst is the one mark of a queue that no finding stands behind. */
static bool is_burst(const Row *row)
{
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (text_equal(rules[i]->mark, row->mark))
            return false;
    return row->severity == SEVERITY_INFO;
}

const Row *with_verdict(const Row *row, const Panel *panel, const Map *verdicts, Arena *arena)
{
    if (!panel->verdicts[0] && !panel->marks_causes)
        return row;
    const FindingRow *const *verdict = map_find_text(verdicts, row->queue);
    /* A cause renames the row's own state, and never gives it one. */
    if (panel->marks_causes && !(row->mark && verdict && (*verdict)->row.mark &&
                                 (*verdict)->row.severity >= row->severity))
        return row;
    if (!verdict && (!row->mark || (panel->marks_bursts && is_burst(row))))
        return row;
    size_t size = table_info[panel->table].row_size;
    Row *copy = memcpy(arena_allocate(arena, size), row, size);
    copy->mark = verdict ? (*verdict)->row.mark : NULL;
    if (!panel->marks_causes)
        copy->severity = verdict ? (*verdict)->row.severity : SEVERITY_NONE;
    return copy;
}
