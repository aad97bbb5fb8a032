#include "views/health.h"

#include "base/text.h"
#include "views/listing.h"
#include "views/view.h"

/* By key, which also finds the rows that were left out past the row limit. */
static bool has_match(const Snapshot *snapshot, TableId table, const char *pattern)
{
    EACH (const MapEntry, entry, snapshot->tables[table].by_key.entries)
        if (text_matches(pattern, entry->key))
            return true;
    return false;
}

static bool has_actor(const Snapshot *snapshot, const char *pattern)
{
    static const TableId tables[] = {TABLE_FAILURES, TABLE_SCHEDULES};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        EACH_ROW (const Row, row, snapshot, tables[i])
            if (text_matches(pattern, row->actor))
                return true;
    return has_match(snapshot, TABLE_ACTORS, pattern);
}

static Doubt doubt_about(const Snapshot *snapshot, Scope scope)
{
    if (snapshot_missing(snapshot))
        return DOUBT_MISSING_DATA;
    if (snapshot_fleet(snapshot)->replay_is_behind == FLAG_YES)
        return DOUBT_STANDBY_BEHIND;
    for (size_t i = 0; i < scope.queues.count; i++)
        if (!has_match(snapshot, TABLE_QUEUES, scope.queues.items[i]))
            return DOUBT_NO_SUCH_QUEUE;
    for (size_t i = 0; i < scope.actors.count; i++)
        if (!has_actor(snapshot, scope.actors.items[i]))
            return DOUBT_NO_SUCH_ACTOR;
    /* The worst are kept, but they may all lie outside the scope. */
    if (!scope_is_whole(scope) && snapshot->tables[TABLE_FINDINGS].omitted > 0)
        return DOUBT_FINDINGS_LEFT_OUT;
    return DOUBT_NONE;
}

Health health_of(const Snapshot *snapshot, Scope scope)
{
    Health health = {.scope = {scope.queues.count ? scope.queues : snapshot->scope.queues,
                               scope.actors.count ? scope.actors : snapshot->scope.actors}};
    health.doubt = doubt_about(snapshot, health.scope);
    health.is_past = snapshot->is_past;
    Listing findings = listing_make(snapshot, &findings_panel, &(Selection){.scope = scope});
    Map listed = {0};
    EACH (const Row *const, row, findings.rows)
        if (((const FindingRow *)*row)->muted != FLAG_YES)
            *(Severity *)map_obtain_text(&listed, (*row)->key, sizeof(Severity)) = (*row)->severity;
    EACH (const Row *const, row, findings.rows) {
        if (((const FindingRow *)*row)->muted == FLAG_YES) {
            health.muted++;
            continue;
        }
        const FindingRow *finding = (const FindingRow *)*row;
        if (!health.first || (health.first->cause && !finding->cause &&
                              finding->row.severity == health.first->row.severity))
            health.first = finding;
        health.by_severity[(*row)->severity]++;
        const Severity *cause = finding->cause ? map_find_text(&listed, finding->cause) : NULL;
        health.causes[(*row)->severity] += !cause || *cause < (*row)->severity;
        health.worst = MAX(health.worst, (*row)->severity);
    }
    Listing unjudged = listing_make(snapshot, &unjudged_panel, &(Selection){.scope = scope});
    health.unjudged = unjudged.rows.count + snapshot->tables[TABLE_UNJUDGED].omitted;
    listing_free(&unjudged);
    map_free(&listed);
    listing_free(&findings);
    return health;
}

static void describe_counts(const Health *health, Buffer *out)
{
    for (Severity severity = SEVERITY_CRITICAL; severity > SEVERITY_NONE; severity--) {
        size_t count = health->causes[severity];
        if (count > 0)
            buffer_printf(out, "%s%zu %s%s", out->size ? ", " : "", count, severity_names[severity],
                          severity == SEVERITY_WARNING && count > 1 ? "s" : "");
    }
    if (health->unjudged > 0 && !health->doubt)
        buffer_printf(out, "%s%zu not judged", out->size ? ", " : "", health->unjudged);
    if (health->muted > 0)
        buffer_printf(out, "%s%zu muted", out->size ? ", " : "", health->muted);
}

void health_describe(const Health *health, Buffer *out)
{
    static const char *const reasons[] = {
        [DOUBT_MISSING_DATA] = "data is missing",
        [DOUBT_STANDBY_BEHIND] = "the standby is behind",
        [DOUBT_NO_SUCH_QUEUE] = "no such queue",
        [DOUBT_NO_SUCH_ACTOR] = "no such actor",
        [DOUBT_FINDINGS_LEFT_OUT] = "some are past --max-rows",
    };
    Buffer counts = {0};
    describe_counts(health, &counts);
    if (counts.size > 0)
        buffer_printf(out, "%s%s", counts.bytes, health->doubt ? ", the rest unknown" : "");
    else
        buffer_add(out, health->doubt ? "findings unknown" : "no findings");
    buffer_free(&counts);
    patterns_describe(out, " for queue ", health->scope.queues);
    patterns_describe(out, health->scope.queues.count ? " and actor " : " for actor ",
                      health->scope.actors);
    if (health->is_past && !health->doubt)
        buffer_add(out, "; workers and caps unknown");
    if (health->doubt)
        buffer_printf(out, ": %s", reasons[health->doubt]);
}

const char *health_word(const Health *health)
{
    if (health->worst == SEVERITY_CRITICAL)
        return "CRITICAL";
    if (health->doubt)
        return "UNKNOWN";
    if (health->worst == SEVERITY_WARNING)
        return "WARNING";
    return health->unjudged > 0 ? "UNKNOWN" : "OK";
}

const CapacityRow *slowest_queue(const Snapshot *snapshot)
{
    static const int ranks[OUTLOOK_COUNT] = {[OUTLOOK_DRAINING] = 1,
                                             [OUTLOOK_UNKNOWN] = 2,
                                             [OUTLOOK_STEADY] = 3,
                                             [OUTLOOK_GROWING] = 4,
                                             [OUTLOOK_STUCK] = 5};
    const CapacityRow *slowest = NULL;
    int highest = -1;
    EACH_ROW (const CapacityRow, row, snapshot, TABLE_CAPACITY) {
        if (limit_named(row->limit) == LIMIT_PAUSED)
            continue;
        int rank = ranks[outlook_named(row->outlook)];
        if (rank > highest ||
            (slowest && rank == highest && row->clears_in_s > slowest->clears_in_s)) {
            slowest = row;
            highest = rank;
        }
    }
    return slowest;
}
