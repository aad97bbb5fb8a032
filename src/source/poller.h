/* The live source of a Feed. */
#pragma once

#include "ledger/ledger.h"
#include "record/recorder.h"
#include "rules/policy.h"
#include "source/feed.h"
#include "source/schema_list.h"
#include "source/shared_connection.h"

typedef struct {
    LedgerSettings ledger;
    SharedConnection *connection; /* if its schema matched a pattern; otherwise NULL */
    SchemaList *schemas; /* if it is the poller that lists them, and watches the first; or NULL */
    const Policy *policy;
    Recorder *recorder; /* or NULL */
    size_t exact_limit; /* with ALL_SAMPLES_EXACT it reads a window in one go, and only once */
    bool uses_cache;
    bool may_prompt;    /* someone can be asked for a password */
    bool asks_password; /* before the first connection, whether or not the server wants one */
    bool keeps_trying;  /* not even on a refusal at start-up */
} PollerSettings;

/* The context is a PollerSettings. It returns early if its schema is dropped, unless it lists. */
FeedSource poller_run;
