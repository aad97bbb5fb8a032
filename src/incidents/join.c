#include "incidents/join.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "model/commands.h"
#include "rules/kinds.h"

/* Dates are to the minute, and each of two may be a minute off. */
#define TOGETHER (2 * MINUTE)

enum { MOST_FACTS_OF_FINDINGS = 8 };

/* The cases of one incident. */
typedef struct {
    const Case *cause; /* NULL while it has none */
    Span span;
    Severity severity;
    bool is_open;
    size_t id;
} CaseGroup;

static int64_t length_of(Span span)
{
    return span.to - span.from;
}

static const Suspect *stall_at_start(const IncidentSearch *search, const Case *known)
{
    Span start = {known->span.from, known->span.from};
    EACH (const Candidate, candidate, search->candidates)
        if (candidate->suspect.sign == SIGN_STALL && known->sign == SIGN_BACKLOG &&
            length_of(candidate->suspect.span) >= RECENT_SPAN &&
            spans_meet(candidate->suspect.span, start, RECENT_SPAN))
            return &candidate->suspect;
    return NULL;
}

/*
 * The rules fold what they can, but in the past they know no workers, and they see one instant.
 * So findings also belong together if their subjects and their times agree.
 */
static bool belong_together(const Case *a, const Case *b)
{
    const Row *one = &a->finding.row;
    const Row *other = &b->finding.row;
    if (!spans_meet(a->span, b->span, RECENT_SPAN))
        return false;
    bool same_actor = one->actor && text_equal(one->actor, other->actor);
    bool same_queue = one->queue && text_equal(one->queue, other->queue);
    bool same_sign = a->sign == b->sign && a->sign != SIGN_COUNT;
    /* The present knows its workers, so its rules have folded nearly all that they should. */
    if (a->is_open && b->is_open)
        return same_sign && same_actor;
    if (text_equal(one->key, other->key) ||
        (same_sign && (a->sign == SIGN_BACKLOG ? same_queue : same_actor)))
        return true;
    int64_t apart = llabs(a->span.from - b->span.from);
    int64_t shorter = MIN(length_of(a->span), length_of(b->span));
    bool has_backlog = a->sign == SIGN_BACKLOG || b->sign == SIGN_BACKLOG;
    if (same_actor || (same_queue && has_backlog))
        return apart <= MAX(shorter, 2 * RECENT_SPAN);
    return same_sign && apart <= TOGETHER &&
           llabs(a->span.to - b->span.to) <= MAX(shorter / 10, TOGETHER);
}

