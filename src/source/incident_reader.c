#include "source/incident_reader.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "history/rewind.h"
#include "incidents/join.h"
#include "incidents/queue_review.h"
#include "source/catch_up.h"

/*
 * Judging an instant reads about two hours of jobs. On a small ledger that is nothing. On a large
 * one, the fewest instants cost about half of what reading a week does.
 */
enum { MOST_INSTANTS = 400, FEWEST_INSTANTS = 40, JOBS_OF_A_SMALL_SPAN = 100 * 1000 };
/* As in a slice of the history, these take about 0.2 s of the server's time. */
enum { JOBS_PER_STATEMENT = 100 * 1000 };

/* How far a list has come when each stage starts. */
static const double PROGRESS_AT[] = {[LISTING_LOADS] = 0,
                                     [LISTING_JUDGES] = 0.3,
                                     [LISTING_COUNTS] = 0.85,
                                     [LISTING_EXPLAINS] = 0.9,
                                     [LISTING_DONE] = 1};

static void note_progress(IncidentReader *reader, double share)
{
    const double *bounds = &PROGRESS_AT[reader->stage];
    double progress = bounds[0] + (bounds[1] - bounds[0]) * MIN(share, 0.99);
    reader->progress = MAX(reader->progress, progress);
}

static PRINTF_LIKE(2) void add_note(IncidentReader *reader, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (!texts_contain(reader->review.notes, text.bytes))
        texts_append(&reader->review.notes, text.bytes, &reader->list->arena);
    buffer_free(&text);
}

static bool begin(IncidentReader *reader, const IncidentQuery *query, const Watcher *live,
                  Buffer *error)
{
    for (Window window = 0; window < WINDOW_COUNT && !reader->present; window++)
        reader->present = snapshot_retain(live->snapshots[window]);
    if (!reader->present)
        return fail(error, "the present has not been read yet");
    Span span;
    if (!span_resolve(query->span, query->window, reader->present->taken_at, &span, error))
        return false;
    reader->review.span = span;
    /* It shares the present's other tables, which say where each actor's jobs go. */
    reader->list = snapshot_without(reader->present, TABLE_INCIDENTS);
    reader->list->window = query->window;
    /* The hour before shows what was usual, and how an incident at the span's start began. */
    reader->known_from = span.from - HOUR;
    Instant span_before = query->is_report ? 2 * span.from - span.to : span.from;
    reader->history = history_new(LIVE_EXACT_SAMPLES);
    history_rewind(&reader->history, &live->history, reader->present->taken_at,
                   &(Needs){.back_to = MIN(reader->known_from, span_before)});
    reader->stage = LISTING_LOADS;
    return true;
}

static void begin_search(IncidentReader *reader, const Watcher *live)
{
    Buckets *jobs = &reader->history.streams[STREAM_JOBS].buckets;
    /* As in a live history, the last bucket stands for the jobs that finish from now on. */
    ARRAY_PUSH(*jobs, bucket_unread(reader->history.now + 1, INSTANT_FUTURE));
    int64_t rows = 1;
    EACH (const Bucket, bucket, *jobs)
        rows += bucket->to > reader->known_from ? bucket_rows(bucket) : 0;
    reader->most_instants = (size_t)CLAMP((int64_t)MOST_INSTANTS * JOBS_OF_A_SMALL_SPAN / rows,
                                          FEWEST_INSTANTS, MOST_INSTANTS);
    reader->search = search_begin(&reader->history, &live->baselines, reader->known_from,
                                  reader->review.span, live->policy);
    search_note(&reader->search, reader->present);
    const char *gap = why_missing(reader->present, ~0U);
    if (gap)
        add_note(reader, "Part of the present is unknown, so an open incident may be missing: %s.",
                 gap);
    reader->stage = LISTING_JUDGES;
}

static bool load(IncidentReader *reader, const Watcher *live, Facts *facts, double budget_s,
                 Buffer *error)
{
    CatchUp *catch_up = catch_up_begin(live->ledger, &reader->history, budget_s, facts);
    ledger_end(live->ledger);
    bool has_unread = catch_up_finish(catch_up);
    if (facts->errors[PART_FINISHED])
        return fail(error, "cannot read the finished jobs: %s", facts->errors[PART_FINISHED]);
    note_progress(reader, history_progress(&reader->history));
    if (!has_unread && !ledger_trouble(live->ledger))
        begin_search(reader, live);
    return true;
}

