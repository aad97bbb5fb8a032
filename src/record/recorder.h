/* Records snapshots in a thread of its own, so that a slow disk holds nobody up. */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

/* Appends one line of JSON. The order of its rows is no part of the format. */
typedef void SnapshotWriter(Buffer *line, Snapshot *snapshot);

typedef struct {
    const char *path;   /* its suffix chooses the form: .gz, .tqz, or else plain */
    double limit_bytes; /* for the file and its older half together, or 0 */
    SnapshotWriter *write;
} RecorderSettings;

typedef struct Recorder Recorder;

/* NULL if the file cannot be recorded to. */
Recorder *recorder_open(const RecorderSettings *settings, Buffer *error);
/* Never waits. Returns false while snapshots are being lost. */
bool recorder_append(Recorder *recorder, Snapshot *snapshot, Buffer *error);
/* Writes what is waiting, unless the file is blocked. Returns false if the last of it was lost. */
bool recorder_finish(Recorder *recorder, Buffer *error);
/* Only if it finished well, as its thread may otherwise be stuck. Accepts NULL. */
void recorder_free(Recorder *recorder);
