/* Making clauses and statements, and writing them in their one canonical form. */
#include "core/modules/knowledge/statement.h"
#include <stdlib.h>
#include <string.h>

bool is_name_byte(char byte)
{
    return (unsigned char)byte > ' ' && byte != 0x7f && !strchr("(),:!=\"<>+*/|[]", byte);
}

static void spell_text(Writer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

void spell_term(Writer *out, Sym type, Sym name, int32_t time)
{
    spell_text(out, type->text);
    spell_text(out, "::");
    if (!name) {
        put_format(out, "%d", time);
        return;
    }
    const char *quote = "";
    for (uint32_t i = 0; i < name->size; i++)
        quote = is_name_byte(name->text[i]) ? quote : "\"";
    spell_text(out, quote);
    spell_text(out, name->text);
    spell_text(out, quote);
}

static void spell_side(Writer *out, const Pattern *side)
{
    if (side->kind == PATTERN_VARIABLE)
        spell_text(out, side->name->text);
    else
        spell_pattern(out, side);
}

void spell_pattern(Writer *out, const Pattern *pattern)
{
    const Pattern *argument = pattern + 1;
    if (pattern->kind == PATTERN_UNEQUAL) {
        spell_side(out, argument);
        spell_text(out, " != ");
        spell_side(out, pattern_next(argument));
        return;
    }
    if (pattern->kind == PATTERN_TERM)
        spell_term(out, pattern->type, pattern->name, pattern->time);
    else
        spell_text(out, pattern->name->text);
    if (pattern->kind == PATTERN_VARIABLE && pattern->type) {
        spell_text(out, ": ");
        spell_text(out, pattern->type->text);
    }
    for (uint32_t i = 0; i < pattern->arity; i++, argument = pattern_next(argument)) {
        spell_text(out, i ? ", " : "(");
        spell_pattern(out, argument);
    }
    spell_text(out, pattern->arity ? ")" : "");
}

static void note_literal(const Vocabulary *words, Clause *clause, uint16_t at)
{
    const Pattern *literal = &clause->patterns[at];
    if (literal->kind == PATTERN_UNEQUAL)
        clause->tests[clause->test_count++] = at;
    else
        clause->atoms[clause->atom_count++] = at;
    if (literal->name == words->time_is && pattern_is_time(&literal[1]))
        clause->date = literal[1].time;
}

static bool is_pronoun(const Vocabulary *words, const Pattern *pattern)
{
    return pattern->kind == PATTERN_VARIABLE &&
           (pattern->name == words->self || pattern->name == words->target);
}

const Clause *clause_new(const World *world, const Pattern *patterns, uint32_t count, bool has_head)
{
    const Vocabulary *words = vocabulary(world);
    Clause *clause = mem_new(sizeof *clause + count * sizeof *patterns);
    *clause = (Clause){.references = 1, .date = UNDATED, .count = (uint16_t)count};
    memcpy(clause->patterns, patterns, count * sizeof *patterns);
    Writer text = {0};
    uint16_t body = has_head ? patterns->span : 0;
    if (has_head) {
        clause->head = clause->patterns;
        spell_pattern(&text, clause->head);
        clause->head_hash = text_hash(text.at, text.size) | 1;
    }
    for (uint16_t at = body; at < clause->count; at += patterns[at].span) {
        spell_text(&text, at > body ? ", " : has_head ? " :- " : "");
        spell_pattern(&text, &patterns[at]);
        note_literal(words, clause, at);
    }
    for (const Pattern *pattern = patterns; pattern < patterns + count; pattern++) {
        clause->personal |= is_pronoun(words, pattern);
        clause->names_target |= is_pronoun(words, pattern) && pattern->name == words->target;
    }
    clause->text = mem_text(writer_text(&text));
    clause->hash = text_hash(text.at, text.size) | 1;
    bool fits = text.size <= CLAUSE_BYTES;
    writer_free(&text);
    if (!fits)
        clause_drop(clause);
    return fits ? clause : NULL;
}

static Pattern pattern_of(Thing thing)
{
    return (Pattern){thing.type, thing.name, .span = 1, .kind = PATTERN_TERM};
}

static bool can_be_written(Sym name)
{
    for (uint32_t i = 0; i < name->size; i++)
        if ((unsigned char)name->text[i] < ' ' || name->text[i] == '"')
            return false;
    return name->size && name->size <= ID_LIMIT;
}

const Clause *clause_of_fact(const World *world, Sym predicate, Thing first, Thing second,
                             int32_t date)
{
    if (!can_be_written(first.name) || (second.type && !can_be_written(second.name)))
        return NULL;
    const Vocabulary *words = vocabulary(world);
    uint8_t arity = second.type ? 2 : 1;
    uint32_t count = 1U + arity;
    Pattern patterns[5] = {{.name = predicate, .span = (uint16_t)count, .arity = arity},
                           pattern_of(first),
                           pattern_of(second)};
    if (date != UNDATED) {
        patterns[count++] = (Pattern){.name = words->time_is, .span = 2, .arity = 1};
        patterns[count++] = (Pattern){words->time, .time = date, .span = 1, .kind = PATTERN_TERM};
    }
    return clause_new(world, patterns, count, true);
}

const Clause *clause_about(const World *world, const Clause *clause, PersonId self, PersonId target)
{
    if (!clause->personal)
        return clause_keep(clause);
    if (clause->names_target && !target)
        return NULL;
    const Vocabulary *words = vocabulary(world);
    Pattern patterns[PATTERN_LIMIT];
    memcpy(patterns, clause->patterns, clause->count * sizeof *patterns);
    for (Pattern *pattern = patterns; pattern < patterns + clause->count; pattern++) {
        PersonId meant = pattern->name == words->self ? self : target;
        if (is_pronoun(words, pattern))
            *pattern = pattern_of((Thing){words->character, identity(world, meant)->key});
    }
    return clause_new(world, patterns, clause->count, clause->head != NULL);
}

Authority authority(const World *world, AuthorityKind kind, Sym id)
{
    if (!id)
        return (Authority){kind, NULL, sym(world, kind == BY_GUESS ? "GUESS" : "LOGIC")};
    const Vocabulary *words = vocabulary(world);
    Writer text = {0};
    spell_term(&text, kind == BY_MASK ? words->mask : words->character, id, 0);
    Authority made = {kind, id, sym(world, writer_text(&text))};
    writer_free(&text);
    return made;
}

static void add_source(Statement *statement, Authority source)
{
    uint32_t i = 0;
    while (i < statement->source_count && sym_compare(statement->sources[i].text, source.text) < 0)
        i++;
    if (i < statement->source_count && statement->sources[i].text == source.text)
        return;
    memmove(&statement->sources[i + 1], &statement->sources[i],
            (statement->source_count++ - i) * sizeof source);
    statement->sources[i] = source;
    statement->guessed |= source.kind == BY_GUESS;
}

const Statement *statement_new(const Clause *clause, const Authority *sources, uint32_t count)
{
    Statement *statement = mem_new(sizeof *statement + count * sizeof *sources);
    *statement = (Statement){.references = 1, .clause = clause_keep(clause)};
    for (uint32_t i = 0; i < count; i++)
        add_source(statement, sources[i]);
    Writer text = {0};
    for (uint32_t i = 0; i < statement->source_count; i++) {
        spell_text(&text, statement->sources[i].text->text);
        spell_text(&text, i + 1 < statement->source_count ? ", " : ": ");
    }
    spell_text(&text, clause->text);
    statement->text = mem_text(writer_text(&text));
    statement->hash = text_hash(text.at, text.size) | 1;
    writer_free(&text);
    return statement;
}

const Clause *clause_keep(const Clause *clause)
{
    if (clause)
        ((Clause *)clause)->references++;
    return clause;
}

const Statement *statement_keep(const Statement *statement)
{
    if (statement)
        ((Statement *)statement)->references++;
    return statement;
}

void clause_drop(const Clause *clause)
{
    if (!clause || --((Clause *)clause)->references)
        return;
    free(clause->text);
    free((Clause *)clause);
}

void statement_drop(const Statement *statement)
{
    if (!statement || --((Statement *)statement)->references)
        return;
    clause_drop(statement->clause);
    free(statement->text);
    free((Statement *)statement);
}

static bool could_match(const Pattern *a, const Pattern *b)
{
    if (a->kind == PATTERN_VARIABLE || b->kind == PATTERN_VARIABLE)
        return !a->type || !b->type || a->type == b->type;
    if (a->type != b->type || a->name != b->name || a->time != b->time || a->arity != b->arity)
        return false;
    const Pattern *end = pattern_next(a);
    for (a++, b++; a < end; a = pattern_next(a), b = pattern_next(b))
        if (!could_match(a, b))
            return false;
    return true;
}

bool goal_touches(const Clause *goal, const Pattern *head)
{
    for (uint32_t i = 0; i < goal->atom_count; i++)
        if (could_match(&goal->patterns[goal->atoms[i]], head))
            return true;
    return false;
}

bool clause_mentions(const Clause *clause, Thing thing)
{
    for (const Pattern *at = clause->patterns; at < clause->patterns + clause->count; at++)
        if (at->kind == PATTERN_TERM && at->type == thing.type && at->name == thing.name)
            return true;
    return false;
}
