/* A wall's overall state, in letters that read from across a room. */
#include "ui/widgets/widgets.h"

enum { LETTER_HEIGHT = 5, LARGE_LETTERS_FROM_HEIGHT = 20, MARGINS_FROM_HEIGHT = 40 };

/* Only the letters of the words that a banner can say. */
static const char *const LETTERS['Z' + 1][LETTER_HEIGHT] = {
    ['A'] = {" ## ", "#  #", "####", "#  #", "#  #"},
    ['C'] = {" ###", "#   ", "#   ", "#   ", " ###"},
    ['D'] = {"### ", "#  #", "#  #", "#  #", "### "},
    ['E'] = {"####", "#   ", "### ", "#   ", "####"},
    ['G'] = {" ###", "#   ", "# ##", "#  #", " ###"},
    ['I'] = {"###", " # ", " # ", " # ", "###"},
    ['K'] = {"#  #", "# # ", "##  ", "# # ", "#  #"},
    ['L'] = {"#   ", "#   ", "#   ", "#   ", "####"},
    ['N'] = {"#   #", "##  #", "# # #", "#  ##", "#   #"},
    ['O'] = {" ## ", "#  #", "#  #", "#  #", " ## "},
    ['P'] = {"### ", "#  #", "### ", "#   ", "#   "},
    ['R'] = {"### ", "#  #", "### ", "# # ", "#  #"},
    ['S'] = {" ###", "#   ", " ## ", "   #", "### "},
    ['T'] = {"#####", "  #  ", "  #  ", "  #  ", "  #  "},
    ['U'] = {"#  #", "#  #", "#  #", "#  #", " ## "},
    ['W'] = {"#   #", "#   #", "# # #", "## ##", "#   #"},
};

typedef struct {
    const char *word;
    Role role;
    Buffer caption;
} Banner;

/* Whatever keeps the numbers from being current outranks what they say. */
static Banner banner_of(const Board *board)
{
    Status status = board_status(board);
    Banner banner = {.word = status_word(status), .role = ROLE_WARNING_BANNER};
    if (status == STATUS_STALE || status == STATUS_DISCONNECTED) {
        banner.role = ROLE_CRITICAL_BANNER;
        if (board->shown.refreshes > 0)
            buffer_printf(&banner.caption, "the numbers below are %s old",
                          board_age_text(board).text);
        return banner;
    }
    if (!board_snapshot(board)) {
        banner.word = status_word(status == STATUS_PAUSED ? status : STATUS_LOADING);
        return banner;
    }
    Health health = board_health(board);
    health_describe(&health, &banner.caption);
    if (status == STATUS_PAUSED || (status == STATUS_LOADING && health.worst != SEVERITY_CRITICAL))
        return banner;
    banner.word = health_word(&health);
    if (health.worst == SEVERITY_CRITICAL)
        banner.role = ROLE_CRITICAL_BANNER;
    else if (health.worst < SEVERITY_WARNING && !health.doubt)
        banner.role = ROLE_OK_BANNER;
    return banner;
}

static void spell_line(Buffer *out, const Canvas *canvas, const char *word, int line, int scale)
{
    buffer_truncate(out, 0);
    for (const char *letter = word; *letter; letter++) {
        buffer_repeat(out, " ", letter > word ? scale : 0);
        for (const char *dot = LETTERS[(int)*letter][line]; *dot; dot++)
            buffer_repeat(out, *dot == ' ' ? " " : canvas_pick(canvas, "█", "#"), scale);
    }
}

static void write_centred(Canvas *canvas, Rect line, Role role, const char *text)
{
    canvas_set_role(canvas, line, role);
    Pen pen = pen_on(canvas, line, 0);
    pen_skip(&pen, (line.width - canvas_measure(canvas, text)) / 2);
    pen_write(&pen, role, text);
}

void draw_banner(Canvas *canvas, Rect *area, const Board *board)
{
    Banner banner = banner_of(board);
    Buffer text = {0};
    spell_line(&text, canvas, banner.word, 0, 1);
    int scale = MIN(area->width / canvas_measure(canvas, buffer_text(&text)), 2);
    int margin = canvas->height >= MARGINS_FROM_HEIGHT;
    if (scale > 0 && canvas->height >= LARGE_LETTERS_FROM_HEIGHT) {
        canvas_set_role(canvas, rect_take_top(area, margin), banner.role);
        for (int line = 0; line < LETTER_HEIGHT; line++) {
            spell_line(&text, canvas, banner.word, line, scale);
            write_centred(canvas, rect_take_top(area, 1), banner.role, buffer_text(&text));
        }
        canvas_set_role(canvas, rect_take_top(area, margin), banner.role);
    }
    buffer_replace(&text, "%s%s%s", banner.word, banner.caption.size ? ": " : "",
                   buffer_text(&banner.caption));
    write_centred(canvas, rect_take_top(area, 1), banner.role, buffer_text(&text));
    buffer_free(&text);
    buffer_free(&banner.caption);
}
