#include "rules/kinds.h"

static const Threshold silence_seconds = {
    "silence_seconds", 300, .help = "the shortest silence that can be a stopped stream"};

/* A random stream is silent for that many of its gaps once in 3 million times. */
enum { MISSED_JOBS = 15, JOBS_PER_PROBE = 10, PROBES_TODAY = 12, PROBES_A_DAY = 6 };

/* Evenings do not begin on the minute, so other days must have gone on for this much longer. */
#define WELL_PAST (30 * MINUTE)

typedef struct {
    Instant stopped_at;
    double per_second;
} Flowing;

static Flowing last_flow(const RuleContext *context)
{
    Builder *builder = context->builder;
    const Totals *hour = hour_totals(builder, context->subject->key);
    if (hour && hour->outcomes[OUTCOME_SUCCEEDED] >= JOBS_PER_PROBE) {
        Instant last =
            MAX(hour->last_succeeded_at, totals_failures(hour) > 0 ? hour->last_failed_at : 0);
        return (Flowing){last, ratio_of((double)totals_finished(hour),
                                        seconds_between(builder->now - HOUR, last))};
    }
    /* Of the many actors that are quiet, only those that were not so yesterday are looked up. */
    const Discovery *yesterday = standing_lookup(builder, LOOKUP_HABITS);
    const Habit *habit =
        yesterday ? map_find_text(&yesterday->habits, context->subject->key) : NULL;
    if (!was_raised(context, SEVERITY_WARNING) &&
        (!habit || habit->successes < JOBS_PER_PROBE / 2.0))
        return (Flowing){0};
    const Discovery *earlier = successes_before_the_hour(builder, context->subject->key);
    if (!earlier || earlier->clues.count < JOBS_PER_PROBE)
        return (Flowing){0};
    Instant last = earlier->clues.items[0].finished_at;
    double per_second = ratio_of((double)earlier->clues.count,
                                 seconds_between(ARRAY_LAST(earlier->clues)->finished_at, last));
    if (hour)
        last = MAX(last, MAX(hour->outcomes[OUTCOME_SUCCEEDED] > 0 ? hour->last_succeeded_at : 0,
                             totals_failures(hour) > 0 ? hour->last_failed_at : 0));
    return (Flowing){last, per_second};
}

static Inquiry inquiry_about(const RuleContext *context, LookupKind kind, Flowing flow)
{
    Instant now = context->builder->now;
    int64_t least = (int64_t)(JOBS_PER_PROBE / flow.per_second * SECOND);
    return (Inquiry){.kind = kind,
                     .actor = context->subject->key,
                     .at = flow.stopped_at,
                     .span = MAX(least, MIN((now - flow.stopped_at) / 3, 5 * MINUTE)),
                     .fresh_after = now - 5 * MINUTE};
}

/* FLAG_UNKNOWN until it is answered. */
static Flag ran_throughout(const RuleContext *context, const Inquiry *inquiry)
{
    const Discovery *found = look_up(context->builder, inquiry);
    if (!found || found->asked_about != inquiry->at)
        return FLAG_UNKNOWN;
    return flag_of(found->probes >= PROBES_A_DAY && !found->missed_a_probe);
}

static Flag was_steady(const RuleContext *context, Flowing flow)
{
    Inquiry inquiry = inquiry_about(context, LOOKUP_STEADY_TODAY, flow);
    for (int i = 1; i <= PROBES_TODAY; i++)
        inquiry.probes[inquiry.probe_count++] = flow.stopped_at - i * inquiry.span;
    return ran_throughout(context, &inquiry);
}

/* A week ago too, where the ledger reaches that far, for the sake of weekends. */
static Flag ran_on_other_days(const RuleContext *context, Flowing flow)
{
    static const int days[] = {1, 2, 7};
    Inquiry inquiry = inquiry_about(context, LOOKUP_STEADY_OTHER_DAYS, flow);
    int64_t step = (context->builder->now - flow.stopped_at) / (PROBES_A_DAY - 2);
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        Instant then = flow.stopped_at - days[i] * DAY;
        for (int k = 0; k < PROBES_A_DAY - 1; k++)
            inquiry.probes[inquiry.probe_count++] = then + k * step;
        inquiry.probes[inquiry.probe_count++] = context->builder->now + WELL_PAST - days[i] * DAY;
    }
    return ran_throughout(context, &inquiry);
}

static void test(const RuleContext *context)
{
    const ActorRow *actor = context->actor;
    const ActorNotes *notes = actor_notes(context->builder, actor->row.key);
    if (actor->due > 0 || actor->working > 0 || notes->retrying.count + notes->snoozing.count > 0)
        return;
    Flowing flow = last_flow(context);
    double silent_s = seconds_between(flow.stopped_at, context->builder->now);
    if (!(flow.per_second * silent_s >= MISSED_JOBS) ||
        silent_s < threshold(context, &silence_seconds) ||
        silent_s > seconds_between(0, DAY - WELL_PAST))
        return;
    Flag steady = was_steady(context, flow);
    Flag usual = steady == FLAG_NO ? FLAG_NO : ran_on_other_days(context, flow);
    if (steady != FLAG_YES || usual == FLAG_UNKNOWN)
        return;
    FindingDraft draft = {
        .severity = usual == FLAG_YES ? SEVERITY_WARNING : SEVERITY_INFO,
        .since = flow.stopped_at,
        .action = usual == FLAG_YES ? "check what enqueues its jobs"
                                    : "check what enqueues its jobs, unless it rests at this hour"};
    raise_finding(context, draft, "no job for %s, %s until then%s", format_duration(silent_s).text,
                  format_rate(flow.per_second).text,
                  usual == FLAG_YES ? "; it ran at this time on earlier days" : "");
}

const Rule rule_arrivals_stopped = {
    .name = "arrivals_stopped",
    .mark = "SILENT",
    .meaning = "A steady stream of jobs has stopped.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
    .thresholds = {&silence_seconds},
    .explains = {{.effect = &rule_overprovisioned, .common = SAME_QUEUE}},
    .test = test,
};
