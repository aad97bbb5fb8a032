#include "rules/policy.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "rules/kinds.h"

const Threshold *threshold_at(size_t index)
{
    static const Threshold *const general[] = {&held_seconds, &leader_silent_seconds,
                                               &standby_lag_seconds};
    if (index < COUNT_OF(general))
        return general[index];
    index -= COUNT_OF(general);
    for (size_t i = 0; i < RULE_COUNT; i++)
        for (size_t k = 0; k < COUNT_OF(rules[i]->thresholds); k++)
            if (rules[i]->thresholds[k] && index-- == 0)
                return rules[i]->thresholds[k];
    return NULL;
}

bool policy_set_threshold(Policy *policy, const char *name, const char *value, Buffer *error)
{
    const Threshold *known = NULL;
    for (size_t i = 0; (known = threshold_at(i)); i++) {
        if (strcasecmp(name, known->name) != 0)
            continue;
        double number = 0;
        double highest = known->is_share ? 1 : 1e9;
        if (!text_to_number(value, &number) || number < 0 || number > highest)
            return fail(error, "%s must be a number from 0 to %.0f", known->name, highest);
        ARRAY_PUSH(policy->overrides, (Override){known, number});
        return true;
    }
    fail(error, "unknown threshold \"%s\"; the thresholds are", name);
    for (size_t i = 0; (known = threshold_at(i)); i++)
        buffer_printf(error, "%s %s", i ? "," : "", known->name);
    return false;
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
