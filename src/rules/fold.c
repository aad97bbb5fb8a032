#include "rules/fold.h"

#include "rules/kinds.h"

/* The findings of one kind that have one thing in common. */
typedef struct Member {
    FindingRow *finding;
    struct Member *next;
} Member;

static Member **group_of(Map *groups, const char *kind, Common common, const char *name)
{
    const char *key = arena_printf(&groups->arena, "%s %d %s", kind, common, name);
    return map_obtain_text(groups, key, sizeof(Member *));
}

static const char *name_in_common(const FindingRow *finding, Common common)
{
    const char *const names[LINK_COUNT] = {[SAME_FLEET] = "",
                                           [SAME_QUEUE] = finding->row.queue,
                                           [SAME_ACTOR] = finding->row.actor,
                                           [SAME_SUBJECT] = finding->subject_id};
    return names[common];
}

static void join(Map *groups, FindingRow *finding, Common common, const char *name)
{
    if (!name)
        return;
    Member **first = group_of(groups, finding->kind, common, name);
    Member *member = arena_allocate(&groups->arena, sizeof *member);
    *member = (Member){finding, *first};
    *first = member;
}

static Map group_findings(const Snapshot *snapshot)
{
    Map groups = {0};
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        for (Common common = 0; common < LINK_COUNT; common++)
            join(&groups, finding, common, name_in_common(finding, common));
        const WorkerRow *worker = snapshot_find(snapshot, TABLE_WORKERS, finding->subject_id);
        for (size_t i = 0; worker && i < worker->queues.count; i++)
            join(&groups, finding, SAME_QUEUE, worker->queues.items[i]);
    }
    return groups;
}

static const FindingRow *first_cause(const Snapshot *snapshot, const FindingRow *finding)
{
    while (finding->cause)
        finding = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
    return finding;
}

/* Nothing hides under a milder finding, a muted one, or its own effect. */
static void fold_under(const Snapshot *snapshot, FindingRow *effect, const FindingRow *cause)
{
    if (!effect->cause && cause->row.severity >= effect->row.severity &&
        cause->muted == effect->muted && first_cause(snapshot, cause) != effect)
        effect->cause = cause->row.key;
}

static void explain(Builder *builder, Map *groups, const FindingRow *cause, const Explanation *how)
{
    const char *name = name_in_common(cause, how->common);
    if (!name)
        return;
    for (Member *member = *group_of(groups, how->effect->name, how->common, name); member;
         member = member->next)
        if (!how->only_if || how->only_if(builder, cause, member->finding))
            fold_under(builder->snapshot, member->finding, cause);
}

/* With no live worker anywhere, the worst sign of that stands for the others. */
static void fold_dead_fleet(Builder *builder)
{
    const FindingRow *first = NULL;
    EACH_ROW (FindingRow, finding, builder->snapshot, TABLE_FINDINGS) {
        const Rule *rule = rule_named(finding->kind);
        if (rule != &rule_unserved && rule != &rule_promotion_stalled &&
            rule != &rule_expired_lease &&
            !(rule == &rule_cron_failing && is_only_late(builder, NULL, finding)))
            continue;
        finding->action = "start workers: the fleet has none";
        first = first ? first : finding;
        fold_under(builder->snapshot, finding, first);
    }
}

void fold_findings(Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    if (fleet_row(builder)->live_workers == 0)
        fold_dead_fleet(builder);
    Map groups = group_findings(snapshot);
    EACH_ROW (const FindingRow, cause, snapshot, TABLE_FINDINGS) {
        const Rule *rule = rule_named(cause->kind);
        for (size_t i = 0; i < COUNT_OF(rule->explains) && rule->explains[i].effect; i++)
            explain(builder, &groups, cause, &rule->explains[i]);
    }
    map_free(&groups);
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS)
        if (finding->cause)
            finding->cause = first_cause(snapshot, finding)->row.key;
}
