/* What brought a change about: an exchange, or an input. Events name it, so that a feeling between
 * two people can be traced back. */
#pragma once
#include "core/kernel/kernel.h"

/* At most one is set. Written as {"exchange": "x:12"} or {"input": 7}, and as null if the world
 * acted by itself. */
typedef struct {
    int64_t exchange, input;
} Cause;

/* {FIELD("cause", Grudged, cause, CAUSE), .doc = "…"} */
extern const Codec cause_codec;
#define CAUSE KIND_CUSTOM, .codec = &cause_codec

/* The cause that was entered, else the input being applied, else none. */
Cause cause_now(const World *world);

/* Makes `cause` the cause of all that follows: effects, deeds and crimes too. Returns the one
 * before, which the caller enters again once it has done. */
Cause cause_enter(World *world, Cause cause);
