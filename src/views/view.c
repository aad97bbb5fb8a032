#include "views/view.h"

#include "views/listing.h"

const View *const all_views[] = {
#define VIEW(name) &name##_view,
#include "views/views.def"
};

const Panel *view_panel(const View *view)
{
    return view->prints[0];
}

bool view_prints(const View *view, const Panel *panel)
{
    return !view || view->prints[0] == panel || view->prints[1] == panel ||
           view->prints[2] == panel;
}

bool any_panel_sorts_by(const View *view, const char *column)
{
    for (size_t i = 0; i < VIEW_COUNT; i++)
        for (size_t k = 0; k < COUNT_OF(all_views[i]->prints); k++)
            if (all_views[i]->prints[k] && view_prints(view, all_views[i]->prints[k]) &&
                selection_sort_by(&(Selection){0}, all_views[i]->prints[k], column))
                return true;
    return !view && selection_sort_by(&(Selection){0}, &running_panel, column);
}
