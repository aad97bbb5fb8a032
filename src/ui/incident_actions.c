#include "ui/incident_actions.h"

#include "ui/incident_list.h"
#include "ui/pages/pages.h"
#include "views/incidents.h"

void incident_visit(Board *board, const IncidentRow *incident)
{
    Page page = finding_page_of(&(FindingRow){.row = {.key = incident->finding_key,
                                                      .queue = incident->row.queue,
                                                      .actor = incident->row.actor},
                                              .kind = incident->kind,
                                              .subject = incident->subject,
                                              .since = incident->began_at});
    page.incident = jobs_of_incident(incident, &page.arena);
    while (board->trail.count > 0)
        board_leave_page(board);
    board_open_page(board, page);
    board->incidents.visited_at = incident->began_at;
    /* The past cannot run every rule, so a finding that still holds is shown as it is now. */
    if (incident->open == FLAG_NO)
        board_visit(board, (Moment){MOMENT_INSTANT, incident->worst_at});
    else if (board->past.is_on)
        board_return(board);
}

void incident_step_back(Board *board)
{
    board_leave_page(board);
    if (board->trail.count == 0 && board->past.is_on)
        board_return(board);
}

void seek_incident(Board *board, int index)
{
    incidents_want(board, NULL);
    const Snapshot *list = board_incidents(board);
    if (!list) {
        board_tell(board, SEVERITY_NONE,
                   "The incidents are being read. i shows how far that has come.");
        return;
    }
    Listing listing =
        listing_make(list, &incidents_panel, &(Selection){.scope = board->preferences.scope});
    const IncidentRow *nearest = NULL;
    bool goes_on = step_of(index) < 0;
    Instant from = board->past.is_on ? board->past.at : INSTANT_FUTURE;
    from = board_is_at_incident(board) ? board->incidents.visited_at : from;
    /* They are listed newest first. */
    EACH (const Row *const, row, listing.rows) {
        const IncidentRow *incident = (const IncidentRow *)*row;
        if (goes_on ? incident->began_at > from : !nearest && incident->began_at < from)
            nearest = incident;
    }
    if (nearest)
        incident_visit(board, nearest);
    else
        board_tell(board, SEVERITY_NONE, "There is no %s incident in this span.",
                   goes_on ? "later" : "earlier");
    listing_free(&listing);
}

bool open_incident_jobs(Board *board)
{
    Arena arena = {0};
    JobQuery query = board_incident_jobs(board, page_pick(board_listed_page(board)), &arena);
    if (query.span.has_from) {
        board_open_page(board, jobs_page_for(&query, "incident"));
        board_page(board)->tab = &jobs_view;
    }
    arena_free(&arena);
    return query.span.has_from;
}
