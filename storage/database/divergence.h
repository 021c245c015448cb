/* Two replicas of a world have diverged when each has groups that the other lacks. Their histories
 * need not have parted: a new leader's first group changes nothing, and a world with no inputs runs
 * the same way on any node. These compare what the two files hold, and settle the difference.
 *
 * A file that is settled moves to a new term, at a position that follows the current replica's. So
 * every other replica is then simply behind it. */
#pragma once
#include "storage/database/replica.h"

typedef enum {
    DIVERGED_IS_REDUNDANT, /* The current replica has all that the diverged one has. */
    DIVERGED_CONTINUES,    /* The diverged replica has all that the current one has, and more. */
    DIVERGED_HAS_PARTED,   /* Neither has all of the other. */
} Divergence;

bool store_compare_diverged(const char *diverged, const char *current, Divergence *divergence,
                            Fault *fault);
/* For DIVERGED_CONTINUES: makes the diverged file the successor of the current one. */
bool store_supersede(const char *diverged, const char *current, int64_t term, Fault *fault);
/* For DIVERGED_HAS_PARTED: gives the current file, which must be closed, a new uid. */
bool store_mark_parted(const char *current, int64_t term, Fault *fault);
