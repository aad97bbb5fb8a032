#include "record/record_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "record/changes.h"
#include "record/recording.h"

/* A seek replays at most so many changes, and a damaged member loses at most so many. */
enum { MAX_CHANGES_IN_A_ROW = 300 };

static bool has_suffix(const RecordFile *file, const char *suffix)
{
    const char *dot = strrchr(file->settings.path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

static void keep_stored(RecordFile *file, Snapshot *snapshot)
{
    snapshot_release(file->stored);
    file->stored = snapshot;
}

void record_file_close(RecordFile *file)
{
    line_writer_close(&file->writer);
    keep_stored(file, NULL);
}

/* The file and its older half each get half of the limit. */
static bool is_within_limit(const RecordFile *file, const char *path, Buffer *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || fail(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "--size-limit needs a regular file, and %s is none", path);
    return status.st_size <= file->writer.max_bytes ||
           fail(error, "%s is already over half of --size-limit; move it away, or raise the limit",
                path);
}

/* Rotation renames the file that a symlink leads to, so that the link stays as it is. */
static const char *real_path(const RecordFile *file, Arena *arena)
{
    struct stat status;
    bool is_link = lstat(file->settings.path, &status) == 0 && S_ISLNK(status.st_mode);
    char *resolved = is_link ? realpath(file->settings.path, NULL) : NULL;
    const char *path = arena_string(arena, resolved ? resolved : file->settings.path);
    free(resolved);
    return path;
}

static bool may_replace(const char *path, Buffer *error)
{
    if (stat(path, &(struct stat){0}) != 0)
        return true;
    Recording older;
    bool is_recording = recording_open(&older, path, error);
    recording_close(&older);
    return is_recording || fail(error, "--size-limit would replace %s", buffer_text(error));
}

static bool can_hold_limit(const RecordFile *file, Buffer *error)
{
    Arena arena = {0};
    const char *older = arena_printf(&arena, "%s.1", real_path(file, &arena));
    bool can_hold = is_within_limit(file, file->settings.path, error) &&
                    may_replace(older, error) && is_within_limit(file, older, error);
    arena_free(&arena);
    return can_hold;
}

static bool reopen(RecordFile *file, Buffer *error)
{
    record_file_close(file);
    if (!line_writer_open(&file->writer, file->settings.path,
                          has_suffix(file, ".gz") || has_suffix(file, ".tqz"), error))
        return false;
    if (file->settings.limit_bytes == 0)
        return true;
    file->writer.max_bytes = (int64_t)CLAMP(file->settings.limit_bytes / 2, 1, 0x1p62);
    if (can_hold_limit(file, error))
        return true;
    record_file_close(file);
    return false;
}

bool record_file_open(RecordFile *file, const RecorderSettings *settings, Buffer *error)
{
    *file = (RecordFile){.settings = *settings, .writer.descriptor = -1, .writing_since = INFINITY};
    return reopen(file, error);
}

static bool rotate(RecordFile *file, Buffer *error)
{
    Arena arena = {0};
    const char *path = real_path(file, &arena);
    const char *older = arena_printf(&arena, "%s.1", path);
    bool is_renamed =
        may_replace(older, error) &&
        (rename(path, older) == 0 || fail(error, "cannot rename %s: %s", path, strerror(errno)));
    arena_free(&arena);
    if (!is_renamed || !reopen(file, error))
        return false;
    return file->writer.size == 0 ||
           fail(error, "--size-limit cannot start %s anew", file->settings.path);
}

static bool append_line(RecordFile *file, const Buffer *line, bool is_change, Buffer *error)
{
    file->writing_since = monotonic_seconds();
    bool is_written = line_writer_append(&file->writer, line, is_change, error);
    file->writing_since = INFINITY;
    return is_written;
}

/* Returns false if the snapshot must be written whole. */
static bool append_changes(RecordFile *file, Snapshot *snapshot)
{
    Buffer line = {0};
    Buffer ignored = {0};
    bool is_written = file->stored && ++file->changes <= MAX_CHANGES_IN_A_ROW &&
                      changes_write(&line, file->stored, snapshot) && line.size <= MAX_LINE_BYTES &&
                      append_line(file, &line, true, &ignored);
    keep_stored(file, is_written ? changes_apply(file->stored, line.bytes, line.size) : NULL);
    buffer_free(&ignored);
    buffer_free(&line);
    return is_written;
}

static bool append_whole(RecordFile *file, const Buffer *line, Buffer *error)
{
    const LineWriter *writer = &file->writer;
    if (line->size > MAX_LINE_BYTES)
        return fail(error, "cannot record a snapshot of more than 64 MiB; lower --max-rows");
    if (append_line(file, line, false, error))
        return true;
    if (error->size > 0)
        return false;
    /* The advice is rounded up, so that the message stays the same from one snapshot to the next.
     */
    if (writer->line_bytes > writer->max_bytes)
        return fail(
            error,
            "cannot record to %s: a snapshot is over half of --size-limit; give %.0fk or more",
            writer->path, exp2(ceil(log2(MAX(2 * (double)writer->line_bytes / 1000, 1)))));
    return rotate(file, error) && append_line(file, line, false, error);
}

bool record_file_append(RecordFile *file, Snapshot *snapshot, Buffer *error)
{
    /* On a network disk that has gone, even this can block. */
    file->writing_since = monotonic_seconds();
    bool is_open = line_writer_is_in_place(&file->writer) || reopen(file, error);
    file->writing_since = INFINITY;
    if (!is_open)
        return false;
    if (append_changes(file, snapshot))
        return true;
    Buffer line = {0};
    file->settings.write(&line, snapshot);
    file->changes = 0;
    bool is_written = append_whole(file, &line, error);
    if (is_written && has_suffix(file, ".tqz"))
        keep_stored(file, snapshot_from_json(line.bytes, line.size));
    buffer_free(&line);
    return is_written;
}
