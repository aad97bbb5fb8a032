#include "showcase.h"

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

Snapshot *showcase_snapshot(void)
{
    Journal journal = {0};
    Fleet earlier = SHOWCASE;
    earlier.later = -20;
    earlier.workers[3].count = 1;
    earlier.actors[2].cap = 3;
    snapshot_release(fleet_snapshot(&earlier, NULL, &journal));
    Snapshot *snapshot = fleet_snapshot(&SHOWCASE, NULL, &journal);
    journal_free(&journal);
    return snapshot;
}
