/* libFuzzer's entry. FUZZ_TARGET names the parser or decoder that gets the input. */
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/config.h"
#include "base/files.h"
#include "base/format.h"
#include "export/report.h"
#include "history/stored.h"
#include "ledger/unpack.h"
#include "record/line_writer.h"
#include "record/recording.h"
#include "source/cache.h"
#include "ui/actions.h"
#include "ui/draw.h"

static Buffer error;

static void fuzz_text(const Buffer *input)
{
    Buffer repaired = {0};
    text_repair(&repaired, buffer_text(input), input->size);
    assert(mbstowcs(NULL, buffer_text(&repaired), 0) != (size_t)-1);
    Buffer shown = {0};
    int columns = (int)input->size % 100;
    int width = text_fit(&shown, buffer_text(input), columns, input->size % 3 == 0);
    wchar_t wide[400];
    assert(mbstowcs(wide, buffer_text(&shown), COUNT_OF(wide)) < COUNT_OF(wide));
    assert(width <= columns && width == wcswidth(wide, COUNT_OF(wide)));
    Canvas canvas = {0};
    canvas_clear(&canvas, 9, 3, false);
    canvas_write_wrapped(&canvas, (Rect){0, 0, 9, 3}, ROLE_TEXT, buffer_text(input));
    canvas_free(&canvas);
    buffer_free(&repaired);
    buffer_free(&shown);
}

static void fuzz_config(const Buffer *input)
{
    Policy policy = policy_standard();
    Config config = {.policy = &policy};
    assert(ini_text_parse(buffer_text(input), "", config_visit, &config, &error) || error.size);
    config_free(&config);
    policy_free(&policy);
}

static void fuzz_theme(const Buffer *input)
{
    Theme theme = {0};
    bool parsed = ini_text_parse(buffer_text(input), "", theme_visit, &theme, &error);
    for (Role role = 0; parsed && role < ROLE_COUNT; role++)
        assert(theme_style(&theme, role, true).foreground.of_8 < 8);
}

static void fuzz_dsn(const Buffer *input)
{
    Target target = {0};
    assert(target_apply(&target, buffer_text(input), &error) || error.size);
    target_free(&target);
}

static void fuzz_time(const Buffer *input)
{
    Instant at = 0;
    if (instant_from_iso(buffer_text(input), &at))
        instant_to_iso(at);
}

static void fuzz_wire(const Buffer *input)
{
    Wire wire = {input->bytes, input->size};
    Arena arena = {0};
    wire_texts(wire, &arena);
    wire_uuid_text(wire, &arena);
    wire_interval(wire);
    arena_free(&arena);
    Bucket buckets[] = {bucket_unread(0, HOUR), bucket_unread(HOUR, INSTANT_FUTURE)};
    Filling into = filling_begin(buckets, COUNT_OF(buckets));
    unpack_jobs(into, &(Series){.queue = "q", .actor = "a", .error_class = ""},
                &(Finish){.outcome = input->size % 2 ? OUTCOME_FAILED : OUTCOME_SUCCEEDED},
                input->size % 3 == 0, wire);
    unpack_fires(into, wire);
    unpack_attempts(into, &(Attempt){.queue = "q"}, wire);
    unpack_work(buckets, wire);
    filling_end(into);
    bucket_reduce(&buckets[1], DETAIL_SUMMARY, 4);
    Totals totals = {0};
    totals_unpack(&totals, &(Reader){.bytes = input->bytes, .size = input->size},
                  &(Measures){.waits = true, .runs = true, .exact_limit = 4});
    totals_free(&totals);
    bucket_free(&buckets[0]);
    bucket_free(&buckets[1]);
}

static void show(Snapshot *snapshot)
{
    Report whole = {.snapshot = snapshot};
    Report scoped = {.snapshot = snapshot, .scope.actors = {(const char *[]){"*"}, 1}};
    Buffer out = {0};
    report_as_text(&out, &whole);
    report_as_json(&out, &scoped);
    reports_as_check(&out, &whole, 1);
    reports_as_prometheus(&out, &scoped, 1);
    Board *board = board_new(
        &(Preferences){.view = &overview_view, .is_replay = true, .themes = &(Themes){0}}, 0);
    board->latest.snapshots[snapshot->window] = snapshot_retain(snapshot);
    board_adopt_state(board);
    Canvas canvas = {0};
    for (int step = 0; step < 3 * VIEW_COUNT; step++) {
        if (step % 3 == 0) {
            report_as_csv(&out, &(Report){.snapshot = snapshot, .view = all_views[step / 3]});
            board_show_view(board, all_views[step / 3]);
        }
        canvas_clear(&canvas, 80, 24, false);
        draw_board(&canvas, board);
        drill_down(board, 0);
    }
    canvas_free(&canvas);
    board_free(board);
    buffer_free(&out);
}

