/* One actor: its findings, waits, errors and running jobs, over its timeline. */
#include "ui/pages/pages.h"
#include "ui/widgets/timeline.h"

#define ROW ActorRow

static const Panel FACTS = {
    .table = TABLE_ACTORS,
    .fields = {SHOW(row.queue, 0), SHOW(backlog, 0), SHOW(due, 0), SHOW(oldest_due_age_s, 0),
               SHOW(running, 0), SHOW(max_concurrent, 0), SHOW(max_pending, 1), SHOW(p50_run_s, 0),
               SHOW(p95_run_s, 0), SHOW(usual_run_s, 0), SHOW(retries, 0),
               SHOW(last_success_at, 0)},
    .copies = FIELD_ACTOR,
    .when_empty = "This actor is not in the present snapshot.",
};

static void open_actor(Page *page)
{
    static const Tile tiles[MAX_TILES] = {
        {.panel = &top_findings_panel, .presence = SHOWN_IF_ROWS},
        {.panel = &running_panel, .has_focus = true},
        {.panel = &wait_by_actor_panel},
        {.panel = &errors_panel, .presence = SHOWN_IF_ROWS},
    };
    page_add_tables(page, tiles);
    page_add_timeline(page, SHOWN_ALWAYS)->actor = page->subject;
}

static Selection select_actor(const Page *page)
{
    return (Selection){.actor = page->subject};
}

const PageKind actor_page = {
    .open = open_actor, .draw = draw_subject, .select = select_actor, .about = &FACTS};
