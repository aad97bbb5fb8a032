/* What it takes to tell which jobs TaskQ 0.2.2 fired. */
#pragma once

#include "ledger/session.h"

void read_unstamped_fires(Ledger *ledger, Facts *facts);