static size_t root_of(size_t *parents, size_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* For each case, the index that stands for its group. */
static size_t *group_cases(const IncidentSearch *search)
{
    const Case *cases = search->cases.items;
    size_t count = search->cases.count;
    size_t *parents = allocate(count, sizeof *parents);
    const Suspect **stalls = allocate(count, sizeof(Suspect *));
    for (size_t i = 0; i < count; i++) {
        parents[i] = i;
        stalls[i] = stall_at_start(search, &cases[i]);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            if (cases[i].cause == k || (k < i && ((stalls[i] && stalls[i] == stalls[k]) ||
                                                  belong_together(&cases[i], &cases[k]))))
                parents[root_of(parents, i)] = root_of(parents, k);
    for (size_t i = 0; i < count; i++)
        parents[i] = root_of(parents, i);
    free(stalls);
    return parents;
}

/* The first jobs of a slowdown look hung. But they end, and the backlog is at its worst long after.
 */
static bool only_looked_hung(const IncidentSearch *search, const Case *known)
{
    if (known->sign != SIGN_LONG_RUNS)
        return false;
    EACH (const Case, effect, search->cases) {
        if (&search->cases.items[effect->cause] != known)
            continue;
        EACH (const Case, later, search->cases)
            if (later->sign == SIGN_BACKLOG &&
                (later == effect || belong_together(effect, later)) &&
                later->worst_at - known->seen.to > known->seen.to - known->span.from)
                return true;
    }
    return false;
}

/* A cause goes before its effects, in the rules' eyes, then in time, then in the list of rules. */
static bool is_more_telling(const IncidentSearch *search, const Case *a, const Case *b)
{
    if (only_looked_hung(search, a) != only_looked_hung(search, b))
        return only_looked_hung(search, b);
    bool a_is_cause = &search->cases.items[a->cause] == a;
    if (a_is_cause != (&search->cases.items[b->cause] == b))
        return a_is_cause;
    if (a->is_open != b->is_open)
        return a->is_open;
    /* Until its lease expires, the job of a dead worker looks hung. */
    if (llabs(a->span.from - b->span.from) <= RECENT_SPAN &&
        (a->sign == SIGN_LOSSES) != (b->sign == SIGN_LOSSES))
        return a->sign == SIGN_LOSSES;
    if (llabs(a->span.from - b->span.from) > RECENT_SPAN)
        return a->span.from < b->span.from;
    return rule_rank(rule_named(a->finding.kind)) < rule_rank(rule_named(b->finding.kind));
}

static void add_to_group(const IncidentSearch *search, CaseGroup *group, const Case *known)
{
    if (!group->cause)
        group->span = known->span;
    if (!group->cause || is_more_telling(search, known, group->cause))
        group->cause = known;
    group->span =
        (Span){MIN(group->span.from, known->span.from), MAX(group->span.to, known->span.to)};
    group->severity = MAX(group->severity, known->finding.row.severity);
    group->is_open |= known->is_open;
}

static int compare_gravest_first(const void *a, const void *b)
{
    const CaseGroup *left = a;
    const CaseGroup *right = b;
    if (left->severity != right->severity)
        return left->severity > right->severity ? -1 : 1;
    return compare_instants(&(Instant){length_of(right->span)}, &(Instant){length_of(left->span)});
}

static int compare_oldest_first(const void *a, const void *b)
{
    const CaseGroup *left = a;
    const CaseGroup *right = b;
    int order = compare_instants(&left->span.from, &right->span.from);
    return order ? order : strcmp(left->cause->finding.row.key, right->cause->finding.row.key);
}

void incident_add_fact(IncidentRow *incident, Instant at, const char *text, Arena *arena)
{
    DatedFact *facts = arena_allocate(arena, (incident->fact_count + 1) * sizeof *facts);
    size_t place = incident->fact_count++;
    if (place > 0)
        memcpy(facts, incident->facts, place * sizeof *facts);
    for (; place > 0 && facts[place - 1].at > at; place--)
        facts[place] = facts[place - 1];
    facts[place] = (DatedFact){at, text};
    incident->facts = facts;
}

static void add_case(IncidentRow *incident, const Case *known, Arena *arena)
{
    const FindingRow *finding = &known->finding;
    const char *name = arena_printf(arena, "%s %s", finding->kind, finding->subject);
    /* Several rules describe one backlog in the same words. */
    bool is_new =
        !texts_contain(incident->effects, name) &&
        !(known->sign == SIGN_BACKLOG && texts_contain(incident->queues, finding->row.queue));
    if (!text_equal(finding->kind, incident->kind) ||
        !text_equal(finding->subject, incident->subject))
        texts_include(&incident->effects, (Texts){&name, 1}, arena);
    /* A backlog delays every actor of its queue. */
    if (known->sign == SIGN_BACKLOG || !finding->row.actor)
        texts_include(&incident->queues, (Texts){&finding->row.queue, 1}, arena);
    else
        texts_include(&incident->actors, (Texts){&finding->row.actor, 1}, arena);
    if (is_new && incident->fact_count < MOST_FACTS_OF_FINDINGS)
        incident_add_fact(incident, known->worst_at,
                          arena_printf(arena, "the rules found %s: %s", name, finding->evidence),
                          arena);
}

static IncidentRow *add_row(Snapshot *snapshot, const CaseGroup *group)
{
    Arena *arena = &snapshot->arena;
    const FindingRow *cause = &group->cause->finding;
    IncidentRow *incident = snapshot_obtain_joined(
        snapshot, TABLE_INCIDENTS,
        (const char *[]){cause->kind, cause->subject, instant_to_iso(group->span.from).text},
        &(bool){false});
    incident->row.queue = arena_string(arena, cause->row.queue);
    incident->row.actor = arena_string(arena, cause->row.actor);
    incident->row.mark = cause->row.mark;
    incident->row.severity = group->severity;
    incident->kind = cause->kind;
    incident->subject = arena_string(arena, cause->subject);
    incident->evidence = arena_string(arena, cause->evidence);
    incident->worst_at = group->cause->worst_at;
    incident->finding_key = arena_string(arena, cause->row.key);
    incident->command = command_reopen(snapshot, incident->worst_at, arena);
    incident->began_at = group->span.from;
    incident->open = flag_of(group->is_open);
    if (!group->is_open)
        incident->ended_at = group->span.to;
    incident->lasted_s =
        seconds_between(group->span.from, group->is_open ? snapshot->taken_at : group->span.to);
    return incident;
}

static void add_incident(const IncidentSearch *search, const size_t *ids, const CaseGroup *group,
                         Snapshot *snapshot)
{
    Arena *arena = &snapshot->arena;
    IncidentRow *incident = add_row(snapshot, group);
    add_case(incident, group->cause, arena);
    for (size_t i = 0; i < search->cases.count; i++)
        if (ids[i] == group->id && &search->cases.items[i] != group->cause)
            add_case(incident, &search->cases.items[i], arena);
    if (group->cause->finding.after)
        texts_append(&incident->changes, group->cause->finding.after, arena);
    /* Before the span, only a suspect can show that there was calm before an incident. */
    incident->may_be_older =
        incident->began_at < search->span.from &&
        (!group->cause->is_dated || incident->began_at < search->known_from + RECENT_SPAN);
    incident_add_fact(incident, incident->began_at,
                      incident->may_be_older ? "it had begun by then" : "it began", arena);
    if (!group->is_open)
        incident_add_fact(incident, incident->ended_at, "it ended", arena);
    const Suspect *stall = stall_at_start(search, group->cause);
    if (!stall || incident->queues.count < 2)
        return;
    const char *text =
        arena_printf(arena, "no job started in any queue for %s",
                     format_duration(seconds_between(stall->span.from, stall->span.to)).text);
    incident_add_fact(incident, stall->span.from, text, arena);
    texts_append(&incident->changes, text, arena);
}

void incidents_join(const IncidentSearch *search, Snapshot *snapshot)
{
    size_t *ids = group_cases(search);
    CaseGroup *groups = allocate(search->cases.count + 1, sizeof *groups);
    for (size_t i = 0; i < search->cases.count; i++) {
        groups[ids[i]].id = ids[i];
        add_to_group(search, &groups[ids[i]], &search->cases.items[i]);
    }
    size_t count = 0;
    for (size_t i = 0; i < search->cases.count; i++)
        if (groups[i].cause && spans_meet(groups[i].span, search->span, 0))
            groups[count++] = groups[i];
    qsort(groups, count, sizeof *groups, compare_gravest_first);
    size_t kept = MIN(count, MOST_INCIDENTS);
    qsort(groups, kept, sizeof *groups, compare_oldest_first);
    for (size_t i = 0; i < kept; i++)
        add_incident(search, ids, &groups[i], snapshot);
    snapshot->tables[TABLE_INCIDENTS].omitted = count - kept;
    free(groups);
    free(ids);
}
