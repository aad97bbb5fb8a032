#include "app/sources.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static FleetSource *add_source(Sources *sources, const Settings *settings, FeedSource *run)
{
    FleetSource *source = allocate(1, sizeof *source);
    source->settings = settings;
    source->run = run;
    ARRAY_PUSH(sources->list, source);
    return source;
}

static void give_name(const Sources *sources, FleetSource *source, const char *schema)
{
    const Settings *settings = source->settings;
    if (settings_match_schemas(settings) && sources->has_several_profiles)
        snprintf(source->name, sizeof source->name, "%s/%s", settings->profile, schema);
    else if (settings_match_schemas(settings) || !settings->profile)
        snprintf(source->name, sizeof source->name, "%s", schema);
    else
        snprintf(source->name, sizeof source->name, "%s", settings->profile);
}

static void add_poller(Sources *sources, const Settings *settings, const PollerSettings *poller)
{
    FleetSource *source = add_source(sources, settings, poller_run);
    source->poller = *poller;
    source->context = &source->poller;
    give_name(sources, source, poller->ledger.schema);
}

static bool may_prompt(const Settings *settings)
{
    if (settings->ask_password)
        return true;
    if (settings->no_password || settings->check || settings->serve.port)
        return false;
    if (!settings_print(settings))
        return true;
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

void sources_add_live(Sources *sources, const Plan *plan, Recorder *recorder)
{
    sources->has_several_profiles = plan->fleets.count > 1;
    EACH (const Settings, settings, plan->fleets) {
        bool exact = settings->once || settings->check;
        PollerSettings poller = {
            .ledger = {.target = &settings->target,
                       .schema = settings->schema,
                       .timeout_s = settings->timeout_s,
                       .small_archive_pages =
                           exact ? SMALL_ARCHIVE_PAGES_ONCE : SMALL_ARCHIVE_PAGES},
            .line = settings_match_schemas(settings) ? line_new() : NULL,
            .policy = &settings->policy,
            .recorder = recorder,
            .exact_limit = exact ? ALL_SAMPLES_EXACT : LIVE_EXACT_SAMPLES,
            .may_prompt = may_prompt(settings),
            .asks_password = settings->ask_password,
            .keeps_trying = sources->has_several_profiles && !exact,
        };
        if (poller.line)
            ARRAY_PUSH(sources->lines, poller.line);
        add_poller(sources, settings, &poller);
    }
}

void sources_add_replay(Sources *sources, const Settings *settings, FeedSource *run, void *context)
{
    FleetSource *source = add_source(sources, settings, run);
    source->context = context;
    snprintf(source->name, sizeof source->name, "%s", settings->replay);
}

void sources_take_state(Sources *sources, size_t index)
{
    FleetSource *source = sources->list.items[index];
    feed_take_state(source->feed, &source->state);
    for (; source->schemas_seen < source->state.schemas.count; source->schemas_seen++) {
        PollerSettings poller = source->poller;
        poller.ledger.schema = source->state.schemas.items[source->schemas_seen];
        poller.asks_password = false;
        poller.keeps_trying = poller.exact_limit != ALL_SAMPLES_EXACT;
        if (source->schemas_seen == 0)
            give_name(sources, source, poller.ledger.schema);
        else
            add_poller(sources, source->settings, &poller);
    }
}

const char *sources_name_of(const Sources *sources, size_t index)
{
    return sources->list.count > 1 ? sources->list.items[index]->name : NULL;
}

bool sources_stop(Sources *sources)
{
    ARRAY(Feed *) feeds = {0};
    EACH (FleetSource *, source, sources->list)
        if ((*source)->feed)
            ARRAY_PUSH(feeds, (*source)->feed);
    bool have_stopped = feed_stop_all(feeds.items, feeds.count);
    ARRAY_FREE(feeds);
    if (!have_stopped)
        return false;
    EACH (FleetSource *, source, sources->list) {
        source_state_free(&(*source)->state);
        free(*source);
    }
    EACH (Line *, line, sources->lines)
        line_free(*line);
    ARRAY_FREE(sources->list);
    ARRAY_FREE(sources->lines);
    return true;
}
