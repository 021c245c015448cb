/* Binding the words of conditions and effects: term = name [("." | ":") arg]. */
#include "core/lang/node.h"
#include <string.h>

Substring trim(Substring text)
{
    for (; text.size && (unsigned char)*text.at <= ' '; text.size--)
        text.at++;
    while (text.size && (unsigned char)text.at[text.size - 1] <= ' ')
        text.size--;
    return text;
}

Sym intern_substring(const Reader *reader, Substring text)
{
    return symbols_intern(names_of(reader->world)->symbols, text.at, text.size);
}

typedef struct {
    bool swapped;
    Sym name, arg;
} Word;

static Word split_word(const Reader *reader, Substring text)
{
    static const char prefix[] = "target.";
    const size_t skip = sizeof prefix - 1;
    Word word = {0};
    for (text = trim(text); text.size > skip && memcmp(text.at, prefix, skip) == 0;) {
        word.swapped = !word.swapped;
        text = (Substring){text.at + skip, text.size - skip};
    }
    size_t size = 0;
    while (size < text.size && text.at[size] != '.' && text.at[size] != ':')
        size++;
    word.name = intern_substring(reader, (Substring){text.at, size});
    if (size < text.size)
        word.arg =
            intern_substring(reader, trim((Substring){text.at + size + 1, text.size - size - 1}));
    return word;
}

static bool is_number(Substring text, double *number)
{
    bool negative = text.size && *text.at == '-';
    if (text.size && (negative || *text.at == '+'))
        text = (Substring){text.at + 1, text.size - 1};
    if (!take_number(&text, number) || text.size)
        return false;
    *number = negative ? -*number : *number;
    return true;
}

static bool resolve_arg(Reader *reader, const ArgSpec *spec, Arg *arg, const Path *at)
{
    switch (spec->kind) {
    case ARG_NUMBER:
        return is_number((Substring){arg->text->text, arg->text->size}, &arg->number) ||
               refuse(reader->errors, at, "\"%s\" must be a number", arg->text->text);
    case ARG_PERSON:
        arg->person = resolve_person(reader, arg->text, true, at);
        return arg->person;
    case ARG_DEF:
        arg->def = resolve_def(reader, spec->table, arg->text, at);
        return arg->def;
    case ARG_WORD:
        arg->word = resolve_word(reader, spec->words, arg->text->text, at);
        return arg->word >= 0;
    default:
        return true;
    }
}

static bool bind_arg(Reader *reader, const Word *word, const ArgSpec *spec, const char *usage,
                     Arg *arg, const Path *at)
{
    bool takes_one = spec->kind != ARG_NONE || spec->bind;
    arg->text = word->arg;
    if (word->arg && !takes_one)
        return refuse(reader->errors, at, "\"%s\" takes nothing after it, but has \"%s\"",
                      word->name->text, word->arg->text);
    if (word->arg ? !word->arg->size : spec->kind != ARG_NONE && !spec->optional)
        return refuse(reader->errors, at, "\"%s\" is incomplete: write %s", word->name->text,
                      usage ? usage : "what it is of");
    if (word->arg && spec->kind == ARG_TEXT && !spec->bind && !reader->stored &&
        strchr(word->arg->text, '{'))
        return refuse(reader->errors, at, "\"%s\" takes no placeholder, but has \"%s\"",
                      word->name->text, word->arg->text);
    if (word->arg && !resolve_arg(reader, spec, arg, at))
        return false;
    return !word->arg || !spec->bind || spec->bind(reader, arg, at);
}

/* An unknown bare word that is no misspelling of a known one was probably meant as a fact or a
 * variable. */
static bool refuse_word(Reader *reader, const Word *word, const char *noun, const Nearest *nearest,
                        const Path *at)
{
    if (word->arg || nearest->best || reader->errors->no_hints)
        return refuse_unknown(reader->errors, ERROR_INVALID, at, noun, nearest);
    return refuse(reader->errors, at, "unknown %s \"%s\"; did you mean \"fact:%s\" or \"var.%s\"?",
                  noun, nearest->to, nearest->to, nearest->to);
}

const Term *term_named(const char *name)
{
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Term *term = module_at(m)->terms; term && term->name; term++)
            if (strcmp(term->name, name) == 0)
                return term;
    return NULL;
}

bool bind_term(Reader *reader, Substring text, Node *node, const Path *at)
{
    Word word = split_word(reader, text);
    *node = (Node){.op = OP_NAMED,
                   .swapped = word.swapped,
                   .named = def_find(reader->world, &term_table, word.name)};
    if (node->named)
        return bind_arg(reader, &word, &(ArgSpec){0}, NULL, &node->arg, at);
    node->op = OP_TERM;
    node->term = term_named(word.name->text);
    if (node->term)
        return bind_arg(reader, &word, &node->term->arg, node->term->usage, &node->arg, at);
    Nearest nearest = {.to = word.name->text};
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Term *term = module_at(m)->terms; term && term->name; term++)
            nearest_offer(&nearest, term->name);
    EACH (Def *const, named, rows_of(reader->world, &term_table)->all)
        nearest_offer(&nearest, (*named)->id->text);
    return refuse_word(reader, &word, "term", &nearest, at);
}

const Effect *bind_effect(Reader *reader, Substring text, bool *swapped, Arg *arg, const Path *at)
{
    Word word = split_word(reader, text);
    *swapped = word.swapped;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Effect *effect = module_at(m)->effects; effect && effect->name; effect++)
            if (strcmp(effect->name, word.name->text) == 0)
                return bind_arg(reader, &word, &effect->arg, effect->usage, arg, at) ? effect
                                                                                     : NULL;
    Nearest nearest = {.to = word.name->text};
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Effect *effect = module_at(m)->effects; effect && effect->name; effect++)
            nearest_offer(&nearest, effect->name);
    refuse_word(reader, &word, "effect", &nearest, at);
    return NULL;
}

bool parse_literal(Reader *reader, Substring text, Value *value, const Path *at)
{
    text = trim(text);
    double number;
    if (!text.size)
        return refuse(reader->errors, at, "a value must follow the operator");
    if (is_number(text, &number)) {
        *value = value_number(number);
        return true;
    }
    if (*text.at == '\'' || *text.at == '"') {
        if (text.size < 2 || text.at[text.size - 1] != *text.at)
            return refuse(reader->errors, at, "a quoted value must end with its quote");
        *value = value_text(intern_substring(reader, (Substring){text.at + 1, text.size - 2}));
        return true;
    }
    Sym bare = intern_substring(reader, text);
    if (strpbrk(bare->text, "<>="))
        return refuse(
            reader->errors, at,
            "has more than one operator; use a list, or an expression that starts with \"=\"");
    bool truth = strcmp(bare->text, "true") == 0;
    if (truth || strcmp(bare->text, "false") == 0)
        *value = value_bool(truth);
    else
        *value = value_text(strcmp(bare->text, "null") == 0 ? NULL : bare);
    return true;
}

bool bind_id(Reader *reader, Arg *arg, const Path *at)
{
    return is_id(arg->text->text, arg->text->size) ||
           refuse(reader->errors, at, "\"%s\" is not an id", arg->text->text);
}
