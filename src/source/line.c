#include "source/line.h"

#include <pthread.h>

#include "base/memory.h"

struct Line {
    Link *link;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t turn_ended;
    uint64_t turns_asked;
    uint64_t turns_ended;
    Load load;
};

Line *line_new(void)
{
    Line *line = allocate(1, sizeof *line);
    line->link = link_new();
    pthread_mutex_init(&line->mutex, NULL);
    pthread_cond_init(&line->turn_ended, NULL);
    return line;
}

void line_free(Line *line)
{
    pthread_cond_destroy(&line->turn_ended);
    pthread_mutex_destroy(&line->mutex);
    link_free(line->link);
    free(line);
}

Link *line_link(const Line *line)
{
    return line->link;
}

void line_begin_turn(Line *line)
{
    pthread_mutex_lock(&line->mutex);
    uint64_t ticket = line->turns_asked++;
    while (line->turns_ended != ticket)
        pthread_cond_wait(&line->turn_ended, &line->mutex);
    pthread_mutex_unlock(&line->mutex);
}

bool line_try_turn(Line *line)
{
    pthread_mutex_lock(&line->mutex);
    bool is_free = line->turns_asked == line->turns_ended;
    line->turns_asked += is_free;
    pthread_mutex_unlock(&line->mutex);
    return is_free;
}

void line_end_turn(Line *line)
{
    pthread_mutex_lock(&line->mutex);
    line->turns_ended++;
    pthread_cond_broadcast(&line->turn_ended);
    pthread_mutex_unlock(&line->mutex);
}

Load line_add_load(Line *line, Load change)
{
    pthread_mutex_lock(&line->mutex);
    line->load.pollers += change.pollers;
    line->load.cost_s += change.cost_s;
    Load load = line->load;
    pthread_mutex_unlock(&line->mutex);
    return load;
}
