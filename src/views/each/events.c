/* What has changed while we watched. The screen shows it under the incidents. */
#include "views/view.h"

#define ROW EventRow

static void tell_in_full(Buffer *advice, const Row *row, bool is_live)
{
    (void)is_live;
    buffer_replace(advice, "%s", ((const EventRow *)row)->text);
}

const Panel events_panel = {
    .set = &row_sets[SET_EVENTS],
    .title = "Events",
    .table = TABLE_EVENTS,
    .fields = {SHOW(sequence, 0), SHOW(at, 0), SHOW(row.severity, 2), SHOW(kind, 1), SHOW(text, 0)},
    .sort = FIELD_ID(ROW, sequence),
    .then_by = FIELD_ID(ROW, at),
    .when_empty = "Nothing has changed since taskq-top started.",
    .copies = FIELD_ID(ROW, text),
    .advise = tell_in_full,
};

const View events_view = {
    .name = "events",
    .title = "Incidents",
    .key = "8",
    .tiles = {{.panel = &incidents_panel}, {.panel = &events_panel}},
    .prints = {&events_panel},

};
