/* Groups of jobs, and explanations. Narrowing opens another page, so that Esc goes back. */
#include "base/format.h"
#include "ui/answer.h"
#include "ui/incident_list.h"
#include "ui/pages/pages.h"
#include "ui/widgets/timeline.h"
#include "views/exploration.h"

enum { MOST_PATH_LINES = 3, PROGRESS_WIDTH = 22 };

typedef struct {
    JobFilter filter; /* without what the command line adds to it */
    SpanChoice span;  /* zeroed follows the command line, the window and the past */
    GroupBy by;
    Symptoms symptoms;
    const char *tag_pattern; /* to look for if no tenant matches it, or NULL */
    Panel panel;
    Exploration asked;
    Arena asked_arena;
} Exploring;

static Exploring *exploring(Board *board)
{
    return board_page(board)->state;
}

static void ask_again(Page *page)
{
    Exploring *state = page->state;
    answer_forget(page);
    if (!state->symptoms)
        state->panel = groups_panel_by(state->by);
}

static GroupBy first_grouping(JobFilter filter)
{
    /* The jobs of a tag may have others, but grouping by those would first show the same row. */
    Attribute avoided = ATTRIBUTE_COUNT;
    EACH (const JobCondition, condition, filter)
        avoided = condition->attribute == ATTRIBUTE_TAG ? ATTRIBUTE_TAG : avoided;
    Attribute first = next_attribute(ATTRIBUTE_COUNT, filter, avoided);
    return (GroupBy){{first == ATTRIBUTE_COUNT ? ATTRIBUTE_TAG : first}, 1};
}

static SpanChoice span_of(const Board *board, const Exploring *state)
{
    SpanChoice span = state->span.has_from ? state->span : board->preferences.span;
    if (!span.has_to && board->past.is_on && board->past.snapshot) {
        span.has_to = true;
        span.to = (Moment){MOMENT_INSTANT, board->past.snapshot->taken_at};
    }
    return span;
}

static JobFilter whole_filter(const Board *board, const Page *page, Arena *arena)
{
    JobFilter filter = job_filter_copy(board->preferences.where, arena);
    if (page->view)
        job_filter_add_scope(&filter, board->preferences.scope, arena);
    job_filter_add_all(&filter, ((const Exploring *)page->state)->filter, arena);
    return filter;
}

static void look_among_tags(Page *page)
{
    Exploring *state = page->state;
    const Snapshot *answer = page->answer.lookup.snapshot;
    if (!state->tag_pattern || page->answer.awaited || !answer)
        return;
    if (answer->tables[TABLE_GROUPS].rows.count == 0) {
        state->filter = (JobFilter){0};
        job_filter_add(&state->filter,
                       (JobCondition){ATTRIBUTE_TAG, {&state->tag_pattern, 1}, false},
                       &page->arena);
        state->by.items[0] = ATTRIBUTE_TAG;
        ask_again(page);
    }
    state->tag_pattern = NULL;
}

static void settle_exploring(Board *board, Page *page)
{
    Exploring *state = page->state;
    Arena arena = {0};
    Exploration question = {whole_filter(board, page, &arena), span_of(board, state),
                            board_window(board), state->by, state->symptoms};
    const Exploration *asked = &state->asked;
    if (question.filter.count != asked->filter.count ||
        question.span.to.amount != asked->span.to.amount ||
        (question.window != asked->window && !question.span.has_from))
        ask_again(page);
    arena_free(&state->asked_arena);
    state->asked = question;
    state->asked_arena = arena;
    answer_settle(board, page, (Request){.kind = REQUEST_EXPLORE, .exploration = question},
                  &board->latest.exploration);
    bool was_asked = page->answer.is_asked;
    look_among_tags(page);
    if (was_asked && !page->answer.is_asked)
        settle_exploring(board, page);
}

static void describe_path(Buffer *out, const Page *page)
{
    const Exploration *asked = &((const Exploring *)page->state)->asked;
    const Snapshot *answer = page->answer.lookup.snapshot;
    describe_exploration(out, asked);
    if (!asked->span.has_from && !asked->span.has_to) {
        buffer_printf(out, ", last %s", window_names[asked->window]);
    } else if (answer && answer->taken_at) {
        buffer_add(out, ", ");
        span_describe(out, (Span){answer->from, answer->to});
    }
}

