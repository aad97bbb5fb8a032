#include "rules/fold.h"

#include "rules/common_cause.h"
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
        map_obtain_text(&groups, finding->kind, 1);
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

/* Nothing hides under a finding that stays milder, a muted one, or its own effect. */
static bool may_fold_under(const Snapshot *snapshot, const FindingRow *effect,
                           const FindingRow *cause)
{
    bool rises = (rule_named(cause->kind)->rises || rule_named(effect->kind)->raises_cause) &&
                 cause->row.severity >= SEVERITY_WARNING;
    return (rises || cause->row.severity >= effect->row.severity) &&
           cause->muted == effect->muted && first_cause(snapshot, cause) != effect;
}

static void explain(const Builder *builder, Map *groups, const FindingRow *cause,
                    const Explanation *how, const char *name)
{
    if (!name)
        return;
    /* Those that fold leave the group, so that many causes of many effects stay cheap. */
    for (Member **member = group_of(groups, how->effect->name, how->common, name); *member;) {
        FindingRow *effect = (*member)->finding;
        if (!effect->cause && (!how->only_if || how->only_if(builder, cause, effect)) &&
            may_fold_under(builder->snapshot, effect, cause))
            effect->cause = cause->row.key;
        if (effect->cause)
            *member = (*member)->next;
        else
            member = &(*member)->next;
    }
}

static void explain_all(const Builder *builder, Map *groups, const FindingRow *cause)
{
    const Rule *rule = rule_named(cause->kind);
    for (size_t i = 0; i < COUNT_OF(rule->explains) && rule->explains[i].effect; i++) {
        const Explanation *how = &rule->explains[i];
        if (!map_find_text(groups, how->effect->name))
            continue;
        explain(builder, groups, cause, how, name_in_common(cause, how->common));
        for (size_t k = 0; how->common == SAME_QUEUE && k < cause->queues.count; k++)
            explain(builder, groups, cause, how, cause->queues.items[k]);
    }
}

void fold_findings(const Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    Map groups = group_findings(snapshot);
    EACH_ROW (const FindingRow, cause, snapshot, TABLE_FINDINGS)
        explain_all(builder, &groups, cause);
    map_free(&groups);
    fold_common_causes(snapshot);
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (!finding->cause)
            continue;
        finding->cause = first_cause(snapshot, finding)->row.key;
        FindingRow *cause = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
        cause->row.severity = MAX(cause->row.severity, finding->row.severity);
        if (finding->remedy.change && !cause->remedy.change &&
            rule_named(cause->kind)->borrows_remedy) {
            cause->remedy = finding->remedy;
            cause->action = finding->action;
        }
    }
}
