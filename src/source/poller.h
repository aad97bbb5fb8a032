/* The live source of a Feed. */
#pragma once

#include "ledger/ledger.h"
#include "record/recorder.h"
#include "rules/policy.h"
#include "source/feed.h"
#include "source/line.h"

typedef struct {
    LedgerSettings ledger; /* its schema may be a pattern, for SourceState.schemas */
    Line *line;            /* shared with the pollers of other schemas, or NULL */
    const Policy *policy;
    Recorder *recorder; /* or NULL */
    size_t exact_limit; /* with ALL_SAMPLES_EXACT it reads a window in one go, and only once */
    bool may_prompt;    /* someone can be asked for a password */
    bool asks_password; /* before the first connection, whether or not the server wants one */
    bool keeps_trying;  /* not even on a refusal at start-up */
} PollerSettings;

/* The context is a PollerSettings. */
FeedSource poller_run;
