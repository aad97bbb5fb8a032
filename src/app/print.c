#include "app/print.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/format.h"
#include "base/signals.h"
#include "base/text.h"
#include "export/report.h"

typedef struct {
    const Settings *settings;
    Buffer *error;
    double printed;
    bool has_header;
} Printer;

static ReportWriter *writer_for(const Printer *printer)
{
    static ReportWriter *const writers[FORMAT_COUNT] = {
        [FORMAT_TABLE] = report_as_text,
        [FORMAT_JSON] = report_as_json,
        [FORMAT_CSV] = report_as_csv,
        [FORMAT_PROMETHEUS] = report_as_prometheus,
    };
    const Settings *settings = printer->settings;
    if (settings->format == FORMAT_CSV && printer->has_header)
        return report_as_csv_without_header;
    return settings->check ? report_as_check : writers[settings->format];
}

/* CSV and Prometheus have no place for these notes, and a pipe would hide them anyway. */
static void warn_of_gaps(const Report *report)
{
    const Snapshot *snapshot = report->snapshot;
    Health health = health_of(snapshot, report->scope);
    Buffer doubt = {0};
    health_describe(&health, &doubt);
    if (health.doubt > DOUBT_MISSING_DATA)
        complain("%s", buffer_text(&doubt));
    buffer_free(&doubt);
    for (Part part = 0; part < PART_COUNT; part++)
        if (snapshot->errors[part])
            complain("cannot read %s: %s", part_names[part], snapshot->errors[part]);
    for (TableId table = 0; table < TABLE_COUNT; table++)
        if (snapshot->tables[table].omitted > 0)
            complain("%s of %s left out; the worst are kept, and --max-rows sets the limit",
                     format_quantity((double)snapshot->tables[table].omitted, "row").text,
                     table_info[table].name);
}

/* A spreadsheet would take an empty table, or part of one, for the truth. */
static bool is_too_incomplete(const Report *report)
{
    const RowSet *set = row_set_of(report->view);
    bool has_findings =
        set->table == TABLE_FINDINGS && report->snapshot->tables[TABLE_FINDINGS].rows.count > 0;
    return !has_findings && row_set_missing(set, report->snapshot);
}

