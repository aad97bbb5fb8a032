/* Opens and ends a refresh's transaction, and learns what kind of server and schema it is in. */
#include "ledger/session.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/locks.h"
#include "ledger/read_last_fires.h"

/* For so long, one ledger's failure to connect stands for all that share the link. */
#define SHARED_FAILURE_S 2.0

enum { SCHEMAS_SUGGESTED = 20 };

Ledger *ledger_new(const LedgerSettings *settings, int interrupt)
{
    Ledger *ledger = allocate(1, sizeof *ledger);
    ledger->settings = *settings;
    ledger->interrupt = interrupt;
    ledger->link = settings->shared_link ? settings->shared_link : link_new();
    ledger->layout.schema = settings->schema;
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    if (!ledger->settings.shared_link)
        link_free(ledger->link);
    ledger_end_backoffs(ledger);
    last_fires_free(ledger->last_fires);
    arena_free(&ledger->arena);
    free(ledger);
}

void ledger_set_schema(Ledger *ledger, const char *schema)
{
    ledger->settings.schema = ledger->layout.schema = schema;
}

void ledger_set_password(Ledger *ledger, const char *password)
{
    replace_string(&ledger->link->password, password);
    ledger->link->failed_for = NULL;
}

bool ledger_has_password(const Ledger *ledger)
{
    return ledger->link->password != NULL;
}

bool ledger_is_cut_off(Ledger *ledger)
{
    link_check(ledger->link);
    return !ledger->link->connection && ledger->link->trouble == TROUBLE_UNREACHABLE;
}

double ledger_server_seconds(const Ledger *ledger)
{
    return monotonic_seconds() - ledger->link->waited_s;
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
    for (int i = 0; i < SCHEMAS_SUGGESTED && cursor_next_row(&answer->rows); i++)
        buffer_join(&others, ", ", wire_text(cursor_take(&answer->rows), &ledger->arena));
    const char *message = arena_printf(
        &ledger->arena, "no TaskQ ledger in schema \"%s\" of database \"%s\"; %s%s",
        ledger->settings.schema, opening->facts->source.database,
        others.size ? "use --schema with one that holds a ledger: " : "no schema there holds one",
        buffer_text(&others));
    buffer_free(&others);
    if (!ledger->link->trouble)
        link_fail(ledger->link, TROUBLE_NO_LEDGER, message);
}

/* A hosted server may withhold this. The probe's own identity then has to do. */
static void take_system_identifier(Answer *answer, void *context)
{
    const Opening *opening = context;
    Cursor *row = &answer->rows;
    opening->ledger->link->system_identifier =
        cursor_next_row(row) ? wire_integer(cursor_take(row)) : 0;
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
    const char *host = PQhost(ledger->link->connection);
    const char *port = PQport(ledger->link->connection);
    bool usual_port = !*port || strcmp(port, "5432") == 0;
    host = wire_text((Wire){host, strlen(host)}, arena);
    if (strchr(host, ':'))
        host = arena_printf(arena, "[%s]", host);
    return usual_port ? host : arena_printf(arena, "%s:%s", host, port);
}

