-- When each job starts, and in which lane, if they are served in order by so many lanes at once.
-- Times are in seconds.
CREATE FUNCTION pg_temp.serve(lanes int, due float8[], run float8[])
RETURNS TABLE (place int, lane int, start float8) LANGUAGE plpgsql AS $$
DECLARE
    free_at float8[] := array_fill('-infinity'::float8, ARRAY[lanes]);
BEGIN
    FOR job IN 1..cardinality(due) LOOP
        lane := 1;
        FOR other IN 2..lanes LOOP
            IF free_at[other] < free_at[lane] THEN
                lane := other;
            END IF;
        END LOOP;
        place := job;
        start := greatest(due[job], free_at[lane]) + 0.5 * random(); -- a claim takes a moment
        free_at[lane] := start + run[job];
        RETURN NEXT;
    END LOOP;
END
$$;
