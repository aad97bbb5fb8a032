/* Bytes from the terminal, turned into named keys. */
#pragma once

#include "base/instant.h"

typedef struct {
    Label name;         /* "j", "Space", "Shift-Tab", "Ctrl-C", "Click", "Paste" */
    Label text;         /* what it types, or empty */
    const char *pasted; /* its first line, until the next key is taken */
    int x;              /* of the mouse, from 0 */
    int y;
} Key;

typedef struct Keyboard Keyboard;

/* NULL if it cannot start. */
Keyboard *keyboard_new(const char *terminal_type);
void keyboard_free(Keyboard *keyboard);
/* Reads what has arrived. Returns false when the terminal is gone. */
bool keyboard_read(Keyboard *keyboard, int descriptor);
bool keyboard_next(Keyboard *keyboard, Key *key);
/* When to call keyboard_next though nothing arrives: a lone Escape may start a sequence, and a
 * paste may lack its end. */
double keyboard_deadline(const Keyboard *keyboard);
