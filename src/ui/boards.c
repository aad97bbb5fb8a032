#include "ui/boards.h"

#include "ui/incident_list.h"
#include "ui/navigation.h"
#include "views/fleets.h"

/* Many fleets post many times a second, and a silent one never does. */
#define SOONEST_RELIST_S 0.25
#define LATEST_RELIST_S 1.0

Boards *boards_new(const Preferences *preferences, double now)
{
    Boards *boards = allocate(1, sizeof *boards);
    boards->list = boards->current =
        board_new(&(Preferences){.view = &fleets_view,
                                 .sort = preferences->sort,
                                 .themes = preferences->themes,
                                 .window = preferences->window,
                                 .interval_s = preferences->interval_s},
                  now);
    boards->list->preferences = *preferences;
    boards->list->all = boards;
    return boards;
}

void boards_free(Boards *boards)
{
    EACH (Board *, fleet, boards->fleets)
        board_free(*fleet);
    ARRAY_FREE(boards->fleets);
    board_free(boards->list);
    free(boards);
}

Board *boards_add(Boards *boards, const char *name, const Preferences *preferences)
{
    Preferences own = *preferences;
    bool wants_list = own.view == &fleets_view;
    own.view = wants_list ? &overview_view : own.view;
    own.ascii = boards->list->preferences.ascii;
    own.wall = boards->list->preferences.wall;
    Board *fleet = board_new(&own, boards->list->now);
    fleet->all = boards;
    fleet->name = name;
    ARRAY_PUSH(boards->fleets, fleet);
    if (boards->fleets.count <= 2)
        boards->current = wants_list || boards->fleets.count > 1 ? boards->list : fleet;
    if (own.sort && !any_panel_sorts_by(NULL, own.sort))
        board_tell(boards->current, SEVERITY_WARNING,
                   "The configured sort names no column, so the usual order is kept.");
    boards->relist_at = 0;
    return fleet;
}

void boards_adopt_state(Boards *boards, Board *fleet)
{
    board_adopt_state(fleet);
    incidents_adopt(fleet);
    boards->relist_at = MIN(boards->relist_at, boards->listed_at + SOONEST_RELIST_S);
}

static FleetState state_of(const Board *board)
{
    Status status = board_present_status(board);
    FleetState state = {.name = board->name,
                        .snapshot = board_present(board),
                        .scope = board->preferences.scope,
                        .cause = board_cause(board)};
    if (status != STATUS_LIVE && status != STATUS_REPLAY)
        state.state = status_word(status);
    if (board->mode == MODE_PASSWORD) {
        state.state = status_word(STATUS_DISCONNECTED);
        state.cause = "it needs a password";
    }
    return state;
}

static void list_fleets(Boards *boards, double now)
{
    Board *list = boards->list;
    Snapshot *all = snapshot_new();
    all->window = list->source_options.window;
    EACH (Board *, fleet, boards->fleets) {
        FleetState state = state_of(*fleet);
        if (!(*fleet)->latest.is_dropped)
            fleets_add(all, &state);
    }
    board_unlist(list);
    source_state_free(&list->shown);
    list->shown = (SourceState){.refreshes = 1, .read_at = now, .interval_s = LATEST_RELIST_S};
    list->shown.snapshots[all->window] = all;
    boards->listed_at = now;
    boards->relist_at = now + LATEST_RELIST_S;
}

double boards_tick(Boards *boards, double now)
{
    Board *list = boards->list;
    bool shows_list = boards->current == list;
    double next = INFINITY;
    EACH (Board *, fleet, boards->fleets) {
        double change = board_tick(*fleet, now);
        next = *fleet == boards->current ? change : next;
    }
    if (!shows_list && boards->fleets.count == 1)
        return next;
    if (now >= boards->relist_at)
        list_fleets(boards, now);
    double change = board_tick(list, now);
    return MIN(shows_list ? change : next, boards->relist_at);
}
