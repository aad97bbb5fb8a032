#include "ui/theme.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/format.h"
#include "base/text.h"

static const char *const THEME_NAMES[BUILT_IN_THEMES] = {
    "default", "dark", "light", "high-contrast", "colourblind", "mono",
};

static const char *const ROLE_NAMES[ROLE_COUNT] = {
    [ROLE_TEXT] = "text",
    [ROLE_DIM] = "dim",
    [ROLE_TITLE] = "title",
    [ROLE_BORDER] = "border",
    [ROLE_HEADING] = "heading",
    [ROLE_ACTIVE] = "active",
    [ROLE_KEY] = "key",
    [ROLE_CURSOR] = "cursor",
    [ROLE_GRAPH] = "graph",
    [ROLE_STALE] = "stale",
    [ROLE_OK] = "ok",
    [ROLE_INFO] = "info",
    [ROLE_WARNING] = "warning",
    [ROLE_CRITICAL] = "critical",
    [ROLE_OK_BANNER] = "ok_banner",
    [ROLE_WARNING_BANNER] = "warning_banner",
    [ROLE_CRITICAL_BANNER] = "critical_banner",
};

/* The 256 colours are 16 basic ones, a 6x6x6 cube and a ramp of greys. */
static short nearest_of_8(int colour)
{
    if (colour < 16)
        return (short)(colour % 8);
    if (colour >= 232)
        return colour < 244 ? 0 : 7;
    int red = (colour - 16) / 36;
    int green = (colour - 16) / 6 % 6;
    int blue = (colour - 16) % 6;
    int half = MAX(MAX(red, green), blue) / 2;
    return (short)((red > half) | (green > half) << 1 | (blue > half) << 2);
}

static bool read_one_colour(const char *word, short *colour)
{
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    int named = text_choice(word, names, COUNT_OF(names));
    size_t digits = strspn(word, "0123456789");
    bool is_number = digits > 0 && digits <= 3 && !word[digits];
    *colour = (short)(is_number ? strtol(word, NULL, 10) : named + TERMINAL_COLOUR);
    return is_number ? *colour <= 255 : named >= 0;
}

/* "203", "red", or "203/red" to choose what a terminal with 8 colours gets. */
static bool read_colour(Label word, Colour *colour)
{
    char *fallback = strchr(word.text, '/');
    if (fallback)
        *fallback++ = '\0';
    if (colour->is_set || !read_one_colour(word.text, &colour->of_256) ||
        !read_one_colour(fallback ? fallback : word.text, &colour->of_8))
        return false;
    colour->of_8 = nearest_of_8(colour->of_8);
    colour->is_set = true;
    return true;
}

static bool read_style(const char *text, Style *style, Buffer *error)
{
    static const char *const flag_names[STYLE_COUNT] = {"bold", "dim", "underline", "reverse"};
    *style = (Style){0};
    bool after_on = false;
    while (*(text += strspn(text, " \t"))) {
        int length = (int)strcspn(text, " \t");
        Label word = label_printf("%.*s", length, text);
        int flag = text_choice(word.text, flag_names, STYLE_COUNT);
        bool is_on = !after_on && strcasecmp(word.text, "on") == 0;
        if (flag >= 0 && !after_on)
            style->flags |= 1U << flag;
        else if (!is_on && !read_colour(word, after_on ? &style->background : &style->foreground))
            return fail(error,
                        "unexpected \"%s\"; a style is any of bold, dim, underline and reverse, a "
                        "colour, and \"on\" a colour; a colour is a name such as red, or 0 to 255",
                        word.text);
        after_on = is_on;
        text += length;
    }
    return !after_on || fail(error, "\"on\" needs a colour after it");
}

bool theme_visit(void *context, const IniEntry *entry, Buffer *error)
{
    Theme *theme = context;
    if (strcasecmp(entry->section, "roles") != 0)
        return fail(error, "a theme has one section, headed [roles]");
    if (!entry->name)
        return true;
    int role = text_choice(entry->name, ROLE_NAMES, ROLE_COUNT);
    if (role >= 0)
        return read_style(entry->value, &theme->styles[role], error);
    fail(error, "unknown role \"%s\"; the roles are", entry->name);
    for (size_t i = 0; i < ROLE_COUNT; i++)
        buffer_printf(error, "%s %s", i ? "," : "", ROLE_NAMES[i]);
    return false;
}

bool themes_load(Themes *themes, const char *choice, Buffer *error)
{
    *themes = (Themes){0};
    for (; themes->count < BUILT_IN_THEMES; themes->count++) {
        Theme *theme = &themes->items[themes->count];
        theme->name = THEME_NAMES[themes->count];
        if (!ini_text_parse(embedded_text(theme->name, ".ini"), theme->name, theme_visit, theme,
                            error))
            return false;
    }
    int built_in = text_choice(choice, THEME_NAMES, BUILT_IN_THEMES);
    themes->chosen = built_in >= 0 ? (size_t)built_in : themes->count++;
    if (built_in >= 0)
        return true;
    if (!strchr(choice, '/') && access(choice, F_OK) != 0) {
        fail(error, "no theme or file named \"%s\"; the themes are", choice);
        for (size_t i = 0; i < BUILT_IN_THEMES; i++)
            buffer_printf(error, "%s %s", i ? "," : "", THEME_NAMES[i]);
        return false;
    }
    Theme *own = &themes->items[themes->chosen];
    *own = themes->items[0];
    own->name = choice;
    return ini_file_parse(choice, theme_visit, own, error);
}

static Colour first_set(Colour first, Colour second)
{
    return first.is_set ? first : second;
}

Style theme_style(const Theme *theme, Role role, bool under_cursor)
{
    const Style *text = &theme->styles[ROLE_TEXT];
    Style style = theme->styles[role];
    if (under_cursor) {
        const Style *cursor = &theme->styles[ROLE_CURSOR];
        /* Only a severity keeps its own colour, so that the cursor is one unbroken bar. */
        bool is_severity = role >= ROLE_INFO;
        style.foreground = is_severity ? style.foreground : cursor->foreground;
        style.background = first_set(cursor->background, style.background);
        style.flags = (is_severity ? style.flags : 0) | cursor->flags;
    }
    const Colour terminal = {true, TERMINAL_COLOUR, TERMINAL_COLOUR};
    style.foreground = first_set(style.foreground, first_set(text->foreground, terminal));
    style.background = first_set(style.background, first_set(text->background, terminal));
    return style;
}

Role role_of_severity(Severity severity)
{
    static const Role roles[SEVERITY_COUNT] = {ROLE_TEXT, ROLE_INFO, ROLE_WARNING, ROLE_CRITICAL};
    return roles[severity];
}
