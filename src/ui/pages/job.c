/* One job: its times and deadlines, its attempts and events, and how to act on it. */
#include <string.h>

#include "analysis/job_wait.h"
#include "base/format.h"
#include "model/commands.h"
#include "ui/answer.h"
#include "ui/pages/pages.h"
#include "ui/widgets/sheet.h"
#include "views/job_query.h"

#define ROW JobRow

enum { FACT_WIDTH = 39 };

/* One with a drop order is left out while it says nothing. */
static const Panel FACTS = {
    .title = "Job",
    .table = TABLE_JOBS,
    .fields = {SHOW(row.actor, 0),
               SHOW(row.queue, 0),
               SHOW(status, 0),
               SHOW(archived, 1),
               SHOW(attempt, 0),
               SHOW(created_at, 0),
               SHOW(scheduled_at, 0),
               SHOW(started_at, 1),
               SHOW(finished_at, 1),
               SHOW(wait_s, 1),
               SHOW(run_s, 1),
               SHOW(error_class, 1),
               SHOW(worker, 1),
               SHOW(worker_id, 1),
               SHOW(last_heartbeat_at, 1),
               SHOW(lock_expires_at, 1),
               SHOW(schedule_to_close, 1),
               SHOW(start_to_close_s, 1),
               SHOW(cancel_phase, 1),
               SHOW(cancel_requested_at, 1),
               SHOW(priority, 1),
               SHOW(tags, 1),
               SHOW(identity_key, 1),
               SHOW(fairness_key, 1),
               SHOW(snooze_count, 1),
               SHOW(rate_limit_blocked_count, 1),
               SHOW(awaiting, 1),
               SHOW(progress_seq, 1),
               SHOW(deps_pending, 1),
               SHOW(step_key, 1),
               SHOW(schedule_id, 1),
               SHOW(trace_id, 1)},
    .copies = FIELD_ID(ROW, id),
};

static void describe_value(Buffer *out, const Column *column, const Row *row, CellStyle style)
{
    buffer_truncate(out, 0);
    Instant at = column->kind == CELL_TIME ? FIELD_OF(Instant, column, row) : INSTANT_NONE;
    if (instant_is_finite(at)) {
        cell_text(out, &(Column){.offset = column->offset, .kind = CELL_CLOCK}, row, style);
        buffer_add(out, ", ");
    }
    cell_text(out, column, row, style);
    if (column->offset == FIELD_ID(ROW, attempt))
        buffer_printf(out, " of %s", format_count(((const JobRow *)row)->max_attempts).text);
}

static void add_facts(Sheet *sheet, const Row *job, CellStyle style)
{
    static const char *const nothing[] = {"-", "0", "no"};
    ColumnList columns = panel_columns(&FACTS);
    Buffer value = {0};
    int x = 0;
    for (size_t i = 0; i < columns.count; i++) {
        describe_value(&value, columns.items[i], job, style);
        if (columns.drop_order[i] > 0 &&
            text_choice(buffer_text(&value), nothing, COUNT_OF(nothing)) >= 0)
            continue;
        int width = REMARK_WIDTH + canvas_measure(sheet->canvas, buffer_text(&value));
        if (x > 0 && x + width > sheet->area.width) {
            sheet->line++;
            x = 0;
        }
        Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line);
        pen_skip(&pen, x);
        pen_write_padded(&pen, ROLE_DIM, columns.items[i]->title, REMARK_WIDTH);
        pen_write(&pen, ROLE_TEXT, buffer_text(&value));
        x += (width / FACT_WIDTH + 1) * FACT_WIDTH;
    }
    sheet->line++;
    buffer_free(&value);
}

static void add_wait(Sheet *sheet, const JobRow *job, Instant now)
{
    add_remark(sheet, "Why", ROLE_TITLE,
               job->place ? "The forecast is still loading." : job->why_waiting);
    if (!job->why_waiting)
        return;
    Buffer text = {0};
    describe_jobs_ahead(&text, job);
    add_remark(sheet, "Ahead", ROLE_TEXT, text.bytes);
    buffer_free(&text);
    describe_job_start(&text, job, now);
    add_remark(sheet, "Starts", ROLE_TEXT, text.bytes);
    buffer_free(&text);
}

