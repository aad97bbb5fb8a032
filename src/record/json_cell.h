/* One value of one row, to and from JSON. */
#pragma once

#include <jansson.h>

#include "model/column.h"

json_t *json_from_cell(const Column *column, const Row *row);
/* A value that is absent, null or of the wrong type leaves the field undefined. */
void json_into_cell(const json_t *value, const Column *column, Row *row, Arena *arena);
/* The ids with a dot, such as "remedy.change", make an inner object, or null if their first is. */
json_t *json_from_row(const ColumnList *columns, const Row *row);
const json_t *json_member_for(const json_t *object, const Column *column);

/* Null unless it is finite. */
json_t *json_from_number(double number, bool may_be_integer);
float json_to_float(const json_t *value);
json_t *json_from_texts(const Texts *texts);
/* Null for NULL. */
json_t *json_from_text(const char *text);
