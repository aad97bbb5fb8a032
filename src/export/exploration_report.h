/* Groups and explanations, in the formats that differ from those of a plain table. */
#pragma once

#include "export/report.h"
#include "record/json_writer.h"

/* The context is the Report. */
RowConverter json_of_explored_row;
/* The groups must not be by tenant or tag: those are users' text, and too many for labels. */
void groups_as_prometheus(Buffer *out, const Report *reports, size_t count);
