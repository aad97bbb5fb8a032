/* One connection, and round trips on it that never wait past a deadline. */
#pragma once

#include <libpq-fe.h>

#include "ledger/shared_link.h"
#include "ledger/target.h"
#include "ledger/trouble.h"

enum { MAX_PARAMETERS = 14 };

typedef struct {
    const char *sql;
    const char *parameters[MAX_PARAMETERS]; /* as text; the first NULL ends them */
    double silence_s;                       /* after which the server counts as gone */
    PGresult *result; /* binary; the caller's to clear. NULL if an earlier query failed */
    double seconds;   /* that the server took */
} Query;

struct Link {
    PGconn *connection; /* NULL while there is none */
    int interrupt;      /* a descriptor that turns readable to stop everything, or -1 */
    char *password;     /* that someone typed, or NULL */
    int64_t system_identifier;
    Trouble trouble;
    Buffer cause;
    double round_trip_s;
    double waited_s;        /* on the network and not on the server, in all */
    double failed_at;       /* monotonic: when it last could not be opened */
    const void *failed_for; /* who tried then */
};

bool link_open(Link *link, const Target *target);
/* Between transactions: closes it, with the cause, if the server has. It never waits. */
void link_check(Link *link);
/* Sends the queries as one pipeline. If the server is lost or silent, closes the link. */
bool link_exchange(Link *link, Query *queries, size_t count);
/* Replaces the cause with the server's or libpq's words, on one line. Returns false. */
bool link_fail(Link *link, Trouble trouble, const char *message);
void link_close(Link *link);
