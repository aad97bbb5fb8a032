#include "export/markdown.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

enum { LINE_WIDTH = 80 };

static bool is_letter_or_digit(char byte)
{
    return isalnum((unsigned char)byte) || !isascii(byte);
}

/* Inside a word, "_" is no emphasis. Between digits, "." and ":" make no link and no emoji. */
static bool is_plain(const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bool is_inside = i > 0 && i + 1 < length;
        bool joins_letters =
            is_inside && is_letter_or_digit(word[i - 1]) && is_letter_or_digit(word[i + 1]);
        bool joins_digits =
            is_inside && isdigit((unsigned char)word[i - 1]) && isdigit((unsigned char)word[i + 1]);
        if (!is_letter_or_digit(word[i]) && !strchr("-+/%,'", word[i]) &&
            !(word[i] == '_' && joins_letters) && !(strchr(".:", word[i]) && joins_digits))
            return false;
    }
    return strncasecmp(word, "www.", strlen("www.")) != 0;
}

static void add_code_span(Buffer *out, const char *word, size_t length)
{
    int ticks = 0;
    for (size_t i = 0; i < length; i++)
        ticks += word[i] == '`';
    buffer_repeat(out, "`", ticks + 1);
    buffer_add(out, ticks > 0 ? " " : "");
    buffer_append(out, word, length);
    buffer_add(out, ticks > 0 ? " " : "");
    buffer_repeat(out, "`", ticks + 1);
}

/* Such as ">99%", which in a code span would look like a name. */
static bool is_bound_of_share(const char *word, size_t length)
{
    return length > 2 && strchr("<>", *word) && strspn(word + 1, "0123456789.") == length - 2 &&
           word[length - 1] == '%';
}

/* The punctuation around it stays outside its code span. */
static void add_word(Buffer *out, const char *word, size_t length)
{
    size_t first = *word == '(';
    size_t end = length;
    while (end > first && strchr(",.:;)", word[end - 1]))
        end--;
    buffer_append(out, word, first);
    if (is_bound_of_share(word + first, end - first))
        buffer_printf(out, "%s %.*s", word[first] == '<' ? "under" : "over", (int)(end - first - 1),
                      word + first + 1);
    else if (is_plain(word + first, end - first))
        buffer_append(out, word + first, end - first);
    else
        add_code_span(out, word + first, end - first);
    buffer_append(out, word + end, length - end);
}

/* At the start of a line, "-", "1." and "```" would begin a block. */
static bool may_start_line(const char *word)
{
    size_t digits = strspn(word, "0123456789");
    if (digits > 0)
        return strcmp(word + digits, ".") != 0 && strcmp(word + digits, ")") != 0;
    return is_letter_or_digit(*word) || *word == '(' || (word[0] == '`' && word[1] != '`');
}

void markdown_add(Buffer *out, const char *marker, const char *text, bool ascii)
{
    Buffer safe = {0};
    Buffer word = {0};
    text_fit(&safe, text, TEXT_UNLIMITED, ascii);
    buffer_add(out, marker);
    int indent = (int)strlen(marker);
    int column = indent;
    for (const char *at = buffer_text(&safe); *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        buffer_truncate(&word, 0);
        add_word(&word, at, strcspn(at, " "));
        int width = text_fit(NULL, word.bytes, TEXT_UNLIMITED, false);
        if (column > indent && column + 1 + width > LINE_WIDTH && *marker != '#' &&
            may_start_line(word.bytes)) {
            buffer_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        buffer_printf(out, "%s%s", column > indent ? " " : "", word.bytes);
        column += width + (column > indent);
    }
    buffer_add(out, "\n");
    buffer_free(&word);
    buffer_free(&safe);
}

void markdown_add_code(Buffer *out, const char *lines)
{
    buffer_add(out, "\n");
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        buffer_printf(out, "    %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}
