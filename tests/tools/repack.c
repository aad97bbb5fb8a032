/* repack FROM TO: records the snapshots of one recording again, in the form that TO's name asks. */
#include <poll.h>

#include "base/text.h"
#include "export/report.h"
#include "record/recorder.h"
#include "record/recording.h"

static bool copy_all(Recording *from, Recorder *to, Buffer *error)
{
    while (!from->indexed)
        if (!recording_index_next(from, error))
            return false;
    for (size_t i = 0; i < from->entries.count; i++) {
        Snapshot *snapshot = recording_load(from, i);
        if (!snapshot)
            return fail(error, "snapshot %zu is damaged", i + 1);
        /* A recorder that is behind turns snapshots away. */
        for (int tries = 0; !recorder_append(to, snapshot, error) && tries < 6000; tries++)
            poll(NULL, 0, 10);
        snapshot_release(snapshot);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    text_start();
    Buffer error = {0};
    Recording from;
    Recorder *to = NULL;
    bool copied = recording_open(&from, argv[1], &error) &&
                  (to = recorder_open(
                       &(RecorderSettings){.path = argv[2], .write = snapshot_as_json}, &error)) &&
                  copy_all(&from, to, &error) && recorder_finish(to, &error);
    if (!copied) {
        complain("%s", buffer_text(&error));
        return EXIT_FAILURE;
    }
    recorder_free(to);
    recording_close(&from);
    buffer_free(&error);
    return EXIT_SUCCESS;
}
