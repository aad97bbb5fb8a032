#include "rules/rules.h"

#include "base/format.h"

/* An actor's jobs can lie in other queues than its own. The trouble is where they are. */
static void place(Builder *builder, FindingRow *finding, const Pile *pile)
{
    if (!finding)
        return;
    size_t count = 0;
    for (const Share *share = pile->by_queue; share; share = share->next)
        count++;
    const char **queues = arena_allocate(&builder->snapshot->arena, count * sizeof *queues);
    finding->queues = (Texts){queues, count};
    for (const Share *share = pile->by_queue; share; share = share->next)
        *queues++ = share->queue;
    finding->row.queue = pile_main_queue(pile);
}

static void judge_unconfigured(Builder *builder, const ActorRow *actor, const Pile *waiting)
{
    if (actor->row.memberships & IN_ACTOR_BACKLOG || waiting->count == 0)
        return;
    Claim claim = {KIND_UNCONFIGURED_ACTOR, SEVERITY_CRITICAL, &actor->row, waiting->oldest,
                   "deploy a worker that has it"};
    FindingRow *finding = raise_finding(builder, claim, "no actor_config row, %s waiting",
                                        format_count(waiting->count).text);
    place(builder, finding, waiting);
}

static void judge_paused(Builder *builder, const ActorRow *actor, const Pile *due)
{
    if (!actor_is_paused(actor) || due->count == 0)
        return;
    Claim claim = {KIND_PAUSED_ACTOR, SEVERITY_INFO, &actor->row, due->oldest,
                   "raise its cap when the pause should end"};
    FindingRow *finding = raise_finding(builder, claim, "paused by a cap of 0, %s due",
                                        format_count(due->count).text);
    place(builder, finding, due);
}

static void judge_saturated(Builder *builder, const ActorRow *actor, const Pile *due)
{
    if (!actor_is_at_cap(actor) || !pile_is_held(builder, due))
        return;
    Claim claim = {KIND_SATURATED_ACTOR, SEVERITY_WARNING, &actor->row, due->oldest,
                   "raise the cap; workers may not help"};
    FindingRow *finding = raise_finding(
        builder, claim, "at its cap of %s, %s running, %s due, oldest %s",
        format_count(actor->max_concurrent).text, format_count(actor->running).text,
        format_count(due->count).text, format_duration(pile_age_s(builder, due)).text);
    place(builder, finding, due);
}

static void judge_failures(Builder *builder, const ActorRow *actor, const ActorNotes *notes)
{
    const Pile *failures = &notes->recent_failures;
    double share = ratio_of(failures->count, notes->recent_attempts);
    if (!notes->top_error ||
        notes->recent_attempts < threshold(builder, THRESHOLD_STORM_ATTEMPTS) ||
        share < threshold(builder, THRESHOLD_STORM_SHARE))
        return;
    bool critical = share >= threshold(builder, THRESHOLD_STORM_CRITICAL_SHARE);
    Claim claim = {KIND_FAILURE_STORM, critical ? SEVERITY_CRITICAL : SEVERITY_WARNING, &actor->row,
                   failures->oldest, "fix or pause it"};
    FindingRow *finding =
        raise_finding(builder, claim, "%s of %s attempts failed in 5m, most often with %s",
                      format_percent(share).text, format_count(notes->recent_attempts).text,
                      notes->top_error->error_class);
    place(builder, finding, failures);
}

static void judge_leases(Builder *builder, const ActorRow *actor, const Pile *expired)
{
    if (expired->count == 0)
        return;
    Claim claim = {KIND_EXPIRED_LEASE, SEVERITY_WARNING, &actor->row, expired->oldest,
                   "check its worker and the leader"};
    FindingRow *finding = raise_finding(builder, claim, "%s expired, up to %s ago",
                                        format_quantity(expired->count, "lease").text,
                                        format_duration(pile_age_s(builder, expired)).text);
    place(builder, finding, expired);
}

void judge_actor(Builder *builder, const ActorRow *actor)
{
    const ActorNotes *notes = actor_notes(builder, actor->row.key);
    judge_unconfigured(builder, actor, &notes->waiting);
    judge_paused(builder, actor, &notes->due);
    judge_saturated(builder, actor, &notes->due);
    judge_failures(builder, actor, notes);
    judge_leases(builder, actor, &notes->expired_leases);
}
