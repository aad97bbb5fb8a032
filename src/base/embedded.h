/* The files of sql/ and themes/, compiled in by embed.sh. */
#pragma once

typedef struct {
    const char *name; /* without its folder: "waiting.sql" */
    const unsigned char *text;
} EmbeddedFile;

/* Ends with a NULL name. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const char *embedded_text(const char *stem, const char *suffix);
