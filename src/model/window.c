#include "model/window.h"

const char *const window_names[WINDOW_COUNT] = {"1h", "6h", "24h", "7d"};

int64_t window_span(Window window)
{
    static const int64_t spans[WINDOW_COUNT] = {HOUR, 6 * HOUR, DAY, 7 * DAY};
    return spans[window];
}

int64_t window_slot_span(Window window)
{
    static const int64_t spans[WINDOW_COUNT] = {MINUTE, 5 * MINUTE, 30 * MINUTE, 3 * HOUR};
    return spans[window];
}

size_t window_slot_count(Window window)
{
    return (size_t)(window_span(window) / window_slot_span(window));
}

int window_slot(Window window, Instant now, Instant at)
{
    Instant end = instant_floor(now, MINUTE);
    int64_t span = window_slot_span(window);
    Instant start = instant_floor(end - 1, span) + span - window_span(window);
    return at < start || at >= end ? -1 : (int)((at - start) / span);
}
