#include "history/totals.h"

#include <math.h>

/* A packed job starts with one number: these flags, its outcome, and its retries. */
enum {
    IS_STARTED = 1,
    HAS_START = 2,
    HAS_SCHEDULE = 4,
    HAS_DETAILS = 8,
    PER_OUTCOME = 16,
    PER_RETRY = 128
};

/* Most jobs are due when they are created. Within this they are taken to be, which saves room. */
#define SAME_INSTANT SECOND

bool outcome_is_failure(Outcome outcome)
{
    return outcome != OUTCOME_SUCCEEDED && outcome != OUTCOME_CANCELLED;
}

bool finish_has_id(const Finish *job)
{
    return outcome_is_failure(job->outcome) || job->interrupted;
}

static bool has_details(const Finish *job)
{
    return job->progress > 0 || job->interrupted ||
           !(fabs(seconds_between(job->created_at, job->scheduled_at)) * SECOND < SAME_INSTANT);
}

void finish_pack(const Finish *job, Instant base, Buffer *out)
{
    bool has_start = job->started_at != INSTANT_NONE;
    bool has_schedule = job->scheduled_at != INSTANT_NONE;
    put_number(out, (uint64_t)job->retries * PER_RETRY + (uint64_t)job->outcome * PER_OUTCOME +
                        (uint64_t)(job->started * IS_STARTED + has_start * HAS_START +
                                   has_schedule * HAS_SCHEDULE + has_details(job) * HAS_DETAILS));
    put_near(out, job->at, base);
    if (has_start)
        put_near(out, job->started_at, job->at);
    if (has_schedule)
        put_near(out, job->scheduled_at, job->at);
    if (has_details(job)) {
        put_near(out, job->created_at, job->at);
        put_number(out, 2 * (uint64_t)job->progress + job->interrupted);
    }
    if (job->retries > 0) {
        put_near(out, job->earlier_wait.due_at, job->at);
        put_near(out, job->earlier_wait.started_at, job->earlier_wait.due_at);
    }
    if (finish_has_id(job))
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
    job.created_at = job.scheduled_at;
    if (head & HAS_DETAILS) {
        job.created_at = take_near(in, job.at);
        uint64_t details = take_number(in);
        job.progress = (uint32_t)(details / 2);
        job.interrupted = details % 2;
    }
    if (job.retries > 0) {
        job.earlier_wait.due_at = take_near(in, job.at);
        job.earlier_wait.started_at = take_near(in, job.earlier_wait.due_at);
    }
    if (finish_has_id(&job))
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

static bool has_failed_job(const Totals *totals)
{
    return totals_failures(totals) + totals->interrupted > 0;
}

/* Call these two before counting the jobs. */
static void note_success(Totals *totals, Instant at)
{
    if (totals->outcomes[OUTCOME_SUCCEEDED] == 0 || at > totals->last_succeeded_at)
        totals->last_succeeded_at = at;
}

static void note_failures(Totals *totals, Instant first_at, Instant last_at, const Uuid *last_job)
{
    if (!has_failed_job(totals) || first_at < totals->first_failed_at)
        totals->first_failed_at = first_at;
    if (!has_failed_job(totals) || last_at > totals->last_failed_at) {
        totals->last_failed_at = last_at;
        totals->last_failed_job = *last_job;
    }
}

static bool measure_span(Instant from, Instant to, int64_t *span)
{
    return from != INSTANT_NONE && to != INSTANT_NONE && to != INSTANT_FUTURE &&
           !__builtin_sub_overflow(to, from, span);
}

static void add_span(Distribution *spans, Instant from, Instant to, size_t exact_limit)
{
    int64_t span = 0;
    if (measure_span(from, to, &span))
        distribution_add(spans, span, exact_limit);
}

static void add_success(Totals *totals, const Finish *job)
{
    note_success(totals, job->at);
    totals->retries_to_succeed += job->retries;
    totals->progress += job->progress;
    int64_t delay = 0;
    if (job->retries == 0 && measure_span(job->created_at, job->scheduled_at, &delay) && delay > 0)
        totals->delay_s += (uint64_t)(delay / SECOND);
    int64_t life = 0;
    if (measure_span(job->created_at, job->at, &life))
        totals->longest_life = MAX(totals->longest_life, life);
}

void totals_add_job(Totals *totals, const Finish *job, const Measures *measures)
{
    if (job->outcome == OUTCOME_SUCCEEDED)
        add_success(totals, job);
    if (finish_has_id(job))
        note_failures(totals, job->at, job->at, &job->id);
    totals->interrupted += job->interrupted;
    totals->outcomes[job->outcome]++;
    totals->started += job->started;
    totals->retries += job->retries;
    if (measures->waits)
        add_span(&totals->waits, job->scheduled_at, job->started_at, measures->exact_limit);
    if (measures->waits && job->started_at == INSTANT_NONE)
        add_span(&totals->unstarted_waits, job->scheduled_at, job->at, measures->exact_limit);
    if (measures->runs && job->outcome == OUTCOME_SUCCEEDED)
        add_span(&totals->runs, job->started_at, job->at, measures->exact_limit);
}

void totals_pack(const Totals *totals, Buffer *out)
{
    for (int i = 0; i < OUTCOME_COUNT; i++)
        put_number(out, totals->outcomes[i]);
    put_number(out, totals->started);
    put_number(out, totals->retries);
    put_number(out, totals->interrupted);
    put_number(out, totals->retries_to_succeed);
    put_number(out, totals->progress);
    put_number(out, totals->delay_s);
    put_near(out, totals->longest_life, 0);
    put_near(out, totals->last_succeeded_at, 0);
    if (has_failed_job(totals)) {
        put_near(out, totals->last_failed_at, 0);
        put_near(out, totals->first_failed_at, totals->last_failed_at);
        buffer_append(out, &totals->last_failed_job, sizeof(Uuid));
    }
    Buffer block = {0};
    distribution_pack(&totals->waits, &block);
    put_block(out, &block);
    distribution_pack(&totals->unstarted_waits, &block);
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
    more.interrupted = take_number(in);
    totals->retries_to_succeed += take_number(in);
    totals->progress += take_number(in);
    totals->delay_s += take_number(in);
    more.longest_life = take_near(in, 0);
    totals->longest_life = MAX(totals->longest_life, more.longest_life);
    more.last_succeeded_at = take_near(in, 0);
    if (more.outcomes[OUTCOME_SUCCEEDED] > 0)
        note_success(totals, more.last_succeeded_at);
    if (has_failed_job(&more)) {
        more.last_failed_at = take_near(in, 0);
        more.first_failed_at = take_near(in, more.last_failed_at);
        take_copy(in, &more.last_failed_job, sizeof(Uuid));
        note_failures(totals, more.first_failed_at, more.last_failed_at, &more.last_failed_job);
    }
    totals->interrupted += more.interrupted;
    for (int i = 0; i < OUTCOME_COUNT; i++)
        totals->outcomes[i] += more.outcomes[i];
    unpack_if(measures->waits, &totals->waits, in, measures->exact_limit);
    unpack_if(measures->waits, &totals->unstarted_waits, in, measures->exact_limit);
    unpack_if(measures->runs, &totals->runs, in, measures->exact_limit);
}

void totals_free(Totals *totals)
{
    distribution_free(&totals->waits);
    distribution_free(&totals->unstarted_waits);
    distribution_free(&totals->runs);
}

double totals_backlog_share(const Totals *totals)
{
    /* TaskQ's poll of 5 s, and a round trip. */
    const double claimed_within_s = 6;
    const Distribution *waits = &totals->waits;
    return waits->count > 0
               ? 1 - distribution_count_below(waits, claimed_within_s) / (double)waits->count
               : 0;
}
