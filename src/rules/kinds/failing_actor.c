#include "rules/kinds.h"

#include "rules/failures.h"

static const Threshold failing_attempts = {
    "failing_attempts", 3, .help = "the fewest failures in a row that make an actor failing"};

/* A short streak may be chance, which the actor's own record must make this unlikely. */
#define SURE 11.5
#define SHORTEST_STREAK_S 30
enum { LONG_STREAK = 10 };

/* The failures since the last success, or before the latest successes. */
typedef struct {
    JobCount attempts;
    Map jobs;
    double jobs_without_attempts; /* as those are in the archive */
    Instant last_at;
    const char *error_class;
    double successes_since;
    Instant last_success_at; /* before it, or none */
} Streak;

static void extend(Builder *builder, Streak *streak, const Clue *failure)
{
    if (streak->attempts.count == 0) {
        streak->last_at = failure->finished_at;
        streak->error_class = failure->error_class;
    }
    job_count_add_from(builder, &streak->attempts, queue_row(builder, failure->queue),
                       failure->count, failure->finished_at);
    map_obtain_text(&streak->jobs, failure->id, 1);
    streak->jobs_without_attempts += failure->count - 1;
}

static void walk_recent(Builder *builder, const ActorNotes *notes, Streak *streak)
{
    for (size_t i = notes->tries.count; i-- > 0;) {
        const Attempt *attempt = notes->tries.items[i];
        if (attempt->ending == ENDED_FAILED) {
            extend(builder, streak,
                   &(Clue){.id = uuid_to_text(&attempt->job).text,
                           .queue = attempt->queue,
                           .error_class = attempt->error_class,
                           .finished_at = attempt->finished_at,
                           .count = attempt->count});
        } else if (attempt->succeeded && streak->attempts.count > 0) {
            streak->last_success_at = attempt->finished_at;
            return;
        }
        streak->successes_since += attempt->succeeded;
    }
}

/* Returns the instant after which the actor is known to have had no success. */
static Instant find_last_success(const RuleContext *context, Streak *streak)
{
    Builder *builder = context->builder;
    const char *actor = context->subject->key;
    const Totals *hour = streak->successes_since > 0
                             ? tally_find(&builder->before_recent, "", actor)
                             : hour_totals(builder, actor);
    if (hour && hour->outcomes[OUTCOME_SUCCEEDED] > 0)
        return streak->last_success_at = hour->last_succeeded_at;
    const Discovery *earlier =
        streak->successes_since > 0 ? NULL : successes_before_the_hour(builder, actor);
    if (earlier && earlier->clues.count > 0)
        return streak->last_success_at = earlier->clues.items[0].finished_at;
    return MIN(builder->now - HOUR, earlier ? earlier->searched_back_to : INSTANT_FUTURE);
}

static void add_archived_failures(const RuleContext *context, Streak *streak, Instant after)
{
    Builder *builder = context->builder;
    Tally tally = history_totals(builder->history, MAX(after + 1, builder->now - HOUR),
                                 INSTANT_FUTURE, BY_ACTOR);
    const Totals *totals = tally_find(&tally, "", context->subject->key);
    double missed = totals ? (double)totals->outcomes[OUTCOME_FAILED] -
                                 (double)streak->jobs.entries.count - streak->jobs_without_attempts
                           : 0;
    if (totals && missed > 0 && totals->outcomes[OUTCOME_SUCCEEDED] == 0 && context->subject->queue)
        extend(builder, streak,
               &(Clue){.id = uuid_to_text(&totals->last_failed_job).text,
                       .queue = context->subject->queue,
                       .finished_at = totals->last_failed_at,
                       .count = missed});
    tally_free(&tally);
}

