#include "base/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *rest;
    int line;
    int new_heading_line;
    int failed_line;
    Buffer long_value; /* inih's line length is fixed when it is built, so it goes around inih */
    IniVisitor *visit;
    void *context;
    Buffer *error;
} Reading;

/* Without its indentation, which inih would take as continuing the line before. */
static char *next_line(char *line, int capacity, void *stream)
{
    Reading *reading = stream;
    if (!*reading->rest || reading->failed_line)
        return NULL;
    const char *start = reading->rest + strspn(reading->rest, " \t");
    const char *end = start + strcspn(start, "\r\n");
    reading->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    reading->line++;
    if (*start == '[')
        reading->new_heading_line = reading->line;

    buffer_truncate(&reading->long_value, 0);
    int room = capacity - (int)sizeof "\r\n";
    const char *equals = end - start > room ? memchr(start, '=', (size_t)room) : NULL;
    if (equals) {
        const char *value = equals + 1 + strspn(equals + 1, " \t");
        for (const char *at = end - 1; at >= value; at--)
            if ((*at == ';' && isblank((unsigned char)at[-1])) ||
                (at + 1 == end && isblank((unsigned char)*at)))
                end = at;
        buffer_append(&reading->long_value, value, (size_t)(end - value));
        end = equals + 1;
    }
    snprintf(line, (size_t)capacity, "%.*s\n", (int)MIN(end - start, room), start);
    return line;
}

static void offer(Reading *reading, const IniEntry *entry, int line)
{
    if (!reading->failed_line && !reading->visit(reading->context, entry, reading->error))
        reading->failed_line = line;
}

static int on_entry(void *user, const char *section, const char *name, const char *value)
{
    Reading *reading = user;
    if (reading->new_heading_line)
        offer(reading, &(IniEntry){.section = section}, reading->new_heading_line);
    reading->new_heading_line = 0;
    if (reading->long_value.size > 0)
        value = buffer_text(&reading->long_value);
    offer(reading, &(IniEntry){section, name, value}, reading->line);
    return 1;
}

bool ini_text_parse(const char *text, const char *origin, IniVisitor *visit, void *context,
                    Buffer *error)
{
    Reading reading = {.rest = text, .visit = visit, .context = context, .error = error};
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        reading.rest += 3;
    int malformed_line = ini_parse_stream(next_line, &reading, on_entry, &reading);
    buffer_free(&reading.long_value);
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
