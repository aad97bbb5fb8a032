/* Screens drawn from a fixed snapshot. UPDATE_SCREENS=1 rewrites the files in screens/. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/format.h"
#include "showcase.h"
#include "ui/actions.h"
#include "ui/draw.h"

typedef struct {
    const char *name;
    int width;
    int height;
    const char *keys;
    bool wall;
    bool ascii;
    double age_s;
    Trouble trouble;
} Scene;

static const Scene SCENES[] = {
    {"overview", 80, 24},
    {"overview_ascii", 80, 24, .ascii = true},
    {"overview_tiled", 200, 50},
    {"overview_tiny", 40, 8},
    {"wait", 80, 24, "1"},
    {"balance", 80, 24, "2"},
    {"actors", 80, 24, "2 a"},
    {"provisioning", 80, 24, "3"},
    {"drain", 80, 24, "4"},
    {"cron", 80, 24, "5"},
    {"workers", 120, 24, "6"},
    {"failures", 80, 24, "7 f"},
    {"events", 80, 24, "8"},
    {"findings", 120, 24, "9"},
    {"queue", 80, 24, "2 / i m a g Enter Enter"},
    {"queue_wide", 200, 50, "2 / i m a g Enter Enter"},
    {"worker", 80, 24, "2 / i m a g Enter Enter Enter"},
    {"help", 80, 40, "4 ?"},
    {"other_window", 80, 8, "w"},
    {"stale", 80, 12, .age_s = 7},
    {"wall", 200, 50, .wall = true},
    {"wall_disconnected", 100, 30, .wall = true, .age_s = 75, .trouble = TROUBLE_UNREACHABLE},
};

static Board *open_board(const Scene *scene)
{
    static Themes themes;
    themes_load(&themes, "default", &(Buffer){0});
    Board *board = board_new(&(Preferences){.view = &overview_view,
                                            .interval_s = 2,
                                            .wall = scene->wall,
                                            .ascii = scene->ascii,
                                            .themes = &themes},
                             scene->age_s);
    board->latest = (News){.refreshes = 1,
                           .snapshots = {showcase_snapshot()},
                           .cost_s = 0.012,
                           .interval_s = 2,
                           .trouble = scene->trouble,
                           .cause = "Connection refused"};
    board_adopt_news(board);
    return board;
}

static Buffer draw(Board *board, int width, int height)
{
    Canvas canvas = {0};
    canvas_clear(&canvas, width, height, board->preferences.ascii);
    draw_board(&canvas, board);
    Buffer text = {0};
    canvas_to_text(&canvas, &text);
    canvas_free(&canvas);
    return text;
}

/* Presses the first of the keys, and returns the others. */
static const char *press_first(Board *board, const char *keys)
{
    int length = (int)strcspn(keys, " ");
    Key key = {.name = label_printf("%.*s", length, keys),
               .x = (int)random_below(100),
               .y = (int)random_below(30)};
    key.text = length == 1 ? key.name : key.text;
    board_press(board, &key);
    return keys + length + (keys[length] != '\0');
}

static Board *play(const Scene *scene)
{
    Board *board = open_board(scene);
    for (const char *keys = scene->keys; keys && *keys;)
        keys = press_first(board, keys);
    return board;
}

START_TEST(the_screen_is_as_on_file)
{
    const Scene *scene = &SCENES[_i];
    Board *board = play(scene);
    Buffer screen = draw(board, scene->width, scene->height);
    Label path = label_printf("tests/unit/screens/%s.txt", scene->name);
    FILE *update = getenv("UPDATE_SCREENS") ? fopen(path.text, "w") : NULL;
    if (update) {
        fputs(buffer_text(&screen), update);
        fclose(update);
    }
    Buffer want = read_source_file(path.text);
    bool same = strcmp(buffer_text(&screen), buffer_text(&want)) == 0;
    if (!same)
        fputs(buffer_text(&screen), stderr);
    ck_assert_msg(same, "differs from %s", path.text);
    buffer_free(&screen);
    buffer_free(&want);
    board_free(board);
}

static bool overlap(Rect a, Rect b)
{
    return MAX(a.x, b.x) < MIN(a.x + a.width, b.x + b.width) &&
           MAX(a.y, b.y) < MIN(a.y + a.height, b.y + b.height);
}

/* The canvas clips, so a fault of layout shows only in where things were meant to go. */
static const char *fault_of(Page *page, const Pane *pane, int width, int height)
{
    Rect area = pane->area;
    if (area.x < 0 || area.y < 1 || area.x + area.width > width || area.y + area.height > height)
        return "a pane leaves the screen";
    for (const Pane *other = page->panes.items; other < pane; other++)
        if (other->is_shown && overlap(area, other->area))
            return "panes overlap";
    for (size_t i = 1; pane->rows_area.height > 0 && i < pane->placed.count; i++)
        if (pane->placed.items[i].x + pane->placed.items[i].width > area.width)
            return "a column leaves its pane";
    return NULL;
}

static void check_screen(Board *board, int width, int height)
{
    Buffer screen = draw(board, width, height);
    const char *status = status_word(board_status(board));
    if (width >= (int)strlen(status) &&
        !memmem(screen.bytes, strcspn(screen.bytes, "\n"), status, strlen(status)))
        ck_abort_msg("no status at %dx%d", width, height);
    buffer_free(&screen);
    if (!board_snapshot(board) || board->mode == MODE_HELP || board->mode == MODE_MESSAGE)
        return;
    EACH_PANE (pane, board_page(board))
        if (pane->is_shown && fault_of(board_page(board), pane, width, height))
            ck_abort_msg("%s at %dx%d", fault_of(board_page(board), pane, width, height), width,
                         height);
}

START_TEST(every_screen_is_safe_at_any_size)
{
    for (const Scene *scene = SCENES; scene < SCENES + COUNT_OF(SCENES); scene++) {
        Board *board = play(scene);
        for (int width = 1; width <= 220; width += width < 10 ? 1 : 1 + (int)random_below(30))
            for (int height = 1; height <= 60;
                 height += height < 10 ? 1 : 1 + (int)random_below(20))
                check_screen(board, width, height);
        board_free(board);
    }
}

START_TEST(random_keys_leave_a_sound_screen)
{
    const char *keys =
        "0 1 2 3 4 5 6 7 8 9 Tab Up Down j j PgUp PgDn Home End Left Right f F Enter "
        "Enter Enter Esc Esc a < > I / ! m Space + - t ? é Backspace Click WheelUp ";
    Board *board = open_board(&SCENES[0]);
    for (int round = 0; round < 4000; round++) {
        const char *key = keys + random_below(strlen(keys));
        while (key > keys && key[-1] != ' ')
            key--;
        press_first(board, key);
        if (round % 3 == 0)
            check_screen(board, 1 + (int)random_below(200), 1 + (int)random_below(50));
    }
    board_free(board);
}

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, the_screen_is_as_on_file, 0, COUNT_OF(SCENES));
    tcase_add_test(tests, every_screen_is_safe_at_any_size);
    tcase_add_test(tests, random_keys_leave_a_sound_screen);
}
