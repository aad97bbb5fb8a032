/* What the files of ledger/ share: the open transaction, and statements run inside it. */
#pragma once

#include "ledger/ledger.h"
#include "ledger/link.h"
#include "ledger/statement.h"
#include "ledger/wire.h"

/* For a statement whose failure is no Part's. */
#define PART_NONE PART_COUNT

typedef struct {
    double until;
    const char *statement; /* that timed out */
    char *reason;
} Rest;

struct Ledger {
    LedgerSettings settings;
    char *password;
    Link link;
    int64_t system_identifier;
    Layout layout;
    int64_t archived_attempt_pages;
    Rest rests[PART_COUNT];
    double timed_out_s;
    Instant caught_up_at; /* when this connection's standby last had no lag, or none */
    Arena arena;          /* lasts for one transaction */
};

typedef enum { FAILURE_NONE, FAILURE_ERROR, FAILURE_TIMEOUT, FAILURE_LOCK } Failure;

typedef struct {
    const char *statement; /* a file of sql/ */
    Part part;
    Query query;
    Failure failure;
    const char *reason; /* lasts for the transaction */
} Request;

/* Afterwards each has a failure, or a result that request_clear frees. */
void session_run(Ledger *ledger, Request *requests, size_t count);
const char *session_instant(Ledger *ledger, Instant instant);
const char *session_instants(Ledger *ledger, const Instant *instants, size_t count);
Query session_query(Ledger *ledger, const char *statement, const char *parameter);
void request_clear(Request *request);

typedef struct {
    const PGresult *result;
    int row;
    int column;
} Cursor;

/* Start with only the result set. Moves to the start of the next row, if there is one. */
bool cursor_next_row(Cursor *cursor);
Wire cursor_take(Cursor *cursor);
