/* Where to connect. No error from here quotes its input, which may hold a password. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *keyword;
    const char *value;
    const char *original; /* as given with the connection string, or NULL if it came later */
} TargetSetting;

/* Zeroed leaves everything to libpq's own defaults. */
typedef struct {
    ARRAY(TargetSetting) settings;
    bool is_layer_open;     /* the layer of settings that gave the connection string goes on */
    bool password_withheld; /* as it was given for another server */
    Arena arena;
} Target;

/* Whether the text is a URI or keyword=value pairs, as opposed to the bare name of a database. */
bool target_is_connection_string(const char *text);
/* A connection string replaces all settings. A bare name changes only the database. */
bool target_apply(Target *target, const char *text, Buffer *error);
bool target_set(Target *target, const char *keyword, const char *value, Buffer *error);
/* The same, without checks. An empty value here hides libpq's default. */
void target_put(Target *target, const char *keyword, const char *value);
/* Ends one layer of settings, such as a profile. What follows overrides it. */
void target_end_layer(Target *target);
/* NULL if it is not set. */
const char *target_get(const Target *target, const char *keyword);
/* The same, as it was given with the connection string. */
const char *target_get_original(const Target *target, const char *keyword);
void target_free(Target *target);
