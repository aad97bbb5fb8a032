/* What changed in the fleet just before a finding began. */
#pragma once

#include "rules/event_log.h"

/* Names it in each warning about an actor, a queue or a schedule. */
void name_preceding_changes(const Builder *builder, const EventLog *event_log);
