/* Reading a clause: [person[,target]: ] body. The body is compiled by `lang`. */
#include "core/modules/gossip/gossip.h"
#include "core/modules/plots/definitions.h"
#include "core/modules/town/place.h"
#include <string.h>

/* What a clause owns. It is read and written by its codec, never by this table. */
static const Field owned_fields[] = {
    {FIELD("text", Clause, text, KIND_TEXT)},     {FIELD("person", Clause, person, KIND_TEXT)},
    {FIELD("target", Clause, target, KIND_TEXT)}, {FIELD("body", Clause, body, KIND_TEXT)},
    {FIELD("reads", Clause, reads, ID_LIST)},     {FIELD("blanks", Clause, blanks, ID_LIST)},
    {FIELD("expr", Clause, expr, TERM)},          {FIELD("effects", Clause, effects, EFFECTS)},
};
static const Type owned_type = {TYPE(Clause, owned_fields)};

static Sym sym_between(const World *world, const char *start, const char *end)
{
    return symbols_intern(names_of(world)->symbols, start, (size_t)(end - start));
}

/* Letters of any script, digits and "_". */
static bool is_name_byte(char c)
{
    return (unsigned char)c >= 0x80 || c == '_' || (c >= '0' && c <= '9') ||
           (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static const char *past_name(const char *text)
{
    while (is_name_byte(*text))
        text++;
    return text;
}

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

bool plot_blank_find(const World *world, const char *text, const char *end, PlotBlank *blank)
{
    const char *open = memchr(text, '{', (size_t)(end - text));
    const char *close = open ? memchr(open, '}', (size_t)(end - open)) : NULL;
    if (!close)
        return false;
    const char *dot = memchr(open, '.', (size_t)(close - open));
    *blank = (PlotBlank){open, close + 1, sym_between(world, open + 1, dot ? dot : close),
                         dot ? sym_between(world, dot + 1, close) : NULL};
    return true;
}

/* A term may hold a colon too, as `fact:rain` does. What comes before a colon is roles if there
 * are two, or if a space follows it. Returns the rest. */
static const char *take_roles(const World *world, const char *text, Clause *clause)
{
    const char *first_end = past_name(text), *after = past_spaces(first_end);
    const char *second = *after == ',' ? past_spaces(after + 1) : NULL;
    const char *colon = second ? past_spaces(past_name(second)) : after;
    if (first_end == text || *colon != ':' || (!second && colon[1] != ' '))
        return text;
    clause->person = sym_between(world, text, first_end);
    clause->target = second ? sym_between(world, second, past_name(second)) : NULL;
    return past_spaces(colon + 1);
}

static void find_reads(const World *world, Clause *clause)
{
    const char *body = clause->body->text;
    for (const char *at = body; (at = strstr(at, "data"));) {
        const char *key = at + strlen("data."), *end = key;
        if ((at > body && is_name_byte(at[-1])) || (key[-1] != '.' && key[-1] != ':')) {
            at = key - 1;
            continue;
        }
        while (is_name_byte(*end) || *end == '.')
            end++;
        Sym read = sym_between(world, key, end);
        if (!syms_have(&clause->reads, read))
            vec_push(&clause->reads, read);
        at = end;
    }
}

bool clause_compile(Reader *reader, Clause *clause, const char *body, bool effect, const Path *at)
{
    json_t *json = json_string(body);
    bool read = effect ? read_field(reader, ITEM(Effects *, EFFECTS), json, &clause->effects, at)
                       : read_field(reader, ITEM(Expr *, TERM), json, &clause->expr, at);
    json_decref(json);
    return read;
}

static bool compiles_with(Reader *reader, const Clause *clause, const char *sample, bool effect,
                          const Path *at)
{
    Writer body = {0};
    const char *rest = clause->body->text, *end = rest + clause->body->size;
    for (PlotBlank blank; plot_blank_find(reader->world, rest, end, &blank); rest = blank.end)
        put_format(&body, "%.*s%s", (int)(blank.open - rest), rest, sample);
    put_format(&body, "%s", rest);
    Clause trial = {0};
    bool sound = clause_compile(reader, &trial, writer_text(&body), effect, at);
    clause_free(&trial);
    writer_free(&body);
    return sound;
}

/* A blank may stand wherever a place, a group, a crime or free text may. */
static bool check_blanks(Reader *reader, const Clause *clause, bool effect, const Path *at)
{
    const Table *const tables[] = {&place_table, &group_table, &crime_table};
    Errors ignored = {0};
    Reader quiet = {reader->world, &ignored};
    bool sound = false;
    for (size_t i = 0; i < COUNT_OF(tables) && !sound; i++) {
        const Rows *rows = rows_of(reader->world, tables[i]);
        sound = rows->all.count &&
                compiles_with(&quiet, clause, rows->all.at[0]->id->text, effect, NULL);
    }
    reader_free(&quiet);
    errors_free(&ignored);
    return sound || compiles_with(reader, clause, "blank", effect, at);
}

static bool read_clause(Reader *reader, const Field *field, json_t *json, void *value,
                        const Path *at)
{
    Clause *clause = value;
    const World *world = reader->world;
    bool effect = field->codec == &plot_effect_codec;
    if (json_is_null(json))
        return true;
    if (json_is_number(json) && !effect) {
        clause->is_number = true;
        Field number = *ITEM(double, KIND_REAL, .min = field->min, .max = field->max);
        return read_field(reader, &number, json, &clause->number, at);
    }
    if (!json_is_string(json))
        return refuse_type(reader, json, effect ? "a string" : "a string or a number", at);
    clause->text = sym(world, json_string_value(json));
    clause->body = sym(world, take_roles(world, past_spaces(clause->text->text), clause));
    find_reads(world, clause);
    if (clause->reads.count > READ_LIMIT)
        return refuse(reader->errors, at, "may read at most %d things from `data`", READ_LIMIT);
    const char *rest = clause->body->text, *end = rest + clause->body->size;
    for (PlotBlank blank; plot_blank_find(world, rest, end, &blank); rest = blank.end) {
        if (blank.form)
            return refuse(reader->errors, at, "a name in braces stands for an id here: write {%s}",
                          blank.name->text);
        vec_push(&clause->blanks, blank.name);
    }
    return clause->blanks.count ? check_blanks(reader, clause, effect, at)
                                : clause_compile(reader, clause, clause->body->text, effect, at);
}

static void write_clause(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Clause *clause = value;
    if (clause->is_number)
        put_real(out, clause->number);
    else
        put_sym(out, clause->text);
}

static void own_clause(void *value)
{
    Clause shared = *(Clause *)value;
    struct_copy(&owned_type, value, &shared);
}

void clause_free(Clause *clause)
{
    struct_free(&owned_type, clause);
}

static void free_clause(void *value)
{
    clause_free(value);
}

static void mark_clause(const Marker *marker, const void *value)
{
    struct_mark(marker, &owned_type, value);
}

#define CLAUSE_OPS                                                                                 \
    read_clause, write_clause, .own = own_clause, .free = free_clause, .mark = mark_clause

const Codec plot_value_codec = {"condition or quantity, after its roles",
                                "{\"type\": [\"string\", \"number\", \"null\"]}", CLAUSE_OPS};
const Codec plot_effect_codec = {"effect, after its roles", "{\"type\": \"string\"}", CLAUSE_OPS};
