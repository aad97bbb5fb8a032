/* The former tables, until their last users have moved to the rules. */
typedef enum {
    KIND_NO_LEADER,
    KIND_UNSERVED,
    KIND_UNCONFIGURED_ACTOR,
    KIND_FAILURE_STORM,
    KIND_STARVED,
    KIND_SATURATED_ACTOR,
    KIND_EXPIRED_LEASE,
    KIND_PROMOTION_STALLED,
    KIND_RUNAWAY_CRON,
    KIND_SLOW_DRAIN,
    KIND_STRAND,
    KIND_CRON_FAILING,
    KIND_CRON_LAG,
    KIND_OVERPROVISIONED,
    KIND_PAUSED_ACTOR,
    KIND_IDLE_WORKER,
    KIND_COUNT
} Kind;

typedef struct {
    const char *name;
    const char *mark;
    TableId subjects;
    Parts needs; /* without all of these the rule is not judged */
    const char *meaning;
} KindInfo;

extern const KindInfo kind_info[KIND_COUNT];

/* NULL for an unknown name, such as one in a later release's recording. */
const KindInfo *kind_named(const char *name);
bool kind_is_judged(const KindInfo *kind, const Snapshot *snapshot);
typedef struct {
    const char *name;
    double standard;
} ThresholdInfo;
enum { THRESHOLD_COUNT = 1 };
extern const ThresholdInfo threshold_info[THRESHOLD_COUNT];
