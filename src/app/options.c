#include "app/options.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/statement.h"
#include "views/listing.h"

enum { FIRST_LONG_CODE = 256, HELP_INDENT = 28 };

static void *field_of(Settings *settings, const Option *option)
{
    return (char *)settings + option->offset;
}

static bool set_switch(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    int word = text_choice(value, words, COUNT_OF(words));
    *(bool *)field_of(settings, option) = word % 2 == 1;
    return word >= 0 || fail(error, "must be yes or no");
}

static bool set_text(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    *(const char **)field_of(settings, option) = arena_string(&settings->arena, value);
    return *value || fail(error, "must not be empty");
}

static bool add_text(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    Texts *list = field_of(settings, option);
    const char **items = arena_allocate(&settings->arena, (list->count + 1) * sizeof *items);
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count++] = arena_string(&settings->arena, value);
    list->items = items;
    return *value || fail(error, "must not be empty");
}

static bool set_size(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    static const char *const units[] = {"k", "kB", "M", "MB", "G", "GB"};
    size_t digits = strspn(value, "0123456789.");
    int unit = text_choice(value + digits + strspn(value + digits, " "), units, COUNT_OF(units));
    double *bytes = field_of(settings, option);
    if (unit < 0 || !text_to_number(label_printf("%.*s", (int)digits, value).text, bytes) ||
        *bytes <= 0)
        return fail(error, "must be a size with its unit, such as 500M or 2G");
    int thousands = 1 + unit / 2;
    *bytes *= pow(1000, thousands);
    return true;
}

static bool read_number(const Option *option, const char *value, double *number, Buffer *error)
{
    bool whole = strcmp(option->argument, "N") == 0;
    if (text_to_number(value, number) && *number >= option->lowest && *number <= option->highest &&
        (!whole || *number == floor(*number)))
        return true;
    return fail(error, "must be a %s from %s to %s", whole ? "whole number" : "number of seconds",
                format_exact(option->lowest).text, format_exact(option->highest).text);
}

static bool set_number(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return read_number(option, value, field_of(settings, option), error);
}

static bool set_row_limit(Settings *settings, const Option *option, const char *value,
                          Buffer *error)
{
    double limit = 0;
    if (!read_number(option, value, &limit, error))
        return false;
    settings->policy.row_limit = (size_t)limit;
    return true;
}

static bool set_connection(Settings *settings, const Option *option, const char *value,
                           Buffer *error)
{
    if (text_equal(option->keyword, "port") && value[strspn(value, "0123456789,")])
        return fail(error, "must be a number");
    return option->keyword ? target_set(&settings->target, option->keyword, value, error)
                           : target_apply(&settings->target, value, error);
}

static bool set_schema(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    if (!schema_name_is_valid(value))
        return fail(error,
                    "a schema's name is 1 to 63 letters, digits and _, and starts with no digit");
    return set_text(settings, option, value, error);
}

static bool set_theme(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return set_text(settings, option, value, error) &&
           themes_load(&settings->themes, settings->theme, error);
}

static bool set_sort(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    if (any_panel_sorts_by(NULL, value))
        return set_text(settings, option, value, error);
    return fail(error, "no such column; give a title from the screen, or a name from the JSON");
}

static bool choose(const char *value, const char *const *names, size_t count, int *index,
                   Buffer *error)
{
    *index = text_choice(value, names, count);
    if (*index >= 0)
        return true;
    *index = 0;
    fail(error, "must be one of");
    for (size_t i = 0; i < count; i++)
        buffer_printf(error, "%s %s", i ? "," : "", names[i]);
    return false;
}

static bool set_choice(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    static const char *const formats[FORMAT_COUNT] = {"table", "json", "csv", "prometheus"};
    const char *view_names[VIEW_COUNT];
    for (size_t id = 0; id < VIEW_COUNT; id++)
        view_names[id] = all_views[id]->name;
    int index = 0;
    bool chosen = false;
    if (option->offset == offsetof(Settings, window)) {
        chosen = choose(value, window_names, WINDOW_COUNT, &index, error);
        settings->window = (Window)index;
    } else if (option->offset == offsetof(Settings, format)) {
        chosen = choose(value, formats, FORMAT_COUNT, &index, error);
        settings->format = (Format)index;
    } else {
        chosen = choose(value, view_names, VIEW_COUNT, &index, error);
        settings->view = all_views[index];
    }
    return chosen;
}

