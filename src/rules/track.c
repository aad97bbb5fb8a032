#include "rules/track.h"

/* A finding that is back this soon never ended. From then on it is held through short gaps. */
#define SAME_INCIDENT (2 * MINUTE)
#define HOLD_FOR (30 * SECOND)

static void remember(Map *findings, const char *key, KnownFinding finding)
{
    const char **texts[] = {&finding.subject,     &finding.subject_id, &finding.queue,
                            &finding.evidence,    &finding.action,     &finding.command.text,
                            &finding.command.trap};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_string(&findings->arena, *texts[i]);
    *(KnownFinding *)map_obtain_text(findings, key, sizeof finding) = finding;
}

/* Whether the rule had what it needs to find the subject, or to find it sound. */
static bool is_settled(const Rule *rule, const char *subject, const Snapshot *snapshot)
{
    Buffer key = {0};
    buffer_printf(&key, "%s" KEY_SEPARATOR "%s", rule->name, subject);
    bool is_unjudged = snapshot_find(snapshot, TABLE_UNJUDGED, key.bytes) != NULL;
    buffer_free(&key);
    return rule_is_judged(rule, snapshot) && !is_unjudged;
}

static void hold(const Builder *builder, const KnownFinding *known)
{
    RuleContext context = {
        .builder = builder,
        .rule = known->rule,
        .subject = snapshot_find(builder->snapshot, known->rule->subjects, known->subject_id)};
    if (!context.subject)
        return;
    FindingDraft draft = {.severity = known->severity,
                          .since = known->since,
                          .action = known->action,
                          .command = {builder_keep(builder, known->command.text),
                                      builder_keep(builder, known->command.trap)}};
    FindingRow *finding = raise_finding(
        &context, draft, "comes and goes; %s ago: %s",
        format_duration(seconds_between(known->seen_at, builder->now)).text, known->evidence);
    finding->row.queue = builder_keep(builder, known->queue);
    finding->muted = flag_of(known->is_muted);
}

void hold_flapping_findings(EventLog *event_log, const Builder *builder)
{
    EACH (const MapEntry, entry, event_log->findings.entries) {
        KnownFinding *known = entry->record;
        known->is_held = known->has_returned && known->severity >= SEVERITY_WARNING &&
                         known->seen_at > builder->now - HOLD_FOR &&
                         is_settled(known->rule, known->subject, builder->snapshot) &&
                         !snapshot_find(builder->snapshot, TABLE_FINDINGS, entry->key);
        if (known->is_held)
            hold(builder, known);
    }
}

static void log_raised(EventLog *event_log, Instant now, const FindingRow *finding)
{
    bool muted = finding->muted == FLAG_YES;
    event_log_add(event_log, now, muted ? SEVERITY_NONE : finding->row.severity, "raised",
                  finding->row.queue, "%s %s: %s%s", finding->kind, finding->subject,
                  finding->evidence, muted ? " (muted)" : "");
}

/* The ledger's estimate of a finding's start cannot lie before a time when we saw it absent. */
static KnownFinding follow(FindingRow *finding, const KnownFinding *known, Instant judged_at,
                           Instant now)
{
    Instant absent_at = known ? known->absent_at : judged_at;
    if (known)
        finding->since = MIN(finding->since, known->since);
    if (absent_at)
        finding->since = MAX(finding->since, absent_at);
    finding->held_s = seconds_between(finding->since, now);
    if (known && known->is_held)
        return *known;
    return (KnownFinding){
        .rule = rule_named(finding->kind),
        .severity = finding->row.severity,
        .since = finding->since,
        .absent_at = absent_at,
        .seen_at = now,
        .has_returned = known && (known->has_returned || known->severity == SEVERITY_NONE),
        .is_muted = finding->muted == FLAG_YES,
        .subject = finding->subject,
        .subject_id = finding->subject_id,
        .queue = finding->row.queue,
        .evidence = finding->evidence,
        .action = finding->action,
        .command = {finding->command, finding->trap},
    };
}

static void note_departures(EventLog *event_log, const Snapshot *snapshot, Map *after)
{
    Instant now = snapshot->taken_at;
    EACH (const MapEntry, entry, event_log->findings.entries) {
        KnownFinding *known = entry->record;
        if (map_find_text(after, entry->key))
            continue;
        if (is_settled(known->rule, known->subject, snapshot)) {
            if (known->severity != SEVERITY_NONE)
                event_log_add(event_log, now, SEVERITY_NONE, "cleared", known->queue,
                              "%s %s, after %s", known->rule->name, known->subject,
                              format_duration(seconds_between(known->since, now)).text);
            known->severity = SEVERITY_NONE;
        }
        if (known->severity != SEVERITY_NONE || known->seen_at > now - SAME_INCIDENT)
            remember(after, entry->key, *known);
    }
}

void track_findings(EventLog *event_log, Snapshot *snapshot)
{
    Map *before = &event_log->findings;
    Map after = {0};
    Instant now = snapshot->taken_at;
    Instant *judged_at = event_log->judged_at;
    /* Mildest first, so that the worst are the newest and stay in the log longest. */
    const Table *table = &snapshot->tables[TABLE_FINDINGS];
    for (size_t i = table->rows.count; i-- > 0;) {
        FindingRow *finding = (FindingRow *)table->rows.items[i];
        const KnownFinding *known = map_find_text(before, finding->row.key);
        const Rule *rule = rule_named(finding->kind);
        KnownFinding next = follow(finding, known, judged_at[rule_rank(rule)], now);
        if (!rule_is_judged(rule, snapshot))
            continue;
        remember(&after, finding->row.key, next);
        if (!known || known->severity != next.severity)
            log_raised(event_log, now, finding);
    }
    note_departures(event_log, snapshot, &after);
    bool had_doubt[RULE_COUNT] = {0};
    EACH_ROW (const UnjudgedRow, row, snapshot, TABLE_UNJUDGED)
        had_doubt[rule_rank(rule_named(row->kind))] = true;
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (rule_is_judged(rules[i], snapshot) && !had_doubt[i])
            judged_at[i] = now;
    map_free(before);
    *before = after;
}
