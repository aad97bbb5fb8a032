#include "ui/terminal.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1000l"
#define BRACKETED_PASTE_ON "\033[?2004h"
#define BRACKETED_PASTE_OFF "\033[?2004l"

enum { LARGEST_SIDE = 1000 };

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT};

static struct {
    SCREEN *screen;
    FILE *input;
    bool mouse;
    bool has_colours;
    Canvas shown;
    const Theme *theme;
    attr_t attributes[2 * ROLE_COUNT];

    /* For the crash handler, which can call nothing of curses. */
    volatile sig_atomic_t is_taken;
    struct termios modes;
    char reset[256];
    struct sigaction earlier_actions[COUNT_OF(FATAL_SIGNALS)];
} terminal;

static void send_now(const char *text)
{
    if (write(STDOUT_FILENO, text, strlen(text)) < 0)
        return; /* the terminal is gone, which reading it will tell */
}

static void put_back(void)
{
    if (!terminal.is_taken)
        return;
    terminal.is_taken = false;
    send_now(terminal.reset);
    tcflush(STDOUT_FILENO, TCIFLUSH);
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
}

static void on_crash(int number)
{
    put_back();
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &terminal.earlier_actions[i], NULL);
    raise(number);
}

/* Without its padding, such as $<2>, which only curses can send. */
static void add_capability(Buffer *out, const char *name)
{
    const char *text = tigetstr(name);
    while (text && *text) {
        bool is_padding = text[0] == '$' && text[1] == '<' && strchr(text, '>');
        buffer_append(out, text, !is_padding);
        text = is_padding ? strchr(text, '>') + 1 : text + 1;
    }
}

static void prepare_for_crash(void)
{
    Buffer reset = {0};
    buffer_add(&reset, BRACKETED_PASTE_OFF);
    buffer_add(&reset, terminal.mouse ? MOUSE_OFF : "");
    static const char *const capabilities[] = {"sgr0", "op", "cnorm", "rmcup"};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        add_capability(&reset, capabilities[i]);
    snprintf(terminal.reset, sizeof terminal.reset, "%s", buffer_text(&reset));
    buffer_free(&reset);
    struct sigaction action = {.sa_handler = on_crash};
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &terminal.earlier_actions[i]);
    atexit(put_back);
}

static const char *start_curses(void)
{
    const char *const types[] = {getenv("TERM"), "xterm-256color", "xterm", "vt100"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] && *types[i] && (terminal.screen = newterm(types[i], stdout, terminal.input)))
            return types[i];
    return NULL;
}

bool terminal_open(bool mouse, TerminalInfo *info, Buffer *error)
{
    terminal.input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.input)
        return fail(error, "no terminal to read keys from (%s); use --once or --batch",
                    strerror(errno));
    tcgetattr(STDOUT_FILENO, &terminal.modes);
    info->input = fileno(terminal.input);
    info->type = start_curses();
    if (!info->type || !tigetstr("cup")) {
        terminal_close();
        return info->type ? fail(error,
                                 "this terminal (TERM=%s) cannot move its cursor; set TERM, "
                                 "or use --once or --batch",
                                 info->type)
                          : fail(error, "no terminfo database is installed; use --once or --batch");
    }
    const char *no_colour = getenv("NO_COLOR");
    terminal.has_colours = info->has_colours = !(no_colour && *no_colour) && has_colors() &&
                                               start_color() == OK && use_default_colors() == OK;
    /* Their fonts lack the block characters, whatever the locale says. */
    info->has_only_ascii = strncmp(info->type, "linux", strlen("linux")) == 0 ||
                           (strncmp(info->type, "vt", 2) == 0 && info->type[2] != 'e');
    terminal.mouse = mouse;
    raw();
    noecho();
    nonl();
    typeahead(-1);
    leaveok(stdscr, TRUE);
    def_prog_mode();
    prepare_for_crash();
    terminal_resume();
    return true;
}

