/* Explanations over seeded jobs in memory, with and without a planted cause. */
#include "analysis/explore/explain.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "unit.h"

/* Each is drawn from the one before it more often than not, which makes them decoys for one
 * another. Three of them are tags. */
static const struct {
    Attribute attribute;
    const char *prefix;
    size_t values;
} TRAITS[] = {
    {ATTRIBUTE_QUEUE, "q", 3},    {ATTRIBUTE_ACTOR, "a", 6},    {ATTRIBUTE_TAG, "plan", 3},
    {ATTRIBUTE_TENANT, "t", 40},  {ATTRIBUTE_TAG, "region", 4}, {ATTRIBUTE_HOST, "h", 5},
    {ATTRIBUTE_TAG, "client", 8}, {ATTRIBUTE_PRIORITY, "", 3},
};

enum { TRAIT_COUNT = COUNT_OF(TRAITS), JOBS = 4000, LEDGERS = 60, LEAST_PLANTED = 40 };

typedef struct {
    size_t values[TRAIT_COUNT];
} Traits;

typedef struct {
    Traits example;
    unsigned traits; /* a bit for each that it takes from the example */
} Cause;

static bool happens(double chance)
{
    return (double)random_below(1000000) < chance * 1000000;
}

static Traits random_traits(void)
{
    Traits traits;
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        size_t skewed = random_below(1 + random_below(TRAITS[i].values));
        traits.values[i] = i > 0 && happens(0.6) ? traits.values[i - 1] % TRAITS[i].values : skewed;
    }
    return traits;
}

static bool has_cause(const Traits *traits, Cause cause)
{
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        if (cause.traits >> i & 1 && traits->values[i] != cause.example.values[i])
            return false;
    return cause.traits != 0;
}

static Label value_of(const Traits *traits, size_t trait)
{
    return label_printf("%s%zu", TRAITS[trait].prefix, traits->values[trait]);
}

static void add_job(Explainer *explainer, const Traits *traits, bool has_failed, double run_s)
{
    Label values[TRAIT_COUNT];
    const char *tags[TRAIT_COUNT];
    ScannedJob job = {.phase = PHASE_FINISHED,
                      .has_failed = has_failed,
                      .has_started = true,
                      .run = (int64_t)(run_s * SECOND),
                      .tags.items = tags};
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        values[i] = value_of(traits, i);
        if (TRAITS[i].attribute == ATTRIBUTE_TAG)
            tags[job.tags.count++] = values[i].text;
        else
            job.values[TRAITS[i].attribute] = values[i].text;
    }
    explainer_add(explainer, &job);
}

/* It takes the explainer. */
static Snapshot *answer_of(Explainer *explainer)
{
    Snapshot *snapshot = snapshot_new();
    explainer_write(explainer, snapshot);
    explainer_free(explainer);
    return snapshot;
}

static const ExplanationRow *row_at(const Snapshot *answer, size_t place)
{
    ck_assert_uint_gt(answer->tables[TABLE_EXPLANATIONS].rows.count, place);
    return (const ExplanationRow *)answer->tables[TABLE_EXPLANATIONS].rows.items[place];
}

static bool names_cause(const ExplanationRow *row, Cause cause)
{
    size_t found = 0;
    for (size_t i = 0; i < TRAIT_COUNT; i++) {
        Label condition = label_printf("%s=%s", attribute_names[TRAITS[i].attribute],
                                       value_of(&cause.example, i).text);
        for (size_t k = 0; k < row->where.count && cause.traits >> i & 1; k++)
            found += strcmp(row->where.items[k], condition.text) == 0;
    }
    return found == row->where.count && found == (size_t)__builtin_popcount(cause.traits);
}

/* One that has enough jobs to be seen, and not most of them. */
static Cause random_cause(const Traits *jobs, int size)
{
    for (;;) {
        Cause cause = {.example = jobs[random_below(JOBS)]};
        while (__builtin_popcount(cause.traits) < size)
            cause.traits |= 1U << random_below(TRAIT_COUNT);
        size_t count = 0;
        for (size_t i = 0; i < JOBS; i++)
            count += has_cause(&jobs[i], cause);
        if (count >= LEAST_PLANTED && count < JOBS / 3)
            return cause;
    }
}

