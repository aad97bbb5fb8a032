/* What an operator types to make a change, on the fleet's own version of TaskQ. */
#pragma once

#include "model/snapshot.h"

Remedy remedy_none(void);
/* Sets its command and its trap, in the arena, from its subject and numbers. */
void remedy_add_command(Remedy *remedy, Change change, const CapacityRow *queue,
                        const Snapshot *snapshot, Arena *arena);
