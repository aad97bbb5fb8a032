/* Lines from a plain or a gzip file, with seeking, and with a way past a damaged gzip member. */
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include "base/buffer.h"

enum { MAX_LINE_BYTES = 64 * 1024 * 1024, GZIP_HEADER_BYTES = 10, CHUNK_BYTES = 64 * 1024 };

/* Each member that we write starts like this, on every system. */
extern const unsigned char gzip_member_header[GZIP_HEADER_BYTES];

typedef struct {
    int64_t member; /* its offset in the file; 0 in a plain one */
    int64_t skip;   /* the bytes of text from there */
} LinePlace;

typedef enum {
    READ_TEXT,
    READ_END,
    READ_CUT,     /* the file ends inside a member */
    READ_DAMAGED, /* nothing that was read of the present member can be trusted */
} ReadResult;

typedef struct {
    int descriptor;
    bool is_compressed;
    LinePlace place;   /* of the next byte */
    ReadResult state;  /* what follows the text in hand */
    bool member_ended; /* likewise */
    int64_t offset;    /* of the next read from the file */
    z_stream stream;
    unsigned char input[CHUNK_BYTES];
    char text[CHUNK_BYTES];
    size_t used;
    size_t size;
} LineReader;

/* The descriptor stays the caller's. */
LineReader *line_reader_new(int descriptor);
void line_reader_free(LineReader *reader);
/* Appends a line and says where it began. It stops soon after *line passes MAX_LINE_BYTES. */
ReadResult line_reader_next(LineReader *reader, Buffer *line, LinePlace *place);
void line_reader_seek(LineReader *reader, LinePlace place);
/* After READ_DAMAGED: goes on at the next member, if there is one. */
void line_reader_skip_member(LineReader *reader);
/* Reads on to the end of the present member, or for MAX_LINE_BYTES, to see whether it is damaged.
 */
bool line_reader_finds_damage(LineReader *reader);
/* The offset of the file's last member, or 0. */
int64_t last_member_offset(int descriptor);
