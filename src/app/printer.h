/* Writes reports to the standard output in the chosen format, and says how a run should end. */
#pragma once

#include "app/settings.h"
#include "export/report.h"

typedef struct {
    const Settings *settings;
    Buffer *error;
    size_t printed;
    bool has_header;
    bool is_over; /* the reader has gone, or nothing more can be printed */
} Printer;

/* Of all that the settings select. The name may be NULL. */
Report report_for(const Settings *settings, const char *fleet, Snapshot *snapshot);
/* Whether the output is one document about all fleets, so that it has to wait for each. */
bool printer_needs_all(const Printer *printer);
/* Each returns an exit status, with the cause of a failure in the error. */
int printer_print(Printer *printer, const Report *report, bool is_first_of_fleet);
int printer_print_all(Printer *printer, const Report *reports, size_t count);
/* Fails if a what-if names a queue or an actor that the snapshot lacks. */
bool check_what_ifs(const Settings *settings, const Snapshot *snapshot, Buffer *error);
