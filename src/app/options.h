/* An option is one record, which serves the command line, the configuration and --help. */
#pragma once

#include "app/settings.h"

typedef struct Option Option;

/* No error quotes the value: a misplaced DSN may hold a password. */
typedef bool OptionSetter(Settings *settings, const Option *option, const char *value,
                          Buffer *error);

struct Option {
    const char *name;
    char letter;
    const char *argument; /* NULL for a switch */
    const char *help;
    bool command_line_only;
    bool is_list; /* of Texts: a repeat adds to it, and a higher layer of settings replaces it */
    OptionSetter *set;
    size_t offset;      /* in Settings, for the setters that several options share */
    size_t flag_offset; /* of the flag that says that a moment was given */
    double lowest;
    double highest;
    const char *keyword; /* libpq's */
};

typedef struct {
    const Option *option;
    const char *value;
    int line; /* in the configuration */
} Choice;

typedef ARRAY(Choice) Choices;

/* In any letter case, with - or _ between words. NULL if there is none. */
const Option *option_named(const char *name);
/* NULL if the option is not among the choices. */
const char *last_value(const Choices *choices, const char *name);
/* The values are copied into the arena. After a mistake it goes on, and reports the first. */
bool options_parse(int argc, char **argv, Choices *choices, Arena *arena, Buffer *error);
void options_describe(Buffer *out);
