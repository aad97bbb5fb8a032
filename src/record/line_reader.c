#include "record/line_reader.h"

#include <string.h>
#include <unistd.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, SNIFFED_BYTES = 1024 * 1024 };

const unsigned char gzip_member_header[GZIP_HEADER_BYTES] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};

/* The offset of the first member that starts in this range, or -1. */
static int64_t find_member(int descriptor, int64_t from, int64_t to)
{
    unsigned char chunk[CHUNK_BYTES + GZIP_HEADER_BYTES - 1];
    for (ssize_t size; from < to && (size = pread(descriptor, chunk, sizeof chunk, from)) > 0;
         from += CHUNK_BYTES) {
        const unsigned char *found =
            memmem(chunk, (size_t)size, gzip_member_header, GZIP_HEADER_BYTES);
        if (found)
            return from + (found - chunk);
    }
    return -1;
}

int64_t last_member_offset(int descriptor)
{
    int64_t last = -1;
    for (int64_t from = lseek(descriptor, 0, SEEK_END); last < 0 && from > 0;) {
        from = MAX(from - CHUNK_BYTES, 0);
        last = find_member(descriptor, from, from + CHUNK_BYTES);
    }
    for (int64_t next; (next = find_member(descriptor, last + 1, INT64_MAX)) >= 0;)
        last = next;
    return MAX(last, 0);
}

LineReader *line_reader_new(int descriptor)
{
    LineReader *reader = allocate(1, sizeof *reader);
    reader->descriptor = descriptor;
    /* No JSON holds a member's header, and the first member may be the damaged one. */
    unsigned char first = 0;
    reader->is_compressed =
        (pread(descriptor, &first, 1, 0) == 1 && first == gzip_member_header[0]) ||
        find_member(descriptor, 0, SNIFFED_BYTES) >= 0;
    inflateInit2(&reader->stream, GZIP_WINDOW_BITS);
    return reader;
}

void line_reader_free(LineReader *reader)
{
    if (reader)
        inflateEnd(&reader->stream);
    free(reader);
}

static size_t read_on(LineReader *reader, void *chunk)
{
    ssize_t count = pread(reader->descriptor, chunk, CHUNK_BYTES, reader->offset);
    reader->offset += MAX(count, 0);
    return (size_t)MAX(count, 0);
}

/* Damage can also make a member seem to run on, over those that follow it. */
static ReadResult result_at_end(const LineReader *reader)
{
    if (reader->offset == reader->place.member)
        return READ_END;
    return find_member(reader->descriptor, reader->place.member + 1, INT64_MAX) < 0 ? READ_CUT
                                                                                    : READ_DAMAGED;
}

static void inflate_chunk(LineReader *reader)
{
    z_stream *stream = &reader->stream;
    if (reader->member_ended) {
        reader->place = (LinePlace){.member = reader->offset - stream->avail_in};
        inflateReset(stream);
    }
    if (stream->avail_in == 0) {
        stream->next_in = reader->input;
        stream->avail_in = (uInt)read_on(reader, reader->input);
    }
    stream->next_out = (Bytef *)reader->text;
    stream->avail_out = CHUNK_BYTES;
    int status = inflate(stream, Z_NO_FLUSH);
    reader->member_ended = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END)
        reader->size = CHUNK_BYTES - stream->avail_out;
    else
        reader->state = status == Z_BUF_ERROR ? result_at_end(reader) : READ_DAMAGED;
}

static bool has_text(LineReader *reader)
{
    while (reader->used == reader->size && reader->state == READ_TEXT) {
        reader->used = reader->size = 0;
        if (reader->is_compressed)
            inflate_chunk(reader);
        else if ((reader->size = read_on(reader, reader->text)) == 0)
            reader->state = READ_END;
    }
    return reader->used < reader->size;
}

static void consume(LineReader *reader, size_t count)
{
    reader->used += count;
    reader->place.skip += (int64_t)count;
}

ReadResult line_reader_next(LineReader *reader, Buffer *line, LinePlace *place)
{
    if (!has_text(reader))
        return reader->state;
    *place = reader->place;
    for (const char *end = NULL; !end && line->size <= MAX_LINE_BYTES && has_text(reader);) {
        const char *start = reader->text + reader->used;
        end = memchr(start, '\n', reader->size - reader->used);
        size_t count = end ? (size_t)(end + 1 - start) : reader->size - reader->used;
        buffer_append(line, start, count);
        consume(reader, count);
    }
    return reader->state == READ_DAMAGED ? READ_DAMAGED : READ_TEXT;
}

static void restart(LineReader *reader, LinePlace place)
{
    reader->place = place;
    reader->offset = place.member + place.skip;
    reader->state = READ_TEXT;
    reader->member_ended = false;
    reader->used = reader->size = reader->stream.avail_in = 0;
    inflateReset(&reader->stream);
}

void line_reader_seek(LineReader *reader, LinePlace place)
{
    if (!reader->is_compressed)
        restart(reader, place);
    else if (reader->place.member != place.member || reader->place.skip > place.skip)
        restart(reader, (LinePlace){.member = place.member});
    while (reader->place.member == place.member && reader->place.skip < place.skip &&
           has_text(reader))
        consume(reader,
                MIN(reader->size - reader->used, (size_t)(place.skip - reader->place.skip)));
}

void line_reader_skip_member(LineReader *reader)
{
    int64_t next = find_member(reader->descriptor, reader->place.member + 1, INT64_MAX);
    if (next >= 0)
        restart(reader, (LinePlace){.member = next});
    else
        reader->state = READ_END;
}

bool line_reader_finds_damage(LineReader *reader)
{
    int64_t limit = reader->place.skip + MAX_LINE_BYTES;
    while (reader->is_compressed && !reader->member_ended && reader->place.skip < limit &&
           has_text(reader))
        consume(reader, reader->size - reader->used);
    return reader->state == READ_DAMAGED;
}
