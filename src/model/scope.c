#include "model/scope.h"

#include "base/text.h"

bool scope_is_whole(Scope scope)
{
    return scope.queues.count + scope.actors.count == 0;
}

bool patterns_match(Texts patterns, const char *name)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (text_matches(patterns.items[i], name))
            return true;
    return patterns.count == 0;
}

void patterns_describe(Buffer *out, const char *introduction, Texts patterns)
{
    for (size_t i = 0; i < patterns.count; i++)
        buffer_printf(out, "%s%s", i == 0 ? introduction : ", ", patterns.items[i]);
}
