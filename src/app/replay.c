#include "app/replay.h"

#include "app/printer.h"
#include "base/signals.h"
#include "base/text.h"

/* The last snapshot stands for a little while, so that its time can be given in whole minutes. */
#define LAST_SNAPSHOT_SPAN MINUTE

static bool fail_as_empty(const Recording *recording, Buffer *error)
{
    Label damage = recording_damage(recording);
    return fail(error, "%s: holds no whole snapshot%s%s", recording->path,
                *damage.text ? "; skipped " : "", damage.text);
}

static bool index_all(Recording *recording, Buffer *error)
{
    while (!recording->indexed)
        if (signals_ending() || !recording_index_next(recording, error))
            return false;
    return recording->entries.count > 0 || fail_as_empty(recording, error);
}

/* The recording's end stands in for now. */
static bool start_at(Recording *recording, Moment moment, Buffer *error)
{
    const RecordingEntry *entries = recording->entries.items;
    Instant first = INSTANT_NONE;
    Instant last = INSTANT_NONE;
    EACH (const RecordingEntry, entry, recording->entries) {
        first = instant_earlier(first, entry->taken_at);
        last = instant_later(last, entry->taken_at);
    }
    Instant at = moment_resolve(moment, last);
    /* The times that we show are cut to the second. */
    if (at < instant_floor(first, SECOND) || at > last + LAST_SNAPSHOT_SPAN)
        return fail(error, "--at: %s is %s the recording, which runs from %s to %s",
                    instant_to_date(at).text, at < first ? "before" : "after",
                    instant_to_date(first).text, instant_to_date(last).text);
    Instant best = INSTANT_NONE;
    for (size_t i = 0; i < recording->entries.count; i++) {
        if (entries[i].taken_at <= MAX(at, first) && entries[i].taken_at >= best) {
            best = entries[i].taken_at;
            recording->start = i;
        }
    }
    return true;
}

bool replay_open(const Settings *settings, Recording *recording, Buffer *error)
{
    if (!recording_open(recording, settings->replay, error))
        return false;
    if (settings->window_was_given)
        complain("--window cannot apply to a replay: a recording has only the window that it was "
                 "made with");
    if (settings->goal_was_given)
        complain("--goal cannot apply to a replay: its remedies were sized when it was recorded");
    if (!settings->has_at && !settings_print(settings))
        return true;
    return index_all(recording, error) &&
           (!settings->has_at || start_at(recording, settings->at, error));
}

int replay_print(const Settings *settings, Recording *recording, Buffer *error)
{
    Printer printer = {.settings = settings, .error = error};
    size_t next = settings->batch || settings->has_at ? recording->start : SIZE_MAX;
    size_t wanted = settings->batch ? (size_t)settings->count : 1;
    int status = EXIT_SUCCESS;
    while (!printer.is_over && !signals_ending() && (wanted == 0 || printer.printed < wanted)) {
        if (!settings->batch && recording->entries.count > 0)
            next = MIN(next, recording->entries.count - 1);
        if (next >= recording->entries.count)
            break;
        Snapshot *snapshot = recording_load(recording, next);
        if (!snapshot)
            continue;
        Report report = report_for(settings, NULL, snapshot);
        status = printer_needs_all(&printer)
                     ? printer_print_all(&printer, &report, 1)
                     : printer_print(&printer, &report, printer.printed == 0);
        snapshot_release(snapshot);
        next++;
    }
    if (recording->entries.count == 0) {
        fail_as_empty(recording, error);
        return failure_status(settings);
    }
    Label damage = recording_damage(recording);
    if (*damage.text)
        complain("%s: skipped %s", recording->path, damage.text);
    return status;
}
