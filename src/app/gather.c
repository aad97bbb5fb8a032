#include "app/gather.h"

#include <string.h>

#include "app/combinations.h"
#include "app/config.h"
#include "ledger/target_defaults.h"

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
    target_end_layer(&settings->target);
    return true;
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
        {"TASKQ_ADMIN_URL", "admin-url"},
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
    target_end_layer(&settings->target);
    return true;
}

static bool add_fleet(Plan *plan, const Config *config, const Profile *profile,
                      const Choices *given, Buffer *error)
{
    ARRAY_PUSH(plan->fleets, settings_standard());
    Settings *settings = ARRAY_LAST(plan->fleets);
    settings->policy = plan->policy;
    settings->profile = arena_string(&settings->arena, profile->name);
    if (!apply_all(settings, &config->defaults, error) ||
        !apply_environment(settings, &profile->choices, given, error) ||
        !apply_all(settings, &profile->choices, error) || !apply_all(settings, given, error))
        return false;
    target_complete(&settings->target, settings->timeout_s);
    return settings->theme || themes_load(&settings->themes, "default", error);
}

static bool add_fleets(Plan *plan, const Choices *given, Buffer *error)
{
    Config config = {.policy = &plan->policy};
    Profiles chosen = {0};
    bool valid = config_read(&config, last_value(given, "config"), error);
    EACH (const Choice, choice, *(last_value(given, "profile") ? given : &config.defaults))
        if (valid && choice->option == option_named("profile"))
            valid = config_choose_profiles(&config, choice->value, &chosen, error);
    static const Profile none;
    if (chosen.count == 0)
        ARRAY_PUSH(chosen, &none);
    EACH (const Profile *, profile, chosen)
        valid = valid && add_fleet(plan, &config, *profile, given, error) &&
                settle_combination(ARRAY_LAST(plan->fleets), given, chosen.count > 1, error);
    ARRAY_FREE(chosen);
    config_free(&config);
    return valid;
}

/* Other users can read a process's arguments. */
static void wipe_secrets(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strchr(argv[i], '@') || strcasestr(argv[i], "password=") ||
            strcasestr(argv[i], "password ") || strstr(argv[i], "://"))
            memset(argv[i], 0, strlen(argv[i]));
}

bool plan_gather(Plan *plan, int argc, char **argv, Buffer *error)
{
    Choices given = {0};
    Arena arena = {0};
    *plan = (Plan){.policy = policy_standard()};
    bool valid = options_parse(argc, argv, &given, &arena, error);
    wipe_secrets(argc, argv);
    bool only_asks = last_value(&given, "help") || last_value(&given, "version");
    if (!valid)
        buffer_add(error, "; see taskq-top --help");
    else if (!only_asks)
        valid = add_fleets(plan, &given, error);
    if (plan->fleets.count == 0)
        ARRAY_PUSH(plan->fleets, settings_standard());
    Settings *settings = plan->fleets.items;
    settings->check = last_value(&given, "check");
    settings->help = last_value(&given, "help");
    settings->version = last_value(&given, "version");
    ARRAY_FREE(given);
    arena_free(&arena);
    return valid;
}
