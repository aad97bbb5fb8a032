#include "source/poller.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/format.h"
#include "source/pace.h"
#include "source/watcher.h"

typedef struct {
    Feed *feed;
    const PollerSettings *settings;
    Watcher watcher;
    Pace pace;
    bool is_urged; /* by a request that the next refresh answers */
    Label job_id;  /* whose error message is wanted, or empty */
    News news;
    double started_at; /* of the last refresh, with or without trouble */
    double ended_at;
    double recorded_at;
} Poller;

static bool is_exact(const Poller *poller)
{
    return poller->settings->exact_limit == ALL_SAMPLES_EXACT;
}

static void record(Poller *poller, const Wishes *wishes)
{
    /* While history loads, refreshes come faster than anyone asked for. */
    bool is_early =
        is_exact(poller) || poller->started_at < poller->recorded_at + wishes->interval_s;
    if (!poller->settings->recorder || (poller->watcher.loading && is_early))
        return;
    poller->recorded_at = poller->started_at;
    Buffer error = {0};
    recorder_append(poller->settings->recorder, poller->watcher.snapshots[wishes->window], &error);
    snprintf(poller->news.notice, sizeof poller->news.notice, "%s", buffer_text(&error));
    buffer_free(&error);
}

static void note_success(Poller *poller, const Wishes *wishes)
{
    Watcher *watcher = &poller->watcher;
    News *news = &poller->news;
    if (news->trouble && news->refreshes > 0) {
        Label gap = format_duration(poller->ended_at - news->read_at);
        watcher_log(watcher, watcher->now, SEVERITY_NONE,
                    label_printf("reading again, after %s", gap.text).text);
    }
    /* Loading has its own budget, and says nothing about the cost of a warm refresh. */
    bool was_loading = watcher->loading || news->loading || news->refreshes == 0;
    pace_note_success(&poller->pace, was_loading ? watcher->present_s : watcher->busy_s);
    news->refreshes++;
    news->read_at = poller->started_at;
    news->loading = watcher->loading;
    news->progress = history_progress(&watcher->history);
    news->cost_s = watcher->busy_s;
    news->cause[0] = '\0';
    record(poller, wishes);
}

static void note_trouble(Poller *poller, Trouble trouble)
{
    News *news = &poller->news;
    pace_note_failure(&poller->pace);
    snprintf(news->cause, sizeof news->cause, "%s", ledger_cause(poller->watcher.ledger));
    /* Whoever has had numbers keeps waiting for more: a role or a schema can come back. */
    news->fatal = news->refreshes == 0 &&
                  (trouble == TROUBLE_REFUSED ||
                   (trouble == TROUBLE_NEEDS_PASSWORD && !poller->settings->may_prompt));
    news->password_asks += trouble == TROUBLE_NEEDS_PASSWORD && news->refreshes == 0;
    if (news->refreshes > 0 && trouble != news->trouble) {
        Instant at = poller->watcher.now + (Instant)((poller->ended_at - news->read_at) * 1e6);
        Buffer text = {0};
        buffer_printf(&text, "%s%s",
                      trouble == TROUBLE_BLOCKED ? "" : "connection lost: ", news->cause);
        watcher_log(&poller->watcher, at, SEVERITY_WARNING, buffer_text(&text));
        buffer_free(&text);
    }
}

static void grant(Poller *poller, const Request *request)
{
    if (request->kind == REQUEST_REREAD) {
        watcher_forget(&poller->watcher);
        poller->news.loading = true;
    } else if (request->kind == REQUEST_PASSWORD) {
        ledger_set_password(poller->watcher.ledger, request->text);
    } else if (request->kind == REQUEST_ERROR_MESSAGE) {
        poller->job_id = label_printf("%s", request->text);
    } else {
        return;
    }
    poller->is_urged = true;
}

static void refresh(Poller *poller, const Wishes *wishes)
{
    Buffer message = {0};
    Refresh request = {
        .window = wishes->window,
        .history_budget_s = is_exact(poller) ? INFINITY : pace_history_budget(wishes->interval_s),
        .job_id = *poller->job_id.text ? poller->job_id.text : NULL,
        .job_message = &message,
    };
    poller->news.loading |= !poller->watcher.snapshots[wishes->window];
    poller->is_urged = false;
    poller->started_at = monotonic_seconds();
    Trouble trouble = watcher_refresh(&poller->watcher, &request);
    poller->ended_at = monotonic_seconds();
    if (trouble)
        note_trouble(poller, trouble);
    else
        note_success(poller, wishes);
    poller->news.trouble = trouble;
    if (request.job_id) {
        poller->news.job_id = poller->job_id;
        poller->job_id = (Label){""};
        snprintf(poller->news.job_message, sizeof poller->news.job_message, "%s",
                 message.size || !trouble ? buffer_text(&message)
                                          : "(the database is out of reach)");
    }
    buffer_free(&message);
}

static double next_refresh_at(const Poller *poller, const Wishes *wishes)
{
    const News *news = &poller->news;
    if (poller->is_urged)
        return 0;
    if (news->trouble == TROUBLE_NEEDS_PASSWORD && news->refreshes == 0)
        return INFINITY;
    if (wishes->last_refresh > 0 && news->refreshes >= wishes->last_refresh && !news->loading)
        return INFINITY;
    if (wishes->paused && !poller->settings->recorder)
        return INFINITY;
    if (news->trouble)
        return poller->ended_at + poller->pace.backoff_s;
    if (news->loading || !poller->watcher.snapshots[wishes->window])
        return 0;
    return poller->started_at + pace_interval(&poller->pace, wishes->interval_s);
}

static void post(Poller *poller, const Wishes *wishes)
{
    poller->news.interval_s = pace_interval(&poller->pace, wishes->interval_s);
    memcpy(poller->news.snapshots, poller->watcher.snapshots, sizeof poller->news.snapshots);
    feed_post(poller->feed, &poller->news);
}

void poller_run(Feed *feed, void *context)
{
    const PollerSettings *settings = context;
    Poller *poller = allocate(1, sizeof *poller);
    poller->feed = feed;
    poller->settings = settings;
    poller->recorded_at = monotonic_seconds();
    poller->watcher = watcher_new(ledger_new(&settings->ledger, feed->stopping.readable),
                                  settings->policy, settings->exact_limit);
    Wishes wishes;
    Requests requests = {0};
    while (!poller->news.fatal && feed_take_requests(feed, &requests, &wishes)) {
        EACH (const Request, request, requests.list)
            grant(poller, request);
        double due_at = next_refresh_at(poller, &wishes);
        if (monotonic_seconds() < due_at) {
            if (poller->news.interval_s != pace_interval(&poller->pace, wishes.interval_s))
                post(poller, &wishes);
            wakeup_wait(&feed->wished, due_at);
        } else if (!feed_set_working(feed, true)) {
            wakeup_wait(&feed->wished, INFINITY);
        } else {
            refresh(poller, &wishes);
            feed_set_working(feed, false);
            post(poller, &wishes);
        }
    }
    requests_free(&requests);
    watcher_free(&poller->watcher);
    free(poller);
}
