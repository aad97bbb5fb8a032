/* The step that measures each queue, and adds its capacity row and its flows to the snapshot. */
#pragma once

#include "analysis/builder.h"

void build_forecast(Builder *builder);
