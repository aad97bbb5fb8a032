/* The metrics that are a column of a table. doc/outputs.md lists them. */
#pragma once

#include "record/row_sets.h"

typedef struct {
    const char *name;
    RowSetId set;
    FieldId field; /* a text is a label of a series whose value is 1 */
    bool adds_up;  /* otherwise there is no _other_ */
    bool windowed;
    bool (*takes)(const Row *row); /* NULL for all */
    const char *help;
} Metric;

extern const Metric metrics[];
extern const size_t metric_count;