static void note_limits(IncidentReader *reader)
{
    const IncidentSearch *search = &reader->search;
    size_t unjudged = search_unjudged(search);
    if (unjudged > 0)
        add_note(reader,
                 "The search stopped at its limit of %zu instants, with %s left unjudged. "
                 "Smaller incidents may be missing; a shorter span finds them.",
                 reader->most_instants, format_quantity((double)unjudged, "lesser suspect").text);
    else if (search->judged.count > reader->most_instants)
        add_note(
            reader,
            "The search stopped at its limit of %zu instants, so small incidents may be missing, "
            "and some times may be rough.",
            reader->most_instants);
    size_t omitted = reader->list->tables[TABLE_INCIDENTS].omitted + search->dropped_findings;
    if (omitted > 0)
        add_note(
            reader,
            "Only the gravest and longest incidents are listed; a shorter span has the others.");
}

/* An incident may be far older than the span. Its jobs are followed back only while that is cheap.
 */
static Instant counted_from(const IncidentReader *reader)
{
    const Buckets *jobs = &reader->history.streams[STREAM_JOBS].buckets;
    size_t first = jobs->count - 1;
    while (first > 0 && (jobs->items[first - 1].detail >= DETAIL_SUMMARY ||
                         jobs->items[first].from > reader->known_from - DAY / 2))
        first--;
    return jobs->items[first].from;
}

static void begin_counting(IncidentReader *reader, const Policy *policy)
{
    past_forget(&reader->past);
    incidents_join(&reader->search, reader->list);
    note_limits(reader);
    Span counted = {counted_from(reader), reader->list->taken_at};
    EACH_ROW (IncidentRow, incident, reader->list, TABLE_INCIDENTS) {
        ARRAY_PUSH(reader->impacts, impact_new(incident, policy, counted));
        if (incident->may_be_older)
            add_note(reader, "An incident that began before this span may be older than it is "
                             "listed; a longer span finds its start.");
        if (incident->began_at < counted.from)
            add_note(reader,
                     "An incident began before %s, and only its jobs since then are counted.",
                     instant_to_date(counted.from).text);
    }
    reader->unread_buckets = reader->history.streams[STREAM_JOBS].buckets.count;
    reader->stage = LISTING_COUNTS;
}

/* The past shares the buckets of the span, as it would a live history's. */
static void judge(IncidentReader *reader, const Watcher *live, const Facts *facts, PastRead read)
{
    IncidentSearch *search = &reader->search;
    if (!reader->past.is_loading) {
        Instant at =
            search->judged.count > reader->most_instants ? INSTANT_NONE : search_next(search);
        if (at == INSTANT_NONE) {
            ledger_end(live->ledger);
            begin_counting(reader, live->policy);
            return;
        }
        past_go_to(&reader->past, (Moment){MOMENT_INSTANT, at});
    }
    Watcher with_span = {.ledger = live->ledger,
                         .policy = live->policy,
                         .history = reader->history,
                         .first_open_at = live->first_open_at};
    Buffer text = {0};
    read.window = WINDOW_1H;
    Snapshot *then = past_read(&reader->past, &with_span, facts, read, &text);
    const char *failure = then ? snapshot_error(then, ~(Parts)UNKNOWN_IN_THE_PAST) : NULL;
    /* An instant before the ledger's first job has nothing to judge. */
    if (!then && !strstr(buffer_text(&text), "before the history"))
        failure = buffer_text(&text);
    if (then && !failure && then->tables[TABLE_UNJUDGED].rows.count > 0)
        failure = ((const UnjudgedRow *)then->tables[TABLE_UNJUDGED].rows.items[0])->reason;
    if (failure && !reader->past.is_loading && reader->failed_instants++ == 0)
        add_note(reader,
                 "Some instants could not be judged in full, so incidents may be missing: %s.",
                 failure);
    if (then && !reader->past.is_loading)
        search_note(search, then);
    double judged = (double)search->judged.count;
    note_progress(reader, judged / MIN(judged + 2.0 * (double)search_unjudged(search) + 2,
                                       (double)reader->most_instants));
    snapshot_release(then);
    buffer_free(&text);
}

