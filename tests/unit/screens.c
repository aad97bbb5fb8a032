/* Screens drawn from a fixed snapshot. UPDATE_SCREENS=1 rewrites the files in screens/. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/format.h"
#include "fleet.h"
#include "showcase.h"
#include "ui/actions.h"
#include "ui/boards.h"
#include "ui/draw.h"
#include "views/plot.h"

typedef struct {
    const char *name;
    int width;
    int height;
    const char *keys;
    bool wall;
    bool fleets;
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
    {"capacity", 80, 24, "/ e x p Enter c"},
    {"capacity_what_if", 80, 24, "/ e x p Enter c } } } }"},
    {"capacity_wide", 200, 50, "c"},
    {"finding", 80, 24, "9 / e x p o r t Enter Enter"},
    {"finding_wide", 200, 50, "9 / e x p o r t Enter Enter"},
    {"timeline", 80, 24, "T T"},
    {"timeline_ascii", 80, 24, ": e x p o r t s Enter T N", .ascii = true},
    {"timeline_zoomed", 80, 24, ": m a i l Enter T H z z"},
    {"timeline_of_finding", 80, 24, "9 / e x p o r t Enter T"},
    {"timeline_wide", 200, 50, ": i m a Enter T h h"},
    {"actor", 80, 24, ": c h a r g e Enter"},
    {"goto", 80, 12, ": i Tab"},
    {"jobs", 80, 24, "J J"},
    {"job", 80, 24, "J J Enter"},
    {"past", 80, 24, "[ ,"},
    {"fleets", 80, 24, .fleets = true},
    {"fleet_of_several", 80, 12, "Enter", .fleets = true},
    {"wall_of_fleets", 200, 50, .wall = true, .fleets = true},
    {"wall_medium", 160, 45, .wall = true},
    {"wall_narrow", 50, 24, .wall = true},
    {"wall_small", 80, 24, .wall = true},
    {"help", 80, 40, "4 ?"},
    {"other_window", 80, 8, "w"},
    {"stale", 80, 12, .age_s = 7},
    {"wall", 200, 50, .wall = true},
    {"wall_disconnected", 100, 30, .wall = true, .age_s = 75, .trouble = TROUBLE_UNREACHABLE},
};

static void add_fleet(Boards *boards, const char *name, Snapshot *snapshot, Trouble trouble)
{
    Board *board = boards_add(boards, name, &boards->list->preferences);
    board->latest = (SourceState){.refreshes = snapshot != NULL,
                                  .snapshots = {snapshot},
                                  .cost_s = 0.012,
                                  .interval_s = 2,
                                  .trouble = trouble,
                                  .cause = "Connection refused"};
    boards_adopt_state(boards, board);
}

static Boards *open_boards(const Scene *scene)
{
    static Themes themes;
    themes_load(&themes, "default", &(Buffer){0});
    Boards *boards = boards_new(&(Preferences){.view = &overview_view,
                                               .interval_s = 2,
                                               .wall = scene->wall,
                                               .ascii = scene->ascii,
                                               .admin_url = "https://taskq.example/",
                                               .themes = &themes},
                                scene->age_s);
    add_fleet(boards, "prod", showcase_snapshot(0), scene->trouble);
    if (scene->fleets) {
        add_fleet(boards, "eu", healthy_snapshot(), TROUBLE_NONE);
        add_fleet(boards, "staging", NULL, TROUBLE_UNREACHABLE);
    }
    boards_tick(boards, scene->age_s);
    return boards;
}

static void answer(Lookup *lookup, const Request *request, Snapshot *snapshot)
{
    snapshot_release(lookup->snapshot);
    *lookup = (Lookup){.serial = request->serial, .snapshot = snapshot};
}

/* In place of a source. The screens' tests in tests/screen have the real one. */
static void answer_requests(Boards *boards)
{
    Board *board = boards->current;
    EACH (const Request, request, board->demands.requests.list) {
        if (request->kind == REQUEST_JOBS || request->kind == REQUEST_JOB)
            answer(request->kind == REQUEST_JOB ? &board->latest.job : &board->latest.jobs, request,
                   showcase_jobs(request->kind == REQUEST_JOB));
        if (request->kind == REQUEST_PAST)
            answer(&board->latest.past, request,
                   showcase_snapshot(seconds_between(FLEET_NOW, request->at.amount)));
    }
    bool has_update = board->demands.requests.list.count > 0 && board != boards->list;
    requests_free(&board->demands.requests);
    if (has_update)
        boards_adopt_state(boards, board);
}

