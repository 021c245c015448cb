/* statement = [[source {"," source}] ":"] atom [":-" goal] ["."]
 * goal      = literal {"," literal}
 * literal   = atom | term "!=" term
 * atom      = word ["(" term {"," term} ")"]
 * term      = word "::" name ["(" term {"," term} ")"] | Variable [":" word]
 * name      = word | '"' text '"' */
#include "core/modules/knowledge/statement.h"
#include "core/modules/town/place.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Sym name, type;
    const char *first; /* Where it is first written. */
    bool bound;        /* It stands in an atom of the body. */
} Variable;

typedef struct {
    Reader *reader;
    const Vocabulary *words;
    const Path *path;
    const char *start, *at, *end;
    bool personal, binding;
    Pattern patterns[PATTERN_LIMIT];
    Variable variables[VARIABLE_LIMIT];
    Authority sources[SOURCE_LIMIT];
    uint32_t count, variable_count, source_count;
} Parser;

__attribute__((format(printf, 3, 4))) static bool fail(Parser *parser, const char *where,
                                                       const char *format, ...)
{
    int column = 1;
    for (const char *at = parser->start; at < where; at++)
        column += (*at & 0xc0) != 0x80;
    Writer detail = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&detail, format, args);
    va_end(args);
    refuse(parser->reader->errors, parser->path, "column %d: %s", column, writer_text(&detail));
    writer_free(&detail);
    return false;
}

static const char *skip_blanks(Parser *parser)
{
    while (parser->at < parser->end && *parser->at && strchr(" \t\r\n", *parser->at))
        parser->at++;
    return parser->at;
}

static bool sees(Parser *parser, const char *token)
{
    size_t size = strlen(token);
    return (size_t)(parser->end - skip_blanks(parser)) >= size && !memcmp(parser->at, token, size);
}

static bool takes(Parser *parser, const char *token)
{
    bool seen = sees(parser, token);
    parser->at += seen ? strlen(token) : 0;
    return seen;
}

static bool expects(Parser *parser, const char *token, const char *wanted)
{
    return takes(parser, token) || fail(parser, parser->at, "expected %s", wanted);
}

static Sym intern_from(Parser *parser, const char *from, const char *wanted)
{
    if (from == parser->at)
        fail(parser, from, "expected %s", wanted);
    else if (parser->at - from > ID_LIMIT)
        fail(parser, from, "a name has at most %d bytes", ID_LIMIT);
    else
        return symbols_intern(names_of(parser->reader->world)->symbols, from,
                              (size_t)(parser->at - from));
    return NULL;
}

static Sym parse_word(Parser *parser, const char *wanted)
{
    const char *from = skip_blanks(parser);
    while (parser->at < parser->end && is_name_byte(*parser->at))
        parser->at++;
    return intern_from(parser, from, wanted);
}

static Sym parse_name(Parser *parser)
{
    if (!takes(parser, "\""))
        return parse_word(parser, "a name after \"::\"");
    const char *from = parser->at;
    while (parser->at < parser->end && *parser->at != '"' && (unsigned char)*parser->at >= ' ')
        parser->at++;
    Sym name = intern_from(parser, from, "a name");
    return name && expects(parser, "\"", "a closing quote") ? name : NULL;
}

/* A stored statement is not checked, since it may name an undeclared item that somebody saw. */
static bool check_declared(Parser *parser, Sym type, Sym id, const char *where)
{
    const Vocabulary *words = parser->words;
    const Table *table = type == words->mask       ? &mask_table
                         : type == words->item     ? &item_table
                         : type == words->location ? &place_table
                                                   : NULL;
    if (parser->reader->stored || (!table && type != words->character))
        return true;
    /* Once no more errors are kept, the nearest id is not worth the search. */
    Errors errors = {.total = parser->reader->errors->total < ERRORS_KEPT ? 0 : ERRORS_KEPT};
    Reader reader = {.world = parser->reader->world, .errors = &errors};
    bool known = table ? resolve_def(&reader, table, id, NULL) != NULL
                       : resolve_person(&reader, id, true, NULL) != NOBODY;
    if (!known)
        fail(parser, where, "%s", errors.list.count ? errors.list.at->detail : "unknown id");
    errors_free(&errors);
    return known;
}

