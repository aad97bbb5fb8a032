#include "source/feed.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { PATIENCE_MS = 600 };

void news_free(News *news)
{
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(news->snapshots[window]);
        news->snapshots[window] = NULL;
    }
    Lookup *lookups[] = {&news->past, &news->jobs, &news->job};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        snapshot_release(lookups[i]->snapshot);
        *lookups[i] = (Lookup){0};
    }
}

void news_copy(News *to, const News *from)
{
    for (Window window = 0; window < WINDOW_COUNT; window++)
        snapshot_retain(from->snapshots[window]);
    snapshot_retain(from->past.snapshot);
    snapshot_retain(from->jobs.snapshot);
    snapshot_retain(from->job.snapshot);
    news_free(to);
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

/* Signals are the reader's business, but for those that a thread brings on itself. */
static int start_thread(Feed *feed)
{
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int status = pthread_create(&feed->thread, NULL, run_source, feed);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

Feed *feed_start(FeedSource *source, void *context, const Wishes *wishes, const News *first,
                 Buffer *error)
{
    Feed *feed = allocate(1, sizeof *feed);
    feed->source = source;
    feed->context = context;
    feed->wishes = *wishes;
    news_copy(&feed->news, first);
    pthread_mutex_init(&feed->mutex, NULL);
    pthread_cond_init(&feed->settled, NULL);
    bool has_pipes =
        wakeup_open(&feed->wished) && wakeup_open(&feed->posted) && wakeup_open(&feed->stopping);
    int status = has_pipes ? start_thread(feed) : errno;
    if (status == 0)
        return feed;
    fail(error, "cannot start a thread: %s", strerror(status));
    free(feed);
    return NULL;
}

void feed_send(Feed *feed, const Request *request)
{
    pthread_mutex_lock(&feed->mutex);
    wishes_apply(&feed->wishes, request);
    requests_add(&feed->requests, request);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->wished);
}

void feed_take_news(Feed *feed, News *news)
{
    wakeup_drain(&feed->posted);
    pthread_mutex_lock(&feed->mutex);
    news_copy(news, &feed->news);
    pthread_mutex_unlock(&feed->mutex);
}

/* Call with the mutex locked. Returns whether the flag came to have that value in time. */
static bool await(Feed *feed, const bool *flag, bool value)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += PATIENCE_MS * 1000000L;
    deadline.tv_sec += deadline.tv_nsec / 1000000000L;
    deadline.tv_nsec %= 1000000000L;
    while (*flag != value && pthread_cond_timedwait(&feed->settled, &feed->mutex, &deadline) == 0)
        continue;
    return *flag == value;
}

void feed_hold(Feed *feed, bool held)
{
    pthread_mutex_lock(&feed->mutex);
    feed->held = held;
    if (held)
        await(feed, &feed->working, false);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->wished);
}

bool feed_stop(Feed *feed)
{
    pthread_mutex_lock(&feed->mutex);
    feed->stopped = true;
    wakeup_send(&feed->stopping);
    wakeup_send(&feed->wished);
    bool finished = await(feed, &feed->finished, true);
    pthread_mutex_unlock(&feed->mutex);
    if (!finished)
        return false;
    pthread_join(feed->thread, NULL);
    pthread_cond_destroy(&feed->settled);
    pthread_mutex_destroy(&feed->mutex);
    wakeup_close(&feed->wished);
    wakeup_close(&feed->posted);
    wakeup_close(&feed->stopping);
    news_free(&feed->news);
    requests_free(&feed->requests);
    free(feed);
    return true;
}

bool feed_take_requests(Feed *feed, Requests *requests, Wishes *wishes)
{
    requests_free(requests);
    pthread_mutex_lock(&feed->mutex);
    *requests = feed->requests;
    feed->requests = (Requests){0};
    *wishes = feed->wishes;
    bool stopped = feed->stopped;
    pthread_mutex_unlock(&feed->mutex);
    return !stopped;
}

bool feed_set_working(Feed *feed, bool working)
{
    pthread_mutex_lock(&feed->mutex);
    bool may_work = feed->working = working && !feed->held;
    pthread_cond_broadcast(&feed->settled);
    pthread_mutex_unlock(&feed->mutex);
    return may_work;
}

void feed_post(Feed *feed, const News *news)
{
    pthread_mutex_lock(&feed->mutex);
    news_copy(&feed->news, news);
    pthread_mutex_unlock(&feed->mutex);
    wakeup_send(&feed->posted);
}
