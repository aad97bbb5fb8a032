#pragma once

#include "base/instant.h"

typedef struct {
    unsigned char bytes[16];
} Uuid;

Label uuid_to_text(const Uuid *uuid);
