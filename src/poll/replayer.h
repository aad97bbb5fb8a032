/* A recording as the source of a Feed. */
#pragma once

#include "export/recording.h"
#include "poll/feed.h"

/* The context is an open Recording. */
FeedSource replayer_run;
