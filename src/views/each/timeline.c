/* The window's past as charts. Its page draws them; what is printed beside them is the queues. */
#include "views/view.h"

const View timeline_view = {
    .name = "timeline",
    .title = "Timeline",
    .key = "T",
    .prints = {&queues_panel},
};
