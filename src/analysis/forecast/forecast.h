/* The step that measures each queue, and adds its capacity row and its loads to the snapshot. */
#pragma once

#include "analysis/builder.h"

void build_forecast(Builder *builder);
/* For each window: adds the queues that only it knows, and takes out the time in buffers. */
void finish_forecast(Builder *builder);
void forecast_free(Builder *builder);
/* NULL if either name is, or if the actor has had no job in that queue lately. */
const ActorLoadRow *actor_load(const Builder *builder, const char *queue, const char *actor);
