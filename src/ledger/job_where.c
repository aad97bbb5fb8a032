#include "ledger/job_where.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/session.h"

/* The attributes that job_where.sql can compare as they are, which lets it use an index. */
#define COMPARED                                                                                   \
    (ATTRIBUTE_BIT(ATTRIBUTE_QUEUE) | ATTRIBUTE_BIT(ATTRIBUTE_ACTOR) |                             \
     ATTRIBUTE_BIT(ATTRIBUTE_TENANT) | ATTRIBUTE_BIT(ATTRIBUTE_TAG))

static void add_character(Buffer *regex, char character)
{
    if (isascii(character) && ispunct(character))
        buffer_add(regex, "\\");
    buffer_append(regex, &character, 1);
}

/* Just past the bracket that closes the set, or NULL if none does. */
static const char *end_of_set(const char *at)
{
    at += 1 + (at[1] == '!' || at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        const char *class_end = strncmp(at, "[:", 2) == 0 ? strstr(at + 2, ":]") : NULL;
        if (class_end)
            at = class_end + 1;
        else if (*at == '\\' && at[1])
            at++;
    }
    return *at ? at + 1 : NULL;
}

static void add_set(Buffer *regex, const char *at, const char *end)
{
    bool is_negated = at[1] == '!';
    buffer_add(regex, is_negated ? "[^" : "[");
    for (at += 1 + is_negated; at < end; at++) {
        if (*at == '\\')
            add_character(regex, *++at);
        else
            buffer_append(regex, at, 1);
    }
}

static void add_wildcard(Buffer *regex, const char *at)
{
    while (*at) {
        const char *set_end = *at == '[' ? end_of_set(at) : NULL;
        if (set_end) {
            add_set(regex, at, set_end);
            at = set_end;
        } else if (*at == '*' || *at == '?') {
            buffer_add(regex, *at++ == '*' ? ".*" : ".");
        } else {
            at += *at == '\\' && at[1];
            add_character(regex, *at++);
        }
    }
}

/* As in text_matches, a pattern is the text itself or a wildcard. No wildcard matches "none". */
static void add_condition(Buffer *regex, const JobCondition *condition)
{
    buffer_add(regex, "(?:");
    for (size_t i = 0; i < condition->patterns.count; i++) {
        const char *pattern = condition->patterns.items[i];
        buffer_add(regex, i > 0 ? "|" : "");
        for (const char *at = pattern; *at; at++)
            add_character(regex, *at);
        if (!condition->is_literal && strpbrk(pattern, "*?[\\")) {
            buffer_add(regex, "|(?=.)");
            add_wildcard(regex, pattern);
        }
    }
    buffer_add(regex, ")$");
}

static json_t *json_of(Ledger *ledger, const char *text)
{
    return json_string(text_keep(&ledger->arena, text, strlen(text)));
}

/* The conditions on one attribute make one expression. Each one on tags may match another tag. */
static void add_regex(Ledger *ledger, json_t *root, const JobCondition *condition)
{
    Label key = label_printf("%s~", attribute_names[condition->attribute]);
    json_t *earlier = json_object_get(root, key.text);
    Buffer regex = {0};
    if (json_is_string(earlier))
        buffer_printf(&regex, "(?=%s)", json_string_value(earlier));
    buffer_add(&regex, "^");
    add_condition(&regex, condition);
    json_t *value = json_of(ledger, regex.bytes);
    buffer_free(&regex);
    if (condition->attribute != ATTRIBUTE_TAG)
        json_object_set_new(root, key.text, value);
    else if (earlier)
        json_array_append_new(earlier, value);
    else
        json_object_set_new(root, key.text, json_pack("[o]", value));
}

const char *job_where_parameter(Ledger *ledger, JobFilter filter)
{
    json_t *root = json_object();
    EACH (const JobCondition, condition, filter) {
        const char *name = attribute_names[condition->attribute];
        const char *value = job_condition_value(condition);
        if (value && *value && (COMPARED & ATTRIBUTE_BIT(condition->attribute)) &&
            !json_object_get(root, name))
            json_object_set_new(root, name, json_of(ledger, value));
        else
            add_regex(ledger, root, condition);
    }
    size_t size = json_dumpb(root, NULL, 0, JSON_COMPACT);
    char *text = arena_allocate(&ledger->arena, size + 1);
    json_dumpb(root, text, size, JSON_COMPACT);
    json_decref(root);
    return text;
}

const char *why_unreadable(Ledger *ledger, Attributes attributes)
{
    static const char *const needs[ATTRIBUTE_COUNT][4] = {
        [ATTRIBUTE_TENANT] = {"jobs.fairness_key", "jobs_archive.fairness_key"},
        [ATTRIBUTE_TAG] = {"jobs.tags", "jobs_archive.tags"},
        [ATTRIBUTE_PRIORITY] = {"jobs.priority", "jobs_archive.priority"},
        [ATTRIBUTE_HOST] = {"job_attempts.attempt", "job_attempts_archive.attempt",
                            "job_attempts_archive.worker_id", "workers.hostname"},
        [ATTRIBUTE_WORKER] = {"job_attempts.attempt", "job_attempts_archive.attempt",
                              "job_attempts_archive.worker_id", "workers.hostname"},
    };
    const Layout *layout = &ledger->layout;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        for (size_t i = 0; i < COUNT_OF(*needs) && (attributes & ATTRIBUTE_BIT(attribute)); i++) {
            const char *name = needs[attribute][i];
            if (!name || layout_has(layout, name))
                continue;
            if (!layout_withholds(layout, name))
                return arena_printf(&ledger->arena, "this ledger has no %s", name);
            const char *dot = strchr(name, '.');
            return arena_printf(&ledger->arena,
                                "this role may not read %s; the %s needs GRANT SELECT (%s) ON "
                                "%s.%.*s",
                                name, attribute_names[attribute], dot + 1, layout->schema,
                                (int)(dot - name), name);
        }
    }
    return NULL;
}
