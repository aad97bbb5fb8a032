/* A list of strings, which does not own them. */
#pragma once

#include "base/memory.h"

typedef struct {
    const char *const *items;
    size_t count;
} Texts;

/* Copies the text into the arena. The list must have started empty, and grown only by this. */
void texts_append(Texts *texts, const char *text, Arena *arena);
/* The same for each of some texts that is not NULL and that the list lacks. */
void texts_include(Texts *texts, Texts more, Arena *arena);
/* An empty list stays distinct from an unknown one, whose items are NULL. */
Texts texts_copy(Texts texts, Arena *arena);
bool texts_contain(Texts texts, const char *text);
