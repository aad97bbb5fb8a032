/* How long each actor's jobs take, in the window and as a rule. */
#include "analysis/steps.h"

#include <math.h>

static double median_run_s(Totals *totals, uint64_t fewest)
{
    return totals && totals->runs.count >= fewest ? distribution_percentile(&totals->runs, 0.5)
                                                  : NAN;
}

/* The older the runs, the less the present trouble has touched them. */
static double usual_run_s(const Builder *builder, const Tally *earlier, const char *actor)
{
    const Discovery *yesterday = standing_lookup(builder, LOOKUP_HABITS);
    const Habit *habit = yesterday ? map_find_text(&yesterday->habits, actor) : NULL;
    if (habit && habit->successes >= ENOUGH_RUNS)
        return habit->median_run_s;
    double usual_s = median_run_s(tally_find(earlier, "", actor), ENOUGH_RUNS);
    return isnan(usual_s) ? median_run_s(hour_totals(builder, actor), 1) : usual_s;
}

static void describe_window(ActorRow *actor, Totals *totals)
{
    actor->retries = totals ? (double)totals->retries : 0;
    if (!totals || totals->outcomes[OUTCOME_SUCCEEDED] == 0)
        return;
    actor->p50_run_s = distribution_percentile(&totals->runs, 0.5);
    actor->p95_run_s = distribution_percentile(&totals->runs, 0.95);
    actor->last_success_at = totals->last_succeeded_at;
}

void build_run_times(Builder *builder)
{
    if (builder->facts->errors[PART_FINISHED])
        return;
    const unsigned options = BY_ACTOR | WITH_RUNS;
    Instant hour_start = builder->now - HOUR;
    Tally window = history_totals(builder->history, builder->window_start, INSTANT_FUTURE, options);
    Tally earlier = history_totals(builder->history, hour_start, hour_start + USUAL_SPAN, options);
    EACH_ROW (ActorRow, actor, builder->snapshot, TABLE_ACTORS) {
        if (window.whole)
            describe_window(actor, tally_find(&window, "", actor->row.key));
        if (builder->last_hour.whole)
            actor->usual_run_s = usual_run_s(builder, &earlier, actor->row.key);
    }
    tally_free(&window);
    tally_free(&earlier);
}
