#include "unit.h"

#include <string.h>
#include <unistd.h>

#include "app/moment.h"
#include "base/format.h"
#include "ledger/target.h"
#include "rules/kinds.h"
#include "rules/policy.h"
#include "ui/actions.h"

START_TEST(a_dsn_replaces_the_target_and_a_name_changes_its_database)
{
    Target target = {0};
    Buffer error = {0};
    ck_assert(target_apply(&target, "user=old port=1", &error));
    ck_assert(target_apply(&target, "postgres://me:a%40b@one,two/app", &error));
    ck_assert(target_apply(&target, "other", &error));
    ck_assert_str_eq(target_get(&target, "password"), "a@b");
    ck_assert_str_eq(target_get(&target, "host"), "one,two");
    ck_assert_str_eq(target_get(&target, "dbname"), "other");
    ck_assert_str_eq(target_get(&target, "user"), "me");
    target_free(&target);
}

static bool keep_value(void *context, const IniEntry *entry, Buffer *error)
{
    (void)error;
    if (entry->name)
        buffer_printf(context, "%s=%s", entry->name, entry->value);
    return true;
}

START_TEST(a_value_loses_its_comment_quotes_and_blanks)
{
    static const char *const cases[][2] = {
        {"a = 6h # why", "a=6h"},
        {"a = 6h\t;why", "a=6h"},
        {"a: x=1", "a=x=1"},
        {"\xc2\xa0"
         "a\xc2\xa0=\xc2\xa0z\xc2\xa0",
         "a=z"},
        {"a = \"bold red\" ; why", "a=bold red"},
        {"a = password='x ; y # z' # why", "a=password='x ; y # z'"},
        {"a = it's ; why", "a=it's"},
        {"a = bold #ff0000", "a=bold #ff0000"},
        {"a = ; nothing", "a="},
        {"# a = 1", ""},
        {"\xef\xbb\xbf a = 1\r  b=;2\r\n\tc = ''", "a=1b=;2c="},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer read = {0};
        ck_assert(ini_text_parse(cases[i][0], "", keep_value, &read, &read));
        ck_assert_str_eq(buffer_text(&read), cases[i][1]);
        buffer_free(&read);
    }
}

static bool keep_section(void *context, const IniEntry *entry, Buffer *error)
{
    (void)error;
    if (!entry->name)
        buffer_add(context, entry->section);
    return true;
}