#define AT(field) .offset = offsetof(Settings, field)
#define SWITCH(field) .set = set_switch, AT(field)
#define TEXT(field) .set = set_text, AT(field)
#define LIST(field) .set = add_text, .is_list = true, AT(field)
#define CHOICE(field) .set = set_choice, AT(field)
#define SECONDS(field, low)                                                                        \
    .argument = "SECONDS", .set = set_number, AT(field), .lowest = (low), .highest = 86400
#define CONNECTION(libpq_keyword) .set = set_connection, .keyword = (libpq_keyword)
#define COMMAND_LINE .command_line_only = true

static const Option OPTIONS[] = {
    {.name = "dsn",
     .letter = 'd',
     .argument = "CONNINFO",
     CONNECTION(NULL),
     .help = "a URI, keyword=value pairs or a database's name"},
    {.name = "host",
     .letter = 'h',
     .argument = "HOST",
     CONNECTION("host"),
     .help = "the server's host or socket folder"},
    {.name = "port",
     .letter = 'p',
     .argument = "PORT",
     CONNECTION("port"),
     .help = "the server's port"},
    {.name = "username",
     .letter = 'U',
     .argument = "NAME",
     CONNECTION("user"),
     .help = "the role to connect as"},
    {.name = "no-password", SWITCH(no_password), .help = "never ask for a password"},
    {.name = "schema",
     .letter = 's',
     .argument = "NAME",
     .set = set_schema,
     AT(schema),
     .help = "the ledger's schema (TASKQ_SCHEMA_NAME, or taskq)"},
    {.name = "liveness",
     SECONDS(policy.liveness_s, 0.1),
     .help = "how old a live worker's heartbeat may be (30)"},
    {.name = "timeout",
     SECONDS(timeout_s, 0.1),
     .help = "the longest that one statement may run (8)"},
    {.name = "window",
     .letter = 'w',
     .argument = "WINDOW",
     CHOICE(window),
     .help = "1h (default), 6h, 24h or 7d"},
    {.name = "interval",
     .letter = 'i',
     SECONDS(interval_s, 0.1),
     .help = "between refreshes, from 0.1 (2)"},
    {.name = "view",
     .argument = "NAME",
     CHOICE(view),
     .help = "overview, wait, wait_by_actor, balance, actors,\nprovisioning, drain, cron, workers, "
             "failures,\nevents or findings"},
    {.name = "queue",
     .argument = "PATTERN",
     LIST(scope.queues),
     .help = "only this queue; may be repeated, and hold * or ?"},
    {.name = "actor",
     .argument = "PATTERN",
     LIST(scope.actors),
     .help = "only this actor, and its queues; likewise"},
    {.name = "sort",
     .argument = "COLUMN",
     .set = set_sort,
     AT(sort),
     .help = "a column's title or JSON name; -COLUMN inverts"},
    {.name = "max-rows",
     .argument = "N",
     .set = set_row_limit,
     .lowest = 1,
     .highest = 1e6,
     .help = "keep the worst N rows of each table (20000)"},
    {.name = "once",
     SWITCH(once),
     COMMAND_LINE,
     .help = "print one exact snapshot; the default in a pipe"},
    {.name = "batch",
     SWITCH(batch),
     COMMAND_LINE,
     .help = "print each snapshot of the live poller"},
    {.name = "count",
     .letter = 'n',
     .argument = "N",
     .set = set_number,
     AT(count),
     .lowest = 1,
     .highest = 1e12,
     COMMAND_LINE,
     .help = "end a batch after N snapshots"},
    {.name = "format",
     .argument = "FORMAT",
     CHOICE(format),
     COMMAND_LINE,
     .help = "table (default), json, csv or prometheus"},
    {.name = "check",
     SWITCH(check),
     COMMAND_LINE,
     .help = "exit 0 ok, 1 warning, 2 critical or 3 unknown"},
    {.name = "deadline",
     SECONDS(deadline_s, 0.1),
     .help = "give up printing a snapshot after this (120)"},
    {.name = "record",
     .argument = "FILE",
     TEXT(record),
     COMMAND_LINE,
     .help = "append every snapshot: as lines of JSON, gzipped in\nFILE.gz, or far smaller in "
             "FILE.tqz"},
    {.name = "size-limit",
     .argument = "SIZE",
     .set = set_size,
     AT(size_limit),
     .help = "keep only the newest of a recording, as in 500M"},
    {.name = "replay",
     .argument = "FILE",
     TEXT(replay),
     COMMAND_LINE,
     .help = "open a recording, with no database"},
    {.name = "wall", SWITCH(wall), .help = "an unattended screen for a war room"},
    {.name = "bell", SWITCH(bell), .help = "ring for each new critical finding"},
    {.name = "theme",
     .argument = "NAME|FILE",
     .set = set_theme,
     AT(theme),
     .help = "default, dark, light, high-contrast, colourblind,\nmono, or a file of your own"},
    {.name = "ascii", SWITCH(ascii), .help = "draw with ASCII only"},
    {.name = "mouse", SWITCH(mouse), .help = "click to sort and select, and use the wheel"},
    {.name = "config",
     .argument = "FILE",
     TEXT(config),
     COMMAND_LINE,
     .help = "in place of ~/.config/taskq-top/config"},
    {.name = "profile",
     .argument = "NAME",
     TEXT(profile),
     .help = "use this profile of the configuration"},
    {.name = "help", SWITCH(help), COMMAND_LINE, .help = "show this help"},
    {.name = "version", .letter = 'V', SWITCH(version), COMMAND_LINE, .help = "show the version"},
};

