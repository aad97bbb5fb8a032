#include "rules/kinds.h"

#include "base/text.h"
#include "rules/failures.h"

static const Threshold bad_worker_share = {
    "bad_worker_share", 0.4, .is_share = true, .is_fleet_wide = true,
    .help = "how much a bad worker's failed share exceeds its peers'"};

/* Chance gives this once in a million. The short span finds a fault before the long one would. */
#define EVIDENCE 14
#define SHORT_SPAN MINUTE
enum { FEWEST_ATTEMPTS = 5 };

typedef struct {
    double attempts;
    double failures;
    Instant first_failed_at;
} Score;

/* A host or a worker, against its peers on the same actors. */
typedef struct {
    const WorkerRow *worker;
    double attempts;
    double failures;
    double expected_failures; /* never 0, since few attempts of the peers prove little */
    double failures_like_peers;
    ARRAY(const Attempt *) tries;
} Suspect;

typedef const char *Namer(const WorkerRow *worker);

static const char *host_of(const WorkerRow *worker)
{
    return worker->hostname;
}

static const char *id_of(const WorkerRow *worker)
{
    return worker->row.key;
}

static const WorkerRow *worker_that_tried(const Builder *builder, const Attempt *attempt,
                                          Instant from)
{
    bool counts =
        attempt->finished_at >= from && (attempt->succeeded || attempt->ending == ENDED_FAILED);
    return counts ? worker_of_attempt(builder, attempt) : NULL;
}

/* The last success of anyone but a given host or worker is the latest, or else the runner-up. */
typedef struct {
    const char *name;
    Instant at;
    Instant runner_up_at;
} LastSuccess;

static void score_actor(const Builder *builder, const ActorNotes *notes, Instant from,
                        Namer *name_of, Map *suspects)
{
    Map scores = {0};
    Score all = {0};
    LastSuccess last = {0};
    EACH (const Attempt *const, attempt, notes->tries) {
        const WorkerRow *worker = worker_that_tried(builder, *attempt, from);
        if (!worker)
            continue;
        Score *own = map_obtain_text(&scores, name_of(worker), sizeof *own);
        if ((*attempt)->failed && own->failures++ == 0)
            own->first_failed_at = (*attempt)->finished_at;
        own->attempts++;
        all.attempts++;
        all.failures += (*attempt)->failed;
        if ((*attempt)->succeeded)
            last =
                (LastSuccess){name_of(worker), (*attempt)->finished_at,
                              text_equal(last.name, name_of(worker)) ? last.runner_up_at : last.at};
    }
    EACH (const Attempt *const, attempt, notes->tries) {
        const WorkerRow *worker = worker_that_tried(builder, *attempt, from);
        const Score *own = worker ? map_find_text(&scores, name_of(worker)) : NULL;
        /* Peers that have not succeeded since it began to fail prove nothing. */
        if (!own || all.attempts - own->attempts < FEWEST_ATTEMPTS ||
            (text_equal(last.name, name_of(worker)) ? last.runner_up_at : last.at) <
                own->first_failed_at)
            continue;
        Suspect *suspect = map_obtain_text(suspects, name_of(worker), sizeof *suspect);
        suspect->worker = worker;
        suspect->attempts++;
        suspect->failures += (*attempt)->failed;
        suspect->expected_failures +=
            (all.failures - own->failures + 1) / (all.attempts - own->attempts + 2);
        suspect->failures_like_peers +=
            (all.failures - own->failures) / (all.attempts - own->attempts);
        ARRAY_PUSH(suspect->tries, *attempt);
    }
    map_free(&scores);
}

static Map score(const Builder *builder, Instant from, Namer *name_of)
{
    Map suspects = {0};
    EACH (const MapEntry, entry, builder->actor_notes.entries) {
        const ActorNotes *notes = entry->record;
        if (notes->recent_failures.count > 0)
            score_actor(builder, notes, from, name_of, &suspects);
    }
    return suspects;
}

static void suspects_free(Map *suspects)
{
    EACH (const MapEntry, entry, suspects->entries)
        ARRAY_FREE(((Suspect *)entry->record)->tries);
    map_free(suspects);
}

static bool fails_too_often(const RuleContext *context, const Suspect *suspect)
{
    double chance = suspect->expected_failures / suspect->attempts;
    return suspect->failures >= FEWEST_ATTEMPTS &&
           suspect->failures / suspect->attempts - chance >=
               threshold(context, &bad_worker_share) &&
           log_likelihood_ratio(suspect->failures, suspect->attempts, chance) > EVIDENCE;
}

