#include "analysis/forecast/commands.h"

#include <math.h>
#include <string.h>

#include "base/format.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/@+"

Remedy remedy_none(void)
{
    return (Remedy){.from = NAN, .to = NAN, .clears_in_s = NAN, .then_to = NAN};
}

static void add_quoted(Buffer *out, const char *text, const char *quote_within)
{
    buffer_add(out, "'");
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add(out, quote_within);
        else
            buffer_append(out, text, 1);
    }
    buffer_add(out, "'");
}

static void add_word(Buffer *out, const char *text)
{
    if (*text && !text[strspn(text, PLAIN)])
        buffer_add(out, text);
    else
        add_quoted(out, text, "'\\''");
}

static void start_workers(Buffer *out, const Remedy *remedy, const CapacityRow *queue)
{
    buffer_printf(out, "taskq worker --actors MODULE:ATTR --queues%s",
                  *remedy->subject == '-' ? "=" : " ");
    add_word(out, remedy->subject);
    buffer_printf(out, " --max-concurrency %.0f", queue->slots_per_worker);
}

/* A name that starts with a dash would be read as an option, so it goes last. */
static void set_cap(Buffer *out, const char *verb, const Remedy *remedy)
{
    Label option = label_printf("--max-concurrent %.0f", remedy->to);
    bool is_last = *remedy->subject == '-';
    buffer_printf(out, "taskq %s %s%s", verb, is_last ? option.text : "", is_last ? " -- " : "");
    add_word(out, remedy->subject);
    if (!is_last)
        buffer_printf(out, " %s", option.text);
}

/* The warning is inside the statement, so that it goes wherever the command is pasted. */
static void edit_cap(Buffer *out, const Remedy *remedy, const char *schema)
{
    Buffer sql = {0};
    buffer_printf(&sql,
                  "UPDATE \"%s\".actor_config SET max_concurrent = %.0f WHERE actor = ", schema,
                  remedy->to);
    add_quoted(&sql, remedy->subject, "''");
    buffer_printf(&sql, " -- %s", remedy->trap);
    buffer_add(out, "psql \"$TASKQ_PG_DSN\" -c ");
    add_word(out, buffer_text(&sql));
    buffer_free(&sql);
}

void remedy_add_command(Remedy *remedy, Change change, const CapacityRow *queue,
                        const Snapshot *snapshot, Arena *arena)
{
    Buffer command = {0};
    if (change == CHANGE_WORKERS) {
        start_workers(&command, remedy, queue);
        if (remedy->to - remedy->from > 1)
            remedy->trap = arena_printf(arena, "run it %.0f times", remedy->to - remedy->from);
    } else if (change == CHANGE_QUEUE_CAP) {
        set_cap(&command, "queues set-max-concurrent", remedy);
        remedy->trap = "then restart the queue's workers, which read its cap only when they start";
    } else if (queue->prefetches == FLAG_YES) {
        remedy->trap = arena_printf(arena,
                                    "it works at once, but workers then refuse to start: also set "
                                    "max_concurrent=%.0f in @actor, and deploy with "
                                    "--force-update-actor-config",
                                    remedy->to);
        edit_cap(&command, remedy, snapshot->schema);
    } else {
        set_cap(&command, "actor-config set", remedy);
    }
    remedy->command = arena_string(arena, buffer_text(&command));
    buffer_free(&command);
}
