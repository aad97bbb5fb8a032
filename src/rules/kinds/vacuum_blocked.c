#include "rules/kinds.h"

static const Threshold dead_rows = {
    "dead_rows", 10000, .is_fleet_wide = true,
    .help = "the fewest dead rows in jobs that can be a blocked vacuum"};

/* Autovacuum leaves this share alone in any case. */
#define DEAD_SHARE 0.2
/* A job's row is rewritten about this often, and autovacuum looks this often. */
enum { VERSIONS_PER_JOB = 5, NAP_S = 60 };

/* Another role's start time is hidden, but the dead rows show whether it has been there a while. */
static bool is_old(const RuleContext *context, const Horizon *horizon)
{
    Instant now = context->builder->now;
    double vacuumed_s = seconds_between(horizon->vacuumed_at, now);
    if (horizon->since != INSTANT_NONE)
        return seconds_between(horizon->since, now) > threshold(context, &held_seconds) ||
               horizon->vacuumed_at > horizon->since;
    double jobs_per_second = fmax(context->fleet->done_per_second, 0);
    if (vacuumed_s < 2 * NAP_S &&
        horizon->dead_rows > VERSIONS_PER_JOB * jobs_per_second * (vacuumed_s + NAP_S))
        return true;
    return horizon->transactions > MAX(horizon->dead_rows / (2 * VERSIONS_PER_JOB),
                                       VERSIONS_PER_JOB * jobs_per_second * NAP_S);
}

static const char *describe_holder(const RuleContext *context, const Horizon *horizon,
                                   FindingDraft *draft)
{
    if (horizon->holder == HOLDER_SLOT) {
        draft->action = "let that slot's standby catch up, or drop the slot";
        return rule_printf(context, "replication slot %s", horizon->name);
    }
    if (horizon->holder == HOLDER_PREPARED) {
        draft->action = "commit or roll back that prepared transaction";
        return rule_printf(context, "prepared transaction %s", horizon->name);
    }
    draft->action = rule_printf(context, "end it with pg_terminate_backend(%s)", horizon->name);
    Snapshot *snapshot = context->builder->snapshot;
    draft->command = command_end_transaction(snapshot, horizon->name, &snapshot->arena);
    bool has_application = horizon->application && *horizon->application;
    return rule_printf(context, "pid %s of %s%s%s", horizon->name,
                       horizon->role ? horizon->role : "a dropped role",
                       has_application ? " in " : "", has_application ? horizon->application : "");
}

static void test(const RuleContext *context)
{
    const Horizon *horizon = &context->builder->facts->occasional->horizon;
    if (horizon->holder == HOLDER_NONE ||
        horizon->dead_rows < MAX(threshold_with_hysteresis(context, &dead_rows, SEVERITY_WARNING),
                                 DEAD_SHARE * horizon->live_rows) ||
        !is_old(context, horizon))
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING, .since = horizon->since};
    const char *holder = describe_holder(context, horizon, &draft);
    Label age = horizon->since == INSTANT_NONE
                    ? format_quantity(horizon->transactions, "transaction")
                    : format_duration(seconds_between(horizon->since, context->builder->now));
    raise_finding(context, draft, "%s dead rows in jobs, held by %s, %s old",
                  format_count(horizon->dead_rows).text, holder, age.text);
}

const Rule rule_vacuum_blocked = {
    .name = "vacuum_blocked",
    .mark = "BLOAT",
    .meaning = "An old transaction or slot keeps dead rows piling up in jobs.",
    .subjects = TABLE_FLEET,
    .needs = NEEDS(EARLIER),
    .thresholds = {&dead_rows},
    .test = test,
};
