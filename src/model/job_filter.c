#include "model/job_filter.h"

#include <string.h>
#include <strings.h>

#include "base/format.h"
#include "base/text.h"

const char *const attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_ACTOR] = "actor",   [ATTRIBUTE_QUEUE] = "queue",       [ATTRIBUTE_TENANT] = "tenant",
    [ATTRIBUTE_TAG] = "tag",       [ATTRIBUTE_ERROR] = "error",       [ATTRIBUTE_HOST] = "host",
    [ATTRIBUTE_WORKER] = "worker", [ATTRIBUTE_PRIORITY] = "priority", [ATTRIBUTE_STATUS] = "status",
};

static Texts join_texts(Texts first, Texts second, Arena *arena)
{
    size_t count = first.count + second.count;
    const char **items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] =
            arena_string(arena, i < first.count ? first.items[i] : second.items[i - first.count]);
    return (Texts){items, count};
}

/* Gives the filter a list of its own, with room for more. */
static JobCondition *detach(JobFilter *filter, size_t room, Arena *arena)
{
    JobCondition *items = arena_allocate(arena, (filter->count + room) * sizeof *items);
    for (size_t i = 0; i < filter->count; i++)
        items[i] = filter->items[i];
    filter->items = items;
    return items;
}

void job_filter_add_all(JobFilter *filter, JobFilter other, Arena *arena)
{
    if (other.count == 0)
        return;
    JobCondition *items = detach(filter, other.count, arena);
    for (size_t i = 0; i < other.count; i++) {
        items[filter->count] = other.items[i];
        items[filter->count++].patterns = join_texts(other.items[i].patterns, (Texts){0}, arena);
    }
}

void job_filter_add(JobFilter *filter, JobCondition condition, Arena *arena)
{
    if (condition.patterns.count > 0)
        job_filter_add_all(filter, (JobFilter){&condition, 1}, arena);
}

void job_filter_require(JobFilter *filter, Attribute attribute, const char *value, Arena *arena)
{
    const char *pattern = value ? value : "";
    EACH (const JobCondition, known, *filter)
        if (known->attribute == attribute && text_equal(job_condition_value(known), pattern))
            return;
    job_filter_add(filter, (JobCondition){attribute, {&pattern, 1}, true}, arena);
}

void job_filter_add_scope(JobFilter *filter, Scope scope, Arena *arena)
{
    job_filter_add(filter, (JobCondition){ATTRIBUTE_QUEUE, scope.queues, false}, arena);
    job_filter_add(filter, (JobCondition){ATTRIBUTE_ACTOR, scope.actors, false}, arena);
}

JobFilter job_filter_copy(JobFilter filter, Arena *arena)
{
    JobFilter copy = {0};
    job_filter_add_all(&copy, filter, arena);
    return copy;
}

/* TaskQ's own names for the columns are taken too. */
static bool read_attribute(const char *text, size_t length, Attribute *attribute, Buffer *error)
{
    static const char *const columns[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_TENANT] = "fairness_key",
        [ATTRIBUTE_TAG] = "tags",
        [ATTRIBUTE_ERROR] = "error_class",
        [ATTRIBUTE_HOST] = "hostname",
    };
    for (; length > 0 && *text == ' '; length--)
        text++;
    Label name = label_printf("%.*s", (int)length, text);
    for (*attribute = 0; *attribute < ATTRIBUTE_COUNT; ++*attribute)
        if (strcasecmp(name.text, attribute_names[*attribute]) == 0 ||
            (columns[*attribute] && strcasecmp(name.text, columns[*attribute]) == 0))
            return true;
    fail(error, "the name must be one of");
    patterns_describe(error, " ", (Texts){attribute_names, ATTRIBUTE_COUNT});
    return false;
}

/* A misspelt status would quietly select nothing. */
static bool check_status(const char *pattern, Buffer *error)
{
    static const char *const statuses[] = {"pending", "scheduled", "running", "succeeded",
                                           "failed",  "cancelled", "crashed", "abandoned"};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (text_matches(pattern, statuses[i]))
            return true;
    fail(error, "the status must match one of");
    patterns_describe(error, " ", (Texts){statuses, COUNT_OF(statuses)});
    return false;
}

bool job_filter_parse(JobFilter *filter, const char *text, Arena *arena, Buffer *error)
{
    const char *pattern = strchr(text, '=');
    if (!pattern)
        return fail(error, "must be NAME=PATTERN, as in tenant=acme");
    JobCondition condition = {.patterns = {&pattern, 1}};
    if (!read_attribute(text, (size_t)(pattern++ - text), &condition.attribute, error) ||
        (condition.attribute == ATTRIBUTE_STATUS && !check_status(pattern, error)))
        return false;
    for (size_t i = 0; i < filter->count && condition.attribute != ATTRIBUTE_TAG; i++) {
        const JobCondition *same = &filter->items[i];
        if (same->attribute == condition.attribute && !same->is_literal) {
            detach(filter, 0, arena)[i].patterns =
                join_texts(same->patterns, condition.patterns, arena);
            return true;
        }
    }
    job_filter_add(filter, condition, arena);
    return true;
}

Attributes job_filter_attributes(JobFilter filter)
{
    Attributes attributes = 0;
    EACH (const JobCondition, condition, filter)
        attributes |= ATTRIBUTE_BIT(condition->attribute);
    return attributes;
}

const char *job_condition_value(const JobCondition *condition)
{
    const char *first = condition->patterns.items[0];
    bool is_plain = condition->is_literal || !strpbrk(first, "*?[\\");
    return condition->patterns.count == 1 && is_plain ? first : NULL;
}

void job_filter_describe(Buffer *out, const char *separator, JobFilter filter)
{
    EACH (const JobCondition, condition, filter) {
        const char *name = attribute_names[condition->attribute];
        if (text_equal(job_condition_value(condition), "")) {
            buffer_join(out, separator, label_printf("no %s", name).text);
            continue;
        }
        buffer_join(out, separator, name);
        for (size_t i = 0; i < condition->patterns.count; i++) {
            const char *pattern = condition->patterns.items[i];
            buffer_printf(out, " %s%s", i > 0 ? "or " : "", *pattern ? pattern : "none");
        }
    }
}

bool group_by_parse(GroupBy *by, const char *text, Buffer *error)
{
    *by = (GroupBy){0};
    do {
        size_t length = strcspn(text, ",");
        if (by->count == MAX_GROUP_BY)
            return fail(error, "takes one name or two, as in tenant or host,error");
        if (!read_attribute(text, length, &by->items[by->count++], error))
            return false;
        text += length;
    } while (*text++);
    if (by->count == 2 && by->items[0] == by->items[1])
        return fail(error, "names %s twice", attribute_names[by->items[0]]);
    return true;
}
