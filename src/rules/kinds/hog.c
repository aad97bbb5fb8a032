#include "model/commands.h"
#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold hog_share = {"hog_share", 0.75, .is_share = true,
                                    .help = "the share of a queue's slots that a hog holds"};

static bool is_running(const ActorLoadRow *load)
{
    return load->running > 0;
}

/* The slots that would carry its arrivals, and clear its backlog within the goal. */
static double slots_wanted(const ActorLoadRow *load, double goal_s)
{
    return (load->arrivals_per_s + load->backlog / goal_s) * load->run_time_s;
}

/* The longest to wait of those that a few slots would do for. The others just lack workers. */
static const ActorLoadRow *find_victim(const RuleContext *context, const ActorLoadRow *hog,
                                       const CapacityRow *row)
{
    const ActorLoadRow *victim = NULL;
    double spare = (1 - threshold(context, &hog_share)) * row->workers * row->slots_per_worker;
    ActorLoads loads = queue_notes(context->builder, hog->row.queue)->loads;
    for (size_t i = 0; i < loads.count; i++) {
        const ActorLoadRow *load = loads.items[i];
        if (load != hog && limit_named(load->limit) == LIMIT_WORKERS &&
            !(slots_wanted(load, row->goal_s) > fmax(spare, 1)) &&
            (!victim || load->oldest_s > victim->oldest_s))
            victim = load;
    }
    return victim;
}

static Remedy cap_of_hog(const RuleContext *context, const ActorLoadRow *hog,
                         const Backlog *waiting)
{
    const CapacityRow *row = waiting->capacity;
    double left = fmax(ceil(slots_wanted(waiting->load, row->goal_s)), 1);
    Remedy remedy = remedy_none();
    remedy.change = change_names[CHANGE_CAP];
    remedy.subject = hog->row.actor;
    remedy.from = hog->cap;
    remedy.to = fmax(floor(row->workers * row->slots_per_worker - left), 1);
    remedy_add_command(&remedy, CHANGE_CAP, row, context->builder->snapshot,
                       &context->builder->snapshot->arena);
    return remedy;
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *hog = largest_load(context, is_running);
    if (!hog)
        return;
    const CapacityRow *row = backlog_of_load(context->builder, hog).capacity;
    /* Jobs in a worker's buffer hold no slot, and long ones are those that came before them. */
    double in_slots = row->jobs_held;
    if (!(hog->run_time_s < threshold(context, &held_seconds)))
        in_slots = fmin(in_slots, row->workers * row->slots_per_worker);
    if (!(hog->running >= threshold_with_hysteresis(context, &hog_share, SEVERITY_INFO) * in_slots))
        return;
    const ActorLoadRow *victim = find_victim(context, hog, row);
    if (!victim)
        return;
    Backlog waiting = backlog_of_load(context->builder, victim);
    /* An actor whose own arrivals outrun the workers needs more of them, not a cap. */
    bool outruns = hog->backlog > 0 &&
                   hog->arrivals_per_s * hog->slot_time_s > row->workers * row->slots_per_worker;
    /* Behind a batch of short jobs a turn comes soon. Behind long ones it comes only by luck. */
    bool is_shut_out = !(hog->run_time_s < threshold(context, &held_seconds));
    bool may_need_many =
        !is_shut_out && victim->backlog > hog->backlog && isnan(victim->run_time_s);
    if (!backlog_is_held(context, &waiting) ||
        ((outruns || may_need_many) && waiting.outlook == OUTLOOK_GROWING))
        return;
    Severity severity = backlog_severity(context, &waiting);
    Remedy remedy = cap_of_hog(context, hog, &waiting);
    JobCount jobs = job_count_of_load(context, hog);
    FindingDraft draft = {
        .severity = is_shut_out ? MAX(severity, SEVERITY_WARNING) : severity,
        .since = waiting.since,
        .action = rule_printf(context, "cap it at %s; to clear them now, also start a worker",
                              format_count(remedy.to).text),
        .jobs = &jobs};
    raise_finding(context, draft, "has %s of the queue's %s running jobs, %s of %s wait, oldest %s",
                  format_count(hog->running).text, format_count(row->jobs_held).text,
                  format_count(victim->backlog).text, victim->row.actor,
                  format_duration(victim->oldest_s).text)
        ->remedy = remedy;
}

const Rule rule_hog = {
    .name = "hog",
    .mark = "HOG",
    .meaning = "One actor holds a shared queue's slots while another's jobs wait.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS_BACKLOG,
    .rises = true,
    .thresholds = {&hog_share},
    .explains = {{.effect = &rule_starved, .common = SAME_QUEUE},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE},
                 {.effect = &rule_strand, .common = SAME_QUEUE},
                 JOBS_PILE_UP(SAME_QUEUE)},
    .test = test,
};