static void write_job(Sheet *sheet, Board *board)
{
    const Page *page = board_page(board);
    const JobRow *job = (const JobRow *)page_subject(page);
    add_wait(sheet, job, page->answer.lookup.snapshot->taken_at);
    add_facts(sheet, &job->row,
              (CellStyle){page->answer.lookup.snapshot->taken_at, sheet->canvas->ascii});
    Buffer text = {0};
    describe_job_link(&text, job, board->preferences.admin_url);
    add_remark(sheet, "Admin", ROLE_KEY, buffer_text(&text));
    Arena arena = {0};
    JobCommands commands = commands_for_job(page->answer.lookup.snapshot, job, &arena);
    add_command(sheet, "Retry", commands.retry.text);
    add_remark(sheet, "Beware", ROLE_WARNING, commands.retry.trap);
    add_command(sheet, "Cancel", commands.cancel.text);
    add_remark(sheet, "Beware", ROLE_WARNING, commands.cancel.trap);
    arena_free(&arena);
    buffer_free(&text);
}

static void settle_job(Board *board, Page *page)
{
    answer_settle(board, page, (Request){.kind = REQUEST_JOB, .text = page->subject},
                  &board->latest.job);
    Snapshot *answer = page->answer.lookup.snapshot;
    const Snapshot *fleet = board->latest.snapshots[board->source_options.window];
    /* Once only, since a later forecast would not fit the place that was read. */
    if (job_wait_needs_forecast(answer) && fleet && !(fleet->loading & NEEDS(RECENT))) {
        page_unlist(page);
        page->answer.lookup.snapshot = job_wait_explain(answer, fleet);
        snapshot_release(answer);
        answer = page->answer.lookup.snapshot;
    }
    /* It may have been asked for by the start of its id. */
    if (answer && answer->tables[TABLE_JOBS].rows.count > 0) {
        replace_string(&page->subject, answer->tables[TABLE_JOBS].rows.items[0]->key);
        replace_string(&page->title, page->subject);
    }
}

static void draw_job(Canvas *canvas, Rect area, Board *board)
{
    const Page *page = board_page(board);
    draw_breadcrumb(canvas, &area, board, NULL);
    if (!page_subject(page)) {
        const char *absence = answer_absence(page);
        canvas_write_wrapped(canvas, area, ROLE_TEXT, absence ? absence : "No such job.");
        return;
    }
    Pen pen = pen_on(canvas, rect_take_bottom(&area, 1), 0);
    write_hint(&pen, "r", "Read again");
    pen_printf(&pen, board->past.is_on ? ROLE_WARNING : ROLE_DIM, "As it was at %s",
               instant_to_clock(page->answer.lookup.snapshot->taken_at).text);
    draw_panes(canvas, area, board);
}

static void open_job(Page *page)
{
    static const TextPane text = {write_job};
    static const Tile tiles[MAX_TILES] = {{.panel = &attempts_panel},
                                          {.panel = &job_events_panel, .beside_previous = true}};
    ARRAY_PUSH(page->panes, (Pane){.kind = &text_pane, .content = &text});
    page_add_tables(page, tiles);
}

static void copy_command(Board *board, int index)
{
    (void)index;
    const Page *page = board_page(board);
    const JobRow *job = (const JobRow *)page_subject(page);
    if (!job)
        return;
    Arena arena = {0};
    JobCommands commands = commands_for_job(page->answer.lookup.snapshot, job, &arena);
    const char *command = commands.retry.text ? commands.retry.text : commands.cancel.text;
    if (command) {
        buffer_replace(&board->demands.copy, "%s", command);
        board_tell(board, SEVERITY_NONE, "Sent to the clipboard: the command to %s this job",
                   commands.retry.text ? "retry" : "cancel");
    } else {
        board_tell(board, SEVERITY_NONE, "This job can be neither retried nor cancelled.");
    }
    arena_free(&arena);
}

static const Action ACTIONS[] = {
    {.keys = "Y",
     .help = "copy its retry or cancel",
     .hint = "Copy command",
     .run = copy_command,
     .needs_cursor = true},
    {0},
};

const PageKind job_page = {
    .open = open_job, .settle = settle_job, .draw = draw_job, .about = &FACTS, .actions = ACTIONS};
