#include "app/options.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <string.h>

#include "app/setters.h"
#include "base/format.h"
#include "base/text.h"

enum { FIRST_LONG_CODE = 256, HELP_INDENT = 28 };

#define AT(field) .offset = offsetof(Settings, field)
#define SWITCH(field) .set = set_switch, AT(field)
#define TEXT(field) .set = set_text, AT(field)
#define LIST(field) .set = add_text, .is_list = true, AT(field)
#define MOMENT(field, flag)                                                                        \
    .argument = "TIME", .set = set_moment, AT(field), .flag_offset = offsetof(Settings, flag)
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
    {.name = "password",
     .letter = 'W',
     SWITCH(ask_password),
     COMMAND_LINE,
     .help = "ask for a password before connecting"},
    {.name = "no-password", SWITCH(no_password), .help = "never ask for a password"},
    {.name = "schema",
     .letter = 's',
     .argument = "NAME",
     .set = set_schema,
     AT(schema),
     .help = "the ledger's schema (TASKQ_SCHEMA_NAME, or taskq);\na pattern watches each ledger "
             "that matches"},
    {.name = "liveness",
     SECONDS(policy.liveness_s, 0.1),
     .help = "how old a live worker's heartbeat may be (30)"},
    {.name = "timeout",
     SECONDS(timeout_s, 0.1),
     .help = "the longest that one statement may run (8)"},
    {.name = "window",
     .letter = 'w',
     .argument = "WINDOW",
     .set = set_window,
     .help = "1h (default), 6h, 24h or 7d"},
    {.name = "interval",
     .letter = 'i',
     SECONDS(interval_s, 0.1),
     .help = "between refreshes, from 0.1 (2)"},
    {.name = "view",
     .argument = "NAME",
     .set = set_view,
     .help = "overview, wait, wait_by_actor, balance, actors,\nprovisioning, drain, cron, workers, "
             "failures,\nevents, findings, capacity, jobs, groups, timeline,\nincidents or fleets"},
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
     TEXT(sort),
     .help = "a column's title or JSON name; -COLUMN inverts"},
    {.name = "max-rows",
     .argument = "N",
     .set = set_row_limit,
     .lowest = 1,
     .highest = 1e6,
     .help = "keep the worst N rows of each table (20000)"},
    {.name = "goal",
     .argument = "SECONDS",
     .set = set_number,
     AT(policy.goal_s),
     .lowest = 1,
     .highest = 30 * 86400,
     .help = "the time in which a backlog should clear (600)"},
    {.name = "start-within",
     .argument = "SECONDS",
     .set = set_number,
     AT(policy.start_within_s),
     .highest = 30 * 86400,
     .help = "the time in which a due job should start (60)"},
    {.name = "objective",
     .argument = "PERCENT",
     .set = set_objective,
     .help = "the share of jobs that should start in time (99)"},
    {.name = "what-if",
     .argument = "CHANGE",
     .set = add_what_if,
     AT(what_if_texts),
     COMMAND_LINE,
     .help = "forecast as if workers:QUEUE=N, cap:ACTOR=N,\nqueue-cap:QUEUE=N or "
             "arrivals:QUEUE=FACTOR;\nmay be repeated"},
    {.name = "at",
     MOMENT(at, has_at),
     COMMAND_LINE,
     .help = "the fleet as it was: ISO 8601, 03:10 (UTC) or -90m"},
    {.name = "from",
     MOMENT(span.from, span.has_from),
     COMMAND_LINE,
     .help = "where a span starts, in place of the window"},
    {.name = "to",
     MOMENT(span.to, span.has_to),
     COMMAND_LINE,
     .help = "where it ends (now); it is 31 days at most"},
    {.name = "where",
     .argument = "NAME=PATTERN",
     .set = add_where,
     AT(where),
     COMMAND_LINE,
     .help =
         "only jobs with this queue, actor, tenant, tag,\nerror, host, worker, priority or status"},
    {.name = "by",
     .argument = "NAME[,NAME]",
     .set = set_by,
     AT(by),
     COMMAND_LINE,
     .help = "group jobs by one or two of those names"},
    {.name = "explain",
     .argument = "WHICH",
     .set = set_explain,
     COMMAND_LINE,
     .help = "what failed, slow, late or waiting jobs share"},
    {.name = "job",
     .argument = "ID",
     .set = set_job,
     AT(job),
     COMMAND_LINE,
     .help = "open one job"},
    {.name = "search",
     .argument = "TEXT",
     TEXT(search),
     COMMAND_LINE,
     .help = "list jobs by id, actor, tag or error class"},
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
     .set = set_format,
     COMMAND_LINE,
     .help = "table (default), json, csv or prometheus"},
    {.name = "check",
     SWITCH(check),
     COMMAND_LINE,
     .help = "exit 0 ok, 1 warning, 2 critical or 3 unknown"},
    {.name = "report",
     SWITCH(report),
     COMMAND_LINE,
     .help = "print the span's incidents as Markdown"},
    {.name = "deadline",
     SECONDS(deadline_s, 0.1),
     .help = "give up printing a snapshot after this (120)"},
    {.name = "no-cache", SWITCH(no_cache), .help = "neither read nor write the cache of history"},
    {.name = "serve",
     .argument = "[HOST:]PORT",
     .set = set_serve,
     AT(serve),
     COMMAND_LINE,
     .help = "answer /metrics, /snapshot.json and /healthz"},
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
    {.name = "admin-url",
     .argument = "URL",
     TEXT(admin_url),
     .help = "TaskQ's admin pages, for links (TASKQ_ADMIN_URL)"},
    {.name = "config",
     .argument = "FILE",
     TEXT(config),
     COMMAND_LINE,
     .help = "in place of ~/.config/taskq-top/config"},
    {.name = "profile",
     .argument = "NAME",
     LIST(profile_patterns),
     .help = "use this profile of the configuration; several, or\na pattern, watch several fleets"},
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

const char *last_value(const Choices *choices, const char *name)
{
    const Option *option = option_named(name);
    assert(option);
    const char *value = NULL;
    EACH (const Choice, choice, *choices)
        if (choice->option == option)
            value = choice->value;
    return value;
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
                       (Choice){.option = option,
                                .value = option->argument ? arena_string(arena, optarg) : "yes"});
        else if (error->size == 0)
            explain_mistake(code, argv[optind - 1], error);
    }
    buffer_free(&letters);
    if (optind < argc)
        ARRAY_PUSH(*choices, (Choice){.option = option_named("dsn"),
                                      .value = arena_string(arena, argv[optind])});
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
