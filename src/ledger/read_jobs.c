#include "ledger/read_jobs.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/format.h"
#include "ledger/job_row.h"

#define SEARCH_BUDGET_S 0.25
#define WAITING "pending,scheduled"
#define FAILED "failed,crashed,abandoned"

/* More jobs than this with one tag are common enough to be met on a walk. */
enum { MOST_CHOSEN = 2000 };

/* A listing is one walk after another, each along an index. */
typedef enum {
    WALK_NONE,
    WALK_CHOSEN,
    WALK_RUNNING,
    WALK_PENDING,
    WALK_SCHEDULED,
    WALK_FINISHED
} WalkId;

static const struct {
    const char *statement;
    size_t time; /* the member of a JobRow that it goes by */
    bool falls;
} WALKS[] = {
    [WALK_CHOSEN] = {.statement = "walk_chosen",
                     .time = offsetof(JobRow, created_at),
                     .falls = true},
    [WALK_RUNNING] = {.statement = "walk_running", .time = offsetof(JobRow, started_at)},
    [WALK_PENDING] = {.statement = "walk_pending", .time = offsetof(JobRow, scheduled_at)},
    [WALK_SCHEDULED] = {.statement = "walk_scheduled", .time = offsetof(JobRow, scheduled_at)},
    [WALK_FINISHED] = {.statement = "walk_finished",
                       .time = offsetof(JobRow, finished_at),
                       .falls = true},
};

static const struct {
    const char *statuses;
    WalkId walks[5]; /* up to WALK_NONE */
} STATES[JOB_STATE_COUNT] = {
    [JOBS_OPEN_OR_FAILED] = {"{running," WAITING "," FAILED "}",
                             {WALK_RUNNING, WALK_PENDING, WALK_SCHEDULED, WALK_FINISHED}},
    [JOBS_RUNNING] = {"{running}", {WALK_RUNNING}},
    [JOBS_WAITING] = {"{" WAITING "}", {WALK_PENDING, WALK_SCHEDULED}},
    [JOBS_RETRYING] = {"{" WAITING "}", {WALK_SCHEDULED, WALK_PENDING}},
    [JOBS_FAILED] = {"{" FAILED "}", {WALK_FINISHED}},
    [JOBS_ALL] = {"{running," WAITING "," FAILED ",cancelled,succeeded}",
                  {WALK_RUNNING, WALK_PENDING, WALK_SCHEDULED, WALK_FINISHED}},
};

typedef struct {
    Ledger *ledger;
    JobQuery query; /* its search is replaced by what it turns out to name */
    const char *tag;
    bool is_chosen; /* the query's ids, even if there are none, are all that can match */
    Snapshot *page;
    JobCursor cursor;
    bool is_full;
    const char *failure;
} Listing;

static const char *or_empty(const char *text)
{
    return text ? text : "";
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
    if (query->search && is_actor && !query->actor) {
        query->actor = query->search;
        query->search = NULL;
    } else if (by_id.count > 0) {
        *query = (JobQuery){.state = JOBS_ALL, .ids = by_id};
        listing->is_chosen = true;
    } else if (tags.bytes && tagged.count < MOST_CHOSEN && (tagged.count > 0 || listing->tag)) {
        query->ids = tagged;
        listing->is_chosen = true;
    }
}

static bool take_prefix(JobQuery *query, const char *prefix, const char **field)
{
    if (strncasecmp(query->search, prefix, strlen(prefix)) != 0)
        return false;
    *field = query->search + strlen(prefix);
    *field += strspn(*field, " ");
    query->search = NULL;
    return true;
}

