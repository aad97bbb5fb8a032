-- Part of other statements. Naming all five fits both forms of the index on finished jobs.
status IN ('succeeded', 'failed', 'cancelled', 'crashed', 'abandoned')
