/* Names from the ledger, as printable ASCII that stays one value in a command. */
#pragma once

#include "base/buffer.h"

/* As TaskQ limits it. Only such a name may go into SQL. */
bool schema_name_is_valid(const char *name);

/* One word of a shell's command. */
void quote_in_shell(Buffer *out, const char *text);
/* A string of SQL, with nothing that a shell acts on between double quotes. */
void quote_in_sql(Buffer *out, const char *text);
/* Percent-encodes all but letters, digits, "_-." and the kept characters. */
void quote_in_uri(Buffer *out, const char *bytes, size_t size, const char *kept);
