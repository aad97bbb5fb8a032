#include "model/exploration.h"

#include "base/text.h"

const char *const symptom_names[SYMPTOM_COUNT] = {
    [SYMPTOM_FAILED] = "failed",
    [SYMPTOM_SLOW] = "slow",
    [SYMPTOM_LATE] = "late",
    [SYMPTOM_WAITING] = "waiting",
};

Symptoms symptoms_of_finding(const FindingRow *finding)
{
    static const char *const failures[] = {"failure_storm", "failure_rise", "failing_actor",
                                           "retry_backlog"};
    static const char *const backlogs[] = {"starved",      "slow_drain",   "strand",
                                           "hog",          "backlog_full", "saturated_actor",
                                           "rate_limited", "budget_burn",  "arrivals_surge"};
    if (text_choice(finding->kind, failures, COUNT_OF(failures)) >= 0)
        return SYMPTOM_BIT(SYMPTOM_FAILED);
    if (text_choice(finding->kind, backlogs, COUNT_OF(backlogs)) >= 0)
        return SYMPTOM_BIT(SYMPTOM_LATE) | SYMPTOM_BIT(SYMPTOM_WAITING);
    return 0;
}
