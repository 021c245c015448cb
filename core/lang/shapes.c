/* Recognizes simple forms of compiled code, for callers that have a quicker way to run them. */
#include "core/lang/node.h"
#include <string.h>

Sym expr_term_arg(const Expr *expr, const char *name)
{
    const Node *node = expr ? &expr->node : NULL;
    return node && node->op == OP_TERM && !node->swapped && strcmp(node->term->name, name) == 0
               ? node->arg.text
               : NULL;
}

double weight_constant(const Weight *weight)
{
    if (!weight)
        return 1;
    const json_t *source = ((const Code *)weight)->source;
    return json_is_number(source) ? clamp(json_number_value(source), 0, 1e9) : -1;
}

static bool add_to_gate(const Node *node, WordGate *gate)
{
    if (node->op == OP_OR) {
        EACH (const Node, operand, node->operands)
            if (!add_to_gate(operand, gate))
                return false;
        return true;
    }
    if (node->op != OP_TERM || node->swapped || !node->term->matches || !node->arg.text ||
        (gate->term && gate->term != node->term) || gate->count == COUNT_OF(gate->words))
        return false;
    gate->term = node->term;
    gate->words[gate->count++] = node->arg.text;
    return true;
}

WordGate conds_gate(const Conds *conds)
{
    for (uint32_t i = 0; i < conds_count(conds); i++) {
        WordGate gate = {0};
        if (add_to_gate(&conds->list.at[i].node, &gate))
            return gate;
    }
    return (WordGate){0};
}
