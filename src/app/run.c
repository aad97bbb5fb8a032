#include "app/run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/text.h"
#include "source/replayer.h"
#include "ui/dashboard.h"

void announce_failure(const Settings *settings, const Buffer *error)
{
    if (error->size == 0)
        return;
    if (!settings->check) {
        complain("%s", buffer_text(error));
        return;
    }
    Buffer safe = {0};
    text_fit(&safe, buffer_text(error), TEXT_UNLIMITED, settings->ascii);
    printf("TASKQ UNKNOWN - %s\n", buffer_text(&safe));
    fflush(stdout);
    buffer_free(&safe);
}

int finish_feed(Feed *feed, int status, const Settings *settings, const Buffer *error)
{
    if (!feed || feed_stop(feed))
        return status;
    announce_failure(settings, error);
    signals_finish();
    _exit(status);
}

static int failure_status(const Settings *settings)
{
    return settings->check ? EXIT_UNKNOWN : EXIT_FAILURE;
}

static bool prints(const Settings *settings)
{
    return settings->once || settings->batch || settings->check;
}

static int show_dashboard(const Settings *settings, FeedSource *source, void *context,
                          Buffer *error)
{
    Preferences preferences = {
        .view = settings->view ? settings->view : &views[VIEW_OVERVIEW],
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
    Feed *feed = NULL;
    bool shown = dashboard_run(&preferences, source, context, &feed, error);
    return finish_feed(feed, shown ? EXIT_SUCCESS : EXIT_FAILURE, settings, error);
}

static int run_replay(const Settings *settings, Buffer *error)
{
    Recording recording;
    int status = failure_status(settings);
    if (recording_open(&recording, settings->replay, error))
        status = prints(settings) ? print_recording(settings, &recording, error)
                                  : show_dashboard(settings, replayer_run, &recording, error);
    recording_close(&recording);
    return status;
}

static int run_live(const Settings *settings, Buffer *error)
{
    Recorder recorder;
    if (settings->record && !recorder_open(&recorder, settings->record, error))
        return failure_status(settings);
    bool exact = settings->once || settings->check;
    PollerSettings poller = {
        .ledger =
            {
                .target = &settings->target,
                .schema = settings->schema,
                .timeout_s = settings->timeout_s,
                .small_archive_pages = exact ? SMALL_ARCHIVE_PAGES_ONCE : SMALL_ARCHIVE_PAGES,
            },
        .policy = &settings->policy,
        .recorder = settings->record ? &recorder : NULL,
        .exact_limit = exact ? ALL_SAMPLES_EXACT : LIVE_EXACT_SAMPLES,
        .may_prompt = !settings->no_password,
    };
    int status = prints(settings) ? print_live(settings, &poller, error)
                                  : show_dashboard(settings, poller_run, &poller, error);
    if (settings->record)
        recorder_close(&recorder);
    return status;
}

int run(const Settings *settings, Buffer *error)
{
    return (settings->replay ? run_replay : run_live)(settings, error);
}
