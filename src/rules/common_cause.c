#include "rules/common_cause.h"

#include "rules/kinds.h"

/* Two may coincide, and each then keeps its own line. */
enum { FEWEST_PEERS = 3 };

typedef struct {
    FindingRow *finding;
    size_t rank;
} Peer;

typedef ARRAY(Peer) Peers;

static int compare_starts(const void *a, const void *b)
{
    return compare_instants(&((const Peer *)a)->finding->since, &((const Peer *)b)->finding->since);
}

static void fold_under_first(Snapshot *snapshot, const Peer *peers, size_t count)
{
    const Peer *first = peers;
    for (size_t i = 0; i < count; i++)
        first = peers[i].rank < first->rank ? &peers[i] : first;
    FindingRow *cause = first->finding;
    for (size_t i = 0; i < count; i++)
        peers[i].finding->cause = &peers[i] == first ? NULL : cause->row.key;
    const Rule *rule = rule_named(cause->kind);
    const char *others = rule->subjects == TABLE_SCHEDULES ? "other schedule" : "other actor";
    cause->evidence = arena_printf(&snapshot->arena, "%s; the same for %s", cause->evidence,
                                   format_quantity((double)count - 1, others).text);
    if (!rule->common_action)
        return;
    cause->action = rule->common_action;
    cause->command = cause->trap = NULL;
}

static void fold_those_close_in_time(Snapshot *snapshot, Peers peers)
{
    qsort(peers.items, peers.count, sizeof(Peer), compare_starts);
    for (size_t first = 0, end = 1; first < peers.count; first = end++) {
        while (end < peers.count &&
               peers.items[end].finding->since - peers.items[end - 1].finding->since <= SAME_MOMENT)
            end++;
        if (end - first >= FEWEST_PEERS)
            fold_under_first(snapshot, peers.items + first, end - first);
    }
}

void fold_common_causes(Snapshot *snapshot)
{
    Map sets = {0};
    size_t rank = 0;
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (!finding->symptom || finding->cause || finding->muted == FLAG_YES ||
            finding->row.severity < SEVERITY_WARNING)
            continue;
        const char *key = arena_printf(&sets.arena, "%s %s", finding->kind, finding->symptom);
        Peers *peers = map_obtain_text(&sets, key, sizeof *peers);
        ARRAY_PUSH(*peers, (Peer){finding, rank++});
    }
    EACH (const MapEntry, entry, sets.entries) {
        Peers *peers = entry->record;
        fold_those_close_in_time(snapshot, *peers);
        ARRAY_FREE(*peers);
    }
    map_free(&sets);
}
