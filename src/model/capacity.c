#include "model/capacity.h"

#include "base/text.h"

const char *const limit_names[LIMIT_COUNT] = {
    [LIMIT_UNKNOWN] = "unknown",         [LIMIT_NONE] = "none",
    [LIMIT_WORKERS] = "workers",         [LIMIT_ACTOR_CAP] = "actor_cap",
    [LIMIT_QUEUE_CAP] = "queue_cap",     [LIMIT_RATE_LIMIT] = "rate_limit",
    [LIMIT_RESERVATION] = "reservation", [LIMIT_IDENTITY] = "identity",
    [LIMIT_NO_WORKER] = "no_worker",     [LIMIT_PAUSED] = "paused",
};

const char *const outlook_names[OUTLOOK_COUNT] = {
    [OUTLOOK_UNKNOWN] = "unknown", [OUTLOOK_CLEAR] = "clear",     [OUTLOOK_DRAINING] = "draining",
    [OUTLOOK_STEADY] = "steady",   [OUTLOOK_GROWING] = "growing", [OUTLOOK_STUCK] = "stuck",
};

const char *const change_names[CHANGE_COUNT] = {
    [CHANGE_WORKERS] = "workers",
    [CHANGE_CAP] = "cap",
    [CHANGE_QUEUE_CAP] = "queue-cap",
    [CHANGE_ARRIVALS] = "arrivals",
};

Limit limit_named(const char *name)
{
    int index = text_choice(name, limit_names, LIMIT_COUNT);
    return index < 0 ? LIMIT_UNKNOWN : (Limit)index;
}

Outlook outlook_named(const char *name)
{
    int index = text_choice(name, outlook_names, OUTLOOK_COUNT);
    return index < 0 ? OUTLOOK_UNKNOWN : (Outlook)index;
}

void what_if_describe(Buffer *out, const WhatIf *what_if)
{
    buffer_join(out, ", ", change_names[what_if->change]);
    buffer_printf(out, ":%s=%.9g", what_if->subject, what_if->to);
}
