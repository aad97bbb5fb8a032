/* A question about the jobs of a span, which is read on demand, and the rows that answer it. */
#pragma once

#include "model/job_filter.h"
#include "model/rows.h"
#include "model/span.h"

typedef enum { SYMPTOM_FAILED, SYMPTOM_SLOW, SYMPTOM_LATE, SYMPTOM_WAITING, SYMPTOM_COUNT } Symptom;

typedef unsigned Symptoms;
#define SYMPTOM_BIT(symptom) (1U << (symptom))
#define ALL_SYMPTOMS (SYMPTOM_BIT(SYMPTOM_COUNT) - 1)

/* It asks for explanations if it has symptoms, and else for groups. */
typedef struct {
    JobFilter filter;
    SpanChoice span;
    Window window;
    GroupBy by;
    Symptoms symptoms;
} Exploration;

typedef enum { PHASE_DUE, PHASE_RUNNING, PHASE_FINISHED, PHASE_AWAITS_RETRY } JobPhase;

/* One job, as a scan hands it over. Its texts last for that call. */
typedef struct {
    JobPhase phase;
    bool has_failed; /* for good, or in the attempt that it waits to repeat */
    bool is_blocked; /* a row of a workflow that no worker can take */
    bool has_started;
    int64_t wait; /* in microseconds, until it started, or else ended, or else until now */
    bool has_wait;
    int64_t run;  /* of a finished job that had started */
    double age_s; /* since it finished, or else last started; 0 if it has done neither */
    const char *values[ATTRIBUTE_COUNT]; /* NULL if it has none, or if that was not read */
    Texts tags;                          /* each once */
} ScannedJob;

typedef struct {
    Row row;
    /* What a screen shows in place of a value that is NULL. */
    const char *first_absence;
    const char *second_absence;
#include "model/fields/group.def"
} GroupRow;

/* The rows that a program gets. The others say that nothing stands out. */
enum { IN_EXPLANATIONS = 1 };

typedef struct {
    Row row;
    JobFilter filter; /* the same as its "where" */
#include "model/fields/explanation.def"
} ExplanationRow;

extern const char *const symptom_names[SYMPTOM_COUNT];

/* What a kind of finding says of its jobs: that they fail, or wait for a slot. Else 0. */
Symptoms symptoms_of_finding(const FindingRow *finding);
