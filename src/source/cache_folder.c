#include "source/cache_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"

#define TEMPORARY_PREFIX CACHE_FILE_PREFIX "draft-"

enum {
    PRIVATE_FOLDER_MODE = 0700,
    OTHERS_MODE = 0077,
    /* No baseline reaches further back than this. */
    KEPT_FOR_S = 31 * 24 * 3600,
    /* By then its writer has died. */
    DRAFT_KEPT_FOR_S = 3600,
    /* With many small ledgers, a pass over the folder for each would cost more than the files. */
    BYTES_BETWEEN_SWEEPS = 1 << 20,
};

static bool is_ours(const struct stat *status)
{
    return status->st_uid == geteuid();
}

/* Under sudo, HOME can be another user's, and a folder of root's there would be in their way. */
static bool find_parent(Buffer *path)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    struct stat status;
    if (cache && *cache == '/')
        buffer_add(path, cache);
    else if (home && *home == '/' && stat(home, &status) == 0 && is_ours(&status))
        buffer_printf(path, "%s/.cache", home);
    return path->size > 0;
}

/* A descriptor, or -1. Files are opened through it, so that the folder cannot be swapped later. */
static int open_folder(bool creates)
{
    Buffer path = {0};
    if (!find_parent(&path))
        return -1;
    if (creates)
        mkdir(buffer_text(&path), PRIVATE_FOLDER_MODE);
    buffer_add(&path, "/taskq-top");
    if (creates)
        mkdir(buffer_text(&path), PRIVATE_FOLDER_MODE);
    int folder = open(buffer_text(&path), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    buffer_free(&path);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && is_ours(&status) &&
                       fchmod(folder, status.st_mode & PRIVATE_FOLDER_MODE) == 0))
        return folder;
    close(folder);
    return -1;
}

FILE *cache_file_read(const char *name)
{
    int folder = open_folder(false);
    if (folder < 0)
        return NULL;
    /* Without O_NONBLOCK, a pipe of that name would hang the poller. */
    int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    bool is_safe = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && is_ours(&status) &&
                   !(status.st_mode & OTHERS_MODE);
    FILE *file = is_safe ? fdopen(descriptor, "rb") : NULL;
    if (!file)
        close(descriptor);
    return file;
}

bool cache_file_begin(CacheDraft *draft)
{
    static atomic_uint serial;
    *draft =
        (CacheDraft){.folder = open_folder(true),
                     .temporary_name = label_printf(TEMPORARY_PREFIX "%x-%x", (unsigned)getpid(),
                                                    atomic_fetch_add(&serial, 1))};
    if (draft->folder < 0)
        return false;
    int descriptor = openat(draft->folder, draft->temporary_name.text,
                            O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE_MODE);
    draft->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (draft->file)
        return true;
    if (descriptor >= 0)
        close(descriptor);
    close(draft->folder);
    return false;
}

typedef struct {
    const char *name;
    time_t written_at;
    off_t size;
} CacheFile;

static int newest_first(const void *a, const void *b)
{
    time_t left = ((const CacheFile *)a)->written_at;
    time_t right = ((const CacheFile *)b)->written_at;
    return (left < right) - (left > right);
}

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static void remove_old_files(DIR *listing, int folder)
{
    ARRAY(CacheFile) files = {0};
    Arena names = {0};
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (has_prefix(entry->d_name, CACHE_FILE_PREFIX) &&
            fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            ARRAY_PUSH(files, (CacheFile){.name = arena_string(&names, entry->d_name),
                                          .written_at = status.st_mtime,
                                          .size = status.st_size});
    if (files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, newest_first);
    off_t room = CACHE_FOLDER_LIMIT - BYTES_BETWEEN_SWEEPS;
    EACH (const CacheFile, file, files) {
        time_t kept_for_s =
            has_prefix(file->name, TEMPORARY_PREFIX) ? DRAFT_KEPT_FOR_S : KEPT_FOR_S;
        if (file->size > room || file->written_at < time(NULL) - kept_for_s)
            unlinkat(folder, file->name, 0);
        else
            room -= file->size;
    }
    arena_free(&names);
    ARRAY_FREE(files);
}

void cache_file_commit(CacheDraft *draft, const char *name)
{
    static atomic_long unswept_bytes = BYTES_BETWEEN_SWEEPS;
    int folder = draft->folder;
    long size = ftell(draft->file);
    bool is_written = !ferror(draft->file);
    if (fclose(draft->file) != 0 || !is_written ||
        renameat(folder, draft->temporary_name.text, folder, name) != 0)
        unlinkat(folder, draft->temporary_name.text, 0);
    bool is_due = atomic_fetch_add(&unswept_bytes, size) + size >= BYTES_BETWEEN_SWEEPS;
    DIR *listing = is_due ? fdopendir(folder) : NULL;
    if (!listing) {
        close(folder);
        return;
    }
    atomic_store(&unswept_bytes, 0);
    remove_old_files(listing, folder);
    closedir(listing);
}
