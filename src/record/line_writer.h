/* Appends lines to a plain or a gzip file, so that a crash or a full disk costs only the last. */
#pragma once

#include "record/line_reader.h"

typedef struct {
    const char *path;
    int descriptor;
    bool is_compressed;
    z_stream stream;
    bool has_member; /* of our own at the file's end, which further lines may join */
    uLong checksum;
    int64_t size;       /* as we left it */
    int64_t max_bytes;  /* or 0 for no limit */
    int64_t line_bytes; /* what the last line took in the file, or would have */
} LineWriter;

/* Refuses a file that holds anything but a recording, and mends one that was cut short. */
bool line_writer_open(LineWriter *writer, const char *path, bool is_compressed, Buffer *error);
/*
 * Writes all of it, or none. Lines that share a gzip member compress well, and are lost together.
 * If the file would grow past max_bytes, it fails with no error.
 */
bool line_writer_append(LineWriter *writer, const Buffer *text, bool joins_member, Buffer *error);
/* False once the file was moved, deleted or cut by someone else, and while it is closed. */
bool line_writer_is_in_place(const LineWriter *writer);
/* 0 for what is no regular file. */
int64_t line_writer_size(const LineWriter *writer);
/* Does nothing if it is closed. */
void line_writer_close(LineWriter *writer);
