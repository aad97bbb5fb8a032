#include "app/gather.h"

#include <string.h>
#include <unistd.h>

#include "app/config.h"
#include "views/listing.h"

static bool apply_all(Settings *settings, const Choices *choices, Buffer *error)
{
    EACH (const Choice, choice, *choices)
        if (choice->option->is_list)
            *(Texts *)((char *)settings + choice->option->offset) = (Texts){0};
    /* A DSN goes first wherever it stands, so that a host or a port beside it changes it. */
    const Option *dsn = option_named("dsn");
    for (int pass = 0; pass < 2; pass++) {
        EACH (const Choice, choice, *choices) {
            const Option *option = choice->option;
            if ((option == dsn) == (pass == 0) &&
                !option->set(settings, option, choice->value, error))
                return option == dsn ? false
                                     : fail(error, "--%s: %s", option->name, buffer_text(error));
        }
    }
    return true;
}

static const char *last_value(const Choices *choices, const char *name)
{
    const char *value = NULL;
    EACH (const Choice, choice, *choices)
        if (choice->option == option_named(name))
            value = choice->value;
    return value;
}

static bool overrides(const Choices *choices, const char *name)
{
    const char *value = last_value(choices, name);
    return value && (strcmp(name, "dsn") != 0 || target_is_connection_string(value));
}

static bool apply_environment(Settings *settings, const Choices *profile, const Choices *given,
                              Buffer *error)
{
    static const char *const variables[][2] = {
        {"TASKQ_PG_DSN", "dsn"},
        {"TASKQ_SCHEMA_NAME", "schema"},
        {"TASKQ_ADMIN_WORKER_LIVENESS_SECONDS", "liveness"},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i][0]);
        const Option *option = option_named(variables[i][1]);
        /* A bad value that nothing would use must not stand in the way. */
        if (!value || !*value || overrides(profile, option->name) ||
            overrides(given, option->name) || last_value(given, "replay"))
            continue;
        if (!option->set(settings, option, value, error))
            return fail(error, "%s: %s", variables[i][0], buffer_text(error));
    }
    return true;
}

static bool apply_profile(Settings *settings, const Choices *profile, Buffer *error)
{
    /* A password from a lower layer is another server's. To libpq an empty one is none. */
    if (last_value(profile, "host") && target_get(&settings->target, "password"))
        target_set(&settings->target, "password", "", error);
    return apply_all(settings, profile, error);
}

static bool apply_layers(Settings *settings, const Choices *given, Buffer *error)
{
    Config config = {.policy = &settings->policy};
    bool valid = config_read(&config, last_value(given, "config"), error);
    const char *name = last_value(given, "profile");
    name = name ? name : config.default_profile;
    const Profile *profile = valid && name ? config_profile(&config, name, error) : &(Profile){0};
    valid = valid && profile && apply_all(settings, &config.defaults, error) &&
            apply_environment(settings, &profile->choices, given, error) &&
            apply_profile(settings, &profile->choices, error) && apply_all(settings, given, error);
    config_free(&config);
    return valid;
}

static bool check_sort(const Settings *settings, Buffer *error)
{
    if (any_panel_sorts_by(settings->view, settings->sort))
        return true;
    const View *view = settings->view ? settings->view : &overview_view;
    ColumnList columns = panel_columns(view_panel(view));
    fail(error, "--sort: no such column; the %s view has", view->name);
    for (size_t i = 0; i < columns.count; i++)
        buffer_printf(error, "%s %s", i ? "," : "", columns.items[i]->id);
    return false;
}

static bool check_combination(Settings *settings, const Choices *given, Buffer *error)
{
    settings->batch |= settings->count > 0;
    if (settings->once + settings->batch > 1 || settings->check + settings->batch > 1)
        return fail(error, "--batch and --count cannot go with --once or --check");
    if (settings->check && settings->format != FORMAT_TABLE)
        return fail(error, "--check has a format of its own, and takes no --format");
    if (settings->record && settings->replay)
        return fail(error, "--record and --replay cannot go together");
    if (settings->format == FORMAT_CSV && !settings->view)
        return fail(error, "--format csv prints one table: name it with --view");
    settings->once |= !settings->batch && (last_value(given, "format") || !isatty(STDOUT_FILENO));
    /* A configured view and sort are for the screen: a script's output must not vary with them. */
    bool prints = settings_print(settings);
    if (prints && !last_value(given, "view") && settings->format != FORMAT_CSV)
        settings->view = NULL;
    if (prints && !last_value(given, "sort"))
        settings->sort = NULL;
    /* These give totals, which rows that were left out would falsify. */
    if (settings->check || settings->format == FORMAT_PROMETHEUS)
        settings->policy.row_limit = SIZE_MAX;
    return !last_value(given, "sort") || check_sort(settings, error);
}

/* Other users can read a process's arguments. */
static void wipe_secrets(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strchr(argv[i], '@') || strcasestr(argv[i], "password=") ||
            strcasestr(argv[i], "password ") || strstr(argv[i], "://"))
            memset(argv[i], 0, strlen(argv[i]));
}

bool settings_gather(Settings *settings, int argc, char **argv, Buffer *error)
{
    Choices given = {0};
    bool valid = options_parse(argc, argv, &given, &settings->arena, error);
    wipe_secrets(argc, argv);
    settings->check = last_value(&given, "check");
    settings->help = last_value(&given, "help");
    settings->version = last_value(&given, "version");
    if (!valid)
        buffer_add(error, "; see taskq-top --help");
    else if (!settings->help && !settings->version)
        valid = apply_layers(settings, &given, error) &&
                check_combination(settings, &given, error) &&
                (settings->theme || themes_load(&settings->themes, "default", error));
    ARRAY_FREE(given);
    return valid;
}
