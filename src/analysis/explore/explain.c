#include "analysis/explore/explain.h"

#include <math.h>
#include <string.h>

#include "analysis/explore/contrast.h"
#include "analysis/explore/groups.h"
#include "base/format.h"
#include "history/distribution.h"

/* For the affected jobs, and again for the others: about 100,000 of each. */
enum { SAMPLE_BYTES = 7 << 20, MOST_EXPLANATIONS = 3 };

/* A slow job ran longer than this share of its actor's jobs, so no actor is slow by its nature. */
#define SLOW_QUANTILE 0.9
/* The trouble set in where this share of the affected jobs is younger. The rest may be strays. */
#define ONSET_QUANTILE 0.9
/* A further explanation must account for this share of the affected jobs to be worth a line. */
#define LEAST_FURTHER_SHARE 0.05
/* It only breaks ties, in the order of the attributes. */
#define TIE_BREAK 1e-6

typedef struct {
    uint32_t number;
    size_t occurrences;
} Feature;

/* The sampled jobs as cases. Only what an affected job has can explain anything. */
typedef struct {
    const Explainer *explainer;
    Map slow_above; /* a Distribution, and then its quantile, by actor */
    Map features;
    Cases cases;
    double affected_weight; /* how many jobs a case stands for */
    double other_weight;
    double all_affected;
    double onset_age_s; /* older jobs are left out */
} Study;

typedef struct {
    Distribution runs;
    double slow_above_s;
} ActorRuns;

Attributes symptom_attributes(Symptom symptom)
{
    Attributes own = ATTRIBUTE_BIT(ATTRIBUTE_ACTOR) | ATTRIBUTE_BIT(ATTRIBUTE_QUEUE) |
                     ATTRIBUTE_BIT(ATTRIBUTE_TENANT) | ATTRIBUTE_BIT(ATTRIBUTE_TAG) |
                     ATTRIBUTE_BIT(ATTRIBUTE_PRIORITY);
    if (symptom == SYMPTOM_WAITING)
        return own;
    own |= ATTRIBUTE_BIT(ATTRIBUTE_HOST) | ATTRIBUTE_BIT(ATTRIBUTE_WORKER);
    return symptom == SYMPTOM_SLOW ? own | ATTRIBUTE_BIT(ATTRIBUTE_ERROR) : own;
}

Explainer explainer_new(Symptom symptom, const Policy *policy, size_t side_by_side)
{
    JobSample sample = {.room = SAMPLE_BYTES / side_by_side};
    return (Explainer){.symptom = symptom, .policy = policy, .affected = sample, .others = sample};
}

/* NULL for a job that has no bearing on the symptom. */
static JobSample *sample_for(Explainer *explainer, const ScannedJob *job)
{
    bool is_finished = job->phase == PHASE_FINISHED;
    bool is_queued_work = job->phase != PHASE_AWAITS_RETRY && !job->is_blocked;
    bool counts = is_queued_work;
    bool is_affected = false;
    switch (explainer->symptom) {
    case SYMPTOM_FAILED:
        counts = is_finished || job->has_failed;
        is_affected = job->has_failed;
        break;
    case SYMPTOM_SLOW:
        counts = is_finished && job->has_started;
        break;
    case SYMPTOM_LATE:
        is_affected = job_is_late(job, explainer->policy);
        break;
    default:
        is_affected = job->phase == PHASE_DUE;
    }
    if (!counts)
        return NULL;
    return is_affected ? &explainer->affected : &explainer->others;
}

void explainer_add(Explainer *explainer, const ScannedJob *job)
{
    JobSample *sample = sample_for(explainer, job);
    if (sample)
        job_sample_add(sample, job, symptom_attributes(explainer->symptom));
}

static int64_t run_of(const SampledJob *job)
{
    return (int64_t)(job->run_s * (double)SECOND);
}

/* A job's first feature is its actor. */
static void find_slow_bounds(Study *study)
{
    SampledJob job;
    for (size_t offset = 0; job_sample_next(&study->explainer->others, &offset, &job);) {
        ActorRuns *actor = map_obtain_text(&study->slow_above, job.features, sizeof *actor);
        distribution_add(&actor->runs, run_of(&job), ALL_SAMPLES_EXACT);
    }
    EACH (const MapEntry, entry, study->slow_above.entries) {
        ActorRuns *actor = entry->record;
        actor->slow_above_s = distribution_percentile(&actor->runs, SLOW_QUANTILE);
        distribution_free(&actor->runs);
    }
}

