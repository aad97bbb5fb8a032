/* A wall's overall state, in letters that read from across a room. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"
#include "ui/widgets/letters.h"

enum { LARGE_LETTERS_FROM_HEIGHT = 20, MARGINS_FROM_HEIGHT = 40, MOST_TEXT_LINES = 3 };

typedef struct {
    const char *word;
    Role role;
    Buffer caption;
    const FindingRow *fault; /* the one to name, or NULL */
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
    if (status == STATUS_PAUSED || status == STATUS_PAST ||
        (status == STATUS_LOADING && health.worst != SEVERITY_CRITICAL))
        return banner;
    banner.word = health_word(&health);
    banner.fault = health.worst > SEVERITY_INFO ? health.first : NULL;
    if (health.worst == SEVERITY_CRITICAL)
        banner.role = ROLE_CRITICAL_BANNER;
    else if (health.worst < SEVERITY_WARNING && !health.doubt)
        banner.role = ROLE_OK_BANNER;
    return banner;
}

/* "exports: cap 2 passes 3.9/s of 8.1/s; clears in 8m" */
static void describe_fault(Buffer *out, const Snapshot *snapshot, const FindingRow *finding)
{
    const CapacityRow *queue = snapshot_find(snapshot, TABLE_CAPACITY, finding->row.queue);
    Outlook outlook = queue ? outlook_named(queue->outlook) : OUTLOOK_CLEAR;
    Label when = {""};
    if (outlook == OUTLOOK_DRAINING)
        when = label_printf("; clears in %s", format_duration(queue->clears_in_s).text);
    else if (outlook != OUTLOOK_CLEAR)
        when = label_printf("; %s", outlook == OUTLOOK_UNKNOWN ? "when it clears is unknown"
                                                               : "not clearing");
    buffer_replace(out, "%s: %s%s", finding->subject, finding->evidence, when.text);
}

/* How large the text can be spelled; 0 if not at all. */
static int scale_of(const char *text, int width)
{
    Buffer line = {0};
    bool is_spelled = letters_spell(&line, text, 0, 1, "#") && line.size > 0;
    int scale = is_spelled ? MIN(width / (int)line.size, 2) : 0;
    buffer_free(&line);
    return scale;
}

/* The most that fits of: what is wrong and where, what is wrong, and how bad it is. */
static void choose_headline(Buffer *out, const Banner *banner, int width)
{
    const char *mark = banner->fault ? banner->fault->row.mark : NULL;
    if (mark)
        buffer_printf(out, "%s %s", banner->fault->subject, mark);
    if (mark && scale_of(buffer_text(out), width) == 0)
        buffer_replace(out, "%s", mark);
    if (scale_of(buffer_text(out), width) == 0)
        buffer_replace(out, "%s", banner->word);
}

static void write_centred(Canvas *canvas, Rect line, Role role, const char *text)
{
    canvas_set_role(canvas, line, role);
    Pen pen = pen_on(canvas, line, 0);
    pen_skip(&pen, (line.width - canvas_measure(canvas, text)) / 2);
    pen_write(&pen, role, text);
}

/* A text that is too long for one line goes on in the next. */
static void write_sentence(Canvas *canvas, Rect *area, Role role, const char *text)
{
    Buffer line = {0};
    for (int left = CLAMP(canvas->height / 8, 1, MOST_TEXT_LINES); left > 0 && *text; left--) {
        size_t length =
            left > 1 ? text_line_length(text, MAX(area->width, 1), canvas->ascii) : strlen(text);
        buffer_truncate(&line, 0);
        buffer_append(&line, text, length - (text[length - 1] == ' '));
        write_centred(canvas, rect_take_top(area, 1), role, buffer_text(&line));
        text += length;
    }
    buffer_free(&line);
}

void draw_banner(Canvas *canvas, Rect *area, const Board *board)
{
    Banner banner = banner_of(board);
    Buffer text = {0};
    Buffer headline = {0};
    choose_headline(&headline, &banner, area->width);
    int scale = scale_of(buffer_text(&headline), area->width);
    int margin = canvas->height >= MARGINS_FROM_HEIGHT;
    if (scale > 0 && canvas->height >= LARGE_LETTERS_FROM_HEIGHT) {
        canvas_set_role(canvas, rect_take_top(area, margin), banner.role);
        for (int line = 0; line < LETTER_HEIGHT; line++) {
            letters_spell(&text, buffer_text(&headline), line, scale,
                          canvas_pick(canvas, "█", "#"));
            write_centred(canvas, rect_take_top(area, 1), banner.role, buffer_text(&text));
        }
        canvas_set_role(canvas, rect_take_top(area, margin), banner.role);
    }
    bool is_named = board_has_siblings(board);
    buffer_replace(&text, "%s%s%s%s%s", is_named ? board->name : "", is_named ? " is " : "",
                   banner.word, banner.caption.size ? ": " : "", buffer_text(&banner.caption));
    write_sentence(canvas, area, banner.role, buffer_text(&text));
    if (banner.fault) {
        describe_fault(&text, board_snapshot(board), banner.fault);
        write_sentence(canvas, area, banner.role, buffer_text(&text));
    }
    buffer_free(&headline);
    buffer_free(&text);
    buffer_free(&banner.caption);
}
