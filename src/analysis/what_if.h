/* The forecast under changes that were not made. It needs only a snapshot, so a replay has it too.
 */
#pragma once

#include "model/snapshot.h"

/* As --what-if takes it, such as "workers:QUEUE=N". The subject goes in the arena. */
bool what_if_parse(const char *text, WhatIf *what_if, Arena *arena, Buffer *error);
/* Fails if the snapshot has no such queue or actor. */
bool what_if_check(const Snapshot *snapshot, const WhatIf *what_if, Buffer *error);
/* A new reference to a snapshot that differs only in its capacity rows, which say so. */
Snapshot *what_if_apply(Snapshot *snapshot, const WhatIfs *what_ifs);
/* The load of a queue whose cap matters most, for keys that change it. NULL if it has none. */
const ActorLoadRow *what_if_main_load(const Snapshot *snapshot, const char *queue);
