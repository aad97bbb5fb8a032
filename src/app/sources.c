#include "app/sources.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"

bool sources_open(Sources *sources, Buffer *error)
{
    return feed_group_open(&sources->feeds, error);
}

static FleetSource *add_source(Sources *sources, const Settings *settings)
{
    FleetSource *source = allocate(1, sizeof *source);
    source->settings = settings;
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

static FleetSource *add_poller(Sources *sources, const Settings *settings,
                               const PollerSettings *poller)
{
    FleetSource *source = add_source(sources, settings);
    source->poller = *poller;
    source->feed = feed_new(&sources->feeds, poller_run, &source->poller);
    give_name(sources, source, poller->ledger.schema);
    return source;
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
                       .policy = &settings->policy,
                       .timeout_s = settings->timeout_s,
                       .small_archive_pages =
                           exact ? SMALL_ARCHIVE_PAGES_ONCE : SMALL_ARCHIVE_PAGES},
            .policy = &settings->policy,
            .recorder = recorder,
            .exact_limit = exact ? ALL_SAMPLES_EXACT : LIVE_EXACT_SAMPLES,
            .uses_cache = !settings->no_cache,
            .may_prompt = may_prompt(settings),
            .asks_password = settings->ask_password,
            .keeps_trying = sources->has_several_profiles && !exact,
        };
        if (settings_match_schemas(settings)) {
            poller.connection = shared_connection_new();
            poller.schemas = schema_list_new(settings->schema);
        }
        add_poller(sources, settings, &poller);
    }
}

void sources_add_replay(Sources *sources, const Settings *settings, FeedSource *run, void *context)
{
    FleetSource *source = add_source(sources, settings);
    source->feed = feed_new(&sources->feeds, run, context);
    snprintf(source->name, sizeof source->name, "%s", settings->replay);
}

static FleetSource *find_sibling(const FleetSource *lister, const char *schema)
{
    FleetSource *const *sibling = map_find_text(&lister->siblings, schema);
    return sibling ? *sibling : NULL;
}

static void add_sibling(Sources *sources, FleetSource *lister, const char *schema)
{
    FleetSource **sibling = map_obtain_text(&lister->siblings, schema, sizeof(FleetSource *));
    PollerSettings poller = lister->poller;
    poller.ledger.schema = ARRAY_LAST(lister->siblings.entries)->key;
    poller.schemas = NULL;
    poller.asks_password = false;
    poller.keeps_trying = poller.exact_limit != ALL_SAMPLES_EXACT;
    *sibling = add_poller(sources, lister->settings, &poller);
}

static void post_excess(Feed *feed, void *context)
{
    const FleetSource *source = context;
    SourceState state = {.trouble = TROUBLE_REFUSED, .fatal = true};
    snprintf(state.cause, sizeof state.cause,
             "more than %s schemas match \"%s\", and the rest are not watched; divide them "
             "between narrower patterns",
             format_count(MAX_SCHEMAS).text, source->settings->schema);
    feed_post(feed, &state);
}

/* The schemas that are left out show as one unknown fleet, so that no output calls the whole OK. */
static void note_excess(Sources *sources, FleetSource *lister, bool has_excess)
{
    FleetSource *excess = lister->excess;
    if (!excess && has_excess) {
        excess = lister->excess = add_source(sources, lister->settings);
        excess->is_excess = true;
        excess->feed = feed_new(&sources->feeds, post_excess, excess);
        give_name(sources, excess, lister->settings->schema);
    } else if (excess && has_excess) {
        post_excess(excess->feed, excess);
    } else if (excess) {
        feed_post(excess->feed, &(SourceState){.is_dropped = true});
    }
}

static void watch_listed_schemas(Sources *sources, FleetSource *lister)
{
    const char *first = schema_list_first(lister->poller.schemas);
    give_name(sources, lister, first);
    size_t watched = 1;
    EACH (const MapEntry, entry, lister->siblings.entries)
        watched += !feed_has_ended((*(FleetSource **)entry->record)->feed);
    Arena arena = {0};
    Texts names = schema_list_names(lister->poller.schemas, &arena);
    for (size_t i = 0; i < names.count; i++) {
        const FleetSource *sibling = find_sibling(lister, names.items[i]);
        bool is_watched =
            text_equal(names.items[i], first) || (sibling && !feed_has_ended(sibling->feed));
        if (is_watched || ++watched > MAX_SCHEMAS)
            continue;
        if (sibling)
            feed_restart(sibling->feed);
        else
            add_sibling(sources, lister, names.items[i]);
    }
    note_excess(sources, lister, watched > MAX_SCHEMAS);
    arena_free(&arena);
}

void sources_take_state(Sources *sources, size_t index)
{
    FleetSource *source = sources->list.items[index];
    feed_take_state(source->feed, &source->state);
    if (source->listings_seen != source->state.schema_listings)
        watch_listed_schemas(sources, source);
    source->listings_seen = source->state.schema_listings;
}

const char *sources_name_of(const Sources *sources, size_t index)
{
    return sources->list.count > 1 ? sources->list.items[index]->name : NULL;
}

bool sources_stop(Sources *sources)
{
    if (!feed_group_stop(&sources->feeds))
        return false;
    EACH (FleetSource *, item, sources->list) {
        FleetSource *source = *item;
        if (source->poller.schemas) {
            schema_list_free(source->poller.schemas);
            shared_connection_free(source->poller.connection);
        }
        map_free(&source->siblings);
        source_state_free(&source->state);
        free(source);
    }
    ARRAY_FREE(sources->list);
    return true;
}
