#include "model/exploration.h"

const char *const symptom_names[SYMPTOM_COUNT] = {
    [SYMPTOM_FAILED] = "failed",
    [SYMPTOM_SLOW] = "slow",
    [SYMPTOM_LATE] = "late",
    [SYMPTOM_WAITING] = "waiting",
};
