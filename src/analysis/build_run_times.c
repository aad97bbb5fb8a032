/* How long each actor's jobs take, in the window and as a rule. */
#include "analysis/steps.h"

#include <math.h>

static void describe_window(ActorRow *actor, Totals *totals)
{
    actor->retries = totals ? (double)totals->retries : 0;
    if (!totals || totals->outcomes[OUTCOME_SUCCEEDED] == 0)
        return;
    actor->p50_run_s = distribution_percentile(&totals->runs, 0.5);
    actor->p95_run_s = distribution_percentile(&totals->runs, 0.95);
    actor->last_success_at = instant_later(actor->last_success_at, totals->last_succeeded_at);
}

void build_usual_run_times(Builder *builder)
{
    if (builder->facts->errors[PART_FINISHED])
        return;
    /* The past lists no actors, and the rules need a row for each that has a baseline. */
    EACH (const MapEntry, entry, builder->baselines->actors.entries) {
        const Baseline *baseline = entry->record;
        if (!builder_has(builder, NEEDS(ACTORS)) || baseline->last_lost_at > builder->now - DAY)
            actor_row(builder, entry->key);
    }
    EACH_ROW (ActorRow, actor, builder->snapshot, TABLE_ACTORS) {
        const Baseline *baseline = actor_baseline(builder, actor->row.key);
        actor->usual_run_s = baseline->median_run_s;
        actor->last_success_at = baseline->last_success_at;
    }
}

void build_run_times(Builder *builder)
{
    if (builder->facts->errors[PART_FINISHED])
        return;
    Tally wider = {0};
    const Tally *window = &builder->last_hour;
    if (builder->snapshot->window != WINDOW_1H) {
        wider = history_totals(builder->history, builder->window_start, INSTANT_FUTURE,
                               BY_ACTOR | WITH_RUNS | WITHOUT_ROOTS);
        window = &wider;
    }
    EACH_ROW (ActorRow, actor, builder->snapshot, TABLE_ACTORS)
        if (window->whole)
            describe_window(actor, tally_find(window, "", actor->row.key));
    tally_free(&wider);
}