static void walk_older(const RuleContext *context, const ActorNotes *notes, Streak *streak)
{
    const Totals *hour = hour_totals(context->builder, context->subject->key);
    double failed_jobs = hour ? (double)hour->outcomes[OUTCOME_FAILED] : 0;
    if (MAX(streak->attempts.count + (double)notes->old_failures.count, failed_jobs) <
        threshold(context, &failing_attempts))
        return;
    Instant after = find_last_success(context, streak);
    EACH (const Clue *const, failure, notes->old_failures)
        if ((*failure)->finished_at > after)
            extend(context->builder, streak, *failure);
    if (hour && failed_jobs > 0 && streak->successes_since == 0 && hour->last_failed_at > after)
        add_archived_failures(context, streak, after);
}

/* The actor's share of failures outside the streak, by attempts or by jobs. */
static double usual_chance(const RuleContext *context, const ActorNotes *notes,
                           const Streak *streak)
{
    double in_streak = streak->attempts.count;
    double chance =
        ratio_of(notes->recent_failures.count - in_streak, notes->recent_attempts - in_streak);
    const Totals *hour = hour_totals(context->builder, context->subject->key);
    if (hour)
        chance = fmax(chance, ratio_of((double)hour->outcomes[OUTCOME_FAILED] - in_streak,
                                       (double)totals_finished(hour) - in_streak));
    return fmax(chance, 0);
}

static bool is_telling(const RuleContext *context, const ActorNotes *notes, const Streak *streak)
{
    Instant now = context->builder->now;
    double attempts = streak->attempts.count;
    /* One job with a bad payload fails each time, so its retries say less than other jobs do. */
    double jobs = (double)streak->jobs.entries.count + streak->jobs_without_attempts;
    double weight = streak->last_success_at == INSTANT_NONE ? attempts : (jobs + attempts) / 2;
    if (weight == 0 || weight < threshold(context, &failing_attempts) ||
        streak->attempts.oldest <= streak->last_success_at)
        return false;
    if (attempts < LONG_STREAK && seconds_between(streak->attempts.oldest, now) < SHORTEST_STREAK_S)
        return false;
    /* It is over once its next attempt is long overdue. */
    double gap_s = seconds_between(streak->attempts.oldest, streak->last_at) / MAX(jobs - 1, 1);
    if (seconds_between(streak->last_at, now) > MAX(seconds_between(0, HOUR), 2 * gap_s))
        return false;
    return was_raised(context, SEVERITY_WARNING) ||
           log_likelihood_ratio(weight, weight, MAX(usual_chance(context, notes, streak), 1e-9)) >
               SURE;
}

static void test(const RuleContext *context)
{
    Builder *builder = context->builder;
    const ActorNotes *notes = actor_notes(builder, context->subject->key);
    Streak streak = {.last_success_at = INSTANT_NONE};
    walk_recent(builder, notes, &streak);
    if (streak.last_success_at == INSTANT_NONE)
        walk_older(context, notes, &streak);
    if (is_telling(context, notes, &streak)) {
        FindingDraft draft = {.severity = SEVERITY_WARNING,
                              .since = streak.attempts.oldest,
                              .jobs = &streak.attempts};
        advise_fix_or_pause(context, &draft);
        name_latest_failures(&draft, notes);
        const char *opening = note_recovery(&draft, streak.successes_since > 0);
        const char *error = streak.error_class && *streak.error_class
                                ? rule_printf(context, ", last with %s", streak.error_class)
                                : "";
        raise_finding(context, draft, "%s%s%s in a row failed%s, the first %s ago", opening,
                      at_least((double)notes->old_failures.count),
                      format_quantity(streak.attempts.count, "attempt").text, error,
                      job_count_age(context, &streak.attempts).text);
    }
    map_free(&streak.jobs);
}

const Rule rule_failing_actor = {
    .name = "failing_actor",
    .mark = "FAILING",
    .meaning = "All of an actor's latest attempts failed.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RECENT) | NEEDS(FINISHED),
    .marks_failures = true,
    .thresholds = {&failing_attempts},
    .test = test,
};
