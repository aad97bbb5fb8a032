#include "export/save.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/format.h"

enum { MAX_NAME_TRIES = 1000 };

static Label stem_for(Instant taken_at, int attempt)
{
    Label time = instant_to_iso(taken_at);
    Label digits = {0};
    size_t used = 0;
    for (const char *iso = time.text; *iso && *iso != '.'; iso++)
        if (*iso != '-' && *iso != ':')
            digits.text[used++] = *iso;
    return attempt == 1 ? label_printf("taskq-top-%sZ", digits.text)
                        : label_printf("taskq-top-%sZ-%d", digits.text, attempt);
}

/* Returns 0 or the error's number, and leaves no file behind if it fails. */
static int write_new_file(const char *path, ReportWriter *write_report, const Report *report)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE_MODE);
    if (descriptor < 0)
        return errno;
    Buffer text = {0};
    write_report(&text, report);
    int status = write_all(descriptor, &text) ? 0 : errno;
    buffer_free(&text);
    if (close(descriptor) != 0 && status == 0)
        status = errno;
    if (status != 0)
        unlink(path);
    return status;
}

/* No file is replaced: the name gets a number instead. */
static bool save(const Report *report, ReportWriter *write_report, const char *extension,
                 bool with_json, Buffer *message)
{
    int status = EEXIST;
    for (int attempt = 1; status == EEXIST && attempt <= MAX_NAME_TRIES; attempt++) {
        Label stem = stem_for(report->snapshot->taken_at, attempt);
        Label path = label_printf("%s.%s", stem.text, extension);
        status = write_new_file(path.text, write_report, report);
        if (status != 0)
            continue;
        if (with_json)
            status = write_new_file(label_printf("%s.json", stem.text).text, report_as_json,
                                    &(Report){.snapshot = report->snapshot});
        if (status == 0) {
            buffer_printf(message, "Saved %s%s", path.text, with_json ? " and .json" : "");
            return true;
        }
        unlink(path.text);
    }
    return fail(message, "Cannot save in the current folder: %s", strerror(status));
}

bool save_markdown(const Report *report, Buffer *message)
{
    return save(report, report_as_markdown, "md", false, message);
}

bool save_report(const Report *report, Buffer *message)
{
    return save(report, report_as_text, "txt", true, message);
}
