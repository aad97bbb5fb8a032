/* The steps that fill a snapshot, in the order that build.c runs them. */
#pragma once

#include "analysis/builder.h"

/* These measure the present, once for all windows. */
void build_actor_settings(Builder *builder);
void build_running(Builder *builder);
void build_waiting(Builder *builder);
void build_workers(Builder *builder);
void build_recent_attempts(Builder *builder);
void build_delays(Builder *builder);
void finish_actors(Builder *builder);
void build_usual_run_times(Builder *builder);
void build_queue_caps(Builder *builder);

/* These run for each window. */
void build_busy_times(Builder *builder);
void build_finished(Builder *builder);
void build_run_times(Builder *builder);
void build_schedules(Builder *builder);
void finish_queues(Builder *builder);
void build_objectives(Builder *builder);
void build_sizing(Builder *builder);
