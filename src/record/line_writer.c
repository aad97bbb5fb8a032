#include "record/line_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "record/recording.h"

enum { MEMORY_LEVEL = 8 };

static void add_word(Buffer *out, uLong word)
{
    for (int byte = 0; byte < 4; byte++)
        buffer_append(out, &(unsigned char){(unsigned char)(word >> 8 * byte)}, 1);
}

/* An empty last block and the trailer. A line that joins the member is written in their place. */
static void add_ending(Buffer *out, const LineWriter *writer)
{
    buffer_append(out, "\3", 2);
    add_word(out, writer->checksum);
    add_word(out, writer->stream.total_in);
}

static void add_compressed(Buffer *out, LineWriter *writer, const Buffer *text, bool joins_member)
{
    z_stream *stream = &writer->stream;
    if (!joins_member) {
        buffer_append(out, gzip_member_header, GZIP_HEADER_BYTES);
        deflateReset(stream);
        writer->checksum = 0;
    }
    stream->next_in = (const Bytef *)text->bytes;
    stream->avail_in = (uInt)text->size;
    writer->checksum = crc32(writer->checksum, stream->next_in, stream->avail_in);
    unsigned char chunk[CHUNK_BYTES];
    do {
        stream->next_out = chunk;
        stream->avail_out = sizeof chunk;
        deflate(stream, Z_SYNC_FLUSH);
        buffer_append(out, chunk, sizeof chunk - stream->avail_out);
    } while (stream->avail_out == 0);
    add_ending(out, writer);
}

int64_t line_writer_size(const LineWriter *writer)
{
    off_t size = lseek(writer->descriptor, 0, SEEK_END);
    return MAX(size, 0);
}

bool line_writer_is_in_place(const LineWriter *writer)
{
    struct stat named;
    struct stat ours;
    return fstat(writer->descriptor, &ours) == 0 && stat(writer->path, &named) == 0 &&
           named.st_dev == ours.st_dev && named.st_ino == ours.st_ino &&
           line_writer_size(writer) == writer->size;
}

static bool replace_tail(const LineWriter *writer, int64_t from, const Buffer *tail)
{
    return (line_writer_size(writer) == from || ftruncate(writer->descriptor, from) == 0) &&
           write_all(writer->descriptor, tail);
}

bool line_writer_append(LineWriter *writer, const Buffer *text, bool joins_member, Buffer *error)
{
    int64_t size = line_writer_size(writer);
    joins_member &= writer->has_member && size > 0;
    Buffer old_tail = {0};
    Buffer packed = {0};
    if (joins_member)
        add_ending(&old_tail, writer);
    if (writer->is_compressed)
        add_compressed(&packed, writer, text, joins_member);
    int64_t from = size - (int64_t)old_tail.size;
    const Buffer *tail = writer->is_compressed ? &packed : text;
    writer->line_bytes = (int64_t)tail->size;
    bool fits = writer->max_bytes == 0 || from + writer->line_bytes <= writer->max_bytes;
    bool written = fits && replace_tail(writer, from, tail);
    if (fits && !written) {
        fail(error, "cannot record to %s: %s", writer->path, strerror(errno));
        if (!replace_tail(writer, from, &old_tail))
            buffer_add(error, "; its last snapshot is cut short");
    }
    writer->size = line_writer_size(writer);
    writer->has_member = written && writer->is_compressed;
    buffer_free(&old_tail);
    buffer_free(&packed);
    return written;
}

/* zcat would stop at an unfinished member, so its whole lines are written again as a finished one.
 */
static bool mend_compressed(LineWriter *writer, LineReader *reader, Buffer *error)
{
    line_reader_seek(reader, (LinePlace){.member = last_member_offset(writer->descriptor)});
    Buffer kept = {0};
    Buffer line = {0};
    LinePlace place = {0};
    for (int64_t member = -1; line_reader_next(reader, &line, &place) == READ_TEXT;
         member = place.member) {
        if (place.member != member)
            buffer_truncate(&kept, 0);
        if (line.bytes[line.size - 1] == '\n' && kept.size <= MAX_LINE_BYTES)
            buffer_append(&kept, line.bytes, line.size);
        buffer_truncate(&line, 0);
    }
    if (place.member != reader->place.member)
        buffer_truncate(&kept, 0);
    bool mended = reader->state != READ_CUT;
    if (!mended && kept.size > MAX_LINE_BYTES)
        fail(error, "%s: too much of it is unfinished to append to; record to a new file",
             writer->path);
    else if (!mended && ftruncate(writer->descriptor, reader->place.member) != 0)
        fail(error, "%s: %s", writer->path, strerror(errno));
    else if (!mended)
        mended = kept.size == 0 || line_writer_append(writer, &kept, false, error);
    buffer_free(&kept);
    buffer_free(&line);
    return mended;
}

/* A replay skips the line that was cut. */
static bool mend_plain(LineWriter *writer, Buffer *error)
{
    char last = '\n';
    if (pread(writer->descriptor, &last, 1, line_writer_size(writer) - 1) == 1 && last == '\n')
        return true;
    return line_writer_append(writer, &(Buffer){.bytes = (char[]){"\n"}, .size = 1}, false, error);
}

static bool take_over(LineWriter *writer, Buffer *error)
{
    Recording recording;
    bool taken = recording_open(&recording, writer->path, error);
    if (taken && recording.loader->is_compressed != writer->is_compressed)
        taken =
            fail(error, "%s: it is %scompressed, which its name does not say; record to a new file",
                 writer->path, writer->is_compressed ? "not " : "");
    else if (taken)
        taken = writer->is_compressed ? mend_compressed(writer, recording.loader, error)
                                      : mend_plain(writer, error);
    recording_close(&recording);
    return taken;
}

bool line_writer_open(LineWriter *writer, const char *path, bool is_compressed, Buffer *error)
{
    *writer = (LineWriter){
        .path = path,
        .descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, PRIVATE_FILE_MODE),
        .is_compressed = is_compressed,
    };
    if (writer->descriptor < 0)
        return fail(error, "cannot record to %s: %s", path, strerror(errno));
    deflateInit2(&writer->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    bool opened = false;
    if (flock(writer->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail(error, "cannot record to %s: another taskq-top is recording to it", path);
    else
        opened = line_writer_size(writer) == 0 || take_over(writer, error);
    writer->size = line_writer_size(writer);
    if (!opened)
        line_writer_close(writer);
    return opened;
}

void line_writer_close(LineWriter *writer)
{
    if (writer->descriptor < 0)
        return;
    deflateEnd(&writer->stream);
    close(writer->descriptor);
    writer->descriptor = -1;
}