START_TEST(a_heading_may_hold_a_pattern_in_brackets)
{
    static const char *const cases[][2] = {
        {"[thresholds queue [q]*]", "thresholds queue [q]*"},
        {"[ q [!a][[:digit:]] ] ; see [x]", "q [!a][[:digit:]]"},
        {"[q []a]];[x]", "q []a]"},
        {"[profile a[b]", "profile a[b"},
        {"[defaults] as in [x]", "defaults"},
        {"[empty]\n[full]", "full"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer read = {0};
        Buffer text = {0};
        buffer_printf(&text, "%s\na = 1\nb = 2", cases[i][0]);
        ck_assert(ini_text_parse(text.bytes, "", keep_section, &read, &read));
        buffer_free(&text);
        ck_assert_str_eq(buffer_text(&read), cases[i][1]);
        buffer_free(&read);
    }
}

START_TEST(a_time_is_read_as_people_write_it)
{
    static const char *const cases[][2] = {
        {"2026-03-01T03:10:00Z", "2026-03-01T03:10:00.000000Z"},
        {"2026-03-01 03:10:07.25+05:30", "2026-02-28T21:40:07.250000Z"},
        {"2026-03-01t03:10:07,1234567-0800", "2026-03-01T11:10:07.123456Z"},
        {"2026-03-01 03:10:07+00", "2026-03-01T03:10:07.000000Z"},
        {"2026-03-01 03:10 UTC", "2026-03-01T03:10:00.000000Z"},
        {"2024-02-29", "2024-02-29T00:00:00.000000Z"},
        {"03:10", "2026-03-02T03:10:00.000000Z"},
        {"3:21:05Z", "2026-03-01T03:21:05.000000Z"},
        {"00:10+01:00", "2026-03-01T23:10:00.000000Z"},
        {"-90m", "2026-03-02T01:50:00.000000Z"},
        {"-1d1.5H30s", "2026-03-01T01:49:30.000000Z"},
    };
    static const char *const wrong[] = {
        "",     "-",       "-90",    "90m",        "-1e3s",    "-1..2h",      "24:00",     "03:60",
        "03:1", "03:10pm", "03:10+", "2026-02-30", "26-03-01", "2026-03-01T", "01/03/2026"};
    Instant now = 0;
    ck_assert(instant_from_iso("2026-03-02T03:20:00.000000Z", &now));
    Moment moment;
    Buffer error = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(moment_parse(cases[i][0], &moment, &error), "%s", cases[i][0]);
        Label read = instant_to_iso(moment_resolve(moment, now));
        ck_assert_str_eq(read.text, cases[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_msg(!moment_parse(wrong[i], &moment, &error), "%s", wrong[i]);
    buffer_free(&error);
}

START_TEST(mutes_match_by_kind_and_pattern)
{
    Policy policy = policy_standard();
    Buffer error = {0};
    ck_assert(policy_add_mutes(&policy, "SLOW_DRAIN", " export-* ,, a[1]", &error));
    ck_assert(policy_add_mutes(&policy, "all", "lab", &error));
    ck_assert(policy_mutes(&policy, "slow_drain", "export-eu"));
    ck_assert(policy_mutes(&policy, "slow_drain", "a[1]"));
    ck_assert(policy_mutes(&policy, "starved", "lab"));
    ck_assert(!policy_mutes(&policy, "starved", "export-eu"));
    policy_free(&policy);
}

START_TEST(a_style_has_a_colour_for_each_kind_of_terminal)
{
    Theme theme = {0};
    Buffer error = {0};
    ck_assert(ini_text_parse("[roles]\ntext = 250 on 233\nok = bold 46\nwarning = 208/yellow\n", "",
                             theme_visit, &theme, &error));
    Style ok = theme_style(&theme, ROLE_OK, false);
    ck_assert_int_eq(ok.flags, 1 << STYLE_BOLD);
    ck_assert_int_eq(ok.foreground.of_256, 46);
    ck_assert_int_eq(ok.foreground.of_8, 2);
    ck_assert_int_eq(ok.background.of_256, 233);
    ck_assert_int_eq(ok.background.of_8, 0);
    ck_assert_int_eq(theme_style(&theme, ROLE_WARNING, false).foreground.of_8, 3);
}

START_TEST(no_built_in_theme_hides_text_in_its_background)
{
    Themes themes;
    ck_assert(themes_load(&themes, "default", &(Buffer){0}));
    for (size_t i = 0; i < themes.count; i++) {
        for (int look = 0; look < 2 * ROLE_COUNT; look++) {
            Style style = theme_style(&themes.items[i], (Role)(look / 2), look % 2);
            ck_assert_msg(style.foreground.of_8 == TERMINAL_COLOUR ||
                              (style.foreground.of_8 != style.background.of_8 &&
                               style.foreground.of_256 != style.background.of_256),
                          "%s, role %d, cursor %d", themes.items[i].name, look / 2, look % 2);
        }
    }
}

START_TEST(a_pasted_control_sequence_is_no_key)
{
    static const char typed[] =
        "\033['R\033[<A\x9b B\033[1;2;3;4;5;6;7;8;9;1;2;3;4;5;6;7;8;9Cě j\033[B";
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], typed, strlen(typed)), strlen(typed));
    close(ends[1]);
    Keyboard *keyboard = keyboard_new("xterm-256color");
    Buffer names = {0};
    while (keyboard_read(keyboard, ends[0]))
        for (Key key; keyboard_next(keyboard, &key);)
            buffer_add(&names, key.name.text);
    ck_assert_str_eq(buffer_text(&names), "ěSpacejDown");
    buffer_free(&names);
    keyboard_free(keyboard);
    close(ends[0]);
}

static void mentions(const char *path, Label text)
{
    Buffer page = read_source_file(path);
    Buffer plain = {0};
    for (const char *at = buffer_text(&page); *at; at++)
        if (strncmp(at, "\\&", 2) == 0)
            at++;
        else
            buffer_append(&plain, at, 1);
    ck_assert_msg(strstr(buffer_text(&plain), text.text), "%s lacks %s", path, text.text);
    buffer_free(&page);
    buffer_free(&plain);
}

START_TEST(the_docs_name_every_key_view_finding_and_threshold)
{
    for (const Action *action = actions; action->keys; action++)
        mentions(
            "doc/taskq-top.1",
            label_printf(".It Ic %s\n", action->shown_keys ? action->shown_keys : action->keys));
    for (size_t view = 0; view < VIEW_COUNT; view++)
        mentions("doc/taskq-top.1", label_printf(" No %s\n", all_views[view]->name));
    for (size_t kind = 0; kind < RULE_COUNT; kind++)
        mentions("doc/findings.md", label_printf("### %s\n", rules[kind]->name));
    for (size_t i = 0; threshold_at(i); i++)
        mentions("doc/configuration.md",
                 label_printf("`%s` | %g |", threshold_at(i)->name, threshold_at(i)->standard));
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_dsn_replaces_the_target_and_a_name_changes_its_database);
    tcase_add_test(tests, a_value_loses_its_comment_quotes_and_blanks);
    tcase_add_test(tests, a_heading_may_hold_a_pattern_in_brackets);
    tcase_add_test(tests, a_time_is_read_as_people_write_it);
    tcase_add_test(tests, mutes_match_by_kind_and_pattern);
    tcase_add_test(tests, a_style_has_a_colour_for_each_kind_of_terminal);
    tcase_add_test(tests, no_built_in_theme_hides_text_in_its_background);
    tcase_add_test(tests, a_pasted_control_sequence_is_no_key);
    tcase_add_test(tests, the_docs_name_every_key_view_finding_and_threshold);
}
