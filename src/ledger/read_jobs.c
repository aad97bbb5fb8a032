#include "ledger/read_jobs.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/format.h"
#include "ledger/job_row.h"
#include "ledger/job_where.h"

/* Of the server's time in one transaction. It is about what a refresh gives to the history. */
#define SEARCH_BUDGET_S 0.25
#define WAITING "pending,scheduled"
#define FAILED "failed,crashed,abandoned"

/* More jobs than this with one tag are common enough to be met on a walk. */
enum { MOST_CHOSEN = 2000 };
/* Rows of an index in one step through the finished jobs. The first few usually fill a page. */
enum { FIRST_SLICE = 250, SLICE_GROWTH = 6, LARGEST_SLICE = 50000 };

/* A listing is one walk after another, each along an index. */
typedef enum {
    WALK_NONE,
    WALK_RUNNING,
    WALK_PENDING,
    WALK_SCHEDULED,
    WALK_OPEN, /* this and the later ones go by falling rank */
    WALK_CHOSEN,
    WALK_FINISHED
} WalkId;

enum { MOST_WALKS = 5 };

static const struct {
    const char *statuses;
    WalkId walks[MOST_WALKS];  /* up to WALK_NONE */
    WalkId ranked[MOST_WALKS]; /* the same for a sorted listing */
} STATES[JOB_STATE_COUNT] = {
    [JOBS_OPEN_OR_FAILED] = {"{running," WAITING "," FAILED "}",
                             {WALK_RUNNING, WALK_PENDING, WALK_SCHEDULED, WALK_FINISHED},
                             {WALK_OPEN, WALK_FINISHED}},
    [JOBS_RUNNING] = {"{running}", {WALK_RUNNING}, {WALK_OPEN}},
    [JOBS_WAITING] = {"{" WAITING "}", {WALK_PENDING, WALK_SCHEDULED}, {WALK_OPEN}},
    [JOBS_RETRYING] = {"{" WAITING "}", {WALK_SCHEDULED, WALK_PENDING}, {WALK_OPEN}},
    [JOBS_FAILED] = {"{" FAILED "}", {WALK_FINISHED}, {WALK_FINISHED}},
    [JOBS_ALL] = {"{running," WAITING "," FAILED ",cancelled,succeeded}",
                  {WALK_RUNNING, WALK_PENDING, WALK_SCHEDULED, WALK_FINISHED},
                  {WALK_OPEN, WALK_FINISHED}},
};

typedef struct {
    Ledger *ledger;
    JobQuery query; /* its search is replaced by what it turns out to name */
    const char *tag;
    bool is_chosen; /* the query's ids, even if there are none, are all that can match */
    Span span;      /* of the finished jobs */
    bool takes_open_jobs;
    JobCursor cursor;
    Instant slice_start;
    Snapshot *scratch;     /* owns the texts of what this transaction found */
    ARRAY(JobRow) matches; /* in order, and at most one more than a page */
    const char *failure;
} Listing;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void require(Listing *listing, Attribute attribute, const char *value)
{
    job_filter_require(&listing->query.filter, attribute, value, &listing->ledger->arena);
    listing->query.search = NULL;
}

static void take_search(Answer *answer, void *context)
{
    Listing *listing = context;
    JobQuery *query = &listing->query;
    Cursor *row = &answer->rows;
    listing->failure = answer->reason;
    if (!cursor_next_row(row))
        return;
    bool is_actor = wire_flag(cursor_take(row));
    Texts by_id = wire_texts(cursor_take(row), &listing->ledger->arena);
    Wire tags = cursor_take(row);
    Texts tagged = wire_texts(tags, &listing->ledger->arena);
    if (query->search && is_actor) {
        require(listing, ATTRIBUTE_ACTOR, query->search);
    } else if (by_id.count > 0) {
        *query = (JobQuery){.state = JOBS_ALL, .ids = by_id};
        listing->is_chosen = true;
    } else if (tags.bytes && tagged.count < MOST_CHOSEN && (tagged.count > 0 || listing->tag)) {
        query->ids = tagged;
        listing->is_chosen = true;
    }
}

