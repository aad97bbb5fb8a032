#include "analysis/explore/job_sample.h"

#include <string.h>

#define HEADER_SIZE (offsetof(SampledJob, size) + sizeof(uint32_t))

/* The search grows with the cube of a job's features. */
enum { MOST_TAGS = 24 };

bool job_sample_next(const JobSample *sample, size_t *offset, SampledJob *job)
{
    if (*offset >= sample->records.size)
        return false;
    memcpy(job, sample->records.bytes + *offset, HEADER_SIZE);
    job->features = sample->records.bytes + *offset + HEADER_SIZE;
    *offset += HEADER_SIZE + job->size;
    return true;
}

static void halve(JobSample *sample)
{
    size_t size = 0;
    sample->halvings++;
    sample->kept = 0;
    SampledJob job;
    for (size_t start = 0, end = 0; job_sample_next(sample, &end, &job); start = end) {
        if (job.halvings < sample->halvings)
            continue;
        memmove(sample->records.bytes + size, sample->records.bytes + start, end - start);
        size += end - start;
        sample->kept++;
    }
    buffer_truncate(&sample->records, size);
}

static void add_feature(Buffer *records, SampledJob *header, Attribute attribute, const char *value)
{
    char mark = (char)(attribute + 1);
    buffer_append(records, &mark, 1);
    buffer_append(records, value, strlen(value) + 1);
    header->feature_count++;
}

/* The finalizer of SplitMix64, so that the same jobs always give the same sample. */
static uint64_t scramble(uint64_t bits)
{
    bits *= 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

void job_sample_add(JobSample *sample, const ScannedJob *job, Attributes attributes)
{
    uint64_t chance = scramble(++sample->seen) | UINT64_C(1) << 63;
    SampledJob header = {.run_s = (float)((double)job->run / SECOND),
                         .age_s = (float)job->age_s,
                         .halvings = (uint8_t)__builtin_ctzll(chance)};
    if (header.halvings < sample->halvings)
        return;
    Buffer *records = &sample->records;
    size_t start = records->size;
    buffer_append(records, &header, HEADER_SIZE);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!(attributes & ATTRIBUTE_BIT(attribute)))
            continue;
        /* Having no tenant can be a cause. Having no host or error is only an effect. */
        if (job->values[attribute] || attribute == ATTRIBUTE_TENANT)
            add_feature(records, &header, attribute,
                        job->values[attribute] ? job->values[attribute] : "");
        for (size_t i = 0; attribute == ATTRIBUTE_TAG && i < MIN(job->tags.count, MOST_TAGS); i++)
            add_feature(records, &header, attribute, job->tags.items[i]);
    }
    header.size = (uint32_t)(records->size - start - HEADER_SIZE);
    memcpy(records->bytes + start, &header, HEADER_SIZE);
    sample->kept++;
    if (records->size > sample->room)
        halve(sample);
}
