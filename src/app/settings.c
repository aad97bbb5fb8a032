#include "app/settings.h"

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
    policy_free(&settings->policy);
    arena_free(&settings->arena);
}

bool settings_print(const Settings *settings)
{
    return settings->once || settings->batch || settings->check;
}

int failure_status(const Settings *settings)
{
    return settings->check ? EXIT_UNKNOWN : EXIT_FAILURE;
}
