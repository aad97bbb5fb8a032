#include "analysis/depth_log.h"

#include <string.h>

void depth_log_add(DepthLog *log, const Facts *facts)
{
    while (log->samples.count > 0 && (log->samples.items[0].at < facts->now - RECENT_SPAN ||
                                      log->samples.count > DEPTH_SAMPLES)) {
        map_free(&log->samples.items[0].depths);
        memmove(log->samples.items, log->samples.items + 1,
                --log->samples.count * sizeof(DepthSample));
    }
    if (facts->errors[PART_WAITING] ||
        (log->samples.count > 0 &&
         facts->now - ARRAY_LAST(log->samples)->at < RECENT_SPAN / DEPTH_SAMPLES))
        return;
    DepthSample sample = {.at = facts->now};
    EACH (const WaitingGroup, group, facts->waiting)
        if (group->state == WAITING_DUE)
            *(double *)map_obtain_text(&sample.depths, group->queue, sizeof(double)) +=
                group->count;
    ARRAY_PUSH(log->samples, sample);
}

const DepthSample *depth_log_baseline(const DepthLog *log, Instant now)
{
    EACH (const DepthSample, sample, log->samples)
        if (sample->at >= now - RECENT_SPAN)
            return sample->at <= now - MINUTE ? sample : NULL;
    return NULL;
}

double depth_sample_of(const DepthSample *sample, const char *queue)
{
    const double *depth = map_find_text(&sample->depths, queue);
    return depth ? *depth : 0;
}

void depth_log_free(DepthLog *log)
{
    EACH (DepthSample, sample, log->samples)
        map_free(&sample->depths);
    ARRAY_FREE(log->samples);
}
