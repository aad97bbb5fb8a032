#include "rules/failures.h"

#include "base/text.h"
#include "model/release.h"

#define SHORTEST_CALM_S 10
#define CALM_SHARE 0.1
enum { ATTEMPTS_PER_FIRE = 5 };

bool is_recovering(const Attempt *const *tries, size_t count, Instant now)
{
    if (count < 2 || (tries[count - 1]->failed && tries[count - 2]->failed))
        return false;
    /* The calm before the trouble is left out. */
    for (; count > 0 && !tries[0]->failed; count--)
        tries++;
    Point *points = allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        if (tries[i]->failed || tries[i]->succeeded)
            points[i] = (Point){tries[i]->failed * tries[i]->count, tries[i]->count};
    LevelSeries series = {.kind = SERIES_SHARE,
                          .points = points,
                          .count = count,
                          .evidence = RECOVERY_EVIDENCE,
                          .is_independent = true};
    size_t calm = latest_change(&series);
    bool recovers =
        calm > 0 && seconds_between(tries[calm - 1]->finished_at, now) >= SHORTEST_CALM_S &&
        series_level(&series, calm, count) < fmin(series_level(&series, 0, calm) / 4, CALM_SHARE);
    free(points);
    return recovers;
}

const char *note_recovery(FindingDraft *draft, bool recovering)
{
    if (!recovering)
        return "";
    draft->severity = SEVERITY_INFO;
    draft->action = "watch that it lasts, and retry the jobs that failed for good";
    draft->command = (Command){0};
    return "recovering, ";
}

void advise_fix_or_pause(const RuleContext *context, FindingDraft *draft)
{
    Snapshot *snapshot = context->builder->snapshot;
    if (actor_is_paused(context->actor)) {
        draft->action = "fix it before its pause ends";
        return;
    }
    draft->action = release_has_old_workers(snapshot)
                        ? "fix or pause it; a pause keeps workers from starting until @actor agrees"
                        : "fix or pause it";
    draft->command = command_set_cap(snapshot, context->subject->key, 0, &snapshot->arena);
}

void name_latest_failures(FindingDraft *draft, const ActorNotes *notes)
{
    for (size_t i = notes->tries.count;
         notes->top_error && i-- > 0 && draft->job_count < NAMED_JOBS;)
        if (notes->tries.items[i]->failed)
            name_job(draft, uuid_to_text(&notes->tries.items[i]->job).text);
    EACH (const WaitingGroup *const, group, notes->groups)
        if ((*group)->delay == DELAY_RETRY && (*group)->most_tried_job)
            name_job(draft, (*group)->most_tried_job);
}

static void add_failed_series(const Entry *entry, void *context)
{
    FailedJobs *failed = context;
    Totals totals = {0};
    entry_add_to(entry, &totals, failed->from, INSTANT_FUTURE, &(Measures){0});
    double count = failed->count_of(&entry->series, &totals);
    if (count == 0)
        return;
    const Builder *builder = failed->builder;
    job_count_add_from(builder, &failed->jobs, entry->series.queue, count, totals.first_failed_at);
    failed->retries += (double)(totals.retries - totals.retries_to_succeed);
    failed->interrupted += (double)totals.interrupted;
    if (totals.last_failed_at > failed->last_at) {
        failed->last_at = totals.last_failed_at;
        failed->error_class = entry->series.error_class;
    }
    if (entry->is_digest)
        name_job(failed->draft, uuid_to_text(&totals.last_failed_job).text);
    for (Reader in = entry->body; !entry->is_digest && in.size > 0;) {
        Finish job = finish_unpack(&in, entry->base);
        Totals one = {0};
        totals_add_job(&one, &job, &(Measures){0});
        if (job.at >= failed->from && failed->count_of(&entry->series, &one) > 0)
            name_job(failed->draft, uuid_to_text(&job.id).text);
    }
}

Point share_of_failures(const BaselineStep *step)
{
    return (Point){step->failed, step->failed + step->succeeded};
}

double count_failed_runs(const Series *series, const Totals *totals)
{
    return text_equal(series->error_class, EXPIRED_ERROR)
               ? 0
               : (double)totals->outcomes[OUTCOME_FAILED];
}

FailedJobs failed_jobs_since(const RuleContext *context, Instant from, JobCounter *count_of,
                             FindingDraft *draft)
{
    FailedJobs failed = {.builder = context->builder,
                         .from = from,
                         .count_of = count_of,
                         .draft = draft,
                         .last_at = INSTANT_NONE};
    baseline_visit(context->notes->baseline, from, INSTANT_FUTURE, add_failed_series, &failed);
    return failed;
}

bool fails_by_crashing(const Builder *builder, const FindingRow *cause,
                       const FindingRow *actor_effect)
{
    (void)cause;
    const ActorNotes *notes = actor_notes(builder, actor_effect->row.actor);
    double crashes = 0;
    EACH (const Attempt *const, attempt, notes->tries)
        crashes += (*attempt)->ending == ENDED_CRASHED ? (*attempt)->count : 0;
    return crashes > notes->recent_failures.count / 2;
}

bool fires_are_the_failures(const Builder *builder, const FindingRow *cause,
                            const FindingRow *effect)
{
    (void)effect;
    const ScheduleRow *schedule =
        snapshot_find(builder->snapshot, TABLE_SCHEDULES, cause->subject_id);
    double period_s = seconds_between(schedule->last_fired_at, schedule->next_fire_at);
    double fires = 1 + seconds_between(0, RECENT_SPAN) / MAX(period_s, 1);
    return cause->job_ids.count > 0 &&
           actor_notes(builder, cause->row.actor)->recent_failures.count <=
               fires * ATTEMPTS_PER_FIRE;
}
