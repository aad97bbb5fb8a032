/*
 * A worker registers, and then writes all of its actors' rows in one transaction. One that refuses
 * leaves its own row, with no heartbeat, and writes none of theirs.
 */
#include "rules/cap_edit.h"

#include "base/text.h"
#include "model/release.h"

static bool wrote_its_actors(const Facts *facts, const WorkerFact *worker)
{
    bool wrote_some = false;
    EACH (const ActorFact, actor, facts->actors)
        EACH (const char *const, queue, worker->queues)
            wrote_some |= text_equal(*queue, actor->queue) && actor->row_age < worker->row_age;
    return wrote_some;
}

static const ActorFact *last_written_cap(const Facts *facts)
{
    const ActorFact *last = NULL;
    EACH (const ActorFact, actor, facts->actors)
        if (!isnan(actor->max_concurrent) && (!last || actor->row_age < last->row_age))
            last = actor;
    return last;
}

/* A worker would have written the other actors of the queue along with it. */
static bool was_written_alone(const Facts *facts, const ActorFact *actor)
{
    EACH (const ActorFact, other, facts->actors)
        if (other != actor && !(other->row_age > actor->row_age))
            return false;
    return !isnan(actor->row_age);
}

void blame_cap_edit(const RuleContext *context, const char *host, FindingDraft *draft)
{
    const Builder *builder = context->builder;
    const WorkerFact *const *stillborn = map_find_text(&builder->old_stillborn, host ? host : "");
    const WorkerFact *worker = stillborn ? *stillborn : NULL;
    const ActorFact *actor = worker ? last_written_cap(builder->facts) : NULL;
    if (!actor || wrote_its_actors(builder->facts, worker))
        return;
    if (!was_written_alone(builder->facts, actor)) {
        draft->action = rule_printf(context,
                                    "read the log on %s: workers refuse to start after an edit "
                                    "of a cap, such as %s's, until @actor agrees",
                                    worker->hostname, actor->actor);
        return;
    }
    draft->action = rule_printf(context,
                                "%s's edited cap keeps workers from starting: set "
                                "max_concurrent=%.0f in its @actor, or undo the edit with "
                                "--force-update-actor-config",
                                actor->actor, actor->max_concurrent);
    NewWorkers workers = {.queues = worker->queues, .slots = NAN, .restores_caps = true};
    draft->command = command_start_workers(builder->snapshot, workers, &builder->snapshot->arena);
}
