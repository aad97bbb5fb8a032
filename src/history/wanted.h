/* What a history's needs mean for each stretch of time. */
#pragma once

#include "history/history.h"

/* The oldest instant that a stream is needed for at all. */
Instant wanted_reach(const History *history, Stream stream);
Detail wanted_detail(const History *history, Stream stream, const Bucket *bucket);
bool wanted_only_for_baselines(const History *history, Stream stream, const Bucket *bucket);
