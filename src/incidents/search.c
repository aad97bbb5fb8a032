#include "incidents/search.h"

#include <string.h>

#include "base/text.h"
#include "rules/kinds.h"

/* These bound our own work on a fleet in which thousands of things went wrong. */
enum { MOST_CANDIDATES_OF_A_SIGN = 300, MOST_CASES = 1000 };

/* Suspects are dated to the minute, and a rule notices a minute late. */
#define SLACK (2 * MINUTE)

/* Where a suspect is looked at after its peak, as shares of its span. A rough one gets all. */
static const double LOOKS[] = {0.5, 0.2, 1, 0.8, 0.35, 0.9};
enum { LOOKS_AT_DATED = 4 };

bool spans_meet(Span a, Span b, int64_t slack)
{
    return a.from <= b.to + slack && b.from <= a.to + slack;
}

IncidentSearch search_begin(const History *history, const Baselines *baselines, Instant known_from,
                            Span span, const Policy *policy)
{
    IncidentSearch search = {.span = span, .now = history->now, .known_from = known_from};
    Suspects suspects = suspects_find(history, baselines, known_from, policy);
    size_t counts[SIGN_COUNT] = {0};
    EACH (const Suspect, suspect, suspects) {
        if (!spans_meet(suspect->span, span, 0))
            continue;
        size_t rank = counts[suspect->sign]++;
        if (rank < MOST_CANDIDATES_OF_A_SIGN)
            ARRAY_PUSH(search.candidates, (Candidate){.suspect = *suspect, .rank = rank});
        else
            search.dropped_candidates++;
    }
    ARRAY_FREE(suspects);
    return search;
}

/* What a kind of finding leaves in the history. SIGN_COUNT stands for nothing. */
static Sign sign_of(const Rule *rule)
{
    static const struct {
        const char *kind;
        Sign sign;
    } named[] = {
        {"jobs_lost", SIGN_LOSSES},      {"poison_job", SIGN_COUNT},
        {"hung_job", SIGN_LONG_RUNS},    {"arrivals_stopped", SIGN_SILENCE},
        {"arrivals_surge", SIGN_SURGE},  {"jobs_expiring", SIGN_FAILURES},
        {"cron_failing", SIGN_FAILURES}, {"budget_burn", SIGN_BACKLOG},
        {"far_future", SIGN_COUNT},      {"stuck_workflow", SIGN_COUNT},
    };
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcmp(rule->name, named[i].kind) == 0)
            return named[i].sign;
    if (rule->marks_failures)
        return SIGN_FAILURES;
    return rule->needs & NEEDS(WAITING) ? SIGN_BACKLOG : SIGN_COUNT;
}

static bool is_about(const Suspect *suspect, const FindingRow *finding)
{
    if (suspect->sign == SIGN_BACKLOG)
        return finding_concerns_queue(finding, suspect->name);
    return text_equal(suspect->name, finding->row.actor);
}

static Span span_of_both(Span a, Span b)
{
    return (Span){MIN(a.from, b.from), MAX(a.to, b.to)};
}

/* The rule knows that it holds, and the suspects know from when to when. */
static void date_by_suspects(IncidentSearch *search, Case *found, const FindingRow *finding)
{
    Span dated = {INSTANT_FUTURE, INSTANT_PAST};
    bool has_rough_retries = false;
    EACH (Candidate, candidate, search->candidates) {
        const Suspect *suspect = &candidate->suspect;
        bool is_retries = suspect->sign == SIGN_RETRIES && found->sign == SIGN_FAILURES;
        if ((suspect->sign != found->sign && !is_retries) ||
            !spans_meet(suspect->span, found->span, SLACK) || !is_about(suspect, finding))
            continue;
        candidate->is_explained = true;
        has_rough_retries |= is_retries && suspect->is_rough;
        /* Retries are counted when their jobs finish, which is after the first failure. */
        if (is_retries && !suspect->is_rough)
            dated.from = MIN(dated.from, instant_floor(found->span.from, MINUTE));
        if (!suspect->is_rough)
            dated = span_of_both(dated, suspect->span);
    }
    if (dated.from > dated.to)
        return;
    /* The history lacks the jobs that are still open, and all before its start. */
    bool is_cut = (found->is_open && found->sign != SIGN_FAILURES) ||
                  dated.from <= search->known_from + SLACK;
    found->is_dated = !has_rough_retries;
    found->span = is_cut || has_rough_retries ? span_of_both(dated, found->span) : dated;
    if (found->is_open)
        found->span.to = found->seen.to;
    else if (found->is_dated)
        found->span.to = dated.to;
}

