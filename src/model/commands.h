/*
 * Every command that we print for an operator to run. Each names the snapshot's server, database
 * and schema, whatever the shell's variables say, and no role or password. It is one line of
 * printable ASCII, so that no screen or clipboard alters it. The texts are kept in the arena.
 */
#pragma once

#include "model/job.h"
#include "model/job_filter.h"
#include "model/snapshot.h"

typedef struct {
    const char *text; /* NULL if there is no such command */
    const char *trap; /* what can go wrong with it, or NULL */
} Command;

Command command_retry(const Snapshot *snapshot, const char *job_id, Arena *arena);
Command command_cancel(const Snapshot *snapshot, const char *job_id, Arena *arena);
/* A cap of 0 pauses the actor. */
Command command_set_cap(const Snapshot *snapshot, const char *actor, double cap, Arena *arena);
/* Puts a tenant's or a tag's pending jobs of that queue behind all others. */
Command command_lower_priority(const Snapshot *snapshot, const char *queue, Attribute attribute,
                               const char *value, Arena *arena);
/* Lets the leader reclaim the running jobs of workers that have no row. */
Command command_free_jobs(const Snapshot *snapshot, Arena *arena);
/* Queues again every running job whose attempt's number is taken. */
Command command_repair_retries(const Snapshot *snapshot, Arena *arena);
Command command_end_transaction(const Snapshot *snapshot, const char *pid, Arena *arena);
/* Starts taskq-top at that instant. It only reads, so a standby will do. */
const char *command_reopen(const Snapshot *snapshot, Instant at, Arena *arena);

typedef struct {
    Texts queues;
    double slots;       /* NAN leaves them to the worker's own setting */
    double count;       /* of workers; the command starts one */
    bool restores_caps; /* to those in the actors' code */
} NewWorkers;

Command command_start_workers(const Snapshot *snapshot, NewWorkers workers, Arena *arena);

typedef struct {
    Command retry;
    Command cancel;
} JobCommands;

/* Those that apply to the job as it is. */
JobCommands commands_for_job(const Snapshot *snapshot, const JobRow *job, Arena *arena);

Remedy remedy_none(void);
/* Sets its command and its trap from its subject and numbers. */
void remedy_add_command(Remedy *remedy, Change change, const CapacityRow *queue,
                        const Snapshot *snapshot, Arena *arena);
