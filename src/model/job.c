#include "model/job.h"

#include <ctype.h>

enum { ID_DIGITS = 32 };

const char *const job_state_names[JOB_STATE_COUNT] = {
    [JOBS_OPEN_OR_FAILED] = "open or failed",
    [JOBS_RUNNING] = "running",
    [JOBS_WAITING] = "waiting",
    [JOBS_RETRYING] = "retrying",
    [JOBS_FAILED] = "failed",
    [JOBS_ALL] = "all",
};

JobState job_query_state(const JobQuery *query)
{
    bool wants_all = query->order != JOBS_BY_STATE ||
                     job_filter_attributes(query->filter) & ATTRIBUTE_BIT(ATTRIBUTE_STATUS);
    return query->state == JOBS_OPEN_OR_FAILED && wants_all ? JOBS_ALL : query->state;
}

bool job_query_has_span(const JobQuery *query)
{
    return query->order != JOBS_BY_STATE || query->span.has_from || query->span.has_to;
}

JobQuery job_query_copy(const JobQuery *query, Arena *arena)
{
    JobQuery copy = *query;
    copy.filter = job_filter_copy(query->filter, arena);
    copy.claimed_from = arena_string(arena, query->claimed_from);
    copy.search = arena_string(arena, query->search);
    copy.ids = texts_copy(query->ids, arena);
    copy.after.queue = arena_string(arena, query->after.queue);
    return copy;
}

Label job_id_digits(const char *text, size_t at_least)
{
    Label digits = {""};
    size_t count = 0;
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '-' || isspace(*next))
            continue;
        if (!isxdigit(*next) || count == ID_DIGITS)
            return (Label){""};
        digits.text[count++] = (char)tolower(*next);
    }
    return count >= at_least ? digits : (Label){""};
}