static bool was_judged_between(const IncidentSearch *search, Instant from, Instant to)
{
    EACH (const Instant, at, search->judged)
        if (*at > from && *at < to)
            return true;
    return false;
}

/* Where nothing dates a finding, it is taken to have held between two near looks that found it. */
static bool continues(const IncidentSearch *search, const Case *known, const Case *found)
{
    if (strcmp(known->finding.row.key, found->finding.row.key) != 0)
        return false;
    if (spans_meet(known->span, found->span, SLACK))
        return true;
    Span gap = {MIN(known->seen.to, found->seen.to), MAX(known->seen.from, found->seen.from)};
    return !(known->is_dated && found->is_dated) && gap.to - gap.from <= HOUR &&
           !was_judged_between(search, gap.from, gap.to);
}

static FindingRow keep_finding(const FindingRow *finding, Arena *arena)
{
    return (FindingRow){.row = {.key = arena_string(arena, finding->row.key),
                                .queue = arena_string(arena, finding->row.queue),
                                .actor = arena_string(arena, finding->row.actor),
                                .mark = rule_named(finding->kind)->mark,
                                .severity = finding->row.severity},
                        .kind = rule_named(finding->kind)->name,
                        .after = arena_string(arena, finding->after),
                        .subject = arena_string(arena, finding->subject),
                        .evidence = arena_string(arena, finding->evidence)};
}

static void join_cases(Case *known, const Case *found)
{
    /* The first look at a suspect is at its peak, and the present says most about an open case. */
    if (found->finding.row.severity > known->finding.row.severity) {
        known->finding = found->finding;
        known->worst_at = found->worst_at;
    }
    known->span = span_of_both(known->span, found->span);
    known->seen = span_of_both(known->seen, found->seen);
    known->is_dated |= found->is_dated;
}

/* A job is found hung only some time after it started. */
static Instant start_of(const Snapshot *snapshot, const FindingRow *finding)
{
    Instant start = instant_earlier(finding->since, snapshot->taken_at);
    EACH (const char *const, id, finding->job_ids) {
        const RunningRow *job = snapshot_find(snapshot, TABLE_RUNNING, *id);
        if (job && job->age_s > 0 && sign_of(rule_named(finding->kind)) == SIGN_LONG_RUNS)
            start = instant_earlier(start, snapshot->taken_at - (int64_t)(job->age_s * SECOND));
    }
    return instant_is_finite(start) ? start : snapshot->taken_at;
}

/* Returns the index of its case, or SIZE_MAX if there is no room for another. */
static size_t note_finding(IncidentSearch *search, const Snapshot *snapshot,
                           const FindingRow *finding)
{
    Instant at = snapshot->taken_at;
    Case found = {.finding = keep_finding(finding, &search->arena),
                  .worst_at = at,
                  .span = {start_of(snapshot, finding), at},
                  .seen = {at, at},
                  .sign = sign_of(rule_named(finding->kind)),
                  .is_open = !snapshot->is_past,
                  .cause = search->cases.count};
    date_by_suspects(search, &found, finding);
    size_t index = SIZE_MAX;
    EACH (Case, known, search->cases) {
        if (continues(search, known, &found)) {
            join_cases(known, &found);
            index = (size_t)(known - search->cases.items);
        }
    }
    if (index != SIZE_MAX || search->cases.count == MOST_CASES)
        return index;
    ARRAY_PUSH(search->cases, found);
    return found.cause;
}

