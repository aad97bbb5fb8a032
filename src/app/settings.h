/* Everything that the command line, the configuration and the environment decide. */
#pragma once

#include "app/http.h"
#include "ledger/target.h"
#include "model/exploration.h"
#include "rules/policy.h"
#include "source/request.h"
#include "ui/theme.h"
#include "views/view.h"

enum { EXIT_USAGE = 2, EXIT_UNKNOWN = 3 };

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_PROMETHEUS, FORMAT_COUNT } Format;

typedef struct {
    Target target;
    bool no_password;
    bool ask_password;
    const char *schema; /* or a pattern */
    double timeout_s;
    double deadline_s;
    bool no_cache;
    Policy policy; /* it borrows the lists of the plan's */

    Window window;
    bool window_was_given;
    bool goal_was_given;
    double interval_s;
    const View *view; /* NULL unless one was named */
    Scope scope;
    const char *sort;
    bool has_at;
    Moment at;
    SpanChoice span;
    JobFilter where;
    GroupBy by;
    Symptoms explain;
    Exploration exploration;        /* what these come to, if there is */
    const Panel *exploration_panel; /* a panel to print it with */
    const char *job;
    const char *search;
    WhatIfs what_ifs;
    Texts what_if_texts;

    bool once;
    bool batch;
    bool check;
    bool report;
    double count; /* 0 for no end */
    Format format;
    const char *record;
    double size_limit; /* in bytes, or 0 */
    const char *replay;
    HttpAddress serve; /* its port is NULL if there is none */

    bool wall;
    bool bell;
    bool ascii;
    bool mouse;
    const char *admin_url;
    const char *theme;
    Themes themes;

    const char *config;
    Texts profile_patterns;
    const char *profile; /* that these are the settings of, or NULL */
    bool help;
    bool version;
    Arena arena;
} Settings;

/* The settings of each profile that was chosen. The first also speak for the run as a whole. */
typedef struct {
    Policy policy;
    ARRAY(Settings) fleets;
} Plan;

Settings settings_standard(void);
bool settings_match_schemas(const Settings *settings);
/* Whether --from or --to gives the timeline its span. */
bool settings_frame_timeline(const Settings *settings);
bool settings_print(const Settings *settings);
int failure_status(const Settings *settings);
void settings_free(Settings *settings);
void plan_free(Plan *plan);
