#include "model/lookups.h"

#include "base/text.h"
#include "model/window.h"

#define FORGET_AFTER (15 * MINUTE)
#define RETRY_AFTER (10 * SECOND)

/* Bounds what a fleet with very many suspects can cost the database. */
enum { MOST_OF_A_KIND = 100, MOST_SCHEDULES = 500 };

static void discovery_free(Discovery *discovery)
{
    ARRAY_FREE(discovery->clues);
    map_free(&discovery->habits);
    arena_free(&discovery->arena);
}

static void lookup_free(Search *lookup)
{
    discovery_free(&lookup->discovery);
    arena_free(&lookup->names);
    free(lookup->error);
    free(lookup);
}

static Search *obtain(Lookups *lookups, const Inquiry *inquiry)
{
    size_t alike = 0;
    EACH (Search *, known, *lookups) {
        const Inquiry *other = &(*known)->inquiry;
        if (other->kind != inquiry->kind)
            continue;
        if (text_equal(other->schedule_id, inquiry->schedule_id) &&
            text_equal(other->actor, inquiry->actor))
            return *known;
        alike++;
    }
    if (alike >= (inquiry->schedule_id ? MOST_SCHEDULES : MOST_OF_A_KIND))
        return NULL;
    Search *lookup = allocate(1, sizeof *lookup);
    lookup->inquiry.actor = arena_string(&lookup->names, inquiry->actor);
    lookup->inquiry.schedule_id = arena_string(&lookup->names, inquiry->schedule_id);
    lookup->answered_at = INSTANT_NONE;
    ARRAY_PUSH(*lookups, lookup);
    return lookup;
}

static const Discovery *discovery_of(const Search *lookup)
{
    return lookup->answered_at == INSTANT_NONE || lookup->error ? NULL : &lookup->discovery;
}

const Discovery *lookups_ask(Lookups *lookups, const Inquiry *inquiry, Instant now)
{
    Search *lookup = obtain(lookups, inquiry);
    if (!lookup)
        return NULL;
    Inquiry kept = *inquiry;
    kept.actor = lookup->inquiry.actor;
    kept.schedule_id = lookup->inquiry.schedule_id;
    lookup->inquiry = kept;
    lookup->asked_at = now;
    Instant fresh_after = lookup->error ? now - RETRY_AFTER : MIN(inquiry->fresh_after, now);
    lookup->is_wanted |= lookup->answered_at < fresh_after;
    return discovery_of(lookup);
}

const Discovery *lookups_find(const Lookups *lookups, LookupKind kind)
{
    EACH (Search *const, lookup, *lookups)
        if ((*lookup)->inquiry.kind == kind)
            return discovery_of(*lookup);
    return NULL;
}

void lookups_begin(Lookups *lookups, Instant now)
{
    size_t kept = 0;
    EACH (Search *, lookup, *lookups) {
        if ((*lookup)->asked_at < now - FORGET_AFTER)
            lookup_free(*lookup);
        else
            lookups->items[kept++] = *lookup;
    }
    lookups->count = kept;
    /* Failures are asked for again before they could leave the recent attempts unseen. */
    const Inquiry always[] = {
        {LOOKUP_FAILURES, .at = now, .span = 7 * DAY, .fresh_after = now - RECENT_SPAN + MINUTE},
        {LOOKUP_CRASHES, .at = now + 1, .span = DAY, .fresh_after = now - RECENT_SPAN + MINUTE},
        {LOOKUP_HABITS, .at = now - DAY, .span = HOUR, .fresh_after = now - 10 * MINUTE},
        {LOOKUP_HORIZON, .at = now, .fresh_after = now - 20 * SECOND},
    };
    for (size_t i = 0; i < COUNT_OF(always); i++)
        lookups_ask(lookups, &always[i], now);
}

/* As time passes, a bounded search stops reaching what it once found, which still holds. */
static bool outlives_search(LookupKind kind)
{
    return kind == LOOKUP_SUCCESSES_BEFORE_HOUR || kind == LOOKUP_LAST_FIRE;
}

void lookup_answer(Search *lookup, Discovery *discovery, Instant now)
{
    if (outlives_search(lookup->inquiry.kind) && discovery->clues.count == 0 &&
        lookup->discovery.clues.count > 0) {
        discovery_free(discovery);
    } else {
        discovery_free(&lookup->discovery);
        lookup->discovery = *discovery;
    }
    lookup_fail(lookup, NULL, now);
}

void lookup_fail(Search *lookup, const char *reason, Instant now)
{
    replace_string(&lookup->error, reason);
    lookup->answered_at = now;
    lookup->is_wanted = false;
}

bool lookups_are_open(const Lookups *lookups)
{
    EACH (Search *const, lookup, *lookups)
        if ((*lookup)->answered_at == INSTANT_NONE)
            return true;
    return false;
}

const char *lookups_error(const Lookups *lookups, Instant now)
{
    EACH (Search *const, lookup, *lookups)
        if ((*lookup)->error && (*lookup)->asked_at == now)
            return (*lookup)->error;
    return NULL;
}

void lookups_free(Lookups *lookups)
{
    EACH (Search *, lookup, *lookups)
        lookup_free(*lookup);
    ARRAY_FREE(*lookups);
}
