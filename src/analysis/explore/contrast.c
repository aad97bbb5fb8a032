#include "analysis/explore/contrast.h"

#include <math.h>

/* By Chernoff's bound, chance alone reaches a score of s at most 1.67 exp(-s) of the time, where
 * 1.67 is 1/1! + 1/2! + 1/3!. This makes that 1 in 100. */
#define LEAST_SCORE 5.1
/* Among millions of cases any difference is significant, but a small one explains nothing. */
#define LEAST_ODDS_RATIO 1.5
/* Cases share a trouble if their log odds rose by this part of its rise. Of 1/2, 1/3 and 1/5, the
 * last two did best on the labelled incidents of doc/performance.md. */
#define LEAST_SPREAD (1.0 / 3)

typedef struct {
    const Cases *cases;
    CaseCount total;
    Contrast path; /* the combination that is being extended */
    Contrast best;
    double best_score;
    /* For each depth and feature. They are zero between uses. */
    CaseCount *counts[MAX_FEATURES];
    uint32_t *next_places[MAX_FEATURES];
} Search;

typedef ARRAY(uint32_t) Numbers;

static double log_likelihood(double affected, double all)
{
    double others = all - affected;
    return affected > 0 && others > 0 ? affected * log(affected / all) + others * log(others / all)
                                      : 0;
}

static double log_likelihood_ratio(CaseCount inside, CaseCount total)
{
    return log_likelihood((double)inside.affected, (double)inside.all) +
           log_likelihood((double)(total.affected - inside.affected),
                          (double)(total.all - inside.all)) -
           log_likelihood((double)total.affected, (double)total.all);
}

static bool is_clearly_worse(CaseCount inside, CaseCount total)
{
    double spared = (double)(inside.all - inside.affected);
    double spared_outside = (double)(total.all - total.affected) - spared;
    return (double)inside.affected * spared_outside >
           LEAST_ODDS_RATIO * spared * (double)(total.affected - inside.affected);
}

/* The features of the case that come after those of the path, so each combination is tried once. */
static Case rest_of_case(const Search *search, uint32_t index)
{
    Case rest = search->cases->cases.items[index];
    const Contrast *path = &search->path;
    while (path->count > 0 && rest.count > 0 &&
           search->cases->features.items[rest.first] <= path->features[path->count - 1]) {
        rest.first++;
        rest.count--;
    }
    return rest;
}

/* Returns the features that these cases have. */
static Numbers count_features(Search *search, const uint32_t *members, size_t count)
{
    Numbers seen = {0};
    CaseCount *counts = search->counts[search->path.count];
    for (size_t i = 0; i < count; i++) {
        Case rest = rest_of_case(search, members[i]);
        for (uint32_t at = rest.first; at < rest.first + rest.count; at++) {
            uint32_t feature = search->cases->features.items[at];
            if (counts[feature].all++ == 0)
                ARRAY_PUSH(seen, feature);
            counts[feature].affected += rest.is_affected;
        }
    }
    return seen;
}

/* Lists the cases of each feature, one list after another in the order of the features. */
static uint32_t *list_members(Search *search, Numbers seen, const uint32_t *members, size_t count)
{
    uint32_t *next_places = search->next_places[search->path.count];
    uint32_t size = 0;
    EACH (const uint32_t, feature, seen) {
        next_places[*feature] = size;
        size += (uint32_t)search->counts[search->path.count][*feature].all;
    }
    uint32_t *lists = allocate(size + 1, sizeof *lists);
    for (size_t i = 0; i < count; i++) {
        Case rest = rest_of_case(search, members[i]);
        for (uint32_t at = rest.first; at < rest.first + rest.count; at++)
            lists[next_places[search->cases->features.items[at]]++] = members[i];
    }
    return lists;
}

static void consider(Search *search, uint32_t feature, CaseCount inside, double penalty)
{
    if (!is_clearly_worse(inside, search->total))
        return;
    double score = log_likelihood_ratio(inside, search->total) - penalty;
    if (score <= search->best_score)
        return;
    search->best_score = score;
    search->best = search->path;
    search->best.features[search->best.count++] = feature;
    search->best.inside = inside;
}

/* At best, further features would shed every case that is not affected. */
static bool may_improve(const Search *search, CaseCount inside, double penalty)
{
    CaseCount ideal = {inside.affected, inside.affected};
    return log_likelihood_ratio(ideal, search->total) - penalty > search->best_score;
}

