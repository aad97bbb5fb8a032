/* Opens and ends a refresh's transaction, and learns what kind of server and schema it is in. */
#include "ledger/session.h"

#include <math.h>
#include <string.h>

#include "base/format.h"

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

double ledger_server_seconds(const Ledger *ledger)
{
    return monotonic_seconds() - ledger->link.waited_s;
}

/* What the first statements of a transaction find out. */
typedef struct {
    Ledger *ledger;
    Instant previous_now;
    Facts *facts;
    Identity *identity;
    double sent_at;
    bool has_ledger;
    bool may_use_schema;
} Opening;

static void ask(Opening *opening, const char *statement, void (*take)(Answer *, void *),
                const char *parameter)
{
    session_queue(opening->ledger, &(Question){.statement = statement,
                                               .part = PART_NONE,
                                               .parameters = {parameter},
                                               .take = take,
                                               .context = opening});
}

static void refuse_schema(Answer *answer, void *context)
{
    const Opening *opening = context;
    Ledger *ledger = opening->ledger;
    Buffer others = {0};
    while (cursor_next_row(&answer->rows))
        buffer_join(&others, ", ", wire_text(cursor_take(&answer->rows), &ledger->arena));
    const char *message = arena_printf(
        &ledger->arena, "no TaskQ ledger in schema \"%s\" of database \"%s\"; %s%s",
        ledger->settings.schema, opening->facts->source.database,
        others.size ? "use --schema with one that holds a ledger: " : "no schema there holds one",
        buffer_text(&others));
    buffer_free(&others);
    if (!ledger->link.trouble)
        link_fail(&ledger->link, TROUBLE_REFUSED, message);
}

/* A hosted server may withhold this. The probe's own identity then has to do. */
static void take_system_identifier(Answer *answer, void *context)
{
    const Opening *opening = context;
    Cursor *row = &answer->rows;
    opening->ledger->system_identifier = cursor_next_row(row) ? wire_integer(cursor_take(row)) : 0;
}

/* A standby that is behind shows the fleet as it was, so it is judged as of that instant. */
static void adopt_standby_time(Answer *answer, void *context)
{
    const Opening *opening = context;
    Ledger *ledger = opening->ledger;
    Facts *facts = opening->facts;
    Cursor *row = &answer->rows;
    if (!cursor_next_row(row))
        return;
    Instant clock = facts->now;
    Instant replayed = instant_earlier(wire_instant(cursor_take(row)), clock);
    facts->source.replay_paused = wire_flag(cursor_take(row));
    bool caught_up = wire_flag(cursor_take(row));
    Wire timeout = cursor_take(row);
    /* Until the receiver times out, a silent link cannot be told from an idle primary. */
    bool may_be_cut_off = seconds_between(replayed, clock) < wire_take_float(&timeout);
    if (!caught_up)
        facts->now = MIN(instant_later(replayed, opening->previous_now), clock);
    facts->heard_at = !caught_up || may_be_cut_off ? replayed : clock;
    if (caught_up)
        ledger->caught_up_at = clock;
    facts->source.replay_lag_s =
        seconds_between(instant_later(replayed, ledger->caught_up_at), clock);
}

static const char *describe_host(const Ledger *ledger, Arena *arena)
{
    const char *host = PQhost(ledger->link.connection);
    const char *port = PQport(ledger->link.connection);
    bool usual_port = !*port || strcmp(port, "5432") == 0;
    host = wire_text((Wire){host, strlen(host)}, arena);
    return usual_port ? host : arena_printf(arena, "%s:%s", host, port);
}

static void take_probe(Answer *answer, void *context)
{
    Opening *opening = context;
    Ledger *ledger = opening->ledger;
    Facts *facts = opening->facts;
    Cursor *row = &answer->rows;
    if (!cursor_next_row(row)) {
        if (!ledger->link.trouble)
            link_fail(&ledger->link, TROUBLE_UNREACHABLE, answer->reason);
        return;
    }
    facts->now = facts->heard_at = wire_instant(cursor_take(row));
    facts->source.host = describe_host(ledger, &facts->arena);
    facts->source.database = wire_text(cursor_take(row), &facts->arena);
    facts->source.schema = ledger->settings.schema;
    facts->source.standby = wire_flag(cursor_take(row));
    opening->has_ledger = wire_flag(cursor_take(row));
    opening->may_use_schema = wire_flag(cursor_take(row));
    ledger->layout.readable = wire_text(cursor_take(row), &ledger->arena);
    ledger->layout.withheld = wire_text(cursor_take(row), &ledger->arena);
    opening->identity->database = (uint64_t)wire_integer(cursor_take(row));
    ledger->archived_attempt_pages = wire_integer(cursor_take(row));
    double served_s = (double)wire_interval(cursor_take(row)) / SECOND;
    ledger->link.round_trip_s = MAX(monotonic_seconds() - opening->sent_at - served_s, 0);
    ledger->link.waited_s += ledger->link.round_trip_s;
}

static bool column_exists(const Layout *layout, const char *name)
{
    return layout_has(layout, name) || layout_withholds(layout, name);
}

static void probe(Opening *opening, bool is_new)
{
    Ledger *ledger = opening->ledger;
    ledger->link.round_trip_s = 0;
    opening->sent_at = monotonic_seconds();
    ask(opening, "probe", take_probe, ledger->settings.schema);
    if (ledger->was_standby)
        ask(opening, "standby", adopt_standby_time, NULL);
    if (is_new) {
        ledger->caught_up_at = INSTANT_NONE;
        ask(opening, "system", take_system_identifier, NULL);
    }
    ledger_send(ledger);
    if (ledger->link.trouble)
        return;
    if (opening->facts->source.standby && !ledger->was_standby)
        ask(opening, "standby", adopt_standby_time, NULL);
    ledger->was_standby = opening->facts->source.standby;
    if (!opening->has_ledger)
        ask(opening, "ledgers", refuse_schema, NULL);
    else if (!opening->may_use_schema)
        link_fail(&ledger->link, TROUBLE_REFUSED,
                  arena_printf(&ledger->arena,
                               "permission denied for schema \"%s\"; grant this role USAGE on it",
                               ledger->settings.schema));
    ledger_send(ledger);
}

bool ledger_begin(Ledger *ledger, Instant previous_now, Facts *facts, Identity *identity)
{
    Link *link = &ledger->link;
    link->trouble = TROUBLE_NONE;
    bool is_new = !link->connection;
    if (is_new && !link_open(link, ledger->settings.target, ledger->password))
        return false;
    probe(
        &(Opening){
            .ledger = ledger, .previous_now = previous_now, .facts = facts, .identity = identity},
        is_new);
    facts->source.counts_deferrals = layout_has(&ledger->layout, "jobs.snooze_count");
    identity->database += (uint64_t)ledger->system_identifier;
    identity->columns = (uint64_t)column_exists(&ledger->layout, "jobs.snooze_count") * 2 +
                        column_exists(&ledger->layout, "jobs_archive.snooze_count");
    return !link->trouble;
}

void ledger_send(Ledger *ledger)
{
    session_send(ledger, false);
}

void ledger_end(Ledger *ledger)
{
    /* With another connection, a list of hosts may lead to a better server. */
    if (ledger->link.trouble == TROUBLE_UNREACHABLE || ledger->link.trouble == TROUBLE_REFUSED)
        link_close(&ledger->link);
    session_send(ledger, true);
    ledger->in_transaction = false;
    ledger->layout = (Layout){.schema = ledger->settings.schema};
    buffer_free(&ledger->withheld);
    arena_free(&ledger->arena);
}
