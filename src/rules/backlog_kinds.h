/* The part of the list in kinds.h that explains backlogs. */
#pragma once

#define BACKLOG_KINDS(KIND)                                                                        \
    KIND(starved)                                                                                  \
    KIND(saturated_actor)