static void take_probe(Answer *answer, void *context)
{
    Opening *opening = context;
    Ledger *ledger = opening->ledger;
    Facts *facts = opening->facts;
    Cursor *row = &answer->rows;
    if (!cursor_next_row(row)) {
        if (!ledger->link->trouble)
            link_fail(ledger->link, TROUBLE_UNREACHABLE, answer->reason);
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
    ledger->link->round_trip_s = MAX(monotonic_seconds() - opening->sent_at - served_s, 0);
    ledger->link->waited_s += ledger->link->round_trip_s;
}

static bool column_exists(const Layout *layout, const char *name)
{
    return layout_has(layout, name) || layout_withholds(layout, name);
}

static void probe(Opening *opening, bool is_new)
{
    Ledger *ledger = opening->ledger;
    ledger->link->round_trip_s = 0;
    opening->sent_at = monotonic_seconds();
    ask(opening, "probe", take_probe, ledger->settings.schema);
    if (ledger->was_standby)
        ask(opening, "standby", adopt_standby_time, NULL);
    if (is_new) {
        ledger->caught_up_at = INSTANT_NONE;
        ask(opening, "system", take_system_identifier, NULL);
    }
    ledger_send(ledger);
    if (ledger->link->trouble)
        return;
    if (opening->facts->source.standby && !ledger->was_standby)
        ask(opening, "standby", adopt_standby_time, NULL);
    ledger->was_standby = opening->facts->source.standby;
    if (!opening->has_ledger)
        ask(opening, "ledgers", refuse_schema, NULL);
    else if (!opening->may_use_schema)
        link_fail(ledger->link, TROUBLE_REFUSED,
                  arena_printf(&ledger->arena,
                               "permission denied for schema \"%s\"; grant this role USAGE on it",
                               ledger->settings.schema));
    ledger_send(ledger);
}

static bool connect_if_closed(Ledger *ledger)
{
    Link *link = ledger->link;
    link->interrupt = ledger->interrupt;
    if (link->failed_for && link->failed_for != ledger &&
        monotonic_seconds() < link->failed_at + SHARED_FAILURE_S)
        return false;
    link->trouble = TROUBLE_NONE;
    link->failed_for = NULL;
    if (link->connection || link_open(link, ledger->settings.target))
        return true;
    link->failed_at = monotonic_seconds();
    link->failed_for = ledger;
    return false;
}

typedef struct {
    Ledger *ledger;
    const char *pattern;
    Arena *arena;
    Texts found;
} SchemaSearch;

static void take_schemas(Answer *answer, void *context)
{
    SchemaSearch *search = context;
    Ledger *ledger = search->ledger;
    size_t rows = (size_t)PQntuples(answer->rows.result);
    const char **names = arena_allocate(search->arena, (rows + 1) * sizeof *names);
    search->found.items = names;
    while (cursor_next_row(&answer->rows)) {
        const char *name = wire_text(cursor_take(&answer->rows), search->arena);
        if (schema_name_is_valid(name) && text_matches(search->pattern, name))
            names[search->found.count++] = name;
    }
    if (answer->failure && !ledger->link->trouble)
        link_fail(ledger->link, TROUBLE_UNREACHABLE, answer->reason);
    else if (search->found.count == 0 && !ledger->link->trouble)
        link_fail(ledger->link, TROUBLE_REFUSED,
                  arena_printf(&ledger->arena, "no schema that matches \"%s\" holds a TaskQ ledger",
                               search->pattern));
}

static void forget_transaction(Ledger *ledger)
{
    ledger->in_transaction = false;
    ledger->locks_met = 0;
    memset(ledger->is_locked, 0, sizeof ledger->is_locked);
    ledger->facts = NULL;
    ledger->layout = (Layout){.schema = ledger->settings.schema};
    buffer_free(&ledger->withheld);
    arena_free(&ledger->arena);
}

Texts ledger_find_schemas(Ledger *ledger, const char *pattern, Arena *arena)
{
    SchemaSearch search = {.ledger = ledger, .pattern = pattern, .arena = arena};
    bool is_new = !ledger->link->connection;
    if (!connect_if_closed(ledger))
        return search.found;
    session_queue(ledger, &(Question){.statement = "ledgers",
                                      .part = PART_NONE,
                                      .take = take_schemas,
                                      .context = &search});
    Opening opening = {.ledger = ledger};
    if (is_new)
        ask(&opening, "system", take_system_identifier, NULL);
    session_send(ledger, true);
    forget_transaction(ledger);
    return search.found;
}

/* Clones of a database share its identity, and no role may be shown what only another may read. */
static uint64_t hash_access(const Ledger *ledger, const Identity *identity)
{
    const PGconn *connection = ledger->link->connection;
    const char *texts[] = {PQhost(connection), PQport(connection),      PQdb(connection),
                           PQuser(connection), ledger->settings.schema, ledger->layout.readable};
    uint64_t hash = identity->database + identity->columns;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i])
            hash = hash_bytes(hash, texts[i], strlen(texts[i]) + 1);
    return hash;
}

bool ledger_begin(Ledger *ledger, Instant previous_now, Facts *facts, Identity *identity)
{
    Link *link = ledger->link;
    bool is_new = !link->connection;
    ledger->facts = facts;
    ledger->facts_s = 0;
    if (!connect_if_closed(ledger))
        return false;
    probe(
        &(Opening){
            .ledger = ledger, .previous_now = previous_now, .facts = facts, .identity = identity},
        is_new);
    facts->source.is_old_release = layout_has(&ledger->layout, "release.old");
    facts->source.counts_deferrals = layout_has(&ledger->layout, "jobs.snooze_count");
    identity->database += (uint64_t)link->system_identifier;
    identity->columns = (uint64_t)column_exists(&ledger->layout, "jobs.snooze_count") * 2 +
                        column_exists(&ledger->layout, "jobs_archive.snooze_count");
    identity->access = hash_access(ledger, identity);
    return !link->trouble;
}

static void note_missing_grants(const Ledger *ledger)
{
    Buffer names = {0};
    for (const char *name = buffer_text(&ledger->withheld); *(name += strspn(name, " "));) {
        int length = (int)strcspn(name, " ");
        buffer_printf(&names, "%s%.*s", names.size ? ", " : "", length, name);
        name += length;
    }
    ledger->facts->source.missing_grants = arena_string(&ledger->facts->arena, names.bytes);
    buffer_free(&names);
}

void ledger_end(Ledger *ledger)
{
    Trouble trouble = ledger->link->trouble;
    /* With another connection, a list of hosts may lead to a better server. */
    if (trouble == TROUBLE_UNREACHABLE ||
        (trouble_is_refusal(trouble) && !ledger->settings.shared_link))
        link_close(ledger->link);
    if (ledger->locks_met && ledger->link->connection)
        locks_name_holder(ledger);
    locks_check_rewrites(ledger);
    session_send(ledger, true);
    note_missing_grants(ledger);
    forget_transaction(ledger);
}
