/* Totals from A to B against the jobs themselves, and summaries that are damaged. */
#include "unit.h"

#include "base/format.h"
#include "history/read_plan.h"
#include "history/tally.h"

#define NOW (9000 * DAY + 1234567)

enum { JOBS = 20000 };

static const Series SERIES[] = {{"q", "often", "", false}, {"q", "seldom", "", true}};

static Finish random_job(void)
{
    Finish job = {.at = NOW - (Instant)random_below(HOUR), .started = true};
    job.started_at = job.at - (Instant)random_below(MINUTE);
    job.scheduled_at = job.started_at - (Instant)random_below(HOUR);
    job.outcome = (Outcome)random_below(OUTCOME_COUNT);
    job.retries = (uint32_t)random_below(3);
    return job;
}

static Summary *summary_of(const Finish *jobs, Instant from, Instant to)
{
    Draft draft = {.base = from};
    for (size_t series = 0; series < COUNT_OF(SERIES); series++) {
        for (size_t i = 0; i < JOBS; i++)
            if ((i % 100 == 0) == series && jobs[i].at >= from && jobs[i].at < to)
                draft_add_job(&draft, &jobs[i]);
        draft_close_series(&draft, &SERIES[series]);
    }
    return draft_finish(&draft);
}

static History history_of(const Finish *jobs, size_t exact_limit)
{
    History history = history_new(exact_limit);
    history_advance(&history, NOW, &(Needs){.widest = WINDOW_1H});
    for (Slice slice; read_plan_next_read(&history, STREAM_JOBS, &slice);) {
        Bucket *buckets = history_blanks(&history, &slice);
        for (size_t i = 0; i < slice.count; i++)
            buckets[i].summary = summary_of(jobs, buckets[i].from, buckets[i].to);
        history_store(&history, &slice, buckets);
    }
    return history;
}

static void check_tally(const Tally *tally, const Finish *jobs)
{
    Totals wanted = {0};
    for (size_t i = 0; i < JOBS; i++)
        if (jobs[i].at >= tally->from && jobs[i].at < tally->to)
            totals_add_job(&wanted, &jobs[i], &(Measures){.runs = true});
    const Totals *got = tally_find(tally, "q", "");
    ck_assert(tally->whole);
    ck_assert_mem_eq(got->outcomes, wanted.outcomes, sizeof wanted.outcomes);
    ck_assert_uint_eq(got->retries, wanted.retries);
    ck_assert_int_eq(got->last_succeeded_at, wanted.last_succeeded_at);
    ck_assert_int_eq(got->last_failed_at, wanted.last_failed_at);
    ck_assert_double_eq_tol(distribution_mean(&got->runs), distribution_mean(&wanted.runs), 1e-9);
    totals_free(&wanted);
}

START_TEST(totals_between_any_instants_are_those_of_the_span_that_they_name)
{
    static Finish jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        jobs[i] = random_job();
    bool exact = _i == 1;
    History history = history_of(jobs, exact ? ALL_SAMPLES_EXACT : LIVE_EXACT_SAMPLES);
    for (int round = 0; round < 40; round++) {
        Instant from = NOW - 10 * MINUTE - (Instant)random_below(50 * MINUTE);
        Instant to = from + 2 * MINUTE + (Instant)random_below(8 * MINUTE);
        for (int again = 0; again < 2; again++) {
            Tally tally = history_totals(&history, from, to, BY_QUEUE | WITH_RUNS);
            ck_assert_int_le(llabs(tally.from - from), exact ? 0 : MINUTE / 2);
            ck_assert_int_le(llabs(tally.to - to), exact ? 0 : MINUTE / 2);
            check_tally(&tally, jobs);
            tally_free(&tally);
        }
    }
    Tally beyond = history_totals(&history, NOW - 4 * HOUR, NOW, 0);
    ck_assert(!beyond.whole);
    tally_free(&beyond);
    history_forget(&history);
}

