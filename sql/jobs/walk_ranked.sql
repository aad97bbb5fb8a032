-- Part of other statements: a page of "walk", by falling rank and id. $6 names the rank, and $7 is now.
-- The limit lies right above the sort, so the server keeps only one page in memory, however many tie.
SELECT rank, {>job_outputs}
FROM (SELECT *
      FROM (SELECT *, coalesce(nullif(CASE WHEN $6 LIKE '-%' THEN -1 ELSE 1 END * CASE ltrim($6, '-')
                WHEN 'wait' THEN date_part('epoch', CASE WHEN status = 'pending' AND scheduled_at <= $7 THEN $7
                                                         WHEN status NOT IN ('pending', 'scheduled') THEN started_at END)
                                 - date_part('epoch', scheduled_at)
                WHEN 'run' THEN date_part('epoch', CASE status WHEN 'running' THEN $7 ELSE finished_at END)
                                - date_part('epoch', started_at)
                WHEN 'finish' THEN date_part('epoch', finished_at) END, 'NaN'), '-Infinity') AS rank
            FROM walk AS job WHERE {>walk_match}) AS job
      WHERE (rank, id) < ($8, $10)
      ORDER BY rank DESC, id DESC LIMIT 101) AS job
