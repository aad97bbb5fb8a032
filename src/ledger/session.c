#include "ledger/session.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"

#define QUERY_CANCELED "57014"
#define LOCK_NOT_AVAILABLE "55P03"

/* So that statements which always time out keep the server busy a fifth of the time at most. */
enum { REST_TIMEOUTS = 4 };

bool cursor_next_row(Cursor *cursor)
{
    cursor->row += cursor->column > 0;
    cursor->column = 0;
    return cursor->row < PQntuples(cursor->result);
}

Wire cursor_take(Cursor *cursor)
{
    int column = cursor->column++;
    if (PQgetisnull(cursor->result, cursor->row, column))
        return (Wire){0};
    return (Wire){PQgetvalue(cursor->result, cursor->row, column),
                  (size_t)PQgetlength(cursor->result, cursor->row, column)};
}

const char *session_instant(Ledger *ledger, Instant instant)
{
    return arena_string(&ledger->arena, instant_to_iso(instant).text);
}

const char *session_instants(Ledger *ledger, const Instant *instants, size_t count)
{
    Buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_join(&list, ",", instant_to_iso(instants[i]).text);
    const char *array = arena_printf(&ledger->arena, "{%s}", buffer_text(&list));
    buffer_free(&list);
    return array;
}

Query session_query(Ledger *ledger, const char *statement, const char *parameter)
{
    Buffer sql = {0};
    buffer_printf(&sql, "/* taskq-top %s */ ", statement);
    statement_expand(&sql, statement, &ledger->layout);
    Query query = {.sql = arena_string(&ledger->arena, sql.bytes), .parameters = {parameter}};
    buffer_free(&sql);
    return query;
}

void request_clear(Request *request)
{
    PQclear(request->query.result);
    request->query.result = NULL;
}

/* Resting parts try again one at a time, each with a whole rest before it. */
static void start_rest(Ledger *ledger, const Request *request)
{
    double timeout_s = ledger->settings.timeout_s;
    double from = monotonic_seconds();
    for (Part part = 0; part < PART_COUNT; part++)
        if (part != request->part && ledger->rests[part].reason)
            from = MAX(from, ledger->rests[part].until + timeout_s);
    Rest *rest = &ledger->rests[request->part];
    rest->until = from + REST_TIMEOUTS * timeout_s;
    rest->statement = request->statement;
    replace_string(&rest->reason, request->reason);
    ledger->timed_out_s += timeout_s;
}

/* One statement that is quick again suggests that the others are too. */
static void note_success(Ledger *ledger, const Request *request)
{
    if (request->part != PART_NONE &&
        text_equal(ledger->rests[request->part].statement, request->statement))
        ledger_end_rests(ledger);
}

static void note_failure(Ledger *ledger, Request *request)
{
    const PGresult *result = request->query.result;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    message = message ? message : PQresultErrorMessage(result);
    request->reason = text_keep(&ledger->arena, message, strlen(message));
    request->failure = FAILURE_ERROR;
    if (text_equal(state, LOCK_NOT_AVAILABLE)) {
        request->failure = FAILURE_LOCK;
        request->reason = arena_printf(&ledger->arena, "blocked by a lock (%s)", request->reason);
    } else if (text_equal(state, QUERY_CANCELED)) {
        request->failure = FAILURE_TIMEOUT;
        if (request->part != PART_NONE)
            start_rest(ledger, request);
    }
    request_clear(request);
}

static bool is_pending(const Request *request)
{
    return !request->failure && !request->query.result;
}

/* Returns whether one failed, which leaves the transaction to be rolled back to its savepoint. */
static bool run_pending(Ledger *ledger, Request *requests, size_t count, bool after_failure)
{
    Query rollback = {.sql = "ROLLBACK TO SAVEPOINT part"};
    Query **queries = allocate(count + 1, sizeof(Query *));
    size_t sent = 0;
    if (after_failure)
        queries[sent++] = &rollback;
    for (size_t i = 0; i < count; i++)
        if (is_pending(&requests[i]))
            queries[sent++] = &requests[i].query;
    bool alive =
        sent > 0 && link_exchange(&ledger->link, queries, sent, ledger->settings.timeout_s + 1);
    free(queries);
    if (alive && after_failure && PQresultStatus(rollback.result) != PGRES_COMMAND_OK)
        alive =
            link_fail(&ledger->link, TROUBLE_UNREACHABLE, PQresultErrorMessage(rollback.result));
    PQclear(rollback.result);

    for (size_t i = 0; alive && i < count; i++) {
        Request *request = &requests[i];
        if (!request->query.result)
            continue;
        if (PQresultStatus(request->query.result) == PGRES_TUPLES_OK) {
            note_success(ledger, request);
            continue;
        }
        note_failure(ledger, request);
        /* Nearly everything reads the jobs, so each statement would only queue behind the lock. */
        if (request->failure == FAILURE_LOCK && request->part == PART_WAITING)
            return link_fail(&ledger->link, TROUBLE_BLOCKED,
                             "blocked by a lock on the jobs table, perhaps a migration's");
        return true;
    }
    return false;
}

void session_run(Ledger *ledger, Request *requests, size_t count)
{
    for (Request *request = requests; request < requests + count; request++) {
        request->query.sql = session_query(ledger, request->statement, NULL).sql;
        if (request->part != PART_NONE &&
            monotonic_seconds() < ledger->rests[request->part].until) {
            request->failure = FAILURE_ERROR;
            request->reason = arena_string(&ledger->arena, ledger->rests[request->part].reason);
        }
    }
    bool failed = false;
    while (!ledger->link.trouble && (failed = run_pending(ledger, requests, count, failed)))
        continue;
    for (size_t i = 0; ledger->link.trouble && i < count; i++) {
        request_clear(&requests[i]);
        requests[i].failure = FAILURE_ERROR;
        requests[i].reason = arena_string(&ledger->arena, ledger_cause(ledger));
    }
}

double ledger_take_timed_out_seconds(Ledger *ledger)
{
    double seconds = ledger->timed_out_s;
    ledger->timed_out_s = 0;
    return seconds;
}

void ledger_end_rests(Ledger *ledger)
{
    for (Part part = 0; part < PART_COUNT; part++) {
        free(ledger->rests[part].reason);
        ledger->rests[part] = (Rest){0};
    }
}