/* Returns an exit status, or GO_ON. */
static int print_snapshot(Printer *printer, const Snapshot *snapshot)
{
    const Settings *settings = printer->settings;
    Report report = {.snapshot = snapshot,
                     .view = settings->view,
                     .scope = settings->scope,
                     .sort = settings->sort,
                     .ascii = settings->ascii};
    bool is_void = settings->format == FORMAT_CSV && is_too_incomplete(&report);
    Buffer out = {0};
    if (settings->format == FORMAT_TABLE && printer->printed > 0)
        buffer_add(&out, "\n");
    if (!is_void)
        writer_for(printer)(&out, &report);
    printer->has_header |= !is_void;
    bool written = write_all(STDOUT_FILENO, &out);
    int cause = errno;
    buffer_free(&out);
    if (!written && cause != EPIPE && cause != EINTR) {
        fail(printer->error, "cannot write the output: %s", strerror(cause));
        return failure_status(settings);
    }
    if (settings->check)
        return report_check_status(&report);
    if (!written)
        return EXIT_SUCCESS;
    if (printer->printed++ == 0 || is_void)
        warn_of_gaps(&report);
    if (settings->batch)
        return printer->printed == settings->count ? EXIT_SUCCESS : GO_ON;
    return is_void || report_failure(&report) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int print_recording(const Settings *settings, Recording *recording, Buffer *error)
{
    Printer printer = {.settings = settings, .error = error};
    while (!recording->indexed && !signals_ending())
        if (!recording_index_next(recording, error))
            return failure_status(settings);
    int status = GO_ON;
    for (size_t next = 0;
         status == GO_ON && next < recording->entries.count && !signals_ending();) {
        Snapshot *snapshot =
            recording_load(recording, settings->batch ? next : recording->entries.count - 1);
        if (snapshot) {
            status = print_snapshot(&printer, snapshot);
            next++;
        }
        snapshot_release(snapshot);
    }
    if (recording->entries.count == 0) {
        fail(error, "%s: holds no whole snapshot", recording->path);
        return failure_status(settings);
    }
    Label damage = recording_damage(recording);
    if (*damage.text)
        complain("%s: skipped %s", recording->path, damage.text);
    return status == GO_ON ? EXIT_SUCCESS : status;
}

typedef struct {
    Printer printer;
    Feed *feed;
    News news;
    uint64_t refreshes_seen;
    unsigned passwords_given;
    double waiting_since;
    char *last_complaint;
} LivePrinter;

static bool ask_for_password(LivePrinter *live)
{
    const char *password = getpass("Password: ");
    if (password)
        feed_send(live->feed, &(Request){.kind = REQUEST_PASSWORD, .text = password});
    live->passwords_given++;
    live->waiting_since = monotonic_seconds();
    return password;
}

static void complain_once(LivePrinter *live, const char *text, const char *suffix)
{
    if (*text && !text_equal(text, live->last_complaint))
        complain("%s%s", text, suffix);
    replace_string(&live->last_complaint, text);
}

static int handle_trouble(LivePrinter *live)
{
    const News *news = &live->news;
    const Settings *settings = live->printer.settings;
    if (news->trouble == TROUBLE_NEEDS_PASSWORD && !news->fatal && news->refreshes == 0 &&
        (live->passwords_given > 0 || ask_for_password(live)))
        return GO_ON;
    /* Most locks are brief, so one snapshot is worth a wait as long as a statement's. */
    bool is_brief = news->trouble == TROUBLE_BLOCKED &&
                    monotonic_seconds() < live->waiting_since + settings->timeout_s;
    if (news->fatal || news->trouble == TROUBLE_NEEDS_PASSWORD || (!settings->batch && !is_brief)) {
        fail(live->printer.error, "%s", news->cause);
        return failure_status(settings);
    }
    if (settings->batch)
        complain_once(live, news->cause, "; trying again");
    return GO_ON;
}

static int take_news(void *client, size_t source)
{
    (void)source;
    LivePrinter *live = client;
    const News *news = &live->news;
    const Settings *settings = live->printer.settings;
    feed_take_news(live->feed, &live->news);
    if (news->trouble)
        return handle_trouble(live);
    complain_once(live, news->notice, "");
    if (news->refreshes == live->refreshes_seen || news->loading)
        return GO_ON;
    live->refreshes_seen = news->refreshes;
    int status = print_snapshot(&live->printer, news->snapshots[settings->window]);
    live->waiting_since = monotonic_seconds() + news->interval_s;
    /* One at a time, so that a slow reader misses none and costs the server nothing. */
    if (status == GO_ON)
        feed_send(live->feed, &(Request){.kind = REQUEST_ONE_MORE});
    return status == EXIT_SUCCESS && *news->notice && !settings->check ? EXIT_FAILURE : status;
}

static int prepare(void *client, Alarm *alarm)
{
    const LivePrinter *live = client;
    const Settings *settings = live->printer.settings;
    if (settings->batch)
        alarm->descriptor = STDOUT_FILENO; /* reports when its reader is gone */
    if (!settings->batch || settings->count > 0)
        alarm->deadline = live->waiting_since + settings->deadline_s;
    if (monotonic_seconds() < alarm->deadline)
        return GO_ON;
    fail(live->printer.error, "no whole snapshot within the deadline of %s (--deadline): %s",
         format_duration(settings->deadline_s).text,
         live->news.trouble ? live->news.cause : "the server is slow or silent");
    return failure_status(settings);
}

static int wake(void *client, bool reader_is_gone)
{
    (void)client;
    return reader_is_gone ? EXIT_SUCCESS : GO_ON;
}

static Feed *start(void *client, const FleetSource *source, Buffer *error)
{
    LivePrinter *live = client;
    const Settings *settings = live->printer.settings;
    Wishes wishes = {
        .window = settings->window, .interval_s = settings->interval_s, .last_refresh = 1};
    return live->feed = feed_start(source->run, source->context, &wishes, &live->news, error);
}

int print_live(const Settings *settings, Sources *sources, Buffer *error)
{
    static const ClientSteps steps = {
        .start = start, .prepare = prepare, .wake = wake, .take_news = take_news};
    LivePrinter live = {.printer = {.settings = settings, .error = error},
                        .waiting_since = monotonic_seconds()};
    int status = loop_run(sources, &steps, &live, error);
    news_free(&live.news);
    free(live.last_complaint);
    return status == GO_ON ? failure_status(settings) : status;
}
