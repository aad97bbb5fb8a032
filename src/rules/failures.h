/* What the rules about failing work have in common. */
#pragma once

#include "rules/rule.h"

/* Whether attempts, oldest first, have lately succeeded too often for their trouble to be going on.
 */
bool is_recovering(const Attempt *const *tries, size_t count, Instant now);
/* Lowers the claim to info, and returns the words that its evidence starts with. */
const char *note_recovery(FindingDraft *draft, bool recovering);
void advise_fix_or_pause(const RuleContext *context, FindingDraft *draft);
void name_latest_failures(FindingDraft *draft, const ActorNotes *notes);

/* Conditions for explanations. */
bool fails_by_crashing(Builder *builder, const FindingRow *cause, const FindingRow *actor_effect);

bool fires_are_the_failures(Builder *builder, const FindingRow *cause, const FindingRow *effect);
