#include "ledger/target.h"

#include <libpq-fe.h>
#include <string.h>

#define ENCODE_HINT "in a URI, write @ / ? and % in the password as %40 %2F %3F and %25"

static bool is_uri(const char *text)
{
    return strncmp(text, "postgresql://", strlen("postgresql://")) == 0 ||
           strncmp(text, "postgres://", strlen("postgres://")) == 0;
}

bool target_is_connection_string(const char *text)
{
    return strchr(text, '=') || strstr(text, "://");
}

/* libpq quotes the other settings in its errors, and the server logs them. */
static bool looks_like_a_secret(const char *keyword, const char *value)
{
    if (strstr(keyword, "password") || strstr(keyword, "secret") || strstr(keyword, "oauth"))
        return false;
    return strcasestr(value, "password=") || strcasestr(value, "pwd=") || strstr(value, "://") ||
           (strcmp(keyword, "host") == 0 && *value != '/' && *value && strchr(value + 1, '@'));
}

void target_put(Target *target, const char *keyword, const char *value)
{
    value = arena_string(&target->arena, value);
    EACH (TargetSetting, setting, target->settings) {
        if (strcmp(setting->keyword, keyword) == 0) {
            setting->value = value;
            return;
        }
    }
    ARRAY_PUSH(target->settings, (TargetSetting){.keyword = arena_string(&target->arena, keyword),
                                                 .value = value,
                                                 .original = target->is_layer_open ? value : NULL});
}

bool target_set(Target *target, const char *keyword, const char *value, Buffer *error)
{
    if (strcmp(keyword, "port") == 0 && value[strspn(value, "0123456789,")])
        return fail(error, "the port is not a number; %s", ENCODE_HINT);
    if (looks_like_a_secret(keyword, value))
        return fail(error, "the connection's %s seems to hold other settings or a password; %s",
                    keyword, ENCODE_HINT);
    /* As in libpq, an empty value is no setting. */
    if (*value)
        target_put(target, keyword, value);
    return true;
}

/* An unescaped @ or / in a password parses, and the rest of it becomes a host or a database. */
static bool has_stray_at_sign(const char *uri)
{
    const char *authority = strstr(uri, "://") + strlen("://");
    const char *stop = authority + strcspn(authority, "@/");
    const char *rest = *stop == '@' ? stop + 1 : authority;
    return memchr(rest, '@', strcspn(rest, "?")) != NULL;
}

bool target_apply(Target *target, const char *text, Buffer *error)
{
    if (!target_is_connection_string(text)) {
        if (strpbrk(text, ":@"))
            return fail(error, "the DSN is neither a postgresql:// URI nor keyword=value pairs; "
                               "for a database with : or @ in its name, write dbname=NAME");
        return target_set(target, "dbname", text, error);
    }
    if (!is_uri(text) && text[strcspn(text, "=:")] == ':')
        return fail(error, "a URI must start with postgresql:// or postgres://, with no +driver");
    if (is_uri(text) && has_stray_at_sign(text))
        return fail(error, "the DSN has an @ out of place; %s", ENCODE_HINT);
    PQconninfoOption *options = PQconninfoParse(text, NULL);
    if (!options && is_uri(text))
        return fail(error, "the DSN is not a valid URI, or has an unknown parameter; %s",
                    ENCODE_HINT);
    if (!options)
        return fail(error, "the DSN has an unknown keyword or a missing =; "
                           "put a value with spaces in single quotes");
    target->settings.count = 0;
    target->is_layer_open = true;
    bool valid = true;
    for (const PQconninfoOption *option = options; valid && option->keyword; option++)
        valid = !option->val || target_set(target, option->keyword, option->val, error);
    PQconninfoFree(options);
    /* Options beside a connection string complete it, unless its service does. */
    target->is_layer_open = !target_get(target, "service");
    return valid;
}

void target_end_layer(Target *target)
{
    target->is_layer_open = false;
}

static TargetSetting find_setting(const Target *target, const char *keyword)
{
    EACH (const TargetSetting, setting, target->settings)
        if (strcmp(setting->keyword, keyword) == 0)
            return *setting;
    return (TargetSetting){0};
}

const char *target_get(const Target *target, const char *keyword)
{
    return find_setting(target, keyword).value;
}

const char *target_get_original(const Target *target, const char *keyword)
{
    return find_setting(target, keyword).original;
}

void target_free(Target *target)
{
    ARRAY_FREE(target->settings);
    arena_free(&target->arena);
}