/* Adds the names of the incidents that need the bucket. Returns whether any does. */
static bool ask_for_bucket(const IncidentReader *reader, const Bucket *bucket, ImpactRead *read,
                           Arena *arena)
{
    bool is_needed = false;
    for (size_t i = 0; i < reader->impacts.count; i++) {
        const IncidentRow *incident =
            (const IncidentRow *)reader->list->tables[TABLE_INCIDENTS].rows.items[i];
        if (!impact_needs(reader->impacts.items[i], bucket))
            continue;
        texts_include(&read->queues, incident->queues, arena);
        texts_include(&read->actors, incident->actors, arena);
        is_needed = true;
    }
    return is_needed;
}

/* The open jobs go first, with the newest bucket: one that finishes meanwhile is then met once. */
static bool count_next_buckets(IncidentReader *reader, Ledger *ledger, Buffer *error)
{
    const Bucket *buckets = reader->history.streams[STREAM_JOBS].buckets.items;
    Arena arena = {0};
    ImpactRead read = {.open_at = INSTANT_PAST};
    bool has_any = false;
    for (int64_t rows = 0; reader->unread_buckets > 0 && rows < JOBS_PER_STATEMENT;) {
        const Bucket *bucket = &buckets[--reader->unread_buckets];
        bool is_needed = ask_for_bucket(reader, bucket, &read, &arena);
        if (!is_needed && has_any && bucket->summary)
            break;
        if (!is_needed)
            continue;
        read.finished = (Span){bucket->from, has_any ? read.finished.to : bucket->to};
        rows += bucket->detail >= DETAIL_SUMMARY ? bucket_rows(bucket) : JOBS_PER_STATEMENT / 2;
        has_any = true;
    }
    if (read.finished.to == INSTANT_FUTURE)
        read.open_at = reader->list->taken_at;
    bool is_read = !has_any || ledger_read_impact(ledger, &read, &reader->impacts, error);
    arena_free(&arena);
    return is_read;
}

static void write_impacts(IncidentReader *reader, const Ledger *ledger)
{
    FirstSeen names = first_seen_in(&reader->history);
    EACH (Impact *, impact, reader->impacts)
        impact_write(*impact, &names, reader->present, &reader->list->arena);
    if (names.first_job_by == INSTANT_FUTURE ||
        names.first_job_by > reader->review.span.from + HOUR)
        add_note(
            reader,
            "The ledger holds no finished job of the span's start; older jobs may have expired.");
    first_seen_free(&names);
    if (ledger_shows_tenants(ledger))
        return;
    EACH_ROW (IncidentRow, incident, reader->list, TABLE_INCIDENTS) {
        incident->tenant_count = NAN;
        incident->tenants = (Texts){0};
    }
    add_note(reader,
             "Tenants are unknown without SELECT on fairness_key in jobs and jobs_archive.");
}

static void count(IncidentReader *reader, const IncidentQuery *query, Ledger *ledger,
                  double budget_s)
{
    double until = ledger_server_seconds(ledger) + budget_s;
    Buffer error = {0};
    bool is_sound = true;
    do
        is_sound = count_next_buckets(reader, ledger, &error);
    while (is_sound && reader->unread_buckets > 0 && ledger_server_seconds(ledger) < until);
    note_progress(reader, 1 - (double)reader->unread_buckets /
                                  (double)reader->history.streams[STREAM_JOBS].buckets.count);
    if (!is_sound)
        add_note(reader, "The incidents' jobs could not be counted: %s.", buffer_text(&error));
    else if (reader->unread_buckets == 0)
        write_impacts(reader, ledger);
    ledger_end(ledger);
    buffer_free(&error);
    if (!is_sound || reader->unread_buckets == 0)
        reader->stage = query->is_report ? LISTING_EXPLAINS : LISTING_DONE;
}

/* Explaining reads an incident's span once more, so a report leaves out what would cost too much.
 */
static Explorer *explorer_for(IncidentReader *reader, const IncidentRow *incident,
                              const Policy *policy)
{
    Span span = reader->review.span;
    Symptoms symptoms = incident->jobs_failed > 0 ? SYMPTOM_BIT(SYMPTOM_FAILED) : 0;
    if (incident->jobs_late > 0)
        symptoms |= SYMPTOM_BIT(SYMPTOM_LATE) | SYMPTOM_BIT(SYMPTOM_SLOW);
    double most_s = seconds_between(0, MAX((span.to - span.from) / 4, DAY / 2));
    if (!symptoms || reader->explained_s + incident->lasted_s > most_s)
        return NULL;
    reader->explained_s += incident->lasted_s;
    Arena arena = {0};
    Exploration question = {.filter = incident_filter(incident, &arena),
                            .span = incident_span_choice(incident),
                            .symptoms = symptoms};
    Explorer *explorer = explorer_new(&question, policy);
    arena_free(&arena);
    return explorer;
}

