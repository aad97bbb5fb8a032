/* A recording as the source of a Feed. */
#pragma once

#include "record/recording.h"
#include "source/feed.h"

/* The context is an open Recording. */
FeedSource replayer_run;
