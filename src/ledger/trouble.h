/* Why a whole refresh gave nothing. */
#pragma once

typedef enum {
    TROUBLE_NONE,
    TROUBLE_UNREACHABLE,
    TROUBLE_BLOCKED, /* by a lock */
    TROUBLE_NEEDS_PASSWORD,
    TROUBLE_REFUSED, /* the login or the schema is wrong, which waiting is unlikely to mend */
    TROUBLE_INTERRUPTED,
} Trouble;
