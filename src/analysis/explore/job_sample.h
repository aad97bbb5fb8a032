/* All the jobs that are added while they fit in a given room, and after that a uniform sample. */
#pragma once

#include "model/exploration.h"

typedef struct {
    size_t room; /* in bytes */
    uint64_t seen;
    uint64_t kept;
    int halvings; /* a job is kept with a chance of one in 2 to this power */
    Buffer records;
} JobSample;

/* A feature is a text: one byte for its Attribute, counted from 1, and then the value. */
typedef struct {
    float run_s;
    float age_s;
    uint16_t feature_count;
    uint8_t halvings; /* that it survives */
    uint32_t size;    /* of its features */
    const char *features;
} SampledJob;

/* It keeps only these attributes of the job, in their order. */
void job_sample_add(JobSample *sample, const ScannedJob *job, Attributes attributes);
/* Start with an offset of 0. The job points into the sample. */
bool job_sample_next(const JobSample *sample, size_t *offset, SampledJob *job);
