#include "views/forecast.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"

Label outlook_text(const CapacityRow *queue)
{
    Outlook outlook = outlook_named(queue->outlook);
    if (outlook == OUTLOOK_DRAINING)
        return label_printf("%s in %s", queue->is_supposed == FLAG_YES ? "may clear" : "clears",
                            format_duration(queue->clears_in_s).text);
    return label_printf("%s%s", outlook == OUTLOOK_UNKNOWN ? "outlook " : "",
                        outlook_names[outlook]);
}

void describe_forecast(Buffer *out, const CapacityRow *queue)
{
    buffer_add(out, outlook_text(queue).text);
    if (isfinite(queue->clears_in_low_s))
        buffer_printf(out, " (%s to %s)", format_duration(queue->clears_in_low_s).text,
                      isfinite(queue->clears_in_high_s)
                          ? format_duration(queue->clears_in_high_s).text
                          : "never");
    buffer_printf(out, "; %s due, %s in, %s out", format_count(queue->due).text,
                  format_rate_beside(queue->arrivals_per_s, queue->departures_per_s).text,
                  format_rate_beside(queue->departures_per_s, queue->arrivals_per_s).text);
    Limit limit = limit_named(queue->limit);
    if (limit != LIMIT_NONE)
        buffer_printf(out, "; limit: %s",
                      queue->limit_text ? queue->limit_text : limit_names[limit]);
    if (limit != LIMIT_NONE && queue->limit_subject &&
        !text_equal(queue->limit_subject, queue->row.queue))
        buffer_printf(out, " of %s", queue->limit_subject);
    if (isfinite(queue->expected_to_clear_in_s))
        buffer_printf(out, "; by earlier days, it clears in %s (%s to %s)",
                      format_duration(queue->expected_to_clear_in_s).text,
                      format_duration(queue->expected_low_s).text,
                      isfinite(queue->expected_high_s)
                          ? format_duration(queue->expected_high_s).text
                          : "over a day");
    if (queue->after_change)
        buffer_printf(out, "; %s", queue->after_change);
}

static double queue_due_after(const CapacityRow *queue, double seconds)
{
    switch (outlook_named(queue->outlook)) {
    case OUTLOOK_DRAINING:
        return queue->due * fmax(1 - seconds / queue->clears_in_s, 0);
    case OUTLOOK_GROWING:
    case OUTLOOK_STUCK:
        return queue->due + fmax(queue->arrivals_per_s - queue->departures_per_s, 0) * seconds;
    case OUTLOOK_UNKNOWN:
        return NAN;
    default:
        return queue->due;
    }
}

double due_after(const Snapshot *snapshot, const char *queue, double seconds)
{
    double due = NAN;
    EACH_ROW (const CapacityRow, row, snapshot, TABLE_CAPACITY) {
        if (queue && !text_equal(queue, row->row.queue))
            continue;
        double own = queue_due_after(row, seconds);
        /* In a sum, one small unknown queue must not blank the rest, so it is held as it is. */
        due = fmax(due, 0) + (isnan(own) && !queue ? fmax(row->due, 0) : own);
    }
    return due;
}
