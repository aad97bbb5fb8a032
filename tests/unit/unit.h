#pragma once

#include <check.h>
#undef fail /* a deprecated macro of check, and a function of ours */

#include "base/buffer.h"
#include "model/snapshot.h"

typedef void TestAdder(TCase *tests);
void unit_register(const char *file, TestAdder *add);

/* Heads the function that adds a file's tests. CK_RUN_CASE=FILE, without .c, runs only those. */
#define UNIT_TESTS(tests)                                                                          \
    static TestAdder add_tests;                                                                    \
    __attribute__((constructor)) static void register_tests(void)                                  \
    {                                                                                              \
        unit_register(__FILE_NAME__, add_tests);                                                   \
    }                                                                                              \
    static void add_tests(TCase *tests)

/* For a test that takes seconds. CK_EXCLUDE_TAGS=slow leaves these out. */
TCase *slow_tests(void);

/* Every test starts from the same seed. */
uint64_t random_bits(void);
size_t random_below(size_t bound);
/* The path is relative to the top of the source. */
Buffer read_source_file(const char *path);
/* The demo fleet, as the first format recorded it. */
Snapshot *recorded_snapshot(void);
