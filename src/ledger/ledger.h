/*
 * Reads a ledger, one read-only transaction at a time. Once a refresh has met a Trouble, the calls
 * that remain in it do nothing. What fails without one fails only its own Part.
 */
#pragma once

#include "history/history.h"
#include "ledger/shared_link.h"
#include "ledger/target.h"
#include "ledger/trouble.h"
#include "model/facts.h"

typedef struct Ledger Ledger;

/* A scan is simpler to trust than a lookup through the jobs, so --once prefers one for longer. */
enum { SMALL_ARCHIVE_PAGES = 256, SMALL_ARCHIVE_PAGES_ONCE = 16384 };

typedef struct {
    const Target *target;
    const char *schema;
    const Policy *policy; /* for its objectives; may be NULL */
    double timeout_s;     /* for each statement */
    /* Archived attempts on fewer pages than this are scanned, not looked up by their jobs. */
    int64_t small_archive_pages;
    Link *shared_link; /* a connection that ledgers use in turn, or NULL for one of its own */
} LedgerSettings;

/* The interrupt is a descriptor that turns readable to cancel everything, or -1. */
Ledger *ledger_new(const LedgerSettings *settings, int interrupt);
void ledger_free(Ledger *ledger);
void ledger_set_password(Ledger *ledger, const char *password);
bool ledger_has_password(const Ledger *ledger);
/* Between transactions: whether the connection has been lost, with a cause. It never waits. */
bool ledger_is_cut_off(Ledger *ledger);

/* Between transactions: the schemas with a ledger that match, by name. None is a Trouble. */
Texts ledger_find_schemas(Ledger *ledger, const char *pattern, Arena *arena);
/* Before the first transaction, if the settings held a pattern. */
void ledger_set_schema(Ledger *ledger, const char *schema);

typedef struct {
    uint64_t database; /* differs for another database, and after its tables were replaced */
    uint64_t columns;
    uint64_t access; /* a hash of those, the address, the role and the columns that it may read */
} Identity;

/* Connects if need be, and sets the facts' instants and source. A standby's is no earlier than
 * given. */
bool ledger_begin(Ledger *ledger, Instant previous_now, Facts *facts, Identity *identity);
/* One round trip for all the readings that are queued. */
void ledger_send(Ledger *ledger);
/* The same, and it ends the transaction. */
void ledger_end(Ledger *ledger);
/* A monotonic clock that stands still while we wait on the network and not on the server. */
double ledger_server_seconds(const Ledger *ledger);
Trouble ledger_trouble(const Ledger *ledger);
const char *ledger_cause(const Ledger *ledger);

/* A part that timed out rests for a while. Returns, and forgets, the time lost in that way. */
double ledger_take_timed_out_seconds(Ledger *ledger);
/* The server's time for the facts of the last transaction, as opposed to the history. */
double ledger_facts_seconds(const Ledger *ledger);
void ledger_end_backoffs(Ledger *ledger);
