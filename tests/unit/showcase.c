#include "showcase.h"

#include "base/format.h"
#include "fleet.h"
#include "model/job.h"

#define MAIL .actor = "send_mail", .queue = "mail"
#define IMAGES .actor = "resize_image", .queue = "images"
#define EXPORTS .actor = "export_csv", .queue = "exports"
#define CARDS .actor = "charge_card", .queue = "payments"
#define REPORTS .actor = "build_report", .queue = "reports"
#define TICKS .actor = "tick", .queue = "ticks"

static const Fleet SHOWCASE = {
    .actors = {{"send_mail", "mail", 10},
               {"resize_image", "images"},
               {"export_csv", "exports", 2},
               {"charge_card", "payments", 8},
               {"build_report", "reports", 4},
               {"tick", "ticks"},
               {"draw_widget", "widgets", 2}},
    .workers = {{2, "mail+payments+ticks", "web-1", 9000, 3, 8},
                {2, "images", "gpu-1", 9000, 5, 2},
                {2, "exports", "batch-1", 9000, 2, 8},
                {2, "widgets", "spare-1", 9000, 7, 4}},
    .jobs = {{SUCCEEDED, 1800, 1, 2, 0.3, 0.8, MAIL},
             {SUCCEEDED, 300, 601, 0.4, 20, 0.8, MAIL},
             {RUNNING, 1, 0.4, MAIL},
             {ARMED, 240, -7200, 10, MAIL},
             {SUCCEEDED, 1200, 2, 3, 240, 12, IMAGES},
             {RUNNING, 4, 2, 3, 540, IMAGES},
             {PENDING, 270, 1, 2, IMAGES},
             {SUCCEEDED, 720, 3, 5, 60, 10, EXPORTS},
             {RUNNING, 2, 3, 5, 400, EXPORTS},
             {PENDING, 160, 2, 2.5, EXPORTS},
             {SUCCEEDED, 600, 420, 5, 0.2, 0.5, CARDS},
             {FAILED, 80, 4, 5, 0.2, 3, CARDS, .error = "GatewayTimeout"},
             {FAILED, 2, 900, 700, 0.3, 0.1, MAIL, .error = "BadAddress"},
             {SUCCEEDED, 300, 560, 10, 1, 4, REPORTS},
             {PENDING, 54, 5, 10, REPORTS},
             {SUCCEEDED, 3, 3700, 600, 1, 20, TICKS, .schedule = "ticker"},
             {PENDING, 9, 100, 600, TICKS, .schedule = "ticker"},
             {SUCCEEDED, 12, 280, 600, 0.2, 2, MAIL, .schedule = "digest"}},
    .schedules = {{"ticker", "tick"}, {"digest", "send_mail"}},
};

Snapshot *showcase_snapshot(double later_s)
{
    EventLog event_log = {0};
    Fleet earlier = SHOWCASE;
    earlier.later = later_s - 20;
    earlier.workers[3].count = 1;
    earlier.actors[2].cap = 3;
    snapshot_release(fleet_snapshot(&earlier, NULL, &event_log));
    Fleet fleet = SHOWCASE;
    fleet.later = later_s;
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, &event_log);
    event_log_free(&event_log);
    return snapshot;
}

Snapshot *healthy_snapshot(void)
{
    static const Fleet fleet = {.actors = {{"send_mail", "mail", 10}},
                                .workers = {{2, "mail", "web-1", 9000, 3, 8}},
                                .jobs = {{SUCCEEDED, 1800, 1, 2, 0.3, 0.8, MAIL}}};
    return fleet_snapshot(&fleet, NULL, NULL);
}

static void add_attempt(Snapshot *snapshot, int number, Instant at)
{
    Label key = label_printf("%d", number);
    AttemptRow *attempt = snapshot_obtain(snapshot, TABLE_ATTEMPTS, key.text, &(bool){0});
    attempt->attempt = number;
    attempt->started_at = at;
    attempt->finished_at = at + 3 * SECOND;
    attempt->duration_ms = 3000;
    attempt->outcome = "failed";
    attempt->error_class = "GatewayTimeout";
    attempt->worker = "web-1:101";
    JobEventRow *event = snapshot_obtain(snapshot, TABLE_JOB_EVENTS, key.text, &(bool){0});
    event->occurred_at = attempt->finished_at;
    event->kind = "state_change";
    event->from_state = "running";
    event->to_state = "scheduled";
}

Snapshot *showcase_jobs(bool only_first)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at = FLEET_NOW;
    snapshot_set_source(snapshot,
                        &(Source){.host = "prod-db", .database = "app", .schema = "taskq"});
    for (int i = 0; i < (only_first ? 1 : 4); i++) {
        Label id = label_printf("019ca75c-3f0%d-7a41-9be2-5d1c0e7f44a%d", i, i);
        JobRow *job = snapshot_obtain(snapshot, TABLE_JOBS, id.text, &(bool){0});
        job->id = job->row.key;
        job->row.actor = "charge_card";
        job->row.queue = "payments";
        job->status = "scheduled";
        job->attempt = 2;
        job->max_attempts = 5;
        job->created_at = FLEET_NOW - (100 + i) * SECOND;
        job->scheduled_at = FLEET_NOW + (20 - i) * SECOND;
        job->schedule_to_close = job->created_at + HOUR;
        job->error_class = "GatewayTimeout";
    }
    for (int number = 1; only_first && number <= 2; number++)
        add_attempt(snapshot, number, FLEET_NOW - (130 - 30 * number) * SECOND);
    return snapshot;
}
