#include "app/screen.h"

#include <poll.h>

#include "ui/dashboard.h"

static Preferences preferences;

static Feed *start(void *dashboard, const FleetSource *source, Buffer *error)
{
    return dashboard_add(dashboard, "fleet", &preferences, source->run, source->context, error);
}

static int prepare(void *dashboard, Alarm *alarm)
{
    alarm->deadline = dashboard_paint(dashboard);
    alarm->descriptor = dashboard_input(dashboard);
    alarm->events = POLLIN;
    return GO_ON;
}

static int wake(void *dashboard, bool has_input)
{
    return dashboard_take_keys(dashboard, has_input) ? GO_ON : EXIT_SUCCESS;
}

static int take_news(void *dashboard, size_t source)
{
    return dashboard_take_news(dashboard, source) ? GO_ON : EXIT_FAILURE;
}

int show_dashboard(const Settings *settings, Sources *sources, Buffer *error)
{
    static const ClientSteps steps = {
        .start = start, .prepare = prepare, .wake = wake, .take_news = take_news};
    preferences = (Preferences){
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
        .themes = &settings->themes,
    };
    Dashboard *dashboard = dashboard_open(&preferences, error);
    if (!dashboard)
        return EXIT_FAILURE;
    int status = loop_run(sources, &steps, dashboard, error);
    dashboard_close(dashboard, error);
    return status == GO_ON ? EXIT_FAILURE : status;
}
