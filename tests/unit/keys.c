/* What the terminal's bytes come to, and what keys do that no screen on file shows. */
#include "unit.h"

#include <string.h>
#include <unistd.h>

#include "fleet.h"
#include "showcase.h"
#include "ui/actions.h"

/* The names of the keys, with each paste's text, as the bytes arrive in pieces of random size. */
static Buffer keys_of(const Buffer *bytes)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    Keyboard *keyboard = keyboard_new("xterm-256color");
    Buffer keys = {0};
    for (size_t sent = 0, size; sent < bytes->size; sent += size) {
        /* A pause within the opening bracket would make an Esc of its first byte. */
        size = sent == 0 ? strlen("a\033[200~") : 1 + random_below(MIN(bytes->size - sent, 40));
        ck_assert_int_eq(write(ends[1], bytes->bytes + sent, size), size);
        ck_assert(keyboard_read(keyboard, ends[0]));
        for (Key key; keyboard_next(keyboard, &key);)
            buffer_printf(&keys, "%s(%s)", key.name.text, key.pasted ? key.pasted : "");
    }
    keyboard_free(keyboard);
    close(ends[0]);
    close(ends[1]);
    return keys;
}

START_TEST(no_byte_of_a_paste_is_a_key)
{
    static const char *const pieces[] = {"q",         "\r",     "\033", "\033[", "\033[201",
                                         "\033[200~", "\033[A", "\003", "\x9b",  "é"};
    for (int round = 0; round < 200; round++) {
        Buffer bytes = {0};
        buffer_add(&bytes, "a\033[200~first line\n");
        for (size_t i = random_below(60); i > 0; i--)
            buffer_add(&bytes, pieces[random_below(COUNT_OF(pieces))]);
        buffer_add(&bytes, "\033[201~b");
        Buffer keys = keys_of(&bytes);
        ck_assert_str_eq(buffer_text(&keys), "a()Paste(first line)b()");
        buffer_free(&keys);
        buffer_free(&bytes);
    }
}

static void press(Board *board, const char *name)
{
    Key key = {0};
    strncpy(key.name.text, name, sizeof key.name.text - 1);
    board_press(board, &key);
}

static Board *open_board(const View *view, Snapshot *snapshot)
{
    static const Themes themes = {0};
    Board *board = board_new(&(Preferences){.view = view, .themes = &themes}, 0);
    board->latest = (SourceState){.refreshes = 1, .snapshots = {snapshot}};
    board_adopt_state(board);
    return board;
}

START_TEST(a_copied_name_cannot_end_a_line)
{
    static const Fleet fleet = {.jobs = {{PENDING, .queue = "q\nrm -r ~\033[2J"}}};
    Board *board = open_board(&overview_view, fleet_snapshot(&fleet, NULL, NULL));
    press(board, "y");
    ck_assert_str_eq(buffer_text(&board->demands.copy), "q\\x0arm -r ~\\x1b[2J");
    board_free(board);
}

START_TEST(an_answer_to_an_earlier_request_is_not_shown)
{
    Board *board = open_board(&jobs_view, showcase_snapshot(0));
    unsigned first = ARRAY_LAST(board->demands.requests.list)->serial;
    press(board, "v");
    const Request *second = ARRAY_LAST(board->demands.requests.list);
    ck_assert_int_eq(second->jobs.state, JOBS_RUNNING);
    board->latest.jobs = (Lookup){.serial = first, .snapshot = showcase_jobs(false)};
    board_adopt_state(board);
    ck_assert_ptr_null(pane_row(page_pane(board_listed_page(board))));
    board->latest.jobs.serial = second->serial;
    board_adopt_state(board);
    ck_assert_ptr_nonnull(pane_row(page_pane(board_listed_page(board))));
    board_free(board);
}

START_TEST(a_password_is_asked_for_again_and_pasted_whole)
{
    Board *board = open_board(&overview_view, showcase_snapshot(0));
    for (unsigned ask = 1; ask <= 2; ask++) {
        board->latest.trouble = TROUBLE_NEEDS_PASSWORD;
        board->latest.password_asks = ask;
        board_adopt_state(board);
        ck_assert_int_eq(board_status(board), STATUS_DISCONNECTED);
        board_press(board, &(Key){.name = {"Paste"}, .pasted = " s3 cret "});
        press(board, "Enter");
        const Request *sent = ARRAY_LAST(board->demands.requests.list);
        ck_assert_int_eq(sent->kind, REQUEST_PASSWORD);
        ck_assert_str_eq(sent->text, " s3 cret ");
        board_adopt_state(board);
        ck_assert_int_eq(board->mode, MODE_BROWSE);
    }
    board_free(board);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, no_byte_of_a_paste_is_a_key);
    tcase_add_test(tests, a_copied_name_cannot_end_a_line);
    tcase_add_test(tests, an_answer_to_an_earlier_request_is_not_shown);
    tcase_add_test(tests, a_password_is_asked_for_again_and_pasted_whole);
}