static Pattern *open_pattern(Parser *parser, Pattern pattern)
{
    if (parser->count == PATTERN_LIMIT) {
        fail(parser, parser->at, "a statement has at most %d parts", PATTERN_LIMIT);
        return NULL;
    }
    pattern.span = 1;
    parser->patterns[parser->count] = pattern;
    return &parser->patterns[parser->count++];
}

static bool close_pattern(const Parser *parser, Pattern *pattern)
{
    pattern->span = (uint16_t)(parser->patterns + parser->count - pattern);
    return true;
}

static bool parse_term(Parser *parser, int depth);

static bool parse_arguments(Parser *parser, Pattern *pattern, int depth)
{
    if (!takes(parser, "(") || takes(parser, ")"))
        return true;
    if (depth == NESTING_DEPTH)
        return fail(parser, parser->at, "terms nest at most %d deep", NESTING_DEPTH);
    do {
        if (pattern->arity++ == ARITY_LIMIT)
            return fail(parser, parser->at, "at most %d arguments are allowed", ARITY_LIMIT);
        if (!parse_term(parser, depth + 1))
            return false;
    } while (takes(parser, ","));
    return expects(parser, ")", "\",\" or \")\"") && close_pattern(parser, pattern);
}

static Variable *variable_named(Parser *parser, Sym name, const char *where)
{
    for (uint32_t i = 0; strcmp(name->text, "_") != 0 && i < parser->variable_count; i++)
        if (parser->variables[i].name == name)
            return &parser->variables[i];
    bool pronoun = name == parser->words->self || name == parser->words->target;
    if (pronoun && !parser->personal)
        fail(parser, where, "%s means nobody here; write Character::<id>", name->text);
    else if (parser->variable_count == VARIABLE_LIMIT)
        fail(parser, where, "a statement has at most %d variables", VARIABLE_LIMIT);
    else {
        parser->variables[parser->variable_count] =
            (Variable){name, pronoun ? parser->words->character : NULL, where, pronoun};
        return &parser->variables[parser->variable_count++];
    }
    return NULL;
}

static bool parse_variable(Parser *parser, Sym name, const char *where)
{
    if (*name->text != '_' && (*name->text < 'A' || *name->text > 'Z'))
        return fail(parser, where, "expected Type::%s, or a variable, which starts with a capital",
                    name->text);
    Variable *variable = variable_named(parser, name, where);
    if (!variable)
        return false;
    if (!sees(parser, ":-") && takes(parser, ":")) {
        Sym type = parse_word(parser, "a type");
        if (!type)
            return false;
        if (variable->type && variable->type != type)
            return fail(parser, where, "%s is a %s, and cannot also be a %s", name->text,
                        variable->type->text, type->text);
        variable->type = type;
    }
    variable->bound |= parser->binding;
    return open_pattern(parser, (Pattern){.name = name,
                                          .kind = PATTERN_VARIABLE,
                                          .variable = (uint8_t)(variable - parser->variables)});
}

static bool parse_term(Parser *parser, int depth)
{
    const char *where = skip_blanks(parser);
    Sym type = parse_word(parser, "a term, such as Item::Key, or a variable");
    if (!type || !takes(parser, "::"))
        return type && parse_variable(parser, type, where);
    where = skip_blanks(parser);
    Sym name = parse_name(parser);
    if (!name || !check_declared(parser, type, name, where))
        return false;
    Pattern *pattern = open_pattern(parser, (Pattern){type, name, .kind = PATTERN_TERM});
    if (!pattern || type != parser->words->time || strspn(name->text, "0123456789") < name->size)
        return pattern && parse_arguments(parser, pattern, depth);
    long long time = strtoll(name->text, NULL, 10);
    pattern->name = NULL;
    pattern->time = (int32_t)(time > LAST_TIME ? 0 : time);
    return time <= LAST_TIME || fail(parser, where, "a time is at most %d", LAST_TIME);
}