static void take_explanations(IncidentRow *incident, Explorer *explorer, Arena *arena)
{
    Buffer note = {0};
    Snapshot *answer = explorer_answer(explorer, &note);
    EACH_ROW (const ExplanationRow, row, answer, TABLE_EXPLANATIONS)
        if (row->row.memberships & IN_EXPLANATIONS)
            texts_append(&incident->explanations, row->text, arena);
    if (incident->explanations.count == 0)
        texts_append(&incident->explanations, "nothing stands out", arena);
    snapshot_release(answer);
    buffer_free(&note);
}

static void explain_next(IncidentReader *reader, const Watcher *live, const Facts *facts,
                         double budget_s)
{
    Arena *arena = &reader->list->arena;
    IncidentRow *incident =
        (IncidentRow *)reader->list->tables[TABLE_INCIDENTS].rows.items[reader->explained];
    if (!reader->explorer)
        reader->explorer = explorer_for(reader, incident, live->policy);
    Buffer error = {0};
    bool has_failed =
        reader->explorer && !explorer_read(reader->explorer, live->ledger, facts, budget_s, &error);
    bool is_done = !reader->explorer || has_failed || explorer_is_whole(reader->explorer);
    if (has_failed)
        texts_append(&incident->explanations,
                     arena_printf(arena, "unknown (%s)", buffer_text(&error)), arena);
    else if (reader->explorer && is_done)
        take_explanations(incident, reader->explorer, arena);
    buffer_free(&error);
    if (!is_done)
        return;
    explorer_free(reader->explorer);
    reader->explorer = NULL;
    reader->explained++;
}

static void explain(IncidentReader *reader, const Watcher *live, const Facts *facts,
                    double budget_s)
{
    size_t count = reader->list->tables[TABLE_INCIDENTS].rows.count;
    if (reader->explained < count)
        explain_next(reader, live, facts, budget_s);
    ledger_end(live->ledger);
    note_progress(reader, (double)reader->explained / (double)(count + 1));
    if (reader->explained == count)
        reader->stage = LISTING_DONE;
}

static Snapshot *finish(IncidentReader *reader, const IncidentQuery *query, const Policy *policy)
{
    /* The bucket for later jobs would make the span look unread. */
    reader->history.streams[STREAM_JOBS].buckets.count--;
    Snapshot *list = snapshot_retain(reader->list);
    Review *review = arena_allocate(&list->arena, sizeof *review);
    *review = reader->review;
    if (query->is_report) {
        review->news = news_of_span(&reader->history, review->span, query->scope, &list->arena);
        review_queues(review, &reader->history, reader->present, policy, &list->arena);
    }
    list->review = review;
    return list;
}

Lookup incidents_read(IncidentReader *reader, const IncidentQuery *query, const Watcher *live,
                      Facts *facts, PastRead read, Buffer *error)
{
    if (read.database != reader->database)
        incident_reader_free(reader);
    reader->database = read.database;
    if (reader->stage == LISTING_NEW && !begin(reader, query, live, error)) {
        ledger_end(live->ledger);
        return (Lookup){0};
    }
    if (reader->stage == LISTING_JUDGES)
        judge(reader, live, facts, read);
    else if (reader->stage == LISTING_COUNTS)
        count(reader, query, live->ledger, read.budget_s);
    else if (reader->stage == LISTING_EXPLAINS)
        explain(reader, live, facts, read.budget_s);
    else if (!load(reader, live, facts, read.budget_s, error))
        return (Lookup){0};
    if (reader->stage == LISTING_DONE)
        return (Lookup){.snapshot = finish(reader, query, live->policy)};
    return (Lookup){.is_loading = true, .progress = reader->progress};
}

void incident_reader_free(IncidentReader *reader)
{
    EACH (Impact *, impact, reader->impacts)
        impact_free(*impact);
    ARRAY_FREE(reader->impacts);
    explorer_free(reader->explorer);
    past_forget(&reader->past);
    search_free(&reader->search);
    history_forget(&reader->history);
    snapshot_release(reader->present);
    snapshot_release(reader->list);
    *reader = (IncidentReader){0};
}
