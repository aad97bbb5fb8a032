#include "rules/backlog.h"

#include "analysis/forecast/forecast.h"
#include "analysis/forecast/rates.h"
#include "analysis/forecast/remedy.h"
#include "base/text.h"
#include "rules/usual.h"

/* Of the jobs that come and leave, this share come when arrivals are a tenth over departures. */
#define GROWING_SHARE 0.524

Backlog backlog_of_queue(const Builder *builder, const char *queue)
{
    const CapacityRow *row = snapshot_find(builder->snapshot, TABLE_CAPACITY, queue);
    return (Backlog){.capacity = row,
                     .limit = limit_named(row->limit),
                     .outlook = outlook_named(row->outlook),
                     .jobs = row->backlog_since == INSTANT_NONE ? 0 : row->due,
                     .oldest_s = row->oldest_s,
                     .clears_in_s = row->clears_in_s,
                     .arrivals_per_s = row->arrivals_per_s,
                     .departures_per_s = row->departures_per_s,
                     .is_supposed = row->is_supposed == FLAG_YES,
                     .after_change = row->after_change,
                     .advice = row->advice,
                     .remedy = &row->remedy,
                     .since = row->backlog_since,
                     .last_claim_at = queue_notes(builder, queue)->last_claim_at};
}

Backlog backlog_of_load(const Builder *builder, const ActorLoadRow *load)
{
    Backlog backlog = backlog_of_queue(builder, load->row.queue);
    backlog.load = load;
    backlog.limit = limit_named(load->limit);
    backlog.jobs = load->backlog;
    backlog.oldest_s = load->oldest_s;
    backlog.arrivals_per_s = load->arrivals_per_s;
    backlog.departures_per_s = load->departures_per_s;
    backlog.is_supposed = load->is_supposed == FLAG_YES;
    backlog.after_change = load->after_change;
    backlog.advice = load->advice;
    backlog.remedy = &load->remedy;
    backlog.since = load->backlog_since;
    backlog.last_claim_at = load->last_claim_at;
    if (load->outlook && backlog.limit != LIMIT_WORKERS) {
        backlog.outlook = outlook_named(load->outlook);
        backlog.clears_in_s = load->clears_in_s;
    }
    return backlog;
}

const ActorLoadRow *largest_load(const RuleContext *context,
                                 bool (*passes)(const ActorLoadRow *load))
{
    const ActorLoadRow *largest = NULL;
    const Share *waiting = context->notes->waiting.by_queue;
    const Share own = {.queue = context->actor->row.queue};
    for (const Share *share = &own; share; share = share == &own ? waiting : share->next)
        EACH (const ActorLoadRow *const, load, context->notes->loads)
            if (passes(*load) && text_equal((*load)->row.queue, share->queue) &&
                (!largest || (*load)->backlog > largest->backlog))
                largest = *load;
    return largest;
}

bool backlog_is_held(const RuleContext *context, const Backlog *backlog)
{
    if (backlog->since == INSTANT_NONE)
        return false;
    double held_s = threshold_with_hysteresis(context, &held_seconds, SEVERITY_INFO);
    /* A standby that may be cut off cannot vouch for the time since it last heard. */
    Instant heard_at = context->builder->facts->heard_at;
    double oldest_s = backlog->oldest_s - seconds_between(heard_at, context->builder->now);
    /* Waits lag behind a backlog that grows, and a wait of a few polls is still no trouble. */
    return oldest_s > held_s || (backlog->outlook == OUTLOOK_GROWING && oldest_s > held_s / 4 &&
                                 seconds_between(backlog->since, heard_at) > held_s);
}

/* It is a fifth shorter while the finding stands at that severity, so that it cannot flap. */
static double goal_for(const RuleContext *context, const Backlog *backlog, Severity severity)
{
    if (backlog->load)
        return threshold_with_hysteresis(context, &goal_seconds, severity);
    return backlog->capacity->goal_s * threshold_with_hysteresis(context, &goal_seconds, severity) /
           threshold(context, &goal_seconds);
}

Severity backlog_severity(const RuleContext *context, const Backlog *backlog)
{
    double goal_s = goal_for(context, backlog, SEVERITY_WARNING);
    /* A change that is not measured yet ends no finding: the measured rates must do as well. */
    double spare_per_s = backlog->departures_per_s - backlog->arrivals_per_s;
    bool is_unproven = backlog->is_supposed && !(backlog->jobs <= spare_per_s * goal_s);
    if (backlog->outlook == OUTLOOK_DRAINING)
        return backlog->clears_in_s > goal_s || is_unproven ? SEVERITY_WARNING : SEVERITY_INFO;
    if (backlog->outlook == OUTLOOK_UNKNOWN) {
        double unclaimed_s = seconds_between(backlog->last_claim_at, context->builder->now);
        return fmax(backlog->oldest_s, unclaimed_s) > goal_s ? SEVERITY_WARNING : SEVERITY_INFO;
    }
    bool worsens = backlog->outlook != OUTLOOK_STEADY || was_raised(context, SEVERITY_CRITICAL);
    bool is_overdue = backlog->oldest_s > goal_for(context, backlog, SEVERITY_CRITICAL);
    return worsens && is_overdue ? SEVERITY_CRITICAL : SEVERITY_WARNING;
}

