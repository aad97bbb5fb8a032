#include "source/replayer.h"

#include <math.h>
#include <stdio.h>

#define INDEXING_TURN_S 0.05
#define SHORTEST_FRAME_S 0.05
#define LONGEST_GAP_S 10.0

typedef struct {
    Recording *recording;
    SourceState state;
    size_t position;
    double shown_at; /* monotonic: when the playing clock stood at this snapshot */
} Replayer;

static void index_some(Replayer *replayer)
{
    Buffer error = {0};
    double until = monotonic_seconds() + INDEXING_TURN_S;
    while (!replayer->recording->indexed && !replayer->state.fatal && monotonic_seconds() < until)
        replayer->state.fatal = !recording_index_next(replayer->recording, &error);
    snprintf(replayer->state.cause, sizeof replayer->state.cause, "%s", buffer_text(&error));
    buffer_free(&error);
}

static void show(Replayer *replayer, size_t position)
{
    Recording *recording = replayer->recording;
    Snapshot *snapshot = NULL;
    while (!snapshot && recording->entries.count > 0) {
        position = MIN(position, recording->entries.count - 1);
        snapshot = recording_load(recording, position);
    }
    replayer->position = position;
    replayer->shown_at = monotonic_seconds();
    if (!snapshot)
        return;
    source_state_free(&replayer->state);
    replayer->state.snapshots[snapshot->window] = snapshot;
    replayer->state.refreshes++;
}

static size_t seek_target(const Replayer *replayer, Seek seek)
{
    const Recording *recording = replayer->recording;
    double last = (double)recording->entries.count - 1;
    if (seek.kind != SEEK_FINDING) {
        double target =
            seek.kind == SEEK_STEP ? (double)replayer->position + seek.amount : seek.amount * last;
        return (size_t)CLAMP(target, 0, last);
    }
    size_t step = seek.amount < 0 ? SIZE_MAX : 1;
    for (size_t at = replayer->position + step; at < recording->entries.count; at += step)
        if (recording->entries.items[at].has_new_finding)
            return at;
    return replayer->position;
}

/* A long gap is a time when nobody recorded, and nobody wants to watch it. */
static double seconds_to_next(const Recording *recording, size_t position, double speed)
{
    if (position + 1 >= recording->entries.count)
        return INFINITY;
    const RecordingEntry *entry = &recording->entries.items[position];
    return CLAMP(seconds_between(entry[0].taken_at, entry[1].taken_at), 0, LONGEST_GAP_S) / speed;
}

/* Returns when to come back. At high speed it skips the snapshots that nobody could see. */
static double play(Replayer *replayer, double speed)
{
    double now = monotonic_seconds();
    double due_at = replayer->shown_at;
    size_t position = replayer->position;
    while (due_at + seconds_to_next(replayer->recording, position, speed) <= now)
        due_at += seconds_to_next(replayer->recording, position++, speed);
    if (position != replayer->position) {
        show(replayer, position);
        replayer->shown_at = due_at;
    }
    return MAX(due_at + seconds_to_next(replayer->recording, replayer->position, speed),
               now + SHORTEST_FRAME_S);
}

static void post(Replayer *replayer, Feed *feed)
{
    const Recording *recording = replayer->recording;
    SourceState *state = &replayer->state;
    size_t count = recording->entries.count;
    state->replay = (ReplayState){
        .position = replayer->position, .count = count, .indexing = !recording->indexed};
    for (size_t i = 0; i < count; i++) {
        const RecordingEntry *entry = &recording->entries.items[i];
        size_t first = i * TIMELINE_CELLS / count;
        state->replay.new_findings[first] |= entry->has_new_finding;
        for (size_t cell = first; cell < MAX((i + 1) * TIMELINE_CELLS / count, first + 1); cell++)
            state->replay.severities[cell] = MAX(state->replay.severities[cell], entry->worst);
    }
    Label damage = recording_damage(recording);
    if (*damage.text)
        snprintf(state->notice, sizeof state->notice, "Skipped %s of the recording.", damage.text);
    if (count == 0 && recording->indexed) {
        state->fatal = true;
        snprintf(state->cause, sizeof state->cause, "%s: holds no whole snapshot", recording->path);
    }
    feed_post(feed, state);
}

void replayer_run(Feed *feed, void *context)
{
    Replayer *replayer = allocate(1, sizeof *replayer);
    replayer->recording = context;
    replayer->state.is_replay = true;
    SourceOptions source_options;
    bool was_paused = true;
    Requests requests = {0};
    while (!replayer->state.fatal && feed_take_requests(feed, &requests, &source_options)) {
        index_some(replayer);
        if (replayer->state.refreshes == 0)
            show(replayer, replayer->recording->start);
        EACH (const Request, request, requests.list)
            if (request->kind == REQUEST_SEEK && replayer->recording->entries.count > 0)
                show(replayer, seek_target(replayer, request->seek));
        if (was_paused)
            replayer->shown_at = monotonic_seconds();
        was_paused = source_options.paused;
        double due_at = source_options.paused ? INFINITY : play(replayer, source_options.speed);
        post(replayer, feed);
        feed_wait(feed, replayer->recording->indexed && !replayer->state.fatal ? due_at : 0);
    }
    requests_free(&requests);
    source_state_free(&replayer->state);
    free(replayer);
}
