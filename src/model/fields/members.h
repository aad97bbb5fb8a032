/*
 * Makes the files of this folder read as the members of a row. In them, FIELD(name, KIND, ...) is a
 * member and its Column, and ALIAS(name, member, KIND, ...) a Column of a member declared
 * elsewhere.
 */
#pragma once

#define FIELD(name, ...) MEMBER_OF_KIND(name, __VA_ARGS__, )
#define ALIAS(...)
#define MEMBER_OF_KIND(name, kind, ...) TYPE_OF_##kind name;
#define TYPE_OF_TEXT const char *
#define TYPE_OF_KEY const char *
#define TYPE_OF_LIST Texts
#define TYPE_OF_FLAG Flag
#define TYPE_OF_COUNT double
#define TYPE_OF_NUMERAL double
#define TYPE_OF_RATIO double
#define TYPE_OF_BAR double
#define TYPE_OF_SHARE double
#define TYPE_OF_ATTAINMENT double
#define TYPE_OF_SECONDS double
#define TYPE_OF_MILLISECONDS double
#define TYPE_OF_RATE double
#define TYPE_OF_TIME Instant
#define TYPE_OF_CLOCK Instant
#define TYPE_OF_TREND Trend

#define QUEUE_FIELD ALIAS(queue, row.queue, TEXT, .title = "QUEUE", .help = "The queue.")
#define ACTOR_FIELD ALIAS(actor, row.actor, TEXT, .title = "ACTOR", .help = "The actor.")
#define STATE_FIELD                                                                                \
    ALIAS(state, row.mark, STATE, .title = "STATE",                                                \
          .help = "The worst finding about this row. The findings view has its evidence.")
#define SEVERITY_FIELD                                                                             \
    ALIAS(severity, row.severity, SEVERITY, .title = "SEV", .help = "Critical, warning or info.")
