#include "record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define SNAPSHOT_START "{\"format\":1,\"contract_version\":"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { CHUNK_BYTES = 64 * 1024 };

const unsigned char gzip_member_header[GZIP_HEADER_BYTES] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};

static void reader_close(LineReader *reader)
{
    if (reader->file)
        gzclose(reader->file);
    reader->file = NULL;
}

/* zlib passes a file that is not compressed through as it is. */
static bool reader_open(LineReader *reader, const char *path, int64_t restart)
{
    reader_close(reader);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    if (lseek(descriptor, restart, SEEK_SET) < 0 || !(reader->file = gzdopen(descriptor, "r"))) {
        close(descriptor);
        return false;
    }
    reader->restart = restart;
    gzbuffer(reader->file, CHUNK_BYTES);
    gzdirect(reader->file); /* makes zlib look at the file, so that it seeks in a plain one */
    return true;
}

/* Returns false at the end. Stops soon after the limit. */
static bool read_line(LineReader *reader, Buffer *line)
{
    char chunk[CHUNK_BYTES];
    buffer_truncate(line, 0);
    while (line->size <= MAX_LINE_BYTES &&
           (line->size == 0 || line->bytes[line->size - 1] != '\n')) {
        z_off_t before = gztell(reader->file);
        if (!gzgets(reader->file, chunk, sizeof chunk))
            break;
        buffer_append(line, chunk, (size_t)(gztell(reader->file) - before));
    }
    return line->size > 0;
}

static const char *line_start(const Buffer *line)
{
    const char *text = buffer_text(line);
    text += strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return text + strspn(text, " \t\r\n");
}

static size_t line_length(const Buffer *line)
{
    return line->size - (size_t)(line_start(line) - buffer_text(line));
}

/* Where the next line is: at a gzip member if one starts there, or else some way after the last. */
static RecordingEntry next_place(Recording *recording)
{
    RecordingEntry place = {.skip = gztell(recording->indexer.file)};
    if (gzdirect(recording->indexer.file))
        return place;
    unsigned char header[GZIP_HEADER_BYTES] = {0};
    int64_t offset = gzoffset(recording->indexer.file);
    if (pread(recording->descriptor, header, sizeof header, offset) > 0 &&
        memcmp(header, gzip_member_header, sizeof header) == 0 &&
        offset > recording->member_offset) {
        recording->member_offset = offset;
        recording->member_text_offset = place.skip;
    }
    place.restart = recording->member_offset;
    place.skip -= recording->member_text_offset;
    return place;
}

bool recording_index_next(Recording *recording, Buffer *error)
{
    for (;;) {
        RecordingEntry entry = next_place(recording);
        Buffer *line = &recording->line;
        if (!read_line(&recording->indexer, line)) {
            recording->indexed = true;
            return true;
        }
        recording->lines++;
        if (line->size > MAX_LINE_BYTES)
            return fail(error, "%s:%zu: the line is longer than the limit of 64 MiB",
                        recording->path, recording->lines);
        if (line_length(line) == 0)
            continue;
        Glance glance = glance_at_json(line_start(line), line_length(line), &recording->findings);
        if (glance.format > JSON_FORMAT)
            return fail(error,
                        "%s:%zu: format %" PRId64
                        " is newer than this taskq-top reads (%d); upgrade it",
                        recording->path, recording->lines, glance.format, JSON_FORMAT);
        if (glance.format == JSON_FORMAT) {
            entry.taken_at = glance.taken_at;
            entry.worst = glance.worst;
            entry.has_new_finding = glance.has_new_finding;
            ARRAY_PUSH(recording->entries, entry);
            return true;
        }
        /* A crash can cut even the first line short. */
        size_t compared = MIN(strcspn(line_start(line), "\r\n"), strlen(SNAPSHOT_START));
        if (recording->entries.count == 0 &&
            (compared == 0 || strncmp(line_start(line), SNAPSHOT_START, compared) != 0))
            return fail(
                error,
                "%s:%zu: not a taskq-top recording, which has one JSON snapshot on each line",
                recording->path, recording->lines);
        recording->damaged++;
    }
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
    if (!reader_open(&recording->indexer, path, 0))
        return fail(error, "%s: %s", path, strerror(errno));
    return recording_index_next(recording, error);
}

Snapshot *recording_load(Recording *recording, size_t position)
{
    RecordingEntry *entry = &recording->entries.items[position];
    LineReader *loader = &recording->loader;
    Buffer *line = &recording->line;
    Snapshot *snapshot = NULL;
    if (((loader->file && loader->restart == entry->restart) ||
         reader_open(loader, recording->path, entry->restart)) &&
        gzseek(loader->file, entry->skip, SEEK_SET) >= 0 && read_line(loader, line))
        snapshot = snapshot_from_json(line_start(line), line_length(line));
    if (!snapshot) {
        memmove(entry, entry + 1, (--recording->entries.count - position) * sizeof *entry);
        recording->damaged++;
        reader_close(loader);
    }
    return snapshot;
}

void recording_close(Recording *recording)
{
    reader_close(&recording->indexer);
    reader_close(&recording->loader);
    if (recording->descriptor >= 0)
        close(recording->descriptor);
    buffer_free(&recording->line);
    map_free(&recording->findings);
    ARRAY_FREE(recording->entries);
}
