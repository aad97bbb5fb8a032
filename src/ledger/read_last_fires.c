#include "ledger/read_last_fires.h"

#include <inttypes.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/read_unstamped_fires.h"

/* A job is created within this of its fire, by the database's clock and by the leader's. */
#define SLACK (5 * SECOND)
#define SLACK_IN_SQL "5 seconds"

typedef enum { FIRE_UNREAD, FIRE_NOT_FOUND, FIRE_OPEN, FIRE_FAILED, FIRE_DONE } FireState;

typedef struct {
    Instant at;
    FireState state;
    Instant read_at;
    FireJob job; /* its texts are in the map's arena */
} LastFire;

typedef struct {
    Instant next_fire_at;
    bool is_enabled;
    LastFire latest;
    LastFire before; /* stands while the latest has not ended */
} KnownSchedule;

struct LastFires {
    Map schedules; /* a KnownSchedule by id */
};

typedef struct {
    const char *schedule_id;
    Instant at;
    const char *job_id;
} Wanted;

typedef struct {
    Ledger *ledger;
    ARRAY(Wanted) wanted;
} Asking;

static FireJob copy_job(FireJob job, Arena *arena)
{
    job.id = arena_string(arena, job.id);
    job.error_class = arena_string(arena, job.error_class);
    return job;
}

static void set_failed_jobs(const LastFires *fires, Facts *facts)
{
    EACH (ScheduleFact, schedule, facts->schedules) {
        const KnownSchedule *known = map_find_text(&fires->schedules, schedule->id);
        if (!known)
            continue;
        bool is_settled = known->latest.state != FIRE_OPEN && known->latest.state != FIRE_UNREAD;
        const LastFire *fire = is_settled ? &known->latest : &known->before;
        schedule->failed_job =
            fire->state == FIRE_FAILED ? copy_job(fire->job, &facts->arena) : (FireJob){0};
    }
}

static KnownSchedule follow(const KnownSchedule *old, const ScheduleFact *fact)
{
    KnownSchedule known = {.next_fire_at = fact->next_fire_at, .is_enabled = fact->enabled};
    Instant fired_at = fact->last_fired_at;
    if (!instant_is_finite(fired_at) || !instant_is_finite(fact->next_fire_at)) {
        known.latest.state = known.before.state = FIRE_DONE;
    } else if (old && old->latest.at == fired_at) {
        known.latest = old->latest;
        known.before = old->before;
    } else {
        int64_t period = CLAMP(fact->next_fire_at - fired_at, 0, 366 * DAY);
        bool saw_the_one_before = old && old->latest.at != 0 && old->next_fire_at <= fired_at &&
                                  fired_at - period < old->next_fire_at;
        known.latest.at = fired_at;
        known.before = saw_the_one_before ? old->latest : (LastFire){.at = fired_at - period};
    }
    return known;
}

void note_last_fires(Ledger *ledger)
{
    LastFires *fires = ledger->last_fires;
    Facts *facts = ledger->facts;
    Map schedules = {0};
    EACH (const ScheduleFact, fact, facts->schedules) {
        KnownSchedule *known = map_obtain_text(&schedules, fact->id, sizeof *known);
        *known = follow(map_find_text(&fires->schedules, fact->id), fact);
        known->latest.job = copy_job(known->latest.job, &schedules.arena);
        known->before.job = copy_job(known->before.job, &schedules.arena);
    }
    map_free(&fires->schedules);
    fires->schedules = schedules;
    set_failed_jobs(fires, facts);
}

static FireState state_named(const char *status)
{
    static const char *const open[] = {"pending", "scheduled", "running"};
    if (text_choice(status, open, COUNT_OF(open)) >= 0)
        return FIRE_OPEN;
    return text_equal(status, "succeeded") || text_equal(status, "cancelled") ? FIRE_DONE
                                                                              : FIRE_FAILED;
}

/* The schedules may have been answered since it was asked for. */
static void settle(LastFires *fires, const Wanted *wanted, LastFire read)
{
    KnownSchedule *known = map_find_text(&fires->schedules, wanted->schedule_id);
    read.at = wanted->at;
    if (known && known->latest.at == read.at)
        known->latest = read;
    else if (known && known->before.at == read.at)
        known->before = read;
}

static void take_jobs(Answer *answer, void *context)
{
    Asking *asking = context;
    Facts *facts = asking->ledger->facts;
    LastFires *fires = asking->ledger->last_fires;
    Arena *arena = &fires->schedules.arena;
    asking->ledger->facts_s += answer->seconds;
    if (answer->failure)
        facts->errors[PART_FIRES] = arena_string(&facts->arena, answer->reason);
    else
        EACH (const Wanted, wanted, asking->wanted)
            settle(fires, wanted, (LastFire){.state = FIRE_NOT_FOUND, .read_at = facts->now});
    for (Cursor *row = &answer->rows; asking->wanted.count > 0 && cursor_next_row(row);) {
        size_t index = (size_t)(wire_integer(cursor_take(row)) - 1) % asking->wanted.count;
        LastFire read = {.job.id = wire_uuid_text(cursor_take(row), arena)};
        read.state = state_named(wire_text(cursor_take(row), arena));
        read.job.finished_at = wire_instant(cursor_take(row));
        read.job.error_class = wire_text(cursor_take(row), arena);
        settle(fires, &asking->wanted.items[index], read);
    }
    ARRAY_FREE(asking->wanted);
    set_failed_jobs(fires, facts);
}