/* Whether the actor has due or running jobs that rank above its oldest due ones. */
static bool has_higher_priorities(const ActorNotes *notes)
{
    const WaitingGroup *oldest = NULL;
    EACH (const WaitingGroup *const, group, notes->groups)
        if ((*group)->state == WAITING_DUE && (*group)->delay != DELAY_BLOCKED &&
            (!oldest || (*group)->first_scheduled_at < oldest->first_scheduled_at))
            oldest = *group;
    double higher = 0;
    EACH (const RunningJob *const, job, notes->running)
        higher += oldest && (*job)->priority > oldest->priority;
    EACH (const WaitingGroup *const, group, notes->groups)
        if (oldest && (*group)->state == WAITING_DUE && (*group)->priority > oldest->priority)
            return true;
    return higher > (double)notes->running.count / 2;
}

/* Whether the queue's oldest jobs are passed over for ones of higher priority. */
static bool is_outranked(const Builder *builder, const char *queue)
{
    ActorLoads loads = queue_notes(builder, queue)->loads;
    for (size_t i = 0; i < loads.count; i++)
        if (loads.items[i]->is_passed_over == FLAG_YES &&
            has_higher_priorities(actor_notes(builder, loads.items[i]->row.actor)))
            return true;
    return false;
}

void blame_priority(const RuleContext *context, FindingRow *finding)
{
    if (finding->row.severity == SEVERITY_INFO ||
        !is_outranked(context->builder, finding->row.queue))
        return;
    finding->evidence =
        rule_printf(context, "%s; jobs of higher priority go first", finding->evidence);
    finding->action =
        rule_printf(context, "raise the priority of the oldest, or %s", finding->action);
}

/* Whether a backlog of that severity is one that the queue has at this hour on most days. */
static bool backlog_is_usual(const RuleContext *context, const Backlog *backlog, Severity severity)
{
    const char *queue = backlog->capacity->row.key;
    /* The past does not know that a queue had no worker, only that it ran nothing. */
    if (severity > SEVERITY_INFO && context->builder->facts->is_past &&
        !(backlog->departures_per_s > 0))
        return cold_start_is_usual(context->builder, queue, backlog->oldest_s);
    if (severity == SEVERITY_INFO || !(backlog->departures_per_s > 0) ||
        backlog->outlook == OUTLOOK_STUCK || is_outranked(context->builder, queue) ||
        policy_sets_goal(context->builder->policy, queue, context->subject->actor))
        return false;
    /* The last job of a bulk waits until it has cleared. In a stream, later jobs came later. */
    double wait_s = backlog->oldest_s;
    if (backlog->outlook == OUTLOOK_DRAINING)
        wait_s = backlog->arrivals_per_s > 0 ? fmax(wait_s, backlog->clears_in_s)
                                             : wait_s + backlog->clears_in_s;
    bool is_bulk = backlog->outlook == OUTLOOK_DRAINING &&
                   backlog->arrivals_per_s < backlog->departures_per_s / 2;
    return wait_is_usual(context->builder, queue, wait_s, is_bulk ? backlog->oldest_s : NAN);
}

/*
 * A backlog may have drained, or stood level, before it turned. It has grown through each of the
 * latest levels at which more jobs came than left.
 */
static Instant growing_since(const Builder *builder, const Backlog *backlog)
{
    const Timeline *hour = builder->history->timelines[WINDOW_1H];
    if (!hour || backlog->since >= MIN(hour->end, builder->now))
        return backlog->since;
    const Track *track = timeline_track(hour, backlog->capacity->row.key, NULL);
    size_t first = timeline_step_at(hour, backlog->since);
    size_t count = timeline_step_at(hour, builder->now) - first + 1;
    Point *points = allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        double came = track->values[CURVE_ARRIVALS][first + i];
        points[i] = (Point){came, came + track->values[CURVE_DEPARTURES][first + i]};
    }
    LevelSeries series = {
        .kind = SERIES_SHARE, .points = points, .count = count, .evidence = CHANGE_EVIDENCE};
    size_t turn = latest_change(&series);
    while (turn > 0) {
        series.count = turn;
        size_t earlier = latest_change(&series);
        if (!(series_level(&series, earlier, turn) > GROWING_SHARE))
            break;
        turn = earlier;
    }
    free(points);
    return turn > 0 ? timeline_step_end(hour, first + turn - 1) : backlog->since;
}

