#include "analysis/explore/flood.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"

/* From a usual share of a half, this takes three quarters. */
#define LEAST_ODDS_RATIO 3.0
/* The log-likelihood ratio that chance reaches for one of 100 tenants, once in 1,000 backlogs. */
#define LEAST_EVIDENCE 11.5
/* An earlier job that waited may be of this same flood, so it counts only where all jobs wait. */
#define HELD_UP_WEIGHT 0.01

typedef struct {
    Attribute attribute;
    const char *value; /* NULL if there is none */
    const Usage *usage;
    double share;
    double usual_share;
} Suspect;

typedef struct {
    double jobs;
    double tenants;
} Victims;

static void add_to(Usage *sum, Usage part)
{
    sum->due += part.due;
    sum->running += part.running;
    sum->recent_jobs += part.recent_jobs;
    sum->recent_run_s += part.recent_run_s;
    sum->usual_jobs += part.usual_jobs;
    sum->usual_run_s += part.usual_run_s;
}

static void add_job(QueueUsage *usage, const ScannedJob *job, Usage part)
{
    add_to(&usage->all, part);
    if (job->values[ATTRIBUTE_TENANT])
        add_to(map_obtain_text(&usage->tenants, job->values[ATTRIBUTE_TENANT], sizeof part), part);
    for (size_t i = 0; i < job->tags.count; i++)
        add_to(map_obtain_text(&usage->tags, job->tags.items[i], sizeof part), part);
}

static double run_seconds(const ScannedJob *job)
{
    return job->has_started ? fmax((double)job->run / SECOND, 0) : 0;
}

static void keep_due_job(QueueUsage *usage, const ScannedJob *job)
{
    Arena *arena = &usage->arena;
    const char **tags = arena_allocate(arena, job->tags.count * sizeof *tags);
    for (size_t i = 0; i < job->tags.count; i++)
        tags[i] = arena_string(arena, job->tags.items[i]);
    const char *actor = job->values[ATTRIBUTE_ACTOR];
    const char *priority = job->values[ATTRIBUTE_PRIORITY];
    ARRAY_PUSH(usage->due, (DueJob){.actor = arena_string(arena, actor ? actor : ""),
                                    .tenant = arena_string(arena, job->values[ATTRIBUTE_TENANT]),
                                    .tags = {tags, job->tags.count},
                                    .priority = priority ? strtol(priority, NULL, 10) : 0,
                                    .wait_s = job->has_wait ? (double)job->wait / SECOND : 0});
}

void queue_usage_add_recent(QueueUsage *usage, const ScannedJob *job)
{
    if (job->is_blocked)
        return;
    if (job->phase == PHASE_DUE) {
        keep_due_job(usage, job);
        add_job(usage, job, (Usage){.due = 1});
        return;
    }
    bool is_running = job->phase == PHASE_RUNNING;
    double run_s = fmin(run_seconds(job), usage->recent_s) * (is_running ? usage->thinning : 1);
    add_job(usage, job, (Usage){.running = is_running, .recent_jobs = 1, .recent_run_s = run_s});
}

void queue_usage_add_usual(QueueUsage *usage, const ScannedJob *job)
{
    bool was_held_up = job->has_wait && (double)job->wait / SECOND > usage->held_up_s;
    double weight = was_held_up ? HELD_UP_WEIGHT : 1;
    add_job(usage, job, (Usage){.usual_jobs = weight, .usual_run_s = weight * run_seconds(job)});
}

/* Without a past, the tenants or tags are taken to have equal shares. */
static double usual_share(const QueueUsage *usage, const Map *peers, double part, double whole)
{
    double jobs = usage->all.usual_jobs;
    double equal_share = 1 / fmax((double)peers->entries.count, 2);
    return ((whole > 0 ? jobs * part / whole : 0) + equal_share) / (jobs + 1);
}

