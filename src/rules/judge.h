/* Runs the rules once for an instant, and makes each window's snapshot with their findings. */
#pragma once

#include "analysis/build.h"
#include "rules/event_log.h"

/* The snapshot of the last hour, without events. The log is NULL unless it follows another one. */
Snapshot *judge_snapshot(const Inputs *inputs, EventLog *event_log);
/* A new reference to a window's tables, with the findings of a snapshot that was judged. */
Snapshot *snapshot_for_window(const Inputs *inputs, Window window, Snapshot *judged,
                              const EventLog *event_log);
