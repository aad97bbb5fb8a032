/* Opens and ends a refresh's transaction, and learns what kind of server and schema it is in. */
#include "ledger/session.h"

#include <math.h>
#include <string.h>

#include "base/format.h"

/* BEGIN and COMMIT do no work, so silence there means that the server is gone. */
#define CONTROL_SILENCE_S 4.0

Ledger *ledger_new(const LedgerSettings *settings, int interrupt)
{
    Ledger *ledger = allocate(1, sizeof *ledger);
    ledger->settings = *settings;
    ledger->link.interrupt = interrupt;
    ledger->layout.schema = settings->schema;
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    link_close(&ledger->link);
    ledger_end_rests(ledger);
    buffer_free(&ledger->link.cause);
    arena_free(&ledger->arena);
    free(ledger->password);
    free(ledger);
}

void ledger_set_password(Ledger *ledger, const char *password)
{
    replace_string(&ledger->password, password);
}

Trouble ledger_trouble(const Ledger *ledger)
{
    return ledger->link.trouble;
}

const char *ledger_cause(const Ledger *ledger)
{
    return buffer_text(&ledger->link.cause);
}

/* Returns the probe's result, or NULL. */
static PGresult *open_transaction(Ledger *ledger)
{
    Label timeout_ms = label_printf("%.0f", ledger->settings.timeout_s * 1000);
    Query begin = {.sql = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"};
    Query settings = session_query(ledger, "settings", timeout_ms.text);
    Query savepoint = {.sql = "SAVEPOINT part"};
    Query probe = session_query(ledger, "probe", ledger->settings.schema);
    Query *const queries[] = {&begin, &settings, &savepoint, &probe};
    bool open = link_exchange(&ledger->link, queries, COUNT_OF(queries), CONTROL_SILENCE_S);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (open && PQresultStatus(queries[i]->result) == PGRES_FATAL_ERROR)
            open = link_fail(&ledger->link, TROUBLE_UNREACHABLE,
                             PQresultErrorMessage(queries[i]->result));
        if (queries[i] != &probe || !open)
            PQclear(queries[i]->result);
    }
    return open ? probe.result : NULL;
}

static void refuse_schema(Ledger *ledger, const Facts *facts)
{
    Request request = {.statement = "ledgers", .part = PART_NONE};
    session_run(ledger, &request, 1);
    Buffer others = {0};
    for (Cursor row = {.result = request.query.result}; cursor_next_row(&row);)
        buffer_join(&others, ", ", wire_text(cursor_take(&row), &ledger->arena));
    request_clear(&request);
    const char *message = arena_printf(
        &ledger->arena, "no TaskQ ledger in schema \"%s\" of database \"%s\"; %s%s",
        ledger->settings.schema, facts->source.database,
        others.size ? "use --schema with one that holds a ledger: " : "no schema there holds one",
        buffer_text(&others));
    buffer_free(&others);
    if (!ledger->link.trouble)
        link_fail(&ledger->link, TROUBLE_REFUSED, message);
}

/* A hosted server may withhold this. The probe's own identity then has to do. */
static void read_system_identifier(Ledger *ledger)
{
    Request request = {.statement = "system", .part = PART_NONE};
    session_run(ledger, &request, 1);
    Cursor row = {.result = request.query.result};
    ledger->system_identifier = cursor_next_row(&row) ? wire_integer(cursor_take(&row)) : 0;
    request_clear(&request);
}

