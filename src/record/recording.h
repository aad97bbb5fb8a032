/* Reads a recording by way of an index, so that only one snapshot at a time is in memory. */
#pragma once

#include "record/json_snapshot.h"
#include "record/line_reader.h"

typedef struct {
    LinePlace place;
    Instant taken_at;
    Severity worst;
    bool has_new_finding;
    bool is_change; /* to the entry before it */
} RecordingEntry;

typedef struct {
    const char *path;
    int descriptor;
    LineReader *indexer;
    LineReader *loader;
    Buffer line;
    size_t lines;
    Map findings;
    ARRAY(RecordingEntry) entries;
    bool indexed; /* to its end */
    size_t start; /* the position at which a replay begins */
    size_t damaged_lines;
    size_t damaged_members;
    Snapshot *loaded; /* the last one, from which later changes go on */
    size_t loaded_position;
} Recording;

/* Also indexes the first snapshot, if there is one. Close it whatever this returns. */
bool recording_open(Recording *recording, const char *path, Buffer *error);
/* Adds an entry, or sets indexed. Fails on a newer format and on an oversized line. */
bool recording_index_next(Recording *recording, Buffer *error);
/* A snapshot that proves damaged gives NULL, and loses its entry. */
Snapshot *recording_load(Recording *recording, size_t position);
/* "1 damaged gzip member", or empty. */
Label recording_damage(const Recording *recording);
void recording_close(Recording *recording);
