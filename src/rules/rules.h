/* The rules that raise findings. doc/findings.md is their runbook. */
#pragma once

#include "analysis/builder.h"

typedef struct {
    Kind kind;
    Severity severity;
    const Row *subject;
    Instant since; /* as far as the ledger shows it, or none */
    const char *action;
} Claim;

/* The format makes the evidence. Does nothing and returns NULL if the rule lacks its data. */
PRINTF_LIKE(3) FindingRow *raise_finding(Builder *builder, Claim claim, const char *format, ...);
FindingRow *find_finding(const Builder *builder, Kind kind, const char *subject_key);

double threshold(const Builder *builder, Threshold which);
double pile_age_s(const Builder *builder, const Pile *pile);
bool pile_is_held(const Builder *builder, const Pile *pile);

/* Gives each finding that another one explains its cause. They must be ranked already. */
void fold_findings(Builder *builder);

void judge_fleet(Builder *builder);
void judge_queue(Builder *builder, QueueRow *queue);
void judge_actor(Builder *builder, const ActorRow *actor);
void judge_worker(Builder *builder, const WorkerRow *worker);
void judge_schedule(Builder *builder, const ScheduleRow *schedule);
