#include "model/span.h"

#include "base/format.h"

Instant moment_resolve(Moment moment, Instant now)
{
    if (moment.kind == MOMENT_AGO)
        return now - moment.amount;
    if (moment.kind == MOMENT_TIME_OF_DAY)
        return instant_floor(now - moment.amount, DAY) + moment.amount;
    return moment.amount;
}

SpanChoice span_choice_of(Span span)
{
    return (SpanChoice){true, true, {MOMENT_INSTANT, span.from}, {MOMENT_INSTANT, span.to}};
}

static bool check_length(Span span, Buffer *error)
{
    if (span.from >= span.to)
        return fail(error, "--from must be earlier than --to, which by default is now");
    if (span.to - span.from > LONGEST_SPAN_DAYS * DAY)
        return fail(error, "from --from to --to is %s, and a span is %d days at most",
                    format_duration(seconds_between(span.from, span.to)).text, LONGEST_SPAN_DAYS);
    return true;
}

bool span_choice_check(SpanChoice choice, Buffer *error)
{
    Moment to = choice.has_to ? choice.to : (Moment){MOMENT_AGO, 0};
    if (!choice.has_from || choice.from.kind != to.kind || to.kind == MOMENT_TIME_OF_DAY)
        return true;
    return check_length((Span){moment_resolve(choice.from, 0), moment_resolve(to, 0)}, error);
}

bool span_resolve(SpanChoice choice, Window window, Instant now, Span *span, Buffer *error)
{
    Instant to = choice.has_to ? moment_resolve(choice.to, now) : now;
    span->from = choice.has_from ? moment_resolve(choice.from, now) : to - window_span(window);
    span->to = MIN(to, now);
    if (span->from > now)
        return fail(error, "the span starts at %s, in the future; it is now %s",
                    instant_to_date(span->from).text, instant_to_date(now).text);
    if (check_length(*span, error))
        return true;
    buffer_add(error, "; this is ");
    span_describe(error, *span);
    return false;
}

void span_describe(Buffer *out, Span span)
{
    bool is_one_day = instant_floor(span.from, DAY) == instant_floor(span.to, DAY);
    buffer_printf(out, "%s to %s", instant_to_date(span.from).text,
                  (is_one_day ? instant_to_clock(span.to) : instant_to_date(span.to)).text);
}
