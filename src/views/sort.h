#pragma once

#include "views/listing.h"

/* Fills its rows from the unsorted ones: nulls last, and ties by name and key, so they hold still.
 */
void sort_listing(Listing *listing);
