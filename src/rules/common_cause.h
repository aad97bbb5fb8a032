/* Findings of one kind that began together, and so have one cause that the ledger does not show. */
#pragma once

#include "model/snapshot.h"

/* The findings must be ranked. The first of each such set takes the others as its effects. */
void fold_common_causes(Snapshot *snapshot);
