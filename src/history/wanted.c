#include "history/wanted.h"

static int spans_needed(const History *history, Stream stream, Window window)
{
    return stream == STREAM_JOBS && history->needs.three_spans[window] ? 3 : 1;
}

static Instant windows_reach(const History *history, Stream stream)
{
    Window widest = history->needs.widest;
    Instant reach = history->now - spans_needed(history, stream, widest) * window_span(widest);
    if (stream != STREAM_JOBS || history->is_past)
        return reach;
    Instant charted = history->now - history->needs.compare - window_span(widest);
    return MIN(reach, instant_floor(charted, timeline_step_of(widest)));
}

Instant wanted_reach(const History *history, Stream stream)
{
    Instant reach = windows_reach(history, stream);
    if (stream == STREAM_JOBS && history->needs.prior_fires)
        reach = MIN(reach, history->now - 2 * window_span(history->needs.widest));
    return reach;
}

static bool needs_rows_at(Stream stream, const Bucket *bucket, Instant edge)
{
    bool has_enough = stream == STREAM_JOBS && bucket->detail == DETAIL_SUMMARY &&
                      !bucket->changed && bucket_can_cut(bucket, edge);
    return bucket->from < edge && edge < bucket->to && !has_enough;
}

Detail wanted_detail(const History *history, Stream stream, const Bucket *bucket)
{
    if (stream == STREAM_RECENT)
        return DETAIL_ROWS;
    if (bucket->to <= wanted_reach(history, stream))
        return DETAIL_NONE; /* a piece of the oldest bucket, after it was divided */
    if (bucket->to <= windows_reach(history, stream))
        return DETAIL_FIRES;
    Window widest = history->needs.widest;
    for (Window window = history->is_past ? widest : 0; window <= widest; window++)
        for (int spans = 1; spans <= spans_needed(history, stream, window); spans++)
            if (needs_rows_at(stream, bucket, history->now - spans * window_span(window)))
                return DETAIL_ROWS;
    return DETAIL_SUMMARY;
}
