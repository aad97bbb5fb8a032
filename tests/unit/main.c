#include "unit.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "record/json_snapshot.h"

uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state * 0x2545f4914f6cdd1dU;
}

size_t random_below(size_t bound)
{
    return (random_bits() >> 16) % bound;
}

Buffer read_source_file(const char *path)
{
    Buffer text = {0};
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot open %s", path);
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        buffer_append(&text, chunk, size);
    fclose(file);
    return text;
}

Snapshot *recorded_snapshot(void)
{
    Buffer json = read_source_file("tests/fixtures/format_1.jsonl");
    Snapshot *snapshot = snapshot_from_json(json.bytes, strcspn(buffer_text(&json), "\n"));
    buffer_free(&json);
    ck_assert_ptr_nonnull(snapshot);
    return snapshot;
}

static Suite *suite;

static TCase *add_case(const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 300);
    suite = suite ? suite : suite_create("taskq-top");
    suite_add_tcase(suite, tests);
    return tests;
}

TCase *slow_tests(void)
{
    static TCase *tests;
    if (!tests) {
        tests = add_case("slow");
        tcase_set_tags(tests, "slow");
    }
    return tests;
}

void unit_register(const char *file, TestAdder *add)
{
    static Arena names;
    add(add_case(arena_printf(&names, "%.*s", (int)strcspn(file, "."), file)));
}

int main(void)
{
    text_start();
    if (chdir(SOURCE_FOLDER) != 0)
        return 1;
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return !passed;
}
