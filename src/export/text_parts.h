/* What the printed tables and --check share. */
#pragma once

#include "export/report.h"

/* Appends the line safely, as it may hold the ledger's text, and empties it. */
void end_line(Buffer *out, Buffer *line, bool ascii);
void add_panel_notes(Buffer *out, const Report *report, const Panel *panel);
/* Each cause, with its consequences indented under it. */
void add_findings(Buffer *out, const Report *report);
