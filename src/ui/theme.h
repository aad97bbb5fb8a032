/* Drawing names a role, and the theme says what each role looks like. */
#pragma once

#include "base/ini_file.h"
#include "model/rows.h"

typedef enum {
    ROLE_TEXT,
    ROLE_DIM,
    ROLE_TITLE,
    ROLE_BORDER,
    ROLE_HEADING,
    ROLE_ACTIVE,
    ROLE_KEY,
    ROLE_CURSOR,
    ROLE_GRAPH,
    ROLE_STALE,
    ROLE_OK,
    ROLE_INFO,
    ROLE_WARNING,
    ROLE_CRITICAL,
    ROLE_OK_BANNER,
    ROLE_WARNING_BANNER,
    ROLE_CRITICAL_BANNER,
    ROLE_COUNT
} Role;

typedef enum { STYLE_BOLD, STYLE_DIM, STYLE_UNDERLINE, STYLE_REVERSE, STYLE_COUNT } StyleFlag;

enum { TERMINAL_COLOUR = -1 };

typedef struct {
    bool is_set;
    short of_256;
    short of_8;
} Colour;

typedef struct {
    Colour foreground;
    Colour background;
    unsigned flags; /* a bit for each StyleFlag */
} Style;

typedef struct {
    const char *name;
    Style styles[ROLE_COUNT];
} Theme;

enum { BUILT_IN_THEMES = 6 };

typedef struct {
    Theme items[BUILT_IN_THEMES + 1]; /* the last built-in one uses no colour */
    size_t count;
    size_t chosen;
} Themes;

/* Loads the built-in themes, and the file too if the choice is none of their names. */
bool themes_load(Themes *themes, const char *choice, Buffer *error);
/* Its context is a Theme. */
bool theme_visit(void *context, const IniEntry *entry, Buffer *error);
/* What a role leaves unset comes from the cursor, if it is under it, and from the text. */
Style theme_style(const Theme *theme, Role role, bool under_cursor);
/* ROLE_TEXT for none. */
Role role_of_severity(Severity severity);
