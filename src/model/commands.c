#include "model/commands.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "model/quoting.h"
#include "model/release.h"

#define ON_A_STANDBY "this host is a standby, so run it on the primary instead"

/* A snapshot's host is HOST or HOST:PORT. A host with colons of its own is in brackets. */
static void add_uri(Buffer *out, const Snapshot *snapshot)
{
    const char *host = snapshot->host;
    const char *port = strrchr(host, ':');
    bool has_port = port && port[1] && !port[1 + strspn(port + 1, "0123456789")];
    size_t length = has_port ? (size_t)(port - host) : strlen(host);
    buffer_add(out, "postgresql://");
    quote_in_uri(out, host, length, *host == '[' ? "[:]" : "");
    buffer_printf(out, "%s/", has_port ? port : ":5432");
    quote_in_uri(out, snapshot->database, strlen(snapshot->database), "");
}

/* The note is the shell's empty command, since an interactive zsh has no comments. */
static Command finish(const Snapshot *snapshot, Buffer *line, const char *trap, Arena *arena)
{
    if (snapshot_fleet(snapshot)->standby == FLAG_YES) {
        buffer_replace(line, ": '" ON_A_STANDBY "'; %s", buffer_text(line));
        trap = trap ? arena_printf(arena, ON_A_STANDBY "; %s", trap) : ON_A_STANDBY;
    }
    Command command = {0};
    /* A recording may hold any schema's name, or none. */
    if (schema_name_is_valid(snapshot->schema))
        command = (Command){arena_string(arena, buffer_text(line)), trap};
    buffer_free(line);
    return command;
}

/*
 * In the SQL, "@name" is a table of the schema and "$1" a value. The empty hostaddr keeps
 * PGHOSTADDR or a service from replacing the host, and -X keeps a psqlrc from connecting elsewhere.
 */
static Command run_sql(const Snapshot *snapshot, const char *sql, const char *const *values,
                       const char *trap, Arena *arena)
{
    Buffer line = {0};
    buffer_add(&line, "psql -X '");
    add_uri(&line, snapshot);
    buffer_add(&line, "?hostaddr=' -c \"");
    for (; *sql; sql++) {
        if (*sql == '@')
            buffer_printf(&line, "\\\"%s\\\".", snapshot->schema);
        else if (*sql == '$' && values)
            quote_in_sql(&line, values[*++sql - '1']);
        else
            buffer_append(&line, sql, 1);
    }
    buffer_add(&line, "\"");
    return finish(snapshot, &line, trap, arena);
}

/* TaskQ lets .env files override the environment, so it is sent to a folder that has none. */
static Buffer start_taskq(const Snapshot *snapshot, const char *variables, const char *verb)
{
    Buffer line = {0};
    buffer_add(&line, "DOTENV_DIR=/dev TASKQ_PG_DSN=");
    add_uri(&line, snapshot);
    buffer_printf(&line, " %sTASKQ_SCHEMA_NAME=%s taskq %s ", variables, snapshot->schema, verb);
    return line;
}

/* A name that starts with a dash would be read as an option, so it goes last. */
static Command run_taskq(const Snapshot *snapshot, const char *verb, const char *name,
                         const char *option, const char *trap, Arena *arena)
{
    Buffer line = start_taskq(snapshot, "", verb);
    if (*name == '-')
        buffer_printf(&line, "%s -- ", option);
    quote_in_shell(&line, name);
    if (*name != '-' && *option)
        buffer_printf(&line, " %s", option);
    return finish(snapshot, &line, trap, arena);
}

/*
 * The next attempt needs a number that has no row yet. A deadline would fail the job again under
 * the number that it has.
 */
#define QUEUE_AGAIN                                                                                \
    "UPDATE @jobs j SET status = 'pending', scheduled_at = now(), schedule_to_close = NULL, "      \
    "(attempt, max_attempts) = (SELECT greatest(j.attempt, max(attempt)), "                        \
    "greatest(j.max_attempts, j.attempt + 1, max(attempt) + 1) "                                   \
    "FROM @job_attempts WHERE job_id = j.id), "

Command command_retry(const Snapshot *snapshot, const char *job_id, Arena *arena)
{
    if (!release_is_old(snapshot))
        return run_taskq(snapshot, "job retry", job_id, "", NULL, arena);
    return run_sql(
        snapshot,
        QUEUE_AGAIN "finished_at = NULL, error_class = NULL, error_message = NULL, "
                    "cancel_phase = 0, cancel_requested_at = NULL "
                    "WHERE id = $1 AND status IN ('failed', 'crashed', 'cancelled', 'abandoned')",
        &job_id, "on 0.2.2, TaskQ's own retry leaves a job running for ever: use this", arena);
}

const char *command_reopen(const Snapshot *snapshot, Instant at, Arena *arena)
{
    Buffer uri = {0};
    add_uri(&uri, snapshot);
    const char *text = arena_printf(arena, "taskq-top --at %.19sZ --schema %s --dsn '%s'",
                                    instant_to_iso(at).text, snapshot->schema, uri.bytes);
    buffer_free(&uri);
    return text;
}

Command command_repair_retries(const Snapshot *snapshot, Arena *arena)
{
    return run_sql(snapshot,
                   QUEUE_AGAIN "locked_by_worker = NULL, lock_expires_at = NULL "
                               "WHERE status = 'running' AND EXISTS (SELECT FROM @job_attempts "
                               "WHERE job_id = j.id AND attempt = j.attempt)",
                   NULL, "each such job runs again, though its work may have been done", arena);
}

