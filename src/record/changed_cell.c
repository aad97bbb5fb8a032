#include "record/changed_cell.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "record/json_cell.h"

/* Three digits are within half of this, which leaves room for a value to wander. */
#define TOLERANCE 0.01
#define NEAR_SPAN (365 * DAY)
#define TICK (SECOND / 10)

enum { MAX_TREND_SHIFT = 3 };

static bool is_exact(const Column *column)
{
    return column->kind == CELL_COUNT || column->kind == CELL_NUMERAL;
}

static bool is_close(double stored, double value, double tolerance)
{
    if (!isfinite(stored) || !isfinite(value))
        return !isfinite(stored) && !isfinite(value);
    return fabs(stored - value) <= tolerance * fabs(value);
}

static json_t *rounded(double value)
{
    return json_from_number(strtod(label_printf("%.3g", value).text, NULL), true);
}

/* How many values at the start are those of the trend before, moved left by so many places. */
static size_t trend_overlap(const Trend *before, const Trend *after, size_t shift)
{
    size_t count = 0;
    while (count < after->count && shift + count < before->count &&
           is_close(before->values[shift + count], after->values[count], TOLERANCE))
        count++;
    return count;
}

/* [shift, overlap, the other values...] */
static json_t *trend_to_json(const Trend *before, const Trend *after)
{
    size_t best = 0;
    for (size_t shift = 1; shift <= MAX_TREND_SHIFT; shift++)
        if (trend_overlap(before, after, shift) > trend_overlap(before, after, best))
            best = shift;
    size_t overlap = trend_overlap(before, after, best);
    json_t *array = json_pack("[ii]", (int)best, (int)overlap);
    for (size_t i = overlap; i < after->count; i++)
        json_array_append_new(array, rounded(after->values[i]));
    return array;
}

static Trend trend_from_json(const Trend *before, const json_t *array, Arena *arena)
{
    size_t shift = (size_t)json_integer_value(json_array_get(array, 0));
    size_t overlap = array ? (size_t)json_integer_value(json_array_get(array, 1)) : before->count;
    shift = MIN(shift, before->count);
    overlap = MIN(overlap, before->count - shift);
    size_t count = overlap + MAX(json_array_size(array), 2) - 2;
    float *values = arena_allocate(arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = i < overlap ? before->values[shift + i]
                                : json_to_float(json_array_get(array, 2 + i - overlap));
    return (Trend){.values = values, .count = count};
}

/* A count is stored as its difference from this, as small numbers compress far better. */
static double count_before(const Column *column, const Row *before)
{
    double count = before ? FIELD_OF(double, column, before) : 0;
    return isfinite(count) ? count : 0;
}

static bool is_near(Instant at, Instant now)
{
    return at > now - NEAR_SPAN && at < now + NEAR_SPAN;
}

bool cell_has_changed(CellStep step, const Row *before, const Row *after)
{
    const Column *column = step.column;
    if (column_storage(column) == STORED_NUMBER)
        return !is_close(FIELD_OF(double, column, before) + step.drift,
                         FIELD_OF(double, column, after), is_exact(column) ? 0 : TOLERANCE);
    if (column_storage(column) == STORED_TREND) {
        const Trend *old = column_field(column, before);
        const Trend *new = column_field(column, after);
        return old->count != new->count || trend_overlap(old, new, 0) < new->count;
    }
    if (column_storage(column) == STORED_INSTANT &&
        is_near(FIELD_OF(Instant, column, after), step.now))
        return !(fabs(seconds_between(FIELD_OF(Instant, column, before),
                                      FIELD_OF(Instant, column, after))) < (double)TICK / SECOND);
    json_t *old = json_from_cell(column, before);
    json_t *new = json_from_cell(column, after);
    bool has_changed = !json_equal(old, new);
    json_decref(old);
    json_decref(new);
    return has_changed;
}

static const Trend *trend_of(const Column *column, const Row *row)
{
    static const Trend none;
    return row ? column_field(column, row) : &none;
}

json_t *changed_cell_to_json(CellStep step, const Row *before, const Row *after)
{
    const Column *column = step.column;
    Storage storage = column_storage(column);
    if (is_exact(column))
        return json_from_number(FIELD_OF(double, column, after) - count_before(column, before),
                                true);
    if (storage == STORED_NUMBER)
        return rounded(FIELD_OF(double, column, after));
    if (storage == STORED_TREND)
        return trend_to_json(trend_of(column, before), trend_of(column, after));
    Instant at = storage == STORED_INSTANT ? FIELD_OF(Instant, column, after) : INSTANT_NONE;
    if (is_near(at, step.now))
        return json_integer((step.now - at) / TICK);
    return json_from_cell(column, after);
}

static void carry_over(CellStep step, const Row *before, Row *after, Arena *arena)
{
    const Column *column = step.column;
    void *field = (char *)after + column->offset;
    Storage storage = column_storage(column);
    if (storage == STORED_TEXT)
        *(const char **)field = arena_string(arena, FIELD_OF(const char *, column, before));
    else if (storage == STORED_TEXTS)
        *(Texts *)field = texts_copy(FIELD_OF(Texts, column, before), arena);
    else if (storage == STORED_NUMBER)
        *(double *)field = FIELD_OF(double, column, before) + step.drift;
    else if (storage == STORED_INSTANT)
        *(Instant *)field = FIELD_OF(Instant, column, before);
    else if (storage == STORED_FLAG)
        *(Flag *)field = FIELD_OF(Flag, column, before);
    else if (storage == STORED_SEVERITY)
        after->severity = before->severity;
}

void changed_cell_apply(CellStep step, const Row *before, const json_t *value, Row *after,
                        Arena *arena)
{
    const Column *column = step.column;
    void *field = (char *)after + column->offset;
    if (column_storage(column) == STORED_TREND)
        *(Trend *)field = trend_from_json(trend_of(column, before), value, arena);
    else if (!value && before)
        carry_over(step, before, after, arena);
    else if (column_storage(column) == STORED_INSTANT && json_is_integer(value))
        *(Instant *)field =
            step.now - TICK * CLAMP(json_integer_value(value), -NEAR_SPAN / TICK, NEAR_SPAN / TICK);
    else if (is_exact(column) && json_is_number(value))
        *(double *)field = count_before(column, before) + json_number_value(value);
    else
        json_into_cell(value, column, after, arena);
}
