#include "base/uuid.h"

#include <stdio.h>

Label uuid_to_text(const Uuid *uuid)
{
    Label label = {0};
    char *end = label.text;
    for (size_t i = 0; i < sizeof uuid->bytes; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            *end++ = '-';
        end += snprintf(end, 3, "%02x", uuid->bytes[i]);
    }
    return label;
}
