/* Threads that leave signals to the main one, and waits that end. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Returns 0 or the error's number. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
/* pthread_cond_wait up to a monotonic deadline. Returns false if that has passed. */
bool thread_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline);
