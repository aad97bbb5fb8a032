/* INI files as people save them, for the configuration and the themes. */
#pragma once

#include "base/buffer.h"

enum { INI_FILE_MAX_BYTES = 1024 * 1024 };

typedef struct {
    const char *section;
    const char *name; /* NULL when the entry is the section's heading */
    const char *value;
    int line;
} IniEntry;

/* Returns false with the cause in error. */
typedef bool IniVisitor(void *context, const IniEntry *entry, Buffer *error);

/* The error starts with "origin:line:". It never quotes a line, which may hold a password. */
bool ini_text_parse(const char *text, const char *origin, IniVisitor *visit, void *context,
                    Buffer *error);
bool ini_file_parse(const char *path, IniVisitor *visit, void *context, Buffer *error);
