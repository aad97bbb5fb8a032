#pragma once

#include "export/report.h"

/*
 * Writes the report to two new files in the current folder, as text and as JSON, and never over
 * an old one. The message names them, or the cause of the failure.
 */
bool save_report(const Report *report, Buffer *message);
/* The same for the report of a list of incidents, in one file. */
bool save_markdown(const Report *report, Buffer *message);