static void fuzz_snapshot(const Buffer *input)
{
    Snapshot *snapshot = snapshot_from_json(buffer_text(input), input->size);
    if (snapshot)
        show(snapshot);
    snapshot_release(snapshot);
}

static int file_holding(const Buffer *input)
{
    int file = memfd_create("input", 0);
    assert(write_all(file, input) && lseek(file, 0, SEEK_SET) == 0);
    return file;
}

static void fuzz_recording(const Buffer *input)
{
    int file = file_holding(input);
    Label path = label_printf("/proc/self/fd/%d", file);
    Recording recording;
    for (bool sound = recording_open(&recording, path.text, &error); sound && !recording.indexed;)
        sound = recording_index_next(&recording, &error);
    for (size_t i = recording.entries.count; i-- > 0;)
        snapshot_release(recording_load(&recording, i));
    recording_close(&recording);
    LineWriter writer;
    if (line_writer_open(&writer, path.text, *buffer_text(input) == 0x1f, &error))
        line_writer_close(&writer);
    close(file);
}

/* A checksum would stop nearly every input, so this is one bucket that has passed it. */
static void fuzz_bucket(const Buffer *input)
{
    Stream stream = STREAM_JOBS;
    Bucket bucket;
    if (stored_unpack(&(Reader){.bytes = input->bytes, .size = input->size}, &stream, &bucket)) {
        Buffer packed = {0};
        Bucket copy;
        bucket.summary = summary_merge(bucket.summary, summary_retain(bucket.summary), 2, 4);
        assert(stored_pack(&bucket, stream, &packed));
        assert(
            stored_unpack(&(Reader){.bytes = packed.bytes, .size = packed.size}, &stream, &copy));
        bucket_free(&copy);
        buffer_free(&packed);
    }
    bucket_free(&bucket);
}

static void fuzz_cache(const Buffer *input)
{
    History history = history_new(LIVE_EXACT_SAMPLES);
    history_advance(&history, 2 * DAY, &(Needs){.widest = WINDOW_1H});
    FILE *file = fdopen(file_holding(input), "rb");
    cache_read(file, 0, &history);
    fclose(file);
    Stream stream = STREAM_JOBS;
    Bucket bucket;
    if (stored_unpack(&(Reader){.bytes = input->bytes, .size = input->size}, &stream, &bucket)) {
        stored_offer(&history, stream, &bucket);
        history_advance(&history, history.now, &history.needs);
    } else {
        bucket_free(&bucket);
    }
    history_forget(&history);
}

static void fuzz_keys(const Buffer *input)
{
    int file = file_holding(input);
    Keyboard *keyboard = keyboard_new("xterm-256color");
    while (keyboard_read(keyboard, file))
        for (Key key; keyboard_next(keyboard, &key);)
            assert(strlen(key.name.text) < 16);
    keyboard_free(keyboard);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const names[] = {"text",     "config",    "theme", "dsn",    "time", "wire",
                                        "snapshot", "recording", "keys",  "bucket", "cache"};
    static void (*const targets[])(const Buffer *) = {
        fuzz_text,     fuzz_config,    fuzz_theme, fuzz_dsn,    fuzz_time, fuzz_wire,
        fuzz_snapshot, fuzz_recording, fuzz_keys,  fuzz_bucket, fuzz_cache};
    static int chosen = -1;
    if (chosen < 0) {
        text_start();
        chosen = text_choice(getenv("FUZZ_TARGET"), names, COUNT_OF(names));
        assert(chosen >= 0);
    }
    Buffer input = {0};
    buffer_append(&input, bytes, size);
    buffer_shrink(&input);
    targets[chosen](&input);
    buffer_free(&input);
    buffer_free(&error);
    return 0;
}
