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

JobQuery job_query_copy(const JobQuery *query, Arena *arena)
{
    JobQuery copy = *query;
    const char **texts[] = {&copy.queue,       &copy.actor,  &copy.worker_id,
                            &copy.error_class, &copy.search, &copy.after.queue};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_string(arena, *texts[i]);
    if (query->ids.count == 0)
        return copy;
    const char **ids = arena_allocate(arena, query->ids.count * sizeof *ids);
    for (size_t i = 0; i < query->ids.count; i++)
        ids[i] = arena_string(arena, query->ids.items[i]);
    copy.ids.items = ids;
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
