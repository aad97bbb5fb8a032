/* Several fleets on one screen: a board for each, and one more that lists them. */
#pragma once

#include "ui/board.h"

Boards *boards_new(const Preferences *preferences, double now);
void boards_free(Boards *boards);
/* A single fleet is shown at once, unless the fleets view was asked for. */
Board *boards_add(Boards *boards, const char *name, const Preferences *preferences);
void boards_adopt_state(Boards *boards, Board *fleet);
/* Lets time pass for all. Returns when the screen will next change by itself. */
double boards_tick(Boards *boards, double now);
