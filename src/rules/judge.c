#include "rules/judge.h"

#include <string.h>

#include "rules/fold.h"
#include "rules/marks.h"
#include "rules/preceding.h"
#include "rules/track.h"

static int compare_worst_first(const void *a, const void *b)
{
    const FindingRow *left = *(const FindingRow *const *)a;
    const FindingRow *right = *(const FindingRow *const *)b;
    if (left->muted != right->muted)
        return left->muted == FLAG_YES ? 1 : -1;
    if (left->row.severity != right->row.severity)
        return left->row.severity > right->row.severity ? -1 : 1;
    if (!left->cause != !right->cause)
        return left->cause ? 1 : -1;
    if (left->kind != right->kind)
        return rule_rank(rule_named(left->kind)) < rule_rank(rule_named(right->kind)) ? -1 : 1;
    int order = strcmp(left->subject, right->subject);
    return order ? order : strcmp(left->row.key, right->row.key);
}

static void run_rules(const Builder *builder, const EventLog *event_log)
{
    RuleContext context = {.builder = builder,
                           .known = &event_log->findings,
                           .known_workers = &event_log->known_workers};
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = context.rule = rules[i];
        context.fleet = snapshot_fleet(builder->snapshot);
        const char *error = snapshot_error(builder->snapshot, rule->needs);
        if (error)
            cannot_tell(&context, error);
        if (!builder_has(builder, rule->needs))
            continue;
        if (rule->test_once)
            rule->test_once(&context);
        if (!rule->test)
            continue;
        EACH_ROW (Row, subject, builder->snapshot, rule->subjects) {
            context.subject = subject;
            rule->test(&context);
        }
    }
}

static void rank_findings(Snapshot *snapshot)
{
    Table *findings = &snapshot->tables[TABLE_FINDINGS];
    if (findings->rows.count > 0)
        qsort(findings->rows.items, findings->rows.count, sizeof(Row *), compare_worst_first);
}

static void take_commands_from_remedies(Snapshot *snapshot)
{
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (finding->command)
            continue;
        finding->command = finding->remedy.command;
        finding->trap = finding->remedy.trap;
    }
}

Snapshot *judge_snapshot(const Inputs *inputs, EventLog *event_log)
{
    EventLog no_log = {0};
    EventLog *log = event_log ? event_log : &no_log;
    Builder builder = build_rows(inputs, WINDOW_1H);
    Snapshot *snapshot = builder.snapshot;
    run_rules(&builder, log);
    hold_flapping_findings(log, &builder);
    rank_findings(snapshot);
    fold_findings(&builder);
    take_commands_from_remedies(snapshot);
    rank_findings(snapshot);
    if (event_log)
        track_findings(event_log, snapshot);
    name_preceding_changes(&builder, log);
    mark_findings(&builder, &log->known_workers);
    builder_free(&builder);
    return snapshot;
}

Snapshot *snapshot_for_window(const Inputs *inputs, Window window, Snapshot *judged,
                              const EventLog *event_log)
{
    if (window == judged->window)
        return snapshot_retain(judged);
    Builder builder = build_rows(inputs, window);
    snapshot_take_verdicts(builder.snapshot, judged);
    mark_findings(&builder, event_log ? &event_log->known_workers : &(KnownWorkers){0});
    builder_free(&builder);
    return builder.snapshot;
}