/* A standby that is behind shows the fleet as it was, so it is judged as of that instant. */
static void adopt_standby_time(Ledger *ledger, Instant previous_now, Facts *facts)
{
    Request request = {.statement = "standby", .part = PART_NONE};
    session_run(ledger, &request, 1);
    for (Cursor row = {.result = request.query.result}; cursor_next_row(&row);) {
        Instant clock = facts->now;
        Instant replayed = instant_earlier(wire_instant(cursor_take(&row)), clock);
        facts->source.replay_paused = wire_flag(cursor_take(&row));
        bool caught_up = wire_flag(cursor_take(&row));
        Wire timeout = cursor_take(&row);
        /* Until the receiver times out, a silent link cannot be told from an idle primary. */
        bool may_be_cut_off = seconds_between(replayed, clock) < wire_take_float(&timeout);
        if (!caught_up)
            facts->now = MIN(instant_later(replayed, previous_now), clock);
        facts->heard_at = !caught_up || may_be_cut_off ? replayed : clock;
        if (caught_up)
            ledger->caught_up_at = clock;
        facts->source.replay_lag_s =
            seconds_between(instant_later(replayed, ledger->caught_up_at), clock);
    }
    request_clear(&request);
}

static const char *describe_host(const Ledger *ledger, Arena *arena)
{
    const char *host = PQhost(ledger->link.connection);
    const char *port = PQport(ledger->link.connection);
    bool usual_port = !*port || strcmp(port, "5432") == 0;
    host = wire_text((Wire){host, strlen(host)}, arena);
    return usual_port ? host : arena_printf(arena, "%s:%s", host, port);
}

bool ledger_begin(Ledger *ledger, Instant previous_now, Facts *facts, Identity *identity)
{
    Link *link = &ledger->link;
    link->trouble = TROUBLE_NONE;
    bool is_new = !link->connection;
    if (is_new && !link_open(link, ledger->settings.target, ledger->password))
        return false;
    Cursor row = {.result = NULL};
    PGresult *probe = open_transaction(ledger);
    if (!probe)
        return false;
    row.result = probe;
    facts->now = facts->heard_at = wire_instant(cursor_take(&row));
    facts->source.host = describe_host(ledger, &facts->arena);
    facts->source.database = wire_text(cursor_take(&row), &facts->arena);
    facts->source.schema = ledger->settings.schema;
    facts->source.standby = wire_flag(cursor_take(&row));
    bool has_ledger = wire_flag(cursor_take(&row));
    bool may_use_schema = wire_flag(cursor_take(&row));
    ledger->layout.optional_columns = wire_text(cursor_take(&row), &ledger->arena);
    identity->database = (uint64_t)wire_integer(cursor_take(&row));
    ledger->archived_attempt_pages = wire_integer(cursor_take(&row));
    PQclear(probe);

    if (is_new) {
        ledger->caught_up_at = INSTANT_NONE;
        read_system_identifier(ledger);
    }
    if (!has_ledger)
        refuse_schema(ledger, facts);
    else if (!may_use_schema)
        link_fail(link, TROUBLE_REFUSED,
                  arena_printf(&ledger->arena,
                               "permission denied for schema \"%s\"; grant this role USAGE on it",
                               ledger->settings.schema));
    if (facts->source.standby)
        adopt_standby_time(ledger, previous_now, facts);
    facts->source.counts_deferrals = layout_has(&ledger->layout, "jobs.snooze_count");
    identity->database += (uint64_t)ledger->system_identifier;
    identity->columns = (uint64_t)facts->source.counts_deferrals * 2 +
                        layout_has(&ledger->layout, "jobs_archive.snooze_count");
    return !link->trouble;
}

void ledger_end(Ledger *ledger)
{
    /* With another connection, a list of hosts may lead to a better server. */
    if (ledger->link.trouble == TROUBLE_UNREACHABLE || ledger->link.trouble == TROUBLE_REFUSED)
        link_close(&ledger->link);
    if (ledger->link.connection) {
        /* Nothing was written, and unlike a rollback this does not count as a failure in the
         * statistics. */
        Query end = {.sql = "COMMIT"};
        link_exchange(&ledger->link, (Query *const[]){&end}, 1, CONTROL_SILENCE_S);
        PQclear(end.result);
    }
    ledger->layout.optional_columns = NULL;
    arena_free(&ledger->arena);
}
