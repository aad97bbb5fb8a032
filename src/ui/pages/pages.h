/* Every kind of page. */
#pragma once

#include "ui/widgets/widgets.h"

extern const PageKind tables_page, queue_page, worker_page;
