/* The attributes of a job, and a filter on them that lists, groups and explanations share. */
#pragma once

#include "model/scope.h"

/* Where two of them select the same jobs, an explanation names the earlier one. */
typedef enum {
    ATTRIBUTE_ACTOR,
    ATTRIBUTE_QUEUE,
    ATTRIBUTE_TENANT,
    ATTRIBUTE_TAG,
    ATTRIBUTE_ERROR,
    ATTRIBUTE_HOST,
    ATTRIBUTE_WORKER,
    ATTRIBUTE_PRIORITY,
    ATTRIBUTE_STATUS,
    ATTRIBUTE_COUNT
} Attribute;

typedef unsigned Attributes;
#define ATTRIBUTE_BIT(attribute) (1U << (attribute))

/* A job must match one of the patterns. The empty pattern matches a job that has no such value. */
typedef struct {
    Attribute attribute;
    Texts patterns;
    bool is_literal; /* no character of them is a wildcard */
} JobCondition;

/* A job must meet every condition. Zeroed lets all through. It never changes what it points to. */
typedef struct {
    const JobCondition *items;
    size_t count;
} JobFilter;

enum { MAX_GROUP_BY = 2 };

typedef struct {
    Attribute items[MAX_GROUP_BY];
    size_t count;
} GroupBy;

extern const char *const attribute_names[ATTRIBUTE_COUNT];

/* Each of these adds to the filter, and keeps its own copy of the texts in the arena. */
void job_filter_add(JobFilter *filter, JobCondition condition, Arena *arena);
/* Exactly this value. NULL is a job that has none. */
void job_filter_require(JobFilter *filter, Attribute attribute, const char *value, Arena *arena);
void job_filter_add_scope(JobFilter *filter, Scope scope, Arena *arena);
void job_filter_add_all(JobFilter *filter, JobFilter other, Arena *arena);
/* "NAME=PATTERN". Patterns for one name are alternatives, except that a job needs every tag. */
bool job_filter_parse(JobFilter *filter, const char *text, Arena *arena, Buffer *error);

JobFilter job_filter_copy(JobFilter filter, Arena *arena);
Attributes job_filter_attributes(JobFilter filter);
/* The only value that the condition lets through, or NULL if there may be several. */
const char *job_condition_value(const JobCondition *condition);
/* Joins "queue hooks", "tenant acme or globex" and "no tag" to the text, with the separator. */
void job_filter_describe(Buffer *out, const char *separator, JobFilter filter);

/* "tenant" or "host,error" */
bool group_by_parse(GroupBy *by, const char *text, Buffer *error);