static void draw_progress(Canvas *canvas, Rect line, const Answer *answer)
{
    const Lookup *lookup = &answer->lookup;
    Pen pen = pen_on(canvas, line, 0);
    Label percent = label_printf("%d%%", (int)(100 * lookup->progress));
    if (answer->awaited)
        pen_write_last(
            &pen, ROLE_WARNING,
            label_printf("%s read, Esc stops", lookup->is_loading ? percent.text : "0%").text);
    else if (lookup->is_loading)
        pen_write_last(&pen, ROLE_WARNING, label_printf("only %s was read", percent.text).text);
    else if (lookup->snapshot && lookup->snapshot->taken_at)
        pen_write_last(
            &pen, ROLE_DIM,
            label_printf("read at %s", instant_to_clock(lookup->snapshot->taken_at).text).text);
}

static void draw_exploring(Canvas *canvas, Rect area, Board *board)
{
    const Page *page = board_page(board);
    Buffer path = {0};
    describe_path(&path, page);
    int width = MAX(area.width - PROGRESS_WIDTH, area.width / 2);
    int lines = canvas_write_wrapped(canvas, (Rect){.width = width}, ROLE_TITLE, path.bytes);
    Rect top = rect_take_top(&area, MIN(lines, MOST_PATH_LINES));
    draw_progress(canvas, top, &page->answer);
    top.width = width;
    canvas_write_wrapped(canvas, top, ROLE_TITLE, path.bytes);
    buffer_free(&path);
    draw_panes(canvas, area, board);
}

static void open_exploring(Page *page, Panel panel)
{
    Exploring *state = page->state = allocate(1, sizeof *state);
    state->by = first_grouping((JobFilter){0});
    state->panel = panel;
    page_add_tables(page, (Tile[MAX_TILES]){{.panel = &state->panel}});
}

static void open_groups(Page *page)
{
    open_exploring(page, groups_panel_by(first_grouping((JobFilter){0})));
}

static void open_explanations(Page *page)
{
    open_exploring(page, explanations_panel);
    ((Exploring *)page->state)->symptoms = ALL_SYMPTOMS;
}

static void close_exploring(Page *page)
{
    arena_free(&((Exploring *)page->state)->asked_arena);
}

/* It copies the filter. */
static Exploring *open_page(Board *board, const PageKind *kind, JobFilter filter, SpanChoice span)
{
    Buffer title = {0};
    if (filter.count > 0)
        job_filter_describe(&title, "", (JobFilter){ARRAY_LAST(filter), 1});
    Page page = page_open(kind, NULL, label_printf("%u", ++board->serials).text,
                          title.size > 0 ? title.bytes : "All jobs");
    buffer_free(&title);
    Exploring *state = page.state;
    state->filter = job_filter_copy(filter, &page.arena);
    state->span = span;
    state->by = first_grouping(filter);
    ask_again(&page);
    board_open_page(board, page);
    return state;
}

/* The jobs that the cursor stands for. */
typedef struct {
    JobFilter filter;
    SpanChoice span;
    Symptoms symptoms; /* that are worth explaining, or 0 for all */
    Arena arena;
} Target;

static bool is_exploring(const Page *page)
{
    return page->kind->settle == settle_exploring;
}

static void aim_at_answer(Target *target, const Board *board, const Page *page, const Row *row)
{
    const Exploring *state = page->state;
    target->span = state->span;
    if (page->view)
        job_filter_add_scope(&target->filter, board->preferences.scope, &target->arena);
    job_filter_add_all(&target->filter, state->filter, &target->arena);
    if (row && state->symptoms)
        job_filter_add_all(&target->filter, ((const ExplanationRow *)row)->filter, &target->arena);
    else if (row)
        narrow_to_group(&target->filter, state->by, (const GroupRow *)row, &target->arena);
}

/* The step under a cursor that was moved, or else what a zoom shows, or else the window. */
static void aim_at_timeline(Target *target, const Board *board, const TimelineState *state)
{
    const Timeline *timeline = board_timeline(board, state);
    narrow_to_row(&target->filter, board_present(board), TABLE_TIMELINE,
                  &(Row){.queue = state->queue, .actor = state->actor}, &target->arena);
    if (state->cursor == INSTANT_NONE && state->zoom == 0)
        return;
    size_t first = state->zoom > 0 ? state->plot.first : timeline_cursor_step(board, state);
    size_t count = state->zoom > 0 ? MAX(state->plot.count, 1) : 1;
    Instant end = timeline_step_end(timeline, first + count - 1);
    target->span = span_choice_of((Span){timeline->start + (Instant)first * timeline->step, end});
    target->span.has_to = first + count < timeline->count;
}

