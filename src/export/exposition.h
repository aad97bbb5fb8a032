/* Prometheus's text format, in which the samples of a metric stand together whatever their fleet.
 */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

/* Zeroed is empty. */
typedef struct {
    Map families;      /* a Buffer by name */
    const char *fleet; /* a label of each sample that is added, or NULL */
} Exposition;

typedef struct {
    const char *name;
    const char *value; /* NULL leaves the label out */
} MetricLabel;

typedef struct {
    const char *name; /* without the prefix */
    const char *help;
    MetricLabel labels[3];
    double value;
} Sample;

/* One whose value is not finite is left out. */
void exposition_add(Exposition *exposition, const Sample *sample);
/* Also frees it. */
void exposition_finish(Exposition *exposition, Buffer *out);
