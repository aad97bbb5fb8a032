#include "rules/policy.h"

#include <string.h>
#include <strings.h>

#include "base/format.h"
#include "base/text.h"
#include "rules/kinds.h"

const Threshold *threshold_at(size_t index)
{
    static const Threshold *const general[] = {
        &held_seconds, &goal_seconds,          &start_within_seconds, &objective_percent,
        &worker_slots, &leader_silent_seconds, &standby_lag_seconds};
    if (index < COUNT_OF(general))
        return general[index];
    index -= COUNT_OF(general);
    for (size_t i = 0; i < RULE_COUNT; i++)
        for (size_t k = 0; k < COUNT_OF(rules[i]->thresholds); k++)
            if (rules[i]->thresholds[k] && index-- == 0)
                return rules[i]->thresholds[k];
    return NULL;
}

static const Threshold *threshold_named(const char *name, Buffer *error)
{
    const Threshold *known = NULL;
    for (size_t i = 0; (known = threshold_at(i)); i++)
        if (strcasecmp(name, known->name) == 0)
            return known;
    fail(error, "unknown threshold \"%s\"; the thresholds are", name);
    for (size_t i = 0; (known = threshold_at(i)); i++)
        buffer_printf(error, "%s %s", i ? "," : "", known->name);
    return NULL;
}

/* An objective of 100 would leave no budget to measure, and one below 1 is a share by mistake. */
bool objective_parse(const char *value, double *percent, Buffer *error)
{
    size_t length = strlen(value);
    if (length > 0 && value[length - 1] == '%')
        length--;
    if (text_to_number(label_printf("%.*s", (int)length, value).text, percent) && *percent > 1 &&
        *percent < 100)
        return true;
    return fail(error, "must be a percentage above 1 and below 100, such as 99.5");
}

static bool parse_override(const char *name, const char *value, Override *override, Buffer *error)
{
    const Threshold *known = override->threshold = threshold_named(name, error);
    if (!known)
        return false;
    if (known == &objective_percent)
        return objective_parse(value, &override->value, error) ||
               fail(error, "objective %s", buffer_text(error));
    double lowest = known == &goal_seconds ? 1 : 0;
    double highest = known->is_share ? 1 : 1e9;
    if (!text_to_number(value, &override->value) || override->value < lowest ||
        override->value > highest)
        return fail(error, "%s must be a number from %.0f to %.0f", known->name, lowest, highest);
    return true;
}

bool policy_set_threshold(Policy *policy, const char *name, const char *value, Buffer *error)
{
    Override override = {0};
    if (!parse_override(name, value, &override, error))
        return false;
    if (override.threshold == &goal_seconds)
        policy->goal_s = override.value;
    else if (override.threshold == &start_within_seconds)
        policy->start_within_s = override.value;
    else if (override.threshold == &objective_percent)
        policy->objective_percent = override.value;
    else
        ARRAY_PUSH(policy->overrides, override);
    return true;
}

bool policy_set_threshold_for(Policy *policy, TableId subjects, const char *pattern,
                              const char *name, const char *value, Buffer *error)
{
    Override override = {0};
    if (!parse_override(name, value, &override, error))
        return false;
    if (override.threshold->is_fleet_wide)
        return fail(error, "%s holds for the whole fleet, and takes no pattern",
                    override.threshold->name);
    if (override.threshold->is_of_queues && subjects == TABLE_ACTORS)
        return fail(error, "%s holds for a whole queue; set it under [thresholds queue PATTERN]",
                    override.threshold->name);
    *(subjects == TABLE_ACTORS ? &override.actors : &override.queues) =
        arena_string(&policy->arena, pattern);
    ARRAY_PUSH(policy->overrides, override);
    return true;
}

bool policy_add_mutes(Policy *policy, const char *kind, const char *patterns, Buffer *error)
{
    bool every_kind = strcmp(kind, "*") == 0 || strcasecmp(kind, "all") == 0;
    const Rule *rule = rule_named(kind);
    if (!rule && !every_kind) {
        fail(error, "unknown kind of finding \"%s\"; the kinds are all", kind);
        for (size_t i = 0; i < RULE_COUNT; i++)
            buffer_printf(error, ", %s", rules[i]->name);
        return false;
    }
    size_t before = policy->mutes.count;
    while (*(patterns += strspn(patterns, ", \t"))) {
        size_t length = strcspn(patterns, ",");
        size_t trimmed = length;
        while (strchr(" \t", patterns[trimmed - 1]))
            trimmed--;
        ARRAY_PUSH(policy->mutes,
                   (Mute){rule ? rule->name : NULL, text_keep(&policy->arena, patterns, trimmed)});
        patterns += length;
    }
    return policy->mutes.count > before || fail(error, "name the subjects to mute, or * for all");
}
