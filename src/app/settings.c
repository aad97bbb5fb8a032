#include "app/settings.h"

#include <string.h>

Settings settings_standard(void)
{
    return (Settings){
        .schema = "taskq",
        .timeout_s = 8,
        .deadline_s = 120,
        .policy = policy_standard(),
        .interval_s = 2,
    };
}

void settings_free(Settings *settings)
{
    target_free(&settings->target);
    ARRAY_FREE(settings->what_ifs);
    arena_free(&settings->arena);
}

void plan_free(Plan *plan)
{
    EACH (Settings, settings, plan->fleets)
        settings_free(settings);
    ARRAY_FREE(plan->fleets);
    policy_free(&plan->policy);
}

bool settings_match_schemas(const Settings *settings)
{
    return strpbrk(settings->schema, "*?[");
}

bool settings_frame_timeline(const Settings *settings)
{
    return settings->view == &timeline_view && (settings->span.has_from || settings->span.has_to);
}

bool settings_print(const Settings *settings)
{
    return settings->once || settings->batch || settings->check;
}

int failure_status(const Settings *settings)
{
    return settings->check ? EXIT_UNKNOWN : EXIT_FAILURE;
}
