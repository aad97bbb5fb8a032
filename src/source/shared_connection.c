#include "source/shared_connection.h"

#include <pthread.h>

#include "base/memory.h"

/* Each waiter has a condition of its own, so that an unlock wakes one thread and not all. */
typedef struct Waiter {
    pthread_cond_t is_first;
    struct Waiter *next;
} Waiter;

struct SharedConnection {
    Link *link;
    pthread_mutex_t mutex; /* guards the rest */
    bool is_locked;
    Waiter *first;
    Waiter *last;
    Load load;
};

SharedConnection *shared_connection_new(void)
{
    SharedConnection *connection = allocate(1, sizeof *connection);
    connection->link = link_new();
    pthread_mutex_init(&connection->mutex, NULL);
    return connection;
}

void shared_connection_free(SharedConnection *connection)
{
    pthread_mutex_destroy(&connection->mutex);
    link_free(connection->link);
    free(connection);
}

Link *shared_connection_link(const SharedConnection *connection)
{
    return connection->link;
}

void shared_connection_lock(SharedConnection *connection)
{
    Waiter waiter = {0};
    pthread_cond_init(&waiter.is_first, NULL);
    pthread_mutex_lock(&connection->mutex);
    if (connection->first)
        connection->last->next = &waiter;
    else
        connection->first = &waiter;
    connection->last = &waiter;
    while (connection->is_locked || connection->first != &waiter)
        pthread_cond_wait(&waiter.is_first, &connection->mutex);
    connection->first = waiter.next;
    if (!connection->first)
        connection->last = NULL;
    connection->is_locked = true;
    pthread_mutex_unlock(&connection->mutex);
    pthread_cond_destroy(&waiter.is_first);
} // NOLINT(clang-analyzer-core.StackAddressEscape): the waiter has left the queue

bool shared_connection_try_lock(SharedConnection *connection)
{
    pthread_mutex_lock(&connection->mutex);
    bool is_free = !connection->is_locked && !connection->first;
    connection->is_locked |= is_free;
    pthread_mutex_unlock(&connection->mutex);
    return is_free;
}

void shared_connection_unlock(SharedConnection *connection)
{
    pthread_mutex_lock(&connection->mutex);
    connection->is_locked = false;
    if (connection->first)
        pthread_cond_signal(&connection->first->is_first);
    pthread_mutex_unlock(&connection->mutex);
}

Load shared_connection_add_load(SharedConnection *connection, Load change)
{
    pthread_mutex_lock(&connection->mutex);
    connection->load.pollers += change.pollers;
    connection->load.cost_s += change.cost_s;
    Load load = connection->load;
    pthread_mutex_unlock(&connection->mutex);
    return load;
}
