#include "app/job_options.h"

#include "app/moment.h"

bool set_from(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    settings->span.has_from = true;
    return moment_parse(value, &settings->span.from, error);
}

bool set_to(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    settings->span.has_to = true;
    return moment_parse(value, &settings->span.to, error);
}

bool add_where(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    return job_filter_parse(&settings->where, value, &settings->arena, error);
}

bool set_by(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    return group_by_parse(&settings->by, value, error);
}
