#include "base/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define QUOTES "\"'"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    Buffer section;
    int heading_line; /* 0 once the heading has been visited */
    int line;
    IniVisitor *visit;
    void *context;
} Parser;

/* Returns what follows the line. Text pasted from a web page or a chat has no-break spaces. */
static const char *read_line(Buffer *line, const char *at)
{
    buffer_truncate(line, 0);
    for (; !strchr("\r\n", *at); at++) {
        bool is_no_break_space = strncmp(at, NO_BREAK_SPACE, 2) == 0;
        buffer_append(line, is_no_break_space ? " " : at, 1);
        at += is_no_break_space;
    }
    return at + (*at != '\0') + (at[0] == '\r' && at[1] == '\n');
}

static void keep_trimmed(Buffer *out, const char *start, const char *end)
{
    start += strspn(start, BLANKS);
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    buffer_truncate(out, 0);
    buffer_append(out, start, (size_t)(end - start));
}

/* A # needs a blank after it, so that #ff0000 is refused as a colour and not dropped. */
static bool starts_comment(const char *at)
{
    return isblank((unsigned char)at[-1]) && (*at == ';' || (*at == '#' && strchr(BLANKS, at[1])));
}

/* People put quotes around a value as in a shell. No comment starts inside them. */
static void keep_value(Buffer *value, const char *start)
{
    const char *end = start;
    for (const char *at = start; *at && !starts_comment(at); at++) {
        const char *closing = strchr(QUOTES, *at) ? strchr(at + 1, *at) : NULL;
        at = closing ? closing : at;
        if (!isspace((unsigned char)*at))
            end = at + 1;
    }
    size_t quotes = end - start >= 2 && strchr(QUOTES, *start) && end[-1] == *start;
    buffer_append(value, start + quotes, (size_t)(end - start) - 2 * quotes);
}

/* A heading may hold a pattern with brackets of its own. Returns NULL if it is not closed. */
static const char *heading_end(const char *heading)
{
    const char *end = strchr(heading, ']');
    if (!end || !memchr(heading, '[', (size_t)(end - heading)))
        return end;
    for (const char *at = end; *at && !(strchr(";#", *at) && strchr(BLANKS "]", at[-1])); at++)
        if (*at == ']')
            end = at;
    return end;
}

/* A heading is visited with its first setting, so that an empty section counts for nothing. */
static bool visit_heading(Parser *parser, Buffer *error)
{
    IniEntry heading = {.section = buffer_text(&parser->section), .line = parser->heading_line};
    parser->heading_line = 0;
    if (!heading.line || parser->visit(parser->context, &heading, error))
        return true;
    parser->line = heading.line;
    return false;
}

static bool visit_setting(Parser *parser, const char *line, const char *sign, Buffer *error)
{
    Buffer name = {0};
    Buffer value = {0};
    keep_trimmed(&name, line, sign);
    keep_value(&value, sign + 1 + strspn(sign + 1, BLANKS));
    IniEntry entry = {buffer_text(&parser->section), buffer_text(&name), buffer_text(&value),
                      parser->line};
    bool valid = parser->visit(parser->context, &entry, error);
    buffer_free(&name);
    buffer_free(&value);
    return valid;
}

static bool parse_line(Parser *parser, const char *line, Buffer *error)
{
    line += strspn(line, BLANKS);
    if (!*line || strchr(";#", *line))
        return true;
    const char *end = *line == '[' ? heading_end(line + 1) : strpbrk(line, "=:");
    if (!end)
        return fail(error, "expected [section] or name = value");
    if (*line != '[')
        return visit_heading(parser, error) && visit_setting(parser, line, end, error);
    keep_trimmed(&parser->section, line + 1, end);
    parser->heading_line = parser->line;
    return true;
}

bool ini_text_parse(const char *text, const char *origin, IniVisitor *visit, void *context,
                    Buffer *error)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    Parser parser = {.visit = visit, .context = context};
    Buffer line = {0};
    bool valid = true;
    while (valid && *text) {
        text = read_line(&line, text);
        parser.line++;
        valid = parse_line(&parser, buffer_text(&line), error);
    }
    buffer_free(&line);
    buffer_free(&parser.section);
    return valid || fail(error, "%s:%d: %s", origin, parser.line, buffer_text(error));
}

bool ini_file_parse(const char *path, IniVisitor *visit, void *context, Buffer *error)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return fail(error, "%s: %s", path, strerror(errno));
    char *text = allocate(INI_FILE_MAX_BYTES + 2, 1);
    size_t size = fread(text, 1, INI_FILE_MAX_BYTES + 1, file);
    bool parsed = false;
    if (ferror(file))
        fail(error, "%s: %s", path, strerror(errno));
    else if (size > INI_FILE_MAX_BYTES)
        fail(error, "%s: larger than the limit of 1 MiB", path);
    else if (strlen(text) < size)
        fail(error, "%s: holds NUL bytes; save it as UTF-8 text", path);
    else
        parsed = ini_text_parse(text, path, visit, context, error);
    free(text);
    fclose(file);
    return parsed;
}
