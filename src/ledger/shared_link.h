/* A connection, as those outside ledger/ see it: something to hand to several ledgers. */
#pragma once

typedef struct Link Link;

Link *link_new(void);
void link_free(Link *link);