/* Each of 120 queues has 120 actors with one job, and a large one. */
static Summary *many_pairs(Instant at)
{
    Draft draft = {.base = at};
    Finish job = {.at = at, .scheduled_at = INSTANT_NONE, .started_at = INSTANT_NONE};
    for (int pair = 0; pair < 120 * 121; pair++) {
        bool is_large = pair % 121 == 120;
        for (int i = 0; i < (is_large ? 5 : 1); i++)
            draft_add_job(&draft, &job);
        draft_close_series(&draft, &(Series){.queue = label_printf("q%d", pair / 121).text,
                                             .actor = label_printf("a%d", pair % 121).text,
                                             .error_class = ""});
    }
    return draft_finish(&draft);
}

START_TEST(past_the_limit_the_smallest_pairs_are_summed_and_no_job_is_lost)
{
    History history = history_new(LIVE_EXACT_SAMPLES);
    history_advance(&history, NOW, &(Needs){.widest = WINDOW_1H});
    for (Slice slice; read_plan_next_read(&history, STREAM_JOBS, &slice);) {
        Bucket *buckets = history_blanks(&history, &slice);
        Bucket *home = bucket_at(buckets, slice.count, NOW - 10 * MINUTE);
        if (home && home->to > NOW - 10 * MINUTE)
            home->summary = many_pairs(NOW - 10 * MINUTE);
        history_store(&history, &slice, buckets);
    }
    Tally pairs = history_totals(&history, NOW - HOUR, NOW, BY_QUEUE | BY_ACTOR);
    ck_assert(pairs.has_other_actors && pairs.groups.count < MAX_PAIRS);
    ck_assert_uint_eq(totals_finished(tally_find(&pairs, "q7", "a120")), 5);
    uint64_t jobs = 0;
    EACH (Group *, group, pairs.groups)
        jobs += totals_finished(&(*group)->totals);
    ck_assert_uint_eq(jobs, UINT64_C(120) * 125);
    Tally actors = history_totals(&history, NOW - HOUR, NOW, BY_ACTOR);
    ck_assert(!actors.has_other_actors);
    ck_assert_uint_eq(totals_finished(tally_find(&actors, "", "a3")), 120);
    tally_free(&pairs);
    tally_free(&actors);
    history_forget(&history);
}

static bool reads_whole(const Summary *summary)
{
    Measures all = {.waits = true, .runs = true, .exact_limit = LIVE_EXACT_SAMPLES};
    Totals totals = {0};
    Entry entry;
    Reader in = summary_read(summary);
    while (summary_take(summary, &in, &entry))
        reader_expect(&in, entry_add_to(&entry, &totals, INSTANT_PAST, INSTANT_FUTURE, &all));
    totals_free(&totals);
    return !in.damaged;
}

START_TEST(a_damaged_summary_is_noticed_and_never_read_past_its_end)
{
    static Finish jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        jobs[i] = random_job();
    Summary *summary = summary_merge(summary_of(jobs, NOW - 5 * MINUTE, NOW), NULL, 48, 256);
    ck_assert(summary->has_digests && reads_whole(summary));
    Summary copy = *summary;
    size_t unnoticed_cuts = 0;
    for (copy.entries.size = 1; copy.entries.size < summary->entries.size; copy.entries.size++)
        unnoticed_cuts += reads_whole(&copy);
    ck_assert_uint_eq(unnoticed_cuts, summary->entry_count - 1);
    size_t noticed = 0;
    for (size_t i = 0; i < summary->entries.size; i++) {
        summary->entries.bytes[i] ^= (char)0xff;
        noticed += !reads_whole(summary);
        summary->entries.bytes[i] ^= (char)0xff;
    }
    ck_assert_uint_gt(noticed, 0);
    summary_release(summary);
}

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, totals_between_any_instants_are_those_of_the_span_that_they_name, 0,
                        2);
    tcase_add_test(tests, past_the_limit_the_smallest_pairs_are_summed_and_no_job_is_lost);
    tcase_add_test(tests, a_damaged_summary_is_noticed_and_never_read_past_its_end);
}
