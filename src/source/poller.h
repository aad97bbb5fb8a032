/* The live source of a Feed. */
#pragma once

#include "ledger/ledger.h"
#include "record/recorder.h"
#include "rules/policy.h"
#include "source/feed.h"

typedef struct {
    LedgerSettings ledger;
    const Policy *policy;
    Recorder *recorder; /* or NULL */
    size_t exact_limit; /* with ALL_SAMPLES_EXACT it reads a window in one go, and only once */
    bool may_prompt;    /* someone can be asked for a password */
} PollerSettings;

/* The context is a PollerSettings. */
FeedSource poller_run;
