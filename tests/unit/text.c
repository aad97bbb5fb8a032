#include "unit.h"

#include <string.h>

#include "base/text.h"

static void fits_as(const char *text, int columns, bool ascii, const char *want)
{
    Buffer out = {0};
    text_fit(&out, text, columns, ascii);
    ck_assert_str_eq(buffer_text(&out), want);
    buffer_free(&out);
}

START_TEST(what_could_act_is_escaped)
{
    fits_as("a\033[2J\r\n", 40, false, "a\\x1b[2J\\x0d\\x0a");
    fits_as("\xc2\x9b-\xe2\x80\x8f", 40, false, "\\u009b-\\u200f");
    fits_as("\xff-\xc3", 40, false, "\\xff-\\xc3");
    fits_as("%n%s", 40, false, "%n%s");
    fits_as("\xcc\x81", 40, false, "\\u0301");
    fits_as("é日", 40, true, "\\u00e9\\u65e5");
}

START_TEST(long_text_is_cut_between_characters)
{
    fits_as("abcdef", 6, false, "abcdef");
    fits_as("abcdef", 5, false, "abcd…");
    fits_as("abcdef", 5, true, "abcd~");
    fits_as("日本語", 4, false, "日…");
    fits_as("a\033bc", 4, false, "a…");
    fits_as("abc", 0, false, "");
}

static Buffer random_text(void)
{
    static const char *const pieces[] = {"日", "é", "\xcc\x81", "\xe2\x80\x8f", "😀", " ", "ab"};
    Buffer text = {0};
    for (size_t count = random_below(12); count > 0; count--) {
        char byte = (char)(1 + random_below(255));
        if (random_below(2))
            buffer_append(&text, &byte, 1);
        else
            buffer_add(&text, pieces[random_below(COUNT_OF(pieces))]);
    }
    return text;
}

START_TEST(any_bytes_come_out_printable_and_as_wide_as_claimed)
{
    for (int round = 0; round < 5000; round++) {
        Buffer text = random_text();
        Buffer out = {0};
        int columns = (int)random_below(30);
        int width = text_fit(&out, buffer_text(&text), columns, round % 2);
        wchar_t wide[128];
        ck_assert_uint_lt(mbstowcs(wide, buffer_text(&out), COUNT_OF(wide)), COUNT_OF(wide));
        ck_assert_int_eq(wcswidth(wide, COUNT_OF(wide)), width);
        ck_assert_int_le(width, columns);
        buffer_free(&text);
        buffer_free(&out);
    }
}

START_TEST(repair_keeps_valid_text_and_spells_the_rest)
{
    Buffer out = {0};
    text_repair(&out, "é\0\xff\xed\xa0\x80\n", 8);
    ck_assert_str_eq(buffer_text(&out), "é\\x00\\xff\\xed\\xa0\\x80\n");
    buffer_free(&out);
}

START_TEST(a_search_ignores_letter_case)
{
    ck_assert(text_contains_ignoring_case("send_ÉMAILS", "éma"));
    ck_assert(text_contains_ignoring_case("", ""));
    ck_assert(!text_contains_ignoring_case("mail", "mails"));
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, what_could_act_is_escaped);
    tcase_add_test(tests, long_text_is_cut_between_characters);
    tcase_add_test(tests, any_bytes_come_out_printable_and_as_wide_as_claimed);
    tcase_add_test(tests, repair_keeps_valid_text_and_spells_the_rest);
    tcase_add_test(tests, a_search_ignores_letter_case);
}
