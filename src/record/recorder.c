#define ZLIB_CONST
#include "record/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "record/recording.h"

enum { CHUNK_BYTES = 64 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };

static void compress_member(Buffer *out, const Buffer *text)
{
    z_stream stream = {.next_in = (const Bytef *)text->bytes, .avail_in = (uInt)text->size};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    unsigned char chunk[CHUNK_BYTES];
    for (int status = Z_OK; status == Z_OK;) {
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        status = deflate(&stream, Z_FINISH);
        buffer_append(out, chunk, sizeof chunk - stream.avail_out);
    }
    deflateEnd(&stream);
    memcpy(out->bytes, gzip_member_header, GZIP_HEADER_BYTES); /* the same on every system */
}

/* Writes all of it, or none. */
static bool append_text(const Recorder *recorder, const Buffer *text, Buffer *error)
{
    Buffer member = {0};
    if (recorder->compressed)
        compress_member(&member, text);
    off_t end = lseek(recorder->descriptor, 0, SEEK_END);
    bool written = write_all(recorder->descriptor, recorder->compressed ? &member : text);
    if (!written) {
        fail(error, "cannot record to %s: %s", recorder->path, strerror(errno));
        if (end >= 0 && ftruncate(recorder->descriptor, end) != 0 && errno != EINVAL)
            buffer_add(error, "; its last snapshot is cut short");
    }
    buffer_free(&member);
    return written;
}

static off_t last_member_offset(int descriptor, off_t size)
{
    unsigned char chunk[CHUNK_BYTES + GZIP_HEADER_BYTES];
    for (off_t start = size; start > 0;) {
        start = MAX(start - CHUNK_BYTES, 0);
        for (ssize_t at = pread(descriptor, chunk, sizeof chunk, start) - GZIP_HEADER_BYTES;
             at >= 0; at--)
            if (memcmp(chunk + at, gzip_member_header, GZIP_HEADER_BYTES) == 0)
                return start + at;
    }
    return 0;
}

/* Returns where the whole members from an offset end. Keeps what the unfinished one holds. */
static off_t end_of_whole_members(int descriptor, off_t offset, Buffer *unfinished)
{
    unsigned char input[CHUNK_BYTES];
    unsigned char output[CHUNK_BYTES];
    z_stream stream = {0};
    inflateInit2(&stream, GZIP_WINDOW_BITS);
    off_t end = offset;
    for (int status = Z_OK; status == Z_OK || status == Z_STREAM_END;) {
        if (stream.avail_in == 0) {
            ssize_t count = pread(descriptor, input, sizeof input, offset);
            stream.next_in = input;
            stream.avail_in = (uInt)MAX(count, 0);
            offset += stream.avail_in;
        }
        stream.next_out = output;
        stream.avail_out = sizeof output;
        status = inflate(&stream, Z_NO_FLUSH);
        if (unfinished->size <= MAX_LINE_BYTES)
            buffer_append(unfinished, output, sizeof output - stream.avail_out);
        if (status == Z_STREAM_END) {
            end = offset - stream.avail_in;
            buffer_truncate(unfinished, 0);
            inflateReset(&stream);
        }
    }
    inflateEnd(&stream);
    return end;
}

/* Nothing after an unfinished member could be read, so its text is written again as a whole one. */
static bool mend_compressed(const Recorder *recorder, off_t size, Buffer *error)
{
    Buffer text = {0};
    off_t end = end_of_whole_members(recorder->descriptor,
                                     last_member_offset(recorder->descriptor, size), &text);
    bool mended = true;
    if (text.size > MAX_LINE_BYTES)
        mended = fail(error, "%s: too much of it is unfinished to append to; record to a new file",
                      recorder->path);
    else if (end < size && ftruncate(recorder->descriptor, end) != 0)
        mended = fail(error, "%s: %s", recorder->path, strerror(errno));
    while (text.size > 0 && text.bytes[text.size - 1] != '\n')
        buffer_truncate(&text, text.size - 1);
    mended = mended && (text.size == 0 || append_text(recorder, &text, error));
    buffer_free(&text);
    return mended;
}

/* A replay skips the line that was cut. */
static bool mend_plain(const Recorder *recorder, off_t size, Buffer *error)
{
    char last = '\n';
    if (pread(recorder->descriptor, &last, 1, size - 1) == 1 && last == '\n')
        return true;
    return append_text(recorder, &(Buffer){.bytes = (char[]){"\n"}, .size = 1}, error);
}

static bool take_over(const Recorder *recorder, Buffer *error)
{
    off_t size = lseek(recorder->descriptor, 0, SEEK_END);
    if (size <= 0)
        return true;
    unsigned char first = 0;
    bool is_compressed =
        pread(recorder->descriptor, &first, 1, 0) == 1 && first == gzip_member_header[0];
    Recording recording;
    bool is_recording = recording_open(&recording, recorder->path, error);
    recording_close(&recording);
    /* One byte of a gzip header is too little for zlib to know it by. */
    if (!is_recording && !(is_compressed && size == 1))
        return false;
    if (is_compressed != recorder->compressed)
        return fail(error,
                    "%s: it is %scompressed, which its name does not say; record to a new file",
                    recorder->path, is_compressed ? "" : "not ");
    return (is_compressed ? mend_compressed : mend_plain)(recorder, size, error);
}

bool recorder_open(Recorder *recorder, const char *path, SnapshotWriter *write, Buffer *error)
{
    const char *suffix = strrchr(path, '.');
    *recorder = (Recorder){
        .path = path,
        .write = write,
        .descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
        .compressed = suffix && strcasecmp(suffix, ".gz") == 0,
    };
    if (recorder->descriptor < 0)
        return fail(error, "cannot record to %s: %s", path, strerror(errno));
    bool opened = false;
    if (flock(recorder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail(error, "cannot record to %s: another taskq-top is recording to it", path);
    else
        opened = take_over(recorder, error);
    if (!opened)
        recorder_close(recorder);
    return opened;
}

bool recorder_append(Recorder *recorder, const Snapshot *snapshot, Buffer *error)
{
    Buffer line = {0};
    recorder->write(&line, snapshot);
    bool written =
        line.size <= MAX_LINE_BYTES
            ? append_text(recorder, &line, error)
            : fail(error, "cannot record a snapshot of more than 64 MiB; lower --max-rows");
    buffer_free(&line);
    return written;
}

void recorder_close(Recorder *recorder)
{
    close(recorder->descriptor);
}
