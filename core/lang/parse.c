/* Expressions, by precedence climbing. */
#include "core/lang/node.h"
#include <stdlib.h>
#include <string.h>

enum { NESTING_LIMIT = 64, HEIGHT_LIMIT = 200, NUMBER_LIMIT = 64, MANY = 1000 };

enum { BINDS_OR = 1, BINDS_AND, BINDS_NOT, BINDS_COMPARISON, BINDS_SUM, BINDS_PRODUCT, BINDS_SIGN };

/* Where one operator starts with another, the longer comes first. */
static const struct Operator {
    const char *text;
    Op op;
    int binds;
} operators[] = {
    {"or", OP_OR, BINDS_OR},
    {"and", OP_AND, BINDS_AND},
    {">=", OP_AT_LEAST, BINDS_COMPARISON},
    {"<=", OP_AT_MOST, BINDS_COMPARISON},
    {"==", OP_EQUAL, BINDS_COMPARISON},
    {"!=", OP_UNEQUAL, BINDS_COMPARISON},
    {">", OP_MORE, BINDS_COMPARISON},
    {"<", OP_LESS, BINDS_COMPARISON},
    {"=", OP_EQUAL, BINDS_COMPARISON},
    {"+", OP_ADD, BINDS_SUM},
    {"-", OP_SUBTRACT, BINDS_SUM},
    {"*", OP_MULTIPLY, BINDS_PRODUCT},
    {"/", OP_DIVIDE, BINDS_PRODUCT},
    {"%", OP_REMAINDER, BINDS_PRODUCT},
};

static const struct Function {
    const char *name;
    Op op;
    uint32_t least, most;
} functions[] = {
    {"if", OP_IF, 3, 3},       {"min", OP_MIN, 1, MANY},    {"max", OP_MAX, 1, MANY},
    {"clamp", OP_CLAMP, 1, 3}, {"abs", OP_ABS, 1, 1},       {"floor", OP_FLOOR, 1, 1},
    {"round", OP_ROUND, 1, 1}, {"sqrt", OP_SQRT, 1, 1},     {"exp", OP_EXP, 1, 1},
    {"pow", OP_POW, 2, 2},     {"random", OP_RANDOM, 2, 2}, {"pick", OP_PICK, 1, MANY},
};

typedef struct {
    Reader *reader;
    const Path *at;
    Substring whole, rest;
    int nesting;
} Parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool in_word(char c)
{
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '.' ||
           c == ':' || (unsigned char)c >= 0x80;
}

static Substring take_bytes(Substring *text, size_t size)
{
    Substring taken = {text->at, size};
    *text = (Substring){text->at + size, text->size - size};
    return taken;
}

static size_t past_digits(Substring text, size_t at)
{
    while (at < text.size && is_digit(text.at[at]))
        at++;
    return at;
}

bool take_number(Substring *text, double *number)
{
    size_t size = past_digits(*text, 0);
    if (size < text->size && text->at[size] == '.' && past_digits(*text, size + 1) > size + 1)
        size = past_digits(*text, size + 1);
    if (size && size + 1 < text->size && (text->at[size] | 32) == 'e') {
        size_t digits = size + 1 + (text->at[size + 1] == '-' || text->at[size + 1] == '+');
        size = past_digits(*text, digits) > digits ? past_digits(*text, digits) : size;
    }
    char digits[NUMBER_LIMIT] = {0};
    if (!size || size >= sizeof digits)
        return false;
    *number = lesser(strtod(memcpy(digits, take_bytes(text, size).at, size), NULL), VALUE_LIMIT);
    return true;
}

static bool fail(const Parser *parser, const char *what)
{
    return refuse(parser->reader->errors, parser->at, "%s at column %zu of \"%.*s\"", what,
                  (size_t)(parser->rest.at - parser->whole.at) + 1, (int)parser->whole.size,
                  parser->whole.at);
}

static bool comes_next(Parser *parser, const char *text)
{
    size_t size = strlen(text);
    Substring rest = parser->rest = trim(parser->rest);
    return rest.size >= size && memcmp(rest.at, text, size) == 0 &&
           !(in_word(*text) && rest.size > size && in_word(rest.at[size]));
}

static bool take(Parser *parser, const char *text)
{
    return comes_next(parser, text) && take_bytes(&parser->rest, strlen(text)).size;
}

/* Takes the text between the next byte, which is an opening bracket or quote, and `closer`. */
static bool take_enclosed(Parser *parser, char closer, Substring *inside)
{
    const char *end = memchr(parser->rest.at + 1, closer, parser->rest.size - 1);
    if (!end)
        return fail(parser, "nothing closes what opens");
    Substring all = take_bytes(&parser->rest, (size_t)(end - parser->rest.at) + 1);
    *inside = (Substring){all.at + 1, all.size - 2};
    return true;
}

