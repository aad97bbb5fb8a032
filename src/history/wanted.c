#include "history/wanted.h"

#include "history/sampling.h"

static Instant windows_reach(const History *history, Stream stream)
{
    Window widest = history->needs.widest;
    Instant reach = history->now - window_span(widest);
    if (stream == STREAM_JOBS && history->needs.back_to)
        reach = MIN(reach, history->needs.back_to);
    if (stream != STREAM_JOBS || history->is_past)
        return reach;
    Instant charted = history->now - history->needs.compare - window_span(widest);
    return MIN(reach, instant_floor(charted, timeline_step_of(widest)));
}

/* The cron row set also needs the fires of the window before. */
static Instant tables_reach(const History *history, Stream stream)
{
    Instant reach = windows_reach(history, stream);
    if (stream == STREAM_JOBS && history->needs.prior_fires)
        reach = MIN(reach, history->now - 2 * window_span(history->needs.widest));
    return reach;
}

Instant wanted_reach(const History *history, Stream stream)
{
    Instant reach = tables_reach(history, stream);
    return stream == STREAM_JOBS ? MIN(reach, sampling_reach(history)) : reach;
}

bool wanted_only_for_baselines(const History *history, Stream stream, const Bucket *bucket)
{
    return stream == STREAM_JOBS && bucket->to <= tables_reach(history, stream);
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
    if (bucket->to <= windows_reach(history, stream)) {
        Detail sampled = stream == STREAM_JOBS ? sampling_detail(history, bucket) : DETAIL_NONE;
        if (bucket->to <= tables_reach(history, stream))
            return sampled;
        return sampled == DETAIL_NONE ? DETAIL_FIRES : DETAIL_SUMMARY;
    }
    Window widest = history->needs.widest;
    for (Window window = history->is_past ? widest : 0; window <= widest; window++)
        if (needs_rows_at(stream, bucket, history->now - window_span(window)))
            return DETAIL_ROWS;
    return DETAIL_SUMMARY;
}
