#include "history/totals.h"

/* A packed job starts with one number: these flags, its outcome, and its retries. */
enum { IS_STARTED = 1, HAS_START = 2, HAS_SCHEDULE = 4, PER_OUTCOME = 8, PER_RETRY = 64 };

bool outcome_is_failure(Outcome outcome)
{
    return outcome != OUTCOME_SUCCEEDED && outcome != OUTCOME_CANCELLED;
}

void finish_pack(const Finish *job, Instant base, Buffer *out)
{
    bool has_start = job->started_at != INSTANT_NONE;
    bool has_schedule = job->scheduled_at != INSTANT_NONE;
    put_number(out, (uint64_t)job->retries * PER_RETRY + (uint64_t)job->outcome * PER_OUTCOME +
                        (uint64_t)(job->started * IS_STARTED + has_start * HAS_START +
                                   has_schedule * HAS_SCHEDULE));
    put_near(out, job->at, base);
    if (has_start)
        put_near(out, job->started_at, job->at);
    if (has_schedule)
        put_near(out, job->scheduled_at, job->at);
    if (outcome_is_failure(job->outcome))
        buffer_append(out, &job->id, sizeof job->id);
}

Finish finish_unpack(Reader *in, Instant base)
{
    uint64_t head = take_number(in);
    uint64_t outcome = head % PER_RETRY / PER_OUTCOME;
    Finish job = {.started = head & IS_STARTED, .retries = (uint32_t)(head / PER_RETRY)};
    if (reader_expect(in, outcome < OUTCOME_COUNT))
        job.outcome = (Outcome)outcome;
    job.at = take_near(in, base);
    job.started_at = head & HAS_START ? take_near(in, job.at) : INSTANT_NONE;
    job.scheduled_at = head & HAS_SCHEDULE ? take_near(in, job.at) : INSTANT_NONE;
    if (outcome_is_failure(job.outcome))
        take_copy(in, &job.id, sizeof job.id);
    return job;
}

uint64_t totals_failures(const Totals *totals)
{
    return totals->outcomes[OUTCOME_FAILED] + totals->outcomes[OUTCOME_CRASHED] +
           totals->outcomes[OUTCOME_ABANDONED];
}

uint64_t totals_finished(const Totals *totals)
{
    return totals->outcomes[OUTCOME_SUCCEEDED] + totals->outcomes[OUTCOME_CANCELLED] +
           totals_failures(totals);
}

/* Call before counting the job. */
static void note_latest(Totals *totals, Outcome outcome, Instant at, const Uuid *job)
{
    if (outcome == OUTCOME_SUCCEEDED &&
        (totals->outcomes[OUTCOME_SUCCEEDED] == 0 || at > totals->last_succeeded_at))
        totals->last_succeeded_at = at;
    if (outcome_is_failure(outcome) &&
        (totals_failures(totals) == 0 || at > totals->last_failed_at)) {
        totals->last_failed_at = at;
        totals->last_failed_job = *job;
    }
}

static void add_span(Distribution *spans, Instant from, Instant to, size_t exact_limit)
{
    int64_t span = 0;
    if (from != INSTANT_NONE && to != INSTANT_NONE && to != INSTANT_FUTURE &&
        !__builtin_sub_overflow(to, from, &span))
        distribution_add(spans, span, exact_limit);
}

void totals_add_job(Totals *totals, const Finish *job, const Measures *measures)
{
    note_latest(totals, job->outcome, job->at, &job->id);
    totals->outcomes[job->outcome]++;
    totals->started += job->started;
    totals->retries += job->retries;
    if (measures->waits)
        add_span(&totals->waits, job->scheduled_at, job->started_at, measures->exact_limit);
    if (measures->runs && job->outcome == OUTCOME_SUCCEEDED)
        add_span(&totals->runs, job->started_at, job->at, measures->exact_limit);
}

void totals_pack(const Totals *totals, Buffer *out)
{
    for (int i = 0; i < OUTCOME_COUNT; i++)
        put_number(out, totals->outcomes[i]);
    put_number(out, totals->started);
    put_number(out, totals->retries);
    put_near(out, totals->last_succeeded_at, 0);
    put_near(out, totals->last_failed_at, 0);
    if (totals_failures(totals) > 0)
        buffer_append(out, &totals->last_failed_job, sizeof(Uuid));
    Buffer block = {0};
    distribution_pack(&totals->waits, &block);
    put_block(out, &block);
    distribution_pack(&totals->runs, &block);
    put_block(out, &block);
    buffer_free(&block);
}

static void unpack_if(bool wanted, Distribution *distribution, Reader *in, size_t exact_limit)
{
    Reader block = take_block(in);
    if (wanted)
        distribution_unpack(distribution, &block, exact_limit);
    reader_expect(in, !block.damaged);
}

void totals_unpack(Totals *totals, Reader *in, const Measures *measures)
{
    Totals more = {0};
    for (int i = 0; i < OUTCOME_COUNT; i++)
        more.outcomes[i] = take_number(in);
    totals->started += take_number(in);
    totals->retries += take_number(in);
    more.last_succeeded_at = take_near(in, 0);
    more.last_failed_at = take_near(in, 0);
    if (more.outcomes[OUTCOME_SUCCEEDED] > 0)
        note_latest(totals, OUTCOME_SUCCEEDED, more.last_succeeded_at, NULL);
    if (totals_failures(&more) > 0) {
        take_copy(in, &more.last_failed_job, sizeof(Uuid));
        note_latest(totals, OUTCOME_FAILED, more.last_failed_at, &more.last_failed_job);
    }
    for (int i = 0; i < OUTCOME_COUNT; i++)
        totals->outcomes[i] += more.outcomes[i];
    unpack_if(measures->waits, &totals->waits, in, measures->exact_limit);
    unpack_if(measures->runs, &totals->runs, in, measures->exact_limit);
}

void totals_free(Totals *totals)
{
    distribution_free(&totals->waits);
    distribution_free(&totals->runs);
}
