/* A span's incidents, objectives and news, for a handover or a review. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "export/markdown.h"
#include "views/graph.h"
#include "views/incidents.h"
#include "views/notes.h"

/* The opening names no more incidents than can be read at a glance. */
enum { MOST_IN_OPENING = 6 };
/* With a name of this width, a table's line fits 80 columns. */
enum { WIDEST_NAME = 20 };

typedef struct {
    Buffer *out;
    const Report *report;
    Buffer text; /* of the next block */
} Writer;

static void end_block(Writer *writer, const char *marker)
{
    markdown_add(writer->out, marker, buffer_text(&writer->text), writer->report->ascii);
    buffer_truncate(&writer->text, 0);
}

/* A heading or a paragraph, after a blank line. */
static PRINTF_LIKE(3) void add_block(Writer *writer, const char *marker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&writer->text, format, arguments);
    va_end(arguments);
    buffer_add(writer->out, "\n");
    end_block(writer, marker);
}

static void add_items(Writer *writer, Texts items)
{
    buffer_add(writer->out, "\n");
    EACH (const char *const, item, items)
        markdown_add(writer->out, "- ", *item, writer->report->ascii);
}

/* "2026-03-01 03:14", or "03:14" on the day of the other instant. */
static Label minute_of(Instant at, Instant other)
{
    if (instant_is_finite(other) && instant_floor(at, DAY) == instant_floor(other, DAY))
        return label_printf("%.5s", instant_to_clock(at).text);
    return label_printf("%.16s", instant_to_date(at).text);
}

static const IncidentRow *incident_at(const Listing *listing, size_t index)
{
    return (const IncidentRow *)listing->rows.items[index];
}

/* The time that lay in any incident. They are sorted by their start. */
static double seconds_covered(const Listing *listing, Span span)
{
    double seconds = 0;
    for (size_t i = 0; i < listing->rows.count; i++) {
        Span one = incident_span(incident_at(listing, i));
        seconds += fmax(seconds_between(MAX(one.from, span.from), MIN(one.to, span.to)), 0);
        span.from = MAX(span.from, one.to);
    }
    return seconds;
}

static double harm_of(const IncidentRow *incident)
{
    return fmax(incident->jobs_late + fmax(incident->jobs_failed, incident->jobs_lost) +
                    incident->jobs_retried,
                0);
}

static bool is_among_worst(const Listing *listing, size_t index)
{
    double harm = harm_of(incident_at(listing, index));
    size_t worse = 0;
    for (size_t i = 0; i < listing->rows.count; i++)
        worse += harm_of(incident_at(listing, i)) > harm ||
                 (harm_of(incident_at(listing, i)) == harm && i < index);
    return worse < MOST_IN_OPENING;
}

static void add_worst(Writer *writer, const Listing *listing)
{
    buffer_add(writer->out, "\n");
    for (size_t i = 0; i < listing->rows.count; i++) {
        const IncidentRow *incident = incident_at(listing, i);
        if (!is_among_worst(listing, i))
            continue;
        buffer_printf(&writer->text,
                      "%s, %s %s, for %s%s: ", minute_of(incident->began_at, INSTANT_NONE).text,
                      incident->kind, incident->subject, format_duration(incident->lasted_s).text,
                      incident->open == FLAG_YES ? " so far" : "");
        describe_harm(&writer->text, incident);
        buffer_add(&writer->text, ".");
        end_block(writer, "- ");
    }
}

static void add_affected_and_open(Writer *writer, const Listing *listing)
{
    Arena arena = {0};
    Texts queues = {0};
    Texts tenants = {0};
    Buffer open = {0};
    bool has_more_tenants = false;
    for (size_t i = 0; i < listing->rows.count; i++) {
        const IncidentRow *incident = incident_at(listing, i);
        texts_include(&queues, (Texts){&incident->row.queue, 1}, &arena);
        texts_include(&queues, incident->queues, &arena);
        texts_include(&tenants, incident->tenants, &arena);
        has_more_tenants |= incident->tenant_count > (double)incident->tenants.count;
        if (incident->open == FLAG_YES)
            buffer_join(&open, ", ",
                        arena_printf(&arena, "%s %s", incident->kind, incident->subject));
    }
    buffer_add(&writer->text,
               queues.count > 0 ? "Queues affected: " : "The whole fleet was affected");
    describe_names(&writer->text, queues, (double)queues.count);
    buffer_add(&writer->text, tenants.count > 0 ? ". Tenants affected: " : "");
    describe_names(&writer->text, tenants, (double)tenants.count);
    add_block(writer, "", "%s.", has_more_tenants ? " at least" : "");
    add_block(writer, "", "Still open: %s.", open.size > 0 ? open.bytes : "none");
    buffer_free(&open);
    arena_free(&arena);
}

