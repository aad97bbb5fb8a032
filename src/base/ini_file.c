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
    Buffer value; /* inih's line length is fixed when it is built, so values go around it */
    IniVisitor *visit;
    void *context;
    Buffer *error;
} Reading;

/* Text pasted from a web page or a chat has no-break spaces. */
static void take_line(Reading *reading, Buffer *line)
{
    const char *end = reading->rest + strcspn(reading->rest, "\r\n");
    for (const char *at = reading->rest; at < end; at++) {
        bool is_no_break_space = at[0] == '\xc2' && at[1] == '\xa0';
        buffer_append(line, is_no_break_space ? " " : at, 1);
        at += is_no_break_space;
    }
    reading->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    reading->line++;
}

/* A # needs a blank after it, so that #ff0000 is refused as a colour and not dropped. */
static bool starts_comment(const char *at)
{
    return isblank((unsigned char)at[-1]) && (*at == ';' || (*at == '#' && strchr(BLANKS, at[1])));
}

/* Without its comment, and without the quotes that people put around it as in a shell. */
static void keep_value(Buffer *value, const char *separator)
{
    const char *start = separator + 1 + strspn(separator + 1, BLANKS);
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

/* inih gets no indentation, which it would take as continuing the line before. */
static char *next_line(char *out, int capacity, void *stream)
{
    Reading *reading = stream;
    if (!*reading->rest || reading->failed_line)
        return NULL;
    Buffer line = {0};
    take_line(reading, &line);
    const char *start = buffer_text(&line) + strspn(buffer_text(&line), BLANKS);
    size_t length = strcspn(start, *start == '[' ? "" : "=:");
    if (*start == '[')
        reading->new_heading_line = reading->line;
    buffer_truncate(&reading->value, 0);
    if (start[length])
        keep_value(&reading->value, start + length++);
    snprintf(out, (size_t)capacity, "%.*s\n", MIN((int)length, capacity - (int)sizeof "\r\n"),
             start);
    buffer_free(&line);
    return out;
}

static void offer(Reading *reading, const IniEntry *entry)
{
    if (!reading->failed_line && !reading->visit(reading->context, entry, reading->error))
        reading->failed_line = entry->line;
}

static int on_entry(void *user, const char *section, const char *name, const char *value)
{
    (void)value;
    Reading *reading = user;
    if (reading->new_heading_line)
        offer(reading, &(IniEntry){.section = section, .line = reading->new_heading_line});
    reading->new_heading_line = 0;
    offer(reading, &(IniEntry){section, name, buffer_text(&reading->value), reading->line});
    return 1;
}

bool ini_text_parse(const char *text, const char *origin, IniVisitor *visit, void *context,
                    Buffer *error)
{
    Reading reading = {.rest = text, .visit = visit, .context = context, .error = error};
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        reading.rest += 3;
    int malformed_line = ini_parse_stream(next_line, &reading, on_entry, &reading);
    buffer_free(&reading.value);
    if (malformed_line)
        return fail(error, "%s:%d: expected [section] or name = value", origin, malformed_line);
    if (reading.failed_line)
        return fail(error, "%s:%d: %s", origin, reading.failed_line, buffer_text(error));
    return true;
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
