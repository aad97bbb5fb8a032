#include "source/explorer.h"

#include "analysis/buffer_time.h"
#include "analysis/explore/explain.h"
#include "analysis/explore/groups.h"
#include "ledger/job_scan.h"
#include "ledger/job_where.h"

struct Explorer {
    Exploration question;
    const Policy *policy;
    Timeline *buffers; /* NULL unless workers of TaskQ 0.2.2 may have kept jobs in their buffers */
    Instant now;       /* of the first transaction, or none before it */
    JobScan scan;
    bool is_second_scan;
    bool starts_at_onset;
    Groups *groups; /* or else */
    ARRAY(Explainer) explainers;
    Buffer unread; /* why some attributes are left out of the explanations */
    Arena arena;
};

Explorer *explorer_new(const Exploration *question, const Policy *policy)
{
    Explorer *explorer = allocate(1, sizeof *explorer);
    *explorer = (Explorer){.question = *question, .policy = policy, .now = INSTANT_NONE};
    explorer->question.filter = job_filter_copy(question->filter, &explorer->arena);
    return explorer;
}

void explorer_start_at_onset(Explorer *explorer)
{
    explorer->starts_at_onset = true;
}

void explorer_take_out_buffers(Explorer *explorer, const Snapshot *present)
{
    if (present && present->timeline && present->timeline->base)
        explorer->buffers = timeline_retain(present->timeline);
}

static int64_t run_in_slot(const Explorer *explorer, const ScannedJob *job)
{
    double claimed_s = seconds_between(0, job->run);
    if (!explorer->buffers || job->phase != PHASE_FINISHED || !job->values[ATTRIBUTE_ACTOR] ||
        claimed_s <= 0)
        return job->run;
    Instant finished_at = explorer->scan.options.span.to - (int64_t)(job->age_s * (double)SECOND);
    double in_slot_s =
        seconds_in_slot(explorer->buffers, job->values[ATTRIBUTE_ACTOR], finished_at,
                        job->has_wait ? seconds_between(0, job->wait) : 0, claimed_s);
    return in_slot_s < claimed_s ? (int64_t)(in_slot_s * (double)SECOND) : job->run;
}

static void visit(const ScannedJob *recorded, void *context)
{
    Explorer *explorer = context;
    ScannedJob job = *recorded;
    job.run = run_in_slot(explorer, recorded);
    if (explorer->groups)
        groups_add(explorer->groups, &job);
    EACH (Explainer, explainer, explorer->explainers)
        explainer_add(explainer, &job);
}

static void start_groups(Explorer *explorer, ScanOptions *options)
{
    GroupBy by = explorer->question.by;
    explorer->groups = groups_new(by, explorer->policy);
    for (size_t i = 0; i < by.count; i++)
        options->attributes |= ATTRIBUTE_BIT(by.items[i]);
    EACH (const Override, override, explorer->policy->overrides)
        if (override->threshold == &start_within_seconds)
            options->attributes |= ATTRIBUTE_BIT(ATTRIBUTE_QUEUE);
}

/* An explanation does without the attributes that it may not read, and says so. */
static void start_explainers(Explorer *explorer, Ledger *ledger, ScanOptions *options)
{
    Symptoms symptoms = explorer->question.symptoms;
    if (!options->reaches_present)
        symptoms &= ~SYMPTOM_BIT(SYMPTOM_WAITING);
    options->takes_retries = symptoms & SYMPTOM_BIT(SYMPTOM_FAILED);
    options->attributes = ATTRIBUTE_BIT(ATTRIBUTE_ERROR);
    for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
        if (!(symptoms & SYMPTOM_BIT(symptom)))
            continue;
        options->attributes |= symptom_attributes(symptom);
        ARRAY_PUSH(explorer->explainers,
                   explainer_new(symptom, explorer->policy, (size_t)__builtin_popcount(symptoms)));
        ARRAY_LAST(explorer->explainers)->starts_at_onset = explorer->starts_at_onset;
    }
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const char *reason = why_unreadable(ledger, options->attributes & ATTRIBUTE_BIT(attribute));
        if (!reason)
            continue;
        options->attributes &= ~ATTRIBUTE_BIT(attribute);
        buffer_join(&explorer->unread, " ", "Left out:");
        buffer_printf(&explorer->unread, " %s.", reason);
    }
}

