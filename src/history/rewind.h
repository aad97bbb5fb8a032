/* The history as it stood at an earlier instant. */
#pragma once

#include "history/history.h"

/*
 * Makes the past, which is new or was rewound before, end at an instant. It shares what fits of the
 * live history and of its former self, and leaves the rest unread. It has no STREAM_BUSY.
 */
void history_rewind(History *past, const History *live, Instant at, const Needs *needs);

/* The finished jobs that were due or running at an instant, and if asked those that may have been
 * before a retry. The last span ends at infinity. */
FinishSpans history_spans_open_at(const History *live, Instant at, bool with_retried);
