/* Which jobs a row stands for, and what an operator can do about one. */
#pragma once

#include "model/job.h"
#include "views/panel.h"

/* It points into the row. */
JobQuery jobs_of_row(const Snapshot *snapshot, const Panel *panel, const Row *row);
/* "failed, actor charge_card" */
void describe_job_query(Buffer *out, const JobQuery *query, const Snapshot *fleet);

/* The address of TaskQ's admin pages may be NULL. */
void describe_job_link(Buffer *out, const JobRow *job, const char *admin_url);
