/* One value of one row, to and from JSON. */
#pragma once

#include <jansson.h>

#include "model/column.h"

json_t *json_from_cell(const Column *column, const Row *row);
/* A value that is absent, null or of the wrong type leaves the field undefined. */
void json_into_cell(const json_t *value, const Column *column, Row *row, Arena *arena);
/* Null for NULL. */
json_t *json_from_text(const char *text);