/* Such as "error:Timeout". */
static void take_prefix(Listing *listing)
{
    static const Attribute named[] = {ATTRIBUTE_ACTOR, ATTRIBUTE_ERROR, ATTRIBUTE_TAG,
                                      ATTRIBUTE_TENANT};
    for (size_t i = 0; listing->query.search && i < COUNT_OF(named); i++) {
        const char *search = listing->query.search;
        size_t length = strlen(attribute_names[named[i]]);
        if (strncasecmp(search, attribute_names[named[i]], length) == 0 && search[length] == ':')
            require(listing, named[i], search + length + 1 + strspn(search + length + 1, " "));
    }
}

/* An id or a rare tag is found through an index, however old its job is. */
static void resolve_search(Listing *listing)
{
    Ledger *ledger = listing->ledger;
    const JobQuery *query = &listing->query;
    take_prefix(listing);
    EACH (const JobCondition, condition, query->filter)
        if (condition->attribute == ATTRIBUTE_TAG && !query->search)
            listing->tag = job_condition_value(condition);
    const char *text = query->search ? query->search : listing->tag;
    if (!text || !*text)
        return;
    Label digits = job_id_digits(or_empty(query->search), SHORTEST_ID);
    IdRange ids = {.low = HIGHEST_ID, .high = LOWEST_ID};
    if (*digits.text)
        ids = job_id_range(ledger, digits);
    session_queue(ledger,
                  &(Question){.statement = "job_search",
                              .part = PART_NONE,
                              .parameters = {text, ids.low, ids.high,
                                             arena_printf(&ledger->arena, "%d", MOST_CHOSEN),
                                             ledger->settings.schema},
                              .take = take_search,
                              .context = listing});
    ledger_send(ledger);
}

static bool is_sorted(const Listing *listing)
{
    return listing->query.order != JOBS_BY_STATE;
}

static WalkId present_walk(const Listing *listing)
{
    JobState state = job_query_state(&listing->query);
    size_t step = (size_t)listing->cursor.walk % MOST_WALKS;
    if (listing->is_chosen)
        return step == 0 ? WALK_CHOSEN : WALK_NONE;
    return is_sorted(listing) ? STATES[state].ranked[step] : STATES[state].walks[step];
}

static bool is_full(const Listing *listing)
{
    return listing->matches.count > JOBS_PER_PAGE;
}

static int compare_by_falling_rank(const void *a, const void *b)
{
    const JobRow *left = a;
    const JobRow *right = b;
    if (left->rank != right->rank)
        return left->rank > right->rank ? -1 : 1;
    return strcmp(right->id, left->id);
}

/* A job may move between two transactions, and so be met twice. */
static bool is_listed(const Listing *listing, const char *id)
{
    EACH (const JobRow, job, listing->matches)
        if (strcmp(job->id, id) == 0)
            return true;
    return false;
}

static void take_walk(Answer *answer, void *context)
{
    Listing *listing = context;
    listing->failure = answer->reason;
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        Wire rank = cursor_take(row);
        JobRow job = *job_row_add(row, listing->scratch);
        job.rank = wire_take_float(&rank);
        job.walk = listing->cursor.walk;
        if (!is_listed(listing, job.id))
            ARRAY_PUSH(listing->matches, job);
    }
    if (is_sorted(listing) && listing->matches.count > 0)
        qsort(listing->matches.items, listing->matches.count, sizeof(JobRow),
              compare_by_falling_rank);
    listing->matches.count = MIN(listing->matches.count, JOBS_PER_PAGE + 1);
}

static const char *id_list(Ledger *ledger, Texts ids)
{
    Buffer list = {0};
    for (size_t i = 0; i < ids.count; i++) {
        Label digits = job_id_digits(ids.items[i], strlen(LOWEST_ID));
        if (*digits.text)
            buffer_join(&list, ",", digits.text);
    }
    const char *array = arena_printf(&ledger->arena, "{%s}", buffer_text(&list));
    buffer_free(&list);
    return array;
}

/* The cursor, with what it has not set filled in so that it lets every job of the walk through. */
static JobCursor start_of_step(const Listing *listing, WalkId walk)
{
    JobCursor after = listing->cursor;
    bool falls = walk >= WALK_OPEN;
    if (!*after.id.text) {
        after.id = label_printf("%s", falls ? HIGHEST_ID : LOWEST_ID);
        after.rank = INFINITY;
        after.priority = INT32_MAX;
    }
    if (!after.at || walk == WALK_CHOSEN)
        after.at = falls ? listing->span.to : INSTANT_PAST;
    return after;
}

