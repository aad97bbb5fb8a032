/* The terminal, the keyboard and the board, as steps for an event loop. It never waits for a feed.
 */
#pragma once

#include "ui/board.h"

typedef struct Dashboard Dashboard;

/* NULL if the terminal cannot be used. */
Dashboard *dashboard_open(const Preferences *preferences, Buffer *error);
/* Starts a fleet's feed, which the caller stops. The name and the preferences' texts must last. */
void dashboard_add(Dashboard *dashboard, const char *name, const Preferences *preferences,
                   Feed *feed);
/* Does what keys, sources and signals have asked for, and draws. Returns when to come back. */
double dashboard_paint(Dashboard *dashboard);
/* The descriptor on which keys arrive. */
int dashboard_input(const Dashboard *dashboard);
/* Call after every sleep. Returns false when the user or the terminal has gone. */
bool dashboard_take_keys(Dashboard *dashboard, bool has_input);
/* Sources count from 0, as they were added. Returns false if there is nothing left to show. */
bool dashboard_take_state(Dashboard *dashboard, size_t source, const SourceState *state);
/* Puts the terminal back as it was. If the source gave up, its cause is in the error. */
void dashboard_close(Dashboard *dashboard, Buffer *error);
