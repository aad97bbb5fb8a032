#include "app/serve.h"

#include <math.h>
#include <poll.h>
#include <string.h>

#include "app/printer.h"
#include "base/signals.h"
#include "base/text.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define SOONEST_STALE_S 5.0
/* An answer that is still being sent serves new clients for so long. A client is dropped after
 * 10 s, so only a few versions are in memory however often the snapshots change. */
#define SHARED_FOR_S 3.0

enum { STALE_INTERVALS = 3, HTTP_OK = 200, HTTP_NOT_FOUND = 404, HTTP_UNAVAILABLE = 503 };

/* What the fleets are at one request. Those whose schemas were dropped are left out. */
typedef struct {
    ARRAY(Report) reports;
    size_t current_count;
    uint64_t causes;    /* a hash of which fleets are current */
    uint64_t snapshots; /* a hash of when each was read */
} Fleets;

/* An answer, and the Fleets' hashes when it was rendered. */
typedef struct {
    SharedText *shared;
    uint64_t causes;
    uint64_t snapshots;
    double rendered_at;
} Rendering;

typedef struct {
    HttpServer *http;
    const Sources *sources;
    Buffer *error;
    ARRAY(char *) last_complaints;
    Rendering series;
    Rendering json;
} Server;

/* A fixed word, since a cause can quote the database. NULL if the snapshot is current. */
static const char *why_not_current(const FleetSource *source)
{
    const SourceState *state = &source->state;
    if (source->is_excess)
        return "too many schemas";
    if (state->trouble && state->trouble != TROUBLE_BLOCKED)
        return "disconnected";
    if (state->refreshes == 0)
        return "loading";
    if (monotonic_seconds() - state->read_at >
        MAX(STALE_INTERVALS * state->interval_s, SOONEST_STALE_S))
        return "stale";
    return NULL;
}

static Fleets gather_fleets(const Sources *sources)
{
    Fleets fleets = {0};
    for (size_t i = 0; i < sources->list.count; i++) {
        const FleetSource *source = sources->list.items[i];
        const SourceState *state = &source->state;
        if (state->is_dropped)
            continue;
        const char *cause = why_not_current(source);
        Report report = report_for(source->settings, sources_name_of(sources, i),
                                   cause ? NULL : state->snapshots[source->settings->window]);
        report.cause = cause;
        report.has_age = state->refreshes > 0;
        report.age_s = round((monotonic_seconds() - state->read_at) * 1000) / 1000;
        ARRAY_PUSH(fleets.reports, report);
        fleets.current_count += !cause;
        fleets.causes =
            hash_bytes(fleets.causes + i, cause ? cause : "", cause ? strlen(cause) : 0);
        fleets.snapshots = hash_bytes(fleets.snapshots, &state->read_at, sizeof state->read_at);
    }
    return fleets;
}

static SharedText *render(Rendering *rendering, const Fleets *fleets,
                          void (*write)(Buffer *, const Report *, size_t))
{
    SharedText *old = rendering->shared;
    bool is_being_sent =
        old && old->users > 1 && monotonic_seconds() < rendering->rendered_at + SHARED_FOR_S;
    if (old && rendering->causes == fleets->causes &&
        (rendering->snapshots == fleets->snapshots || is_being_sent))
        return old;
    shared_text_release(old);
    SharedText *shared = shared_text_new();
    write(&shared->text, fleets->reports.items, fleets->reports.count);
    *rendering = (Rendering){.shared = shared,
                             .causes = fleets->causes,
                             .snapshots = fleets->snapshots,
                             .rendered_at = monotonic_seconds()};
    return shared;
}

static HttpAnswer answer_metrics(Server *server, const Fleets *fleets)
{
    HttpAnswer answer = {.status = HTTP_OK,
                         .content_type = "text/plain; version=0.0.4; charset=utf-8",
                         .rest = render(&server->series, fleets, reports_as_prometheus)};
    reports_as_availability(&answer.body, fleets->reports.items, fleets->reports.count);
    return answer;
}

/* Named fleets stay an array even when drops leave only one. */
static void reports_as_json(Buffer *out, const Report *reports, size_t count)
{
    bool is_array = count != 1 || reports->fleet;
    buffer_add(out, is_array ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, i > 0 ? "," : "");
        report_as_json(out, &reports[i]);
    }
    buffer_add(out, is_array ? "]\n" : "");
}

