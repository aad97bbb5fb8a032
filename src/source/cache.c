#include "source/cache.h"

#include <inttypes.h>
#include <zlib.h>

#include "history/stored.h"
#include "source/cache_folder.h"

/* The build makes it from all the sources, so that another build's packing is never read. */
extern const char source_checksum[];

/* A killed process loses at most this much reading. */
#define SAVE_PERIOD_S 600.0
#define SAVE_PERIOD_WHILE_LOADING_S 30.0

/*
 * A fingerprint misses an UPDATE that keeps a row's time. TaskQ makes none, but a person may. So
 * the newest rows are always read again, which takes about 20 ms and is all of a small ledger.
 */
enum { ROWS_READ_AGAIN = 10 * 1000 };

typedef struct {
    uint32_t size;
    uint32_t checksum; /* of the key and then the bytes */
} BlockHead;

static uint32_t checksum_of(uint64_t key, const char *bytes, size_t size)
{
    return (uint32_t)crc32_z(crc32_z(0, (const Bytef *)&key, sizeof key), (const Bytef *)bytes,
                             size);
}

/* Empties the block. Returns false if the file is full. */
static bool write_block(FILE *file, uint64_t key, Buffer *block)
{
    BlockHead head = {(uint32_t)block->size, checksum_of(key, block->bytes, block->size)};
    bool fits = (size_t)ftell(file) + sizeof head + block->size <= CACHE_FILE_LIMIT &&
                fwrite(&head, sizeof head, 1, file) == 1 &&
                fwrite(block->bytes, block->size, 1, file) == 1;
    buffer_truncate(block, 0);
    return fits;
}

/* The reader is valid until the next call. */
static bool read_block(FILE *file, uint64_t key, char **bytes, Reader *block)
{
    BlockHead head;
    if (fread(&head, sizeof head, 1, file) != 1 || head.size == 0 || head.size > CACHE_FILE_LIMIT)
        return false;
    *bytes = reallocate(*bytes, head.size, 1);
    *block = (Reader){.bytes = *bytes, .size = head.size};
    return fread(*bytes, head.size, 1, file) == 1 &&
           head.checksum == checksum_of(key, *bytes, head.size);
}

/* The newest buckets go first, so that a full file loses the oldest. */
void cache_write(FILE *file, uint64_t key, const History *history)
{
    Buffer block = {0};
    put_number(&block, key);
    /* --once never asks where the archive ends, and a check that leaves it out would be wasted. */
    bool knows_archive = history->exact_limit != ALL_SAMPLES_EXACT;
    put_near(&block, knows_archive ? history->archived_until : INSTANT_FUTURE, 0);
    put_number(&block, history->needs_attempts);
    bool has_room = write_block(file, key, &block);
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        const Buckets *buckets = &history->streams[stream].buckets;
        for (size_t i = buckets->count; has_room && i-- > 0;)
            if (stored_pack(&buckets->items[i], stream, &block))
                has_room = write_block(file, key, &block);
    }
    buffer_free(&block);
}

static void read_buckets(FILE *file, uint64_t key, History *history)
{
    char *bytes = NULL;
    int64_t newer_rows[STREAM_COUNT] = {0};
    bool is_sound = true;
    for (Reader block; is_sound && read_block(file, key, &bytes, &block);) {
        Stream stream = STREAM_JOBS;
        Bucket bucket;
        is_sound = stored_unpack(&block, &stream, &bucket);
        if (is_sound && newer_rows[stream] >= ROWS_READ_AGAIN) {
            stored_offer(history, stream, &bucket);
            continue;
        }
        newer_rows[stream] += is_sound ? bucket.fingerprint.count : 0;
        bucket_free(&bucket);
    }
    free(bytes);
}

bool cache_read(FILE *file, uint64_t key, History *history)
{
    char *bytes = NULL;
    Reader head;
    bool is_ours = read_block(file, key, &bytes, &head) && take_number(&head) == key;
    if (is_ours) {
        /* Both only make the statements look in more places. */
        history->archived_until = instant_later(history->archived_until, take_near(&head, 0));
        history->needs_attempts |= take_number(&head) != 0;
        read_buckets(file, key, history);
        history_advance(history, history->now, &history->needs);
    }
    free(bytes);
    return is_ours;
}

/* Each window has a file, or a frequent --check on 1h would replace what a start on 7d needs. */
static Label file_name(const Cache *cache, Window window)
{
    return label_printf(CACHE_FILE_PREFIX "%016" PRIx64 "-%s", cache->key, window_names[window]);
}

static bool restore_from(const Cache *cache, Window window, History *history)
{
    FILE *file = cache_file_read(file_name(cache, window).text);
    if (!file)
        return false;
    bool is_ours = cache_read(file, cache->key, history);
    fclose(file);
    return is_ours;
}

static bool reaches_further(const Needs *needs, const Needs *before)
{
    return needs->widest > before->widest || needs->long_baseline > before->long_baseline;
}

void cache_restore(Cache *cache, uint64_t key, History *history)
{
    key = hash_bytes(key, source_checksum, strlen(source_checksum));
    bool is_wanted = !cache->has_key || reaches_further(&history->needs, &cache->restored_for);
    cache->is_mixed |= cache->has_key && key != cache->key;
    if (!cache->has_key)
        cache->saved_at = monotonic_seconds();
    cache->has_key = true;
    cache->key = key;
    cache->restored_for = history->needs;
    is_wanted &= cache->is_on && !cache->only_writes && !cache->is_mixed;
    /* Failing its own, any window's file has the baselines. */
    for (int step = 0; is_wanted && step < WINDOW_COUNT; step++)
        is_wanted =
            !restore_from(cache, (Window)((history->needs.widest + step) % WINDOW_COUNT), history);
    stored_distrust(history);
}

static int64_t rows_held(const History *history)
{
    int64_t rows = 0;
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        rows += bucket->fingerprint.count;
    return rows;
}

static void save(Cache *cache, const History *history)
{
    if (!cache->is_on || cache->is_mixed || cache->saved_version == history->last_version)
        return;
    CacheDraft draft;
    if (cache_file_begin(&draft)) {
        cache_write(draft.file, cache->key, history);
        cache_file_commit(&draft, file_name(cache, history->needs.widest).text);
    }
    cache->saved_version = history->last_version;
    cache->saved_rows = rows_held(history);
    cache->saved_at = monotonic_seconds();
}

void cache_save_if_due(Cache *cache, const History *history, bool is_loading)
{
    double unsaved_s = monotonic_seconds() - cache->saved_at;
    int64_t rows = rows_held(history);
    bool has_grown = rows > cache->saved_rows + cache->saved_rows / 10;
    if (has_grown ? !is_loading || unsaved_s >= SAVE_PERIOD_WHILE_LOADING_S
                  : rows > 0 && unsaved_s >= SAVE_PERIOD_S)
        save(cache, history);
}

void cache_save_at_exit(Cache *cache, const History *history)
{
    if (rows_held(history) > ROWS_READ_AGAIN)
        save(cache, history);
}

void cache_start_over(Cache *cache)
{
    *cache = (Cache){.is_on = cache->is_on, .only_writes = cache->only_writes};
}