/* Whether the first explanation is the planted cause, or none if its size is 0. */
static bool is_right(Symptom symptom, int size)
{
    static Traits jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        jobs[i] = random_traits();
    Cause cause = size > 0 ? random_cause(jobs, size) : (Cause){0};
    /* No actor is slow by comparison with itself. */
    while (symptom == SYMPTOM_SLOW && cause.traits & 3)
        cause = random_cause(jobs, size);
    double usual = 0.002 * (double)(1 + random_below(25));
    double planted = 0.3 + 0.1 * (double)random_below(7);
    Policy policy = policy_standard();
    Explainer explainer = explainer_new(symptom, &policy, 1);
    for (const Traits *job = jobs; job < jobs + JOBS; job++) {
        bool is_hit = happens(has_cause(job, cause) ? planted : usual);
        double run_s = pow(3, (double)job->values[1]) * (1 + (double)random_below(1000) / 1000);
        add_job(&explainer, job, is_hit, is_hit ? 10 * run_s : run_s);
    }
    Snapshot *answer = answer_of(&explainer);
    bool is_named = names_cause(row_at(answer, 0), cause);
    snapshot_release(answer);
    return is_named;
}

START_TEST(a_planted_cause_comes_first_among_decoys)
{
    int right = 0;
    for (int ledger = 0; ledger < LEDGERS; ledger++)
        right += is_right(SYMPTOM_FAILED, 1 + ledger % 3);
    ck_assert_int_ge(right, LEDGERS * 9 / 10);
}
END_TEST

START_TEST(what_slows_jobs_is_found_across_actors_of_any_speed)
{
    int right = 0;
    for (int ledger = 0; ledger < 20; ledger++)
        right += is_right(SYMPTOM_SLOW, 1);
    ck_assert_int_ge(right, 18);
}
END_TEST

START_TEST(chance_is_not_explained)
{
    int right = 0;
    for (int ledger = 0; ledger < LEDGERS; ledger++)
        right += is_right(ledger % 2 ? SYMPTOM_FAILED : SYMPTOM_SLOW, 0);
    ck_assert_int_ge(right, LEDGERS * 19 / 20);
}
END_TEST

START_TEST(two_causes_get_a_line_each_and_a_sample_says_so)
{
    Cause tenant = {.example.values[3] = 1, .traits = 1 << 3};
    Cause host = {.example.values[5] = 2, .traits = 1 << 5};
    Policy policy = policy_standard();
    Explainer explainer = explainer_new(SYMPTOM_FAILED, &policy, 100);
    double tenant_jobs = 0;
    for (int i = 0; i < 10 * JOBS; i++) {
        Traits job = random_traits();
        tenant_jobs += has_cause(&job, tenant);
        add_job(&explainer, &job,
                happens(has_cause(&job, tenant) ? 0.8
                        : has_cause(&job, host) ? 0.4
                                                : 0.01),
                1);
    }
    Snapshot *answer = answer_of(&explainer);
    ck_assert_uint_eq(answer->tables[TABLE_EXPLANATIONS].rows.count, 2);
    ck_assert(names_cause(row_at(answer, 0), tenant) && names_cause(row_at(answer, 1), host));
    ck_assert_int_eq(row_at(answer, 0)->sampled, FLAG_YES);
    ck_assert_double_eq_tol(row_at(answer, 0)->rate, 0.8, 0.06);
    ck_assert_double_eq_tol(row_at(answer, 0)->jobs, tenant_jobs, 0.1 * tenant_jobs);
    snapshot_release(answer);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, two_causes_get_a_line_each_and_a_sample_says_so);
    tcase_add_test(slow_tests(), a_planted_cause_comes_first_among_decoys);
    tcase_add_test(slow_tests(), what_slows_jobs_is_found_across_actors_of_any_speed);
    tcase_add_test(slow_tests(), chance_is_not_explained);
}