/* The lowest UUIDv7 of that second, which starts with the milliseconds since 1970. */
static Label first_id_at(Instant at)
{
    double milliseconds = CLAMP(instant_to_unix(instant_floor(at, SECOND)) * 1000, 0, 0x1p48 - 1);
    return label_printf("%012" PRIx64 "%020d", (uint64_t)milliseconds, 0);
}

static void queue(Asking *asking, bool by_id)
{
    enum { IDS, INSTANTS, LOW_IDS, HIGH_IDS, LISTS };
    Buffer lists[LISTS] = {0};
    EACH (const Wanted, wanted, asking->wanted) {
        buffer_join(&lists[IDS], ",", by_id ? wanted->job_id : wanted->schedule_id);
        buffer_join(&lists[INSTANTS], ",", instant_to_iso(wanted->at - by_id * SLACK).text);
        buffer_join(&lists[LOW_IDS], ",", first_id_at(wanted->at - SLACK).text);
        buffer_join(&lists[HIGH_IDS], ",", first_id_at(wanted->at + SLACK).text);
    }
    Question question = {.statement = by_id ? "fire_jobs" : "last_fires",
                         .part = PART_FIRES,
                         .parameters = {[LISTS] = SLACK_IN_SQL},
                         .take = take_jobs,
                         .context = asking};
    for (int i = 0; i < LISTS; i++) {
        if (!by_id || i < LOW_IDS)
            question.parameters[i] =
                arena_printf(&asking->ledger->arena, "{%s}", buffer_text(&lists[i]));
        buffer_free(&lists[i]);
    }
    if (asking->wanted.count > 0)
        session_queue(asking->ledger, &question);
}

/* A job that was not found may still end as a failure, but less likely the older it is. */
static bool is_sought(const LastFire *fire, Instant now)
{
    return fire->state == FIRE_UNREAD ||
           (fire->state == FIRE_NOT_FOUND &&
            now - fire->read_at >= MAX((fire->read_at - fire->at) / 2, 10 * SECOND));
}

static void ask(Ledger *ledger, bool for_latest, bool by_id)
{
    Asking *asking = arena_allocate(&ledger->arena, sizeof *asking);
    asking->ledger = ledger;
    EACH (const MapEntry, entry, ledger->last_fires->schedules.entries) {
        const KnownSchedule *known = entry->record;
        const LastFire *fire = for_latest ? &known->latest : &known->before;
        bool matters = for_latest || known->latest.state == FIRE_OPEN ||
                       (known->latest.state == FIRE_UNREAD && by_id);
        if (matters && (by_id ? fire->state == FIRE_OPEN || fire->state == FIRE_FAILED
                              : is_sought(fire, ledger->facts->now)))
            ARRAY_PUSH(asking->wanted,
                       (Wanted){arena_string(&ledger->arena, entry->key), fire->at, fire->job.id});
    }
    queue(asking, by_id);
}

static bool may_have_fired(const LastFires *fires, Instant now)
{
    EACH (const MapEntry, entry, fires->schedules.entries) {
        const KnownSchedule *known = entry->record;
        if (known->is_enabled && known->next_fire_at <= now)
            return true;
    }
    return false;
}

static bool lacks_two_fires(const LastFires *fires)
{
    EACH (const MapEntry, entry, fires->schedules.entries) {
        const KnownSchedule *known = entry->record;
        if (known->latest.state == FIRE_UNREAD && known->before.state == FIRE_UNREAD)
            return true;
    }
    return false;
}

void read_last_fires(Ledger *ledger)
{
    bool is_first = !ledger->last_fires;
    if (is_first)
        ledger->last_fires = allocate(1, sizeof *ledger->last_fires);
    if (is_first || may_have_fired(ledger->last_fires, ledger->facts->now))
        ledger_send(ledger);
    if (ledger->facts->source.is_old_release && ledger->last_fires->schedules.entries.count > 0)
        read_unstamped_fires(ledger, ledger->facts);
    ask(ledger, true, true);
    ask(ledger, false, true);
    ask(ledger, true, false);
    if (lacks_two_fires(ledger->last_fires))
        ledger_send(ledger);
    ask(ledger, false, false);
}

void last_fires_free(LastFires *fires)
{
    if (fires)
        map_free(&fires->schedules);
    free(fires);
}
