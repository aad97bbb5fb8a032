#include "rules/kinds.h"

#include "base/text.h"
#include "history/sampling.h"
#include "rules/backlog.h"
#include "rules/usual.h"

static const Threshold surge_multiple = {
    "surge_multiple", 10, .help = "arrivals of this many times their usual are a surge"};

/* A batch is over within this, and a surge keeps coming. */
#define SHORTEST_SURGE (10 * MINUTE)
/* With no earlier day to compare, a surge must also pass the tenfold rise of an ordinary morning.
 */
#define FIRST_DAY_FACTOR 10
/* Fewer jobs than this, in a bulk or in an hour, strain nothing, whatever their multiple. */
enum { FEWEST_JOBS = 100 };

static bool has_arrivals(const ActorLoadRow *load)
{
    return load->arrivals_per_s > 0 || load->backlog > 0;
}

/* The other actors that have been slower since an instant, and whose jobs now wait. */
static JobCount slowed_since(const RuleContext *context, Instant since, double *actors)
{
    const Builder *builder = context->builder;
    JobCount waiting = {0};
    EACH (const Baseline *const, slowed, builder->baselines->slowed) {
        const ActorNotes *notes = actor_notes(builder, (*slowed)->name);
        if (text_equal((*slowed)->name, context->subject->key) || !slowed_at_about(*slowed, since))
            continue;
        ++*actors;
        if (notes->due.count > 0)
            job_count_add(&waiting, notes->due.count, notes->due.oldest);
    }
    return waiting;
}

/* A bulk of jobs that came just as the others slowed has probably filled something they share. */
static bool judge_bulk(const RuleContext *context, const Baseline *baseline,
                       const ActorLoadRow *load)
{
    const Builder *builder = context->builder;
    Instant since = load->backlog_since;
    if (since == INSTANT_NONE || load->backlog < FEWEST_JOBS)
        return false;
    Point before = measure_between(baseline, finished_rate, INSTANT_PAST, since);
    double jobs =
        load->backlog + measure_between(baseline, finished_rate, since, INSTANT_FUTURE).amount;
    double usual =
        fmax(ratio_of(before.amount, before.weight), 0) * seconds_between(since, builder->now);
    if (jobs < threshold(context, &surge_multiple) * usual)
        return false;
    double actors = 0;
    JobCount waiting = slowed_since(context, since, &actors);
    if (!job_count_is_held(context, &waiting))
        return false;
    double cap = fmax(floor(context->actor->working / 2), 1);
    JobCount place = job_count_of_load(context, load);
    Snapshot *snapshot = builder->snapshot;
    FindingDraft draft = {
        .severity = SEVERITY_WARNING,
        .since = since,
        .jobs = &place,
        .action = rule_printf(context,
                              "cap it at %s to relieve what they share; more workers would "
                              "load that further",
                              format_count(cap).text),
        .command = command_set_cap(snapshot, context->subject->key, cap, &snapshot->arena)};
    raise_finding(context, draft, "%s came in %s, usually %s, and %s slowed then",
                  format_quantity(jobs, "job").text,
                  format_duration(seconds_between(since, builder->now)).text,
                  format_count(round(usual)).text, format_quantity(actors, "other actor").text);
    return true;
}

/* Days of leave, or a quiet weekend, make an ordinary day look like a surge, but not a record. */
static double busiest_hour_before(const Baseline *baseline, Instant end)
{
    double most = 0;
    double jobs = 0;
    const BaselineStep *first = baseline->steps.items;
    EACH (const BaselineStep, step, baseline->steps) {
        if (step->from >= end)
            break;
        jobs += finished_rate(step).amount;
        for (; first->from < step->to - HOUR; first++)
            jobs -= finished_rate(first).amount;
        most = fmax(most, jobs);
    }
    return most;
}

