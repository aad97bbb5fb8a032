/* One finding: what changed, the evidence, what to do, and the jobs concerned. */
#include "analysis/levels.h"
#include "base/format.h"
#include "ui/answer.h"
#include "ui/pages/pages.h"
#include "ui/widgets/sheet.h"
#include "ui/widgets/timeline.h"
#include "views/forecast.h"
#include "views/job_query.h"

static void add_change(Sheet *sheet, const Snapshot *snapshot, const FindingRow *finding)
{
    const Timeline *timeline = snapshot->timeline;
    const char *queue = finding->row.actor ? NULL : finding->row.queue;
    Buffer text = {0};
    if (!timeline || !instant_is_finite(finding->since) ||
        !levels_describe_since(timeline, timeline_track(timeline, queue, finding->row.actor),
                               finding->since, &text))
        buffer_printf(&text, "for %s", format_rough_duration(finding->held_s).text);
    add_remark(sheet, finding->muted == FLAG_YES ? "Muted" : "When", ROLE_TITLE,
               buffer_text(&text));
    buffer_free(&text);
}

static void add_relatives(Sheet *sheet, const Snapshot *snapshot, const FindingRow *finding)
{
    Buffer text = {0};
    const FindingRow *cause = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
    if (cause)
        buffer_printf(&text, "%s %s: %s", cause->kind, cause->subject, cause->action);
    add_remark(sheet, "Cause", ROLE_TEXT, text.bytes);
    buffer_free(&text);
    describe_consequences(&text, snapshot, finding);
    add_remark(sheet, "Explains", ROLE_DIM, text.size ? text.bytes : NULL);
    buffer_free(&text);
}

static void write_finding(Sheet *sheet, Board *board)
{
    const Page *page = board_page(board);
    const FindingRow *finding = (const FindingRow *)page_subject(page);
    add_change(sheet, page->snapshot, finding);
    add_remark(sheet, "Evidence", ROLE_TEXT, finding->evidence);
    Buffer text = {0};
    /* The advice for an incident that is over would now pause or resize a healthy fleet. */
    if (page->incident.span.has_to) {
        buffer_add(&text, "it lasted from ");
        span_describe(&text,
                      (Span){page->incident.span.from.amount, page->incident.span.to.amount});
        add_remark(sheet, "Over", ROLE_TITLE, text.bytes);
        buffer_free(&text);
    } else {
        add_remark(sheet, "Do", ROLE_TITLE, finding->action);
        add_command(sheet, "Command", finding->command);
        add_remark(sheet, "Beware", ROLE_WARNING, finding->trap);
    }
    const CapacityRow *queue = snapshot_find(page->snapshot, TABLE_CAPACITY, finding->row.queue);
    if (queue && outlook_named(queue->outlook) != OUTLOOK_CLEAR) {
        buffer_printf(&text, "%s: ", queue->row.queue);
        describe_forecast(&text, queue);
    }
    add_remark(sheet, "Queue", ROLE_TEXT, text.bytes);
    buffer_free(&text);
    add_relatives(sheet, page->snapshot, finding);
    EACH (const char *const, id, finding->job_ids)
        buffer_join(&text, " ", *id ? *id : "-");
    add_remark(sheet, "Jobs", ROLE_TEXT, board->preferences.is_replay ? text.bytes : NULL);
    buffer_free(&text);
    const Rule *rule = rule_named(finding->kind);
    add_remark(sheet, "Means", ROLE_DIM, rule ? rule->meaning : NULL);
}

static void settle_finding(Board *board, Page *page)
{
    const Snapshot *snapshot = board_snapshot(board);
    const Row *finding = snapshot ? snapshot_find(snapshot, TABLE_FINDINGS, page->subject) : NULL;
    if (!finding)
        return;
    Arena arena = {0};
    JobQuery query = jobs_of_row(snapshot, &findings_panel, finding, &arena);
    query.window = board->source_options.window;
    answer_settle(board, page, (Request){.kind = REQUEST_JOBS, .jobs = query}, &board->latest.jobs);
    arena_free(&arena);
}

static void draw_finding_page(Canvas *canvas, Rect area, Board *board)
{
    const Row *finding = page_subject(board_page(board));
    draw_breadcrumb(canvas, &area, board, finding);
    if (!finding) {
        canvas_write_wrapped(canvas, area, ROLE_TEXT,
                             "This finding does not hold in this snapshot.");
        return;
    }
    draw_panes(canvas, area, board);
}

static void open_finding(Page *page)
{
    static const TextPane text = {write_finding};
    static const Tile tiles[MAX_TILES] = {{.panel = &jobs_panel}};
    ARRAY_PUSH(page->panes, (Pane){.kind = &text_pane, .content = &text});
    page_add_tables(page, tiles);
    page_add_timeline(page, SHOWN_ALWAYS);
}

const PageKind finding_page = {.open = open_finding,
                               .settle = settle_finding,
                               .draw = draw_finding_page,
                               .about = &findings_panel};

Page finding_page_of(const FindingRow *finding)
{
    Buffer title = {0};
    buffer_printf(&title, "%s %s", finding->kind, finding->subject);
    Page page = page_open(&finding_page, NULL, finding->row.key, buffer_text(&title));
    buffer_free(&title);
    timeline_follow(&page, TABLE_FINDINGS, &finding->row);
    TimelineState *timeline = page.state;
    const Rule *rule = rule_named(finding->kind);
    if (rule && rule->marks_failures)
        timeline->lead = CURVE_FAILURES;
    else if (rule == &rule_slowdown)
        timeline->lead = CURVE_RUN_TIME;
    else if (rule == &rule_arrivals_stopped)
        timeline->lead = CURVE_DEPARTURES;
    return page;
}