static HttpAnswer answer_snapshot(Server *server, const Fleets *fleets)
{
    return (HttpAnswer){.status = fleets->current_count > 0 ? HTTP_OK : HTTP_UNAVAILABLE,
                        .content_type = "application/json",
                        .rest = render(&server->json, fleets, reports_as_json)};
}

/* Schemas past the limit do not fail it, since a restart would only lose sight of the others. */
static HttpAnswer answer_health(const Sources *sources)
{
    HttpAnswer answer = {.status = HTTP_OK, .content_type = PLAIN_TEXT};
    for (size_t i = 0; i < sources->list.count; i++) {
        const FleetSource *source = sources->list.items[i];
        if (source->state.is_dropped)
            continue;
        const char *trouble = why_not_current(source);
        if (!trouble && source->state.loading)
            trouble = "loading";
        if (trouble && !source->is_excess)
            answer.status = HTTP_UNAVAILABLE;
        if (sources_name_of(sources, i))
            buffer_printf(&answer.body, "%s: ", source->name);
        buffer_printf(&answer.body, "%s\n", trouble ? trouble : "ok");
    }
    if (answer.body.size == 0) {
        answer.status = HTTP_UNAVAILABLE;
        buffer_add(&answer.body, "disconnected\n");
    }
    return answer;
}

static HttpAnswer answer_request(void *context, const char *path)
{
    Server *server = context;
    Fleets fleets = gather_fleets(server->sources);
    HttpAnswer answer = {.status = HTTP_NOT_FOUND, .content_type = PLAIN_TEXT};
    if (strcmp(path, "/metrics") == 0)
        answer = answer_metrics(server, &fleets);
    else if (strcmp(path, "/snapshot.json") == 0)
        answer = answer_snapshot(server, &fleets);
    else if (strcmp(path, "/healthz") == 0)
        answer = answer_health(server->sources);
    else
        buffer_add(&answer.body, "taskq-top serves /metrics, /snapshot.json and /healthz\n");
    ARRAY_FREE(fleets.reports);
    return answer;
}

static void start(void *client, const FleetSource *source)
{
    Server *server = client;
    ARRAY_PUSH(server->last_complaints, NULL);
    feed_start(source->feed, &(SourceOptions){.window = source->settings->window,
                                              .interval_s = source->settings->interval_s});
}

static int prepare(void *client, Alarm *alarm)
{
    const Server *server = client;
    *alarm = (Alarm){.descriptor = http_descriptor(server->http),
                     .events = POLLIN,
                     .deadline = http_deadline(server->http)};
    return GO_ON;
}

static int wake(void *client, bool is_ready)
{
    (void)is_ready;
    const Server *server = client;
    http_run(server->http);
    return GO_ON;
}

/* The log is where a cause is told in full. */
static int take_state(void *client, size_t index)
{
    Server *server = client;
    const SourceState *state = &server->sources->list.items[index]->state;
    const char *name = sources_name_of(server->sources, index);
    if (state->fatal && !name) {
        fail(server->error, "%s", state->cause);
        return EXIT_FAILURE;
    }
    const char *complaint = state->trouble ? state->cause : state->notice;
    if (state->is_dropped && state->trouble)
        complaint = "its schema was dropped";
    char **last = &server->last_complaints.items[index];
    if (strcmp(complaint, *last ? *last : "") != 0)
        complain("%s%s%s", name ? name : "", name ? ": " : "",
                 *complaint ? complaint : "working again");
    replace_string(last, complaint);
    return GO_ON;
}

int serve(const Settings *settings, Sources *sources, Buffer *error)
{
    static const ClientSteps steps = {
        .start = start, .prepare = prepare, .wake = wake, .take_state = take_state};
    Server server = {.sources = sources, .error = error};
    server.http = http_start(settings->serve, answer_request, &server, error);
    if (!server.http)
        return EXIT_FAILURE;
    complain("serving on %s port %u", settings->serve.host, http_port(server.http));
    loop_run(sources, &steps, &server);
    http_stop(server.http);
    EACH (char *, complaint, server.last_complaints)
        free(*complaint);
    ARRAY_FREE(server.last_complaints);
    shared_text_release(server.series.shared);
    shared_text_release(server.json.shared);
    return signals_ending() ? EXIT_SUCCESS : EXIT_FAILURE;
}
