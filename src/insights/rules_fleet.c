/* The rules about the leader, actors, workers and schedules. */
#include "insights/rules.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"

void judge_fleet(Builder *builder)
{
    const FleetRow *fleet = fleet_row(builder);
    if (!(fleet->live_workers > 0) || text_equal(fleet->leader_state, "ok"))
        return;
    double silent_s = seconds_between(fleet->leader_seen_at, builder->now);
    Label state = fleet->leader
                      ? label_printf("leader silent for %s", format_duration(silent_s).text)
                      : (Label){"no leader"};
    raise_finding(builder,
                  (Claim){KIND_NO_LEADER, SEVERITY_CRITICAL, &fleet->row, fleet->leader_seen_at,
                          "restart a worker: cron, promotion and lease reclaim have stopped"},
                  "%s, %s", state.text, format_quantity(fleet->live_workers, "live worker").text);
}

static void judge_settings(Builder *builder, const ActorRow *actor, const ActorNotes *notes)
{
    const Pile *due = &notes->due;
    if (!(actor->row.memberships & IN_ACTOR_BACKLOG) && notes->waiting.count > 0)
        raise_finding(builder,
                      (Claim){KIND_UNCONFIGURED_ACTOR, SEVERITY_CRITICAL, &actor->row,
                              notes->waiting.oldest, "deploy a worker that has it"},
                      "no actor_config row, %s waiting", format_count(notes->waiting.count).text);
    if (actor_is_paused(actor) && due->count > 0)
        raise_finding(builder,
                      (Claim){KIND_PAUSED_ACTOR, SEVERITY_INFO, &actor->row, due->oldest,
                              "raise its cap when the pause should end"},
                      "paused by a cap of 0, %s due", format_count(due->count).text);
    if (actor_is_at_cap(actor) && pile_is_held(builder, due))
        raise_finding(builder,
                      (Claim){KIND_SATURATED_ACTOR, SEVERITY_WARNING, &actor->row, due->oldest,
                              "raise the cap; workers may not help"},
                      "at its cap of %s, %s running, %s due, oldest %s",
                      format_count(actor->max_concurrent).text, format_count(actor->running).text,
                      format_count(due->count).text,
                      format_duration(pile_age_s(builder, due)).text);
}

static void judge_failures(Builder *builder, const ActorRow *actor, const ActorNotes *notes)
{
    double share = ratio_of(notes->recent_failures.count, notes->recent_attempts);
    if (!notes->top_error ||
        notes->recent_attempts < threshold(builder, THRESHOLD_STORM_ATTEMPTS) ||
        share < threshold(builder, THRESHOLD_STORM_SHARE))
        return;
    bool critical = share >= threshold(builder, THRESHOLD_STORM_CRITICAL_SHARE);
    raise_finding(builder,
                  (Claim){KIND_FAILURE_STORM, critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          &actor->row, notes->recent_failures.oldest, "fix or pause it"},
                  "%s of %s attempts failed in 5m, most with %s", format_percent(share).text,
                  format_count(notes->recent_attempts).text, notes->top_error->error_class);
}

void judge_actor(Builder *builder, const ActorRow *actor)
{
    const ActorNotes *notes = actor_notes(builder, actor->row.key);
    judge_settings(builder, actor, notes);
    judge_failures(builder, actor, notes);
    const Pile *expired = &notes->expired_leases;
    if (expired->count > 0)
        raise_finding(builder,
                      (Claim){KIND_EXPIRED_LEASE, SEVERITY_WARNING, &actor->row, expired->oldest,
                              "check its worker and the leader"},
                      "%s expired, up to %s ago", format_quantity(expired->count, "lease").text,
                      format_duration(pile_age_s(builder, expired)).text);
}

void judge_worker(Builder *builder, const WorkerRow *worker)
{
    if (worker->live == FLAG_YES && worker->started_at != INSTANT_NONE &&
        worker->started_at <= builder->window_start && worker->running == 0 &&
        worker->busy_ratio < threshold(builder, THRESHOLD_IDLE_BUSY_RATIO))
        raise_finding(builder,
                      (Claim){KIND_IDLE_WORKER, SEVERITY_INFO, &worker->row, builder->window_start,
                              "retire it, or give it a busier queue"},
                      "busy ratio %s over %s, nothing running",
                      format_ratio(worker->busy_ratio).text,
                      window_names[builder->snapshot->window]);
}

static void judge_firing(Builder *builder, const ScheduleRow *schedule)
{
    Claim claim = {KIND_CRON_FAILING, SEVERITY_WARNING, &schedule->row, INSTANT_NONE,
                   "read its last_fire_error"};
    Label failures = format_quantity(schedule->consecutive_failures, "failed fire");
    double late_s = seconds_between(schedule->next_fire_at, builder->facts->heard_at);
    if (schedule->enabled == FLAG_NO && text_equal(schedule->disabled_by, "auto")) {
        claim.action = "fix the cause in its last_fire_error, then enable it";
        raise_finding(builder, claim, "disabled automatically after %s", failures.text);
    } else if (schedule->consecutive_failures > 0) {
        raise_finding(builder, claim, "%s in a row", failures.text);
    } else if (schedule->enabled == FLAG_YES &&
               late_s > threshold(builder, THRESHOLD_CRON_LATE_SECONDS)) {
        claim.since = schedule->next_fire_at;
        claim.action = "check the leader's log: it fires the schedules";
        raise_finding(builder, claim, "next fire is %s late", format_duration(late_s).text);
    }
}

void judge_schedule(Builder *builder, const ScheduleRow *schedule)
{
    judge_firing(builder, schedule);
    const Pile *open = map_find_text(&builder->oldest_open_fires, schedule->row.key);
    if (schedule->enabled != FLAG_YES || !open)
        return;
    if (schedule->runaway_trending == FLAG_YES)
        raise_finding(
            builder,
            (Claim){KIND_RUNAWAY_CRON, SEVERITY_WARNING, &schedule->row, open->oldest,
                    "slow it, or feed its actor"},
            "%s fired, %s cleared, %s outstanding%s", format_count(schedule->fires_window).text,
            format_count(schedule->cleared_window).text, format_count(schedule->outstanding).text,
            text_equal(schedule->dst_strategy, "allof")
                ? "; allof fires twice in a repeated DST hour"
                : "");
    double best = MAX(schedule->cleared_window, schedule->cleared_prior);
    if (best > 0 && schedule->outstanding > best)
        raise_finding(builder,
                      (Claim){KIND_CRON_LAG, SEVERITY_WARNING, &schedule->row, open->oldest,
                              "feed its actor, or cancel fires that are too old to matter"},
                      "%s outstanding, at best %s cleared in %s",
                      format_count(schedule->outstanding).text, format_count(best).text,
                      window_names[builder->snapshot->window]);
}
