#include "rules/kinds.h"

#include "base/text.h"

/* A leader that exits deletes its row, and the others take about 10 s to notice. */
#define ELECTION (30 * SECOND)
#define DEPLOY (90 * SECOND)

static bool is_changing_hands(const RuleContext *context)
{
    const Builder *builder = context->builder;
    bool workers_changed = false;
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        workers_changed |= worker->started_at > builder->now - DEPLOY;
    EACH (const MapEntry, entry, context->known_workers->workers.entries)
        workers_changed |= ((const KnownWorker *)entry->record)->left_at > builder->now - ELECTION;
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES) {
        const JobCount *overdue = &queue_notes(builder, queue->key)->overdue_armed;
        if (overdue->count > 0 && overdue->oldest < builder->now - ELECTION)
            return false;
    }
    return workers_changed && !context->fleet->leader && !was_raised(context, SEVERITY_WARNING);
}

static void test(const RuleContext *context)
{
    const FleetRow *fleet = context->fleet;
    if (!(fleet->live_workers > 0) || text_equal(fleet->leader_state, "ok"))
        return;
    double silent_s = seconds_between(fleet->leader_seen_at, context->builder->now);
    Label state = fleet->leader
                      ? label_printf("leader silent for %s", format_duration(silent_s).text)
                      : (Label){"no leader"};
    FindingDraft draft = {.severity = SEVERITY_CRITICAL,
                          .since = fleet->leader_seen_at,
                          .action =
                              "restart a worker: cron, promotion and lease reclaim have stopped"};
    if (is_changing_hands(context)) {
        draft.severity = SEVERITY_INFO;
        draft.action = "wait for the election: workers have just come or gone";
    }
    raise_finding(context, draft, "%s, %s", state.text,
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
