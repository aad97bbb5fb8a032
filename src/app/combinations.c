#include "app/combinations.h"

#include <unistd.h>

#include "base/text.h"

#include "app/job_options.h"
#include "views/listing.h"

/* Pairs of options that cannot both be on the command line. */
static const char *const CONFLICTS[][2] = {
    {"record", "replay"},  {"serve", "replay"},  {"serve", "once"},   {"serve", "batch"},
    {"serve", "count"},    {"serve", "check"},   {"serve", "format"}, {"serve", "view"},
    {"serve", "at"},       {"serve", "job"},     {"serve", "search"}, {"serve", "what-if"},
    {"serve", "password"}, {"serve", "from"},    {"serve", "to"},     {"serve", "where"},
    {"serve", "by"},       {"serve", "explain"}, {"explain", "view"}, {"explain", "job"},
    {"explain", "search"}, {"explain", "sort"},  {"at", "to"},        {"job", "from"},
    {"job", "to"},         {"job", "where"},     {"job", "by"},       {"job", "at"},
    {"job", "what-if"},    {"job", "search"},    {"serve", "report"}, {"password", "no-password"},
};

static bool check_sort(const Settings *settings, Buffer *error)
{
    const Panel *panel = settings->exploration_panel;
    if (panel ? selection_sort_by(&(Selection){0}, panel, settings->sort)
              : any_panel_sorts_by(settings->view, settings->sort))
        return true;
    const View *view = settings->view ? settings->view : &overview_view;
    ColumnList columns = panel_columns(panel ? panel : view_panel(view));
    fail(error, "--sort: no such column; the %s view has", view->name);
    for (size_t i = 0; i < columns.count; i++)
        buffer_printf(error, "%s %s", i ? "," : "", columns.items[i]->id);
    return false;
}

static bool check_jobs(const Settings *settings, const Choices *given, Buffer *error)
{
    if (!settings->job && settings->view != &jobs_view)
        return !settings->search || fail(error, "--search is for the jobs view");
    if (settings->replay &&
        (settings->job || settings_print(settings) || last_value(given, "view")))
        return fail(error, "a recording holds no single jobs; look them up without --replay");
    if (settings_print(settings) &&
        (settings->check || settings->batch || settings->has_at || settings->record ||
         settings->what_ifs.count > 0 || settings->format == FORMAT_PROMETHEUS))
        return fail(error, "jobs are printed once, as they are now, as a table, JSON or CSV");
    return true;
}

static bool check_incidents(const Settings *settings, const Choices *given, Buffer *error)
{
    if (settings->report && (last_value(given, "format") || last_value(given, "view") ||
                             settings->job || settings->search))
        return fail(
            error,
            "--report is Markdown about the whole span; --view incidents has the other formats");
    if ((settings->report || settings->view == &incidents_view) &&
        (settings->explain || settings->by.count > 0 || settings->where.count > 0 || settings->job))
        return fail(
            error,
            "incidents take no --explain, --by, --where or --job; --queue and --actor narrow them");
    if (settings->view != &incidents_view || !settings_print(settings))
        return true;
    if (settings->replay)
        return fail(error, "incidents come from the ledger's history, which a recording lacks");
    if (settings->check || settings->batch || settings->record || settings->what_ifs.count > 0 ||
        settings->has_at)
        return fail(error, "incidents are printed once, for the window or for --from and --to");
    return true;
}

static bool check_printing(const Settings *settings, Buffer *error)
{
    bool repeats = settings->batch && settings->count != 1;
    if (settings->check && settings->format != FORMAT_TABLE)
        return fail(error, "--check has a format of its own, and takes no --format");
    if (settings->format == FORMAT_CSV && !settings->view && !settings->job && !settings->explain)
        return fail(error, "--format csv prints one table: name it with --view");
    if (settings->format == FORMAT_PROMETHEUS && repeats)
        return fail(error,
                    "Prometheus's format holds one snapshot; use --once, or --serve for a stream");
    if (settings->format == FORMAT_PROMETHEUS && settings->what_ifs.count > 0)
        return fail(
            error,
            "--what-if cannot go with --format prometheus, whose series would pass for real");
    if (settings->view == &fleets_view && (repeats || settings->what_ifs.count > 0))
        return fail(error, "the fleets view is printed once, and takes no --what-if");
    if (settings->has_at && !settings->replay && (settings->batch || settings->record))
        return fail(error, "--at prints one snapshot, and cannot go with --batch or --record");
    return true;
}

static bool check_one_fleet(const Choices *given, Buffer *error)
{
    static const char *const options[] = {"record", "what-if", "job"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (last_value(given, options[i]))
            return fail(error,
                        "--%s needs one fleet: give one profile, and a schema that is no pattern",
                        options[i]);
    return true;
}

static void imply(Settings *settings, const Choices *given)
{
    bool serves = settings->serve.port;
    settings->window_was_given = last_value(given, "window");
    settings->goal_was_given = last_value(given, "goal");
    settings->once |= settings->report;
    settings->once |=
        !settings->batch && !serves && (last_value(given, "format") || !isatty(STDOUT_FILENO));
    /* A configured view and sort are for the screen: a script's output must not vary with them. */
    bool is_for_scripts = settings_print(settings) || serves;
    if (is_for_scripts && !last_value(given, "view") && settings->format != FORMAT_CSV)
        settings->view = NULL;
    if (is_for_scripts && !last_value(given, "sort"))
        settings->sort = NULL;
    if (settings->search && !last_value(given, "view"))
        settings->view = &jobs_view;
    if (settings->what_ifs.count > 0 && !is_for_scripts && !last_value(given, "view"))
        settings->view = &capacity_view;
    if (settings->report)
        settings->view = &incidents_view;
    settings->policy.skips_sizing = is_for_scripts && settings->view != &provisioning_view &&
                                    !settings->record && settings->what_ifs.count == 0;
    /* These give totals, which rows that were left out would falsify. */
    if (settings->check || serves || settings->format == FORMAT_PROMETHEUS)
        settings->policy.row_limit = SIZE_MAX;
}

bool settle_combination(Settings *settings, const Choices *given, bool has_several_profiles,
                        Buffer *error)
{
    for (size_t i = 0; i < COUNT_OF(CONFLICTS); i++)
        if (last_value(given, CONFLICTS[i][0]) && last_value(given, CONFLICTS[i][1]))
            return fail(error, "--%s and --%s cannot go together", CONFLICTS[i][0],
                        CONFLICTS[i][1]);
    settings->batch |= settings->count > 0;
    if (settings->batch && (settings->once || settings->check))
        return fail(error, "--batch and --count cannot go with --once or --check");
    if (last_value(given, "size-limit") && !settings->record)
        return fail(error, "--size-limit is for --record");
    /* Titles change between releases, which must not keep a configuration from opening. */
    if (settings->sort && !last_value(given, "sort") && !any_panel_sorts_by(NULL, settings->sort))
        complain("the configured sort names no column, so the usual order is kept");
    imply(settings, given);
    bool may_be_several =
        !settings->replay && (has_several_profiles || settings_match_schemas(settings));
    return (!may_be_several || check_one_fleet(given, error)) &&
           settle_exploration(settings, last_value(given, "view"), error) &&
           check_incidents(settings, given, error) && check_jobs(settings, given, error) &&
           (!settings_print(settings) || check_printing(settings, error)) &&
           (!last_value(given, "sort") || check_sort(settings, error));
}
