#include "analysis/build.h"

#include "analysis/forecast/forecast.h"
#include "analysis/steps.h"
#include "history/wanted.h"

static Parts parts_loading(const History *history, const Facts *facts, Window window)
{
    Instant start = facts->now - window_span(window);
    Instant fires_start = facts->schedules.count > 0 ? start - window_span(window) : start;
    Parts loading = 0;
    if (!history_holds(history, STREAM_JOBS, start, DETAIL_SUMMARY))
        loading |= NEEDS(FINISHED);
    if (!history_holds(history, STREAM_JOBS, fires_start, DETAIL_FIRES))
        loading |= NEEDS(FIRES);
    if (!history_holds(history, STREAM_RECENT, INSTANT_PAST, DETAIL_ROWS))
        loading |= NEEDS(RECENT);
    if (!history_holds(history, STREAM_BUSY, start, DETAIL_SUMMARY))
        loading |= NEEDS(BUSY);
    for (Part part = 0; part < PART_COUNT; part++)
        loading &= facts->errors[part] ? ~(1U << part) : ~0U;
    return loading;
}

static Instant history_start(const Builder *builder)
{
    if (!builder_has(builder, NEEDS(FINISHED)))
        return INSTANT_NONE;
    Instant earliest = builder->facts->older_job_at;
    EACH (const Bucket, bucket, builder->history->streams[STREAM_JOBS].buckets) {
        /* Whether an unread, older bucket has jobs is not known yet. */
        if (bucket->detail == DETAIL_NONE &&
            !wanted_only_for_baselines(builder->history, STREAM_JOBS, bucket))
            return INSTANT_NONE;
        earliest = instant_earlier(earliest, bucket->earliest);
    }
    return earliest > builder->window_start ? earliest : INSTANT_NONE;
}

static void start_fleet(Builder *builder)
{
    const Source *source = &builder->facts->source;
    FleetRow *fleet = snapshot_set_source(builder->snapshot, source);
    fleet->live_workers = builder_zero(builder, NEEDS(WORKERS));
    fleet->due = builder_zero(builder, NEEDS(WAITING));
    fleet->running = builder_zero(builder, NEEDS(RUNNING));
    fleet->replay_paused = flag_of(source->replay_paused);
    fleet->replay_lag_s = source->replay_lag_s;
    fleet->replay_is_behind =
        flag_of(source->replay_lag_s > policy_value(builder->policy, &standby_lag_seconds));
    fleet->missing_grants = builder_keep(builder, source->missing_grants);
    fleet->counts_deferrals = flag_of(source->counts_deferrals);
}

static void choose_window(Builder *builder, Snapshot *snapshot, Window window)
{
    Parts unknown = builder->facts->is_past ? UNKNOWN_IN_THE_PAST : 0;
    snapshot->window = window;
    snapshot->loading = parts_loading(builder->history, builder->facts, window) & ~unknown;
    builder->snapshot = snapshot;
    builder->missing = snapshot_missing(snapshot) | unknown;
    builder->window_start = builder->now - window_span(window);
    builder->window_s = seconds_between(0, window_span(window));
}

void build_present(Builder *builder, const Inputs *inputs)
{
    const Facts *facts = inputs->facts;
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at = facts->now;
    snapshot->is_past = facts->is_past;
    for (Part part = 0; part < PART_COUNT; part++)
        snapshot->errors[part] = arena_string(&snapshot->arena, facts->errors[part]);
    *builder = (Builder){.facts = facts,
                         .history = inputs->history,
                         .baselines = inputs->baselines,
                         .policy = inputs->policy,
                         .now = facts->now};
    choose_window(builder, snapshot, WINDOW_1H);
    if (!facts->errors[PART_FINISHED])
        builder->last_hour = history_totals(inputs->history, facts->now - HOUR, INSTANT_FUTURE,
                                            BY_ACTOR | WITH_RUNS | WITHOUT_ROOTS);
    start_fleet(builder);
    build_actor_settings(builder);
    build_running(builder);
    build_waiting(builder);
    build_workers(builder);
    build_recent_attempts(builder);
    build_delays(builder);
    finish_actors(builder);
    build_usual_run_times(builder);
    build_queue_caps(builder);
    build_forecast(builder);
}

static void forget_window_notes(Builder *builder)
{
    EACH (const MapEntry, entry, builder->queue_notes.entries) {
        QueueNotes *notes = entry->record;
        notes->busy = (BusyTotals){0};
        notes->week = (WeekNeed){0};
    }
    map_free(&builder->oldest_open_fires);
}

void build_window(Builder *builder, Snapshot *snapshot, Window window)
{
    choose_window(builder, snapshot, window);
    forget_window_notes(builder);
    snapshot->timeline = timeline_retain(builder->history->timelines[window]);
    fleet_row(builder)->history_starts_at = history_start(builder);
    build_busy_times(builder);
    build_finished(builder);
    build_run_times(builder);
    build_schedules(builder);
    finish_queues(builder);
    finish_forecast(builder);
    build_objectives(builder);
    build_sizing(builder);
}

void builder_free(Builder *builder)
{
    forecast_free(builder);
    builder_free_notes(builder);
}
