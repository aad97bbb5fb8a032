/* Why a whole refresh gave nothing. */
#pragma once

#include <stdbool.h>

typedef enum {
    TROUBLE_NONE,
    TROUBLE_UNREACHABLE,
    TROUBLE_BLOCKED, /* by a lock */
    TROUBLE_NEEDS_PASSWORD,
    TROUBLE_REFUSED,   /* the login or a grant is wrong, which waiting is unlikely to mend */
    TROUBLE_NO_LEDGER, /* in that schema; the same holds */
    TROUBLE_INTERRUPTED,
} Trouble;

static inline bool trouble_is_refusal(Trouble trouble)
{
    return trouble == TROUBLE_REFUSED || trouble == TROUBLE_NO_LEDGER;
}
