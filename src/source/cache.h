/*
 * Keeps a ledger's history on disk, so that the next start reads only what has changed. It is only
 * a head start: whatever goes wrong with it, the history is read from the ledger instead.
 */
#pragma once

#include <stdio.h>

#include "history/history.h"

/* Zeroed is switched off. */
typedef struct {
    bool is_on;
    bool only_writes; /* the user has asked to read everything afresh */
    bool has_key;
    bool is_mixed; /* the history was read under several keys, so it belongs to none */
    uint64_t key;
    Needs restored_for;
    uint64_t saved_version;
    int64_t saved_rows;
    double saved_at; /* monotonic */
} Cache;

/*
 * Call after each history_advance. It fills in what the history lacks when it is new, or has come
 * to reach further back. The key stands for the ledger and for what the role may read of it.
 */
void cache_restore(Cache *cache, uint64_t key, History *history);
/* Call after each refresh. It writes when enough is new. */
void cache_save_if_due(Cache *cache, const History *history, bool is_loading);
/* Call before the history is freed. */
void cache_save_at_exit(Cache *cache, const History *history);
/* Call when the history is forgotten. */
void cache_start_over(Cache *cache);

/* A file's content. Reading stops at the first block that is damaged or has another key. */
void cache_write(FILE *file, uint64_t key, const History *history);
bool cache_read(FILE *file, uint64_t key, History *history);
