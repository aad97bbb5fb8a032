#include "record/recorder.h"

#include <math.h>
#include <string.h>

#include "base/thread.h"
#include "record/record_file.h"

enum { MAX_WAITING = 16 };

/* At exit, a write that has taken this long counts as blocked. */
#define PATIENCE_S 2.0

struct Recorder {
    pthread_t thread;
    RecordFile file;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    Snapshot *waiting[MAX_WAITING];
    size_t waiting_count;
    bool is_closing;
    bool has_finished;
    Buffer trouble;
};

static void *store_all(void *argument)
{
    Recorder *recorder = argument;
    pthread_mutex_lock(&recorder->mutex);
    while (recorder->waiting_count > 0 || !recorder->is_closing) {
        if (recorder->waiting_count == 0) {
            pthread_cond_wait(&recorder->changed, &recorder->mutex);
            continue;
        }
        Snapshot *snapshot = recorder->waiting[0];
        memmove(recorder->waiting, recorder->waiting + 1,
                --recorder->waiting_count * sizeof(Snapshot *));
        pthread_mutex_unlock(&recorder->mutex);
        Buffer trouble = {0};
        record_file_append(&recorder->file, snapshot, &trouble);
        snapshot_release(snapshot);
        pthread_mutex_lock(&recorder->mutex);
        buffer_free(&recorder->trouble);
        recorder->trouble = trouble;
    }
    recorder->has_finished = true;
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->mutex);
    return NULL;
}

void recorder_free(Recorder *recorder)
{
    if (!recorder)
        return;
    record_file_close(&recorder->file);
    buffer_free(&recorder->trouble);
    pthread_cond_destroy(&recorder->changed);
    pthread_mutex_destroy(&recorder->mutex);
    free(recorder);
}

Recorder *recorder_open(const RecorderSettings *settings, Buffer *error)
{
    Recorder *recorder = allocate(1, sizeof *recorder);
    pthread_mutex_init(&recorder->mutex, NULL);
    pthread_cond_init(&recorder->changed, NULL);
    if (record_file_open(&recorder->file, settings, error)) {
        int status = thread_start(&recorder->thread, store_all, recorder);
        if (status == 0)
            return recorder;
        fail(error, "cannot start a thread: %s", strerror(status));
    }
    recorder_free(recorder);
    return NULL;
}

static bool fail_as_blocked(const Recorder *recorder, Buffer *error)
{
    return fail(error, "cannot record to %s: it is blocked or too slow, so snapshots are left out",
                recorder->file.settings.path);
}

bool recorder_append(Recorder *recorder, Snapshot *snapshot, Buffer *error)
{
    pthread_mutex_lock(&recorder->mutex);
    bool is_well = recorder->trouble.size == 0 || fail(error, "%s", recorder->trouble.bytes);
    if (recorder->waiting_count == MAX_WAITING)
        is_well = fail_as_blocked(recorder, error);
    else
        recorder->waiting[recorder->waiting_count++] = snapshot_retain(snapshot);
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->mutex);
    return is_well;
}

bool recorder_finish(Recorder *recorder, Buffer *error)
{
    pthread_mutex_lock(&recorder->mutex);
    recorder->is_closing = true;
    pthread_cond_broadcast(&recorder->changed);
    /* The writer signals only its end, so look now and then at how long its write has taken. */
    while (!recorder->has_finished &&
           monotonic_seconds() < recorder->file.writing_since + PATIENCE_S)
        thread_wait(&recorder->changed, &recorder->mutex, monotonic_seconds() + PATIENCE_S / 4);
    bool has_finished = recorder->has_finished;
    pthread_mutex_unlock(&recorder->mutex);
    if (!has_finished)
        return fail_as_blocked(recorder, error);
    pthread_join(recorder->thread, NULL);
    return recorder->trouble.size == 0 || fail(error, "%s", recorder->trouble.bytes);
}
