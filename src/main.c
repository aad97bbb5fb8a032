#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "app/gather.h"
#include "app/options.h"
#include "app/run.h"
#include "base/signals.h"
#include "base/text.h"

int main(int argc, char **argv)
{
    bool is_utf8 = text_start();
    Plan plan;
    Buffer error = {0};
    int status = EXIT_SUCCESS;
    bool is_valid = plan_gather(&plan, argc, argv, &error);
    const Settings *settings = plan.fleets.items;
    if (!is_valid) {
        status = settings->check ? EXIT_UNKNOWN : EXIT_USAGE;
    } else if (settings->help) {
        Buffer help = {0};
        options_describe(&help);
        fputs(buffer_text(&help), stdout);
        buffer_free(&help);
    } else if (settings->version) {
        puts(PACKAGE_STRING);
    } else if (!signals_start()) {
        fail(&error, "cannot open a pipe: %s", strerror(errno));
        status = failure_status(settings);
    } else {
        EACH (Settings, fleet, plan.fleets)
            fleet->ascii |= !is_utf8;
        status = run(&plan, &error);
    }
    announce_failure(settings, &error);
    buffer_free(&error);
    run_finish(settings);
    plan_free(&plan);
    return status;
}
