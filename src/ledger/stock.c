#include "ledger/stock.h"

#include <math.h>

/* Below this, a pass over them all costs no more than the rest of a refresh. */
enum { FEWEST_JOBS = 20000, MOST_USES = 60, PASSES_AFTER_FAILURE = 15 };
#define MOST_OF_A_PASS 0.8
/* An enqueue commits a little after its job's time. Groups part at multiples of the fine step. */
#define SETTLING (3 * FINE_STEP)

static bool is_old(const Stock *stock, const WaitingGroup *group)
{
    return group->state == WAITING_DUE && group->last_scheduled_at <= stock->cut;
}

static WaitingGroup copy_group(const WaitingGroup *group, Arena *arena)
{
    WaitingGroup copy = *group;
    copy.queue = arena_string(arena, group->queue);
    copy.actor = arena_string(arena, group->actor);
    copy.bucket = arena_string(arena, group->bucket);
    return copy;
}

static int compare_oldest_first(const void *a, const void *b)
{
    Instant left = ((const WaitingGroup *)a)->first_scheduled_at;
    Instant right = ((const WaitingGroup *)b)->first_scheduled_at;
    return (left > right) - (left < right);
}

static void empty(Stock *stock, int passes_to_wait)
{
    stock_free(stock);
    stock->passes_to_wait = passes_to_wait;
}

static Margin *margin_of(Map *margins, const char *name)
{
    return map_obtain_text(margins, name, sizeof(Margin));
}

static const char *largest_queue_of(const Stock *stock)
{
    Map queues = {0};
    const char *largest = NULL;
    double most = 0;
    EACH (const WaitingGroup, group, stock->settled) {
        double jobs = margin_of(&queues, group->queue)->jobs += group->count;
        largest = jobs > most ? group->queue : largest;
        most = fmax(most, jobs);
    }
    map_free(&queues);
    return largest;
}

void stock_fill(Stock *stock, const Facts *facts, double pass_s)
{
    empty(stock, MAX(stock->passes_to_wait - 1, 0));
    if (stock->passes_to_wait > 0)
        return;
    stock->cut = facts->now - SETTLING;
    stock->pass_s = pass_s;
    /* The cron rows count each fire, and a workflow's step is unblocked without a trace. */
    EACH (const WaitingGroup, group, facts->waiting)
        if (is_old(stock, group) && (group->is_fire || group->delay == DELAY_BLOCKED))
            map_obtain_text(&stock->read_whole, group->actor, 1);
    double jobs = 0;
    EACH (const WaitingGroup, group, facts->waiting)
        if (is_old(stock, group) && !map_find_text(&stock->read_whole, group->actor))
            jobs += group->count;
    if (jobs < FEWEST_JOBS)
        return;
    EACH (const WaitingGroup, group, facts->waiting)
        if (is_old(stock, group) && !map_find_text(&stock->read_whole, group->actor))
            ARRAY_PUSH(stock->settled, copy_group(group, &stock->arena));
    qsort(stock->settled.items, stock->settled.count, sizeof(WaitingGroup), compare_oldest_first);
    stock->largest_queue = largest_queue_of(stock);
}

static void deduct(Margins *margins, const WaitingGroup *group, double jobs)
{
    margin_of(&margins->actors, group->actor)->jobs -= jobs;
    if (group->state != WAITING_ARMED)
        margin_of(&margins->queues, group->queue)->jobs -= jobs;
}

static bool all_are_met(const Map *margins)
{
    EACH (const MapEntry, entry, margins->entries)
        if (((const Margin *)entry->record)->jobs != 0)
            return false;
    return true;
}

static double total_of(const Map *margins)
{
    double jobs = 0;
    EACH (const MapEntry, entry, margins->entries)
        jobs += ((const Margin *)entry->record)->jobs;
    return jobs;
}

/* Once everything known is deducted, a margin is below zero by the jobs that have left. */
static bool remove_departed(Stock *stock, Margins *margins, const Facts *facts)
{
    EACH (const WaitingGroup, group, facts->waiting)
        deduct(margins, group, group->count);
    EACH (const WaitingGroup, group, stock->settled)
        deduct(margins, group, group->count);
    double uncounted = total_of(&margins->actors) - total_of(&margins->queues);
    margin_of(&margins->queues, stock->largest_queue)->jobs += uncounted;
    EACH (WaitingGroup, group, stock->settled) {
        double missing = -fmax(margin_of(&margins->actors, group->actor)->jobs,
                               margin_of(&margins->queues, group->queue)->jobs);
        double departed = CLAMP(missing, 0, group->count);
        group->count -= departed;
        deduct(margins, group, -departed);
    }
    return all_are_met(&margins->actors) && all_are_met(&margins->queues);
}

bool stock_complete(Stock *stock, Margins *margins, Facts *facts)
{
    if (!remove_departed(stock, margins, facts))
        return false;
    Map has_oldest = {0};
    EACH (const WaitingGroup, group, facts->waiting)
        if (group->state == WAITING_DUE &&
            group->first_scheduled_at == margin_of(&margins->queues, group->queue)->oldest)
            map_obtain_text(&has_oldest, group->queue, 1);
    EACH (const WaitingGroup, group, stock->settled) {
        if (group->count == 0)
            continue;
        WaitingGroup copy = copy_group(group, &facts->arena);
        Instant oldest = margin_of(&margins->queues, group->queue)->oldest;
        if (copy.first_scheduled_at < oldest || !map_find_text(&has_oldest, group->queue))
            copy.first_scheduled_at = oldest;
        copy.last_scheduled_at = MAX(copy.last_scheduled_at, oldest);
        map_obtain_text(&has_oldest, group->queue, 1);
        ARRAY_PUSH(facts->waiting, copy);
    }
    map_free(&has_oldest);
    return true;
}

void stock_note_use(Stock *stock, bool has_worked, double seconds)
{
    /* Until vacuum has seen the rows, an index must visit each, which is dearer than the pass. */
    bool was_worth_it = has_worked && seconds < MOST_OF_A_PASS * stock->pass_s;
    stock->uses++;
    if (!was_worth_it || stock->uses >= MOST_USES)
        empty(stock, stock->uses == 1 ? PASSES_AFTER_FAILURE : 0);
}

void stock_free(Stock *stock)
{
    ARRAY_FREE(stock->settled);
    map_free(&stock->read_whole);
    arena_free(&stock->arena);
    *stock = (Stock){0};
}
