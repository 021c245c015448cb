/* What an expression reads, for callers that hold it to more than its syntax. */
#include "core/lang/node.h"

typedef bool Wanted(const Node *node, const void *context);

/* The first term that is wanted, with named terms written out. Loading has bounded their depth. */
static const Node *find_term(const Node *node, Wanted *wanted, const void *context)
{
    if (node->op == OP_NAMED)
        return find_term(&node->named->expr->node, wanted, context);
    if (node->op == OP_TERM)
        return wanted(node, context) ? node : NULL;
    EACH (const Node, operand, node->operands) {
        const Node *found = find_term(operand, wanted, context);
        if (found)
            return found;
    }
    return NULL;
}

static bool is_personal(const Node *node, const void *context)
{
    (void)context;
    return !node->term->impersonal;
}

const char *expr_personal_term(const Expr *expr)
{
    const Node *node = find_term(&expr->node, is_personal, NULL);
    return node ? node->term->name : NULL;
}

static bool is_unknown(const Node *node, const void *known)
{
    const json_t *names = json_object_get(known, node->term->name);
    return names && !json_object_get(names, node->arg.text->text);
}

bool expr_check_names(const Expr *expr, const json_t *known, const Path *at, Errors *errors)
{
    const Node *node = expr ? find_term(&expr->node, is_unknown, known) : NULL;
    if (!node)
        return true;
    Nearest nearest = {.to = node->arg.text->text};
    const char *name;
    json_t *unused;
    json_object_foreach (json_object_get(known, node->term->name), name, unused)
        nearest_offer(&nearest, name);
    return nearest.best
               ? refuse_unknown(errors, ERROR_INVALID, at, node->term->name, &nearest)
               : refuse(errors, at, "nobody has the %s \"%s\"", node->term->name, nearest.to);
}
