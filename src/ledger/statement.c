#include "ledger/statement.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "base/embedded.h"
#include "base/format.h"

enum { MAX_SCHEMA_NAME = 63 };

bool schema_name_is_valid(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length <= MAX_SCHEMA_NAME && !name[length] &&
           !isdigit((unsigned char)*name);
}

bool layout_has(const Layout *layout, const char *table_and_column)
{
    return layout->optional_columns &&
           strstr(layout->optional_columns, label_printf(" %s ", table_and_column).text);
}

static void expand_placeholder(Buffer *out, Label placeholder, const Layout *layout)
{
    char *bar = strchr(placeholder.text, '|');
    if (placeholder.text[0] == '>') {
        statement_expand(out, placeholder.text + 1, layout);
    } else if (bar) {
        *bar = '\0';
        buffer_add(out, layout_has(layout, placeholder.text) ? strchr(placeholder.text, '.') + 1
                                                             : bar + 1);
    } else {
        buffer_printf(out, "\"%s\"", layout->schema);
    }
}

void statement_expand(Buffer *out, const char *name, const Layout *layout)
{
    const char *text = embedded_text(name, ".sql");
    assert(text);
    while (*text) {
        size_t length = 1;
        if (text[0] == '-' && text[1] == '-') {
            length = strcspn(text, "\n");
        } else if (*text == '{') {
            length = strcspn(text, "}") + 1;
            expand_placeholder(out, label_printf("%.*s", (int)length - 2, text + 1), layout);
        } else if (isspace((unsigned char)*text)) {
            /* pg_stat_activity shows only a statement's first kilobyte. */
            length = strspn(text, " \n");
            buffer_add(out, out->size > 0 && out->bytes[out->size - 1] != ' ' ? " " : "");
        } else {
            length += strcspn(text + 1, "-{ \n");
            buffer_append(out, text, length);
        }
        text += length;
    }
}
