#include "source/feed.h"

#include <errno.h>
#include <string.h>

#include "base/thread.h"

#define PATIENCE_S 0.6

void source_state_free(SourceState *state)
{
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(state->snapshots[window]);
        state->snapshots[window] = NULL;
    }
    Lookup *lookups[] = {&state->past, &state->jobs, &state->job};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        snapshot_release(lookups[i]->snapshot);
        *lookups[i] = (Lookup){0};
    }
}

void source_state_copy(SourceState *to, const SourceState *from)
{
    for (Window window = 0; window < WINDOW_COUNT; window++)
        snapshot_retain(from->snapshots[window]);
    snapshot_retain(from->past.snapshot);
    snapshot_retain(from->jobs.snapshot);
    snapshot_retain(from->job.snapshot);
    source_state_free(to);
    *to = *from;
}

static void *run_source(void *argument)
{
    Feed *feed = argument;
    feed->source(feed, feed->context);
    pthread_mutex_lock(&feed->mutex);
    feed->finished = true;
    pthread_cond_broadcast(&feed->settled);
    pthread_mutex_unlock(&feed->mutex);
    return NULL;
}

Feed *feed_start(FeedSource *source, void *context, const SourceOptions *source_options,
                 const SourceState *first, Buffer *error)
{
    Feed *feed = allocate(1, sizeof *feed);
    feed->source = source;
    feed->context = context;
    feed->source_options = *source_options;
    source_state_copy(&feed->state, first);
    pthread_mutex_init(&feed->mutex, NULL);
    pthread_cond_init(&feed->settled, NULL);
    bool has_pipes =
        wakeup_open(&feed->requested) && wakeup_open(&feed->posted) && wakeup_open(&feed->stopping);
    int status = has_pipes ? thread_start(&feed->thread, run_source, feed) : errno;
    if (status == 0)
        return feed;
    fail(error, "cannot start a thread: %s", strerror(status));
    free(feed);
    return NULL;
}

void feed_send(Feed *feed, const Request *request)
{
    pthread_mutex_lock(&feed->mutex);
    source_options_apply(&feed->source_options, request);
    requests_add(&feed->requests, request);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->requested);
}

void feed_take_state(Feed *feed, SourceState *state)
{
    wakeup_drain(&feed->posted);
    pthread_mutex_lock(&feed->mutex);
    source_state_copy(state, &feed->state);
    pthread_mutex_unlock(&feed->mutex);
}

/* Call with the mutex locked. Returns whether the flag came to have that value in time. */
static bool await(Feed *feed, const bool *flag, bool value, double deadline)
{
    while (*flag != value && thread_wait(&feed->settled, &feed->mutex, deadline))
        continue;
    return *flag == value;
}

void feed_hold(Feed *feed, bool held)
{
    pthread_mutex_lock(&feed->mutex);
    feed->held = held;
    if (held)
        await(feed, &feed->working, false, monotonic_seconds() + PATIENCE_S);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->requested);
}

static void release(Feed *feed)
{
    pthread_join(feed->thread, NULL);
    pthread_cond_destroy(&feed->settled);
    pthread_mutex_destroy(&feed->mutex);
    wakeup_close(&feed->requested);
    wakeup_close(&feed->posted);
    wakeup_close(&feed->stopping);
    source_state_free(&feed->state);
    requests_free(&feed->requests);
    free(feed);
}

bool feed_stop_all(Feed *const *feeds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pthread_mutex_lock(&feeds[i]->mutex);
        feeds[i]->stopped = true;
        pthread_mutex_unlock(&feeds[i]->mutex);
    }
    for (size_t i = 0; i < count; i++) {
        wakeup_send(&feeds[i]->stopping);
        wakeup_send(&feeds[i]->requested);
    }
    double deadline = monotonic_seconds() + PATIENCE_S;
    bool finished = true;
    for (size_t i = 0; finished && i < count; i++) {
        pthread_mutex_lock(&feeds[i]->mutex);
        finished = await(feeds[i], &feeds[i]->finished, true, deadline);
        pthread_mutex_unlock(&feeds[i]->mutex);
    }
    for (size_t i = 0; finished && i < count; i++)
        release(feeds[i]);
    return finished;
}

bool feed_stop(Feed *feed)
{
    return feed_stop_all(&feed, 1);
}

bool feed_take_requests(Feed *feed, Requests *requests, SourceOptions *source_options)
{
    requests_free(requests);
    pthread_mutex_lock(&feed->mutex);
    *requests = feed->requests;
    feed->requests = (Requests){0};
    *source_options = feed->source_options;
    bool stopped = feed->stopped;
    pthread_mutex_unlock(&feed->mutex);
    return !stopped;
}

bool feed_set_working(Feed *feed, bool working)
{
    pthread_mutex_lock(&feed->mutex);
    bool may_work = feed->working = working && !feed->held && !feed->stopped;
    pthread_cond_broadcast(&feed->settled);
    pthread_mutex_unlock(&feed->mutex);
    return may_work;
}

void feed_post(Feed *feed, const SourceState *state)
{
    pthread_mutex_lock(&feed->mutex);
    source_state_copy(&feed->state, state);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->posted);
}
