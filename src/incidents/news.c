#include "incidents/news.h"

#include <math.h>

#include "analysis/changes.h"
#include "base/format.h"
#include "history/tally.h"

/* A smaller change of a run time or of load is not worth a line in a review. */
#define LEAST_RATIO 1.5

/* The median of 30 runs is within about a quarter of the true one, even with a long tail. */
enum { FEWEST_RUNS = 30, MOST_OF_A_KIND = 8 };

static void see(Map *names, const char *name, Instant by)
{
    if (!map_find_text(names, name))
        *(Instant *)map_obtain_text(names, name, sizeof by) = by;
}

FirstSeen first_seen_in(const History *history)
{
    FirstSeen names = {.first_job_by = INSTANT_FUTURE};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        Entry entry;
        for (Reader in = summary_read(bucket->summary);
             summary_take(bucket->summary, &in, &entry);) {
            names.first_job_by = MIN(names.first_job_by, bucket->to);
            see(&names.actors, entry.series.actor, bucket->to);
            see(&names.error_classes, entry.series.error_class, bucket->to);
        }
    }
    return names;
}

void first_seen_free(FirstSeen *names)
{
    map_free(&names->actors);
    map_free(&names->error_classes);
}

/* The jobs of one span. */
typedef struct {
    Tally actors;
    Tally errors;
    double seconds;
    double jobs;
} Period;

typedef struct {
    Period earlier;
    Period later;
    Scope scope;
    Texts lines;
    Arena *arena;
} Comparison;

static bool is_in_scope(Scope scope, const Series *series)
{
    return patterns_match(scope.actors, series->actor) &&
           (!*series->queue || patterns_match(scope.queues, series->queue));
}

static Period period_of(const History *history, Span span, Scope scope)
{
    unsigned by = BY_ACTOR | (scope.queues.count > 0 ? BY_QUEUE : 0);
    Period period = {.actors = history_totals(history, span.from, span.to, by | WITH_RUNS),
                     .errors = history_totals(history, span.from, span.to, by | BY_ERROR)};
    period.seconds = seconds_between(period.actors.from, MIN(period.actors.to, history->now));
    EACH (Group *, group, period.actors.groups)
        if (is_in_scope(scope, &(*group)->series))
            period.jobs += (double)totals_finished(&(*group)->totals);
    return period;
}

static Totals *totals_like(const Tally *tally, const Series *series)
{
    Buffer key = {0};
    series_to_key(series, &key);
    Group *group = map_find(&tally->by_key, key.bytes, key.size);
    buffer_free(&key);
    return group && totals_finished(&group->totals) > 0 ? &group->totals : NULL;
}

/* Each gives what it has to say of a group, or NULL. The other span may lack the group. */
typedef const char *Remark(const Comparison *both, Group *group, Totals *other);

static const char *if_only_here(const Comparison *both, Group *group, Totals *other)
{
    Label jobs = format_quantity((double)totals_finished(&group->totals), "job");
    return other ? NULL : arena_printf(both->arena, "%s (%s)", group->series.actor, jobs.text);
}

static const char *if_new_error(const Comparison *both, Group *group, Totals *other)
{
    const Series *series = &group->series;
    if (other || !*series->error_class)
        return NULL;
    return arena_printf(both->arena, "%s in %s (%s)", series->error_class, series->actor,
                        format_quantity((double)totals_finished(&group->totals), "job").text);
}

static bool differ(double a, double b)
{
    return a > LEAST_RATIO * b || b > LEAST_RATIO * a;
}

static const char *if_run_time_changed(const Comparison *both, Group *group, Totals *other)
{
    if (!other || MIN(other->runs.count, group->totals.runs.count) < FEWEST_RUNS)
        return NULL;
    double before_s = distribution_percentile(&other->runs, 0.5);
    double after_s = distribution_percentile(&group->totals.runs, 0.5);
    if (!differ(before_s, after_s))
        return NULL;
    return arena_printf(both->arena, "%s from %s to %s", group->series.actor,
                        format_duration(before_s).text, format_duration(after_s).text);
}

