#include "app/screen.h"

#include <poll.h>

#include "app/printer.h"
#include "ui/dashboard.h"

typedef struct {
    Dashboard *dashboard;
    const Sources *sources;
    bool has_checked_what_ifs;
    Buffer *error;
} Screen;

static Preferences preferences_of(const Settings *settings)
{
    return (Preferences){
        .view = settings->view ? settings->view : &overview_view,
        .window = settings->window,
        .interval_s = settings->interval_s,
        .scope = settings->scope,
        .sort = settings->sort,
        .wall = settings->wall,
        .bell = settings->bell,
        .ascii = settings->ascii,
        .mouse = settings->mouse,
        .is_replay = settings->replay != NULL,
        .what_ifs = settings->what_ifs,
        .at = settings->has_at && !settings->replay ? &settings->at : NULL,
        .job = settings->job,
        .search = settings->search,
        .where = settings->where,
        .span = settings->span,
        .by = settings->by,
        .explain = settings->explain,
        .admin_url = settings->admin_url,
        .themes = &settings->themes,
    };
}

static void start(void *client, const FleetSource *source)
{
    const Screen *screen = client;
    Preferences preferences = preferences_of(source->settings);
    dashboard_add(screen->dashboard, source->name, &preferences, source->feed);
}

static int prepare(void *client, Alarm *alarm)
{
    const Screen *screen = client;
    alarm->deadline = dashboard_paint(screen->dashboard);
    alarm->descriptor = dashboard_input(screen->dashboard);
    alarm->events = POLLIN;
    return GO_ON;
}

static int wake(void *client, bool has_input)
{
    const Screen *screen = client;
    return dashboard_take_keys(screen->dashboard, has_input) ? GO_ON : EXIT_SUCCESS;
}

/* Only the first whole snapshot can show that a name was mistyped. */
static bool what_ifs_apply(Screen *screen, const FleetSource *source)
{
    for (Window window = 0; window < WINDOW_COUNT && !screen->has_checked_what_ifs; window++) {
        const Snapshot *snapshot = source->state.snapshots[window];
        screen->has_checked_what_ifs = snapshot && !snapshot_missing(snapshot);
        if (screen->has_checked_what_ifs)
            return check_what_ifs(source->settings, snapshot, screen->error);
    }
    return true;
}

static int take_state(void *client, size_t index)
{
    Screen *screen = client;
    const FleetSource *source = screen->sources->list.items[index];
    if (!what_ifs_apply(screen, source))
        return EXIT_USAGE;
    return dashboard_take_state(screen->dashboard, index, &source->state) ? GO_ON : EXIT_FAILURE;
}

int show_dashboard(const Settings *settings, Sources *sources, Buffer *error)
{
    static const ClientSteps steps = {
        .start = start, .prepare = prepare, .wake = wake, .take_state = take_state};
    Preferences preferences = preferences_of(settings);
    Screen screen = {
        .dashboard = dashboard_open(&preferences, error), .sources = sources, .error = error};
    if (!screen.dashboard)
        return EXIT_FAILURE;
    int status = loop_run(sources, &steps, &screen);
    dashboard_close(screen.dashboard, error);
    return status == GO_ON ? EXIT_FAILURE : status;
}
