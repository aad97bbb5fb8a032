/* The UI thread. It sleeps in one poll(), and never waits for its feed. */
#pragma once

#include "ui/board.h"

/*
 * Draws the first frame, then starts the feed, and runs until the user or a signal ends it. The
 * terminal is as it was when this returns. Stopping *feed, which may be NULL, is left to the
 * caller.
 */
bool dashboard_run(const Preferences *preferences, FeedSource *source, void *context, Feed **feed,
                   Buffer *error);
