/*
 * Which slice of the history to check or read next, newest first. Several can be under way at once:
 * one that was taken is not offered again until it has been stored or discarded.
 */
#pragma once

#include "history/slice.h"

bool read_plan_next_check(const History *history, Stream stream, Slice *slice);
bool read_plan_next_read(const History *history, Stream stream, Slice *slice);
void read_plan_take(History *history, const Slice *slice);
/* Whether something that a window needs has been neither read nor taken. */
bool read_plan_has_unread(const History *history, Stream stream);
/* The same for what only the baselines need. */
bool read_plan_lacks_baselines(const History *history);
