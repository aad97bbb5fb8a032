/* Appends snapshots to a recording, so that a crash or a full disk costs at most the last one. */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

/* Appends one line of JSON. The order of its rows is no part of the format. */
typedef void SnapshotWriter(Buffer *line, const Snapshot *snapshot);

typedef struct {
    const char *path;
    SnapshotWriter *write;
    int descriptor;
    bool compressed;
} Recorder;

/* Refuses a file that holds anything but a recording, and mends one that was cut short. */
bool recorder_open(Recorder *recorder, const char *path, SnapshotWriter *write, Buffer *error);
bool recorder_append(Recorder *recorder, const Snapshot *snapshot, Buffer *error);
void recorder_close(Recorder *recorder);
