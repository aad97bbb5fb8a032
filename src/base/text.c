#include "base/text.h"

#include <fnmatch.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

static bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

bool text_start(void)
{
    /* Only LC_CTYPE: numbers and messages must not vary. */
    setlocale(LC_CTYPE, "");
    if (locale_is_utf8())
        return true;
    setlocale(LC_CTYPE, "C.UTF-8");
    return false;
}

/* The length of the character at bytes, or 0 if it is not valid. */
static size_t decode(const char *bytes, size_t size, wchar_t *character)
{
    if ((unsigned char)*bytes < 0x80) {
        *character = (unsigned char)*bytes;
        return *bytes != '\0';
    }
    mbstate_t state = {0};
    size_t length = mbrtowc(character, bytes, size, &state);
    return length <= 4 && *character <= 0x10ffff ? length : 0;
}

void text_repair(Buffer *out, const char *bytes, size_t size)
{
    size_t start = 0;
    for (size_t at = 0; at < size;) {
        wchar_t character = 0;
        size_t length = decode(bytes + at, size - at, &character);
        if (length > 0) {
            at += length;
            continue;
        }
        buffer_append(out, bytes + start, at - start);
        buffer_printf(out, "\\x%02x", (unsigned char)bytes[at]);
        start = ++at;
    }
    buffer_append(out, bytes + start, size - start);
}

const char *text_keep(Arena *arena, const char *bytes, size_t size)
{
    Buffer repaired = {0};
    text_repair(&repaired, bytes, size);
    const char *kept = arena_string(arena, buffer_text(&repaired));
    buffer_free(&repaired);
    return kept;
}

/* Characters that reorder, hide or resize their neighbours, or whose width terminals dispute. */
static bool is_invisible(wchar_t character)
{
    static const wchar_t ranges[][2] = {
        {0xad, 0xad},       {0x61c, 0x61c},   {0x115f, 0x11ff},   {0x180b, 0x180f},
        {0x200b, 0x200f},   {0x2028, 0x202e}, {0x2060, 0x206f},   {0xfe00, 0xfe0f},
        {0xfeff, 0xfeff},   {0xfff9, 0xfffb}, {0x1f1e6, 0x1f1ff}, {0x1f3fb, 0x1f3ff},
        {0xe0000, 0xe0fff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

typedef struct {
    char bytes[12];
    size_t size;
    size_t consumed;
    int width;
} Glyph;

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~';
}

/* combining_room counts the zero-width marks that the previous character can still carry. */
static Glyph next_glyph(const char *text, bool ascii, int *combining_room)
{
    Glyph glyph = {.bytes = {*text}, .size = 1, .consumed = 1, .width = 1};
    if (is_plain(*text)) {
        *combining_room = TEXT_MAX_COMBINING;
        return glyph;
    }
    wchar_t character = 0;
    size_t length = decode(text, strnlen(text, 4), &character);
    int width = length > 1 && !ascii && !is_invisible(character) ? wcwidth(character) : -1;
    if (width > 0 || (width == 0 && *combining_room > 0)) {
        *combining_room = width > 0 ? TEXT_MAX_COMBINING : *combining_room - 1;
        memcpy(glyph.bytes, text, length);
        glyph.size = glyph.consumed = length;
        glyph.width = width;
        return glyph;
    }
    *combining_room = 0;
    if (length <= 1)
        glyph.width = snprintf(glyph.bytes, sizeof glyph.bytes, "\\x%02x", (unsigned char)*text);
    else
        glyph.width = snprintf(glyph.bytes, sizeof glyph.bytes,
                               character > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)character);
    glyph.size = (size_t)glyph.width;
    glyph.consumed = MAX(length, 1);
    return glyph;
}

/* Shows as much as fits, and leaves *text at the rest. */
static int take(Buffer *out, const char **text, int columns, bool ascii)
{
    int width = 0;
    /* Most text is plain, and tables measure a great deal of it. */
    const char *start = *text;
    while (width < columns && is_plain(start[width]))
        width++;
    if (out)
        buffer_append(out, start, (size_t)width);
    *text += width;
    int combining_room = width > 0 ? TEXT_MAX_COMBINING : 0;
    while (**text) {
        Glyph glyph = next_glyph(*text, ascii, &combining_room);
        if (width + glyph.width > columns)
            break;
        if (out)
            buffer_append(out, glyph.bytes, glyph.size);
        width += glyph.width;
        *text += glyph.consumed;
    }
    return width;
}

int text_fit(Buffer *out, const char *text, int columns, bool ascii)
{
    if (columns <= 0)
        return 0;
    size_t start = out ? out->size : 0;
    const char *rest = text;
    int width = take(out, &rest, columns, ascii);
    if (!*rest)
        return width;
    if (out)
        buffer_truncate(out, start);
    width = take(out, &text, columns - 1, ascii);
    if (out)
        buffer_add(out, ascii ? "~" : "…");
    return width + 1;
}

size_t text_line_length(const char *text, int columns, bool ascii)
{
    const char *rest = text;
    take(NULL, &rest, columns, ascii);
    if (!*rest)
        return (size_t)(rest - text);
    for (const char *end = rest; end > text; end--)
        if (*end == ' ')
            return (size_t)(end - text) + 1;
    int combining_room = 0;
    return rest > text ? (size_t)(rest - text) : next_glyph(text, ascii, &combining_room).consumed;
}

wchar_t text_next(const char **cursor)
{
    wchar_t character = 0;
    size_t length = decode(*cursor, strnlen(*cursor, 4), &character);
    *cursor += MAX(length, 1);
    return length > 0 ? character : L'?';
}

bool text_contains_ignoring_case(const char *text, const char *part)
{
    for (;; text_next(&text)) {
        const char *have = text;
        const char *want = part;
        bool same = true;
        while (same && *want)
            same =
                *have && towlower((wint_t)text_next(&have)) == towlower((wint_t)text_next(&want));
        if (same || !*text)
            return same;
    }
}

bool text_matches(const char *pattern, const char *text)
{
    return text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_to_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number) && !strpbrk(text, "xX");
}

int text_choice(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; name && i < count; i++)
        if (names[i] && strcasecmp(name, names[i]) == 0)
            return (int)i;
    return -1;
}

void complain(const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    Buffer safe = {0};
    char *state = NULL;
    for (char *line = message.bytes ? strtok_r(message.bytes, "\n", &state) : NULL; line;
         line = strtok_r(NULL, "\n", &state)) {
        text_fit(&safe, line, 2000, false);
        buffer_add(&safe, "\n");
    }
    fprintf(stderr, "taskq-top: %s", buffer_text(&safe));
    buffer_free(&safe);
    buffer_free(&message);
}
