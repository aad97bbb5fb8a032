#include "ui/incident_list.h"

#include <math.h>

#include "base/format.h"
#include "export/save.h"
#include "views/incidents.h"

/* A list that is on screen is made again after a step of the timeline, but no sooner than this. */
#define SOONEST_RELIST_S 120.0

static void ask(Board *board, bool is_report)
{
    IncidentList *list = &board->incidents;
    list->query = (IncidentQuery){.span = board->preferences.span,
                                  .window = board_window(board),
                                  .scope = board->preferences.scope,
                                  .is_report = is_report};
    list->awaited = ++board->serials;
    list->progress = 0;
    board_send(
        board,
        (Request){.kind = REQUEST_INCIDENTS, .incidents = list->query, .serial = list->awaited});
}

/* The present says which incidents are open, and its history spares the list a second reading. */
static bool has_whole_present(const Board *board)
{
    return board_present(board) && !board_present(board)->loading;
}

void incidents_want(Board *board, Page *page)
{
    (void)page;
    IncidentList *list = &board->incidents;
    if (board->preferences.is_replay || !has_whole_present(board) ||
        (list->awaited && list->query.is_report))
        return;
    Window window = board_window(board);
    double keep_s = MAX(seconds_between(0, timeline_step_of(window)), SOONEST_RELIST_S);
    bool is_current =
        list->awaited || (list->answer.serial > 0 && board->now < list->answered_at + keep_s);
    if (!is_current || list->query.window != window ||
        list->query.span.has_from != board->preferences.span.has_from)
        ask(board, false);
}

static void save(Board *board, const Lookup *answer)
{
    Report report = {.snapshot = answer->snapshot,
                     .fleet = board_has_siblings(board) ? board->name : NULL,
                     .scope = board->incidents.query.scope,
                     .ascii = board->preferences.ascii};
    Buffer message = {0};
    bool saved = answer->snapshot ? save_markdown(&report, &message)
                                  : fail(&message, "There is no report: %s", answer->text);
    board_tell(board, saved ? SEVERITY_NONE : SEVERITY_WARNING, "%s", buffer_text(&message));
    buffer_free(&message);
}

void incidents_adopt(Board *board)
{
    IncidentList *list = &board->incidents;
    const Lookup *answer = &board->latest.incidents;
    if (!list->awaited || answer->serial != list->awaited)
        return;
    list->progress = answer->progress;
    if (answer->is_loading) {
        if (list->query.is_report)
            board_tell(board, SEVERITY_NONE, "Writing the report: %.0f%%",
                       floor(100 * list->progress));
        return;
    }
    if (list->query.is_report)
        save(board, answer);
    board_unlist(board);
    snapshot_release(list->answer.snapshot);
    list->answer = *answer;
    snapshot_retain(answer->snapshot);
    list->awaited = 0;
    list->answered_at = board->now;
    board_settle(board);
}

void save_incident_report(Board *board, int index)
{
    (void)index;
    if (!has_whole_present(board)) {
        board_tell(board, SEVERITY_WARNING, "There is no report until the window has loaded.");
        return;
    }
    ask(board, true);
    board_tell(board, SEVERITY_NONE, "Writing the report.");
}

JobQuery board_incident_jobs(Board *board, Pick pick, Arena *arena)
{
    if (pick.row && pick.panel->table == TABLE_INCIDENTS)
        return jobs_of_incident((const IncidentRow *)pick.row, arena);
    return job_query_copy(&board_page(board)->incident, arena);
}