/* Failures that began minutes ago would be lost among those of a whole window. */
static void aim_at_finding(Target *target, const Snapshot *snapshot, const FindingRow *finding)
{
    Instant now = snapshot->taken_at;
    target->symptoms = symptoms_of_finding(finding);
    if (target->span.has_from || target->symptoms != SYMPTOM_BIT(SYMPTOM_FAILED) ||
        !instant_is_finite(finding->since))
        return;
    Instant from = CLAMP(finding->since, now - window_span(snapshot->window), now - RECENT_SPAN);
    target->span = (SpanChoice){.has_from = true, .from = {MOMENT_INSTANT, from}};
}

static bool aim(Target *target, Board *board)
{
    Page *page = board_listed_page(board);
    Pick pick = page_pick(page);
    /* A queue's page only happens to open on one of its workers. */
    if (pick.row && pick.panel->table == TABLE_WORKERS && page->subject)
        pick = (Pick){page->kind->about, page_subject(page)};
    if (pick.row && pick.panel->table == TABLE_GROUPS &&
        ((const GroupRow *)pick.row)->is_rest == FLAG_YES) {
        board_tell(board, SEVERITY_NONE, "This row sums many groups. : finds a tenant or a tag.");
        return false;
    }
    JobQuery incident = board_incident_jobs(board, pick, &target->arena);
    if (board_is_at_incident(board))
        target->span = board->trail.items[0].incident.span;
    if (incident.span.has_from) {
        target->filter = incident.filter;
        target->span = incident.span;
    } else if (is_exploring(page))
        aim_at_answer(target, board, page, pick.row);
    else if (page->kind == &timeline_page && board_timeline(board, page->state))
        aim_at_timeline(target, board, page->state);
    else if (pick.row && pick.panel->table != TABLE_EVENTS)
        narrow_to_row(&target->filter, page->snapshot, pick.panel->table, pick.row, &target->arena);
    else if (page->view)
        job_filter_add_scope(&target->filter, board->preferences.scope, &target->arena);
    if (pick.row && pick.panel->table == TABLE_FINDINGS)
        aim_at_finding(target, page->snapshot, (const FindingRow *)pick.row);
    return true;
}

static void open_for_cursor(Board *board, const PageKind *kind)
{
    Target target = {0};
    Exploring *state =
        aim(&target, board) ? open_page(board, kind, target.filter, target.span) : NULL;
    if (state && state->symptoms && target.symptoms && !board->past.is_on)
        state->symptoms = target.symptoms;
    arena_free(&target.arena);
}

void group_jobs(Board *board, int index)
{
    if (index == 0)
        open_for_cursor(board, &groups_page);
    else
        board_show_view(board, &groups_view);
}

void explain_jobs(Board *board, int index)
{
    (void)index;
    open_for_cursor(board, &explanations_page);
}

/* The jobs that an explanation is about come first. */
static void choose_explained(JobQuery *query, const ExplanationRow *row)
{
    switch (text_choice(row->symptom, symptom_names, SYMPTOM_COUNT)) {
    case SYMPTOM_FAILED:
        query->state = JOBS_FAILED;
        break;
    case SYMPTOM_SLOW:
        query->order = JOBS_BY_RUN;
        break;
    case SYMPTOM_LATE:
        query->order = JOBS_BY_WAIT;
        break;
    default:
        query->state = JOBS_WAITING;
    }
}

static void list_jobs(Board *board, int index)
{
    (void)index;
    Target target = {0};
    if (aim(&target, board)) {
        const Exploring *state = exploring(board);
        const Row *row = pane_row(page_pane(board_page(board)));
        JobQuery query = {
            .state = JOBS_ALL, .filter = target.filter, .span = span_of(board, state)};
        if (!query.span.has_from && !query.span.has_to)
            query.span = (SpanChoice){.has_from = true,
                                      .from = {MOMENT_AGO, window_span(board_window(board))}};
        if (row && state->symptoms)
            choose_explained(&query, (const ExplanationRow *)row);
        board_open_page(board, jobs_page_for(&query, label_printf("%u", ++board->serials).text));
    }
    arena_free(&target.arena);
}

static void narrow(Board *board, int index)
{
    if (pane_row(page_pane(board_listed_page(board))))
        group_jobs(board, index);
}

