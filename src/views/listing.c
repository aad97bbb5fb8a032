#include "views/listing.h"

#include <string.h>

#include "base/text.h"
#include "model/incident.h"
#include "views/cell.h"
#include "views/sort.h"
#include "views/verdict.h"

typedef struct {
    const Listing *listing;
    const Selection *selection;
    ColumnList columns;
    Map actor_queues; /* where the selected actors are routed, or have run */
} Chooser;

static void find_actor_queues(Chooser *chooser)
{
    static const TableId tables[] = {TABLE_ACTORS, TABLE_FAILURES};
    Texts patterns = chooser->selection->scope.actors;
    for (size_t i = 0; patterns.count > 0 && i < COUNT_OF(tables); i++)
        EACH_ROW (const Row, row, chooser->listing->snapshot, tables[i])
            if (row->queue && patterns_match(patterns, row->actor))
                map_obtain_text(&chooser->actor_queues, row->queue, 1);
}

static bool queue_is_selected(const Chooser *chooser, const Row *row, const char *queue)
{
    const Selection *selection = chooser->selection;
    return (!selection->queue || text_equal(selection->queue, queue)) &&
           patterns_match(selection->scope.queues, queue) &&
           (selection->scope.actors.count == 0 ||
            (row->actor ? patterns_match(selection->scope.actors, row->actor)
                        : map_find_text(&chooser->actor_queues, queue) != NULL));
}

static bool is_in_scope(const Chooser *chooser, const Row *row)
{
    const Snapshot *snapshot = chooser->listing->snapshot;
    const Selection *selection = chooser->selection;
    TableId table = chooser->listing->panel->table;
    const WorkerRow *worker = table == TABLE_WORKERS ? (const WorkerRow *)row : NULL;
    if (table == TABLE_FINDINGS && !row->queue && !row->actor)
        worker = snapshot_find(snapshot, TABLE_WORKERS, ((const FindingRow *)row)->subject_id);
    if (selection->worker_id && table == TABLE_RUNNING)
        return text_equal(selection->worker_id, ((const RunningRow *)row)->worker_id);
    if (selection->worker_id)
        return worker && text_equal(selection->worker_id, worker->worker_id);
    if (selection->actor)
        return text_equal(selection->actor, row->actor);
    /* What concerns the whole fleet concerns each part of it. */
    if (!worker && !row->queue && !row->actor)
        return true;
    Texts queues = table == TABLE_FINDINGS ? ((const FindingRow *)row)->queues : (Texts){0};
    queues = table == TABLE_INCIDENTS ? ((const IncidentRow *)row)->queues : queues;
    queues = worker ? worker->queues : queues;
    for (size_t i = 0; i < queues.count; i++)
        if (queue_is_selected(chooser, row, queues.items[i]))
            return true;
    return queue_is_selected(chooser, row, row->queue);
}

bool panel_takes(const Panel *panel, const Row *row)
{
    return (row->memberships & panel->membership) == panel->membership;
}

static bool belongs(const Chooser *chooser, const Row *row)
{
    const Listing *listing = chooser->listing;
    if (listing->panel->is_folded) {
        const FindingRow *finding = (const FindingRow *)row;
        const Row *cause = snapshot_find(listing->snapshot, TABLE_FINDINGS, finding->cause);
        return finding->muted != FLAG_YES && !(cause && is_in_scope(chooser, cause));
    }
    if (listing->panel->takes && !listing->panel->takes(row))
        return false;
    /* Without all its inputs, who belongs is unknown. A marked row is never hidden either. */
    return panel_takes(listing->panel, row) || row->mark ||
           (listing->panel->needs & snapshot_missing(listing->snapshot));
}

static bool has_text(const Column *column, const Row *row, const char *part)
{
    const char *text = column_reason(column, row);
    if (column->kind == CELL_LIST) {
        const Texts *list = column_field(column, row);
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i] && text_contains_ignoring_case(list->items[i], part))
                return true;
    }
    if (column->kind == CELL_NUMERAL && *part >= '0' && *part <= '9')
        return strstr(cell_format_number(column->kind, FIELD_OF(double, column, row)).text, part);
    if (column->kind == CELL_SEVERITY)
        text = severity_names[row->severity];
    else if (column_storage(column) == STORED_TEXT)
        text = FIELD_OF(const char *, column, row);
    return text && text_contains_ignoring_case(text, part);
}

static bool passes_filter(const Chooser *chooser, const Row *row)
{
    const char *filter = chooser->selection->filter;
    if (chooser->selection->only_marked && row->severity == SEVERITY_NONE)
        return false;
    for (size_t i = 0; filter && *filter && i < chooser->columns.count; i++)
        if (has_text(chooser->columns.items[i], row, filter))
            return true;
    return !filter || !*filter;
}

Listing listing_make(const Snapshot *snapshot, const Panel *panel, const Selection *selection)
{
    Listing listing = {.snapshot = snapshot, .panel = panel};
    listing.is_scoped = !scope_is_whole(selection->scope);
    listing.sort = selection->sort ? selection->sort : column_at(panel->table, panel->sort);
    listing.downwards = listing.sort && cell_sorts_downwards(listing.sort) != selection->inverted;
    Chooser chooser = {
        .listing = &listing,
        .selection = selection,
        .columns = panel_columns(panel),
    };
    find_actor_queues(&chooser);
    Map verdicts = verdicts_of(snapshot, panel);
    EACH_ROW (const Row, stored, snapshot, panel->table) {
        const Row *row = selection->own_verdict
                             ? with_verdict(stored, panel, &verdicts, &listing.arena)
                             : stored;
        if (!belongs(&chooser, row) || !is_in_scope(&chooser, row))
            continue;
        listing.unfiltered++;
        if (passes_filter(&chooser, row))
            ARRAY_PUSH(listing.unsorted, row);
    }
    sort_listing(&listing);
    map_free(&chooser.actor_queues);
    map_free(&verdicts);
    return listing;
}

void listing_free(Listing *listing)
{
    ARRAY_FREE(listing->rows);
    ARRAY_FREE(listing->unsorted);
    arena_free(&listing->arena);
}

bool selection_sort_by(Selection *selection, const Panel *panel, const char *name)
{
    bool inverted = name && *name == '-';
    selection->sort = name ? panel_column(panel, name + inverted) : NULL;
    selection->inverted = inverted && selection->sort;
    return selection->sort != NULL;
}
