#include "rules/judge.h"

#include <string.h>

#include "rules/fold.h"

static int compare_worst_first(const void *a, const void *b)
{
    const FindingRow *left = *(const FindingRow *const *)a;
    const FindingRow *right = *(const FindingRow *const *)b;
    if (left->muted != right->muted)
        return left->muted == FLAG_YES ? 1 : -1;
    if (left->row.severity != right->row.severity)
        return left->row.severity > right->row.severity ? -1 : 1;
    if (left->kind != right->kind)
        return rule_rank(rule_named(left->kind)) < rule_rank(rule_named(right->kind)) ? -1 : 1;
    int order = strcmp(left->subject, right->subject);
    return order ? order : strcmp(left->row.key, right->row.key);
}

static void mark(Row *row, const Row *like)
{
    if (row && like && like->severity > row->severity) {
        row->mark = like->mark;
        row->severity = like->severity;
    }
}

static void mark_rows(Snapshot *snapshot)
{
    /* A queue's own findings go first, so that they name it when severities tie. */
    for (int pass = 0; pass < 2; pass++) {
        EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
            TableId subjects = rule_named(finding->kind)->subjects;
            if (finding->muted == FLAG_YES)
                continue;
            if (pass == 0)
                mark(snapshot_find(snapshot, subjects, finding->subject_id), &finding->row);
            for (size_t i = 0; pass == 1 && i < finding->queues.count; i++)
                mark(snapshot_find(snapshot, TABLE_QUEUES, finding->queues.items[i]),
                     &finding->row);
        }
    }
    EACH_ROW (Row, row, snapshot, TABLE_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_ACTOR_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_ACTORS, row->actor));
}

static void mark_failures(const Builder *builder, Row *row, double recent_failures)
{
    for (size_t i = 0; recent_failures > 0 && i < RULE_COUNT; i++)
        if (rules[i]->marks_failures)
            mark(row, (const Row *)standing_finding(builder, rules[i], row->actor));
}

static void judge(Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (!builder_has(builder, rules[i]->needs))
            continue;
        EACH_ROW (Row, subject, snapshot, rules[i]->subjects)
            rules[i]->test(&(Trial){.builder = builder, .rule = rules[i], .subject = subject});
    }
    Table *findings = &snapshot->tables[TABLE_FINDINGS];
    if (findings->rows.count > 0)
        qsort(findings->rows.items, findings->rows.count, sizeof(Row *), compare_worst_first);
    fold_findings(builder);
    mark_rows(snapshot);
    EACH_ROW (FailureRow, row, snapshot, TABLE_FAILURES)
        mark_failures(builder, &row->row, row->recent_failures);
    EACH_ROW (ErrorRow, row, snapshot, TABLE_ERRORS)
        mark_failures(builder, &row->row, row->recent_attempts);
}

Snapshot *judge_snapshot(const Inputs *inputs, Hearing hearing)
{
    Builder builder = build_rows(inputs, hearing.window, hearing.rollup);
    judge(&builder);
    if (inputs->lookups)
        builder.snapshot->errors[PART_LOOKUPS] =
            builder_keep(&builder, lookups_error(inputs->lookups, builder.now));
    if (hearing.journal)
        journal_note_findings(hearing.journal, builder.snapshot, hearing.logs_changes);
    if (hearing.wants_three_spans)
        *hearing.wants_three_spans = builder.wants_three_spans;
    builder_free(&builder);
    return builder.snapshot;
}
