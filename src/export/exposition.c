#include "export/exposition.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"

static void add_label(Buffer *labels, MetricLabel label)
{
    if (!label.value)
        return;
    Buffer safe = {0};
    text_fit(&safe, label.value, TEXT_UNLIMITED, false);
    buffer_join(labels, ",", label.name);
    buffer_add(labels, "=\"");
    for (const char *at = buffer_text(&safe); *at; at++) {
        buffer_add(labels, *at == '"' || *at == '\\' ? "\\" : "");
        buffer_append(labels, at, 1);
    }
    buffer_add(labels, "\"");
    buffer_free(&safe);
}

void exposition_add(Exposition *exposition, const Sample *sample)
{
    if (!isfinite(sample->value))
        return;
    Buffer *family = map_obtain_text(&exposition->families, sample->name, sizeof *family);
    if (family->size == 0)
        buffer_printf(family, "# HELP taskqtop_%s %s\n# TYPE taskqtop_%s gauge\n", sample->name,
                      sample->help, sample->name);
    Buffer labels = {0};
    add_label(&labels, (MetricLabel){.name = "fleet", .value = exposition->fleet});
    for (size_t i = 0; i < COUNT_OF(sample->labels); i++)
        add_label(&labels, sample->labels[i]);
    buffer_printf(family, "taskqtop_%s", sample->name);
    if (labels.size > 0)
        buffer_printf(family, "{%s}", labels.bytes);
    buffer_printf(family, " %s\n", format_exact(sample->value).text);
    buffer_free(&labels);
}

void exposition_finish(Exposition *exposition, Buffer *out)
{
    EACH (const MapEntry, entry, exposition->families.entries) {
        buffer_add(out, buffer_text(entry->record));
        buffer_free(entry->record);
    }
    map_free(&exposition->families);
}
