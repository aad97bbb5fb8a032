#include "base/texts.h"

#include <string.h>

#include "base/text.h"

void texts_append(Texts *texts, const char *text, Arena *arena)
{
    union {
        const char *const *shown;
        const char **owned;
    } list = {texts->items};
    const char **items = list.owned;
    /* The room doubles whenever the count reaches a power of two. */
    if ((texts->count & (texts->count - 1)) == 0) {
        items = arena_allocate(arena, MAX(2 * texts->count, 1) * sizeof *items);
        if (texts->count > 0)
            memcpy(items, texts->items, texts->count * sizeof *items);
    }
    items[texts->count] = arena_string(arena, text);
    *texts = (Texts){items, texts->count + 1};
}

Texts texts_copy(Texts texts, Arena *arena)
{
    if (texts.count == 0)
        return (Texts){.items = texts.items ? arena_allocate(arena, sizeof *texts.items) : NULL};
    const char **items = arena_allocate(arena, texts.count * sizeof *items);
    for (size_t i = 0; i < texts.count; i++)
        items[i] = arena_string(arena, texts.items[i]);
    return (Texts){items, texts.count};
}

bool texts_contain(Texts texts, const char *text)
{
    EACH (const char *const, each, texts)
        if (text_equal(*each, text))
            return true;
    return false;
}

void texts_include(Texts *texts, Texts more, Arena *arena)
{
    EACH (const char *const, text, more)
        if (*text && !texts_contain(*texts, *text))
            texts_append(texts, *text, arena);
}
