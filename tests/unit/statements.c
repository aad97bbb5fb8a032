#include "ledger/statement.h"

#include "unit.h"

static const Layout LAYOUT = {
    .schema = "Tq", .readable = " jobs.id jobs.tags ", .withheld = " jobs.step_key "};

static const struct {
    const char *text;
    const char *sql;
} EXPANSIONS[] = {
    {"SELECT\n\t1,\r\n\t\f 2", "SELECT 1, 2"},
    {"-- it's {gone}\nSELECT 1-- too\n-1", "SELECT 1 -1"},
    {"'{}' 'a--b' 'it''s  {schema}' \"a  --'b\"", "'{}' 'a--b' 'it''s  {schema}' \"a  --'b\""},
    {"{schema}.jobs", "\"Tq\".jobs"},
    {"{jobs.tags|'{}'} {jobs.tag|'{}'} {jobs.step_key|'}'}", "tags '{}' '}'"},
    {"{jobs.id?a || '|'|b} {jobs.no?a || '|'|b || c}", "a || '|' b || c"},
    {"{jobs.id?{jobs.no|{schema}}|b},{jobs.no?a},{jobs.id?a|}", "\"Tq\",,a"},
    {"{jobs.id} {jobs.no?{jobs.step_key}|0}", "id 0"},
    {"{>terminal}", "status IN ('succeeded', 'failed', 'cancelled', 'crashed', 'abandoned') "},
};

START_TEST(placeholders_expand_and_literals_stay)
{
    Statement statement = {0};
    statement_expand(&statement, EXPANSIONS[_i].text, &LAYOUT);
    ck_assert_str_eq(buffer_text(&statement.sql), EXPANSIONS[_i].sql);
    ck_assert_str_eq(buffer_text(&statement.obstacle), "");
    statement_free(&statement);
}
END_TEST

START_TEST(what_is_lacking_is_named)
{
    Statement statement = {0};
    statement_expand(&statement, "{jobs.step_key|0} {jobs.step_key|0} {jobs.no|0} {jobs.no}",
                     &LAYOUT);
    ck_assert_str_eq(buffer_text(&statement.withheld), " jobs.step_key ");
    ck_assert_str_eq(buffer_text(&statement.obstacle), "this ledger has no jobs.no");
    statement_expand(&statement, "{jobs.step_key}", &LAYOUT);
    ck_assert_str_eq(buffer_text(&statement.obstacle),
                     "permission denied; this needs GRANT SELECT ON Tq.jobs");
    statement_free(&statement);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, placeholders_expand_and_literals_stay, 0, COUNT_OF(EXPANSIONS));
    tcase_add_test(tests, what_is_lacking_is_named);
}
