/* Answers one Exploration, a few slices at a time. It needs no screen, only open transactions. */
#pragma once

#include "ledger/ledger.h"
#include "model/exploration.h"
#include "model/policy.h"
#include "model/snapshot.h"

typedef struct Explorer Explorer;

/* It copies the question, and borrows the policy. */
Explorer *explorer_new(const Exploration *question, const Policy *policy);
/* Before it reads. Explanations then leave out the jobs from before the trouble, beside which
 * whoever came during an outage would seem to have caused it. */
void explorer_start_at_onset(Explorer *explorer);
/* Before it reads. Run times then leave out the time in the buffers that this snapshot knows of. It
 * accepts NULL. */
void explorer_take_out_buffers(Explorer *explorer, const Snapshot *present);
/*
 * Inside an open transaction, whose facts these are, it reads at least one slice and goes on for
 * the budget. Returns false, with the cause, if there can be no answer. After a Trouble it can go
 * on.
 */
bool explorer_read(Explorer *explorer, Ledger *ledger, const Facts *facts, double budget_s,
                   Buffer *error);
bool explorer_is_whole(const Explorer *explorer);
double explorer_progress(const Explorer *explorer);
/* TABLE_GROUPS or TABLE_EXPLANATIONS, of what has been read. The note says what qualifies it. */
Snapshot *explorer_answer(Explorer *explorer, Buffer *note);
/* It accepts NULL. */
void explorer_free(Explorer *explorer);
