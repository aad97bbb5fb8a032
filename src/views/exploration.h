/* The panels of groups and explanations, and which jobs a row stands for in them. */
#pragma once

#include "model/exploration.h"
#include "views/panel.h"

/* The screen shows the first. A program gets the second, which has only what stands out. */
extern const Panel explanations_panel, exported_explanations_panel;

/* The panel of groups, with a first column or two for these attributes. */
Panel groups_panel_by(GroupBy by);
/* What CSV holds of such a panel. */
ColumnList group_columns(const Panel *panel);

/* Adds the conditions that select the jobs of a row of the fleet. */
void narrow_to_row(JobFilter *filter, const Snapshot *snapshot, TableId table, const Row *row,
                   Arena *arena);
void narrow_to_group(JobFilter *filter, GroupBy by, const GroupRow *group, Arena *arena);
/* The next attribute worth grouping by: not one that the filter fixes, nor the one to avoid. After
 * ATTRIBUTE_COUNT comes the first, and after the last comes ATTRIBUTE_COUNT. */
Attribute next_attribute(Attribute after, JobFilter filter, Attribute avoided);
/* "queue hooks, by tenant", or "all jobs". */
void describe_exploration(Buffer *out, const Exploration *question);
