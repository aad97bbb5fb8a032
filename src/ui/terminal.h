/* The one terminal of this process, by way of curses. */
#pragma once

#include "ui/canvas.h"

typedef struct {
    const char *type; /* TERM, or a common one in place of an unknown one */
    int input;
    bool has_colours;
    bool has_only_ascii;
} TerminalInfo;

/* From here on a crash, too, puts the terminal back as it was. */
bool terminal_open(bool mouse, TerminalInfo *info, Buffer *error);
void terminal_close(void);
/* Around a suspend. After any stop, resuming repaints. */
void terminal_leave(void);
void terminal_resume(void);

/* Adopts the terminal's present size, and clears the canvas to it. */
void terminal_begin_frame(Canvas *canvas, bool ascii);
/* Sends only what differs from the frame before. */
void terminal_show(const Canvas *canvas, const Theme *theme);
void terminal_forget_frame(void);
void terminal_ring(void);
/* To the clipboard, by OSC 52. A terminal may ignore that, and does not say. */
void terminal_copy(const char *text);
