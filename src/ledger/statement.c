#include "ledger/statement.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "base/embedded.h"
#include "base/format.h"

static bool is_listed(const char *list, const char *name)
{
    return list && strstr(list, label_printf(" %s ", name).text);
}

bool layout_has(const Layout *layout, const char *table_and_column)
{
    return is_listed(layout->readable, table_and_column);
}

bool layout_withholds(const Layout *layout, const char *table_and_column)
{
    return is_listed(layout->withheld, table_and_column);
}

/* The length of a quoted text, a comment, a whole placeholder, or else one character. */
static size_t token_length(const char *text)
{
    const char *end = text + 1;
    if (*text == '\'' || *text == '"') {
        end = strchr(end, *text);
        assert(end);
        end++;
    } else if (text[0] == '-' && text[1] == '-') {
        end += strcspn(end, "\n");
    } else if (*text == '{') {
        for (; *end != '}'; end += token_length(end))
            assert(*end);
        end++;
    }
    return (size_t)(end - text);
}

/* Where the first branch of a choice ends: at a bar that is not SQL's ||. */
static const char *find_bar(const char *text)
{
    while (*text != '}' && (text[0] != '|' || text[1] == '|'))
        text += *text == '|' ? 2 : token_length(text);
    return text;
}

static void note_lack(Statement *out, const char *name, bool is_required, const Layout *layout)
{
    const char *dot = strchr(name, '.');
    bool is_withheld = layout_withholds(layout, name);
    if (is_required && is_withheld)
        fail(&out->obstacle, "permission denied; this needs GRANT SELECT ON %s.%.*s",
             layout->schema, (int)(dot - name), name);
    else if (is_required)
        fail(&out->obstacle, "this ledger has no %s", name);
    if (is_withheld && !is_listed(out->withheld.bytes, name))
        buffer_printf(&out->withheld, "%s%s ", out->withheld.size ? "" : " ", name);
}

static void expand(Statement *out, const char *text, const char *end, const Layout *layout);

/* The text lies between the braces. */
static void expand_placeholder(Statement *out, const char *text, const char *end,
                               const Layout *layout)
{
    const char *rest = text + strcspn(text, "?|}");
    Label name = label_printf("%.*s", (int)(rest - text), text);
    const char *bar = *rest == '?' ? find_bar(rest) : rest;
    if (*text == '>') {
        statement_expand(out, embedded_text(name.text + 1, ".sql"), layout);
    } else if (!strchr(name.text, '.')) {
        buffer_printf(&out->sql, "\"%s\"", layout->schema);
    } else if (!layout_has(layout, name.text)) {
        note_lack(out, name.text, rest == end, layout);
        expand(out, bar + 1, end, layout);
    } else if (*rest == '?') {
        expand(out, rest + 1, bar, layout);
    } else {
        buffer_add(&out->sql, strchr(name.text, '.') + 1);
    }
}

/* Comments and indents go, as pg_stat_activity shows only a statement's first kilobyte. */
static void expand(Statement *out, const char *text, const char *end, const Layout *layout)
{
    Buffer *sql = &out->sql;
    while (text < end) {
        size_t length = token_length(text);
        if (*text == '{')
            expand_placeholder(out, text + 1, text + length - 1, layout);
        else if (!isspace((unsigned char)*text) && strncmp(text, "--", 2) != 0)
            buffer_append(sql, text, length);
        else if (sql->size > 0 && sql->bytes[sql->size - 1] != ' ')
            buffer_add(sql, " ");
        text += length;
    }
}

void statement_expand(Statement *out, const char *text, const Layout *layout)
{
    assert(text);
    expand(out, text, text + strlen(text), layout);
}

void statement_free(Statement *statement)
{
    buffer_free(&statement->sql);
    buffer_free(&statement->obstacle);
    buffer_free(&statement->withheld);
}
