#include "app/serve.h"

#include <math.h>
#include <poll.h>
#include <string.h>

#include "app/printer.h"
#include "base/signals.h"
#include "base/text.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define SOONEST_STALE_S 5.0

enum { STALE_INTERVALS = 3, HTTP_OK = 200, HTTP_NOT_FOUND = 404, HTTP_UNAVAILABLE = 503 };

typedef struct {
    HttpServer *http;
    const Sources *sources;
    Buffer *error;
    ARRAY(char *) last_complaints;
    /* Made on demand, and kept until there are news or a fleet turns stale. */
    Buffer series;
    Buffer json;
    size_t current_count;
} Server;

/* A fixed word, since a cause can quote the database. NULL if the snapshot is current. */
static const char *why_not_current(const FleetSource *source)
{
    const SourceState *state = &source->state;
    if (state->trouble && state->trouble != TROUBLE_BLOCKED)
        return "disconnected";
    if (state->refreshes == 0)
        return "loading";
    if (monotonic_seconds() - state->read_at >
        MAX(STALE_INTERVALS * state->interval_s, SOONEST_STALE_S))
        return "stale";
    return NULL;
}

static void forget_answers(Server *server)
{
    buffer_truncate(&server->series, 0);
    buffer_truncate(&server->json, 0);
}

/* The caller frees them. */
static Report *gather_reports(Server *server)
{
    const Sources *sources = server->sources;
    Report *reports = allocate(sources->list.count, sizeof *reports);
    size_t current_count = 0;
    for (size_t i = 0; i < sources->list.count; i++) {
        const FleetSource *source = sources->list.items[i];
        const char *cause = why_not_current(source);
        reports[i] = report_for(source->settings, sources_name_of(sources, i),
                                cause ? NULL : source->state.snapshots[source->settings->window]);
        reports[i].cause = cause;
        reports[i].has_age = source->state.refreshes > 0;
        reports[i].age_s = round((monotonic_seconds() - source->state.read_at) * 1000) / 1000;
        current_count += !cause;
    }
    if (current_count != server->current_count)
        forget_answers(server);
    server->current_count = current_count;
    return reports;
}

static HttpAnswer answer_metrics(Server *server, const Report *reports, size_t count)
{
    HttpAnswer answer = {.status = HTTP_OK,
                         .content_type = "text/plain; version=0.0.4; charset=utf-8"};
    if (server->series.size == 0)
        reports_as_prometheus(&server->series, reports, count);
    reports_as_availability(&answer.body, reports, count);
    buffer_append(&answer.body, server->series.bytes, server->series.size);
    return answer;
}

static HttpAnswer answer_snapshot(Server *server, const Report *reports, size_t count)
{
    Buffer *json = &server->json;
    if (json->size == 0) {
        buffer_add(json, count > 1 ? "[" : "");
        for (size_t i = 0; i < count; i++) {
            buffer_add(json, i > 0 ? "," : "");
            report_as_json(json, &reports[i]);
        }
        buffer_add(json, count > 1 ? "]\n" : "");
    }
    HttpAnswer answer = {.status = server->current_count > 0 ? HTTP_OK : HTTP_UNAVAILABLE,
                         .content_type = "application/json"};
    buffer_append(&answer.body, json->bytes, json->size);
    return answer;
}

static HttpAnswer answer_health(const Server *server, const Report *reports, size_t count)
{
    HttpAnswer answer = {.status = HTTP_OK, .content_type = PLAIN_TEXT};
    for (size_t i = 0; i < count; i++) {
        const char *trouble = reports[i].cause;
        if (!trouble && server->sources->list.items[i]->state.loading)
            trouble = "loading";
        if (trouble)
            answer.status = HTTP_UNAVAILABLE;
        if (reports[i].fleet)
            buffer_printf(&answer.body, "%s: ", reports[i].fleet);
        buffer_printf(&answer.body, "%s\n", trouble ? trouble : "ok");
    }
    return answer;
}

static HttpAnswer answer_request(void *context, const char *path)
{
    Server *server = context;
    Report *reports = gather_reports(server);
    size_t count = server->sources->list.count;
    HttpAnswer answer = {.status = HTTP_NOT_FOUND, .content_type = PLAIN_TEXT};
    if (strcmp(path, "/metrics") == 0)
        answer = answer_metrics(server, reports, count);
    else if (strcmp(path, "/snapshot.json") == 0)
        answer = answer_snapshot(server, reports, count);
    else if (strcmp(path, "/healthz") == 0)
        answer = answer_health(server, reports, count);
    else
        buffer_add(&answer.body, "taskq-top serves /metrics, /snapshot.json and /healthz\n");
    free(reports);
    return answer;
}

static Feed *start(void *client, const FleetSource *source, Buffer *error)
{
    Server *server = client;
    ARRAY_PUSH(server->last_complaints, NULL);
    SourceOptions source_options = {.window = source->settings->window,
                                    .interval_s = source->settings->interval_s};
    return feed_start(source->run, source->context, &source_options, &source->state, error);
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
    forget_answers(server);
    if (state->fatal && !name) {
        fail(server->error, "%s", state->cause);
        return EXIT_FAILURE;
    }
    const char *complaint = state->trouble ? state->cause : state->notice;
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
    loop_run(sources, &steps, &server, error);
    http_stop(server.http);
    EACH (char *, complaint, server.last_complaints)
        free(*complaint);
    ARRAY_FREE(server.last_complaints);
    buffer_free(&server.series);
    buffer_free(&server.json);
    return signals_ending() ? EXIT_SUCCESS : EXIT_FAILURE;
}
