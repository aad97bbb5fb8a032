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
} Backoff;

typedef struct {
    const PGresult *result;
    int row;
    int column;
} Cursor;

typedef enum { FAILURE_NONE, FAILURE_ERROR, FAILURE_TIMEOUT, FAILURE_LOCK } Failure;

typedef struct {
    Failure failure;
    const char *reason; /* for a failure; lasts for the transaction */
    Cursor rows;        /* none after a failure */
    double seconds;     /* that the server took */
} Answer;

/* A statement to run. Its parameters and context must last until it is answered. */
typedef struct {
    const char *statement; /* a file of sql/ */
    Part part;
    const char *parameters[MAX_PARAMETERS];
    void (*take)(Answer *answer, void *context); /* called once, whatever happens */
    void *context;
} Question;

typedef struct {
    Question question;
    const char *sql;
    PGresult *result;
    Answer answer;
} Queued;

typedef ARRAY(Queued) Batch;

typedef struct LastFires LastFires;

struct Ledger {
    LedgerSettings settings;
    int interrupt;
    Link *link;
    Facts *facts; /* of this transaction */
    Layout layout;
    int64_t archived_attempt_pages;
    Backoff backoffs[PART_COUNT];
    double timed_out_s;
    double facts_s;
    bool was_standby;
    Instant caught_up_at; /* when this connection's standby last had no lag, or none */
    bool in_transaction;
    unsigned locks_met; /* in this transaction */
    bool is_locked[PART_NONE + 1];
    LastFires *last_fires; /* NULL until the present is first read */
    Batch queued;
    Buffer withheld; /* as in a Statement, for all of this transaction's */
    Arena arena;     /* lasts for one transaction */
};

/* It goes with the next ledger_begin, ledger_send or ledger_end. Answers come in order. */
void session_queue(Ledger *ledger, const Question *question);
/* Sends what is queued in one round trip, and one more for each failure. May end the transaction.
 */
void session_send(Ledger *ledger, bool is_last);
/* Parameters, which last for the transaction. */
const char *session_instant(Ledger *ledger, Instant instant);
const char *session_instants(Ledger *ledger, const Instant *instants, size_t count);
const char *session_texts(Ledger *ledger, Texts texts);

/* Moves to the start of the next row, if there is one. */
bool cursor_next_row(Cursor *cursor);
Wire cursor_take(Cursor *cursor);
