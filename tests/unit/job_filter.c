#include "model/job_filter.h"

#include "model/span.h"
#include "unit.h"

START_TEST(patterns_of_one_name_are_alternatives_but_tags_add_up)
{
    static const char *const texts[] = {"Tenant=a*", "tag=x", "fairness_key=b", "tag=y=z", "host="};
    Arena arena = {0};
    Buffer text = {0};
    JobFilter filter = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert(job_filter_parse(&filter, texts[i], &arena, &text));
    JobFilter narrower = filter;
    job_filter_require(&narrower, ATTRIBUTE_TENANT, "a*", &arena);
    job_filter_describe(&text, ", ", narrower);
    ck_assert_str_eq(text.bytes, "tenant a* or b, tag x, tag y=z, no host, tenant a*");
    ck_assert_uint_eq(filter.count, 4);
    ck_assert_ptr_null(job_condition_value(&narrower.items[0]));
    ck_assert_str_eq(job_condition_value(&narrower.items[4]), "a*");
    buffer_free(&text);
    arena_free(&arena);
}
END_TEST

START_TEST(a_span_is_the_window_unless_it_is_given)
{
    Instant now = 100 * DAY + 3 * HOUR;
    Buffer error = {0};
    Span span = {0};
    SpanChoice choice = {0};
    ck_assert(span_resolve(choice, WINDOW_6H, now, &span, &error));
    ck_assert(span.from == now - 6 * HOUR && span.to == now);
    choice = (SpanChoice){.has_to = true, .to = {MOMENT_TIME_OF_DAY, 23 * HOUR}};
    ck_assert(span_resolve(choice, WINDOW_1H, now, &span, &error));
    ck_assert(span.from == now - 5 * HOUR && span.to == now - 4 * HOUR);
    choice = span_choice_of((Span){now - 31 * DAY, now + HOUR});
    ck_assert(span_resolve(choice, WINDOW_1H, now, &span, &error));
    ck_assert(span.to == now);
    ck_assert(!span_resolve(choice, WINDOW_1H, now + 1, &span, &error));
    ck_assert(!span_resolve(choice, WINDOW_1H, now - 32 * DAY, &span, &error));
    buffer_free(&error);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, patterns_of_one_name_are_alternatives_but_tags_add_up);
    tcase_add_test(tests, a_span_is_the_window_unless_it_is_given);
}
