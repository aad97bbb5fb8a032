#include "ledger/link.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

Link *link_new(void)
{
    return allocate(1, sizeof(Link));
}

void link_free(Link *link)
{
    link_close(link);
    buffer_free(&link->cause);
    free(link->password);
    free(link);
}

bool link_fail(Link *link, Trouble trouble, const char *message)
{
    Buffer line = {0};
    while (*(message += strspn(message, " \t\n"))) {
        size_t length = strcspn(message, " \t\n");
        buffer_add(&line, line.size ? " " : "");
        text_repair(&line, message, length);
        message += length;
    }
    buffer_free(&link->cause);
    link->cause = line;
    link->trouble = trouble;
    return false;
}

void link_close(Link *link)
{
    PQfinish(link->connection);
    link->connection = NULL;
}

static bool has_any(const char *message, const char *const *signs)
{
    while (*signs && !strstr(message, *signs))
        signs++;
    return *signs != NULL;
}

/* libpq gives no code for a failed connection. Words that we do not know mean "try again". */
static const char *const REFUSALS[] = {
    "authentication failed",
    "does not exist",
    "pg_hba.conf",
    "permission denied for",
    "no such database",
    "not permitted to log in",
    "no such user",
    "invalid ",
    "definition of service",
    "service file",
    "could not match",
    "no password supplied",
    NULL,
};
/* Not a handshake that was cut short, which is how a server that is going down looks. */
static const char *const TLS_FAILURES[] = {
    "certificate", "private key",          "does not support SSL",
    " alert ",     "SSL protocol version", "wrong version number",
    NULL,
};

static Trouble classify_failure(const Link *link)
{
    const char *message = PQerrorMessage(link->connection);
    if (link->password && strstr(message, "authentication failed"))
        return TROUBLE_NEEDS_PASSWORD;
    if (!link->password && PQconnectionNeedsPassword(link->connection))
        return TROUBLE_NEEDS_PASSWORD;
    if (has_any(message, REFUSALS) || has_any(message, TLS_FAILURES))
        return TROUBLE_REFUSED;
    return TROUBLE_UNREACHABLE;
}