/* The past knows no caps, so it takes the jobs of an actor that is still paused for a backlog. */
static bool is_a_pause(const IncidentSearch *search, const Snapshot *snapshot,
                       const FindingRow *finding)
{
    const Instant *since = map_find_text(&search->paused_since, finding->row.queue);
    return snapshot->is_past && since && snapshot->taken_at >= *since &&
           sign_of(rule_named(finding->kind)) == SIGN_BACKLOG;
}

/* Idle workers and a forecast are worth a warning, but nothing has happened to any job. */
static bool is_an_incident(const FindingRow *finding)
{
    return finding->row.severity >= SEVERITY_WARNING && finding->muted != FLAG_YES &&
           !text_equal(finding->kind, rule_overprovisioned.name) &&
           !text_equal(finding->kind, rule_overload_ahead.name);
}

/* A retry hides when a job's attempts failed, so a look may come too late, and find only that its
 * actor recovers. The rules are then asked again at the last failure. */
static void note_recovery_of(IncidentSearch *search, const Snapshot *snapshot, const char *actor)
{
    Instant last_at = INSTANT_NONE;
    EACH_ROW (const ErrorRow, error, snapshot, TABLE_ERRORS)
        if (text_equal(error->row.actor, actor))
            last_at = MAX(last_at, error->last_at);
    if (instant_is_finite(last_at) && spans_meet((Span){last_at, last_at}, search->span, SLACK))
        ARRAY_PUSH(search->last_failures, last_at);
}

void search_note(IncidentSearch *search, const Snapshot *snapshot)
{
    if (!snapshot->is_past)
        ARRAY_PUSH(search->judged, snapshot->taken_at);
    Map indexes = {0};
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (text_equal(finding->kind, rule_paused_actor.name) && finding->row.queue)
            *(Instant *)map_obtain_text(&search->paused_since, finding->row.queue,
                                        sizeof(Instant)) = finding->since;
        if (finding->row.severity == SEVERITY_INFO && finding->muted != FLAG_YES &&
            rule_named(finding->kind)->marks_failures)
            note_recovery_of(search, snapshot, finding->row.actor);
        if (!is_an_incident(finding) || is_a_pause(search, snapshot, finding))
            continue;
        size_t index =
            indexes.entries.count < MOST_CASES ? note_finding(search, snapshot, finding) : SIZE_MAX;
        if (index == SIZE_MAX)
            search->dropped_findings++;
        else
            *(size_t *)map_obtain_text(&indexes, finding->row.key, sizeof index) = index;
    }
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
        const size_t *effect = map_find_text(&indexes, finding->row.key);
        const size_t *cause = map_find_text(&indexes, finding->cause);
        if (effect && cause && search->cases.items[*effect].cause == *effect)
            search->cases.items[*effect].cause = *cause;
    }
    map_free(&indexes);
}

/* A start or an end is searched for until it is known to within this. */
static int64_t precision(const IncidentSearch *search)
{
    return CLAMP((search->span.to - search->span.from) / 500, MINUTE, 10 * MINUTE);
}

/* How far the nearest judged instant on one side lies, up to a bound. */
static int64_t gap_beside(const IncidentSearch *search, Instant at, int direction, int64_t most)
{
    EACH (const Instant, other, search->judged)
        if ((*other - at) * direction > 0)
            most = MIN(most, (*other - at) * direction);
    return most;
}

/* Looks ever further from what is known, and halves the gap once the finding is absent. */
static Instant next_for_case(const IncidentSearch *search, Case *known)
{
    int64_t least = precision(search);
    int64_t after = gap_beside(search, known->span.to, 1, search->now - known->span.to);
    if (!known->is_open && after > least && known->span.to < search->span.to)
        return known->span.to + MIN(after / 2, MAX(known->span.to - known->span.from, least));
    int64_t before = gap_beside(search, known->span.from, -1, known->span.from - search->span.from);
    /* The past cannot run a rule that needs workers, so it has nothing to add to the present. */
    if (before <= least || rule_named(known->finding.kind)->needs & UNKNOWN_IN_THE_PAST)
        return INSTANT_NONE;
    known->reach = MAX(2 * known->reach, least);
    return known->span.from - MIN(before / 2, known->reach);
}

