#include "views/places.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/job.h"

enum { MOST_PLACES = 50, SHORTEST_ID = 8 };

typedef enum { MATCH_WHOLE, MATCH_START, MATCH_PART, MATCH_NONE } Match;

const char *const place_kind_names[PLACE_KIND_COUNT] = {[PLACE_VIEW] = "view",
                                                        [PLACE_FLEET] = "fleet",
                                                        [PLACE_QUEUE] = "queue",
                                                        [PLACE_ACTOR] = "actor",
                                                        [PLACE_WORKER] = "worker",
                                                        [PLACE_JOB] = "job",
                                                        [PLACE_TENANT] = "among tenants",
                                                        [PLACE_TAG] = "among tags"};

typedef struct {
    Places *places;
    const char *text;
    Match match;
} Matcher;

static Match match_of(const char *name, const char *text)
{
    if (strncasecmp(name, text, strlen(text)) == 0)
        return name[strlen(text)] ? MATCH_START : MATCH_WHOLE;
    return text_contains_ignoring_case(name, text) ? MATCH_PART : MATCH_NONE;
}

static void offer(const Matcher *search, Place place)
{
    Match match = match_of(place.name, search->text);
    if (place.kind == PLACE_WORKER && strlen(search->text) >= SHORTEST_ID)
        match = MIN(match, match_of(place.key, search->text));
    if (match != search->match || search->places->list.count == MOST_PLACES)
        return;
    place.name = arena_string(&search->places->arena, place.name);
    ARRAY_PUSH(search->places->list, place);
}

static void offer_rows(const Matcher *search, const Snapshot *snapshot, TableId table,
                       PlaceKind kind)
{
    Arena names = {0};
    for (size_t i = 0; snapshot && i < snapshot->tables[table].rows.count; i++) {
        const Row *row = snapshot->tables[table].rows.items[i];
        const WorkerRow *worker = (const WorkerRow *)row;
        const char *name =
            kind == PLACE_WORKER ? worker_name(&names, worker->hostname, worker->pid) : row->key;
        offer(search, (Place){.kind = kind, .name = name, .key = row->key});
    }
    arena_free(&names);
}

Places places_matching(const char *text, const Snapshot *snapshot, const Snapshot *fleets)
{
    Places places = {0};
    for (Matcher search = {&places, text, MATCH_WHOLE}; search.match < MATCH_NONE; search.match++) {
        for (size_t i = 0; i < VIEW_COUNT; i++)
            offer(&search,
                  (Place){.kind = PLACE_VIEW, .name = all_views[i]->name, .view = all_views[i]});
        offer_rows(&search, fleets, TABLE_FLEETS, PLACE_FLEET);
        offer_rows(&search, snapshot, TABLE_QUEUES, PLACE_QUEUE);
        offer_rows(&search, snapshot, TABLE_ACTORS, PLACE_ACTOR);
        offer_rows(&search, snapshot, TABLE_WORKERS, PLACE_WORKER);
    }
    if (*job_id_digits(text, SHORTEST_ID).text) {
        const char *id = arena_string(&places.arena, text);
        ARRAY_PUSH(places.list, (Place){.kind = PLACE_JOB, .name = id, .key = id});
    }
    return places;
}

void places_add_searches(Places *places, const char *text)
{
    const char *name = arena_string(&places->arena, text);
    for (PlaceKind kind = PLACE_TENANT; kind <= PLACE_TAG && *text; kind++)
        ARRAY_PUSH(places->list, (Place){.kind = kind, .name = name, .key = name});
}

void places_free(Places *places)
{
    ARRAY_FREE(places->list);
    arena_free(&places->arena);
}
