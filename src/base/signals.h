/* Signals, turned into flags and a descriptor that a poll() can watch. */
#pragma once

#include <stdbool.h>

/* Catches SIGINT, SIGTERM and, unless it is ignored, SIGHUP. A failed write raises no signal. */
bool signals_start(void);
void signals_catch(int number);
int signals_descriptor(void);
/* Empties the descriptor. */
void signals_drain(void);
/* Whether the signal came since this was last asked. */
bool signals_take(int number);
/* The signal that asked the program to end, or 0. */
int signals_ending(void);
/* Dies of that signal, if there was one, so that the parent learns the cause. */
void signals_finish(void);