/* A backlog gets a second look, since its cause may have passed by its peak. */
static size_t looks_wanted(const Candidate *candidate)
{
    if (candidate->suspect.sign == SIGN_STALL)
        return 0;
    if (candidate->is_explained)
        return candidate->suspect.sign == SIGN_BACKLOG && !candidate->suspect.is_rough ? 2 : 0;
    return candidate->suspect.is_rough ? 1 + COUNT_OF(LOOKS) : LOOKS_AT_DATED;
}

/* The signs take turns, and a strong suspect's later looks go before a weak one's first. */
static Candidate *most_pressing(const IncidentSearch *search)
{
    Candidate *best = NULL;
    EACH (Candidate, candidate, search->candidates)
        if (candidate->looks < looks_wanted(candidate) &&
            (!best || (candidate->rank + 1) << candidate->looks < (best->rank + 1) << best->looks))
            best = candidate;
    return best;
}

/* None if an instant of the suspect that is as good has been judged. */
static Instant next_for_candidate(const IncidentSearch *search, Candidate *candidate)
{
    Span span = candidate->suspect.span;
    double length = (double)(span.to - span.from);
    size_t look = candidate->looks++;
    Instant at = candidate->suspect.peak_at;
    if (look > 0)
        at = instant_floor(span.from + (int64_t)(LOOKS[look - 1] * length), MINUTE);
    int64_t near = MAX((int64_t)(length / 12), look > 0 ? SLACK : 0) + 1;
    bool is_judged =
        was_judged_between(search, MAX(at - near, span.from), MIN(at + near, span.to + 1));
    return is_judged || at <= span.from || at >= search->now ? INSTANT_NONE : at;
}

static Instant next_to_date(IncidentSearch *search)
{
    Instant at = INSTANT_NONE;
    for (size_t i = 0; at == INSTANT_NONE && i < search->cases.count; i++)
        if (!search->cases.items[i].is_dated && search->cases.items[i].cause == i)
            at = next_for_case(search, &search->cases.items[i]);
    return at;
}

static bool is_within_failures(const IncidentSearch *search, Instant at)
{
    EACH (const Case, known, search->cases)
        if (known->sign == SIGN_FAILURES && spans_meet(known->span, (Span){at, at}, SLACK))
            return true;
    return false;
}

static Instant next_last_failure(IncidentSearch *search)
{
    while (search->last_failures.count > 0) {
        Instant at = search->last_failures.items[--search->last_failures.count];
        if (!is_within_failures(search, at) && !was_judged_between(search, at - 1, at + 1))
            return at;
    }
    return INSTANT_NONE;
}

Instant search_next(IncidentSearch *search)
{
    Instant at = INSTANT_NONE;
    /* Jobs that were open then and still are have left nothing in the history. */
    if (search->judged.count <= 1 && search->span.to < search->now - precision(search))
        at = search->span.to;
    if (at == INSTANT_NONE)
        at = next_last_failure(search);
    /* Finding incidents and dating them take turns, so that the limit on instants starves neither.
     */
    if (at == INSTANT_NONE && search->judged.count % 2 == 0)
        at = next_to_date(search);
    for (Candidate *candidate; at == INSTANT_NONE && (candidate = most_pressing(search));)
        at = next_for_candidate(search, candidate);
    if (at == INSTANT_NONE)
        at = next_to_date(search);
    if (at != INSTANT_NONE)
        ARRAY_PUSH(search->judged, at);
    return at;
}

size_t search_unjudged(const IncidentSearch *search)
{
    size_t count = search->dropped_candidates;
    EACH (const Candidate, candidate, search->candidates)
        count += candidate->looks == 0 && !candidate->is_explained && looks_wanted(candidate) > 0;
    return count;
}

void search_free(IncidentSearch *search)
{
    ARRAY_FREE(search->candidates);
    ARRAY_FREE(search->judged);
    ARRAY_FREE(search->last_failures);
    ARRAY_FREE(search->cases);
    map_free(&search->paused_since);
    arena_free(&search->arena);
}
