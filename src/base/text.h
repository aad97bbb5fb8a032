/* Untrusted text made safe to keep and to show. Everything inside the program is UTF-8. */
#pragma once

#include <wchar.h>

#include "base/buffer.h"

/* Call once, before any thread. Returns whether the user's own locale is UTF-8. */
bool text_start(void);

/* Appends the bytes as valid UTF-8: an invalid byte, or a NUL, becomes \xNN. */
void text_repair(Buffer *out, const char *bytes, size_t size);
const char *text_keep(Arena *arena, const char *bytes, size_t size);

enum { TEXT_UNLIMITED = 1 << 24, TEXT_MAX_COMBINING = 2 };

/*
 * Appends text that acts on nothing, with an escape for each control, bidi or invisible character,
 * and for all that is not ASCII if asked. Text wider than the columns ends in an ellipsis.
 * Returns the width. With a NULL out it only measures.
 */
int text_fit(Buffer *out, const char *text, int columns, bool ascii);

/* How many bytes of text to show on a line, breaking after a space where there is one. */
size_t text_line_length(const char *text, int columns, bool ascii);

/* Decodes the next character of text_fit's output, and moves past it. */
wchar_t text_next(const char **cursor);

bool text_contains_ignoring_case(const char *text, const char *part);
/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
/* The pattern is the text itself, or a shell wildcard. A NULL text matches none. */
bool text_matches(const char *pattern, const char *text);
/* The whole text as a finite decimal number. */
bool text_to_number(const char *text, double *number);
/* The index of the name among the names, in any letter case, or -1. */
int text_choice(const char *name, const char *const *names, size_t count);
/* Writes "taskq-top: message" to stderr, safely, line by line. */
PRINTF_LIKE(1) void complain(const char *format, ...);
