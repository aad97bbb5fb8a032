#include "base/embedded.h"

#include <string.h>
#include <strings.h>

const char *embedded_text(const char *stem, const char *suffix)
{
    size_t length = strlen(stem);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (strncasecmp(file->name, stem, length) == 0 && strcmp(file->name + length, suffix) == 0)
            return (const char *)file->text;
    return NULL;
}
