#include "app/job_options.h"

#include "views/exploration.h"

static const Panel *panel_for(Settings *settings)
{
    if (settings->explain)
        return settings->format == FORMAT_TABLE ? &explanations_panel
                                                : &exported_explanations_panel;
    Panel *panel = arena_allocate(&settings->arena, sizeof *panel);
    *panel = groups_panel_by(settings->by);
    return panel;
}

static bool check_exploring(const Settings *settings, Buffer *error)
{
    if (settings->replay)
        return fail(error, "a recording holds no single jobs; group or explain them without "
                           "--replay");
    if (settings->check || settings->batch || settings->record || settings->what_ifs.count > 0)
        return fail(error, "groups and explanations cannot go with --check, --batch, --record or "
                           "--what-if");
    if (settings->format != FORMAT_PROMETHEUS)
        return true;
    if (settings->explain)
        return fail(error, "explanations are printed as a table, JSON or CSV");
    for (size_t i = 0; i < settings->by.count; i++)
        if (settings->by.items[i] == ATTRIBUTE_TENANT || settings->by.items[i] == ATTRIBUTE_TAG)
            return fail(error, "tenants and tags never become metric labels; choose another --by, "
                               "or JSON or CSV");
    return true;
}

static bool check_unused(const Settings *settings, Buffer *error)
{
    const View *view = settings->view;
    bool takes_jobs = settings->explain || view == &groups_view || view == &jobs_view;
    if (settings->by.count > 0 && (view != &groups_view || settings->explain))
        return fail(error, "--by is for the groups view");
    if (settings->where.count > 0 && !takes_jobs)
        return fail(error, "--where is for jobs, groups and explanations");
    if ((settings->span.has_from || settings->span.has_to) && !takes_jobs &&
        view != &timeline_view && view != &incidents_view && view != &events_view)
        return fail(
            error,
            "--from and --to are for jobs, groups, explanations, incidents and the timeline; "
            "--at shows the fleet as it was");
    return true;
}

/* --at gives the end of a span, as it gives the instant of a snapshot. */
static SpanChoice span_of(const Settings *settings)
{
    SpanChoice span = settings->span;
    if (settings->has_at) {
        span.has_to = true;
        span.to = settings->at;
    }
    return span;
}

static bool settle_frame(Settings *settings, Buffer *error)
{
    if (settings->batch || settings->record || settings->replay)
        return fail(error,
                    "the timeline of a span is read once from the ledger, and cannot go with "
                    "--batch, --record or --replay");
    settings->span = span_of(settings);
    return true;
}

bool settle_exploration(Settings *settings, bool view_was_given, Buffer *error)
{
    if (!view_was_given && settings->by.count > 0)
        settings->view = &groups_view;
    else if (!view_was_given && settings->explain)
        settings->view = NULL;
    else if (!view_was_given && settings->where.count > 0)
        settings->view = &jobs_view;
    if (!span_choice_check(settings->span, error) || !check_unused(settings, error))
        return false;
    if (settings_frame_timeline(settings))
        return settle_frame(settings, error);
    if (!settings->explain && settings->view != &groups_view)
        return true;
    if (settings->by.count == 0)
        settings->by = (GroupBy){{ATTRIBUTE_TENANT}, 1};
    if (!settings_print(settings) && !settings->explain)
        return true;
    Exploration *question = &settings->exploration;
    *question = (Exploration){settings->where, span_of(settings), settings->window, settings->by,
                              settings->explain};
    job_filter_add_scope(&question->filter, settings->scope, &settings->arena);
    settings->exploration_panel = panel_for(settings);
    return check_exploring(settings, error);
}
