/* Readings whose rows go into the facts of a refresh. */
#pragma once

#include "ledger/session.h"

typedef struct {
    const char *statement;
    Part part; /* whose error it sets if it fails, unless PART_NONE */
    void (*read_row)(Cursor *row, Facts *facts);
    const char *parameters[MAX_PARAMETERS];
    void (*then)(Ledger *ledger); /* once its rows are read; or NULL */
} FactReading;

/* The parameter for a statement's LIMIT. A reading that reaches it fails, rather than mislead. */
#define FACT_ROW_LIMIT "250001"

void queue_facts(Ledger *ledger, Facts *facts, const FactReading *reading);

/* The next column, kept in the facts. A null is NULL, but "" as a name. */
const char *take_text(Cursor *row, Facts *facts);
const char *take_name(Cursor *row, Facts *facts);
const char *take_id(Cursor *row, Facts *facts);
