/* A job filter as the parameter of job_where.sql. Both results last for the transaction. */
#pragma once

#include "ledger/ledger.h"
#include "model/job_filter.h"

const char *job_where_parameter(Ledger *ledger, JobFilter filter);
/* Why one of these attributes cannot be read, such as a missing grant. NULL if all can. */
const char *why_unreadable(Ledger *ledger, Attributes attributes);
