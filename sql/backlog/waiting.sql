-- Pending and scheduled jobs, in one pass that feeds every panel. $1 is now, $2 the bounds of the
-- steps that groups part at, $3 those of all cron windows, and $4 a row limit. After the groups come
-- the workflow runs that cannot go on, which have no traits. $5 limits the runs that are followed.
-- Jobs created after $6 are left out, for the past.
WITH groups (queue, actor, traits, unusual, jobs, first_scheduled_at, last_scheduled_at, first_created_at,
             last_created_at, priority, most_tried, is_step)
AS ({>waiting_groups})
{jobs.step_key?, {>workflow_steps}
SELECT groups.*, released_at FROM groups LEFT JOIN released USING (queue, actor)
UNION ALL
SELECT queue, actor, NULL, uuid_send(id), joins, created_at, last_finished_at, NULL, NULL, NULL,
       NULL, NULL, NULL
FROM stalled|
SELECT *, NULL::timestamptz FROM groups WHERE $5::int > 0}
