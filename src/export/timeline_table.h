/* The timeline as rows, so that every format can print it. */
#pragma once

#include "views/panel.h"

extern const Panel timeline_panel;

/* A new reference to the same snapshot, with TABLE_TIMELINE filled in. */
Snapshot *with_timeline_table(Snapshot *snapshot);
