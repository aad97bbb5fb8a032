#include "app/config.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/format.h"

#define BLANKS " \t"

static Label trimmed(const char *text)
{
    Label label = label_printf("%s", text + strspn(text, BLANKS));
    for (size_t end = strlen(label.text); end > 0 && strchr(BLANKS, label.text[end - 1]); end--)
        label.text[end - 1] = '\0';
    return label;
}

static Profile *find_profile(const Config *config, const char *name)
{
    EACH (Profile, profile, config->profiles)
        if (strcasecmp(profile->name, name) == 0)
            return profile;
    return NULL;
}

/* NULL if the section holds no options. */
static Choices *choices_of(Config *config, const char *section)
{
    if (strcasecmp(section, "defaults") == 0)
        return &config->defaults;
    size_t length = strlen("profile");
    if (strncasecmp(section, "profile", length) != 0 || strspn(section + length, BLANKS) == 0)
        return NULL;
    Label name = trimmed(section + length);
    if (!find_profile(config, name.text))
        ARRAY_PUSH(config->profiles, (Profile){.name = arena_string(&config->arena, name.text)});
    return &find_profile(config, name.text)->choices;
}

static bool add_choice(Config *config, Choices *choices, const char *name, const char *value,
                       Buffer *error)
{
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
    ARRAY_PUSH(*choices, (Choice){option, value});
    return valid;
}

bool config_visit(void *context, const IniEntry *entry, Buffer *error)
{
    Config *config = context;
    Label section = trimmed(entry->section);
    Policy *policy = config->policy;
    Choices *choices = choices_of(config, section.text);
    bool is_mute = strcasecmp(section.text, "mute") == 0;
    if (!*section.text)
        return fail(error, "this setting needs a heading above it, such as [defaults]");
    if (!choices && !is_mute && strcasecmp(section.text, "thresholds") != 0)
        return fail(error,
                    "unknown section [%s]; the sections are [defaults], [profile NAME], "
                    "[thresholds] and [mute]",
                    section.text);
    if (!entry->name)
        return true;
    const char *value = arena_string(&config->arena, entry->value);
    if (choices && option_named(entry->name) == option_named("profile")) {
        config->default_profile = value;
        config->default_profile_line = entry->line;
    }
    if (choices)
        return add_choice(config, choices, entry->name, value, error);
    return (is_mute ? policy_add_mutes : policy_set_threshold)(policy, entry->name, value, error);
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
    if (!ini_file_parse(path, config_visit, config, error))
        return false;
    return !config->default_profile || config_profile(config, config->default_profile, error) ||
           fail(error, "%s:%d: %s", path, config->default_profile_line, buffer_text(error));
}

const Profile *config_profile(const Config *config, const char *name, Buffer *error)
{
    const Profile *found = find_profile(config, name);
    if (found)
        return found;
    fail(error, "no such profile; the configuration has%s", config->profiles.count ? "" : " none");
    EACH (const Profile, profile, config->profiles)
        buffer_printf(error, "%s %s", profile == config->profiles.items ? "" : ",", profile->name);
    return NULL;
}

void config_free(Config *config)
{
    ARRAY_FREE(config->defaults);
    EACH (Profile, profile, config->profiles)
        ARRAY_FREE(profile->choices);
    ARRAY_FREE(config->profiles);
    arena_free(&config->arena);
}
