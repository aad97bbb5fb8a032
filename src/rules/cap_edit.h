/* A worker of TaskQ 0.2.2 refuses to start if a cap in the ledger differs from the one in its code.
 */
#pragma once

#include "rules/rule.h"

/* Sets the action and the command, if that is why workers of the host die. NULL is any host. */
void blame_cap_edit(const RuleContext *context, const char *host, FindingDraft *draft);
