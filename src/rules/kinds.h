/* The list of rules. They run in this order, which also breaks ties of severity: causes go first.
 */
#pragma once

#include "rules/rule.h"

#define KINDS(KIND)                                                                                \
    KIND(stuck_retry)                                                                              \
    KIND(poison_job)                                                                               \
    KIND(fleet_down)                                                                               \
    KIND(ghost_worker)                                                                             \
    KIND(no_leader)                                                                                \
    KIND(worker_restarts)                                                                          \
    KIND(worker_lost)                                                                              \
    KIND(unserved)                                                                                 \
    KIND(unconfigured_actor)                                                                       \
    KIND(stuck_cancel)                                                                             \
    KIND(hung_job)                                                                                 \
    KIND(bad_worker)                                                                               \
    KIND(failure_storm)                                                                            \
    KIND(retry_backlog)                                                                            \
    KIND(backlog_full)                                                                             \
    KIND(snooze_loop)                                                                              \
    KIND(not_claiming)                                                                             \
    KIND(arrivals_surge)                                                                           \
    KIND(slowdown)                                                                                 \
    KIND(hog)                                                                                      \
    KIND(jobs_expiring)                                                                            \
    KIND(rate_limited)                                                                             \
    KIND(saturated_actor)                                                                          \
    KIND(starved)                                                                                  \
    KIND(overload_ahead)                                                                           \
    KIND(expired_lease)                                                                            \
    KIND(promotion_stalled)                                                                        \
    KIND(cron_overlap)                                                                             \
    KIND(runaway_cron)                                                                             \
    KIND(slow_drain)                                                                               \
    KIND(strand)                                                                                   \
    KIND(budget_burn)                                                                              \
    KIND(cron_failing)                                                                             \
    KIND(failing_actor)                                                                            \
    KIND(stuck_workflow)                                                                           \
    KIND(failure_rise)                                                                             \
    KIND(jobs_lost)                                                                                \
    KIND(far_future)                                                                               \
    KIND(arrivals_stopped)                                                                         \
    KIND(vacuum_blocked)                                                                           \
    KIND(cron_lag)                                                                                 \
    KIND(overprovisioned)                                                                          \
    KIND(paused_actor)                                                                             \
    KIND(idle_worker)

/* For a cause's list of explanations: the findings that only say that a queue is behind. */
#define QUEUE_IS_BEHIND(common, only_if)                                                           \
    {&rule_budget_burn, common, only_if}, {&rule_starved, common, only_if},                        \
        {&rule_slow_drain, common, only_if},                                                       \
    {                                                                                              \
        &rule_strand, common, only_if                                                              \
    }

/* The same, and what else follows when jobs that will not end hold a queue's slots. */
#define SLOTS_ARE_TAKEN(common, only_if)                                                           \
    QUEUE_IS_BEHIND(common, only_if), {&rule_saturated_actor, common, only_if},                    \
        {&rule_hog, common, only_if}, {&rule_not_claiming, common, only_if},                       \
        {&rule_slowdown, common, only_if}, {&rule_backlog_full, common, only_if},                  \
    {                                                                                              \
        &rule_overload_ahead, common, only_if                                                      \
    }

/* The findings that only say that an actor's waiting jobs are many. */
#define JOBS_PILE_UP(common)                                                                       \
    {&rule_backlog_full, common, NULL}, {&rule_runaway_cron, common, NULL},                        \
    {                                                                                              \
        &rule_cron_lag, common, NULL                                                               \
    }

#define DECLARE_RULE(name) extern const Rule rule_##name;
KINDS(DECLARE_RULE)
#define RANK_RULE(name) RANK_OF_##name,
enum { KINDS(RANK_RULE) RULE_COUNT };

extern const Rule *const rules[RULE_COUNT];

/* NULL for an unknown name, such as one in a later release's recording. */
const Rule *rule_named(const char *name);
/* Its index in the list. */
size_t rule_rank(const Rule *rule);
bool rule_is_judged(const Rule *rule, const Snapshot *snapshot);
/* Findings are of the last hour, but the guide defines the OVERPROV mark by the window. */
bool finding_marks_rows(const Snapshot *snapshot, const FindingRow *finding);
bool finding_concerns_queue(const FindingRow *finding, const char *queue);
