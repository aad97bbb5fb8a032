#include "app/loop.h"

#include <math.h>
#include <poll.h>

#include "base/signals.h"

enum { SIGNALS, CLIENT, FEEDS };

static int take_turn(Sources *sources, const ClientSteps *steps, void *client)
{
    Alarm alarm = {.descriptor = -1, .deadline = INFINITY};
    int status = steps->prepare(client, &alarm);
    if (status != GO_ON)
        return status;
    struct pollfd watched[] = {
        [SIGNALS] = {.fd = signals_descriptor(), .events = POLLIN},
        [CLIENT] = {.fd = alarm.descriptor, .events = alarm.events},
        [FEEDS] = {.fd = sources->feeds.posted.readable, .events = POLLIN},
    };
    poll(watched, COUNT_OF(watched), milliseconds_until(alarm.deadline));
    if (watched[SIGNALS].revents)
        signals_drain();
    if (!signals_ending())
        status = steps->wake(client, watched[CLIENT].revents);
    if (!watched[FEEDS].revents)
        return status;
    wakeup_drain(&sources->feeds.posted);
    size_t count = sources->list.count; /* those that are added meanwhile have not started */
    for (size_t i = 0; i < count && status == GO_ON && !signals_ending(); i++) {
        if (feed_has_new_state(sources->list.items[i]->feed)) {
            sources_take_state(sources, i);
            status = steps->take_state(client, i);
        }
    }
    return status;
}

int loop_run(Sources *sources, const ClientSteps *steps, void *client)
{
    int status = GO_ON;
    for (size_t started = 0; status == GO_ON && !signals_ending();) {
        for (; started < sources->list.count; started++)
            steps->start(client, sources->list.items[started]);
        status = take_turn(sources, steps, client);
    }
    return status;
}
