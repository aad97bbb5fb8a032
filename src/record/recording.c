#include "record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/format.h"
#include "record/changes.h"

#define SNAPSHOT_START "{\"format\":1,\"contract_version\":"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r\n"

static const char *line_start(const Buffer *line)
{
    const char *text = buffer_text(line);
    text += strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return text + strspn(text, BLANKS);
}

static size_t line_length(const Buffer *line)
{
    return line->size - (size_t)(line_start(line) - buffer_text(line));
}

static bool is_lone_brace(const char *text)
{
    return *text == '{' && !text[1 + strspn(text + 1, BLANKS)];
}

/* One line, or all those of a pretty-printed object, whose own braces are the ones not indented. */
static ReadResult read_document(LineReader *reader, Buffer *text, LinePlace *place, size_t *lines)
{
    buffer_truncate(text, 0);
    ReadResult result = line_reader_next(reader, text, place);
    *lines += result == READ_TEXT;
    if (result != READ_TEXT || !is_lone_brace(line_start(text)))
        return result;
    for (size_t last = text->size; last <= MAX_LINE_BYTES; last = text->size) {
        LinePlace next = {0};
        result = line_reader_next(reader, text, &next);
        if (result != READ_TEXT)
            break;
        if (text->bytes[last] == '{') { /* this object was cut short, and another begins */
            buffer_truncate(text, last);
            line_reader_seek(reader, next);
            break;
        }
        ++*lines;
        if (text->bytes[last] == '}')
            break;
    }
    return result == READ_DAMAGED ? READ_DAMAGED : READ_TEXT;
}

static void skip_member(Recording *recording)
{
    while (recording->entries.count > 0 &&
           ARRAY_LAST(recording->entries)->place.member == recording->indexer->place.member)
        recording->entries.count--;
    snapshot_release(recording->loaded);
    recording->loaded = NULL;
    recording->damaged_members++;
    line_reader_skip_member(recording->indexer);
}

/* A crash can cut even the first line short. */
static bool starts_like_a_snapshot(const char *text)
{
    size_t compared = MIN(strcspn(text, "\r\n"), strlen(SNAPSHOT_START));
    return compared > 0 && strncmp(text, SNAPSHOT_START, compared) == 0;
}

/* Returns false if the line shows that this file is not for us. */
static bool index_line(Recording *recording, LinePlace place, Buffer *error)
{
    const Buffer *line = &recording->line;
    if (line->size > MAX_LINE_BYTES)
        return fail(error, "the line is longer than the limit of 64 MiB");
    if (line_length(line) == 0)
        return true;
    Glance glance = glance_at_json(line_start(line), line_length(line), &recording->findings);
    bool is_first = recording->entries.count == 0;
    if (glance.format > CHANGES_FORMAT)
        return fail(error, "format %" PRId64 " is newer than this taskq-top reads (%d); upgrade it",
                    glance.format, CHANGES_FORMAT);
    if (glance.format == JSON_FORMAT || (glance.format == CHANGES_FORMAT && !is_first)) {
        Severity worst = glance.lists_findings || is_first ? glance.worst
                                                           : ARRAY_LAST(recording->entries)->worst;
        ARRAY_PUSH(recording->entries,
                   (RecordingEntry){.place = place,
                                    .taken_at = glance.taken_at,
                                    .worst = worst,
                                    .has_new_finding = glance.has_new_finding,
                                    .is_change = glance.format == CHANGES_FORMAT});
        return true;
    }
    recording->damaged_lines++;
    return !is_first || recording->damaged_members > 0 || glance.format == CHANGES_FORMAT ||
           starts_like_a_snapshot(line_start(line)) ||
           fail(error, "not a taskq-top recording, which holds JSON snapshots one after another");
}

bool recording_index_next(Recording *recording, Buffer *error)
{
    Buffer cause = {0};
    bool is_ours = true;
    for (bool added = false; is_ours && !added && !recording->indexed;) {
        size_t before = recording->entries.count;
        LinePlace place = {0};
        ReadResult result =
            read_document(recording->indexer, &recording->line, &place, &recording->lines);
        if (result == READ_TEXT && !index_line(recording, place, &cause))
            is_ours = line_reader_finds_damage(recording->indexer);
        else if (result == READ_DAMAGED)
            skip_member(recording);
        added = recording->entries.count > before;
        recording->indexed = result == READ_END || result == READ_CUT;
    }
    if (!is_ours)
        fail(error, "%s:%zu: %s", recording->path, recording->lines, buffer_text(&cause));
    buffer_free(&cause);
    return is_ours;
}

bool recording_open(Recording *recording, const char *path, Buffer *error)
{
    *recording =
        (Recording){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (recording->descriptor < 0 || fstat(recording->descriptor, &status) != 0)
        return fail(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s: not a regular file", path);
    recording->indexer = line_reader_new(recording->descriptor);
    recording->loader = line_reader_new(recording->descriptor);
    return recording_index_next(recording, error);
}

/* If the entry is a change, the one before it must be loaded. */
static void load_entry(Recording *recording, size_t position)
{
    const RecordingEntry *entry = &recording->entries.items[position];
    Buffer *line = &recording->line;
    Snapshot *snapshot = NULL;
    line_reader_seek(recording->loader, entry->place);
    if (read_document(recording->loader, line, &(LinePlace){0}, &(size_t){0}) == READ_TEXT) {
        if (!entry->is_change)
            snapshot = snapshot_from_json(line_start(line), line_length(line));
        else if (recording->loaded)
            snapshot = changes_apply(recording->loaded, line_start(line), line_length(line));
    }
    snapshot_release(recording->loaded);
    recording->loaded = snapshot;
    recording->loaded_position = position;
}

Snapshot *recording_load(Recording *recording, size_t position)
{
    RecordingEntry *entries = recording->entries.items;
    size_t first = position;
    while (first > 0 && entries[first].is_change &&
           !(recording->loaded && recording->loaded_position == first - 1))
        first--;
    for (size_t next = first; next <= position; next++)
        load_entry(recording, next);
    if (!recording->loaded) {
        memmove(entries + position, entries + position + 1,
                (--recording->entries.count - position) * sizeof *entries);
        recording->damaged_lines++;
    }
    return snapshot_retain(recording->loaded);
}

Label recording_damage(const Recording *recording)
{
    if (recording->damaged_members > 0)
        return format_quantity((double)recording->damaged_members, "damaged gzip member");
    if (recording->damaged_lines > 0)
        return format_quantity((double)recording->damaged_lines, "damaged line");
    return (Label){""};
}

void recording_close(Recording *recording)
{
    line_reader_free(recording->indexer);
    line_reader_free(recording->loader);
    if (recording->descriptor >= 0)
        close(recording->descriptor);
    snapshot_release(recording->loaded);
    buffer_free(&recording->line);
    map_free(&recording->findings);
    ARRAY_FREE(recording->entries);
}