const char *backlog_state(const RuleContext *context, const Backlog *backlog)
{
    double throttled = backlog->load ? backlog->load->held_back : backlog->capacity->held_back;
    const char *jobs = throttled > backlog->jobs / 2
                           ? rule_printf(context, "%s throttled", format_count(throttled).text)
                           : rule_printf(context, "%s due", format_count(backlog->jobs).text);
    if (backlog->outlook == OUTLOOK_DRAINING && backlog->is_supposed)
        return rule_printf(context, "%s, clears in %s if the change works", jobs,
                           format_duration(backlog->clears_in_s).text);
    if (backlog->outlook == OUTLOOK_DRAINING)
        return rule_printf(context, "%s, clears in %s", jobs,
                           format_duration(backlog->clears_in_s).text);
    if (backlog->outlook == OUTLOOK_GROWING)
        return rule_printf(context, "%s, growing for %s", jobs,
                           format_duration(seconds_between(growing_since(context->builder, backlog),
                                                           context->builder->now))
                               .text);
    const char *state = backlog->outlook == OUTLOOK_UNKNOWN ? "no forecast yet" : "not draining";
    return rule_printf(context, "%s, %s, oldest %s", jobs, state,
                       format_duration(backlog->oldest_s).text);
}

/* NULL if no limit is known. */
static const char *limit_in_words(const RuleContext *context, const Backlog *backlog)
{
    const CapacityRow *row = backlog->capacity;
    const ActorLoadRow *load = backlog->load;
    const char *bucket = load ? load->bucket : row->limit_subject;
    switch (backlog->limit) {
    case LIMIT_WORKERS:
        return rule_printf(context, "%s", format_quantity(row->workers, "full worker").text);
    case LIMIT_ACTOR_CAP:
        return load ? rule_printf(context, "its cap of %s", format_count(load->cap).text)
                    : rule_printf(context, "%s's %s", row->limit_subject, row->limit_text);
    case LIMIT_QUEUE_CAP:
        return rule_printf(context, "the queue's cap of %s", format_count(row->queue_cap).text);
    case LIMIT_RATE_LIMIT:
        return bucket ? rule_printf(context, "rate limit %s", bucket) : "a rate limit";
    case LIMIT_RESERVATION:
        return bucket ? rule_printf(context, "reservation %s", bucket) : "a reservation";
    case LIMIT_IDENTITY:
        return "one job at a time for each identity";
    default:
        return NULL;
    }
}

static const char *output_in_words(const RuleContext *context, const Backlog *backlog, Label rate)
{
    const char *limit = limit_in_words(context, backlog);
    const CapacityRow *row = backlog->capacity;
    if (isnan(backlog->departures_per_s))
        return limit ? rule_printf(context, "limited by %s", limit) : "none has finished yet";
    if (backlog->is_supposed)
        return rule_printf(context, "%s finished before the change", rate.text);
    if (!limit)
        return rule_printf(context, "%s finish%s", rate.text,
                           row->workers > 0 ? " with slots free" : "");
    if (backlog->limit == LIMIT_WORKERS)
        return rule_printf(context, "%s finish%s %s", limit, row->workers == 1 ? "es" : "",
                           rate.text);
    return rule_printf(context, "%s lets %s finish", limit, rate.text);
}

static bool is_the_limit_of(const CapacityRow *queue, const ActorLoadRow *load)
{
    return text_equal(load->limit, queue->limit) &&
           (text_equal(queue->limit_subject, load->row.actor) ||
            (load->bucket && text_equal(queue->limit_subject, load->bucket)));
}

/* An actor's cap limits only that actor's jobs, so its neighbours' rates are left out. */
static Backlog under_its_limit(const Builder *builder, Backlog backlog)
{
    const CapacityRow *row = backlog.capacity;
    const ActorLoadRow *capped = actor_load(builder, row->row.key, row->limit_subject);
    if (backlog.limit == LIMIT_ACTOR_CAP && !backlog.load && capped) {
        backlog.arrivals_per_s = capped->arrivals_per_s;
        backlog.departures_per_s = capped->departures_per_s;
    }
    return backlog;
}