static bool parse_binding(Parser *parser, int binds, Node *node);

static bool parse_operand(Parser *parser, int binds, Node *node)
{
    Node operand = {0};
    bool parsed = parse_binding(parser, binds, &operand);
    node_adopt(node, &operand);
    return parsed && (node->height <= HEIGHT_LIMIT || fail(parser, "the expression is too deep"));
}

static bool parse_call(Parser *parser, Sym name, Node *node)
{
    Nearest nearest = {.to = name->text};
    const struct Function *function = functions;
    for (; function < functions + COUNT_OF(functions) && strcmp(function->name, name->text) != 0;
         function++)
        nearest_offer(&nearest, function->name);
    if (function == functions + COUNT_OF(functions))
        return refuse_unknown(parser->reader->errors, ERROR_INVALID, parser->at, "function",
                              &nearest);
    node->op = function->op;
    if (node->op == OP_RANDOM || node->op == OP_PICK)
        node->arg.text = intern_substring(parser->reader, parser->whole);
    do {
        if (!parse_operand(parser, BINDS_OR, node))
            return false;
    } while (take(parser, ","));
    if (!take(parser, ")"))
        return fail(parser, "expected \",\" or \")\"");
    uint32_t count = node->operands.count;
    if (count < function->least || count > function->most || (node->op == OP_CLAMP && count == 2))
        return refuse(parser->reader->errors, parser->at, "%s() takes %u values, not %u",
                      function->name, count < function->least ? function->least : function->most,
                      count);
    return true;
}

static bool parse_word(Parser *parser, Node *node)
{
    size_t size = 0;
    while (size < parser->rest.size && in_word(parser->rest.at[size]))
        size++;
    if (!size)
        return fail(parser, "expected a value");
    if (comes_next(parser, "true") || comes_next(parser, "false") || comes_next(parser, "null"))
        return parse_literal(parser->reader, take_bytes(&parser->rest, size), &node->constant,
                             parser->at);
    Substring word = take_bytes(&parser->rest, size);
    if (take(parser, "("))
        return parse_call(parser, intern_substring(parser->reader, word), node);
    return bind_term(parser->reader, word, node, parser->at);
}

static bool parse_primary(Parser *parser, Node *node)
{
    Substring inside = {0};
    if (take(parser, "("))
        return parse_binding(parser, BINDS_OR, node) &&
               (take(parser, ")") || fail(parser, "expected \")\""));
    if (take(parser, "-")) {
        node->op = OP_NEGATE;
        return parse_operand(parser, BINDS_SIGN, node);
    }
    if (take(parser, "not") || take(parser, "!")) {
        node->op = OP_NOT;
        return parse_operand(parser, BINDS_NOT, node);
    }
    if (comes_next(parser, "["))
        return take_enclosed(parser, ']', &inside) &&
               bind_term(parser->reader, inside, node, parser->at);
    if (comes_next(parser, "'") || comes_next(parser, "\"")) {
        if (!take_enclosed(parser, *parser->rest.at, &inside))
            return false;
        node->constant = value_text(intern_substring(parser->reader, inside));
        return true;
    }
    double number;
    if (!take_number(&parser->rest, &number))
        return parse_word(parser, node);
    node->constant = value_number(number);
    return true;
}

static const struct Operator *operator_next(Parser *parser)
{
    for (const struct Operator *next = operators; next < operators + COUNT_OF(operators); next++)
        if (comes_next(parser, next->text))
            return next;
    return NULL;
}

/* Parses for as long as operators bind at least this tightly. */
static bool parse_binding(Parser *parser, int binds, Node *node)
{
    if (++parser->nesting > NESTING_LIMIT)
        return fail(parser, "the expression is too deep");
    if (!parse_primary(parser, node))
        return false;
    int last = 0;
    for (const struct Operator *next; (next = operator_next(parser)) && next->binds >= binds;
         last = next->binds) {
        if (next->binds == BINDS_COMPARISON && last == BINDS_COMPARISON)
            return fail(parser, "comparisons do not chain; join them with \"and\"");
        take(parser, next->text);
        Node left = *node;
        *node = (Node){.op = next->op};
        node_adopt(node, &left);
        if (!parse_operand(parser, next->binds + 1, node))
            return false;
    }
    parser->nesting--;
    return true;
}

bool parse_expression(Reader *reader, Substring text, Node *node, const Path *at)
{
    Parser parser = {reader, at, text, text};
    take(&parser, "=");
    return parse_binding(&parser, BINDS_OR, node) &&
           (!trim(parser.rest).size || fail(&parser, "expected an operator"));
}