static void judge_stream(const RuleContext *context, const Baseline *baseline,
                         const ActorLoadRow *load)
{
    const Builder *builder = context->builder;
    double multiple = threshold_with_hysteresis(context, &surge_multiple, SEVERITY_WARNING);
    Point earlier = measure_between(baseline, finished_rate, INSTANT_PAST, builder->now - HOUR);
    if (earlier.weight == 0 || load->arrivals_per_s * earlier.weight < earlier.amount)
        return;
    Deviation rise = deviation_of(builder, baseline, SERIES_RATE, finished_rate);
    if (rise.since < baseline->first_at + DAY - SAMPLE_MARGIN)
        multiple *= FIRST_DAY_FACTOR;
    double jobs = rise.after.amount + load->backlog;
    /* The present rate may rest on a few seconds, so a stream that keeps up is judged by minutes.
     */
    Point lately =
        measure_between(baseline, finished_rate, builder->now - RECENT_SPAN, INSTANT_FUTURE);
    double per_s = load->arrivals_per_s - 2 * load->arrivals_error;
    if (load->backlog_since == INSTANT_NONE && load->arrivals_per_s > 2 * rise.usual)
        per_s = fmax(per_s, (lately.amount - 2 * sqrt(lately.amount)) / lately.weight);
    /* The present rate counts retries and snoozes too, so the jobs must bear it out. */
    if (!rise.is_unusual || rise.since > builder->now - SHORTEST_SURGE ||
        rise.since < baseline->first_at + HOUR ||
        jobs < multiple * rise.usual * rise.after.weight ||
        rise.hour.amount + load->backlog < FEWEST_JOBS || per_s < multiple * rise.usual)
        return;
    per_s = fmax(per_s, load->arrivals_per_s);
    if (per_s * seconds_between(0, HOUR) < 2 * busiest_hour_before(baseline, rise.since))
        return;
    const CapacityRow *queue = backlog_of_load(builder, load).capacity;
    /* Jobs that enqueue their successors come exactly as fast as they finish. */
    bool may_feed_itself = load->arrivals_per_s < 1.25 * load->departures_per_s;
    /* A load that has lasted for a day, and makes no job wait, is a new level. */
    bool is_new_level = rise.since < builder->now - DAY &&
                        !job_count_is_held(context, &actor_notes(builder, load->row.actor)->due);
    JobCount place = job_count_of_load(context, load);
    FindingDraft draft = {
        .severity = is_new_level ? SEVERITY_INFO : SEVERITY_WARNING,
        .since = rise.since,
        .jobs = &place,
        .action =
            may_feed_itself || !queue->advice
                ? "find what enqueues them; if its own jobs do, workers would only speed it up"
                : rule_printf(context, "find what enqueues them; if they are wanted, %s",
                              queue->advice)};
    raise_finding(context, draft, "%s arrive, usually %s at this hour, for %s",
                  format_rate(per_s).text, format_rate_beside(rise.usual, per_s).text,
                  format_duration(seconds_between(rise.since, builder->now)).text);
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *load = largest_load(context, has_arrivals);
    const Baseline *baseline = context->notes->baseline;
    if (load && need_baseline(context) && !judge_bulk(context, baseline, load))
        judge_stream(context, baseline, load);
}

static bool slowed_with_it(const Builder *builder, const FindingRow *cause,
                           const FindingRow *effect)
{
    return text_equal(cause->row.actor, effect->row.actor) ||
           slowed_at_about(actor_baseline(builder, effect->row.actor), cause->since);
}

const Rule rule_arrivals_surge = {
    .name = "arrivals_surge",
    .mark = "SURGE",
    .meaning = "Far more jobs arrive than usual, and they keep coming or slow other actors.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT) | NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&surge_multiple},
    .explains = {{.effect = &rule_slowdown, .common = SAME_FLEET, .only_if = slowed_with_it},
                 {.effect = &rule_hog, .common = SAME_ACTOR},
                 {.effect = &rule_saturated_actor, .common = SAME_ACTOR},
                 {.effect = &rule_backlog_full, .common = SAME_ACTOR},
                 QUEUE_IS_BEHIND(SAME_QUEUE, has_most_due_jobs),
                 QUEUE_IS_BEHIND(SAME_FLEET, slowed_most_backlog)},
    .test = test,
};
