/* Markdown that reads well in a terminal, and in which text from the ledger stays text. */
#pragma once

#include "base/buffer.h"

/*
 * Adds a paragraph, a heading or an item, after its marker such as "- ". Each word of the text that
 * Markdown or GitHub could act on goes in a code span. The text must begin with a word of our own.
 */
void markdown_add(Buffer *out, const char *marker, const char *text, bool ascii);
/* Adds the lines as an indented code block, which nothing in them can end. They must be safe to
 * show. */
void markdown_add_code(Buffer *out, const char *lines);
