/* The shapes of curves. Needs are read so often that they keep their curve's shape, and apply it
 * without a call. */
#pragma once
#include "core/lang/lang.h"
#include <math.h>

typedef enum {
    SHAPE_LINEAR,
    SHAPE_INVERSE,
    SHAPE_QUADRATIC,
    SHAPE_CUBIC,
    SHAPE_SQRT,
    SHAPE_POW_1_5,
    SHAPE_SMOOTH,
    SHAPE_LOGISTIC,
    SHAPE_STEP,
    SHAPE_POINTS,
    SHAPE_EXPRESSION,
} CurveShape;

CurveShape curve_shape(const Curve *curve);

static inline double pow_1_5(double x)
{
    return x * sqrt(x);
}

/* curve_at, for a caller who knows its shape. The default shape of a need comes first. */
static inline double curve_of_shape_at(const Curve *curve, CurveShape shape, double x,
                                       const Ctx *ctx)
{
    return __builtin_expect(shape == SHAPE_POW_1_5, 1) ? pow_1_5(x) : curve_at(curve, x, ctx);
}