static void extend(Search *search, const uint32_t *members, size_t count, double path_penalty)
{
    const double *penalties = search->cases->penalties.items;
    CaseCount *counts = search->counts[search->path.count];
    Numbers seen = count_features(search, members, count);
    EACH (const uint32_t, feature, seen)
        consider(search, *feature, counts[*feature], path_penalty + penalties[*feature]);
    bool goes_deeper = search->path.count + 1 < MAX_FEATURES;
    uint32_t *lists = goes_deeper ? list_members(search, seen, members, count) : NULL;
    size_t start = 0;
    EACH (const uint32_t, feature, seen) {
        CaseCount inside = counts[*feature];
        double penalty = path_penalty + penalties[*feature];
        if (goes_deeper && inside.all < count && may_improve(search, inside, penalty)) {
            search->path.features[search->path.count++] = *feature;
            extend(search, lists + start, inside.all, penalty);
            search->path.count--;
        }
        start += inside.all;
        counts[*feature] = (CaseCount){0};
    }
    free(lists);
    ARRAY_FREE(seen);
}

static bool has_features(const Cases *cases, const Case *each, const Contrast *contrast)
{
    size_t found = 0;
    for (uint32_t at = each->first; at < each->first + each->count && found < contrast->count; at++)
        found += cases->features.items[at] == contrast->features[found];
    return found == contrast->count;
}

static Contrast without_feature(const Cases *cases, const Contrast *contrast, size_t place)
{
    Contrast wider = {.total = contrast->total};
    for (size_t i = 0; i < contrast->count; i++)
        if (i != place)
            wider.features[wider.count++] = contrast->features[i];
    EACH (const Case, each, cases->cases) {
        if (has_features(cases, each, &wider)) {
            wider.inside.all++;
            wider.inside.affected += each->is_affected;
        }
    }
    return wider;
}

static CaseCount difference(CaseCount whole, CaseCount part)
{
    return (CaseCount){whole.affected - part.affected, whole.all - part.all};
}

/* Half a case on either side keeps it finite. */
static double log_odds(CaseCount count)
{
    return log(((double)count.affected + 0.5) / ((double)(count.all - count.affected) + 0.5));
}

/* Whether the cases that the wider one adds are clearly hit too. The feature that left them out
 * then marks only where the trouble is worst, and not where it ends. */
static bool is_hit_alike(const Contrast *narrow, const Contrast *wider)
{
    CaseCount added = difference(wider->inside, narrow->inside);
    CaseCount rest = difference(wider->total, wider->inside);
    double evidence = log_likelihood_ratio(added, difference(wider->total, narrow->inside));
    return evidence > LEAST_SCORE && log_odds(added) - log_odds(rest) >
                                         LEAST_SPREAD * (log_odds(narrow->inside) - log_odds(rest));
}

static Contrast widen(const Cases *cases, Contrast contrast)
{
    Contrast best = contrast;
    double best_ratio = 0;
    for (size_t place = 0; contrast.count > 1 && place < contrast.count; place++) {
        Contrast wider = without_feature(cases, &contrast, place);
        double ratio = log_likelihood_ratio(wider.inside, wider.total);
        if (ratio > best_ratio && is_hit_alike(&contrast, &wider)) {
            best = wider;
            best_ratio = ratio;
        }
    }
    return best.count < contrast.count ? widen(cases, best) : best;
}

static void remove_explained(Cases *cases, const Contrast *contrast)
{
    size_t kept = 0;
    EACH (const Case, each, cases->cases)
        if (!has_features(cases, each, contrast))
            cases->cases.items[kept++] = *each;
    cases->cases.count = kept;
}

Contrast contrast_take_best(Cases *cases)
{
    Search search = {.cases = cases, .total.all = cases->cases.count, .best_score = LEAST_SCORE};
    uint32_t *members = allocate(cases->cases.count + 1, sizeof *members);
    for (uint32_t i = 0; i < cases->cases.count; i++) {
        members[i] = i;
        search.total.affected += cases->cases.items[i].is_affected;
    }
    for (size_t depth = 0; depth < MAX_FEATURES; depth++) {
        search.counts[depth] = allocate(cases->penalties.count + 1, sizeof(CaseCount));
        search.next_places[depth] = allocate(cases->penalties.count + 1, sizeof(uint32_t));
    }
    extend(&search, members, cases->cases.count, 0);
    for (size_t depth = 0; depth < MAX_FEATURES; depth++) {
        free(search.counts[depth]);
        free(search.next_places[depth]);
    }
    free(members);
    search.best.total = search.total;
    Contrast best = widen(cases, search.best);
    if (best.count > 0)
        remove_explained(cases, &best);
    return best;
}

void cases_free(Cases *cases)
{
    ARRAY_FREE(cases->cases);
    ARRAY_FREE(cases->features);
    ARRAY_FREE(cases->penalties);
}
