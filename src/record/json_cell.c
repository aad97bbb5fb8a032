#include "record/json_cell.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

#define LARGEST_EXACT_INTEGER 9e15

json_t *json_from_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_null();
}

json_t *json_from_number(double number, bool may_be_integer)
{
    if (!isfinite(number))
        return json_null();
    if (may_be_integer && number == round(number) && fabs(number) < LARGEST_EXACT_INTEGER)
        return json_integer((json_int_t)number);
    return json_real(number);
}

/* The key of a finding, as "kind:subject_id". */
static json_t *from_key(const char *key)
{
    if (!key)
        return json_null();
    int length = (int)strcspn(key, KEY_SEPARATOR);
    return json_sprintf("%.*s:%s", length, key, key + length + (key[length] != '\0'));
}

json_t *json_from_texts(const Texts *texts)
{
    json_t *array = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(array, json_from_text(texts->items[i]));
    return array;
}

/* Trends are most of a recording, and are only drawn, so small values keep four digits. */
static json_t *from_trend(const Trend *trend)
{
    json_t *array = json_array();
    for (size_t i = 0; i < trend->count; i++) {
        double value = trend->values[i];
        if (value != round(value))
            value = strtod(label_printf("%.4g", value).text, NULL);
        json_array_append_new(array, json_from_number(value, true));
    }
    return array;
}

json_t *json_from_cell(const Column *column, const Row *row)
{
    switch (column_storage(column)) {
    case STORED_TEXT:
        return (column->kind == CELL_KEY ? from_key
                                         : json_from_text)(FIELD_OF(const char *, column, row));
    case STORED_TEXTS:
        return json_from_texts(column_field(column, row));
    case STORED_SEVERITY:
        return json_from_text(severity_names[row->severity]);
    case STORED_FLAG:
        return FIELD_OF(Flag, column, row) ? json_boolean(FIELD_OF(Flag, column, row) == FLAG_YES)
                                           : json_null();
    case STORED_INSTANT:
        return FIELD_OF(Instant, column, row) == INSTANT_NONE
                   ? json_null()
                   : json_string(instant_to_iso(FIELD_OF(Instant, column, row)).text);
    case STORED_TREND:
        return from_trend(column_field(column, row));
    default:
        return json_from_number(FIELD_OF(double, column, row),
                                column->kind == CELL_COUNT || column->kind == CELL_NUMERAL ||
                                    column->kind == CELL_MILLISECONDS);
    }
}

static double to_number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

float json_to_float(const json_t *value)
{
    return fabs(to_number(value)) < 1e30 ? (float)to_number(value) : NAN;
}

static const char *to_text(const json_t *value, CellKind kind, Arena *arena)
{
    const char *text = json_string_value(value);
    const char *colon = text && kind == CELL_KEY ? strchr(text, ':') : NULL;
    if (colon)
        return arena_printf(arena, "%.*s" KEY_SEPARATOR "%s", (int)(colon - text), text, colon + 1);
    return arena_string(arena, text);
}

static Texts to_texts(const json_t *array, Arena *arena)
{
    size_t count = json_array_size(array);
    const char **items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = to_text(json_array_get(array, i), CELL_TEXT, arena);
    return (Texts){items, count};
}

static Trend to_trend(const json_t *array, Arena *arena)
{
    size_t count = json_array_size(array);
    float *values = arena_allocate(arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = json_to_float(json_array_get(array, i));
    return (Trend){values, count};
}

void json_into_cell(const json_t *value, const Column *column, Row *row, Arena *arena)
{
    void *field = (char *)row + column->offset;
    const char *text = json_string_value(value);
    switch (column_storage(column)) {
    case STORED_TEXT:
        *(const char **)field = to_text(value, column->kind, arena);
        break;
    case STORED_TEXTS:
        *(Texts *)field = to_texts(value, arena);
        break;
    case STORED_SEVERITY:
        row->severity = (Severity)MAX(text_choice(text, severity_names, SEVERITY_COUNT), 0);
        break;
    case STORED_FLAG:
        *(Flag *)field = json_is_boolean(value) ? flag_of(json_is_true(value)) : FLAG_UNKNOWN;
        break;
    case STORED_INSTANT:
        if (!text || !instant_from_iso(text, field))
            *(Instant *)field = INSTANT_NONE;
        break;
    case STORED_TREND:
        *(Trend *)field = to_trend(value, arena);
        break;
    case STORED_NUMBER:
        *(double *)field = to_number(value);
        break;
    }
}

/* Of "remedy.change", that is "remedy". Empty for an id without a dot. */
static Label group_of(const Column *column)
{
    const char *dot = strchr(column->id, '.');
    return dot ? label_printf("%.*s", (int)(dot - column->id), column->id) : (Label){""};
}

json_t *json_from_row(const ColumnList *columns, const Row *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < columns->count; i++) {
        const Column *column = columns->items[i];
        json_t *value = json_from_cell(column, row);
        Label group = group_of(column);
        if (!*group.text) {
            json_object_set_new_nocheck(object, column->id, value);
            continue;
        }
        if (!json_object_get(object, group.text))
            json_object_set_new(object, group.text,
                                json_is_null(value) ? json_null() : json_object());
        json_object_set_new(json_object_get(object, group.text), strchr(column->id, '.') + 1,
                            value);
    }
    return object;
}

const json_t *json_member_for(const json_t *object, const Column *column)
{
    Label group = group_of(column);
    if (!*group.text)
        return json_object_get(object, column->id);
    return json_object_get(json_object_get(object, group.text), strchr(column->id, '.') + 1);
}
