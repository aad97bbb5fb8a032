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
/* "show", "cancel" or "retry" as far as they apply, up to a NULL. TaskQ 0.2.2 has none. */
const char *const *job_verbs(const JobRow *job, const Snapshot *fleet);
