#include "source/request.h"

void requests_add(Requests *requests, const Request *request)
{
    Request copy = *request;
    copy.text = arena_string(&requests->arena, request->text);
    copy.jobs = job_query_copy(&request->jobs, &requests->arena);
    copy.exploration.filter = job_filter_copy(request->exploration.filter, &requests->arena);
    ARRAY_PUSH(requests->list, copy);
}

void requests_free(Requests *requests)
{
    ARRAY_FREE(requests->list);
    arena_free(&requests->arena);
}

void source_options_apply(SourceOptions *source_options, const Request *request)
{
    if (request->kind == REQUEST_WINDOW)
        source_options->window = request->window;
    else if (request->kind == REQUEST_INTERVAL)
        source_options->interval_s = request->number;
    else if (request->kind == REQUEST_PAUSE || request->kind == REQUEST_RESUME)
        source_options->paused = request->kind == REQUEST_PAUSE;
    else if (request->kind == REQUEST_ONE_MORE)
        source_options->last_refresh++;
    else if (request->kind == REQUEST_COMPARE)
        source_options->compare_s = request->number;
    else if (request->kind == REQUEST_SPEED)
        source_options->speed = request->number;
}
