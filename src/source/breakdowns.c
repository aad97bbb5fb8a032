#include "source/breakdowns.h"

#include <math.h>

#include "analysis/explore/explain.h"
#include "base/text.h"
#include "ledger/job_scan.h"
#include "ledger/job_where.h"
#include "model/commands.h"
#include "source/explorer.h"

/* These bound the server's work for one breakdown at a few hundred thousand rows. */
enum { MOST_BREAKDOWNS = 8, MOST_SLICES = 8, DUE_SAMPLE = 20000 };

/* One is read again after this, or after so many times its cost: 1% of the server's time. */
#define FRESH_S 15.0
#define FRESH_COSTS 100

/* A failure is confined if the other jobs fail at under this part of its rate. */
#define CONFINED 0.1

typedef struct {
    Ledger *ledger;
    const Policy *policy;
    const Facts *facts;
} Reading;

static bool is_about_failures(const FindingRow *finding)
{
    return symptoms_of_finding(finding) == SYMPTOM_BIT(SYMPTOM_FAILED);
}

static const char *queue_of(const FindingRow *finding)
{
    return finding->queues.count > 0 ? finding->queues.items[0] : finding->row.queue;
}

/* Under another cause, such as a fleet that is down, no tenant is to blame. */
static bool wants_breakdown(const Snapshot *snapshot, const FindingRow *finding)
{
    const FindingRow *cause = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
    Symptoms symptoms = symptoms_of_finding(finding);
    if (!symptoms || finding->muted == FLAG_YES ||
        (cause && symptoms_of_finding(cause) != symptoms))
        return false;
    return is_about_failures(finding) ? finding->row.actor : queue_of(finding);
}

/* NULL if there are too many. */
static Breakdown *breakdown_for(Breakdowns *breakdowns, const FindingRow *finding)
{
    bool is_of_failures = is_about_failures(finding);
    const char *queue = is_of_failures ? NULL : queue_of(finding);
    size_t wanted = 0;
    EACH (Breakdown, known, breakdowns->list) {
        if (known->is_of_failures == is_of_failures && text_equal(known->queue, queue) &&
            text_equal(known->actor, finding->row.actor))
            return known;
        wanted += known->is_wanted;
    }
    if (wanted >= MOST_BREAKDOWNS)
        return NULL;
    ARRAY_PUSH(breakdowns->list, (Breakdown){.is_of_failures = is_of_failures});
    Breakdown *added = ARRAY_LAST(breakdowns->list);
    added->queue = arena_string(&added->arena, queue);
    added->actor = arena_string(&added->arena, finding->row.actor);
    return added;
}

static JobFilter filter_of(Breakdown *breakdown)
{
    JobFilter filter = {0};
    if (breakdown->queue)
        job_filter_require(&filter, ATTRIBUTE_QUEUE, breakdown->queue, &breakdown->arena);
    if (breakdown->actor)
        job_filter_require(&filter, ATTRIBUTE_ACTOR, breakdown->actor, &breakdown->arena);
    return filter;
}

static void take_recent(const ScannedJob *job, void *usage)
{
    queue_usage_add_recent(usage, job);
}

static void take_usual(const ScannedJob *job, void *usage)
{
    queue_usage_add_usual(usage, job);
}

static bool has_names(const QueueUsage *usage)
{
    return usage->tenants.entries.count + usage->tags.entries.count > 0;
}

static bool lacks_open_jobs(const JobScan *scan)
{
    return !job_scan_is_whole(scan) && ARRAY_LAST(scan->ranges)->is_open;
}

/* The newest finished jobs will do for the rest, but the due ones must all be read. False if they
 * were not, or if no job has a tenant or a tag. */
static bool scan_usage(Ledger *ledger, const ScanOptions *options, int most_slices)
{
    JobScan scan = job_scan_new(options);
    bool is_good = true;
    for (int i = 0; i < most_slices && is_good && !job_scan_is_whole(&scan); i++)
        is_good = job_scan_read_slice(&scan, ledger) && !ledger_trouble(ledger) &&
                  (has_names(options->context) || lacks_open_jobs(&scan));
    is_good &= !lacks_open_jobs(&scan);
    job_scan_free(&scan);
    return is_good;
}

