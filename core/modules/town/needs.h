/* Needs run from 0, content, to 1, desperate. They rise with time, and actions relieve them. */
#pragma once
#include "core/lang/curves.h"
#include "core/lang/lang.h"

typedef struct Need {
    Def def;
    Sym name, label, pose, emotion;
    double rise, start, urgent;
    bool has_start, has_urgent;
    const Curve *curve;
    json_t *data;

    /* Caches: `curve` and `urgent`, or else the settings for them. */
    const Curve *used_curve;
    CurveShape shape;
    double urgent_at;
} Need;

extern const Table need_table;
#define NEED KIND_DEF, .table = &need_table

static inline double urgency_of_level(const Need *need, double level, const Ctx *ctx)
{
    return curve_of_shape_at(need->used_curve, need->shape, level, ctx);
}

double need_level(const World *world, PersonId person, const Need *need);
/* The need's curve, applied to its level. */
double need_urgency(const World *world, PersonId person, const Need *need);
/* The sum of need_urgency over every need. */
double needs_urgency(const World *world, PersonId person);

/* Both clamp the level to 0..1. A negative amount raises it. */
void need_set(World *world, PersonId person, const Need *need, double level);
void need_relieve(World *world, PersonId person, const Need *need, double amount);
