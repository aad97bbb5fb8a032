/* Where to connect. No error from here quotes its input, which may hold a password. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *keyword;
    const char *value;
} TargetSetting;

/* Zeroed leaves everything to libpq's own defaults. */
typedef struct {
    ARRAY(TargetSetting) settings;
    Arena arena;
} Target;

/* Whether the text is a URI or keyword=value pairs, as opposed to the bare name of a database. */
bool target_is_connection_string(const char *text);
/* A connection string replaces all settings. A bare name changes only the database. */
bool target_apply(Target *target, const char *text, Buffer *error);
bool target_set(Target *target, const char *keyword, const char *value, Buffer *error);
/* NULL if it is not set. */
const char *target_get(const Target *target, const char *keyword);
void target_free(Target *target);
