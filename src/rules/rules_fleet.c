/* The rules about the leader, workers and schedules. */
#include "rules/rules.h"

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
    /* Fires pile up behind a pause as any other job does, and whoever paused it knows. */
    Severity severity = find_finding(builder, KIND_PAUSED_ACTOR, schedule->row.actor)
                            ? SEVERITY_INFO
                            : SEVERITY_WARNING;
    if (schedule->runaway_trending == FLAG_YES)
        raise_finding(
            builder,
            (Claim){KIND_RUNAWAY_CRON, severity, &schedule->row, open->oldest,
                    "slow it, or feed its actor"},
            "%s fired, %s cleared, %s outstanding%s", format_count(schedule->fires_window).text,
            format_count(schedule->cleared_window).text, format_count(schedule->outstanding).text,
            text_equal(schedule->dst_strategy, "allof")
                ? "; allof fires twice in a repeated DST hour"
                : "");
    double best = MAX(schedule->cleared_window, schedule->cleared_prior);
    if (best > 0 && schedule->outstanding > best)
        raise_finding(builder,
                      (Claim){KIND_CRON_LAG, severity, &schedule->row, open->oldest,
                              "feed its actor, or cancel fires that are too old to matter"},
                      "%s outstanding, at best %s cleared in %s",
                      format_count(schedule->outstanding).text, format_count(best).text,
                      window_names[builder->snapshot->window]);
}