static void change_attribute(Board *board, int place)
{
    Exploring *state = exploring(board);
    GroupBy *by = &state->by;
    Attribute attributes[] = {by->items[0], by->count > 1 ? by->items[1] : ATTRIBUTE_COUNT};
    attributes[place] = next_attribute(attributes[place], state->asked.filter, attributes[!place]);
    if (attributes[0] == ATTRIBUTE_COUNT)
        attributes[0] = next_attribute(ATTRIBUTE_COUNT, state->asked.filter, attributes[1]);
    if (attributes[0] == ATTRIBUTE_COUNT)
        return;
    *by = (GroupBy){{attributes[0], attributes[1]}, attributes[1] == ATTRIBUTE_COUNT ? 1 : 2};
    state->tag_pattern = NULL;
    Pane *pane = page_pane(board_page(board));
    if (pane->sort && pane->sort->kind == CELL_TEXT)
        pane_sort_by(pane, column_at(TABLE_GROUPS, state->panel.sort));
    ask_again(board_page(board));
}

void explore_from_start(Board *board)
{
    const Preferences *preferences = &board->preferences;
    if (preferences->by.count > 0 && board_page(board) == board->view_page &&
        is_exploring(board->view_page)) {
        exploring(board)->by = preferences->by;
        exploring(board)->panel = groups_panel_by(preferences->by);
        Selection selection = {0};
        selection_sort_by(&selection, &exploring(board)->panel, preferences->sort);
        page_pane(board->view_page)->sort = selection.sort;
        page_pane(board->view_page)->inverted = selection.inverted;
    }
    Arena arena = {0};
    JobFilter filter = {0};
    job_filter_add_scope(&filter, preferences->scope, &arena);
    if (preferences->explain)
        open_page(board, &explanations_page, filter, (SpanChoice){0})->symptoms =
            preferences->explain;
    arena_free(&arena);
}

void find_value(Board *board, Attribute attribute, const char *text)
{
    Arena arena = {0};
    const char *pattern = arena_printf(&arena, "*%s*", text);
    JobCondition condition = {attribute, {&pattern, 1}, false};
    Exploring *state = open_page(board, &groups_page, (JobFilter){&condition, 1}, (SpanChoice){0});
    state->by.items[0] = attribute;
    if (attribute == ATTRIBUTE_TENANT)
        state->tag_pattern = state->filter.items[0].patterns.items[0];
    ask_again(board_page(board));
    arena_free(&arena);
}

static void change_first(Board *board, int index)
{
    (void)index;
    change_attribute(board, 0);
}

static void change_second(Board *board, int index)
{
    (void)index;
    change_attribute(board, 1);
}

static const Action GROUP_ACTIONS[] = {
    {.keys = "b", .help = "by the next attribute", .hint = "By", .run = change_first},
    {.keys = "v", .help = "and by a second one", .hint = "And by", .run = change_second},
    {.keys = "Enter", .help = "narrow to this group", .hint = "Narrow", .run = narrow},
    {.keys = "J", .help = "list its jobs", .hint = "Jobs", .run = list_jobs},
    {.keys = "E", .help = "explain its jobs", .hint = "Explain", .run = explain_jobs},
    {0},
};

static const Action EXPLANATION_ACTIONS[] = {
    {.keys = "Enter", .help = "group these jobs", .hint = "Group", .run = narrow},
    {.keys = "J", .help = "list these jobs", .hint = "Jobs", .run = list_jobs},
    {0},
};

const PageKind groups_page = {
    .open = open_groups,
    .close = close_exploring,
    .settle = settle_exploring,
    .draw = draw_exploring,
    .actions = GROUP_ACTIONS,
    .help = "Groups hold the jobs that are due or running, and those that finished in the span. "
            "They are read when asked for, and r reads them again. Until all is read, the counts "
            "are only of the newest jobs. B groups the whole fleet's.",
};

const PageKind explanations_page = {
    .open = open_explanations,
    .close = close_exploring,
    .settle = settle_exploring,
    .draw = draw_exploring,
    .actions = EXPLANATION_ACTIONS,
    .help = "Each kind of job is compared with the others of the span. Failed jobs include those "
            "that wait for a retry. Slow ones are the slowest tenth of their actor's. Late ones "
            "waited longer than the objective allows, and waiting ones are due now. A further line "
            "is about the jobs that the lines above it leave.",
};