static void resolve_search(Listing *listing)
{
    Ledger *ledger = listing->ledger;
    JobQuery *query = &listing->query;
    if (take_prefix(query, "actor:", &query->actor) ||
        take_prefix(query, "error:", &query->error_class))
        return;
    Label digits = job_id_digits(query->search, SHORTEST_ID);
    IdRange ids = {.low = HIGHEST_ID, .high = LOWEST_ID};
    if (*digits.text)
        ids = job_id_range(ledger, digits);
    const char *text = take_prefix(query, "tag:", &listing->tag) ? listing->tag : query->search;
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

static WalkId present_walk(const Listing *listing)
{
    if (listing->is_chosen)
        return listing->cursor.walk == 0 ? WALK_CHOSEN : WALK_NONE;
    return STATES[listing->query.state]
        .walks[(size_t)listing->cursor.walk % COUNT_OF(STATES->walks)];
}

static void pass_job(Listing *listing, const JobRow *job)
{
    Instant at = *(const Instant *)((const char *)job + WALKS[present_walk(listing)].time);
    listing->cursor = (JobCursor){
        .walk = listing->cursor.walk,
        .id = label_printf("%s", job->id),
        .queue = job->row.queue,
        .priority = isnan(job->priority) ? 0 : job->priority,
        .at = at == INSTANT_NONE ? INSTANT_FUTURE : at,
    };
}

static void take_walk(Answer *answer, void *context)
{
    Listing *listing = context;
    bool gave_up = false;
    listing->failure = answer->reason;
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        bool matches = wire_flag(cursor_take(row));
        gave_up = wire_flag(cursor_take(row));
        listing->is_full = matches && listing->page->tables[TABLE_JOBS].rows.count == JOBS_PER_PAGE;
        if (listing->is_full)
            return;
        JobRow passed = {0};
        if (!matches)
            job_row_take(&passed, row, listing->page);
        pass_job(listing, matches ? job_row_add(row, listing->page) : &passed);
    }
    if (!gave_up)
        listing->cursor = (JobCursor){.walk = listing->cursor.walk + 1};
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

/* As job_filter.sql lists the parameters. */
static void walk_on(Listing *listing, WalkId walk)
{
    Ledger *ledger = listing->ledger;
    const JobQuery *query = &listing->query;
    JobCursor after = listing->cursor;
    if (!*after.id.text) {
        after.id = label_printf("%s", WALKS[walk].falls ? HIGHEST_ID : LOWEST_ID);
        after.at = WALKS[walk].falls ? INSTANT_FUTURE : INSTANT_PAST;
        after.priority = INT32_MAX;
    }
    Question question = {
        .statement = WALKS[walk].statement,
        .part = PART_NONE,
        .parameters =
            {
                STATES[query->state].statuses,
                query->state == JOBS_RETRYING ? "1" : "0",
                or_empty(query->queue),
                or_empty(query->actor),
                or_empty(query->worker_id),
                or_empty(listing->tag),
                or_empty(query->error_class),
                or_empty(query->search),
                session_instant(ledger, after.at),
                after.id.text,
                or_empty(after.queue),
                arena_printf(&ledger->arena, "%.0f", after.priority),
                ledger->settings.schema,
                id_list(ledger, query->ids),
            },
        .take = take_walk,
        .context = listing,
    };
    session_queue(ledger, &question);
    ledger_send(ledger);
}

static void explain_short_page(const Listing *listing, Buffer *text)
{
    const JobCursor *cursor = &listing->cursor;
    if (present_walk(listing) == WALK_FINISHED && *cursor->id.text)
        buffer_printf(text, "Searched back to %s so far.", instant_to_date(cursor->at).text);
    else
        buffer_add(text, "Searched only some of the jobs so far.");
}

Snapshot *ledger_read_jobs(Ledger *ledger, const JobQuery *query, JobCursor *next, bool *has_more,
                           Buffer *text)
{
    Listing listing = {.ledger = ledger,
                       .query = *query,
                       .page = job_snapshot_new(ledger),
                       .cursor = query->after,
                       .is_chosen = query->ids.count > 0};
    if (listing.is_chosen)
        listing.query = (JobQuery){.state = JOBS_ALL, .ids = query->ids};
    else if (query->search && *query->search)
        resolve_search(&listing);
    double until = ledger_server_seconds(ledger) + SEARCH_BUDGET_S;
    while (!listing.failure && !listing.is_full && present_walk(&listing) &&
           ledger_server_seconds(ledger) < until)
        walk_on(&listing, present_walk(&listing));
    if (listing.failure) {
        fail(text, "cannot read the jobs: %s", listing.failure);
        snapshot_release(listing.page);
        return NULL;
    }
    *next = listing.cursor;
    next->queue = arena_string(&listing.page->arena, next->queue);
    *has_more = present_walk(&listing) != WALK_NONE;
    if (*has_more && !listing.is_full)
        explain_short_page(&listing, text);
    return listing.page;
}
