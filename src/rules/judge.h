/* Runs the rules once for an instant, and makes each window's snapshot with their findings. */
#pragma once

#include "analysis/build.h"
#include "rules/event_log.h"

/*
 * Makes a snapshot, without events, for each window whose bit is wanted, and NULL for the others.
 * The log is NULL unless this instant follows another one.
 */
void judge_windows(const Inputs *inputs, EventLog *event_log, unsigned wanted,
                   Snapshot *snapshots[WINDOW_COUNT]);
Snapshot *judge_window(const Inputs *inputs, EventLog *event_log, Window window);