static const char *if_load_changed(const Comparison *both, Group *group, Totals *other)
{
    Point points[] = {{other ? (double)totals_finished(other) : 0, both->earlier.seconds},
                      {(double)totals_finished(&group->totals), both->later.seconds}};
    LevelSeries series = {
        .kind = SERIES_RATE, .points = points, .count = 2, .evidence = ALARM_EVIDENCE};
    double before = series_level(&series, 0, 1);
    double after = series_level(&series, 1, 2);
    if (!other || !differ(before, after) || best_change(&series, 0, 2) == 0)
        return NULL;
    return arena_printf(both->arena, "%s from %s to %s", group->series.actor,
                        format_rate_beside(before, after).text,
                        format_rate_beside(after, before).text);
}

static int compare_busiest_first(const void *a, const void *b)
{
    uint64_t left = totals_finished(&(*(Group *const *)a)->totals);
    uint64_t right = totals_finished(&(*(Group *const *)b)->totals);
    return (left < right) - (left > right);
}

static void add_line(Comparison *both, const char *title, const Tally *tally, const Tally *other,
                     Remark *remark)
{
    if (tally->groups.count > 0)
        qsort(tally->groups.items, tally->groups.count, sizeof(Group *), compare_busiest_first);
    Buffer list = {0};
    double count = 0;
    EACH (Group *, group, tally->groups) {
        const Series *series = &(*group)->series;
        const char *text = is_in_scope(both->scope, series)
                               ? remark(both, *group, totals_like(other, series))
                               : NULL;
        if (text && count++ < MOST_OF_A_KIND)
            buffer_join(&list, ", ", text);
    }
    if (count > MOST_OF_A_KIND)
        buffer_printf(&list, " and %s more", format_count(count - MOST_OF_A_KIND).text);
    texts_append(&both->lines,
                 arena_printf(both->arena, "%s: %s.", title, count > 0 ? list.bytes : "none"),
                 both->arena);
    buffer_free(&list);
}

static void compare(Comparison *both)
{
    Period *earlier = &both->earlier;
    Period *later = &both->later;
    double before = earlier->jobs / earlier->seconds;
    double after = later->jobs / later->seconds;
    texts_append(&both->lines,
                 arena_printf(both->arena, "Load: jobs finished at %s, against %s before.",
                              format_rate_beside(after, before).text,
                              format_rate_beside(before, after).text),
                 both->arena);
    add_line(both, "Actors whose load changed", &later->actors, &earlier->actors, if_load_changed);
    add_line(both, "New actors", &later->actors, &earlier->actors, if_only_here);
    add_line(both, "Actors that ran only before", &earlier->actors, &later->actors, if_only_here);
    add_line(both, "New error classes", &later->errors, &earlier->errors, if_new_error);
    add_line(both, "Median run times that changed", &later->actors, &earlier->actors,
             if_run_time_changed);
}

static Instant first_bucket_with_jobs(const History *history)
{
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (bucket->summary)
            return bucket->from;
    return INSTANT_FUTURE;
}

Texts news_of_span(const History *history, Span span, Scope scope, Arena *arena)
{
    Span before = {2 * span.from - span.to, span.from};
    Instant first = first_bucket_with_jobs(history);
    Comparison both = {.scope = scope, .arena = arena};
    if (first >= before.to) {
        texts_append(&both.lines, "The ledger holds no job of the span before.", arena);
        return both.lines;
    }
    if (first > before.from + (before.to - before.from) / 10) {
        before.from = first;
        texts_append(&both.lines,
                     arena_printf(arena, "The ledger holds only the last %s of the span before.",
                                  format_duration(seconds_between(before.from, before.to)).text),
                     arena);
    }
    both.earlier = period_of(history, before, scope);
    both.later = period_of(history, span, scope);
    compare(&both);
    Tally *tallies[] = {&both.earlier.actors, &both.earlier.errors, &both.later.actors,
                        &both.later.errors};
    for (size_t i = 0; i < COUNT_OF(tallies); i++)
        tally_free(tallies[i]);
    return both.lines;
}
