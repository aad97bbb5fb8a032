#include "base/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t"
#define QUOTES "\"'"

typedef struct {
    const char *rest;
    int line;
    int new_heading_line;
    int failed_line;
    IniVisitor *visit;
    void *context;
    Buffer *error;
} Reading;

/* Counts the lines, with any ending. Text pasted from a web page or a chat has no-break spaces. */
static char *next_line(char *out, int capacity, void *stream)
{
    Reading *reading = stream;
    const char *at = reading->rest;
    if (!*at)
        return NULL;
    int used = 0;
    for (; !strchr("\r\n", *at) && used < capacity - 1; at++) {
        bool is_no_break_space = at[0] == '\xc2' && at[1] == '\xa0';
        out[used++] = (char)(is_no_break_space ? ' ' : *at);
        at += is_no_break_space;
    }
    out[used] = '\0';
    reading->rest = at + (*at != '\0') + (at[0] == '\r' && at[1] == '\n');
    reading->line++;
    if (out[strspn(out, BLANKS "\xef\xbb\xbf")] == '[')
        reading->new_heading_line = reading->line;
    return out;
}

/* A # needs a blank after it, so that #ff0000 is refused as a colour and not dropped. */
static bool starts_comment(const char *at)
{
    return isblank((unsigned char)at[-1]) && (*at == ';' || (*at == '#' && strchr(BLANKS, at[1])));
}

/* inih knows no quotes, which people put around a value as in a shell, and which hide a comment. */
static void keep_value(Buffer *value, const char *start)
{
    const char *end = start;
    for (const char *at = start; *at && !starts_comment(at); at++) {
        const char *closing = strchr(QUOTES, *at) ? strchr(at + 1, *at) : NULL;
        at = closing ? closing : at;
        if (!isblank((unsigned char)*at))
            end = at + 1;
    }
    size_t quotes = end - start >= 2 && strchr(QUOTES, *start) && end[-1] == *start;
    buffer_append(value, start + quotes, (size_t)(end - start) - 2 * quotes);
}

static bool offer(Reading *reading, const IniEntry *entry)
{
    if (!reading->visit(reading->context, entry, reading->error))
        reading->failed_line = entry->line;
    return !reading->failed_line;
}

static int on_entry(void *user, const char *section, const char *name, const char *value)
{
    Reading *reading = user;
    IniEntry heading = {.section = section, .line = reading->new_heading_line};
    reading->new_heading_line = 0;
    Buffer bare = {0};
    keep_value(&bare, value);
    bool valid = (!heading.line || offer(reading, &heading)) &&
                 offer(reading, &(IniEntry){section, name, buffer_text(&bare), reading->line});
    buffer_free(&bare);
    return valid;
}

bool ini_text_parse(const char *text, const char *origin, IniVisitor *visit, void *context,
                    Buffer *error)
{
    ini_allow_multiline = ini_allow_inline_comments = ini_use_stack = false;
    ini_stop_on_first_error = true;
    ini_initial_alloc = ini_max_line = (int)strlen(text) + 3;
    Reading reading = {.rest = text, .visit = visit, .context = context, .error = error};
    int line = ini_parse_stream(next_line, &reading, on_entry, &reading);
    if (reading.failed_line)
        return fail(error, "%s:%d: %s", origin, reading.failed_line, buffer_text(error));
    return line == 0 || fail(error, "%s:%d: expected [section] or name = value", origin, line);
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
