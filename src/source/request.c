#include "source/request.h"

Instant moment_resolve(Moment moment, Instant now)
{
    if (moment.kind == MOMENT_AGO)
        return now - moment.amount;
    if (moment.kind == MOMENT_TIME_OF_DAY)
        return instant_floor(now - moment.amount, DAY) + moment.amount;
    return moment.amount;
}

void requests_add(Requests *requests, const Request *request)
{
    Request copy = *request;
    copy.text = arena_string(&requests->arena, request->text);
    copy.jobs = job_query_copy(&request->jobs, &requests->arena);
    ARRAY_PUSH(requests->list, copy);
}

void requests_free(Requests *requests)
{
    ARRAY_FREE(requests->list);
    arena_free(&requests->arena);
}

void wishes_apply(Wishes *wishes, const Request *request)
{
    if (request->kind == REQUEST_WINDOW)
        wishes->window = request->window;
    else if (request->kind == REQUEST_INTERVAL)
        wishes->interval_s = request->number;
    else if (request->kind == REQUEST_PAUSE || request->kind == REQUEST_RESUME)
        wishes->paused = request->kind == REQUEST_PAUSE;
    else if (request->kind == REQUEST_ONE_MORE)
        wishes->last_refresh++;
    else if (request->kind == REQUEST_COMPARE)
        wishes->compare_s = request->number;
    else if (request->kind == REQUEST_SPEED)
        wishes->speed = request->number;
}
