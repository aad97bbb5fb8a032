#include "export/timeline_table.h"

#include <string.h>

#include "base/format.h"
#include "model/timeline.h"

#define ROW StepRow

const Panel timeline_panel = {
    .title = "Timeline",
    .table = TABLE_TIMELINE,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
    .fields = {SHOW(row.queue, 0), SHOW(at, 0), SHOW(seconds, 0), SHOW(due, 0), SHOW(peak_due, 0),
               SHOW(arrivals, 0), SHOW(departures, 0), SHOW(done, 0), SHOW(failures, 0),
               SHOW(cancelled, 0), SHOW(expired, 0), SHOW(p95_wait_s, 0), SHOW(run_time_s, 0)},
    .sort = FIELD_QUEUE,
    .caveat = "Retries and snoozes rewrite a job's times, so DUE and IN are exact only for jobs "
              "that ran once.",
    .when_empty = "No queue had a job in this window.",
};

/* A float has 7 digits, and the further ones of its double are noise. */
static double plain(float value)
{
    return strtod(label_printf("%.7g", value).text, NULL);
}

static void add_steps(Snapshot *snapshot, const Timeline *timeline, const char *queue)
{
    const Track *track = timeline_track(timeline, queue, NULL);
    for (size_t step = 0; step < timeline->count; step++) {
        Label place = label_printf("%04zu", step);
        StepRow *row = snapshot_obtain_joined(
            snapshot, TABLE_TIMELINE, (const char *[]){queue, place.text, NULL}, &(bool){false});
        row->row.queue = queue;
        row->at = timeline_step_end(timeline, step);
        row->seconds = timeline_step_seconds(timeline, step);
        row->due = track->values[CURVE_DUE][step];
        row->arrivals = track->values[CURVE_ARRIVALS][step];
        row->peak_due = track->values[CURVE_PEAK_DUE][step];
        row->done = track->values[CURVE_DEPARTURES][step];
        row->cancelled = track->values[CURVE_CANCELLED][step];
        row->expired = track->values[CURVE_EXPIRED][step];
        row->departures = row->done + row->cancelled + row->expired;
        row->failures = track->values[CURVE_FAILURES][step] + row->expired;
        row->p95_wait_s = plain(track->values[CURVE_P95_WAIT][step]);
        row->run_time_s = plain(track->values[CURVE_RUN_TIME][step]);
    }
}

Snapshot *with_timeline_table(Snapshot *snapshot)
{
    Snapshot *copy = snapshot_without(snapshot, TABLE_TIMELINE);
    EACH_ROW (const Row, queue, snapshot, TABLE_QUEUES)
        if (snapshot->timeline)
            add_steps(copy, snapshot->timeline, queue->queue);
    /* In a span, a queue may have had its jobs before the snapshot's window. */
    for (size_t i = 0; snapshot->timeline && i < snapshot->timeline->queues.entries.count; i++) {
        const char *queue = snapshot->timeline->queues.entries.items[i].key;
        if (!snapshot_find(snapshot, TABLE_QUEUES, queue))
            add_steps(copy, snapshot->timeline, queue);
    }
    return copy;
}
