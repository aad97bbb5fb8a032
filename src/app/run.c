#include "app/run.h"

#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

#include "app/print_live.h"
#include "app/replay.h"
#include "app/screen.h"
#include "app/serve.h"
#include "base/signals.h"
#include "base/text.h"
#include "export/report.h"
#include "source/replayer.h"

#define UNKNOWN_START "TASKQ UNKNOWN - "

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
    printf(UNKNOWN_START "%s\n", buffer_text(&safe));
    fflush(stdout);
    buffer_free(&safe);
}

void run_finish(const Settings *settings)
{
    /* A signal is how a server is meant to end. */
    if (!settings->serve.port)
        signals_finish();
}

static int consume(const Settings *settings, Sources *sources, Buffer *error)
{
#ifndef WITHOUT_SERVE
    if (settings->serve.port)
        return serve(settings, sources, error);
#endif
    return (settings_print(settings) ? print_live : show_dashboard)(settings, sources, error);
}

/* A source that is stuck on a frozen server still uses its memory, so nothing may be freed. */
static void leave_at_once(const Settings *settings, int status, const Buffer *error)
{
    announce_failure(settings, error);
    run_finish(settings);
    _exit(status);
}

static int run_replay(const Settings *settings, Sources *sources, Buffer *error)
{
    Recording recording;
    int status = failure_status(settings);
    if (replay_open(settings, &recording, error)) {
        sources_add_replay(sources, settings, replayer_run, &recording);
        status = settings_print(settings) ? replay_print(settings, &recording, error)
                                          : show_dashboard(settings, sources, error);
    }
    if (!sources_stop(sources))
        leave_at_once(settings, status, error);
    recording_close(&recording);
    return status;
}

static int run_live(const Plan *plan, Sources *sources, Buffer *error)
{
    const Settings *settings = plan->fleets.items;
    RecorderSettings recording = {
        .path = settings->record, .limit_bytes = settings->size_limit, .write = snapshot_as_json};
    Recorder *recorder = settings->record ? recorder_open(&recording, error) : NULL;
    if (settings->record && !recorder)
        return failure_status(settings);
    sources_add_live(sources, plan, recorder);
    int status = consume(settings, sources, error);
    bool have_stopped = sources_stop(sources);
    Buffer loss = {0};
    bool is_recorded = !recorder || recorder_finish(recorder, &loss);
    if (!is_recorded)
        complain("%s", buffer_text(&loss));
    buffer_free(&loss);
    if (!is_recorded && status == EXIT_SUCCESS && (settings->once || settings->batch) &&
        !settings->check)
        status = EXIT_FAILURE;
    if (!have_stopped || !is_recorded)
        leave_at_once(settings, status, error);
    recorder_free(recorder);
    return status;
}

static void *allocate_for_json(size_t size)
{
    return reallocate(NULL, 1, size);
}

static void prepare_for_lack_of_memory(const Settings *settings)
{
    /* Left to itself, jansson would leave members out. */
    json_set_alloc_funcs(allocate_for_json, free);
    if (settings->check)
        memory_exit_when_out(STDOUT_FILENO, UNKNOWN_START "out of memory\n", EXIT_UNKNOWN);
    else if (settings_print(settings) || settings->serve.port)
        memory_exit_when_out(STDERR_FILENO, "taskq-top: out of memory\n", EXIT_FAILURE);
}

int run(const Plan *plan, Buffer *error)
{
    const Settings *settings = plan->fleets.items;
    prepare_for_lack_of_memory(settings);
    Sources sources = {0};
    if (!sources_open(&sources, error))
        return failure_status(settings);
    return settings->replay ? run_replay(settings, &sources, error)
                            : run_live(plan, &sources, error);
}
