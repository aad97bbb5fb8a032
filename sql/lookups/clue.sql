-- Part of other statements: the columns of a Clue, but for its count.
id, actor::text, queue::text, status::text, error_class::text, created_at, started_at, finished_at
