#include "rules/failures.h"

#include "model/release.h"

/* A fresh run of successes must be surer than one that has lasted. */
#define SHORTEST_CALM_S 10
#define LASTING_CALM_S 20
#define FRESH_SURPRISE 6.2
#define LASTING_SURPRISE 4.0
#define CALM_SHARE 0.1

enum { ATTEMPTS_PER_FIRE = 5 };

bool is_recovering(const Attempt *const *tries, size_t count, Instant now)
{
    if (count < 2 || (tries[count - 1]->failed && tries[count - 2]->failed))
        return false;
    /* From the first failure on, split ever earlier into the trouble and the calm after it. */
    double failures = 0;
    double attempts = 0;
    for (size_t i = 0; i < count; i++) {
        failures += tries[i]->failed ? tries[i]->count : 0;
        attempts += failures > 0 && (tries[i]->failed || tries[i]->succeeded) ? tries[i]->count : 0;
    }
    double calm_failures = 0;
    double calm = 0;
    for (size_t i = count; i-- > 0 && calm_failures < failures;) {
        const Attempt *last = tries[i];
        double chance = (failures - calm_failures + 1) / (attempts - calm + 2);
        double calm_s = seconds_between(last->finished_at, now);
        if (last->failed && calm_s >= SHORTEST_CALM_S &&
            calm_failures < calm * MIN(chance / 4, CALM_SHARE) &&
            log_likelihood_ratio(calm_failures, calm, chance) >
                (calm_s < LASTING_CALM_S ? FRESH_SURPRISE : LASTING_SURPRISE))
            return true;
        calm_failures += last->failed ? last->count : 0;
        calm += last->failed || last->succeeded ? last->count : 0;
    }
    return false;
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
    for (size_t i = notes->tries.count; i-- > 0 && draft->job_count < NAMED_JOBS;)
        if (notes->tries.items[i]->failed)
            name_job(draft, uuid_to_text(&notes->tries.items[i]->job).text);
    EACH (const Clue *const, clue, notes->old_failures)
        name_job(draft, (*clue)->id);
}

bool fails_by_crashing(Builder *builder, const FindingRow *cause, const FindingRow *actor_effect)
{
    (void)cause;
    const ActorNotes *notes = actor_notes(builder, actor_effect->row.actor);
    double crashes = 0;
    EACH (const Attempt *const, attempt, notes->tries)
        crashes += (*attempt)->ending == ENDED_CRASHED ? (*attempt)->count : 0;
    return crashes > notes->recent_failures.count / 2;
}

bool fires_are_the_failures(Builder *builder, const FindingRow *cause, const FindingRow *effect)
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
