/* Reads a recording by way of an index, so that only one snapshot at a time is in memory. */
#pragma once

#include "record/json_snapshot.h"

enum { MAX_LINE_BYTES = 64 * 1024 * 1024, GZIP_HEADER_BYTES = 10 };

/* Each snapshot of a compressed recording is a gzip member of its own, and starts like this. */
extern const unsigned char gzip_member_header[GZIP_HEADER_BYTES];

typedef struct {
    int64_t restart; /* an offset in the file at which reading can start */
    int64_t skip;    /* the bytes of text from there to the line */
    Instant taken_at;
    Severity worst;
    bool has_new_finding;
} RecordingEntry;

typedef struct {
    struct gzFile_s *file;
    int64_t restart;
} LineReader;

typedef struct {
    const char *path;
    int descriptor;
    LineReader indexer;
    int64_t
        member_offset; /* the last gzip member that the indexer met, in the file and in the text */
    int64_t member_text_offset;
    LineReader loader;
    Buffer line;
    size_t lines;
    Map findings;
    ARRAY(RecordingEntry) entries;
    size_t damaged; /* lines that were skipped */
    bool indexed;   /* to its end */
} Recording;

/* Also indexes the first snapshot, if there is one. Close it whatever this returns. */
bool recording_open(Recording *recording, const char *path, Buffer *error);
/* Adds an entry, or sets indexed. Fails on a newer format and on an oversized line. */
bool recording_index_next(Recording *recording, Buffer *error);
/* A snapshot that proves damaged gives NULL, and loses its entry. */
Snapshot *recording_load(Recording *recording, size_t position);
void recording_close(Recording *recording);
