/* The files of the cache: private to the user, replaced whole, and bounded in their total size. */
#pragma once

#include <stdio.h>

#include "base/format.h"

/* Files with other names are left alone. */
#define CACHE_FILE_PREFIX "history-"

enum { CACHE_FILE_LIMIT = 64 << 20, CACHE_FOLDER_LIMIT = 256 << 20 };

/* NULL unless it is a plain file that only this user can have written. */
FILE *cache_file_read(const char *name);

/* A file under a temporary name, which nobody reads until it is committed. */
typedef struct {
    FILE *file;
    int folder;
    Label temporary_name;
} CacheDraft;

bool cache_file_begin(CacheDraft *draft);
/* Gives it the name, or removes it if a write failed. Old files go until the folder fits. */
void cache_file_commit(CacheDraft *draft, const char *name);
