/* Counts by a whole number whose values lie close together. Zeroed is empty. */
#pragma once

#include "history/codec.h"

typedef struct {
    uint32_t *counts;
    int first;
    int size;
} Bins;

void bins_add(Bins *bins, int bin, uint32_t count);
uint32_t bins_count(const Bins *bins, int bin);
/* About a byte for each bin in use. */
void bins_pack(const Bins *bins, Buffer *out);
/* Returns how many it added. A bin outside [lowest, highest] damages the reader. */
uint64_t bins_unpack(Bins *bins, Reader *in, int lowest, int highest);
void bins_free(Bins *bins);
