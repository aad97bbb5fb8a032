/* A read-only HTTP server that runs inside the event loop. The only user of libmicrohttpd. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *host;
    const char *port;
} HttpAddress;

/* A text that is in memory once, however many clients are being sent it. */
typedef struct {
    Buffer text;
    size_t users;
} SharedText;

/* A new one has one user, and the last to release it frees it. */
SharedText *shared_text_new(void);
void shared_text_release(SharedText *shared);

typedef struct {
    unsigned status;
    const char *content_type;
    Buffer body;      /* the server takes it */
    SharedText *rest; /* or NULL. It follows the body, and the server becomes a user of it */
} HttpAnswer;

/* For a GET or a HEAD. */
typedef HttpAnswer HttpHandler(void *context, const char *path);

typedef struct HttpServer HttpServer;

/* From "PORT", "HOST:PORT" or "[IPV6]:PORT". The texts go in the arena. */
bool http_parse_address(const char *text, HttpAddress *address, Arena *arena, Buffer *error);
/* NULL if it cannot listen. */
HttpServer *http_start(HttpAddress address, HttpHandler *handle, void *context, Buffer *error);
/* The one that it got, which matters if port 0 was asked for. */
unsigned http_port(const HttpServer *server);
/* Call http_run when this is readable, or at the monotonic deadline. */
int http_descriptor(const HttpServer *server);
double http_deadline(const HttpServer *server);
void http_run(HttpServer *server);
void http_stop(HttpServer *server);
