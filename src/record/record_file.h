/* The file that snapshots go to: its form, its size limit, and starting it anew. */
#pragma once

#include "record/line_writer.h"
#include "record/recorder.h"

typedef struct {
    RecorderSettings settings;
    LineWriter writer;
    Snapshot *stored; /* what a replay makes of the last line, if changes may follow it */
    size_t changes;   /* since the last whole snapshot */
    _Atomic double writing_since; /* infinity between writes; any thread may read it */
} RecordFile;

/* Close it whatever this returns. */
bool record_file_open(RecordFile *file, const RecorderSettings *settings, Buffer *error);
/* This blocks while the file does. After a failure, the next snapshot is tried afresh. */
bool record_file_append(RecordFile *file, Snapshot *snapshot, Buffer *error);
void record_file_close(RecordFile *file);
