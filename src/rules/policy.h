/* Sets a policy from the names that people write. */
#pragma once

#include "model/policy.h"
#include "model/snapshot.h"

/* Those of no one rule first. NULL past the last. */
const Threshold *threshold_at(size_t index);
/* Takes 99.5 or 99.5%. */
bool objective_parse(const char *value, double *percent, Buffer *error);
bool policy_set_threshold(Policy *policy, const char *name, const char *value, Buffer *error);
/* For the queues or the actors that a shell wildcard matches. Of two that match, the later wins. */
bool policy_set_threshold_for(Policy *policy, TableId subjects, const char *pattern,
                              const char *name, const char *value, Buffer *error);
/* Patterns are shell wildcards, separated by commas. */
bool policy_add_mutes(Policy *policy, const char *kind, const char *patterns, Buffer *error);