static bool scan_usual(Ledger *ledger, ScanOptions options, Span span)
{
    options.span = span;
    options.reaches_present = false;
    options.visit = take_usual;
    return scan_usage(ledger, &options, MOST_SLICES / 2);
}

/* On a busy fleet a few slices reach back only minutes, so the usual jobs come from two places. */
static void read_backlog(Breakdown *breakdown, const Reading *reading, Instant since, double due)
{
    Ledger *ledger = reading->ledger;
    Instant now = reading->facts->now;
    /* As in the rules, a wait of a few polls is no trouble. */
    double held_s = policy_value_for(reading->policy, &held_seconds, breakdown->queue, NULL);
    QueueUsage usage = {.recent_s = seconds_between(0, RECENT_SPAN),
                        .held_up_s = held_s / 4,
                        .thinning = (int)fmax(ceil(due / DUE_SAMPLE), 1)};
    ScanOptions options = {.filter = filter_of(breakdown),
                           .span = {now - RECENT_SPAN, now},
                           .reaches_present = true,
                           .thinning = usage.thinning,
                           .attributes = symptom_attributes(SYMPTOM_WAITING),
                           .visit = take_recent,
                           .context = &usage};
    if (!why_unreadable(ledger, options.attributes) && scan_usage(ledger, &options, MOST_SLICES) &&
        scan_usual(ledger, options, (Span){since - HOUR, since}) &&
        scan_usual(ledger, options, (Span){since - DAY, since - HOUR}))
        breakdown->words = find_flood(&usage, &breakdown->arena);
    queue_usage_free(&usage);
}

static void take_explanation(Breakdown *breakdown, const ExplanationRow *row)
{
    Attributes named = job_filter_attributes(row->filter);
    Attributes of_jobs = ATTRIBUTE_BIT(ATTRIBUTE_TENANT) | ATTRIBUTE_BIT(ATTRIBUTE_TAG);
    if (!named || row->affected <= row->all_affected / 2)
        return;
    breakdown->words.evidence = arena_string(&breakdown->arena, row->text);
    if ((named & ~of_jobs) || row->rate_elsewhere >= CONFINED * row->rate)
        return;
    Buffer names = {0};
    job_filter_describe(&names, ", ", row->filter);
    breakdown->words.action =
        arena_printf(&breakdown->arena,
                     "look at the data and settings of %s; the other jobs succeed", names.bytes);
    buffer_free(&names);
}

static void read_failures(Breakdown *breakdown, const Reading *reading, Instant since)
{
    Instant now = reading->facts->now;
    Exploration question = {
        .filter = filter_of(breakdown),
        .span = span_choice_of((Span){CLAMP(since, now - HOUR, now - RECENT_SPAN), now}),
        .symptoms = SYMPTOM_BIT(SYMPTOM_FAILED)};
    Explorer *explorer = explorer_new(&question, reading->policy);
    explorer_start_at_onset(explorer);
    Buffer note = {0};
    bool is_good = true;
    for (int i = 0; i < MOST_SLICES && is_good && !explorer_is_whole(explorer); i++)
        is_good = explorer_read(explorer, reading->ledger, reading->facts, 0, &note) &&
                  !ledger_trouble(reading->ledger);
    /* Jobs that wait for a retry come first, and say nothing until others can be set beside them.
     */
    Snapshot *answer =
        is_good && explorer_progress(explorer) > 0 ? explorer_answer(explorer, &note) : NULL;
    if (answer)
        take_explanation(breakdown,
                         (const ExplanationRow *)answer->tables[TABLE_EXPLANATIONS].rows.items[0]);
    snapshot_release(answer);
    buffer_free(&note);
    explorer_free(explorer);
}

static void forget_words(Breakdown *breakdown)
{
    Arena old = breakdown->arena;
    breakdown->arena = (Arena){0};
    breakdown->queue = arena_string(&breakdown->arena, breakdown->queue);
    breakdown->actor = arena_string(&breakdown->arena, breakdown->actor);
    breakdown->words = (Flood){0};
    arena_free(&old);
}

