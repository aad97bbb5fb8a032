#include "app/config.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define BLANKS " \t"

/* Release 1.1 cut a profile's name to this length, and a file may choose the profile by that. */
enum { CUT_NAME_LENGTH = 41 };

static Profile *find_profile(const Config *config, const char *name)
{
    EACH (Profile, profile, config->profiles)
        if (strcasecmp(profile->name, name) == 0)
            return profile;
    return NULL;
}

/* What follows the word and its blanks, or NULL if the text does not start so. */
static const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (!text || strncasecmp(text, word, length) != 0 || strspn(text + length, BLANKS) == 0)
        return NULL;
    return text + length + strspn(text + length, BLANKS);
}

static Choices *choices_of_profile(Config *config, const char *name)
{
    if (!find_profile(config, name))
        ARRAY_PUSH(config->profiles, (Profile){.name = arena_string(&config->arena, name)});
    return &find_profile(config, name)->choices;
}

static bool add_choice(Config *config, Choices *choices, const IniEntry *entry, Buffer *error)
{
    const char *name = entry->name;
    const char *value = arena_string(&config->arena, entry->value);
    const Option *option = option_named(name);
    if (!option)
        return fail(error, "unknown setting \"%s\"; the settings are named as the long options",
                    name);
    if (option->command_line_only ||
        (choices != &config->defaults && option == option_named("profile")))
        return fail(error, "%s cannot be set here; give --%s on the command line", name,
                    option->name);
    Settings scratch = settings_standard();
    bool valid = option->set(&scratch, option, value, error) ||
                 fail(error, "%s: %s", option->name, buffer_text(error));
    settings_free(&scratch);
    ARRAY_PUSH(*choices, (Choice){.option = option, .value = value, .line = entry->line});
    return valid;
}

bool config_visit(void *context, const IniEntry *entry, Buffer *error)
{
    Config *config = context;
    const char *section = entry->section;
    const char *name = entry->name;
    const char *queue = after_word(after_word(section, "thresholds"), "queue");
    const char *actor = after_word(after_word(section, "thresholds"), "actor");
    const char *profile = after_word(section, "profile");
    if (profile || strcasecmp(section, "defaults") == 0) {
        Choices *choices = profile ? choices_of_profile(config, profile) : &config->defaults;
        return !name || add_choice(config, choices, entry, error);
    }
    if (strcasecmp(section, "mute") == 0)
        return !name || policy_add_mutes(config->policy, name, entry->value, error);
    if (strcasecmp(section, "thresholds") == 0)
        return !name || policy_set_threshold(config->policy, name, entry->value, error);
    if (queue || actor)
        return !name ||
               policy_set_threshold_for(config->policy, queue ? TABLE_QUEUES : TABLE_ACTORS,
                                        queue ? queue : actor, name, entry->value, error);
    if (!*section)
        return fail(error, "this setting needs a heading above it, such as [defaults]");
    return fail(error,
                "unknown section [%s]; the sections are [defaults], [profile NAME], [thresholds], "
                "[thresholds queue PATTERN], [thresholds actor PATTERN] and [mute]",
                section);
}

bool config_read(Config *config, const char *path, Buffer *error)
{
    if (!path) {
        const char *folder = getenv("XDG_CONFIG_HOME");
        const char *home = getenv("HOME");
        if (folder && *folder)
            path = arena_printf(&config->arena, "%s/taskq-top/config", folder);
        else if (home)
            path = arena_printf(&config->arena, "%s/.config/taskq-top/config", home);
        if (!path || access(path, F_OK) != 0)
            return true;
    }
    bool valid = ini_file_parse(path, config_visit, config, error);
    Profiles chosen = {0};
    EACH (const Choice, choice, config->defaults)
        if (valid && choice->option == option_named("profile"))
            valid = config_choose_profiles(config, choice->value, &chosen, error) ||
                    fail(error, "%s:%d: %s", path, choice->line, buffer_text(error));
    ARRAY_FREE(chosen);
    return valid;
}

static void choose_once(Profiles *chosen, const Profile *profile)
{
    EACH (const Profile *, known, *chosen)
        if (*known == profile)
            return;
    ARRAY_PUSH(*chosen, profile);
}

static bool matches(const char *pattern, const Profile *profile)
{
    return fnmatch(pattern, profile->name, FNM_CASEFOLD) == 0 ||
           (strlen(pattern) == CUT_NAME_LENGTH &&
            strncasecmp(pattern, profile->name, CUT_NAME_LENGTH) == 0);
}

bool config_choose_profiles(const Config *config, const char *pattern, Profiles *chosen,
                            Buffer *error)
{
    const Profile *named = find_profile(config, pattern);
    bool has_match = false;
    EACH (const Profile, profile, config->profiles) {
        if (named ? profile == named : matches(pattern, profile)) {
            choose_once(chosen, profile);
            has_match = true;
        }
    }
    if (has_match)
        return true;
    fail(error, "no such profile; the configuration has%s", config->profiles.count ? "" : " none");
    EACH (const Profile, profile, config->profiles)
        buffer_printf(error, "%s %s", profile == config->profiles.items ? "" : ",", profile->name);
    return false;
}

void config_free(Config *config)
{
    ARRAY_FREE(config->defaults);
    EACH (Profile, profile, config->profiles)
        ARRAY_FREE(profile->choices);
    ARRAY_FREE(config->profiles);
    arena_free(&config->arena);
}
