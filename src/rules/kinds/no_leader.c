#include "rules/kinds.h"

#include "base/text.h"

static void test(const Trial *trial)
{
    const FleetRow *fleet = trial->fleet;
    if (!(fleet->live_workers > 0) || text_equal(fleet->leader_state, "ok"))
        return;
    double silent_s = seconds_between(fleet->leader_seen_at, trial->builder->now);
    Label state = fleet->leader
                      ? label_printf("leader silent for %s", format_duration(silent_s).text)
                      : (Label){"no leader"};
    Claim claim = {.severity = SEVERITY_CRITICAL,
                   .since = fleet->leader_seen_at,
                   .action = "restart a worker: cron, promotion and lease reclaim have stopped"};
    raise_finding(trial, claim, "%s, %s", state.text,
                  format_quantity(fleet->live_workers, "live worker").text);
}

const Rule rule_no_leader = {
    .name = "no_leader",
    .mark = "NO LEADER",
    .meaning = "Workers are live, but none leads the maintenance.",
    .subjects = TABLE_FLEET,
    .needs = NEEDS(WORKERS) | NEEDS(LEADER),
    .explains = {{.effect = &rule_promotion_stalled, .common = SAME_FLEET},
                 {.effect = &rule_expired_lease, .common = SAME_FLEET},
                 {.effect = &rule_cron_failing, .common = SAME_FLEET, .only_if = is_only_late}},
    .test = test,
};