static bool start(Explorer *explorer, Ledger *ledger, Instant now, Buffer *error)
{
    const Exploration *question = &explorer->question;
    ScanOptions options = {.filter = question->filter, .visit = visit, .context = explorer};
    if (!span_resolve(question->span, question->window, now, &options.span, error))
        return false;
    options.reaches_present = options.span.to == now;
    if (question->symptoms == SYMPTOM_BIT(SYMPTOM_WAITING) && !options.reaches_present)
        return fail(error, "waiting jobs are those that are due now; for a span in the past, "
                           "explain the late ones");
    if (question->symptoms)
        start_explainers(explorer, ledger, &options);
    else
        start_groups(explorer, &options);
    if (explorer->buffers)
        options.attributes |= ATTRIBUTE_BIT(ATTRIBUTE_ACTOR);
    explorer->now = now;
    explorer->scan = job_scan_new(&options);
    return true;
}

static void scan_again_if_needed(Explorer *explorer)
{
    if (!job_scan_is_whole(&explorer->scan) || !explorer->groups ||
        !groups_start_over(explorer->groups))
        return;
    ScanOptions options = explorer->scan.options;
    job_scan_free(&explorer->scan);
    explorer->scan = job_scan_new(&options);
    explorer->is_second_scan = true;
}

bool explorer_read(Explorer *explorer, Ledger *ledger, const Facts *facts, double budget_s,
                   Buffer *error)
{
    if (explorer->now == INSTANT_NONE && !start(explorer, ledger, facts->now, error))
        return false;
    const ScanOptions *options = &explorer->scan.options;
    const char *reason =
        why_unreadable(ledger, options->attributes | job_filter_attributes(options->filter));
    if (reason)
        return fail(error, "%s", reason);
    double until = monotonic_seconds() + budget_s;
    do {
        if (!job_scan_read_slice(&explorer->scan, ledger))
            return fail(error, "%s", explorer->scan.failure.bytes);
        scan_again_if_needed(explorer);
    } while (!explorer_is_whole(explorer) && !ledger_trouble(ledger) &&
             monotonic_seconds() < until);
    return true;
}

bool explorer_is_whole(const Explorer *explorer)
{
    return explorer->now != INSTANT_NONE && job_scan_is_whole(&explorer->scan);
}

double explorer_progress(const Explorer *explorer)
{
    double progress = job_scan_progress(&explorer->scan);
    if (explorer->is_second_scan)
        return (1 + progress) / 2;
    return explorer->groups && groups_are_too_many(explorer->groups) ? progress / 2 : progress;
}

Snapshot *explorer_answer(Explorer *explorer, Buffer *note)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at = explorer->now;
    snapshot->window = explorer->question.window;
    snapshot->from = explorer->scan.options.span.from;
    snapshot->to = explorer->scan.options.span.to;
    if (explorer->groups)
        groups_write(explorer->groups, explorer->scan.options.reaches_present, snapshot, note);
    bool is_sampled = false;
    EACH (const Explainer, explainer, explorer->explainers)
        explainer_write(explainer, snapshot);
    EACH_ROW (ExplanationRow, row, snapshot, TABLE_EXPLANATIONS) {
        is_sampled |= row->sampled == FLAG_YES;
        row->from = snapshot->from;
        row->to = snapshot->to;
    }
    EACH_ROW (GroupRow, row, snapshot, TABLE_GROUPS) {
        row->from = snapshot->from;
        row->to = snapshot->to;
    }
    if (is_sampled)
        buffer_join(note, " ", "Rates and counts are estimated from a sample of these jobs.");
    if (explorer->unread.size > 0)
        buffer_join(note, " ", explorer->unread.bytes);
    return snapshot;
}

void explorer_free(Explorer *explorer)
{
    if (!explorer)
        return;
    job_scan_free(&explorer->scan);
    timeline_release(explorer->buffers);
    groups_free(explorer->groups);
    EACH (Explainer, explainer, explorer->explainers)
        explainer_free(explainer);
    ARRAY_FREE(explorer->explainers);
    buffer_free(&explorer->unread);
    arena_free(&explorer->arena);
    free(explorer);
}
