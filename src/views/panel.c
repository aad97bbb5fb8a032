#include "views/panel.h"

#include <strings.h>

ColumnList panel_columns(const Panel *panel)
{
    _Static_assert((int)MAX_SHOWN_FIELDS < (int)MAX_COLUMNS, "a layout adds the sort's column");
    ColumnList list = {0};
    for (; list.count < MAX_SHOWN_FIELDS && panel->fields[list.count].field; list.count++) {
        const ShownField *shown = &panel->fields[list.count];
        list.items[list.count] = shown->own ? shown->own : column_at(panel->table, shown->field);
        list.drop_order[list.count] = shown->drop_order;
    }
    return list;
}

static bool is_named(const Column *column, const char *name)
{
    return (column->id && strcasecmp(column->id, name) == 0) ||
           (column->title && strcasecmp(column->title, name) == 0);
}

const Column *panel_column(const Panel *panel, const char *name)
{
    const ColumnList lists[] = {panel_columns(panel), panel->set ? row_set_columns(panel->set)
                                                                 : (ColumnList){.count = 0}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t k = 0; k < lists[i].count; k++)
            if (is_named(lists[i].items[k], name))
                return lists[i].items[k];
    return NULL;
}
