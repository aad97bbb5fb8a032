#include "rules/kinds.h"

#include "history/sampling.h"
#include "rules/usual.h"

static const Threshold silence_seconds = {
    "silence_seconds", 300, .help = "the shortest silence that can be a stopped stream"};

/* A random stream is silent for that many of its gaps once in 3 million times. */
enum { MISSED_JOBS = 15, JOBS_PER_STEP = 10, STEPS_TODAY = 12, STEPS_A_DAY = 6 };

typedef struct {
    Instant stopped_at;
    bool is_earlier; /* than that, at a time that the samples do not cover */
    double per_second;
    int64_t step; /* in which it nearly always has a job */
} ArrivalStream;

static Point finished_jobs(const BaselineStep *step)
{
    return (Point){step->succeeded + step->failed, 1};
}

static ArrivalStream last_stream(const Builder *builder, const Baseline *baseline)
{
    ArrivalStream stream = {.is_earlier =
                                baseline->is_sampled && baseline->last_at < builder->now - HOUR};
    stream.stopped_at = stream.is_earlier ? builder->now - HOUR : baseline->last_at;
    Instant end = stream.is_earlier ? builder->now - DAY + SAMPLE_MARGIN : stream.stopped_at;
    Instant start = MAX(end - HOUR, baseline->first_at);
    if (baseline->is_sampled && !stream.is_earlier)
        start = MAX(start, builder->now - HOUR);
    double jobs = 0;
    if (end > start &&
        measure_between(baseline, finished_jobs, start, end + 1).amount >= JOBS_PER_STEP)
        baseline_arrivals(builder->baselines, baseline, start, end - start, &jobs, 1);
    stream.per_second = jobs >= JOBS_PER_STEP ? jobs / seconds_between(start, end) : 0;
    if (stream.per_second > 0)
        stream.step = MAX((int64_t)(JOBS_PER_STEP / stream.per_second * SECOND),
                          CLAMP((builder->now - stream.stopped_at) / 3, MINUTE, 5 * MINUTE));
    return stream;
}

/* Steps that the baseline does not cover, or that lie before the actor's first job, do not count.
 */
static bool ran_throughout(const Builder *builder, const Baseline *baseline, Instant from,
                           int64_t step, size_t count)
{
    double jobs[STEPS_TODAY] = {0};
    baseline_arrivals(builder->baselines, baseline, from, step, jobs, count);
    size_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        bool counts = !isnan(jobs[i]) && from + (int64_t)i * step >= baseline->first_at - step / 2;
        if (counts && jobs[i] == 0)
            return false;
        seen += counts;
    }
    return baseline->is_sampled || 2 * seen >= count;
}

/* It is Saturday somewhere from Friday noon to Sunday noon, UTC. Instant 0 began a Saturday. */
static bool may_be_saturday(Instant now)
{
    Instant friday_noon = -12 * HOUR;
    return now - friday_noon - instant_floor(now - friday_noon, 7 * DAY) < 2 * DAY;
}

/* A week ago too, for the sake of weekends. Evenings do not begin on the minute, so those days must
 * have gone on for a while longer. */
static bool ran_on_other_days(const Builder *builder, const Baseline *baseline,
                              const ArrivalStream *stream)
{
    static const int days[] = {1, 2, 7};
    int64_t step = MAX(stream->step, (builder->now - stream->stopped_at) / STEPS_A_DAY);
    size_t steps = (size_t)MAX((builder->now - stream->stopped_at) / step, 1);
    Instant later = builder->now + SAMPLE_MARGIN - MIN(stream->step, SAMPLE_MARGIN / 3);
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        int64_t back = days[i] * DAY;
        /* A stream that was not seen to stop may never have begun, as on its first weekend. */
        if (stream->stopped_at - back < instant_plus(baseline->first_at, -HOUR))
            return i > 0 && !(stream->is_earlier && may_be_saturday(builder->now));
        if (!ran_throughout(builder, baseline, stream->stopped_at - back, step, steps) ||
            !ran_throughout(builder, baseline, later - back, stream->step, 1))
            return false;
    }
    return true;
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const ActorRow *actor = context->actor;
    const ActorNotes *notes = context->notes;
    if (actor->due > 0 || actor->working > 0 || notes->retrying.count + notes->snoozing.count > 0)
        return;
    const Baseline *baseline = context->notes->baseline;
    Instant last_at =
        notes->tries.count > 0 ? (*ARRAY_LAST(notes->tries))->finished_at : baseline->last_at;
    if (seconds_between(last_at, builder->now) < threshold(context, &silence_seconds) ||
        !need_baseline(context) || last_at == INSTANT_NONE ||
        (!baseline->is_sampled && last_at < builder->now - DAY + SAMPLE_MARGIN))
        return;
    ArrivalStream stream = last_stream(builder, baseline);
    double silent_s = seconds_between(stream.stopped_at, builder->now);
    if (stream.step == 0 || stream.per_second * silent_s < MISSED_JOBS)
        return;
    bool is_usual_hour = ran_on_other_days(builder, baseline, &stream);
    if (stream.is_earlier
            ? !is_usual_hour
            : !ran_throughout(builder, baseline, stream.stopped_at - STEPS_TODAY * stream.step,
                              stream.step, STEPS_TODAY))
        return;
    bool knows_weekday = baseline->first_at < builder->now - 7 * DAY;
    FindingDraft draft = {.severity = is_usual_hour ? SEVERITY_WARNING : SEVERITY_INFO,
                          .since = stream.stopped_at,
                          .symptom = "silence",
                          .action = "check what enqueues its jobs"};
    if (!is_usual_hour || !knows_weekday)
        draft.action = rule_printf(context, "%s, unless it rests %s", draft.action,
                                   is_usual_hour ? "on this day of the week" : "at this hour");
    raise_finding(context, draft, "no job for %s%s, %s until then%s",
                  stream.is_earlier ? "over " : "", format_duration(silent_s).text,
                  format_rate(stream.per_second).text,
                  is_usual_hour ? "; it ran at this time on earlier days" : "");
}

const Rule rule_arrivals_stopped = {
    .name = "arrivals_stopped",
    .mark = "SILENT",
    .meaning = "A steady stream of jobs has stopped.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
    .common_action = "check what enqueues their jobs",
    .thresholds = {&silence_seconds},
    .explains = {{.effect = &rule_overprovisioned, .common = SAME_QUEUE}},
    .test = test,
};
