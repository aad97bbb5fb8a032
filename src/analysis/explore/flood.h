/* Tells the tenant or tag that causes a queue's backlog from those that wait because of it. */
#pragma once

#include "base/map.h"
#include "model/exploration.h"

typedef struct {
    const char *actor;
    const char *tenant;
    Texts tags;
    long priority;
    double wait_s;
} DueJob;

/* What a tenant, a tag or the whole queue has. */
typedef struct {
    double due;
    double running;
    double recent_jobs; /* that finished lately, or are running */
    double recent_run_s;
    double usual_jobs; /* that finished before the backlog began */
    double usual_run_s;
} Usage;

/* Set the first three, and leave the rest zeroed. */
typedef struct {
    double recent_s;  /* how far back "lately" reaches */
    double held_up_s; /* a job that has waited so long is in a backlog */
    int thinning;     /* one in so many of the due and running jobs is added */
    ARRAY(DueJob) due;
    Map tenants; /* a Usage by name */
    Map tags;
    Usage all;
    Arena arena;
} QueueUsage;

typedef struct {
    const char *evidence; /* NULL if nobody stands out */
    const char *action;   /* to lower the priority of the jobs below; NULL if that frees nobody */
    Attribute attribute;
    const char *value;
} Flood;

/* A job that is due or running, or finished lately. */
void queue_usage_add_recent(QueueUsage *usage, const ScannedJob *job);
void queue_usage_add_usual(QueueUsage *usage, const ScannedJob *job);
/* The texts are kept in the arena. */
Flood find_flood(const QueueUsage *usage, Arena *arena);
void queue_usage_free(QueueUsage *usage);