static const char *rank_name(const Listing *listing, WalkId walk)
{
    static const char *const names[][2] = {[JOBS_BY_STATE] = {"", ""},
                                           [JOBS_BY_WAIT] = {"wait", "-wait"},
                                           [JOBS_BY_RUN] = {"run", "-run"}};
    if (!is_sorted(listing) && walk == WALK_FINISHED)
        return "finish";
    return names[listing->query.order][listing->query.shortest_first];
}

/* As walk_parameters.sql lists the parameters. */
static void read_step(Listing *listing, WalkId walk)
{
    static const char *const statements[] = {
        [WALK_RUNNING] = "walk_running",     [WALK_PENDING] = "walk_pending",
        [WALK_SCHEDULED] = "walk_scheduled", [WALK_OPEN] = "walk_open",
        [WALK_CHOSEN] = "walk_chosen",       [WALK_FINISHED] = "walk_finished"};
    Ledger *ledger = listing->ledger;
    const JobQuery *query = &listing->query;
    JobCursor after = start_of_step(listing, walk);
    Question question = {
        .statement = statements[walk],
        .part = PART_NONE,
        .parameters =
            {
                job_where_parameter(ledger, query->filter),
                STATES[job_query_state(query)].statuses,
                query->state == JOBS_RETRYING ? "1" : "0",
                or_empty(query->search),
                or_empty(query->claimed_from),
                rank_name(listing, walk),
                session_instant(ledger, after.now),
                arena_printf(&ledger->arena, "%.17g", after.rank),
                session_instant(ledger, after.at),
                after.id.text,
                or_empty(after.queue),
                arena_printf(&ledger->arena, "%.0f", after.priority),
                id_list(ledger, query->ids),
                session_instant(ledger, listing->slice_start),
            },
        .take = take_walk,
        .context = listing,
    };
    session_queue(ledger, &question);
    ledger_send(ledger);
}

static void take_slice(Answer *answer, void *context)
{
    Listing *listing = context;
    listing->failure = answer->reason;
    Wire start = cursor_next_row(&answer->rows) ? cursor_take(&answer->rows) : (Wire){0};
    if (start.bytes)
        listing->slice_start = MIN(wire_instant(start), listing->cursor.now);
}

static void choose_slice(Listing *listing)
{
    Ledger *ledger = listing->ledger;
    JobCursor *cursor = &listing->cursor;
    cursor->slice_rows = CLAMP(SLICE_GROWTH * cursor->slice_rows, FIRST_SLICE, LARGEST_SLICE);
    session_queue(ledger,
                  &(Question){.statement = "walk_slice",
                              .part = PART_NONE,
                              .parameters = {STATES[job_query_state(&listing->query)].statuses,
                                             session_instant(
                                                 ledger, start_of_step(listing, WALK_FINISHED).at),
                                             session_instant(ledger, listing->span.from),
                                             arena_printf(&ledger->arena, "%d", cursor->slice_rows),
                                             ledger->settings.schema},
                              .take = take_slice,
                              .context = listing});
    ledger_send(ledger);
}

static void walk_on(Listing *listing)
{
    WalkId walk = present_walk(listing);
    JobCursor *cursor = &listing->cursor;
    listing->slice_start = listing->span.from;
    if (walk == WALK_FINISHED)
        choose_slice(listing);
    if (!listing->failure && (walk > WALK_OPEN || listing->takes_open_jobs))
        read_step(listing, walk);
    if (listing->slice_start > listing->span.from) {
        cursor->at = listing->slice_start - 1;
        return;
    }
    cursor->walk++;
    if (!is_sorted(listing))
        *cursor = (JobCursor){.walk = cursor->walk, .now = cursor->now};
}

static bool is_whole(const Listing *listing)
{
    return present_walk(listing) == WALK_NONE || (is_full(listing) && !is_sorted(listing));
}

