#pragma once

#include <check.h>
#undef fail /* a deprecated macro of check, and a function of ours */

#include "base/buffer.h"
#include "insights/snapshot.h"

void add_text_tests(TCase *tests);
void add_number_tests(TCase *tests);
void add_history_tests(TCase *tests);
void add_setting_tests(TCase *tests);
void add_table_tests(TCase *tests);
void add_screen_tests(TCase *tests);

/* Every test starts from the same seed. */
uint64_t random_bits(void);
size_t random_below(size_t bound);
/* The path is relative to the top of the source. */
Buffer read_source_file(const char *path);
/* The demo fleet, as the first format recorded it. */
Snapshot *recorded_snapshot(void);
