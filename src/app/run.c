#include "app/run.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/print.h"
#include "app/screen.h"
#include "base/signals.h"
#include "base/text.h"
#include "export/report.h"
#include "source/poller.h"
#include "source/replayer.h"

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

/* If a source is stuck on a frozen server, the program ends here. */
static int consume(const Settings *settings, FleetSource *source, Buffer *error)
{
    Sources sources = {.items = &source, .count = 1};
    int status =
        (settings_print(settings) ? print_live : show_dashboard)(settings, &sources, error);
    if (!source->feed || feed_stop(source->feed))
        return status;
    announce_failure(settings, error);
    signals_finish();
    _exit(status);
}

static bool has_terminal(void)
{
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

static int run_replay(const Settings *settings, Buffer *error)
{
    Recording recording;
    int status = failure_status(settings);
    if (recording_open(&recording, settings->replay, error))
        status = settings_print(settings)
                     ? print_recording(settings, &recording, error)
                     : consume(settings, &(FleetSource){.run = replayer_run, .context = &recording},
                               error);
    recording_close(&recording);
    return status;
}

static int run_live(const Settings *settings, Buffer *error)
{
    RecorderSettings recording = {
        .path = settings->record, .limit_bytes = settings->size_limit, .write = snapshot_as_json};
    Recorder *recorder = settings->record ? recorder_open(&recording, error) : NULL;
    if (settings->record && !recorder)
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
        .recorder = recorder,
        .exact_limit = exact ? ALL_SAMPLES_EXACT : LIVE_EXACT_SAMPLES,
        .may_prompt = !settings->no_password && !settings->check &&
                      (!settings_print(settings) || has_terminal()),
    };
    int status = consume(settings, &(FleetSource){.run = poller_run, .context = &poller}, error);
    if (recorder && !recorder_close(recorder, error) && settings_print(settings) &&
        !settings->check)
        status = EXIT_FAILURE;
    return status;
}

int run(const Settings *settings, Buffer *error)
{
    return (settings->replay ? run_replay : run_live)(settings, error);
}
