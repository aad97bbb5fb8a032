#include "app/loop.h"

#include <math.h>
#include <poll.h>

#include "base/signals.h"

enum { SIGNALS, CLIENT, FIRST_SOURCE };

static int take_turn(Sources *sources, const ClientSteps *steps, void *client)
{
    Alarm alarm = {.descriptor = -1, .deadline = INFINITY};
    int status = steps->prepare(client, &alarm);
    if (status != GO_ON)
        return status;
    size_t count = sources->list.count;
    struct pollfd *watched = allocate(FIRST_SOURCE + count, sizeof *watched);
    watched[SIGNALS] = (struct pollfd){.fd = signals_descriptor(), .events = POLLIN};
    watched[CLIENT] = (struct pollfd){.fd = alarm.descriptor, .events = alarm.events};
    for (size_t i = 0; i < count; i++)
        watched[FIRST_SOURCE + i] =
            (struct pollfd){.fd = sources->list.items[i]->feed->posted.readable, .events = POLLIN};
    poll(watched, FIRST_SOURCE + count, milliseconds_until(alarm.deadline));
    if (watched[SIGNALS].revents)
        signals_drain();
    if (!signals_ending())
        status = steps->wake(client, watched[CLIENT].revents);
    for (size_t i = 0; i < count && status == GO_ON && !signals_ending(); i++) {
        if (watched[FIRST_SOURCE + i].revents) {
            sources_take_state(sources, i);
            status = steps->take_state(client, i);
        }
    }
    free(watched);
    return status;
}

int loop_run(Sources *sources, const ClientSteps *steps, void *client, Buffer *error)
{
    int status = GO_ON;
    for (size_t started = 0; status == GO_ON && !signals_ending();) {
        for (; started < sources->list.count; started++) {
            FleetSource *source = sources->list.items[started];
            source->feed = steps->start(client, source, error);
            if (!source->feed)
                return GO_ON;
        }
        status = take_turn(sources, steps, client);
    }
    return status;
}