static Buffer draw(Boards *boards, int width, int height)
{
    boards_tick(boards, boards->list->now);
    Board *board = boards->current;
    Canvas canvas = {0};
    canvas_clear(&canvas, width, height, board->preferences.ascii);
    draw_board(&canvas, board);
    Buffer text = {0};
    canvas_to_text(&canvas, &text);
    canvas_free(&canvas);
    return text;
}

/* Presses the first of the keys, and returns the others. */
static const char *press_first(Boards *boards, const char *keys)
{
    int length = (int)strcspn(keys, " ");
    Key key = {.name = label_printf("%.*s", length, keys),
               .x = (int)random_below(100),
               .y = (int)random_below(30)};
    key.text = length == 1 ? key.name : key.text;
    key.pasted = strcmp(key.name.text, "Paste") == 0 ? " \xffq\t " : NULL;
    board_press(boards->current, &key);
    answer_requests(boards);
    return keys + length + (keys[length] != '\0');
}

static Boards *play(const Scene *scene)
{
    Boards *boards = open_boards(scene);
    for (const char *keys = scene->keys; keys && *keys;)
        keys = press_first(boards, keys);
    return boards;
}

START_TEST(the_screen_is_as_on_file)
{
    const Scene *scene = &SCENES[_i];
    Boards *boards = play(scene);
    Buffer screen = draw(boards, scene->width, scene->height);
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
    boards_free(boards);
}

static void squeeze_spaces(Buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++)
        if (!strchr(" \n", text->bytes[i]))
            text->bytes[kept++] = text->bytes[i];
    buffer_truncate(text, kept);
}

START_TEST(a_lone_finding_is_shown_whole)
{
    Fleet hung = {.actors = {{"charge_a_customers_card", .cap = 2}},
                  .workers = {{2}},
                  .jobs = {{SUCCEEDED, 99, 900, .run = 1, .actor = "charge_a_customers_card"},
                           {RUNNING, 2, 800, .actor = "charge_a_customers_card"},
                           {PENDING, 12000, 700, .actor = "charge_a_customers_card"}}};
    Boards *boards = open_boards(&(Scene){0});
    Board *board = boards->current;
    snapshot_release(board->latest.snapshots[0]);
    board->latest.snapshots[0] = fleet_snapshot(&hung, NULL, NULL);
    board->latest.refreshes++;
    boards_adopt_state(boards, board);
    const FindingRow *first =
        (const FindingRow *)board_snapshot(board)->tables[TABLE_FINDINGS].rows.items[0];
    Buffer want = {0};
    buffer_printf(&want, "%s → %s", first->evidence, first->action);
    squeeze_spaces(&want);
    for (int width = 76; width <= 240; width++) {
        Buffer screen = draw(boards, width, 24);
        squeeze_spaces(&screen);
        ck_assert_msg(strstr(screen.bytes, want.bytes), "it is cut at %d columns", width);
        buffer_free(&screen);
    }
    buffer_free(&want);
    boards_free(boards);
}