static bool has_sound_worker(const Map *workers, const char *host)
{
    EACH (const MapEntry, entry, workers->entries) {
        const Suspect *each = entry->record;
        if (text_equal(each->worker->hostname, host) && each->attempts >= FEWEST_ATTEMPTS &&
            each->failures < each->attempts / FEWEST_ATTEMPTS)
            return true;
    }
    return false;
}

static void raise_bad_worker(const RuleContext *context, Suspect *suspect, const char *id,
                             const char *name)
{
    const Builder *builder = context->builder;
    JobCount failed = {0};
    FindingDraft draft = {
        .severity = SEVERITY_WARNING,
        .subject = name,
        .subject_id = id,
        .jobs = &failed,
        .action = "stop it: the others can do its work; then check its disk, network and release"};
    order_attempts(suspect->tries.items, suspect->tries.count);
    bool recovering = is_recovering(suspect->tries.items, suspect->tries.count, builder->now);
    const char *error_class = NULL;
    EACH (const Attempt *const, attempt, suspect->tries) {
        if (!(*attempt)->failed)
            continue;
        job_count_add_from(builder, &failed, (*attempt)->queue, 1, (*attempt)->finished_at);
        name_job(&draft, uuid_to_text(&(*attempt)->job).text);
        error_class = (*attempt)->error_class;
    }
    draft.since = failed.oldest;
    const char *opening = note_recovery(&draft, recovering);
    raise_finding(context, draft, "%s%s of %s attempts failed here, %s on its peers, last with %s",
                  opening, format_percent(suspect->failures / suspect->attempts).text,
                  format_count(suspect->attempts).text,
                  format_percent(suspect->failures_like_peers / suspect->attempts).text,
                  error_class && *error_class ? error_class : "no class");
}

/* Hosts go first. Nothing on a host that is named, as a whole or in part, is named again. */
static void judge_span(const RuleContext *context, int64_t span, Map *named)
{
    const Builder *builder = context->builder;
    Map hosts = score(builder, builder->now - span, host_of);
    Map workers = score(builder, builder->now - span, id_of);
    EACH (const MapEntry, entry, hosts.entries) {
        if (map_find_text(named, entry->key) || !fails_too_often(context, entry->record) ||
            has_sound_worker(&workers, entry->key))
            continue;
        raise_bad_worker(context, entry->record, entry->key, entry->key);
        *(bool *)map_obtain_text(named, entry->key, sizeof(bool)) = true;
    }
    EACH (const MapEntry, entry, workers.entries) {
        const WorkerRow *worker = ((const Suspect *)entry->record)->worker;
        const bool *whole_host = map_find_text(named, worker->hostname);
        if ((whole_host && *whole_host) || map_find_text(named, entry->key) ||
            !fails_too_often(context, entry->record))
            continue;
        raise_bad_worker(context, entry->record, entry->key,
                         worker_name(&builder->snapshot->arena, worker->hostname, worker->pid));
        map_obtain_text(named, worker->hostname, sizeof(bool));
        map_obtain_text(named, entry->key, sizeof(bool));
    }
    suspects_free(&hosts);
    suspects_free(&workers);
}

static void test_once(const RuleContext *context)
{
    Map named = {0};
    judge_span(context, RECENT_SPAN, &named);
    judge_span(context, SHORT_SPAN, &named);
    map_free(&named);
}

static bool has_most_failures(const Builder *builder, const FindingRow *cause,
                              const FindingRow *effect)
{
    (void)cause;
    const ActorNotes *notes = actor_notes(builder, effect->row.actor);
    double on_bad_workers = 0;
    EACH (const Attempt *const, attempt, notes->tries) {
        const WorkerRow *worker = (*attempt)->failed ? worker_of_attempt(builder, *attempt) : NULL;
        on_bad_workers += worker && (standing_finding(builder, &rule_bad_worker, worker->row.key) ||
                                     standing_finding(builder, &rule_bad_worker, worker->hostname));
    }
    return on_bad_workers > notes->recent_failures.count / 3;
}

const Rule rule_bad_worker = {
    .name = "bad_worker",
    .mark = "BAD",
    .meaning = "One worker or host fails the actors that succeed on its peers.",
    .subjects = TABLE_WORKERS,
    .needs = NEEDS(WORKERS) | NEEDS(RECENT),
    .rises = true,
    .thresholds = {&bad_worker_share},
    .explains =
        {{.effect = &rule_failure_storm, .common = SAME_QUEUE, .only_if = has_most_failures},
         {.effect = &rule_failing_actor, .common = SAME_QUEUE, .only_if = has_most_failures},
         {.effect = &rule_failure_rise, .common = SAME_QUEUE, .only_if = has_most_failures},
         {.effect = &rule_retry_backlog, .common = SAME_QUEUE, .only_if = has_most_failures}},
    .test_once = test_once,
};
