/* A view that is only its tables. */
#include "ui/pages/pages.h"

void open_tables(Page *page)
{
    page_add_tables(page, page->view->tiles);
    page->advice_lines = page->kind == &tables_page || page->view->advice_lines
                             ? MAX(page->view->advice_lines, 1)
                             : 0;
}

const PageKind tables_page = {.open = open_tables, .draw = draw_panes};