static bool parse_atom(Parser *parser, bool in_body)
{
    const char *where = skip_blanks(parser);
    Sym name = parse_word(parser, "a predicate, such as has-item");
    Pattern *atom = name ? open_pattern(parser, (Pattern){.name = name}) : NULL;
    parser->binding = in_body;
    if (!atom || !parse_arguments(parser, atom, 0))
        return false;
    if (name != parser->words->time_is)
        return true;
    if (!in_body)
        return fail(parser, where, "time-is cannot be stated; it belongs after \":-\"");
    return (atom->arity == 1 && (atom[1].kind == PATTERN_VARIABLE || pattern_is_time(&atom[1]))) ||
           fail(parser, where, "time-is takes one Time::<number>, or a variable");
}

static bool parse_literal(Parser *parser)
{
    const char *where = skip_blanks(parser);
    while (parser->at < parser->end && is_name_byte(*parser->at))
        parser->at++;
    bool is_test = (sees(parser, ":") && !sees(parser, ":-")) || sees(parser, "!=");
    parser->at = where;
    if (!is_test)
        return parse_atom(parser, true);
    Pattern *test = open_pattern(parser, (Pattern){.kind = PATTERN_UNEQUAL, .arity = 2});
    parser->binding = false;
    return test && parse_term(parser, 1) && expects(parser, "!=", "\"!=\"") &&
           parse_term(parser, 1) && close_pattern(parser, test);
}

static bool parse_body(Parser *parser)
{
    int count = 0;
    do {
        if (count++ == BODY_LIMIT)
            return fail(parser, parser->at, "a body has at most %d conditions", BODY_LIMIT);
        if (!parse_literal(parser))
            return false;
    } while (takes(parser, ","));
    return true;
}

/* Sources */

/* Finds an id in any letter case. It tries the common spellings before it scans the roster. */
static Sym person_in_any_case(const World *world, Sym word)
{
    char lower[ID_LIMIT + 1];
    for (uint32_t i = 0; i <= word->size; i++)
        lower[i] = (char)(word->text[i] >= 'A' && word->text[i] <= 'Z' ? word->text[i] + 'a' - 'A'
                                                                       : word->text[i]);
    const Sym usual[] = {word, sym(world, lower),
                         sym_format(world, "%c%s", *word->text, lower + 1)};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (person_find(world, usual[i]))
            return usual[i];
    world_spend(world, names_of(world)->roster.count / 64);
    EACH (const Identity, known, names_of(world)->roster)
        if (known->key && strcasecmp(known->key->text, word->text) == 0)
            return known->key;
    return NULL;
}

static bool resolve_bare(Parser *parser, Sym word, const char *where, Authority *source)
{
    const World *world = parser->reader->world;
    Sym mask = NULL, person = person_in_any_case(world, word);
    EACH (Def *const, def, rows_of(world, &mask_table)->all)
        if (mask != word && strcasecmp((*def)->id->text, word->text) == 0)
            mask = (*def)->id;
    if (mask && person)
        return fail(parser, where, "%s could be Mask::%s or Character::%s; write which", word->text,
                    mask->text, person->text);
    if (!mask && !person)
        return fail(parser, where, "%s is not LOGIC, GUESS, a character or a mask", word->text);
    *source = authority(world, mask ? BY_MASK : BY_CHARACTER, mask ? mask : person);
    return true;
}

