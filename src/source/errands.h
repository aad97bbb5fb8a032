/* What is read only when someone asks, each in a transaction of its own between refreshes. */
#pragma once

#include "source/feed.h"
#include "source/past.h"

typedef enum { ERRAND_MESSAGE, ERRAND_JOB, ERRAND_JOBS, ERRAND_PAST, ERRAND_COUNT } ErrandKind;

/* Zeroed is empty. */
typedef struct {
    Requests latest[ERRAND_COUNT]; /* of each kind, only the last request counts */
    bool is_pending[ERRAND_COUNT];
    PastReader past;
} Errands;

void errands_accept(Errands *errands, const Request *request);
bool errands_are_pending(const Errands *errands);
/* Works on one, and puts its answer in the news. After a Trouble it stays pending. */
Trouble errands_serve(Errands *errands, const Watcher *live, Window window, double budget_s,
                      News *news);
/* Answers all that are pending with the news' cause. */
void errands_fail(Errands *errands, News *news);
void errands_free(Errands *errands);
