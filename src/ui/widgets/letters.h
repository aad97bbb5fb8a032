/* Letters that read from across a room. */
#pragma once

#include "base/buffer.h"

enum { LETTER_HEIGHT = 5 };

/* Replaces out with one line of the text in capitals. False if the text has a character that these
 * lack. */
bool letters_spell(Buffer *out, const char *text, int line, int scale, const char *dot);