/* "connection to server at X, port N failed: why" keeps its why first, where a screen shows it. */
static void explain_failed_connection(Link *link, const Target *target, Trouble trouble)
{
    const char *message = PQerrorMessage(link->connection);
    Buffer reasons = {0};
    for (const char *line = message; *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        const char *failed = memmem(line, (size_t)length, " failed: ", strlen(" failed: "));
        const char *why = failed ? failed + strlen(" failed: ") : line;
        if (!isspace((unsigned char)*line))
            buffer_printf(&reasons, "%s%.*s", reasons.size ? "; " : "", (int)(line + length - why),
                          why);
        if (failed)
            buffer_printf(&reasons, " (%.*s)", (int)(failed - line), line);
        line += length;
    }
    if (trouble == TROUBLE_UNREACHABLE)
        buffer_replace(&reasons, "cannot reach the server: %s", buffer_text(&reasons));
    else if (has_any(message, TLS_FAILURES))
        buffer_replace(&reasons, "TLS failed: %s; check sslmode and the certificates",
                       buffer_text(&reasons));
    else if (trouble == TROUBLE_NEEDS_PASSWORD && !link->password)
        buffer_printf(&reasons, "; %s in ~/.pgpass or PGPASSWORD",
                      target->password_withheld
                          ? "the password at hand is for another host or port, so put this one's"
                          : "put it");
    link_fail(link, trouble, buffer_text(&reasons));
    buffer_free(&reasons);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

bool link_open(Link *link, const Target *target)
{
    const char **keywords = allocate(target->settings.count + 4, sizeof *keywords);
    const char **values = allocate(target->settings.count + 4, sizeof *values);
    /* Only in a connection string does an empty value hide the service's and the environment's. */
    Buffer start = {0};
    buffer_add(&start, "fallback_application_name=taskq-top");
    EACH (const TargetSetting, setting, target->settings)
        if (!*setting->value)
            buffer_printf(&start, " %s=''", setting->keyword);
    size_t count = 0;
    /* Of two settings with one keyword the later wins, and a NULL value is no setting. */
    keywords[count] = "dbname";
    values[count++] = start.bytes;
    EACH (const TargetSetting, setting, target->settings) {
        keywords[count] = setting->keyword;
        values[count++] = setting->value;
    }
    keywords[count] = "client_encoding";
    values[count++] = "UTF8";
    keywords[count] = "password";
    values[count] = link->password;
    double started = monotonic_seconds();
    link->connection = PQconnectdbParams(keywords, values, 1);
    link->waited_s += monotonic_seconds() - started;
    buffer_free(&start);
    free(keywords);
    free(values);

    if (PQstatus(link->connection) == CONNECTION_OK) {
        PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
        if (PQsetnonblocking(link->connection, 1) == 0 && PQenterPipelineMode(link->connection))
            return true;
    }
    explain_failed_connection(link, target, classify_failure(link));
    link_close(link);
    return false;
}

static bool lose(Link *link)
{
    const char *message = PQerrorMessage(link->connection);
    Buffer first_line = {0};
    buffer_append(&first_line, message, strcspn(message, "\n"));
    link_fail(link, TROUBLE_UNREACHABLE, first_line.size ? first_line.bytes : "connection lost");
    buffer_free(&first_line);
    return false;
}

void link_check(Link *link)
{
    struct pollfd socket = {.fd = PQsocket(link->connection), .events = POLLIN};
    while (link->connection && poll(&socket, 1, 0) > 0) {
        if (!PQconsumeInput(link->connection)) {
            lose(link);
            link_close(link);
        }
    }
}

/* This blocks while the server is frozen, so whoever interrupts must not wait without bound. */
static void cancel_query(const Link *link)
{
#ifdef LIBPQ_HAS_ASYNC_CANCEL
    /* Unlike PQcancel, this encrypts the request when the connection is encrypted. */
    PGcancelConn *cancel = PQcancelCreate(link->connection);
    PQcancelBlocking(cancel);
    PQcancelFinish(cancel);
#else
    char ignored[256];
    PGcancel *cancel = PQgetCancel(link->connection);
    PQcancel(cancel, ignored, sizeof ignored);
    PQfreeCancel(cancel);
#endif
}

/* Waits until PQgetResult would not block. */
static bool await_result(Link *link, double silence_s)
{
    while (PQisBusy(link->connection)) {
        int unsent = PQflush(link->connection);
        if (unsent < 0)
            return lose(link);
        struct pollfd watched[] = {
            {.fd = PQsocket(link->connection), .events = unsent ? POLLIN | POLLOUT : POLLIN},
            {.fd = link->interrupt, .events = POLLIN},
        };
        int ready = poll(watched, COUNT_OF(watched), (int)(silence_s * 1000));
        if (ready < 0 && errno != EINTR)
            return link_fail(link, TROUBLE_UNREACHABLE, strerror(errno));
        if (watched[1].revents) {
            cancel_query(link);
            return link_fail(link, TROUBLE_INTERRUPTED, "interrupted");
        }
        if (ready == 0) {
            link->trouble = TROUBLE_UNREACHABLE;
            return fail(&link->cause,
                        "no answer from the server for %s; it is stuck, or a pool is full",
                        format_duration(silence_s).text);
        }
        if (!PQconsumeInput(link->connection))
            return lose(link);
    }
    return true;
}

static bool send_all(Link *link, const Query *queries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int parameters = 0;
        while (parameters < MAX_PARAMETERS && queries[i].parameters[parameters])
            parameters++;
        /* Each answer is flushed, so that silence is measured for one statement at a time. */
        if (!PQsendQueryParams(link->connection, queries[i].sql, parameters, NULL,
                               queries[i].parameters, NULL, NULL, 1) ||
            (i + 1 < count && !PQsendFlushRequest(link->connection)))
            return lose(link);
    }
    return PQpipelineSync(link->connection) || lose(link);
}

static bool ends_the_session(const PGresult *result)
{
    const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    return text_equal(severity, "FATAL") || text_equal(severity, "PANIC");
}

static bool receive(Link *link, Query *query)
{
    for (;;) {
        if (!await_result(link, query->silence_s))
            return false;
        PGresult *result = PQgetResult(link->connection);
        if (!result)
            return PQstatus(link->connection) == CONNECTION_OK || lose(link);
        PQclear(query->result);
        query->result = result;
        if (ends_the_session(result))
            return link_fail(link, TROUBLE_UNREACHABLE,
                             PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
        if (PQresultStatus(result) == PGRES_PIPELINE_ABORTED) {
            PQclear(result);
            query->result = NULL;
        }
    }
}

static bool receive_sync(Link *link, double silence_s)
{
    if (!await_result(link, silence_s))
        return false;
    PGresult *result = PQgetResult(link->connection);
    bool synced = PQresultStatus(result) == PGRES_PIPELINE_SYNC;
    PQclear(result);
    return synced || lose(link);
}

bool link_exchange(Link *link, Query *queries, size_t count)
{
    double sent_at = monotonic_seconds();
    double free_at = sent_at + link->round_trip_s;
    bool alive = send_all(link, queries, count);
    for (size_t i = 0; alive && i < count; i++) {
        alive = receive(link, &queries[i]);
        double now = MAX(monotonic_seconds(), free_at);
        queries[i].seconds = now - free_at;
        free_at = now;
    }
    link->waited_s += MIN(link->round_trip_s, monotonic_seconds() - sent_at);
    if (alive && receive_sync(link, queries[count - 1].silence_s))
        return true;
    link_close(link);
    return false;
}
