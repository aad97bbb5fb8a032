#include "app/http.h"

#include <errno.h>
#include <math.h>
#include <microhttpd.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "base/instant.h"

enum {
    SEND_BLOCK_BYTES = 32 * 1024,
    MAX_CONNECTIONS = 64,
    MAX_REQUEST_BYTES = 16 * 1024,
    LARGEST_PORT = 65535
};

/* For a whole request and its answer. The library's own timeout starts anew with every byte. */
#define PATIENCE_S 10.0

typedef struct {
    int socket;
    double deadline;
} Client;

struct HttpServer {
    struct MHD_Daemon *daemon;
    HttpHandler *handle;
    void *context;
    ARRAY(Client) clients;
    bool has_lost_client; /* so it may have room for one that waits */
};

bool http_parse_address(const char *text, HttpAddress *address, Arena *arena, Buffer *error)
{
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : text;
    int length = colon ? (int)(colon - text) : 0;
    int brackets = length > 2 && text[0] == '[' && text[length - 1] == ']';
    if (!*port || port[strspn(port, "0123456789")] || strtod(port, NULL) > LARGEST_PORT ||
        (!brackets && memchr(text, ':', (size_t)length)))
        return fail(error, "must be PORT, HOST:PORT or [IPV6]:PORT, with a port up to %d",
                    LARGEST_PORT);
    address->host = length > 0 ? arena_printf(arena, "%.*s", length - 2 * brackets, text + brackets)
                               : "127.0.0.1";
    address->port = arena_string(arena, port);
    return true;
}

static int listen_at(HttpAddress address, Buffer *error)
{
    struct addrinfo *found = NULL;
    int status = getaddrinfo(address.host, address.port,
                             &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0) {
        fail(error, "cannot listen on that host: %s", gai_strerror(status));
        return -1;
    }
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0) {
        fail(error, "cannot listen on %s port %s: %s", address.host, address.port, strerror(errno));
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **unused,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)unused;
    HttpServer *server = context;
    int socket = socket_of(connection);
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        ARRAY_PUSH(server->clients,
                   (Client){.socket = socket, .deadline = monotonic_seconds() + PATIENCE_S});
        return;
    }
    server->has_lost_client = true;
    EACH (Client, client, server->clients)
        if (client->socket == socket)
            *client = server->clients.items[--server->clients.count];
}

static void renew_patience(const HttpServer *server, int socket)
{
    EACH (Client, client, server->clients)
        if (client->socket == socket)
            client->deadline = monotonic_seconds() + PATIENCE_S;
}

SharedText *shared_text_new(void)
{
    SharedText *shared = allocate(1, sizeof *shared);
    shared->users = 1;
    return shared;
}

void shared_text_release(SharedText *shared)
{
    if (!shared || --shared->users > 0)
        return;
    buffer_free(&shared->text);
    free(shared);
}

static ssize_t read_answer(void *context, uint64_t offset, char *out, size_t room)
{
    const HttpAnswer *answer = context;
    const Buffer *part = &answer->body;
    if (offset >= part->size && answer->rest) {
        offset -= part->size;
        part = &answer->rest->text;
    }
    if (offset >= part->size)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, part->size - offset);
    memcpy(out, part->bytes + offset, size);
    return (ssize_t)size;
}

static void free_answer(void *context)
{
    HttpAnswer *answer = context;
    buffer_free(&answer->body);
    shared_text_release(answer->rest);
    free(answer);
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, HttpAnswer answer)
{
    HttpAnswer *kept = allocate(1, sizeof *kept);
    *kept = answer;
    size_t size = answer.body.size;
    if (answer.rest) {
        answer.rest->users++;
        size += answer.rest->text.size;
    }
    struct MHD_Response *response =
        MHD_create_response_from_callback(size, SEND_BLOCK_BYTES, read_answer, kept, free_answer);
    if (!response) {
        free_answer(kept);
        return MHD_NO;
    }
    if (answer.content_type)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer.content_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    enum MHD_Result result = MHD_queue_response(connection, answer.status, response);
    MHD_destroy_response(response);
    return result;
}

/* It is called with the headers, with each piece of a body, and at the request's end. */
static enum MHD_Result
on_request(void *context, struct MHD_Connection *connection, const char *path, const char *method,
           const char *version, const char *body,
           size_t *body_size, // NOLINT(readability-non-const-parameter): the library's type
           void **state)
{
    (void)version;
    (void)body;
    HttpServer *server = context;
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return send_answer(connection, (HttpAnswer){.status = MHD_HTTP_METHOD_NOT_ALLOWED});
    if (*body_size > 0)
        return MHD_NO;
    if (!*state) {
        *state = server;
        return MHD_YES;
    }
    renew_patience(server, socket_of(connection));
    return send_answer(connection, server->handle(server->context, path));
}

HttpServer *http_start(HttpAddress address, HttpHandler *handle, void *context, Buffer *error)
{
    int listener = listen_at(address, error);
    if (listener < 0)
        return NULL;
    HttpServer *server = allocate(1, sizeof *server);
    *server = (HttpServer){.handle = handle, .context = context};
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET,
                         listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                         MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MAX_REQUEST_BYTES,
                         MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_END);
    if (server->daemon)
        return server;
    fail(error, "cannot start the HTTP server: %s", strerror(errno));
    free(server);
    return NULL;
}

unsigned http_port(const HttpServer *server)
{
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

int http_descriptor(const HttpServer *server)
{
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

double http_deadline(const HttpServer *server)
{
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    double deadline = server->has_lost_client ? 0 : INFINITY;
    if (MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES)
        deadline = fmin(deadline, monotonic_seconds() + (double)milliseconds / 1000);
    EACH (const Client, client, server->clients)
        deadline = MIN(deadline, client->deadline);
    return deadline;
}

void http_run(HttpServer *server)
{
    EACH (Client, client, server->clients) {
        if (monotonic_seconds() >= client->deadline) {
            shutdown(client->socket, SHUT_RDWR);
            client->deadline = INFINITY;
        }
    }
    server->has_lost_client = false;
    MHD_run(server->daemon);
}

void http_stop(HttpServer *server)
{
    MHD_stop_daemon(server->daemon);
    ARRAY_FREE(server->clients);
    free(server);
}
