/*
 * A claim goes to any worker with room, so each is an M/M/c queue that holds twice its slots. The
 * load that is offered to it is the one at which it holds its part of the claimed jobs.
 */
#include "analysis/forecast/buffering.h"

#include <math.h>

#define RESCALE_AT 1e100

/* With more slots than this, workers hold nearly equal parts. */
enum { MANY_SLOTS = 1000, HALVINGS = 30 };

typedef struct {
    double held;
    double running;
} Means;

static Means means_under(double offered, int slots)
{
    Means sums = {0};
    double weight = 1;
    double total = 1;
    for (int held = 1; held <= 2 * slots; held++) {
        weight *= offered / fmin(held, slots);
        total += weight;
        sums.held += weight * held;
        sums.running += weight * fmin(held, slots);
        if (total > RESCALE_AT) {
            sums = (Means){sums.held / total, sums.running / total};
            weight /= total;
            total = 1;
        }
    }
    return (Means){sums.held / total, sums.running / total};
}

static double running_on_one(double held, int slots)
{
    double low = held / 4;
    double high = 1000.0 * slots;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = sqrt(low * high);
        *(means_under(middle, slots).held < held ? &low : &high) = middle;
    }
    return means_under(high, slots).running;
}

double share_in_slots(double claimed, double workers, double slots_per_worker)
{
    if (!(claimed > slots_per_worker && workers > 0))
        return 1;
    double slots = round(slots_per_worker);
    double part = claimed / workers;
    double if_even = fmin(part, slots_per_worker);
    if (slots < 1 || slots > MANY_SLOTS)
        return if_even / part;
    double lost = fmax(fmin(part, slots) - running_on_one(part, (int)slots), 0);
    /* The parts add up to a fixed sum, which narrows their spread by this factor. */
    return (if_even - lost * sqrt(1 - 1 / workers)) / part;
}