const Option *option_named(const char *name)
{
    Label plain = label_printf("%s", name);
    for (char *letter = plain.text; *letter; letter++)
        *letter = (char)(*letter == '_' ? '-' : tolower((unsigned char)*letter));
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (strcmp(option->name, plain.text) == 0 || text_equal(option->keyword, plain.text))
            return option;
    return NULL;
}

static const Option *option_with_code(int code)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (code == FIRST_LONG_CODE + (int)i || (code && code == OPTIONS[i].letter))
            return &OPTIONS[i];
    return NULL;
}

static void explain_mistake(int code, const char *argument, Buffer *error)
{
    const Option *option = option_with_code(optopt);
    if (option)
        fail(error, "--%s %s", option->name, code == ':' ? "needs a value" : "takes no value");
    else if (optopt)
        fail(error, "unknown option -%c", optopt);
    else
        fail(error, "unknown or ambiguous option %.*s", (int)strcspn(argument, "=: "), argument);
}

bool options_parse(int argc, char **argv, Choices *choices, Arena *arena, Buffer *error)
{
    struct option long_options[COUNT_OF(OPTIONS) + 1] = {0};
    Buffer letters = {0};
    buffer_add(&letters, ":");
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        const Option *option = &OPTIONS[i];
        long_options[i] = (struct option){.name = option->name,
                                          .has_arg = option->argument != NULL,
                                          .val = FIRST_LONG_CODE + (int)i};
        if (option->letter)
            buffer_printf(&letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters.bytes, long_options, NULL)) != -1;) {
        const Option *option = option_with_code(code);
        if (option)
            ARRAY_PUSH(*choices,
                       (Choice){option, option->argument ? arena_string(arena, optarg) : "yes"});
        else if (error->size == 0)
            explain_mistake(code, argv[optind - 1], error);
    }
    buffer_free(&letters);
    if (optind < argc)
        ARRAY_PUSH(*choices, (Choice){option_named("dsn"), arena_string(arena, argv[optind])});
    if (optind + 1 < argc && error->size == 0)
        fail(error, "too many arguments; put a connection string with spaces in quotes");
    return error->size == 0;
}

void options_describe(Buffer *out)
{
    buffer_add(out, "Usage: taskq-top [OPTIONS] [CONNINFO]\n"
                    "A read-only dashboard over TaskQ's job ledger in PostgreSQL.\n\n");
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        Label letter = option->letter ? label_printf("-%c,", option->letter) : (Label){""};
        Label usage = label_printf("  %-3s --%s %s", letter.text, option->name,
                                   option->argument ? option->argument : "");
        const char *line = option->help;
        for (const char *left = usage.text; *line; left = "") {
            int length = (int)strcspn(line, "\n");
            buffer_printf(out, "%-*s%.*s\n", HELP_INDENT, left, length, line);
            line += length + (line[length] != '\0');
        }
    }
    buffer_add(out,
               "\nWithout CONNINFO it uses the profile, then TASKQ_PG_DSN, then libpq's defaults.\n"
               "Press ? in the dashboard for its keys. taskq-top-demo needs no database.\n");
}
