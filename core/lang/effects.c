/* Effects: term [assignment value]. A value is a literal or an expression in parentheses. */
#include "core/lang/node.h"
#include <string.h>

typedef struct {
    const Effect *effect;
    bool swapped;
    Arg arg;
    Assign assign;
    Node value;
} EffectStep;

struct Effects {
    Code code;
    VEC(EffectStep) steps;
};

static const struct Assignment {
    const char *text;
    Assign assign;
} assignments[] = {
    {"+=", ASSIGN_ADD}, {"-=", ASSIGN_SUBTRACT}, {"*=", ASSIGN_MULTIPLY},
    {"=", ASSIGN_SET},  {"*", ASSIGN_COUNT},
};

/* The leftmost assignment operator in the text, or NULL. `size` is set to its offset. */
static const struct Assignment *find_assignment(const char *text, size_t *size)
{
    for (*size = 0; text[*size]; ++*size)
        for (const struct Assignment *one = assignments; one < assignments + COUNT_OF(assignments);
             one++)
            if (strncmp(text + *size, one->text, strlen(one->text)) == 0)
                return one;
    return NULL;
}

static bool parse_value(Reader *reader, const char *text, EffectStep *step, const Path *at)
{
    Substring value = trim((Substring){text, strlen(text)});
    if (value.size && *value.at == '(')
        return parse_expression(reader, value, &step->value, at);
    if (!parse_literal(reader, value, &step->value.constant, at))
        return false;
    return step->effect->any_value || step->value.constant.kind == VALUE_NUMBER ||
           refuse(reader->errors, at,
                  "\"%s\" takes a number, or an expression in parentheses, not \"%s\"",
                  step->effect->name, text);
}

static bool read_step(Reader *reader, const json_t *json, void *effects, const Path *at)
{
    const char *text = json_string_value(json);
    size_t size;
    const struct Assignment *assignment = find_assignment(text, &size);
    EffectStep *step = vec_add(&((Effects *)effects)->steps);
    step->effect = bind_effect(reader, (Substring){text, size}, &step->swapped, &step->arg, at);
    if (!step->effect)
        return false;
    step->assign = assignment ? assignment->assign : ASSIGN_NONE;
    if (!(step->assign & (step->effect->assigns ? step->effect->assigns : ASSIGN_NONE)))
        return refuse(reader->errors, at, "\"%s\" is not a form of this effect: write %s", text,
                      step->effect->usage ? step->effect->usage : step->effect->name);
    if (!assignment)
        step->value.constant = value_bool(true);
    else if (!parse_value(reader, text + size + strlen(assignment->text), step, at))
        return false;
    node_prepare(&step->value);
    return true;
}

static void release_effects(Code *code)
{
    Effects *effects = (Effects *)code;
    EACH (EffectStep, step, effects->steps)
        node_free(&step->value);
    vec_free(&effects->steps);
}

static void mark_effects(const Marker *marker, const Code *code)
{
    const Effects *effects = (const Effects *)code;
    vec_mark(marker, &effects->steps);
    EACH (const EffectStep, step, effects->steps)
        node_mark(marker, &step->value);
}

static const CodeOps effects_ops = {release_effects, mark_effects};

static bool read_effects(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    return json_is_null(json) ||
           read_strings(reader, json, read_step,
                        code_new(reader, sizeof(Effects), json, value, &effects_ops), at);
}

const Codec effects_codec = CODE_CODEC("effects", STRINGS_SCHEMA, read_effects);

void effects_run(World *world, const Effects *effects, const Ctx *ctx, Sym owner)
{
    if (!effects || !effects->steps.count || !chain_enter(world, owner))
        return;
    EACH (const EffectStep, step, effects->steps) {
        Ctx seen = ctx_seen(ctx, step->swapped);
        if (!seen.person && !step->effect->impersonal)
            continue;
        Value value = node_value(&step->value, ctx);
        if (step->effect->any_value)
            value = value_stored(value);
        else if (step->assign != ASSIGN_NONE)
            value = value_number(clamp(as_number(value), -1e9, 1e9));
        step->effect->apply(world, &seen, &step->arg, step->assign, value);
        if (!step->effect->impersonal)
            person_stir(world, seen.person);
        person_stir(world, step->arg.person);
    }
    chain_leave(world);
}

static bool node_reads(const Node *node, Sym key)
{
    if (node->op == OP_NAMED)
        return node_reads(&node->named->expr->node, key);
    EACH (const Node, operand, node->operands)
        if (node_reads(operand, key))
            return true;
    return node->op == OP_TERM && node->arg.text == key;
}

bool effects_read(const Effects *effects, Sym key)
{
    if (effects)
        EACH (const EffectStep, step, effects->steps)
            if (node_reads(&step->value, key))
                return true;
    return false;
}

void effects_visit(const Effects *effects,
                   void (*visit)(void *context, const Effect *effect, const Arg *arg),
                   void *context)
{
    if (effects)
        EACH (const EffectStep, step, effects->steps)
            visit(context, step->effect, &step->arg);
}

double assigned(double old, Assign assign, Value value)
{
    double x = as_number(value);
    return assign == ASSIGN_ADD        ? old + x
           : assign == ASSIGN_SUBTRACT ? old - x
           : assign == ASSIGN_MULTIPLY ? old * x
                                       : x;
}