static double age_at_onset(const JobSample *affected)
{
    Distribution ages = {0};
    SampledJob job;
    for (size_t offset = 0; job_sample_next(affected, &offset, &job);)
        distribution_add(&ages, (int64_t)ceil(fmin(job.age_s * (double)SECOND, (double)DAY)),
                         ALL_SAMPLES_EXACT);
    double age_s = distribution_percentile(&ages, ONSET_QUANTILE);
    distribution_free(&ages);
    return age_s;
}

static bool is_affected(const Study *study, const JobSample *sample, const SampledJob *job)
{
    const ActorRuns *actor = map_find_text(&study->slow_above, job->features);
    if (actor)
        return (double)run_of(job) / SECOND > actor->slow_above_s;
    return sample == &study->explainer->affected;
}

static void number_features(Study *study, const JobSample *sample)
{
    SampledJob job;
    for (size_t offset = 0; job_sample_next(sample, &offset, &job);) {
        if (!is_affected(study, sample, &job))
            continue;
        for (const char *at = job.features; at < job.features + job.size; at += strlen(at) + 1) {
            size_t count = study->features.entries.count;
            Feature *feature = map_obtain_text(&study->features, at, sizeof *feature);
            if (study->features.entries.count > count)
                feature->number = (uint32_t)count;
        }
    }
}

static void insert_feature(Cases *cases, Case *into, uint32_t number)
{
    ARRAY_PUSH(cases->features, number);
    uint32_t *features = cases->features.items + into->first;
    size_t place = into->count++;
    for (; place > 0 && features[place - 1] > number; place--)
        features[place] = features[place - 1];
    features[place] = number;
}

/* Returns how many features the jobs have in all. */
static size_t add_cases(Study *study, const JobSample *sample)
{
    size_t occurrences = 0;
    SampledJob job;
    for (size_t offset = 0; job_sample_next(sample, &offset, &job);) {
        if (job.age_s > study->onset_age_s)
            continue;
        Case added = {.first = (uint32_t)study->cases.features.count,
                      .is_affected = is_affected(study, sample, &job)};
        for (const char *at = job.features; at < job.features + job.size; at += strlen(at) + 1) {
            Feature *feature = map_find_text(&study->features, at);
            if (!feature)
                continue;
            feature->occurrences++;
            insert_feature(&study->cases, &added, feature->number);
        }
        ARRAY_PUSH(study->cases.cases, added);
        study->all_affected += added.is_affected * study->affected_weight;
        occurrences += job.feature_count;
    }
    return occurrences;
}

static double weight_of(const JobSample *sample)
{
    return sample->kept > 0 ? (double)sample->seen / (double)sample->kept : 1;
}

/* A rare feature costs more, as there are many rare ones to pick from. */
static Study study_new(const Explainer *explainer)
{
    Study study = {.explainer = explainer,
                   .affected_weight = weight_of(&explainer->affected),
                   .other_weight = weight_of(&explainer->others),
                   .onset_age_s =
                       explainer->starts_at_onset ? age_at_onset(&explainer->affected) : INFINITY};
    if (explainer->symptom == SYMPTOM_SLOW) {
        find_slow_bounds(&study);
        study.affected_weight = study.other_weight;
    }
    number_features(&study, &explainer->affected);
    number_features(&study, &explainer->others);
    size_t occurrences = add_cases(&study, &explainer->affected);
    occurrences += add_cases(&study, &explainer->others);
    EACH (const MapEntry, entry, study.features.entries) {
        const Feature *feature = entry->record;
        ARRAY_PUSH(study.cases.penalties,
                   log((double)occurrences / (double)MAX(feature->occurrences, 1)) +
                       TIE_BREAK * *entry->key);
    }
    return study;
}

