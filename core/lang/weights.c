/* Weights, which multiply considerations, and rules, which sum what holds. Either may be given as
 * one number or expression instead. */
#include "core/lang/node.h"
#include <math.h>

static inline double quantity(Value value)
{
    return clamp(as_number(value), -1e9, 1e9);
}

static bool read_quantity(Reader *reader, json_t *json, const Expr **expr, const char *wanted,
                          const Path *at)
{
    if (json_is_number(json) || is_expression(json))
        return read_part(reader, ITEM(Expr *, EXPR), json, expr, at);
    return refuse_type(reader, json, wanted, at);
}

typedef struct {
    const Expr *input;
    Sym name;
    double range[2], out[2];
    const Curve *curve;
    bool bare; /* The input is the factor itself. */
} Consideration;

static const Field consideration_fields[] = {
    {FIELD("input", Consideration, input, TERM), .flags = REQUIRED},
    {FIELD("name", Consideration, name, KIND_TEXT)},
    {FIELD("range", Consideration, range, KIND_ARRAY), .item = ITEM(double, KIND_REAL),
     .initial = "[0, 1]"},
    {FIELD("curve", Consideration, curve, CURVE)},
    {FIELD("out", Consideration, out, KIND_ARRAY), .item = ITEM(double, KIND_REAL),
     .initial = "[0, 1]"},
};

static bool check_consideration(Reader *reader, void *value, const Path *at)
{
    Consideration *one = value;
    const char *input = json_string_value(one->input->code.source);
    if (!one->name)
        one->name = sym(reader->world, input ? input : "weight");
    return one->range[0] != one->range[1] ||
           refuse(reader->errors, PATH_KEY(at, "range"), "must have two different ends");
}

static const Type consideration_type = {TYPE(Consideration, consideration_fields),
                                        .check = check_consideration};
static const Field *const considerations =
    ITEM(Vec, KIND_LIST, .item = ITEM(Consideration, KIND_STRUCT, .type = &consideration_type));

struct Weight {
    Code code;
    VEC(Consideration) factors;
};

static void release_weight(Code *code)
{
    field_free(considerations, &((Weight *)code)->factors);
}

static void mark_weight(const Marker *marker, const Code *code)
{
    field_mark(marker, considerations, &((const Weight *)code)->factors);
}

static const CodeOps weight_ops = {release_weight, mark_weight};

static bool read_weight(Reader *reader, const Field *field, json_t *json, void *value,
                        const Path *at)
{
    (void)field;
    if (json_is_null(json))
        return true;
    Weight *weight = code_new(reader, sizeof *weight, json, value, &weight_ops);
    if (json_is_array(json))
        return read_part(reader, considerations, json, &weight->factors, at);
    vec_push(&weight->factors, (Consideration){.name = sym(reader->world, "weight"), .bare = true});
    return read_quantity(
        reader, json, &weight->factors.at->input,
        "a number, a list of considerations or an expression that starts with \"=\"", at);
}

#define PAIR_SCHEMA                                                                                \
    "{\"type\": \"array\", \"items\": {\"type\": \"number\"}, \"minItems\": 2, \"maxItems\": 2}"
const Codec weight_codec =
    CODE_CODEC("weight",
               "{\"type\": [\"number\", \"string\", \"array\", \"null\"], \"items\": {\"type\": "
               "\"object\", \"required\": [\"input\"], "
               "\"properties\": {\"input\": {}, \"name\": {\"type\": \"string\"}, \"curve\": {}, "
               "\"range\": " PAIR_SCHEMA ", \"out\": " PAIR_SCHEMA "}}}",
               read_weight);

uint32_t weight_count(const Weight *weight)
{
    return weight ? weight->factors.count : 0;
}

double weight_factor(const Weight *weight, uint32_t index, const Ctx *ctx)
{
    const Consideration *one = &weight->factors.at[index];
    double input = quantity(expr_value(one->input, ctx));
    if (one->bare)
        return input;
    double x = clamp01((input - one->range[0]) / (one->range[1] - one->range[0]));
    return one->out[0] + curve_at(one->curve, x, ctx) * (one->out[1] - one->out[0]);
}

double weight_factor_most(const Weight *weight, uint32_t index)
{
    const Consideration *one = &weight->factors.at[index];
    return one->bare || !curve_is_unit(one->curve) ? INFINITY : greater(one->out[0], one->out[1]);
}

Sym weight_factor_name(const Weight *weight, uint32_t index)
{
    return weight->factors.at[index].name;
}

double weight_of(const Weight *weight, const Ctx *ctx)
{
    double product = 1;
    for (uint32_t i = 0; i < weight_count(weight); i++)
        product = clamp(product * weight_factor(weight, i, ctx), -1e9, 1e9);
    return product;
}

typedef struct {
    const Conds *when;
    const Expr *by;
} Rule;

static const Field rule_fields[] = {
    {FIELD("if", Rule, when, CONDS)},
    {FIELD("by", Rule, by, EXPR), .flags = REQUIRED},
};

static bool check_rule(Reader *reader, void *value, const Path *at)
{
    const json_t *by = ((Rule *)value)->by->code.source;
    return json_is_number(by) || is_expression(by) ||
           refuse_type(reader, by, "a number or an expression that starts with \"=\"",
                       PATH_KEY(at, "by"));
}

static const Type rule_type = {TYPE(Rule, rule_fields), .check = check_rule};
static const Field *const rule_list =
    ITEM(Vec, KIND_LIST, .item = ITEM(Rule, KIND_STRUCT, .type = &rule_type));

struct Rules {
    Code code;
    VEC(Rule) list;
    uint32_t size; /* Of all their nodes. */
};

static void release_rules(Code *code)
{
    field_free(rule_list, &((Rules *)code)->list);
}

static void mark_rules(const Marker *marker, const Code *code)
{
    field_mark(marker, rule_list, &((const Rules *)code)->list);
}

static const CodeOps rules_ops = {release_rules, mark_rules};

static bool read_rule_list(Reader *reader, json_t *json, Rules *rules, const Path *at)
{
    if (json_is_array(json))
        return read_part(reader, rule_list, json, &rules->list, at);
    vec_push(&rules->list, (Rule){0});
    return read_quantity(reader, json, &rules->list.at->by,
                         "a list of rules, a number or an expression that starts with \"=\"", at);
}

static bool read_rules(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    if (json_is_null(json))
        return true;
    Rules *rules = code_new(reader, sizeof *rules, json, value, &rules_ops);
    if (!read_rule_list(reader, json, rules, at))
        return false;
    EACH (const Rule, rule, rules->list)
        rules->size += (rule->when ? rule->when->size : 0) + rule->by->node.size;
    return true;
}

const Codec rules_codec = CODE_CODEC("rules",
                                     "{\"type\": [\"array\", \"number\", \"string\", \"null\"], "
                                     "\"items\": {\"type\": \"object\", \"required\": [\"by\"], "
                                     "\"properties\": {\"if\": " STRINGS_SCHEMA
                                     ", \"by\": {\"type\": [\"number\", \"string\"]}}}}",
                                     read_rules);

double rules_sum(const Rules *rules, const Ctx *ctx)
{
    Ctx spare;
    if (!rules || !(ctx = run_begin(ctx, &spare, rules->size)))
        return 0;
    double sum = 0;
    EACH (const Rule, rule, rules->list)
        if (!rule->when || !conds_run(rule->when, rule->when->list.count, ctx))
            sum += quantity(node_run(&rule->by->node, ctx));
    run_end(ctx);
    return sum;
}
