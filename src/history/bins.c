#include "history/bins.h"

#include <string.h>

enum { SPARE_BINS = 64 };

static void make_room(Bins *bins, int bin)
{
    int first = bins->counts ? bins->first : bin;
    int end = first + bins->size;
    int spare = MAX(SPARE_BINS, bins->size / 4);
    int new_first = bin < first ? bin - spare : first;
    int new_end = bin >= end ? bin + spare : end;
    uint32_t *counts = allocate((size_t)(new_end - new_first), sizeof *counts);
    if (bins->counts)
        memcpy(counts + (first - new_first), bins->counts, (size_t)bins->size * sizeof *counts);
    free(bins->counts);
    *bins = (Bins){.counts = counts, .first = new_first, .size = new_end - new_first};
}

void bins_add(Bins *bins, int bin, uint32_t count)
{
    if (!bins->counts || bin < bins->first || bin >= bins->first + bins->size)
        make_room(bins, bin);
    bins->counts[bin - bins->first] += count;
}

uint32_t bins_count(const Bins *bins, int bin)
{
    return bin >= bins->first && bin < bins->first + bins->size ? bins->counts[bin - bins->first]
                                                                : 0;
}

/* Twice each count, plus 1 and then its bin unless that is simply the next. A 0 ends them. */
void bins_pack(const Bins *bins, Buffer *out)
{
    int next = 0;
    for (int i = 0; i < bins->size; i++) {
        if (bins->counts[i] == 0)
            continue;
        int bin = bins->first + i;
        put_number(out, (uint64_t)bins->counts[i] * 2 + (bin != next));
        if (bin != next)
            put_near(out, bin, next);
        next = bin + 1;
    }
    put_number(out, 0);
}

uint64_t bins_unpack(Bins *bins, Reader *in, int lowest, int highest)
{
    uint64_t total = 0;
    int64_t bin = 0;
    for (uint64_t code = take_number(in); code > 0; code = take_number(in)) {
        if (code & 1)
            bin = take_near(in, bin);
        if (!reader_expect(in, bin >= lowest && bin <= highest && code / 2 <= UINT32_MAX))
            break;
        bins_add(bins, (int)bin++, (uint32_t)(code / 2));
        total += code / 2;
    }
    return total;
}

void bins_free(Bins *bins)
{
    free(bins->counts);
    *bins = (Bins){0};
}
