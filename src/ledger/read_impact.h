/* Reads the times of the jobs that incidents concern. */
#pragma once

#include "incidents/impact.h"
#include "ledger/ledger.h"

typedef ARRAY(Impact *) Impacts;

typedef struct {
    Span finished;
    Instant open_at; /* also the open jobs that were due by then; INSTANT_PAST for none */
    Texts queues;
    Texts actors;
} ImpactRead;

/* It is sent at once, and gives each job to every impact. Returns false, with why, if it fails. */
bool ledger_read_impact(Ledger *ledger, const ImpactRead *read, const Impacts *impacts,
                        Buffer *error);
/* In a transaction: whether the role may read the jobs' tenants. */
bool ledger_shows_tenants(const Ledger *ledger);
