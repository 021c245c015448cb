/* Curves over 0 to 1: a name, points joined by lines, or an expression in `x`. */
#include "core/lang/curves.h"
#include "core/lang/node.h"
#include <math.h>

static const char *const shape_names[] = {"linear", "inverse", "quadratic", "cubic", "sqrt",
                                          "pow1.5", "smooth",  "logistic",  "step",  NULL};

typedef struct {
    double x, y;
} Point;

struct Curve {
    Code code;
    CurveShape shape;
    VEC(Point) points;
    Node expression;
};

static void release_curve(Code *code)
{
    vec_free(&((Curve *)code)->points);
    node_free(&((Curve *)code)->expression);
}

static void mark_curve(const Marker *marker, const Code *code)
{
    node_mark(marker, &((const Curve *)code)->expression);
}

static const CodeOps curve_ops = {release_curve, mark_curve};

static bool read_points(Reader *reader, json_t *json, Curve *curve, const Path *at)
{
    const Field *list =
        ITEM(Vec, KIND_LIST, .item = ITEM(Point, KIND_ARRAY, .item = ITEM(double, KIND_REAL)));
    curve->shape = SHAPE_POINTS;
    if (!read_part(reader, list, json, &curve->points, at))
        return false;
    for (uint32_t i = 1; i < curve->points.count; i++)
        if (curve->points.at[i].x < curve->points.at[i - 1].x)
            return refuse(reader->errors, PATH_INDEX(at, i),
                          "is out of order: points go by rising x");
    return curve->points.count || refuse(reader->errors, at, "needs at least one point");
}

static bool read_curve(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    if (json_is_null(json))
        return true;
    Curve *curve = code_new(reader, sizeof *curve, json, value, &curve_ops);
    if (json_is_array(json))
        return read_points(reader, json, curve, at);
    if (!is_expression(json))
        return read_part(reader, ITEM(CurveShape, KIND_ENUM, .words = shape_names), json,
                         &curve->shape, at);
    curve->shape = SHAPE_EXPRESSION;
    return parse_condition(reader, json_string_value(json), &curve->expression, at);
}

const Codec curve_codec = CODE_CODEC("curve",
                                     "{\"type\": [\"string\", \"array\", \"null\"], \"items\": "
                                     "{\"type\": \"array\", \"items\": {\"type\": \"number\"}}}",
                                     read_curve);

static double between_points(const Curve *curve, double x)
{
    const Point *left = curve->points.at, *last = left + curve->points.count - 1;
    if (x < left->x)
        return left->y;
    while (left < last && x >= left[1].x)
        left++;
    return left == last ? left->y
                        : left->y + (left[1].y - left->y) * (x - left->x) / (left[1].x - left->x);
}

/* Not inlined, so that the other shapes need no stack frame. */
__attribute__((noinline)) static double by_expression(const Curve *curve, double x, const Ctx *ctx)
{
    Ctx with_x = *ctx;
    with_x.x = x;
    return clamp(as_number(node_value(&curve->expression, &with_x)), -1e9, 1e9);
}

CurveShape curve_shape(const Curve *curve)
{
    return curve ? curve->shape : SHAPE_LINEAR;
}

double curve_at(const Curve *curve, double x, const Ctx *ctx)
{
    switch (curve_shape(curve)) {
    case SHAPE_LINEAR:
        return x;
    case SHAPE_INVERSE:
        return 1 - x;
    case SHAPE_QUADRATIC:
        return x * x;
    case SHAPE_CUBIC:
        return x * x * x;
    case SHAPE_SQRT:
        return sqrt(x);
    case SHAPE_POW_1_5:
        return pow_1_5(x);
    case SHAPE_SMOOTH:
        return x * x * (3 - 2 * x);
    case SHAPE_LOGISTIC:
        return 1 / (1 + num_exp(-12 * (x - 0.5)));
    case SHAPE_STEP:
        return x >= 0.5;
    case SHAPE_POINTS:
        return between_points(curve, x);
    default:
        return by_expression(curve, x, ctx);
    }
}

bool curve_is_unit(const Curve *curve)
{
    if (!curve)
        return true;
    EACH (const Point, point, curve->points)
        if (point->y < 0 || point->y > 1)
            return false;
    return curve->shape != SHAPE_EXPRESSION;
}

bool curve_rises(const Curve *curve)
{
    for (uint32_t i = 1; curve && i < curve->points.count; i++)
        if (curve->points.at[i].y < curve->points.at[i - 1].y)
            return false;
    return curve_is_unit(curve) && !(curve && curve->shape == SHAPE_INVERSE);
}
