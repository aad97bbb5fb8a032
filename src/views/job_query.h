/* Which jobs a row stands for, and what an operator can do about one. */
#pragma once

#include "model/job.h"
#include "views/panel.h"

/* It points into the row and the arena. */
JobQuery jobs_of_row(const Snapshot *snapshot, const Panel *panel, const Row *row, Arena *arena);
/* The ledger sorts by wait or run time. Any other column, or NULL, orders only a page. */
void job_query_sort_by(JobQuery *query, const Column *column, bool inverted);
/* "failed, actor charge_card" */
void describe_job_query(Buffer *out, const JobQuery *query, const Snapshot *fleet);

/* These two are for a job whose wait is explained. The first adds nothing where no job can be
 * ahead. */
void describe_jobs_ahead(Buffer *out, const JobRow *job);
void describe_job_start(Buffer *out, const JobRow *job, Instant now);
/* The address of TaskQ's admin pages may be NULL. */
void describe_job_link(Buffer *out, const JobRow *job, const char *admin_url);
