#include "record/recorder.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/thread.h"
#include "record/changes.h"
#include "record/line_writer.h"
#include "record/recording.h"

/* A seek replays at most so many changes, and a damaged member loses at most so many. */
enum { MAX_CHANGES_IN_A_ROW = 300, MAX_WAITING = 16 };

/* With its whole snapshots, this keeps a day at the usual interval within 100 MB. */
enum {
    BYTES_PER_CHANGE = 2000,
    MAX_SAVED_BYTES = 100 * BYTES_PER_CHANGE,
    MAX_SKIPPED_IN_A_ROW = 14
};

#define PATIENCE_S 2.0

struct Recorder {
    RecorderSettings settings;
    Buffer older_path;
    pthread_t thread;
    LineWriter writer;
    Snapshot *stored; /* what a replay makes of the file's last line, if changes may follow it */
    size_t changes;
    int64_t allowance; /* of bytes, for changes */
    int skipped;
    int64_t largest_growth;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    Snapshot *waiting[MAX_WAITING];
    size_t waiting_count;
    double writing_since; /* infinity between writes */
    bool is_closing;
    bool has_finished;
    Buffer trouble;
};

static bool has_suffix(const Recorder *recorder, const char *suffix)
{
    const char *dot = strrchr(recorder->settings.path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

static bool open_file(Recorder *recorder, Buffer *error)
{
    return line_writer_open(&recorder->writer, recorder->settings.path,
                            has_suffix(recorder, ".gz") || has_suffix(recorder, ".tqz"), error);
}

static void keep_stored(Recorder *recorder, Snapshot *snapshot)
{
    snapshot_release(recorder->stored);
    recorder->stored = snapshot;
}

static bool may_replace_older(const Recorder *recorder, Buffer *error)
{
    const char *path = buffer_text(&recorder->older_path);
    if (recorder->settings.limit_bytes == 0 || access(path, F_OK) != 0)
        return true;
    Recording older;
    bool is_recording = recording_open(&older, path, error);
    recording_close(&older);
    return is_recording || fail(error, "--size-limit would replace %s", buffer_text(error));
}

/* At half the limit, the file takes the place of the older half. */
static bool make_room(Recorder *recorder, Buffer *error)
{
    double limit = recorder->settings.limit_bytes;
    int64_t size = line_writer_size(&recorder->writer);
    if (limit > 0 && size > 0 && (double)(size + 2 * recorder->largest_growth) > limit / 2) {
        if (rename(recorder->settings.path, buffer_text(&recorder->older_path)) != 0)
            return fail(error, "cannot rename %s: %s", recorder->settings.path, strerror(errno));
        line_writer_close(&recorder->writer);
        keep_stored(recorder, NULL);
    }
    return recorder->writer.descriptor >= 0 || open_file(recorder, error);
}

/* Returns whether the line holds only changes. */
static bool encode(Recorder *recorder, Snapshot *snapshot, Buffer *line)
{
    if (recorder->stored && ++recorder->changes <= MAX_CHANGES_IN_A_ROW &&
        changes_write(line, recorder->stored, snapshot)) {
        keep_stored(recorder, changes_apply(recorder->stored, line->bytes, line->size));
        return true;
    }
    recorder->settings.write(line, snapshot);
    recorder->changes = 0;
    if (has_suffix(recorder, ".tqz"))
        keep_stored(recorder, snapshot_from_json(line->bytes, line->size));
    return false;
}

static void note_writing(Recorder *recorder, double since)
{
    pthread_mutex_lock(&recorder->mutex);
    recorder->writing_since = since;
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->mutex);
}

/* To leave a quiet snapshot out whole is truer than to store part of it. */
static bool skips(Recorder *recorder, const Snapshot *snapshot)
{
    recorder->allowance =
        CLAMP(recorder->allowance + BYTES_PER_CHANGE, -MAX_SAVED_BYTES, MAX_SAVED_BYTES);
    bool is_skipped = recorder->stored && recorder->allowance < 0 &&
                      recorder->skipped < MAX_SKIPPED_IN_A_ROW &&
                      findings_are_the_same(recorder->stored, snapshot);
    recorder->skipped = is_skipped ? recorder->skipped + 1 : 0;
    return is_skipped;
}

static void store(Recorder *recorder, Snapshot *snapshot, Buffer *error)
{
    if (skips(recorder, snapshot) || !make_room(recorder, error))
        return;
    Buffer line = {0};
    bool is_change = encode(recorder, snapshot, &line);
    int64_t size = line_writer_size(&recorder->writer);
    note_writing(recorder, monotonic_seconds());
    if (line.size > MAX_LINE_BYTES)
        fail(error, "cannot record a snapshot of more than 64 MiB; lower --max-rows");
    else
        line_writer_append(&recorder->writer, &line, is_change, error);
    note_writing(recorder, INFINITY);
    if (error->size > 0)
        keep_stored(recorder, NULL);
    int64_t growth = line_writer_size(&recorder->writer) - size;
    recorder->allowance -= is_change ? growth : 0;
    recorder->largest_growth = MAX(recorder->largest_growth, growth);
    buffer_free(&line);
}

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
        store(recorder, snapshot, &trouble);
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
    line_writer_close(&recorder->writer);
    snapshot_release(recorder->stored);
    buffer_free(&recorder->older_path);
    buffer_free(&recorder->trouble);
    pthread_cond_destroy(&recorder->changed);
    pthread_mutex_destroy(&recorder->mutex);
    free(recorder);
}

Recorder *recorder_open(const RecorderSettings *settings, Buffer *error)
{
    Recorder *recorder = allocate(1, sizeof *recorder);
    *recorder =
        (Recorder){.settings = *settings, .writer.descriptor = -1, .writing_since = INFINITY};
    buffer_printf(&recorder->older_path, "%s.1", settings->path);
    pthread_mutex_init(&recorder->mutex, NULL);
    pthread_cond_init(&recorder->changed, NULL);
    if (may_replace_older(recorder, error) && open_file(recorder, error)) {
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
                recorder->settings.path);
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
    while (!recorder->has_finished && monotonic_seconds() < recorder->writing_since + PATIENCE_S)
        thread_wait(&recorder->changed, &recorder->mutex, recorder->writing_since + PATIENCE_S);
    bool has_finished = recorder->has_finished;
    pthread_mutex_unlock(&recorder->mutex);
    if (!has_finished)
        return fail_as_blocked(recorder, error);
    pthread_join(recorder->thread, NULL);
    return recorder->trouble.size == 0 || fail(error, "%s", recorder->trouble.bytes);
}
