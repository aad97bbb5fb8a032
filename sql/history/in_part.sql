-- Part of other statements. Rows at one instant cannot be divided by time, so a mass of them is read
-- in $10 parts by their job's id, which pruning keeps. This is part $11.
($10 = 1 OR (uuid_hash(job_id) & 2147483647) % $10 = $11)