static void add_opening(Writer *writer, const Listing *listing)
{
    const Report *report = writer->report;
    Span span = report->snapshot->review->span;
    buffer_add(&writer->text, "TaskQ report: ");
    if (report->fleet)
        buffer_printf(&writer->text, "%s, ", report->fleet);
    describe_source(&writer->text, report->snapshot);
    end_block(writer, "# ");
    buffer_printf(&writer->text, "From %s to %s UTC (%s)", minute_of(span.from, INSTANT_NONE).text,
                  minute_of(span.to, span.from).text,
                  format_duration(seconds_between(span.from, span.to)).text);
    patterns_describe(&writer->text, ", in queues ", report->scope.queues);
    patterns_describe(&writer->text, ", for actors ", report->scope.actors);
    size_t count = listing->rows.count;
    if (count == 0) {
        add_block(writer, "", ", the rules find no incident, and none is open.");
    } else {
        add_block(writer, "", ", there %s %s, lasting %s in all%s", count == 1 ? "was" : "were",
                  format_quantity((double)count, "incident").text,
                  format_duration(seconds_covered(listing, span)).text,
                  count > MOST_IN_OPENING ? ". These hit the most jobs:" : ":");
        add_worst(writer, listing);
        add_affected_and_open(writer, listing);
    }
    EACH (const char *const, note, report->snapshot->review->notes)
        add_block(writer, "", "%s", *note);
}

static void add_facts(Writer *writer, const IncidentRow *incident)
{
    buffer_add(writer->out, "\n");
    for (const DatedFact *fact = incident->facts; fact < incident->facts + incident->fact_count;
         fact++) {
        buffer_printf(&writer->text, "%s %s", minute_of(fact->at, incident->began_at).text,
                      fact->text);
        end_block(writer, "- ");
    }
}

static void add_sentence(Writer *writer, const char *title, Texts parts, const char *when_none)
{
    if (parts.count == 0 && !when_none)
        return;
    buffer_printf(&writer->text, "%s: %s", title, parts.count == 0 ? when_none : "");
    for (size_t i = 0; i < parts.count; i++)
        buffer_printf(&writer->text, "%s%s", i > 0 ? "; " : "", parts.items[i]);
    add_block(writer, "", ".");
}

static void add_chart_row(Buffer *lines, const char *name, const Trend *trend, bool ascii)
{
    float peak = graph_peak(trend->values, trend->count);
    if (!(peak > 0))
        return;
    buffer_printf(lines, "%-8s", name);
    for (size_t i = 0; i < trend->count; i++)
        buffer_add(lines, trend->values[i] > 0
                              ? graph_block(graph_level(trend->values[i], peak, 1), 0, ascii)
                              : " ");
    buffer_printf(lines, " %s\n", format_short_count(peak).text);
}

static void add_chart(Writer *writer, const IncidentRow *incident)
{
    static const char *const names[CHART_COUNT] = {"due", "arrived", "done", "failed"};
    int width = (int)incident->charts[CHART_DUE].count;
    Buffer lines = {0};
    for (IncidentChart chart = incident->jobs_late > 0 ? CHART_DUE : CHART_ARRIVED;
         chart < CHART_COUNT; chart++)
        add_chart_row(&lines, names[chart], &incident->charts[chart], writer->report->ascii);
    if (lines.size == 0)
        return;
    Span charted = incident->charted;
    Span span = incident_span(incident);
    double step_s = seconds_between(charted.from, charted.to) / width;
    int first = CLAMP((int)(seconds_between(charted.from, span.from) / step_s), 0, width - 1);
    int end = CLAMP((int)ceil(seconds_between(charted.from, span.to) / step_s), first + 1, width);
    buffer_printf(&lines, "%*s", 8 + first, "");
    buffer_repeat(&lines, "^", end - first);
    Label left = minute_of(charted.from, incident->began_at);
    buffer_printf(&lines, "\n%8s%s%*s\n", "", left.text, width - (int)strlen(left.text),
                  minute_of(charted.to, incident->began_at).text);
    add_block(writer, "",
              "Its jobs in steps of %s, with each row's peak:", format_duration(step_s).text);
    markdown_add_code(writer->out, lines.bytes);
    buffer_free(&lines);
}

