/* What --queue and --actor ask for. */
#pragma once

#include "base/buffer.h"
#include "model/facts.h"

/* Names or shell wildcards, which it does not own. An empty list lets everything through. */
typedef struct {
    Texts queues;
    Texts actors;
} Scope;

bool scope_is_whole(Scope scope);
/* A NULL name matches no pattern. */
bool patterns_match(Texts patterns, const char *name);
/* Appends the introduction and "mail, report*", or nothing if there are none. */
void patterns_describe(Buffer *out, const char *introduction, Texts patterns);
