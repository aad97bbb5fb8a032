/* A queue's forecast in words, and as a line into the future. */
#pragma once

#include "model/snapshot.h"

/* "growing; 2,100 due, 8.1/s in, 3.9/s out; limit: cap 2 of export_csv" */
void describe_forecast(Buffer *out, const CapacityRow *queue);
/* "clears in 8m", "growing" */
Label outlook_text(const CapacityRow *queue);
/* Of one queue or, for NULL, of all. NAN if that queue's outlook is unknown. */
double due_after(const Snapshot *snapshot, const char *queue, double seconds);
