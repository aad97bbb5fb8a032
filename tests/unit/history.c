#include "unit.h"

#include "history/read_plan.h"
#include "history/sampling.h"
#include "history/wanted.h"

#define START (9000 * DAY + 1234567)

/* As the poller does on a ledger without rows. */
static void catch_up_with_nothing(History *history)
{
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        Slice slice;
        while (read_plan_next_check(history, stream, &slice)) {
            read_plan_take(history, &slice);
            history_store(history, &slice, history_blanks(history, &slice));
        }
        while (read_plan_next_read(history, stream, &slice))
            history_store(history, &slice, history_blanks(history, &slice));
        history_settle(history);
    }
}

static bool is_adjacent_and_checked_in_time(const History *history, Stream stream)
{
    const StreamBuckets *lane = &history->streams[stream];
    Instant end = lane->buckets.items[0].from;
    EACH (const Bucket, bucket, lane->buckets) {
        int64_t allowed = bucket->to > history->now - HOUR ? 30 * SECOND : 10 * MINUTE;
        bool is_wanted = wanted_detail(history, stream, bucket) != DETAIL_NONE;
        if (bucket->from != end || (is_wanted && history->now - bucket->checked_at > allowed))
            return false;
        end = bucket->to;
    }
    return end == INSTANT_FUTURE;
}

START_TEST(buckets_stay_adjacent_few_and_checked_as_time_passes)
{
    History history = history_new(LIVE_EXACT_SAMPLES);
    history.check_everything_below = 0;
    Needs needs = {.prior_fires = true};
    Instant now = START;
    for (int step = 0; step < 1500; step++) {
        now += (Instant)random_below(step % 50 ? 5 * SECOND : 3 * HOUR);
        needs.widest = (Window)MIN(step / 100, WINDOW_7D);
        history_advance(&history, now, &needs);
        catch_up_with_nothing(&history);
        for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
            ck_assert(is_adjacent_and_checked_in_time(&history, stream));
            ck_assert_uint_lt(history.streams[stream].buckets.count, 600);
        }
        for (Window window = 0; window <= needs.widest; window++)
            ck_assert(
                history_holds(&history, STREAM_JOBS, now - window_span(window), DETAIL_SUMMARY));
    }
    history_forget(&history);
}

START_TEST(the_window_loads_newest_first_and_then_the_samples)
{
    History history = history_new(LIVE_EXACT_SAMPLES);
    history_advance(&history, START, &(Needs){.widest = WINDOW_24H});
    const StreamBuckets *jobs = &history.streams[STREAM_JOBS];
    size_t unread = jobs->buckets.count;
    Slice slice;
    for (; read_plan_next_read(&history, STREAM_JOBS, &slice) && !slice.is_for_baselines;
         unread = slice.first) {
        ck_assert(!history_holds(&history, STREAM_JOBS, START - DAY, DETAIL_SUMMARY));
        ck_assert_uint_eq(slice.first + slice.count, unread);
        history_store(&history, &slice, history_blanks(&history, &slice));
    }
    ck_assert(history_holds(&history, STREAM_JOBS, START - DAY, DETAIL_SUMMARY));
    ck_assert_int_gt(jobs->buckets.items[unread].to, START - DAY);

    int64_t sampled = 0;
    while (read_plan_next_read(&history, STREAM_JOBS, &slice)) {
        for (size_t i = slice.first; i < slice.first + slice.count; i++)
            sampled += jobs->buckets.items[i].to - jobs->buckets.items[i].from;
        history_store(&history, &slice, history_blanks(&history, &slice));
    }
    ck_assert_int_le(sampled, 2 * HOUR * BASELINE_DAYS);
    for (Instant then = START - DAY; then >= START - BASELINE_DAYS * DAY; then -= DAY)
        ck_assert(history_has_read(&history, then - SAMPLE_MARGIN, then + SAMPLE_MARGIN));
    history_forget(&history);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, buckets_stay_adjacent_few_and_checked_as_time_passes);
    tcase_add_test(tests, the_window_loads_newest_first_and_then_the_samples);
}
