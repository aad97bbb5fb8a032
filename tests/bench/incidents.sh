# shellcheck shell=bash disable=SC2154
# The list of a week's incidents, and its report. run.sh sources this.

# An actor fails for 40 minutes on each of three days. The rows are put back afterwards.
break_an_actor() {
    sql "CREATE TABLE bench.broken AS
         SELECT id FROM jobs_archive, bench.clock, unnest('{4,5,6}'::int[]) AS day
         WHERE actor = 'actor_0' AND status = 'succeeded'
           AND finished_at BETWEEN now - day * interval '1 day' AND now - day * interval '1 day' + interval '40 minutes'"
    set_broken_jobs failed "'NewError'"
}

# STATUS CLASS
set_broken_jobs() {
    sql "UPDATE jobs_archive SET status = '$1', error_class = $2 WHERE id IN (TABLE bench.broken)" \
        "UPDATE job_attempts_archive SET outcome = '$1', error_class = $2 WHERE job_id IN (TABLE bench.broken)"
}

bench_incidents() {
    local load_cpu our_cpu cpu
    use_fleet "$jobs"
    break_an_actor
    run_first_load 7d
    load_cpu=$(cpu_of "$(our_backends pid)")
    our_cpu=$(cpu_of "$STEPPER_PID")
    cpu=$(server_cpu_of incidents)
    report 'Listing a loaded week, our CPU' "$(calculate "$(cpu_of "$STEPPER_PID") - $our_cpu") s" '' '2 s at 10 million'
    ask print incidents
    holds '[.incidents[] | select(.subject == "actor_0" and .ended_at)] | length == 3' <<<"$answer"
    for cpu in "Listing it:$cpu" "Its report:$(server_cpu_of incidents report)"; do
        report "${cpu%:*}, the server's CPU" "${cpu#*:} s" \
            "$(calculate "${cpu#*:} / $load_cpu" 2) of $(calculate "$load_cpu") s to load it" 'under 1'
    done
    stop_stepper
    set_broken_jobs succeeded NULL
    sql 'DROP TABLE bench.broken'
}
