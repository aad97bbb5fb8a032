#include "base/signals.h"

#include <signal.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/wakeup.h"

static Wakeup wakeup;
static atomic_bool pending[NSIG];
static atomic_int ending;

static void note_signal(int number)
{
    atomic_store(&pending[number], true);
    if (number == SIGINT || number == SIGTERM || number == SIGHUP)
        atomic_store(&ending, number);
    wakeup_send(&wakeup);
}

void signals_catch(int number)
{
    /* Without SA_RESTART, so that a write to a stuck pipe or terminal returns. */
    struct sigaction action = {.sa_handler = note_signal};
    sigaction(number, &action, NULL);
}

bool signals_start(void)
{
    if (!wakeup_open(&wakeup))
        return false;
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN)
        signals_catch(SIGHUP);
    signals_catch(SIGINT);
    signals_catch(SIGTERM);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return true;
}

int signals_descriptor(void)
{
    return wakeup.readable;
}

void signals_drain(void)
{
    wakeup_drain(&wakeup);
}

bool signals_take(int number)
{
    return atomic_exchange(&pending[number], false);
}

int signals_ending(void)
{
    return atomic_load(&ending);
}

void signals_finish(void)
{
    int number = signals_ending();
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
