/* Every kind of page. */
#pragma once

#include "ui/widgets/widgets.h"

extern const PageKind incidents_page;
extern const PageKind tables_page, drain_page, provisioning_page, jobs_page, timeline_page,
    fleets_page;
extern const PageKind queue_page, actor_page, worker_page, job_page, finding_page;

extern const PageKind groups_page, explanations_page;

/* Adds the tiles of its view. */
void open_tables(Page *page);

/* Each is narrowed to what a row is about. */
Page finding_page_of(const FindingRow *finding);
/* The subject tells it from other lists of jobs. */
Page jobs_page_for(const JobQuery *query, const char *subject);
Page jobs_page_of(const Snapshot *snapshot, Pick pick);
Page timeline_page_of(const Snapshot *snapshot, Pick pick);

/* These open a page about the jobs that the cursor stands for. B is for the whole fleet's. */
ActionHandler group_jobs, explain_jobs;
/* Opens the groups of the tenants or tags that hold the text. If no tenant does, it tries tags. */
void find_value(Board *board, Attribute attribute, const char *text);
/* Applies --by and --explain to a new board. */
void explore_from_start(Board *board);
