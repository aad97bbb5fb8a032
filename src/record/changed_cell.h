/* One value of a row as format 2 has it: in terms of the row before, and of the instant. */
#pragma once

#include <jansson.h>

#include "model/column.h"

typedef struct {
    const Column *column;
    double drift; /* what a number has gained by itself since the row before */
    Instant now;
} CellStep;

bool cell_has_changed(CellStep step, const Row *before, const Row *after);
/* For a new row, the one before is NULL. */
json_t *changed_cell_to_json(CellStep step, const Row *before, const Row *after);
/* With a NULL value, the cell is carried over from the row before. */
void changed_cell_apply(CellStep step, const Row *before, const json_t *value, Row *after,
                        Arena *arena);
