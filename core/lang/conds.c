/* Conditions, ["!" | "not "] term [comparison literal], and fields that hold one expression. */
#include "core/lang/node.h"
#include <string.h>

static const struct {
    const char *text;
    Op op;
} comparisons[] = {
    {">=", OP_AT_LEAST}, {"<=", OP_AT_MOST}, {"==", OP_EQUAL}, {"!=", OP_UNEQUAL},
    {">", OP_MORE},      {"<", OP_LESS},     {"=", OP_EQUAL},
};

static bool parse_comparison(Reader *reader, const char *text, Node *node, const Path *at)
{
    size_t size = strcspn(text, "<>=!"), i = 0;
    if (!text[size])
        return bind_term(reader, (Substring){text, size}, node, at);
    while (i < COUNT_OF(comparisons) &&
           strncmp(text + size, comparisons[i].text, strlen(comparisons[i].text)) != 0)
        i++;
    if (i == COUNT_OF(comparisons))
        return refuse(reader->errors, at, "\"!\" may only start a condition, or stand in \"!=\"");
    const char *rest = text + size + strlen(comparisons[i].text);
    Node term = {0}, literal = {0};
    bool parsed = bind_term(reader, (Substring){text, size}, &term, at) &&
                  parse_literal(reader, (Substring){rest, strlen(rest)}, &literal.constant, at);
    node->op = comparisons[i].op;
    if (parsed && literal.constant.kind == VALUE_TEXT && node->op != OP_EQUAL &&
        node->op != OP_UNEQUAL)
        parsed = refuse(reader->errors, at,
                        "\"%s\" is not a number; to compare two terms, write an expression that "
                        "starts with \"=\"",
                        literal.constant.text->text);
    node_adopt(node, &term);
    node_adopt(node, &literal);
    return parsed;
}

static bool parse_any_form(Reader *reader, const char *text, Node *node, const Path *at)
{
    text += strspn(text, " \t");
    if (*text == '=')
        return parse_expression(reader, (Substring){text, strlen(text)}, node, at);
    size_t negation = *text == '!' ? 1 : strncmp(text, "not ", 4) == 0 ? 4 : 0;
    if (!negation)
        return parse_comparison(reader, text, node, at);
    Node inner = {0};
    bool parsed = parse_comparison(reader, text + negation, &inner, at);
    node->op = OP_NOT;
    node_adopt(node, &inner);
    return parsed;
}

bool parse_condition(Reader *reader, const char *text, Node *node, const Path *at)
{
    if (!parse_any_form(reader, text, node, at))
        return false;
    node_prepare(node);
    return true;
}

/* One expression */

static void release_expr(Code *code)
{
    node_free(&((Expr *)code)->node);
}

static void mark_expr(const Marker *marker, const Code *code)
{
    node_mark(marker, &((const Expr *)code)->node);
}

static const CodeOps expr_ops = {release_expr, mark_expr};

static bool read_expr(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    if (json_is_null(json))
        return true;
    Expr *expr = code_new(reader, sizeof *expr, json, value, &expr_ops);
    if (is_expression(json) || (json_is_string(json) && field->codec == &term_codec))
        return parse_condition(reader, json_string_value(json), &expr->node, at);
    return read_part(reader, ITEM(Value, KIND_VALUE), json, &expr->node.constant, at);
}

#define SCALAR_SCHEMA "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}"
const Codec expr_codec = CODE_CODEC("value or expression", SCALAR_SCHEMA, read_expr);
const Codec term_codec = CODE_CODEC("term or expression", SCALAR_SCHEMA, read_expr);

/* A list of conditions */

static void release_conds(Code *code)
{
    Conds *conds = (Conds *)code;
    EACH (Cond, cond, conds->list)
        node_free(&cond->node);
    vec_free(&conds->list);
}

static void mark_conds(const Marker *marker, const Code *code)
{
    const Conds *conds = (const Conds *)code;
    vec_mark(marker, &conds->list);
    EACH (const Cond, cond, conds->list)
        node_mark(marker, &cond->node);
}

static const CodeOps conds_ops = {release_conds, mark_conds};

static bool is_steady(const Node *node)
{
    EACH (const Node, operand, node->operands)
        if (!is_steady(operand))
            return false;
    return node->op == OP_TERM
               ? node->term->steady && !node->swapped
               : node->op != OP_NAMED && node->op != OP_PICK && node->op != OP_RANDOM;
}

static bool read_cond(Reader *reader, const json_t *json, void *into, const Path *at)
{
    Conds *conds = into;
    Cond *cond = vec_add(&conds->list);
    cond->text = sym(reader->world, json_string_value(json));
    bool parsed = parse_condition(reader, cond->text->text, &cond->node, at);
    conds->size += cond->node.size;
    conds->steady += parsed && conds->steady + 1 == conds->list.count && is_steady(&cond->node);
    return parsed;
}

static bool read_conds(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    return json_is_null(json) ||
           read_strings(reader, json, read_cond,
                        code_new(reader, sizeof(Conds), json, value, &conds_ops), at);
}

const Codec conds_codec = CODE_CODEC("conditions", STRINGS_SCHEMA, read_conds);

static inline Sym first_failing(const Conds *conds, uint32_t count, const Ctx *ctx)
{
    if (!count)
        return NULL;
    Ctx spare;
    if (!(ctx = run_begin(ctx, &spare, conds->size)))
        return conds->list.at->text;
    const Cond *failing = conds_run(conds, count, ctx);
    run_end(ctx);
    return failing ? failing->text : NULL;
}

Sym conds_failing(const Conds *conds, const Ctx *ctx)
{
    return conds ? first_failing(conds, conds->list.count, ctx) : NULL;
}

bool conds_may_hold(const Conds *conds, const Ctx *ctx)
{
    return !conds || !first_failing(conds, conds->steady, ctx);
}

uint32_t conds_count(const Conds *conds)
{
    return conds ? conds->list.count : 0;
}
