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
    /* Most rules are about actors, of which there may be thousands. */
    const Table *actors = &builder->snapshot->tables[TABLE_ACTORS];
    const ActorNotes **notes = allocate(actors->rows.count, sizeof(const ActorNotes *));
    for (size_t i = 0; i < actors->rows.count; i++)
        notes[i] = actor_notes(builder, actors->rows.items[i]->key);
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = context.rule = rules[i];
        context.fleet = snapshot_fleet(builder->snapshot);
        context.notes = NULL;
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
            context.notes = rule->subjects == TABLE_ACTORS ? notes[subject_index] : NULL;
            rule->test(&context);
        }
    }
    free(notes);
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

static void judge(const Builder *builder, EventLog *event_log, bool is_tracked)
{
    Snapshot *snapshot = builder->snapshot;
    run_rules(builder, event_log);
    hold_flapping_findings(event_log, builder);
    rank_findings(snapshot);
    fold_findings(builder);
    take_commands_from_remedies(snapshot);
    rank_findings(snapshot);
    if (is_tracked)
        track_findings(event_log, snapshot);
    name_preceding_changes(builder, event_log);
}

void judge_windows(const Inputs *inputs, EventLog *event_log, unsigned wanted,
                   Snapshot *snapshots[WINDOW_COUNT])
{
    EventLog no_log = {0};
    EventLog *log = event_log ? event_log : &no_log;
    Builder builder;
    build_present(&builder, inputs);
    Snapshot *hour = builder.snapshot;
    /* The hour goes last, since the others start from its rows and the rules read its notes. */
    for (Window window = WINDOW_COUNT - 1; window > WINDOW_1H; window--) {
        snapshots[window] = wanted & 1U << window ? snapshot_copy(hour) : NULL;
        if (snapshots[window])
            build_window(&builder, snapshots[window], window);
    }
    snapshots[WINDOW_1H] = hour;
    build_window(&builder, hour, WINDOW_1H);
    judge(&builder, log, event_log != NULL);
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        if (!snapshots[window])
            continue;
        if (window != WINDOW_1H)
            snapshot_take_verdicts(snapshots[window]);
        builder.snapshot = snapshots[window];
        mark_findings(&builder, &log->known_workers);
    }
    builder_free(&builder);
    if (!(wanted & 1U << WINDOW_1H)) {
        snapshot_release(hour);
        snapshots[WINDOW_1H] = NULL;
    }
}

Snapshot *judge_window(const Inputs *inputs, EventLog *event_log, Window window)
{
    Snapshot *snapshots[WINDOW_COUNT];
    judge_windows(inputs, event_log, 1U << window, snapshots);
    return snapshots[window];
}
