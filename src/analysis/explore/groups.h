/* Sums the jobs of a scan by one or two of their attributes. */
#pragma once

#include "model/exploration.h"
#include "model/policy.h"
#include "model/snapshot.h"

/* Past this, or past --max-rows if that is less, the smallest groups are summed in one row. */
enum { MAX_GROUPS = 20000 };

typedef struct Groups Groups;

/* It borrows the policy. */
Groups *groups_new(GroupBy by, const Policy *policy);
void groups_add(Groups *groups, const ScannedJob *job);
/*
 * Call when the scan is whole. If there were too many groups, it keeps only the names of the
 * largest and returns true. The same jobs must then be added again, which makes every count exact.
 */
bool groups_start_over(Groups *groups);
bool groups_are_too_many(const Groups *groups);
/* Fills TABLE_GROUPS, and joins to the note what qualifies its numbers. */
void groups_write(Groups *groups, bool reaches_present, Snapshot *snapshot, Buffer *note);
void groups_free(Groups *groups);

/* Whether it waited longer than its queue's objective allows. */
bool job_is_late(const ScannedJob *job, const Policy *policy);
