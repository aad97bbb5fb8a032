#include "analysis/explore/groups.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "history/distribution.h"

/* These keep 10,000 groups of 10 million jobs within 32 MiB. */
enum {
    EXACT_JOBS = 250000, /* so many keep their times singly, for exact percentiles */
    EXACT_SAMPLES = 64,  /* and after that, a group with no more than this */
    FINE_GROUPS = 256,   /* the first to appear, which are mostly the largest, get fine bins */
    TRACKED_GROUPS = 2 * MAX_GROUPS,
};

typedef struct {
    uint64_t size; /* its jobs, or while there are too many groups an upper bound */
    uint64_t due;
    uint64_t running;
    uint64_t finished;
    uint64_t failed;
    uint64_t late;
    int64_t oldest_due;
    Distribution waits;
    Distribution runs;
} Group;

struct Groups {
    GroupBy by;
    const Policy *policy;
    size_t limit;
    Map by_key; /* a key is each value and a NUL; an empty value is none */
    Group rest;
    bool is_closed;        /* no group is added any more */
    uint64_t dropped_size; /* of the largest group that was dropped to make room */
    uint64_t finished;
    double run_sum;
    Buffer key;
};

bool job_is_late(const ScannedJob *job, const Policy *policy)
{
    const char *queue = job->values[ATTRIBUTE_QUEUE];
    return job->has_wait && (double)job->wait / SECOND >
                                policy_value_for(policy, &start_within_seconds, queue, NULL);
}

Groups *groups_new(GroupBy by, const Policy *policy)
{
    Groups *groups = allocate(1, sizeof *groups);
    *groups = (Groups){.by = by, .policy = policy, .limit = MIN(policy->row_limit, MAX_GROUPS)};
    return groups;
}

bool groups_are_too_many(const Groups *groups)
{
    return groups->by_key.entries.count > groups->limit || groups->dropped_size > 0;
}

static void forget_times(Group *group)
{
    distribution_free(&group->waits);
    distribution_free(&group->runs);
}

static int compare_sizes(const void *a, const void *b)
{
    const MapEntry *one = a;
    const MapEntry *other = b;
    uint64_t size = ((const Group *)one->record)->size;
    uint64_t other_size = ((const Group *)other->record)->size;
    if (size != other_size)
        return size > other_size ? -1 : 1;
    return memcmp(one->key, other->key, MIN(one->key_size, other->key_size));
}

/* The Space-Saving method: a later group starts at the size of the largest that was dropped, so a
 * large group is never lost, however late it appears. */
static void keep_largest(Groups *groups, size_t count)
{
    Map all = groups->by_key;
    groups->by_key = (Map){0};
    qsort(all.entries.items, all.entries.count, sizeof *all.entries.items, compare_sizes);
    EACH (const MapEntry, entry, all.entries) {
        Group *group = entry->record;
        forget_times(group);
        if (groups->by_key.entries.count < count)
            *(Group *)map_obtain(&groups->by_key, entry->key, entry->key_size, sizeof *group) =
                *group;
        else
            groups->dropped_size = MAX(groups->dropped_size, group->size);
    }
    map_free(&all);
}

static Group *group_of_key(Groups *groups)
{
    const Buffer *key = &groups->key;
    Group *group = map_find(&groups->by_key, key->bytes, key->size);
    if (group || groups->is_closed)
        return group ? group : &groups->rest;
    if (groups->by_key.entries.count == TRACKED_GROUPS)
        keep_largest(groups, MAX_GROUPS);
    group = map_obtain(&groups->by_key, key->bytes, key->size, sizeof *group);
    group->size = groups->dropped_size;
    group->waits.is_coarse = group->runs.is_coarse = groups->by_key.entries.count > FINE_GROUPS;
    return group;
}

static void count_job(Groups *groups, const ScannedJob *job, bool is_late)
{
    Group *group = group_of_key(groups);
    group->size++;
    group->late += is_late;
    group->running += job->phase == PHASE_RUNNING;
    group->due += job->phase == PHASE_DUE;
    if (job->phase == PHASE_DUE && job->has_wait)
        group->oldest_due = MAX(group->oldest_due, job->wait);
    if (job->phase != PHASE_FINISHED)
        return;
    group->finished++;
    group->failed += job->has_failed;
    if (!job->has_started || groups_are_too_many(groups))
        return;
    size_t exact_limit = ++groups->finished <= EXACT_JOBS ? ALL_SAMPLES_EXACT : EXACT_SAMPLES;
    distribution_add(&group->runs, job->run, exact_limit);
    if (job->has_wait)
        distribution_add(&group->waits, job->wait, exact_limit);
}