/* "8.1/s arrive, its cap of 2 lets 3.9/s finish, 2,100 due, growing for 9m" */
static const char *backlog_evidence(const RuleContext *context, const Backlog *backlog)
{
    Backlog limited = under_its_limit(context->builder, *backlog);
    double out = limited.departures_per_s;
    double in = backlog->outlook == OUTLOOK_DRAINING ? 0 : limited.arrivals_per_s;
    const char *text = output_in_words(context, &limited, format_rate_beside(out, in));
    if (in > 0)
        text = rule_printf(context, "%s arrive, %s", format_rate_beside(in, out).text, text);
    text = rule_printf(context, "%s, %s", text, backlog_state(context, backlog));
    double expected_s = backlog->capacity->expected_to_clear_in_s;
    if (backlog->outlook != OUTLOOK_DRAINING && !backlog->load && isfinite(expected_s))
        text = rule_printf(context, "%s; by earlier days, it clears in about %s", text,
                           format_rough_duration(expected_s).text);
    return backlog->after_change ? rule_printf(context, "%s; %s", text, backlog->after_change)
                                 : text;
}

const char *advice_without_remedy(const Backlog *backlog, Severity severity)
{
    static const char *const advice[LIMIT_COUNT] = {
        [LIMIT_NO_WORKER] = "start a worker on this queue",
        [LIMIT_WORKERS] = "add workers: every slot is in use",
        [LIMIT_ACTOR_CAP] = "raise that cap; more workers will not help",
        [LIMIT_QUEUE_CAP] = "raise the queue's own cap, which it has reached",
        [LIMIT_RATE_LIMIT] = "raise that rate limit; more workers will not help",
        [LIMIT_RESERVATION] = "give that reservation more slots; more workers will not help",
        [LIMIT_IDENTITY] = "spread its jobs over more identity keys; more workers will not help",
    };
    if (severity == SEVERITY_INFO && backlog->outlook == OUTLOOK_DRAINING)
        return "nothing to do: that is within its goal";
    if (backlog->is_supposed && backlog->outlook == OUTLOOK_DRAINING)
        return ADVICE_TO_WAIT;
    if (isnan(backlog->capacity->workers))
        return "the ledger does not keep what limited it then";
    if (backlog->outlook == OUTLOOK_STUCK && backlog->limit == LIMIT_WORKERS)
        return "find what its running jobs wait for: all are overdue, and they hold every slot";
    return advice[backlog->limit] ? advice[backlog->limit] : "look at dispatch and priority";
}

FindingRow *raise_for_backlog(const RuleContext *context, const Backlog *backlog, Severity severity)
{
    bool is_usual = backlog_is_usual(context, backlog, severity);
    bool has_remedy = backlog->advice && severity > SEVERITY_INFO && !is_usual;
    JobCount jobs = backlog->load ? job_count_of_load(context, backlog->load) : (JobCount){0};
    FindingDraft draft = {.severity = severity,
                          .is_as_usual = is_usual,
                          .since = backlog->since,
                          .jobs = backlog->load ? &jobs : NULL,
                          .action = has_remedy ? backlog->advice
                                               : advice_without_remedy(backlog, severity)};
    FindingRow *finding = raise_finding(context, draft, "%s", backlog_evidence(context, backlog));
    if (has_remedy)
        finding->remedy = *backlog->remedy;
    if (backlog->load)
        return finding;
    blame_priority(context, finding);
    if (finding->row.severity == SEVERITY_INFO && backlog->outlook == OUTLOOK_DRAINING)
        finding->row.mark = "DRAINING";
    return finding;
}

JobCount job_count_of_load(const RuleContext *context, const ActorLoadRow *load)
{
    JobCount counted = {0};
    job_count_add_from(context->builder, &counted, load->row.queue, fmax(load->backlog, 1),
                       load->backlog_since);
    return counted;
}

bool limits_the_queue(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    const CapacityRow *row = snapshot_find(builder->snapshot, TABLE_CAPACITY, effect->row.queue);
    const ActorLoadRow *load = actor_load(builder, effect->row.queue, cause->row.actor);
    return load && is_the_limit_of(row, load);
}

/*
 * In slot time, so that a few slow jobs outweigh many quick ones that wait behind them. The jobs of
 * the actors that have been slower since an instant count as the cause's.
 */
static bool has_most_work(const Builder *builder, const FindingRow *cause, const FindingRow *effect,
                          Instant slowed_at)
{
    const QueueNotes *notes = queue_notes(builder, effect->row.queue);
    double work_s = 0;
    for (size_t i = 0; i < notes->loads.count; i++) {
        const ActorLoadRow *load = notes->loads.items[i];
        if (text_equal(load->row.actor, cause->row.actor) ||
            slowed_at_about(actor_baseline(builder, load->row.actor), slowed_at))
            work_s += fmax(load->backlog * load->slot_time_s, 0);
    }
    return work_s > notes->backlog_work_s / 2;
}

bool has_most_backlog(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    return has_most_work(builder, cause, effect, INSTANT_NONE);
}

bool slowed_most_backlog(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    return has_most_work(builder, cause, effect, cause->since);
}