static ExplanationRow *add_row(const Study *study, Snapshot *snapshot)
{
    const Explainer *explainer = study->explainer;
    bool added = false;
    Label key = label_printf("%zu", snapshot->tables[TABLE_EXPLANATIONS].rows.count);
    ExplanationRow *row = snapshot_obtain(snapshot, TABLE_EXPLANATIONS, key.text, &added);
    row->symptom = symptom_names[explainer->symptom];
    row->all_affected = round(study->all_affected);
    row->sampled = flag_of(explainer->affected.halvings + explainer->others.halvings > 0);
    return row;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void write_conditions(ExplanationRow *row, const Study *study, const Contrast *contrast,
                             Arena *arena)
{
    const char **texts = arena_allocate(arena, contrast->count * sizeof *texts);
    for (size_t i = 0; i < contrast->count; i++)
        texts[i] = study->features.entries.items[contrast->features[i]].key;
    qsort(texts, contrast->count, sizeof *texts, compare_texts);
    for (size_t i = 0; i < contrast->count; i++) {
        Attribute attribute = (Attribute)(*texts[i] - 1);
        job_filter_require(&row->filter, attribute, texts[i] + 1, arena);
        texts[i] = arena_printf(arena, "%s=%s", attribute_names[attribute], texts[i] + 1);
    }
    row->where = (Texts){texts, contrast->count};
}

static void write_rates(ExplanationRow *row, const Study *study, const Contrast *contrast)
{
    CaseCount inside = contrast->inside;
    CaseCount total = contrast->total;
    double affected = study->affected_weight * (double)inside.affected;
    double spared = study->other_weight * (double)(inside.all - inside.affected);
    double affected_outside = study->affected_weight * (double)total.affected - affected;
    double spared_outside = study->other_weight * (double)(total.all - total.affected) - spared;
    row->affected = round(affected);
    row->jobs = round(affected + spared);
    row->rate = affected / (affected + spared);
    row->rate_elsewhere = affected_outside / (affected_outside + spared_outside);
}

static const char *sentence_of(const ExplanationRow *row, Symptom symptom, bool is_first,
                               Arena *arena)
{
    static const char *const verbs[SYMPTOM_COUNT] = {"fail", "are slow", "are late", "are waiting"};
    Buffer text = {0};
    EACH (const JobCondition, condition, row->filter) {
        bool is_place =
            condition->attribute == ATTRIBUTE_HOST || condition->attribute == ATTRIBUTE_WORKER;
        job_filter_describe(&text, is_place ? " on " : ", ", (JobFilter){condition, 1});
    }
    const char *sentence =
        arena_printf(arena, "%s: %s %s, against %s %s", text.bytes, format_percent(row->rate).text,
                     verbs[symptom], format_percent(row->rate_elsewhere).text,
                     is_first ? "elsewhere" : "of the rest");
    buffer_free(&text);
    return sentence;
}

static void write_absence(const Study *study, Snapshot *snapshot)
{
    const Explainer *explainer = study->explainer;
    ExplanationRow *row = add_row(study, snapshot);
    if (row->all_affected == 0)
        row->text = "There are none.";
    else if (explainer->others.seen == 0)
        row->text = "Nothing stands out: that is all of these jobs.";
    else
        row->text = "Nothing stands out.";
}

void explainer_write(const Explainer *explainer, Snapshot *snapshot)
{
    Study study = study_new(explainer);
    size_t found = 0;
    for (; found < MOST_EXPLANATIONS; found++) {
        Contrast contrast = contrast_take_best(&study.cases);
        double share =
            study.affected_weight * (double)contrast.inside.affected / study.all_affected;
        if (contrast.count == 0 || (found > 0 && share < LEAST_FURTHER_SHARE))
            break;
        ExplanationRow *row = add_row(&study, snapshot);
        row->row.memberships = IN_EXPLANATIONS;
        write_conditions(row, &study, &contrast, &snapshot->arena);
        write_rates(row, &study, &contrast);
        row->text = sentence_of(row, explainer->symptom, found == 0, &snapshot->arena);
    }
    if (found == 0)
        write_absence(&study, snapshot);
    map_free(&study.slow_above);
    map_free(&study.features);
    cases_free(&study.cases);
}

void explainer_free(Explainer *explainer)
{
    buffer_free(&explainer->affected.records);
    buffer_free(&explainer->others.records);
}
