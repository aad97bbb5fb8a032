#include "source/feed.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/thread.h"

/* How long a user waits for the sources, at an exit or a suspend. */
#define PATIENCE_S 0.6

struct Feed {
    FeedGroup *group;
    FeedSource *source;
    void *context;
    pthread_t thread;
    bool has_thread;       /* that has not been joined; only the reader uses this */
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    SourceOptions source_options;
    Requests requests;
    SourceState state;
    bool has_new_state;
    bool is_woken;
    bool held;
    bool working;
    bool running;
    bool stopped;
};

void source_state_free(SourceState *state)
{
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(state->snapshots[window]);
        state->snapshots[window] = NULL;
    }
    Lookup *lookups[] = {&state->incidents, &state->past, &state->jobs, &state->job,
                         &state->exploration};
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
    snapshot_retain(from->incidents.snapshot);
    snapshot_retain(from->jobs.snapshot);
    snapshot_retain(from->job.snapshot);
    snapshot_retain(from->exploration.snapshot);
    source_state_free(to);
    *to = *from;
}

bool feed_group_open(FeedGroup *group, Buffer *error)
{
    return (wakeup_open(&group->posted) && wakeup_open(&group->stopping)) ||
           fail(error, "cannot open a pipe: %s", strerror(errno));
}

Feed *feed_new(FeedGroup *group, FeedSource *source, void *context)
{
    Feed *feed = allocate(1, sizeof *feed);
    feed->group = group;
    feed->source = source;
    feed->context = context;
    pthread_mutex_init(&feed->mutex, NULL);
    pthread_cond_init(&feed->changed, NULL);
    ARRAY_PUSH(group->feeds, feed);
    return feed;
}

static void set_flag(Feed *feed, bool *flag, bool value)
{
    pthread_mutex_lock(&feed->mutex);
    *flag = value;
    feed->is_woken = true;
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->mutex);
}

/* Returns whether the flag came to have that value by the deadline. */
static bool await_flag(Feed *feed, const bool *flag, bool value, double deadline)
{
    pthread_mutex_lock(&feed->mutex);
    while (*flag != value && monotonic_seconds() < deadline)
        thread_wait(&feed->changed, &feed->mutex, deadline);
    bool has_value = *flag == value;
    pthread_mutex_unlock(&feed->mutex);
    return has_value;
}

static void *run_source(void *argument)
{
    Feed *feed = argument;
    feed->source(feed, feed->context);
    set_flag(feed, &feed->running, false);
    return NULL;
}

void feed_restart(Feed *feed)
{
    set_flag(feed, &feed->running, true);
    int status = thread_start(&feed->thread, run_source, feed);
    feed->has_thread = status == 0;
    if (feed->has_thread)
        return;
    set_flag(feed, &feed->running, false);
    SourceState state = {.trouble = TROUBLE_REFUSED, .fatal = true};
    snprintf(state.cause, sizeof state.cause, "cannot start a thread: %s", strerror(status));
    feed_post(feed, &state);
}

void feed_start(Feed *feed, const SourceOptions *source_options)
{
    feed->source_options = *source_options;
    feed_restart(feed);
}

bool feed_has_ended(Feed *feed)
{
    if (feed->has_thread && await_flag(feed, &feed->running, false, 0)) {
        pthread_join(feed->thread, NULL);
        feed->has_thread = false;
    }
    return !feed->has_thread;
}

void feed_send(Feed *feed, const Request *request)
{
    pthread_mutex_lock(&feed->mutex);
    source_options_apply(&feed->source_options, request);
    requests_add(&feed->requests, request);
    pthread_mutex_unlock(&feed->mutex);
    set_flag(feed, &feed->is_woken, true);
}

bool feed_has_new_state(Feed *feed)
{
    return await_flag(feed, &feed->has_new_state, true, 0);
}

void feed_take_state(Feed *feed, SourceState *state)
{
    pthread_mutex_lock(&feed->mutex);
    source_state_copy(state, &feed->state);
    feed->has_new_state = false;
    pthread_mutex_unlock(&feed->mutex);
}

void feed_hold(Feed *feed, bool held)
{
    set_flag(feed, &feed->held, held);
    if (held)
        await_flag(feed, &feed->working, false, monotonic_seconds() + PATIENCE_S);
}

static void feed_free(Feed *feed)
{
    if (feed->has_thread)
        pthread_join(feed->thread, NULL);
    pthread_cond_destroy(&feed->changed);
    pthread_mutex_destroy(&feed->mutex);
    source_state_free(&feed->state);
    requests_free(&feed->requests);
    free(feed);
}

bool feed_group_stop(FeedGroup *group)
{
    EACH (Feed *, feed, group->feeds)
        set_flag(*feed, &(*feed)->stopped, true);
    wakeup_send(&group->stopping);
    double deadline = monotonic_seconds() + PATIENCE_S;
    EACH (Feed *, feed, group->feeds)
        if (!await_flag(*feed, &(*feed)->running, false, deadline))
            return false;
    EACH (Feed *, feed, group->feeds)
        feed_free(*feed);
    ARRAY_FREE(group->feeds);
    wakeup_close(&group->posted);
    wakeup_close(&group->stopping);
    return true;
}

bool feed_take_requests(Feed *feed, Requests *requests, SourceOptions *source_options)
{
    requests_free(requests);
    pthread_mutex_lock(&feed->mutex);
    *requests = feed->requests;
    feed->requests = (Requests){0};
    *source_options = feed->source_options;
    feed->is_woken = false;
    bool stopped = feed->stopped;
    pthread_mutex_unlock(&feed->mutex);
    return !stopped;
}

void feed_wait(Feed *feed, double deadline)
{
    await_flag(feed, &feed->is_woken, true, deadline);
}

int feed_stop_descriptor(const Feed *feed)
{
    return feed->group->stopping.readable;
}

bool feed_set_working(Feed *feed, bool working)
{
    pthread_mutex_lock(&feed->mutex);
    bool may_work = feed->working = working && !feed->held && !feed->stopped;
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->mutex);
    return may_work;
}

void feed_post(Feed *feed, const SourceState *state)
{
    pthread_mutex_lock(&feed->mutex);
    source_state_copy(&feed->state, state);
    feed->has_new_state = true;
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->group->posted);
}