static void add_incident(Writer *writer, const IncidentRow *incident, size_t number)
{
    add_block(writer, "## ", "%zu. %s %s", number, incident->kind, incident->subject);
    buffer_printf(&writer->text, "A %s from %s ",
                  incident->row.severity == SEVERITY_CRITICAL ? "critical incident" : "warning",
                  minute_of(incident->began_at, INSTANT_NONE).text);
    if (incident->open == FLAG_YES)
        buffer_printf(&writer->text, "UTC, still open after %s.",
                      format_duration(incident->lasted_s).text);
    else
        buffer_printf(&writer->text, "to %s UTC (%s).",
                      minute_of(incident->ended_at, incident->began_at).text,
                      format_duration(incident->lasted_s).text);
    buffer_add(writer->out, "\n");
    end_block(writer, "");
    add_facts(writer, incident);
    buffer_add(&writer->text, "Impact: ");
    describe_harm(&writer->text, incident);
    if (incident->tenant_count > 0) {
        buffer_printf(&writer->text,
                      ". It hit %s: ", format_quantity(incident->tenant_count, "tenant").text);
        describe_names(&writer->text, incident->tenants, incident->tenant_count);
    }
    add_block(writer, "", ".");
    add_sentence(writer, "Its effects", incident->effects, NULL);
    add_sentence(writer, "What set its jobs apart", incident->explanations,
                 incident->jobs_late + incident->jobs_failed > 0
                     ? "not examined, to spare the server; E does that"
                     : NULL);
    const char *no_change =
        isnan(incident->jobs_late) ? "unknown" : "nothing that the ledger shows";
    add_sentence(writer, "What changed before it began", incident->changes, no_change);
    if (incident->open == FLAG_NO)
        add_sentence(writer, "What changed before it ended", incident->changes_before_end,
                     no_change);
    add_chart(writer, incident);
    add_block(writer, "", "To reopen its worst moment:");
    markdown_add_code(writer->out, incident->command);
}

static void add_objective(Buffer *lines, const QueueReview *queue)
{
    double attainment = 1 - queue->late / queue->jobs;
    buffer_printf(lines, "%7s %9s %10s %9s %8s%s\n",
                  format_duration(queue->objective.start_within_s).text,
                  format_percent(queue->objective.share).text, format_short_count(queue->jobs).text,
                  format_short_count(queue->late).text, format_percent(attainment).text,
                  attainment < queue->objective.share ? "  missed" : "");
}

static void add_sizing(Buffer *lines, const QueueReview *queue)
{
    buffer_printf(lines, "%7s %9s %20s\n", format_count(queue->workers).text,
                  queue->why_unsized ? queue->why_unsized
                                     : format_count(queue->workers_enough).text,
                  format_percent(queue->attainment_with_enough).text);
}

static void add_queues(Writer *writer, const char *titles,
                       void (*add_cells)(Buffer *, const QueueReview *))
{
    const Report *report = writer->report;
    int width = (int)strlen("QUEUE");
    EACH (const QueueReview, queue, report->snapshot->review->queues)
        width = MAX(width, text_fit(NULL, queue->name, WIDEST_NAME, report->ascii));
    Buffer lines = {0};
    buffer_printf(&lines, "%-*s %s\n", width, "QUEUE", titles);
    EACH (const QueueReview, queue, report->snapshot->review->queues) {
        if (!patterns_match(report->scope.queues, queue->name))
            continue;
        buffer_repeat(&lines, " ", width + 1 - text_fit(&lines, queue->name, width, report->ascii));
        add_cells(&lines, queue);
    }
    markdown_add_code(writer->out, lines.bytes);
    buffer_free(&lines);
}

static void add_objectives_and_sizing(Writer *writer)
{
    add_block(writer, "## ", "Objectives");
    if (writer->report->snapshot->review->queues.count == 0) {
        add_block(writer, "", "No queue had a job in this span.");
        return;
    }
    add_block(writer, "", "The share of each queue's jobs that started in time:");
    add_queues(writer, " WITHIN OBJECTIVE       JOBS      LATE  IN TIME", add_objective);
    add_block(writer, "## ", "Sizing");
    add_block(writer, "",
              "The jobs that finished in this span were replayed under today's caps, to find the "
              "fewest workers "
              "that meet the objective. Queues that share workers count the same ones:");
    add_queues(writer, "WORKERS    ENOUGH  IN TIME WITH ENOUGH", add_sizing);
}

void report_as_markdown(Buffer *out, const Report *report)
{
    Writer writer = {.out = out, .report = report};
    if (!report->snapshot) {
        buffer_printf(&writer.text, "TaskQ report: %s", report->fleet ? report->fleet : "");
        end_block(&writer, "# ");
        add_block(&writer, "", "This fleet could not be read: %s", report->cause);
        buffer_free(&writer.text);
        return;
    }
    Panel oldest_first = incidents_panel;
    oldest_first.sort = NO_FIELD;
    Listing listing =
        listing_make(report->snapshot, &oldest_first, &(Selection){.scope = report->scope});
    add_opening(&writer, &listing);
    for (size_t i = 0; i < listing.rows.count; i++)
        add_incident(&writer, incident_at(&listing, i), i + 1);
    listing_free(&listing);
    add_objectives_and_sizing(&writer);
    add_block(&writer, "## ", "New against the span before");
    add_items(&writer, report->snapshot->review->news);
    add_block(&writer, "", "%s", what_the_past_lacks);
    buffer_free(&writer.text);
}
