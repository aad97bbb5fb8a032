/* One cause, one line: which finding explains which. */
#pragma once

#include "analysis/builder.h"

/* Gives each finding that another one explains its first cause. They must be ranked already, and
 * may change in severity. */
void fold_findings(const Builder *builder);
