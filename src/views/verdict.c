#include "views/verdict.h"

#include <string.h>

#include "base/text.h"

static bool is_verdict(const Panel *panel, const FindingRow *finding)
{
    for (size_t i = 0; i < MAX_VERDICTS && panel->verdicts[i]; i++)
        if (text_equal(panel->verdicts[i]->name, finding->kind))
            return finding->muted != FLAG_YES;
    return false;
}

static void keep_worst(Map *verdicts, const char *queue, const FindingRow *finding)
{
    const FindingRow **worst = map_obtain_text(verdicts, queue, sizeof(const FindingRow *));
    if (!*worst || finding->row.severity > (*worst)->row.severity)
        *worst = finding;
}

Map verdicts_of(const Snapshot *snapshot, const Panel *panel)
{
    Map verdicts = {0};
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (!is_verdict(panel, finding))
            continue;
        EACH (const char *const, queue, finding->queues)
            if (*queue)
                keep_worst(&verdicts, *queue, finding);
        if (finding->queues.count == 0 && finding->row.queue)
            keep_worst(&verdicts, finding->row.queue, finding);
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
    if (!panel->verdicts[0])
        return row;
    const FindingRow *const *verdict = map_find_text(verdicts, row->queue);
    if (!verdict && (!row->mark || (panel->marks_bursts && is_burst(row))))
        return row;
    size_t size = table_info[panel->table].row_size;
    Row *copy = memcpy(arena_allocate(arena, size), row, size);
    copy->mark = verdict ? (*verdict)->row.mark : NULL;
    copy->severity = verdict ? (*verdict)->row.severity : SEVERITY_NONE;
    return copy;
}