void terminal_leave(void)
{
    if (terminal.mouse)
        send_now(MOUSE_OFF);
    send_now(BRACKETED_PASTE_OFF);
    /* What was typed for us must not reach the shell. */
    tcflush(fileno(terminal.input), TCIFLUSH);
    endwin();
    terminal.is_taken = false;
}

void terminal_resume(void)
{
    terminal.is_taken = true;
    reset_prog_mode();
    curs_set(0);
    send_now(BRACKETED_PASTE_ON);
    if (terminal.mouse)
        send_now(MOUSE_ON);
    terminal_forget_frame();
}

void terminal_close(void)
{
    if (terminal.screen) {
        terminal_leave();
        delscreen(terminal.screen);
    }
    if (terminal.input != stdin)
        fclose(terminal.input);
    canvas_free(&terminal.shown);
    terminal.screen = NULL;
}

void terminal_forget_frame(void)
{
    canvas_free(&terminal.shown);
    clearok(curscr, TRUE);
}

void terminal_begin_frame(Canvas *canvas, bool ascii)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    int width = MIN(size.ws_col > 0 ? size.ws_col : COLS, LARGEST_SIDE);
    int height = MIN(size.ws_row > 0 ? size.ws_row : LINES, LARGEST_SIDE);
    if (width != COLS || height != LINES) {
        resize_term(height, width);
        terminal_forget_frame();
    }
    canvas_clear(canvas, width, height, ascii);
}

static void adopt_theme(const Theme *theme)
{
    static const attr_t flags[STYLE_COUNT] = {A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE};
    for (int look = 0; look < 2 * ROLE_COUNT; look++) {
        Style style = theme_style(theme, (Role)(look / 2), look % 2);
        terminal.attributes[look] = A_NORMAL;
        for (int flag = 0; flag < STYLE_COUNT; flag++)
            terminal.attributes[look] |= style.flags & 1U << flag ? flags[flag] : A_NORMAL;
        /* A terminal of direct colours takes the numbers above 7 as shades of blue. */
        if (terminal.has_colours && COLORS == 256)
            init_pair((short)(look + 1), style.foreground.of_256, style.background.of_256);
        else if (terminal.has_colours)
            init_pair((short)(look + 1), style.foreground.of_8, style.background.of_8);
    }
    terminal.theme = theme;
    terminal_forget_frame();
}

static void show_line(const Cell *cells, int width, int y)
{
    for (int x = 0; x < width; x++) {
        if (!*cells[x].characters)
            continue;
        int look = 2 * (int)cells[x].role + cells[x].under_cursor;
        cchar_t character;
        setcchar(&character, cells[x].characters, terminal.attributes[look],
                 (short)(terminal.has_colours ? look + 1 : 0), NULL);
        mvadd_wch(y, x, &character);
    }
}

void terminal_show(const Canvas *canvas, const Theme *theme)
{
    if (theme != terminal.theme)
        adopt_theme(theme);
    bool is_new = !terminal.shown.cells;
    if (is_new) {
        canvas_clear(&terminal.shown, canvas->width, canvas->height, canvas->ascii);
        erase();
    }
    size_t line_size = (size_t)canvas->width * sizeof(Cell);
    for (int y = 0; y < canvas->height; y++) {
        const Cell *line = canvas_cell(canvas, 0, y);
        Cell *shown = canvas_cell(&terminal.shown, 0, y);
        if (is_new || memcmp(line, shown, line_size) != 0)
            show_line(memcpy(shown, line, line_size), canvas->width, y);
    }
    refresh();
}

void terminal_ring(void)
{
    beep();
}

void terminal_copy(const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Buffer out = {0};
    buffer_add(&out, "\033]52;c;");
    for (size_t size = strlen(text), at = 0; at < size; at += 3) {
        unsigned bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? (unsigned char)text[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_append(&out, at + i <= size ? &digits[bits >> (18 - 6 * i) & 63] : "=", 1);
    }
    buffer_add(&out, "\a");
    send_now(out.bytes);
    buffer_free(&out);
}