/* Without attempts left, a job whose worker dies before it hears the request is not run again. */
Command command_cancel(const Snapshot *snapshot, const char *job_id, Arena *arena)
{
    if (!release_is_old(snapshot))
        return run_taskq(snapshot, "job cancel", job_id, "", NULL, arena);
    return run_sql(snapshot,
                   "UPDATE @jobs SET status = 'cancelled', finished_at = now(), "
                   "cancel_requested_at = now() WHERE id = $1 AND status IN ('pending', "
                   "'scheduled'); UPDATE @jobs SET cancel_requested_at = now(), cancel_phase = 1, "
                   "max_attempts = greatest(attempt, 1) "
                   "WHERE id = $1 AND status = 'running' AND cancel_phase = 0",
                   &job_id, NULL, arena);
}

/* The trap is also inside the statement, so that it goes wherever the command is pasted. */
Command command_set_cap(const Snapshot *snapshot, const char *actor, double cap, Arena *arena)
{
    const char *trap = NULL;
    if (release_has_old_workers(snapshot))
        trap = arena_printf(arena,
                            "it works at once, but 0.2.2 workers then refuse to start: also set "
                            "max_concurrent=%.0f in the actor's code, and deploy",
                            cap);
    if (!release_is_old(snapshot))
        return run_taskq(snapshot, "actor-config set", actor,
                         label_printf("--max-concurrent %.0f", cap).text, trap, arena);
    const char *sql = arena_printf(
        arena, "UPDATE @actor_config SET max_concurrent = %.0f WHERE actor = $1 -- %s", cap, trap);
    return run_sql(snapshot, sql, &actor, trap, arena);
}

#define LOWER_PRIORITY(is_chosen)                                                                  \
    "UPDATE @jobs SET priority = least(priority, (SELECT least(min(priority), 0) - 1 "             \
    "FROM @jobs WHERE queue = $1 AND status = 'pending' AND (" is_chosen ") IS NOT TRUE)) "        \
    "WHERE queue = $1 AND status = 'pending' AND " is_chosen

Command command_lower_priority(const Snapshot *snapshot, const char *queue, Attribute attribute,
                               const char *value, Arena *arena)
{
    const char *sql = attribute == ATTRIBUTE_TAG ? LOWER_PRIORITY("$2 = ANY (tags)")
                                                 : LOWER_PRIORITY("fairness_key = $2");
    return run_sql(snapshot, sql, (const char *const[]){queue, value},
                   "such jobs that are enqueued later keep their usual priority", arena);
}

Command command_free_jobs(const Snapshot *snapshot, Arena *arena)
{
    return run_sql(snapshot,
                   "UPDATE @jobs SET locked_by_worker = NULL WHERE status = 'running' "
                   "AND locked_by_worker NOT IN (SELECT id FROM @workers)",
                   NULL, "the leader reclaims each job once its lease has run out", arena);
}

/* By the time it is pasted, the pid may be another session's. */
Command command_end_transaction(const Snapshot *snapshot, const char *pid, Arena *arena)
{
    Label seen_at = instant_to_iso(snapshot->taken_at);
    return run_sql(snapshot,
                   "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                   "WHERE pid = $1 AND xact_start < $2",
                   (const char *const[]){pid, seen_at.text}, "its transaction is rolled back",
                   arena);
}

Command command_start_workers(const Snapshot *snapshot, NewWorkers workers, Arena *arena)
{
    /* A worker prefers these two to TASKQ_PG_DSN. */
    Buffer line = start_taskq(snapshot, "TASKQ_PG_DSN_DIRECT= TASKQ_PG_DSN_POOLED= ", "worker");
    buffer_add(&line, "--actors MODULE:ATTR");
    EACH (const char *const, queue, workers.queues) {
        const char *name = *queue ? *queue : "";
        buffer_add(&line, *name == '-' ? " --queues=" : " --queues ");
        quote_in_shell(&line, name);
    }
    if (!isnan(workers.slots))
        buffer_printf(&line, " --max-concurrency %.0f", workers.slots);
    const char *trap = NULL;
    if (workers.restores_caps) {
        buffer_add(&line, " --force-update-actor-config");
        trap = "it undoes every cap and pause that was set in the ledger";
    } else if (workers.count > 1) {
        trap = arena_printf(arena, "run it %.0f times", workers.count);
    }
    return finish(snapshot, &line, trap, arena);
}

JobCommands commands_for_job(const Snapshot *snapshot, const JobRow *job, Arena *arena)
{
    static const char *const open[] = {"pending", "scheduled", "running"};
    JobCommands commands = {0};
    if (job->archived == FLAG_YES || text_equal(job->status, "succeeded"))
        return commands;
    if (text_choice(job->status, open, COUNT_OF(open)) >= 0)
        commands.cancel = command_cancel(snapshot, job->id, arena);
    else
        commands.retry = command_retry(snapshot, job->id, arena);
    return commands;
}

Remedy remedy_none(void)
{
    return (Remedy){.from = NAN, .to = NAN, .clears_in_s = NAN, .then_to = NAN};
}

void remedy_add_command(Remedy *remedy, Change change, const CapacityRow *queue,
                        const Snapshot *snapshot, Arena *arena)
{
    Command command;
    if (change == CHANGE_WORKERS) {
        NewWorkers workers = {.queues = {&remedy->subject, 1},
                              .slots = queue->slots_per_worker,
                              .count = remedy->to - remedy->from};
        command = command_start_workers(snapshot, workers, arena);
    } else if (change == CHANGE_QUEUE_CAP) {
        command = run_taskq(
            snapshot, "queues set-max-concurrent", remedy->subject,
            label_printf("--max-concurrent %.0f", remedy->to).text,
            "then restart the queue's workers, which read its cap only when they start", arena);
    } else {
        command = command_set_cap(snapshot, remedy->subject, remedy->to, arena);
    }
    remedy->command = command.text;
    remedy->trap = command.trap;
}