/* It has the most now, and usually has not. The share rests on so many jobs. */
static bool has_surged(const Suspect *suspect, double jobs)
{
    double now = suspect->share;
    double usual = suspect->usual_share;
    if (!(now > 0.5 && usual <= 0.5) || now * (1 - usual) < LEAST_ODDS_RATIO * usual * (1 - now))
        return false;
    double evidence = now * log(now / usual);
    if (now < 1)
        evidence += (1 - now) * log((1 - now) / (1 - usual));
    return jobs * evidence > LEAST_EVIDENCE;
}

static Suspect surge_in_due_jobs(const QueueUsage *usage, Attribute attribute)
{
    const Map *peers = attribute == ATTRIBUTE_TENANT ? &usage->tenants : &usage->tags;
    const Usage *all = &usage->all;
    Suspect best = {0};
    EACH (const MapEntry, entry, peers->entries) {
        const Usage *own = entry->record;
        Suspect suspect = {attribute, entry->key, own, own->due / fmax(all->due, 1),
                           usual_share(usage, peers, own->usual_jobs, all->usual_jobs)};
        if (has_surged(&suspect, all->due) &&
            suspect.share - suspect.usual_share > best.share - best.usual_share)
            best = suspect;
    }
    return best;
}

/* A few long jobs, or urgent ones, can hold the slots while the due jobs are all of others. */
static Suspect surge_in_run_time(const QueueUsage *usage, Attribute attribute)
{
    const Map *peers = attribute == ATTRIBUTE_TENANT ? &usage->tenants : &usage->tags;
    const Usage *all = &usage->all;
    EACH (const MapEntry, entry, peers->entries) {
        const Usage *own = entry->record;
        Suspect suspect = {attribute, entry->key, own, own->recent_run_s / all->recent_run_s,
                           usual_share(usage, peers, own->usual_run_s, all->usual_run_s)};
        if (own->running >= all->running / 2 && has_surged(&suspect, own->recent_jobs))
            return suspect;
    }
    return (Suspect){0};
}

static bool is_of(const DueJob *job, const Suspect *suspect)
{
    for (size_t i = 0; suspect->attribute == ATTRIBUTE_TAG && i < job->tags.count; i++)
        if (text_equal(job->tags.items[i], suspect->value))
            return true;
    return suspect->attribute == ATTRIBUTE_TENANT && text_equal(job->tenant, suspect->value);
}

typedef struct {
    double jobs;
    double priority_sum;
} Rank;

/*
 * The others' jobs that are held up. Actors take turns, and priority orders only one actor's jobs.
 * So a job is behind the suspect's if it has their actor, and no higher a priority than most of
 * them.
 */
static Victims victims_of(const QueueUsage *usage, const Suspect *suspect, bool only_behind)
{
    Map ranks = {0};
    Map tenants = {0};
    Victims victims = {0};
    EACH (const DueJob, job, usage->due) {
        if (!is_of(job, suspect))
            continue;
        Rank *rank = map_obtain_text(&ranks, job->actor, sizeof *rank);
        rank->jobs++;
        rank->priority_sum += (double)job->priority;
    }
    EACH (const DueJob, job, usage->due) {
        const Rank *rank = map_find_text(&ranks, job->actor);
        bool is_behind = rank && (double)job->priority <= round(rank->priority_sum / rank->jobs);
        if (is_of(job, suspect) || job->wait_s <= usage->held_up_s || (only_behind && !is_behind))
            continue;
        victims.jobs++;
        if (job->tenant)
            map_obtain_text(&tenants, job->tenant, 1);
    }
    victims.tenants = (double)tenants.entries.count;
    map_free(&ranks);
    map_free(&tenants);
    return victims;
}

