/* The effects that break in on what someone is doing: `go`, `direct`, `away` and `confine`. */
#pragma once
#include "core/lang/term.h"

void go_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value);
void direct_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value);
void away_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value);
void confine_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value);

extern const Timer go_timer, direct_timer, away_timer, confine_timer, free_timer;
