/* Reads a job's error message, which happens only when the user asks for it. */
#include "ledger/session.h"

static void take_message(Answer *answer, void *context)
{
    Buffer *out = context;
    Arena arena = {0};
    if (answer->failure)
        buffer_printf(out, "(could not be read: %s)", answer->reason);
    else if (cursor_next_row(&answer->rows))
        buffer_add(out, wire_text(cursor_take(&answer->rows), &arena));
    else
        buffer_add(out, "(the ledger has no message for this job)");
    arena_free(&arena);
}

void ledger_read_error_message(Ledger *ledger, const char *job_id, Buffer *out)
{
    session_queue(ledger, &(Question){.statement = "error_message",
                                      .part = PART_NONE,
                                      .parameters = {job_id},
                                      .take = take_message,
                                      .context = out});
}