static const char *victims_in_words(const QueueUsage *usage, const Suspect *suspect,
                                    Victims victims, Arena *arena)
{
    bool by_tenant = suspect->attribute == ATTRIBUTE_TENANT && victims.tenants > 0;
    double count = by_tenant ? victims.tenants : victims.jobs;
    return arena_printf(arena, "%s%s %s", usage->thinning > 1 ? "at least " : "",
                        format_quantity(count, by_tenant ? "other tenant" : "other job").text,
                        count == 1 ? "waits" : "wait");
}

static const char *due_in_words(const QueueUsage *usage, const Suspect *suspect, Arena *arena)
{
    const char *name = attribute_names[suspect->attribute];
    if (usage->thinning > 1)
        return arena_printf(arena, "%s %s has %s of a sample of the due jobs", name, suspect->value,
                            format_percent(suspect->share).text);
    return arena_printf(arena, "%s %s has %s of %s due", name, suspect->value,
                        format_count(suspect->usage->due).text, format_count(usage->all.due).text);
}

static Flood blame(const QueueUsage *usage, const Suspect *suspect, const char *evidence,
                   Arena *arena)
{
    Flood flood = {.evidence = evidence,
                   .attribute = suspect->attribute,
                   .value = arena_string(arena, suspect->value)};
    if (usage->all.recent_jobs > 0 && victims_of(usage, suspect, true).jobs > 0)
        flood.action =
            arena_printf(arena, "lower the priority of %s %s, so that the others go first",
                         attribute_names[suspect->attribute], suspect->value);
    return flood;
}

static Flood blame_run_time(const QueueUsage *usage, const Suspect *suspect, Arena *arena)
{
    Victims victims = victims_of(usage, suspect, false);
    if (victims.jobs == 0)
        return (Flood){0};
    const char *evidence = arena_printf(arena, "%s %s takes %s of the run time, while %s",
                                        attribute_names[suspect->attribute], suspect->value,
                                        format_percent(suspect->share).text,
                                        victims_in_words(usage, suspect, victims, arena));
    return blame(usage, suspect, evidence, arena);
}

static Flood blame_due_jobs(const QueueUsage *usage, const Suspect *suspect, Arena *arena)
{
    const Usage *own = suspect->usage;
    const Usage *all = &usage->all;
    const char *due = due_in_words(usage, suspect, arena);
    Victims victims = victims_of(usage, suspect, true);
    if (victims.jobs > 0)
        return blame(usage, suspect,
                     arena_printf(arena, "%s, and %s behind it", due,
                                  victims_in_words(usage, suspect, victims, arena)),
                     arena);
    bool is_alone = own->due + own->recent_jobs + own->usual_jobs ==
                    all->due + all->recent_jobs + all->usual_jobs;
    if (is_alone)
        return (Flood){0};
    if (own->recent_run_s < all->recent_run_s / 2)
        return (Flood){.evidence = arena_printf(arena, "%s, and waits while others run", due)};
    /* A tag that delays nobody may only mark what is new, such as a release. */
    return (Flood){.evidence = suspect->attribute == ATTRIBUTE_TENANT ? due : NULL};
}

static Flood find_among(const QueueUsage *usage, Attribute attribute, Arena *arena)
{
    Suspect by_jobs = surge_in_due_jobs(usage, attribute);
    Suspect by_time = surge_in_run_time(usage, attribute);
    Flood flood = {0};
    if (by_time.value && by_time.usage->due <= usage->all.due / 2)
        flood = blame_run_time(usage, &by_time, arena);
    if (by_jobs.value && !flood.evidence)
        flood = blame_due_jobs(usage, &by_jobs, arena);
    return flood;
}

Flood find_flood(const QueueUsage *usage, Arena *arena)
{
    Flood flood = find_among(usage, ATTRIBUTE_TENANT, arena);
    return flood.evidence ? flood : find_among(usage, ATTRIBUTE_TAG, arena);
}

void queue_usage_free(QueueUsage *usage)
{
    ARRAY_FREE(usage->due);
    map_free(&usage->tenants);
    map_free(&usage->tags);
    arena_free(&usage->arena);
}