START_TEST(a_large_wall_shows_every_marked_row)
{
    Boards *boards = open_boards(&(Scene){.wall = true});
    for (int turn = 0; turn < 6; turn++) {
        boards_tick(boards, 11.0 * turn);
        Buffer screen = draw(boards, 160, 45);
        const char *marked[] = {"widgets   OVERPROV", "ticker  RUNAWAY", "images    SLOW",
                                "images    STARVED", "WARN images"};
        for (size_t i = 0; i < COUNT_OF(marked); i++)
            ck_assert_msg(strstr(screen.bytes, marked[i]), "turn %d lacks %s", turn, marked[i]);
        buffer_free(&screen);
    }
    boards_free(boards);
}

START_TEST(a_wall_drops_the_scale_of_a_peak_that_is_over)
{
    float due[60];
    Plot plot = {.width = COUNT_OF(due)};
    for (size_t i = 0; i < COUNT_OF(due); i++)
        due[i] = 20;
    for (size_t i = 10; i < 20; i++)
        due[i] = 500.0F * (float)(20 - i);
    ck_assert_float_eq(plot_present_peak(&plot, due), 20);
    due[58] = 3000; /* too recent to be over */
    ck_assert_float_eq(plot_present_peak(&plot, due), 5000);
    due[58] = 900;
    ck_assert_float_eq(plot_present_peak(&plot, due), 1000);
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

static void check_screen(Boards *boards, int width, int height)
{
    Buffer screen = draw(boards, width, height);
    Board *board = boards->current;
    const char *status = status_word(board_status(board));
    if (board != boards->list && width >= (int)strlen(status) &&
        !memmem(screen.bytes, strcspn(screen.bytes, "\n"), status, strlen(status)))
        ck_abort_msg("no status at %dx%d", width, height);
    buffer_free(&screen);
    if (!board_snapshot(board) ||
        (board_page(board)->kind->about && !page_subject(board_page(board))) ||
        board->mode == MODE_HELP || board->mode == MODE_MESSAGE)
        return;
    EACH_PANE (pane, board_page(board))
        if (pane->is_shown && fault_of(board_page(board), pane, width, height))
            ck_abort_msg("%s at %dx%d", fault_of(board_page(board), pane, width, height), width,
                         height);
}

START_TEST(every_screen_is_safe_at_any_size)
{
    for (const Scene *scene = SCENES; scene < SCENES + COUNT_OF(SCENES); scene++) {
        Boards *boards = play(scene);
        for (int width = 1; width <= 220; width += width < 10 ? 1 : 1 + (int)random_below(30))
            for (int height = 1; height <= 60;
                 height += height < 10 ? 1 : 1 + (int)random_below(20))
                check_screen(boards, width, height);
        boards_free(boards);
    }
}

START_TEST(random_keys_leave_a_sound_screen)
{
    const char *keys =
        "0 1 2 3 4 5 6 7 8 9 Tab Up Down j j PgUp PgDn Home End Left Right f F Enter "
        "Enter Enter Esc Esc a < > I / ! m Space + - t ? é Backspace Click WheelUp "
        "c J T : y ( ) { } R x v n N z Z o H , . [ ] w W Paste ";
    Boards *boards = open_boards(&(Scene){.fleets = _i});
    for (int round = 0; round < 4000; round++) {
        const char *key = keys + random_below(strlen(keys));
        while (key > keys && key[-1] != ' ')
            key--;
        press_first(boards, key);
        if (round % 3 == 0)
            check_screen(boards, 1 + (int)random_below(200), 1 + (int)random_below(50));
    }
    boards_free(boards);
}

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, the_screen_is_as_on_file, 0, COUNT_OF(SCENES));
    tcase_add_test(tests, a_lone_finding_is_shown_whole);
    tcase_add_test(tests, a_large_wall_shows_every_marked_row);
    tcase_add_test(tests, a_wall_drops_the_scale_of_a_peak_that_is_over);
    tcase_add_test(slow_tests(), every_screen_is_safe_at_any_size);
    tcase_add_loop_test(slow_tests(), random_keys_leave_a_sound_screen, 0, 2);
}
