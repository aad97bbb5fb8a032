#include "ledger/session.h"

#include <string.h>

#include "base/embedded.h"
#include "base/format.h"
#include "base/text.h"

#define QUERY_CANCELED "57014"
#define LOCK_NOT_AVAILABLE "55P03"

/* This keeps the snapshot but gives up the tables' locks, so that a migration, and the writers
 * that queue behind it, wait for one statement of ours at most. */
#define BACK_TO_SAVEPOINT "ROLLBACK TO SAVEPOINT part"

/* Within a transaction, control statements do no work, so silence means that the server is gone. */
#define CONTROL_SILENCE_S 4.0

/* So that statements which always time out keep the server busy a fifth of the time at most. */
enum { BACKOFF_TIMEOUTS = 4 };

Trouble ledger_trouble(const Ledger *ledger)
{
    return ledger->link->trouble;
}

const char *ledger_cause(const Ledger *ledger)
{
    return buffer_text(&ledger->link->cause);
}

const char *session_texts(Ledger *ledger, Texts texts)
{
    Buffer list = {0};
    EACH (const char *const, text, texts) {
        buffer_join(&list, ",", "\"");
        for (const char *at = *text; *at; at++)
            buffer_printf(&list, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        buffer_add(&list, "\"");
    }
    const char *array = arena_printf(&ledger->arena, "{%s}", buffer_text(&list));
    buffer_free(&list);
    return array;
}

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

static void fail_answer(Ledger *ledger, Answer *answer, Failure failure, const char *reason)
{
    answer->failure = failure;
    answer->reason = text_keep(&ledger->arena, reason, strlen(reason));
}

/* Returns NULL, and fails the answer, if the statement cannot run. */
static const char *prepare(Ledger *ledger, const char *name, Answer *answer)
{
    Statement statement = {.withheld = ledger->withheld};
    buffer_printf(&statement.sql, "/* taskq-top %s */ ", name);
    statement_expand(&statement, embedded_text(name, ".sql"), &ledger->layout);
    ledger->withheld = statement.withheld;
    statement.withheld = (Buffer){0};
    const char *sql = NULL;
    if (statement.obstacle.size)
        fail_answer(ledger, answer, FAILURE_ERROR, statement.obstacle.bytes);
    else
        sql = arena_string(&ledger->arena, statement.sql.bytes);
    statement_free(&statement);
    return sql;
}

void session_queue(Ledger *ledger, const Question *question)
{
    Queued queued = {.question = *question};
    if (question->part != PART_NONE && monotonic_seconds() < ledger->backoffs[question->part].until)
        fail_answer(ledger, &queued.answer, FAILURE_ERROR, ledger->backoffs[question->part].reason);
    else
        queued.sql = prepare(ledger, question->statement, &queued.answer);
    ARRAY_PUSH(ledger->queued, queued);
}

/* Resting parts try again one at a time, each with a whole rest before it. */
static void start_backoff(Ledger *ledger, const Question *question, const char *reason)
{
    double timeout_s = ledger->settings.timeout_s;
    double from = monotonic_seconds();
    for (Part part = 0; part < PART_COUNT; part++)
        if (part != question->part && ledger->backoffs[part].reason)
            from = MAX(from, ledger->backoffs[part].until + timeout_s);
    Backoff *rest = &ledger->backoffs[question->part];
    rest->until = from + BACKOFF_TIMEOUTS * timeout_s;
    rest->statement = question->statement;
    replace_string(&rest->reason, reason);
    ledger->timed_out_s += timeout_s;
}

static void note_failure(Ledger *ledger, Queued *queued, const PGresult *result)
{
    Answer *answer = &queued->answer;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    fail_answer(ledger, answer, FAILURE_ERROR, message ? message : PQresultErrorMessage(result));
    if (text_equal(state, LOCK_NOT_AVAILABLE)) {
        answer->failure = FAILURE_LOCK;
        answer->reason = arena_printf(&ledger->arena, "blocked by a lock (%s)", answer->reason);
        ledger->locks_met++;
        ledger->is_locked[queued->question.part] = true;
        /* Nearly everything reads the jobs, so each statement would only queue behind the lock. */
        if (queued->question.part == PART_WAITING)
            link_fail(ledger->link, TROUBLE_BLOCKED,
                      "blocked by a lock on the jobs table, perhaps a migration's");
    } else if (strstr(answer->reason, "row-level security")) {
        answer->reason = arena_printf(&ledger->arena, "%s; a role with BYPASSRLS sees every row",
                                      answer->reason);
    } else if (text_equal(state, QUERY_CANCELED)) {
        answer->failure = FAILURE_TIMEOUT;
        if (queued->question.part != PART_NONE)
            start_backoff(ledger, &queued->question, answer->reason);
    }
}

/* The queries of one round trip, and for each the question that it serves, or NULL. */
typedef struct {
    ARRAY(Query) queries;
    ARRAY(Queued *) owners;
} Trip;

static void add_control(Trip *trip, const char *sql, const char *parameter)
{
    ARRAY_PUSH(trip->queries,
               (Query){.sql = sql, .parameters = {parameter}, .silence_s = CONTROL_SILENCE_S});
    ARRAY_PUSH(trip->owners, NULL);
}

static void add_question(Trip *trip, Queued *queued, double silence_s)
{
    Query query = {.sql = queued->sql, .silence_s = silence_s};
    memcpy(query.parameters, queued->question.parameters, sizeof query.parameters);
    ARRAY_PUSH(trip->queries, query);
    ARRAY_PUSH(trip->owners, queued);
}

static Trip plan_trip(Ledger *ledger, Batch *batch, bool after_failure, bool is_last)
{
    Trip trip = {0};
    double silence_s = ledger->settings.timeout_s + 1;
    if (!ledger->in_transaction) {
        add_control(&trip, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NULL);
        /* A pooler holds the first statement back until it has a free connection. */
        ARRAY_LAST(trip.queries)->silence_s = MAX(silence_s, CONTROL_SILENCE_S);
        add_control(&trip, prepare(ledger, "settings", &(Answer){0}),
                    arena_printf(&ledger->arena, "%.0f", ledger->settings.timeout_s * 1000));
        add_control(&trip, "SAVEPOINT part", NULL);
        silence_s = CONTROL_SILENCE_S;
    }
    if (after_failure)
        add_control(&trip, BACK_TO_SAVEPOINT, NULL);
    bool holds_locks = false;
    EACH (Queued, queued, *batch) {
        if (queued->answer.failure || queued->result || ledger->link->trouble)
            continue;
        if (holds_locks)
            add_control(&trip, BACK_TO_SAVEPOINT, NULL);
        add_question(&trip, queued, silence_s);
        holds_locks = ledger->in_transaction;
    }
    /* Nothing was written, and unlike a rollback this does not count as a failure in the
     * statistics. */
    if (is_last)
        add_control(&trip, "COMMIT", NULL);
    else if (holds_locks)
        add_control(&trip, BACK_TO_SAVEPOINT, NULL);
    return trip;
}

/* Takes the query's result. Returns whether it was a failure that the transaction can outlive. */
static bool settle(Ledger *ledger, const Query *query, Queued *owner)
{
    bool failed = query->result && PQresultStatus(query->result) == PGRES_FATAL_ERROR;
    if (owner && query->result && !failed) {
        owner->result = query->result;
        owner->answer = (Answer){.rows.result = query->result, .seconds = query->seconds};
        /* One statement that is quick again suggests that the others are too. */
        if (owner->question.part != PART_NONE &&
            text_equal(ledger->backoffs[owner->question.part].statement, owner->question.statement))
            ledger_end_backoffs(ledger);
        return false;
    }
    if (failed && owner && ledger->link->connection) {
        note_failure(ledger, owner, query->result);
    } else if (failed && ledger->link->connection) {
        link_fail(ledger->link, TROUBLE_UNREACHABLE, PQresultErrorMessage(query->result));
        link_close(ledger->link);
    }
    PQclear(query->result);
    return failed;
}

void session_send(Ledger *ledger, bool is_last)
{
    Batch batch = ledger->queued;
    ledger->queued = (Batch){0};
    bool failed = false;
    while (ledger->link->connection) {
        Trip trip = plan_trip(ledger, &batch, failed, is_last);
        if (trip.queries.count > 0)
            link_exchange(ledger->link, trip.queries.items, trip.queries.count);
        ledger->in_transaction = true;
        failed = false;
        for (size_t i = 0; i < trip.queries.count; i++)
            failed |= settle(ledger, &trip.queries.items[i], trip.owners.items[i]);
        ARRAY_FREE(trip.queries);
        ARRAY_FREE(trip.owners);
        if (!failed)
            break;
    }
    EACH (Queued, queued, batch) {
        if (ledger->link->trouble) {
            queued->answer = (Answer){0};
            fail_answer(ledger, &queued->answer, FAILURE_ERROR, ledger_cause(ledger));
        }
        queued->question.take(&queued->answer, queued->question.context);
        PQclear(queued->result);
    }
    ARRAY_FREE(batch);
}

double ledger_take_timed_out_seconds(Ledger *ledger)
{
    double seconds = ledger->timed_out_s;
    ledger->timed_out_s = 0;
    return seconds;
}

double ledger_facts_seconds(const Ledger *ledger)
{
    return ledger->facts_s;
}

void ledger_end_backoffs(Ledger *ledger)
{
    for (Part part = 0; part < PART_COUNT; part++) {
        free(ledger->backoffs[part].reason);
        ledger->backoffs[part] = (Backoff){0};
    }
}