void groups_add(Groups *groups, const ScannedJob *job)
{
    bool is_late = job_is_late(job, groups->policy);
    bool is_by_tag = false;
    if (job->phase == PHASE_FINISHED && job->has_started)
        groups->run_sum += (double)job->run;
    for (size_t tag = 0; tag == 0 || (is_by_tag && tag < job->tags.count); tag++) {
        buffer_truncate(&groups->key, 0);
        for (size_t i = 0; i < groups->by.count; i++) {
            const char *value = job->values[groups->by.items[i]];
            if (groups->by.items[i] == ATTRIBUTE_TAG && job->tags.count > 0) {
                is_by_tag = true;
                value = job->tags.items[tag];
            }
            value = value ? value : "";
            buffer_append(&groups->key, value, strlen(value) + 1);
        }
        count_job(groups, job, is_late);
    }
}

bool groups_start_over(Groups *groups)
{
    if (!groups_are_too_many(groups))
        return false;
    keep_largest(groups, groups->limit);
    EACH (const MapEntry, entry, groups->by_key.entries) {
        bool is_coarse = entry - groups->by_key.entries.items >= FINE_GROUPS;
        *(Group *)entry->record =
            (Group){.waits.is_coarse = is_coarse, .runs.is_coarse = is_coarse};
    }
    groups->is_closed = true;
    groups->dropped_size = groups->finished = 0;
    groups->run_sum = 0;
    return true;
}

static void write_counts(GroupRow *row, const Group *group, bool reaches_present)
{
    row->finished = (double)group->finished;
    row->failed = (double)group->failed;
    row->late = (double)group->late;
    if (!reaches_present)
        return;
    row->due = (double)group->due;
    row->running = (double)group->running;
    if (group->due > 0)
        row->oldest_due_s = (double)group->oldest_due / SECOND;
}

static void write_times(GroupRow *row, Group *group, double run_sum)
{
    row->run_s = group->runs.sum / SECOND;
    row->run_share = run_sum > 0 ? group->runs.sum / run_sum : NAN;
    row->p95_wait_s = distribution_percentile(&group->waits, 0.95);
    row->p95_run_s = distribution_percentile(&group->runs, 0.95);
}

static GroupRow *add_row(Snapshot *snapshot, const char *first, const char *second)
{
    bool added = false;
    GroupRow *row = snapshot_obtain_joined(snapshot, TABLE_GROUPS,
                                           (const char *[]){first, second, NULL}, &added);
    row->is_rest = FLAG_NO;
    row->first = *first ? arena_string(&snapshot->arena, first) : NULL;
    row->second = *second ? arena_string(&snapshot->arena, second) : NULL;
    row->first_absence = row->first ? NULL : "(none)";
    row->second_absence = row->second ? NULL : "(none)";
    return row;
}

static GroupRow *add_rest_row(Snapshot *snapshot)
{
    bool added = false;
    GroupRow *row = snapshot_obtain(snapshot, TABLE_GROUPS, "rest", &added);
    row->is_rest = FLAG_YES;
    row->first_absence = row->second_absence = "(the rest)";
    return row;
}

void groups_write(Groups *groups, bool reaches_present, Snapshot *snapshot, Buffer *note)
{
    bool has_bins = false;
    for (size_t i = 0; i < MIN(groups->by_key.entries.count, groups->limit); i++) {
        const MapEntry *entry = &groups->by_key.entries.items[i];
        Group *group = entry->record;
        if (group->size == 0)
            continue;
        GroupRow *row = add_row(snapshot, entry->key, entry->key + strlen(entry->key) + 1);
        write_counts(row, group, reaches_present);
        if (!groups_are_too_many(groups))
            write_times(row, group, groups->run_sum);
        has_bins |= group->runs.bins.counts != NULL;
    }
    if (groups->rest.size > 0) {
        GroupRow *row = add_rest_row(snapshot);
        write_counts(row, &groups->rest, reaches_present);
        write_times(row, &groups->rest, groups->run_sum);
        buffer_join(note, " ", "The smallest groups, past");
        buffer_printf(note, " %s, are summed in one row.",
                      format_count((double)groups->limit).text);
    }
    if (has_bins || groups->rest.runs.bins.counts)
        buffer_join(note, " ", "The p95 times come from histograms, and are within 3.2% or 1 ms.");
}

void groups_free(Groups *groups)
{
    if (!groups)
        return;
    EACH (const MapEntry, entry, groups->by_key.entries)
        forget_times(entry->record);
    forget_times(&groups->rest);
    map_free(&groups->by_key);
    buffer_free(&groups->key);
    free(groups);
}
