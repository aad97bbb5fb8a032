#include "app/setters.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "analysis/what_if.h"
#include "app/moment.h"
#include "base/format.h"
#include "base/text.h"
#include "ledger/statement.h"

static void *field_of(Settings *settings, const Option *option)
{
    return (char *)settings + option->offset;
}

bool set_switch(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    int word = text_choice(value, words, COUNT_OF(words));
    *(bool *)field_of(settings, option) = word % 2 == 1;
    return word >= 0 || fail(error, "must be yes or no");
}

bool set_text(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    *(const char **)field_of(settings, option) = arena_string(&settings->arena, value);
    return *value || fail(error, "must not be empty");
}

bool add_text(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    texts_append(field_of(settings, option), value, &settings->arena);
    return *value || fail(error, "must not be empty");
}

bool set_size(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    static const char *const units[] = {"k", "kB", "M", "MB", "G", "GB"};
    size_t digits = strspn(value, "0123456789.");
    int unit = text_choice(value + digits + strspn(value + digits, " "), units, COUNT_OF(units));
    double *bytes = field_of(settings, option);
    if (unit < 0 || !text_to_number(label_printf("%.*s", (int)digits, value).text, bytes) ||
        *bytes <= 0)
        return fail(error, "must be a size with its unit, such as 500M or 2G");
    int thousands = 1 + unit / 2;
    *bytes *= pow(1000, thousands);
    return true;
}

static bool read_number(const Option *option, const char *value, double *number, Buffer *error)
{
    bool whole = strcmp(option->argument, "N") == 0;
    if (text_to_number(value, number) && *number >= option->lowest && *number <= option->highest &&
        (!whole || *number == floor(*number)))
        return true;
    return fail(error, "must be a %s from %s to %s", whole ? "whole number" : "number of seconds",
                format_exact(option->lowest).text, format_exact(option->highest).text);
}

bool set_number(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return read_number(option, value, field_of(settings, option), error);
}

bool set_row_limit(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    double limit = 0;
    if (!read_number(option, value, &limit, error))
        return false;
    settings->policy.row_limit = (size_t)limit;
    return true;
}

bool set_objective(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    return objective_parse(value, &settings->policy.objective_percent, error);
}

bool set_connection(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    if (text_equal(option->keyword, "port") && value[strspn(value, "0123456789,")])
        return fail(error, "must be a number");
    return option->keyword ? target_set(&settings->target, option->keyword, value, error)
                           : target_apply(&settings->target, value, error);
}

bool set_schema(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    bool is_pattern = strpbrk(value, "*?[");
    for (const char *at = value; *at; at++)
        is_pattern &= isalnum((unsigned char)*at) || strchr("_*?[]!-", *at);
    if (!is_pattern && !schema_name_is_valid(value))
        return fail(error, "a schema's name is 1 to 63 letters, digits and _, and starts with no "
                           "digit; a pattern may also hold *, ? and [...]");
    return set_text(settings, option, value, error);
}

bool set_theme(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return set_text(settings, option, value, error) &&
           themes_load(&settings->themes, settings->theme, error);
}

/* The index of the value among the names. After a failure it is -1. */
static int choose(const char *value, const char *const *names, size_t count, Buffer *error)
{
    int index = text_choice(value, names, count);
    if (index < 0) {
        fail(error, "must be one of");
        patterns_describe(error, " ", (Texts){names, count});
    }
    return index;
}

bool set_window(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    int index = choose(value, window_names, WINDOW_COUNT, error);
    settings->window = (Window)MAX(index, 0);
    return index >= 0;
}

bool set_format(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    static const char *const names[FORMAT_COUNT] = {"table", "json", "csv", "prometheus"};
    int index = choose(value, names, FORMAT_COUNT, error);
    settings->format = (Format)MAX(index, 0);
    return index >= 0;
}

bool set_view(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    const char *names[VIEW_COUNT];
    for (size_t id = 0; id < VIEW_COUNT; id++)
        names[id] = all_views[id]->name;
    int index = choose(value, names, VIEW_COUNT, error);
    settings->view = all_views[MAX(index, 0)];
    return index >= 0;
}

bool set_explain(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    (void)option;
    int index = choose(value, symptom_names, SYMPTOM_COUNT, error);
    settings->explain = SYMPTOM_BIT(MAX(index, 0));
    return index >= 0;
}

bool set_moment(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    *(bool *)((char *)settings + option->flag_offset) = true;
    return moment_parse(value, field_of(settings, option), error);
}

bool add_where(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return job_filter_parse(field_of(settings, option), value, &settings->arena, error);
}

bool set_by(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    return group_by_parse(field_of(settings, option), value, error);
}

bool set_job(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    if (!*job_id_digits(value, 8).text)
        return fail(error, "must be a job's id, or at least its first 8 digits");
    return set_text(settings, option, value, error);
}

bool add_what_if(Settings *settings, const Option *option, const char *value, Buffer *error)
{
    WhatIf what_if = {0};
    if (!what_if_parse(value, &what_if, &settings->arena, error))
        return false;
    ARRAY_PUSH(settings->what_ifs, what_if);
    return add_text(settings, option, value, error);
}

bool set_serve(Settings *settings, const Option *option, const char *value, Buffer *error)
{
#ifdef WITHOUT_SERVE
    (void)settings, (void)option, (void)value;
    return fail(error, "this build leaves it out; configure again without --disable-serve");
#else
    return http_parse_address(value, field_of(settings, option), &settings->arena, error);
#endif
}
