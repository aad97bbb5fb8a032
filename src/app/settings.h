/* Everything that the command line, the configuration and the environment decide. */
#pragma once

#include "ledger/target.h"
#include "rules/policy.h"
#include "ui/theme.h"
#include "views/view.h"

enum { EXIT_USAGE = 2, EXIT_UNKNOWN = 3 };

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_PROMETHEUS, FORMAT_COUNT } Format;

typedef struct {
    Target target;
    bool no_password;
    const char *schema;
    double timeout_s;
    double deadline_s;
    Policy policy;

    Window window;
    double interval_s;
    const View *view; /* NULL unless one was named */
    Scope scope;
    const char *sort;

    bool once;
    bool batch;
    bool check;
    double count; /* 0 for no end */
    Format format;
    const char *record;
    double size_limit; /* in bytes, or 0 */
    const char *replay;

    bool wall;
    bool bell;
    bool ascii;
    bool mouse;
    const char *theme;
    Themes themes;

    const char *config;
    const char *profile;
    bool help;
    bool version;
    Arena arena;
} Settings;

Settings settings_standard(void);
bool settings_print(const Settings *settings);
int failure_status(const Settings *settings);
void settings_free(Settings *settings);
