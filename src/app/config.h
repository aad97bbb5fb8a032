/* The configuration file: [defaults], [profile NAME], [thresholds ...] and [mute]. */
#pragma once

#include "app/options.h"
#include "base/ini_file.h"

typedef struct {
    const char *name;
    Choices choices;
} Profile;

typedef ARRAY(const Profile *) Profiles;

/* Zeroed is empty. */
typedef struct {
    Choices defaults;
    ARRAY(Profile) profiles;
    Policy *policy; /* thresholds and mutes go straight into this */
    Arena arena;
} Config;

/* Its context is a Config. Every value is checked, so that a mistake is reported with its line. */
bool config_visit(void *context, const IniEntry *entry, Buffer *error);
/* With a NULL path it reads the usual file, if there is one. */
bool config_read(Config *config, const char *path, Buffer *error);
/* Adds those that match the pattern and are not there yet. Fails if none matches. */
bool config_choose_profiles(const Config *config, const char *pattern, Profiles *chosen,
                            Buffer *error);
void config_free(Config *config);
