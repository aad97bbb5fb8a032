#include "ui/sizing_task.h"

#include "analysis/sizing/sizing.h"
#include "base/text.h"
#include "base/thread.h"

/* Dispatching so many takes about a quarter of a frame's 16 ms. */
enum { MOST_JOBS_IN_A_FRAME = 40 * 1000 };

static void run_free(SizingRun *run)
{
    snapshot_release(run->real);
    snapshot_release(run->supposed);
    ARRAY_FREE(run->what_ifs);
    arena_free(&run->names);
    *run = (SizingRun){0};
}

static bool answers(const SizingRun *run, const Snapshot *snapshot, const WhatIfs *what_ifs)
{
    if (!run->supposed || run->real->window != snapshot->window ||
        run->what_ifs.count != what_ifs->count)
        return false;
    for (size_t i = 0; i < what_ifs->count; i++) {
        WhatIf one = run->what_ifs.items[i];
        WhatIf other = what_ifs->items[i];
        if (one.change != other.change || one.to != other.to ||
            !text_equal(one.subject, other.subject))
            return false;
    }
    return true;
}

static void *replay(void *argument)
{
    SizingTask *task = argument;
    task->running.supposed = sizing_suppose(task->running.real, &task->running.what_ifs);
    atomic_store(&task->has_ended, true);
    return NULL;
}

static bool start(SizingTask *task, Snapshot *snapshot, const WhatIfs *what_ifs)
{
    SizingRun *run = &task->running;
    run->real = snapshot_retain(snapshot);
    EACH (const WhatIf, what_if, *what_ifs)
        ARRAY_PUSH(
            run->what_ifs,
            (WhatIf){what_if->change, arena_string(&run->names, what_if->subject), what_if->to});
    atomic_store(&task->has_ended, false);
    task->is_running = thread_start(&task->thread, replay, task) == 0;
    if (!task->is_running)
        run_free(run);
    return task->is_running;
}

Snapshot *sizing_task_suppose(SizingTask *task, Snapshot *snapshot, const WhatIfs *what_ifs)
{
    bool has_answer = answers(&task->last, snapshot, what_ifs);
    if (has_answer && task->last.real == snapshot)
        return snapshot_retain(task->last.supposed);
    if (sizing_replayed_jobs(snapshot, what_ifs) <= MOST_JOBS_IN_A_FRAME ||
        (!task->is_running && !start(task, snapshot, what_ifs)))
        return sizing_suppose(snapshot, what_ifs);
    return has_answer ? snapshot_retain(task->last.supposed) : sizing_announce(snapshot, what_ifs);
}

bool sizing_task_collect(SizingTask *task, bool waits)
{
    if (!task->is_running || !(waits || atomic_load(&task->has_ended)))
        return false;
    pthread_join(task->thread, NULL);
    task->is_running = false;
    run_free(&task->last);
    task->last = task->running;
    task->running = (SizingRun){0};
    return true;
}

void sizing_task_free(SizingTask *task)
{
    sizing_task_collect(task, true);
    run_free(&task->last);
}