static void read_breakdown(Breakdown *breakdown, const Snapshot *snapshot,
                           const FindingRow *finding, Reading reading)
{
    double started = ledger_server_seconds(reading.ledger);
    const QueueRow *queue = snapshot_find(snapshot, TABLE_QUEUES, breakdown->queue);
    Instant since = instant_earlier(finding->since, snapshot->taken_at);
    since = MAX(instant_earlier(since, queue ? queue->oldest_due_at : since),
                snapshot->taken_at - LONGEST_SPAN_DAYS * DAY);
    forget_words(breakdown);
    Facts facts = facts_new();
    reading.facts = &facts;
    bool is_open = ledger_begin(reading.ledger, snapshot->taken_at, &facts, &(Identity){0});
    if (is_open && breakdown->is_of_failures)
        read_failures(breakdown, &reading, since);
    else if (is_open)
        read_backlog(breakdown, &reading, since, queue ? queue->depth : 0);
    ledger_end(reading.ledger);
    facts_free(&facts);
    double cost_s = ledger_server_seconds(reading.ledger) - started;
    breakdown->stale_at = monotonic_seconds() + MAX(FRESH_S, FRESH_COSTS * cost_s);
}

static void amend_failures(FindingRow *finding, Flood words, Arena *arena)
{
    finding->evidence = arena_printf(arena, "%s; %s", finding->evidence, words.evidence);
    /* A change that came just before, such as a deploy, is still the first thing to undo. */
    if (!words.action || finding->after)
        return;
    /* Pausing the actor would stop the jobs that succeed. */
    finding->action = arena_string(arena, words.action);
    finding->command = finding->trap = NULL;
}

static void amend_backlog(FindingRow *finding, const Breakdown *breakdown, Snapshot *snapshot)
{
    Arena *arena = &snapshot->arena;
    Flood words = breakdown->words;
    finding->evidence = arena_printf(arena, "%s; %s", words.evidence, finding->evidence);
    if (!words.action)
        return;
    finding->action = arena_string(arena, words.action);
    Command command =
        command_lower_priority(snapshot, breakdown->queue, words.attribute, words.value, arena);
    finding->command = command.text;
    finding->trap = command.trap;
}

static void drop_unwanted(Breakdowns *breakdowns)
{
    size_t kept = 0;
    EACH (Breakdown, breakdown, breakdowns->list) {
        /* One that is still fresh stays, so that a finding that comes and goes costs no more. */
        if (!breakdown->is_wanted && monotonic_seconds() >= breakdown->stale_at) {
            arena_free(&breakdown->arena);
            continue;
        }
        breakdown->is_wanted = false;
        breakdowns->list.items[kept++] = *breakdown;
    }
    breakdowns->list.count = kept;
}

void breakdowns_apply(Breakdowns *breakdowns, Snapshot *snapshot, Ledger *ledger,
                      const Policy *policy, double budget_s)
{
    /* A server that fails to give the present is asked for nothing more. */
    bool is_struggling =
        snapshot_error(snapshot, NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED) |
                                     NEEDS(WORKERS) | NEEDS(RECENT));
    double until = is_struggling ? 0 : monotonic_seconds() + budget_s;
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        Breakdown *breakdown =
            wants_breakdown(snapshot, finding) ? breakdown_for(breakdowns, finding) : NULL;
        if (!breakdown)
            continue;
        breakdown->is_wanted = true;
        double now = monotonic_seconds();
        if (now >= breakdown->stale_at && now < until && !ledger_trouble(ledger))
            read_breakdown(breakdown, snapshot, finding, (Reading){ledger, policy, NULL});
        if (breakdown->words.evidence && breakdown->is_of_failures)
            amend_failures(finding, breakdown->words, &snapshot->arena);
        else if (breakdown->words.evidence)
            amend_backlog(finding, breakdown, snapshot);
    }
    drop_unwanted(breakdowns);
}

void breakdowns_free(Breakdowns *breakdowns)
{
    EACH (Breakdown, breakdown, breakdowns->list)
        arena_free(&breakdown->arena);
    ARRAY_FREE(breakdowns->list);
}
