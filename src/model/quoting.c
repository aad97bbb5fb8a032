#include "model/quoting.h"

#include <string.h>

#include "base/text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"
#define PLAIN LETTERS DIGITS "-.:/@+,"

/* PostgreSQL cuts a longer name. */
enum { LONGEST_NAME = 63 };

static bool has_only(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

bool schema_name_is_valid(const char *name)
{
    return strspn(name, LETTERS) > 0 && has_only(name, LETTERS DIGITS) &&
           strlen(name) <= LONGEST_NAME;
}

static bool is_printable(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

/* Bash, zsh and ksh read $'...'. A shell that does not sees one word, though another name. */
static void quote_with_escapes(Buffer *out, const char *text)
{
    buffer_add(out, "$'");
    for (; *text; text++) {
        if (strchr(PLAIN, *text))
            buffer_append(out, text, 1);
        else
            buffer_printf(out, "\\%03o", (unsigned char)*text);
    }
    buffer_add(out, "'");
}

void quote_in_shell(Buffer *out, const char *text)
{
    if (*text && has_only(text, PLAIN)) {
        buffer_add(out, text);
    } else if (!is_printable(text)) {
        quote_with_escapes(out, text);
    } else {
        buffer_add(out, "'");
        for (; *text; text++)
            buffer_append(out, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
        buffer_add(out, "'");
    }
}

void quote_in_sql(Buffer *out, const char *text)
{
    buffer_add(out, has_only(text, PLAIN) ? "'" : "E'");
    while (*text) {
        if (strchr(PLAIN, *text)) {
            buffer_append(out, text++, 1);
            continue;
        }
        unsigned character = (unsigned)text_next(&text);
        buffer_printf(out, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    }
    buffer_add(out, "'");
}

void quote_in_uri(Buffer *out, const char *bytes, size_t size, const char *kept)
{
    for (size_t i = 0; i < size; i++) {
        if (strchr(LETTERS DIGITS "-.", bytes[i]) || strchr(kept, bytes[i]))
            buffer_append(out, bytes + i, 1);
        else
            buffer_printf(out, "%%%02X", (unsigned char)bytes[i]);
    }
}