static bool parse_source(Parser *parser, Authority *source)
{
    const World *world = parser->reader->world;
    const char *where = skip_blanks(parser);
    Sym word = parse_word(parser, "LOGIC, GUESS, a character or a mask");
    if (!word)
        return false;
    if (!takes(parser, "::")) {
        bool guess = strcmp(word->text, "GUESS") == 0;
        if (!guess && strcmp(word->text, "LOGIC") != 0)
            return resolve_bare(parser, word, where, source);
        *source = authority(world, guess ? BY_GUESS : BY_LOGIC, NULL);
        return true;
    }
    if (word != parser->words->character && word != parser->words->mask)
        return fail(parser, where, "only a Character or a Mask can be a source");
    where = skip_blanks(parser);
    Sym id = parse_name(parser);
    if (!id || !check_declared(parser, word, id, where))
        return false;
    *source = authority(world, word == parser->words->mask ? BY_MASK : BY_CHARACTER, id);
    return true;
}

/* Whether a lone colon comes before the head's parenthesis or ":-". */
static bool has_sources(const Parser *parser)
{
    bool quoted = false;
    for (const char *at = parser->at; at < parser->end && (quoted || *at != '('); at++) {
        quoted ^= *at == '"';
        if (quoted || *at != ':')
            continue;
        if (++at == parser->end || *at != ':')
            return at == parser->end || *at != '-';
    }
    return false;
}

static bool parse_sources(Parser *parser)
{
    if (!has_sources(parser) || takes(parser, ":"))
        return true;
    do {
        if (parser->source_count == SOURCE_LIMIT)
            return fail(parser, parser->at, "a statement has at most %d sources", SOURCE_LIMIT);
        if (!parse_source(parser, &parser->sources[parser->source_count++]))
            return false;
    } while (takes(parser, ","));
    return expects(parser, ":", "\",\" or \":\"");
}

/* The whole */

static bool begin(Parser *parser, Reader *reader, const char *text, size_t size, bool personal,
                  const Path *at)
{
    *parser = (Parser){reader, vocabulary(reader->world), at, text, text, text + size, personal};
    return size <= (size_t)2 * CLAUSE_BYTES ||
           refuse(reader->errors, at, "must be at most %d bytes long", CLAUSE_BYTES);
}

static const Clause *finish(Parser *parser, bool has_head)
{
    takes(parser, ".");
    if (skip_blanks(parser) < parser->end) {
        bool only_head = has_head && parser->count == parser->patterns->span;
        fail(parser, parser->at, "expected \"%s\" or the end", only_head ? ":-" : ",");
        return NULL;
    }
    for (Pattern *at = parser->patterns; at < parser->patterns + parser->count; at++) {
        if (at->kind != PATTERN_VARIABLE)
            continue;
        const Variable *variable = &parser->variables[at->variable];
        at->type = variable->type;
        if (!variable->bound) {
            fail(parser, variable->first, "unsafe: %s stands in no atom of the body",
                 variable->name->text);
            return NULL;
        }
    }
    const Clause *clause =
        clause_new(parser->reader->world, parser->patterns, parser->count, has_head);
    if (!clause)
        refuse(parser->reader->errors, parser->path, "must be at most %d bytes long", CLAUSE_BYTES);
    return clause;
}

const Statement *statement_parse(Reader *reader, const char *text, size_t size, bool personal,
                                 const Path *at)
{
    Parser parser;
    if (!begin(&parser, reader, text, size, personal, at) || !parse_sources(&parser) ||
        !parse_atom(&parser, false) || (takes(&parser, ":-") && !parse_body(&parser)))
        return NULL;
    const Clause *clause = finish(&parser, true);
    const Statement *statement =
        clause ? statement_new(clause, parser.sources, parser.source_count) : NULL;
    clause_drop(clause);
    return statement;
}

const Clause *goal_parse(Reader *reader, const char *text, size_t size, bool personal,
                         const Path *at)
{
    Parser parser;
    return begin(&parser, reader, text, size, personal, at) && parse_body(&parser)
               ? finish(&parser, false)
               : NULL;
}