/* Without a sort or a span, finished jobs are listed however old they are. */
static bool choose_span(Listing *listing, Buffer *error)
{
    const JobQuery *query = &listing->query;
    listing->span = (Span){INSTANT_PAST, INSTANT_FUTURE};
    if (job_query_has_span(query) &&
        !span_resolve(query->span, query->window, listing->cursor.now, &listing->span, error))
        return false;
    listing->takes_open_jobs = listing->span.to >= listing->cursor.now;
    listing->span.to = listing->takes_open_jobs ? INSTANT_FUTURE : listing->span.to - 1;
    return true;
}

static JobCursor cursor_after(Listing *listing, const JobRow *job)
{
    JobCursor cursor = {
        .id = label_printf("%s", job->id), .rank = job->rank, .now = listing->cursor.now};
    if (is_sorted(listing))
        return cursor;
    listing->cursor.walk = cursor.walk = job->walk;
    const Instant times[] = {[WALK_RUNNING] = job->started_at,
                             [WALK_PENDING] = job->scheduled_at,
                             [WALK_SCHEDULED] = job->scheduled_at,
                             [WALK_FINISHED] = job->finished_at};
    cursor.at = times[present_walk(listing)];
    cursor.at = cursor.at == INSTANT_NONE ? INSTANT_FUTURE : cursor.at;
    cursor.queue = job->row.queue;
    cursor.priority = isnan(job->priority) ? 0 : job->priority;
    return cursor;
}

static JobPage make_page(Listing *listing, Buffer *text)
{
    const JobQuery *query = &listing->query;
    JobPage page = {.snapshot = job_snapshot_new(listing->ledger), .next = listing->cursor};
    bool is_finished = is_whole(listing);
    page.is_loading = !is_finished && (query->is_exhaustive || job_query_has_span(query));
    page.has_more = is_finished ? is_full(listing) : !page.is_loading;
    if (page.is_loading || (!is_finished && listing->matches.count == 0))
        page.snapshot->loading = NEEDS(FINISHED);
    if (!is_finished && present_walk(listing) == WALK_FINISHED && listing->cursor.at)
        buffer_printf(text, "The search is unfinished: it has gone back to %s.",
                      instant_to_date(listing->cursor.at).text);
    else if (!is_finished)
        buffer_add(text, "The search is unfinished.");
    else if (page.has_more)
        page.next = cursor_after(listing, &listing->matches.items[JOBS_PER_PAGE - 1]);
    page.next.queue = arena_string(&page.snapshot->arena, page.next.queue);
    /* A sorted page that is still loading keeps one more, to know later that more follow. */
    size_t count = MIN(listing->matches.count, (size_t)JOBS_PER_PAGE + page.is_loading);
    for (size_t i = 0; i < count; i++)
        job_row_copy(&listing->matches.items[i], page.snapshot);
    return page;
}

JobPage ledger_read_jobs(Ledger *ledger, const JobQuery *query, const JobPage *earlier,
                         Buffer *text)
{
    Listing listing = {.ledger = ledger,
                       .query = *query,
                       .scratch = job_snapshot_new(ledger),
                       .cursor = earlier ? earlier->next : query->after,
                       .is_chosen = query->ids.count > 0};
    if (!listing.cursor.now)
        listing.cursor.now = ledger->facts->now;
    if (earlier)
        EACH_ROW (const JobRow, job, earlier->snapshot, TABLE_JOBS)
            ARRAY_PUSH(listing.matches, *job);
    if (listing.is_chosen)
        listing.query = (JobQuery){.state = JOBS_ALL, .ids = query->ids};
    else
        resolve_search(&listing);
    if (!listing.failure)
        listing.failure = why_unreadable(ledger, job_filter_attributes(listing.query.filter));
    bool has_span = !listing.failure && choose_span(&listing, text);
    double until = ledger_server_seconds(ledger) + SEARCH_BUDGET_S;
    while (has_span && !listing.failure && !is_whole(&listing) &&
           ledger_server_seconds(ledger) < until)
        walk_on(&listing);
    JobPage page = {0};
    if (listing.failure)
        fail(text, "cannot read the jobs: %s", listing.failure);
    else if (has_span)
        page = make_page(&listing, text);
    ARRAY_FREE(listing.matches);
    snapshot_release(listing.scratch);
    return page;
}
