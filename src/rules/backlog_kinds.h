/* The part of the list in kinds.h that explains backlogs. */
#pragma once

#define BACKLOG_KINDS(KIND)                                                                        \
    KIND(not_claiming)                                                                             \
    KIND(slowdown)                                                                                 \
    KIND(hog)                                                                                      \
    KIND(rate_limited)                                                                             \
    KIND(saturated_actor)                                                                          \
    KIND(starved)                                                                                  \
    KIND(overload_ahead)
