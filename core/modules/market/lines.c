/* What a chat is about: the declared lines, the choice among them, and filling in the names. */
#include "core/modules/market/internal.h"
#include <string.h>

enum { LINE_LIMIT = 1000 };

typedef struct {
    Def def;
    Sym between[2];
    Syms lines, warm;
    const Conds *when;
} Template;

static bool check_lines(Reader *reader, const Syms *lines, const Path *at)
{
    bool fine = true;
    for (uint32_t i = 0; i < lines->count; i++)
        if (lines->at[i]->size > LINE_LIMIT)
            fine =
                refuse(reader->errors, PATH_INDEX(at, i), "must be at most %d bytes", LINE_LIMIT);
    return fine;
}

static bool check_template(Reader *reader, void *value, const Path *at)
{
    const Template *template = value;
    if (!template->between[0] || !template->between[1])
        return refuse(reader->errors, PATH_KEY(at, "between"), "must be two professions");
    if (!template->lines.count)
        return refuse(reader->errors, PATH_KEY(at, "lines"), "must have at least one line");
    return check_lines(reader, &template->lines, PATH_KEY(at, "lines")) &&
           check_lines(reader, &template->warm, PATH_KEY(at, "warm"));
}

#define LINES KIND_LIST, .item = ITEM(Sym, KIND_TEXT)

static const Field template_fields[] = {
    {FIELD("between", Template, between, KIND_ARRAY), .item = ITEM(Sym, KIND_ID), .flags = REQUIRED,
     .doc =
         "Two professions, which match in either order. `{a}` is the first and `{b}` the second."},
    {FIELD("lines", Template, lines, LINES), .flags = REQUIRED | ONE_OR_MANY,
     .doc = "What such a chat may be. `{a}`, `{b}` and `{place}` become names."},
    {FIELD("warm", Template, warm, LINES), .flags = ONE_OR_MANY,
     .doc = "Used instead once the two are `familiar`."},
    {FIELD("if", Template, when, CONDS),
     .doc =
         "Must hold for `{a}`, with `{b}` as target. The template with the most conditions wins."},
};
static const Type template_type = {TYPE(Template, template_fields), .check = check_template};

/* Its professions in either order, and its conditions. */
static bool template_key(const json_t *row, Writer *key)
{
    const json_t *between = json_object_get(row, "between"), *when = json_object_get(row, "if");
    const char *first = json_string_value(json_array_get(between, 0));
    const char *second = json_string_value(json_array_get(between, 1));
    if (!first || !second)
        return false;
    bool ordered = strcmp(first, second) <= 0;
    put_format(key, "%s+%s", ordered ? first : second, ordered ? second : first);
    if (json_is_string(when) || json_array_size(when)) {
        put_format(key, " if ");
        put_canonical(key, when);
    }
    return true;
}

const Table template_table = {.name = "templates",
                              .noun = "template",
                              .type = &template_type,
                              .key_of = template_key,
                              .doc = "Lines for a pair of professions. One with the same pair and "
                                     "the same `if` replaces another."};

static bool check_declarations(Reader *reader, void *value, const Path *at)
{
    const MarketDeclarations *declared = value;
    return check_lines(reader, &declared->generic, PATH_KEY(at, "generic")) &&
           check_lines(reader, &declared->warm, PATH_KEY(at, "warm"));
}

static const Field declaration_fields[] = {
    {FIELD("starter", MarketDeclarations, starter, KIND_BOOL),
     .doc = "Adds 13 templates and, unless you give `generic`, generic and warm lines."},
    {FIELD("generic", MarketDeclarations, generic, LINES), .flags = ONE_OR_MANY,
     .doc = "Lines for a pair that no template fits."},
    {FIELD("warm", MarketDeclarations, warm, LINES), .flags = ONE_OR_MANY,
     .doc = "Used instead of `generic` once the two are `familiar`."},
    {FIELD("who", MarketDeclarations, who, CONDS),
     .doc = "What must hold of someone for them to chat."},
};
const Type market_declarations_type = {TYPE(MarketDeclarations, declaration_fields),
                                       .check = check_declarations};

static const unsigned char starter_text[] = {
#include "core/modules/market/starter.json.inc"
};

static void add_starter(json_t *given, json_t *market, const json_t *so_far)
{
    json_t *file = json_loads((const char *)starter_text, 0, NULL);
    const json_t *starter = json_object_get(file, "market");
    declare_beneath(given, "market", &template_table, json_object_get(starter, "templates"));
    if (!json_object_get(market, "generic") && !json_object_get(so_far, "generic")) {
        json_object_set(market, "generic", json_object_get(starter, "generic"));
        if (!json_object_get(market, "warm") && !json_object_get(so_far, "warm"))
            json_object_set(market, "warm", json_object_get(starter, "warm"));
    }
    json_decref(file);
}

/* Leaves `starter` false. That also keeps a bare `"market": {}` in the stored definition. */
void market_expand(json_t *given, const json_t *current, Errors *errors)
{
    (void)errors;
    json_t *market = json_object_get(given, "market");
    const json_t *starter = json_object_get(market, "starter");
    if (!json_is_object(market) || (starter && !json_is_boolean(starter)))
        return;
    if (json_is_true(starter))
        add_starter(given, market, json_object_get(current, "market"));
    json_object_set_new(market, "starter", json_false());
}

static bool template_fits(const World *world, const Template *template, PersonId a, PersonId b)
{
    if (template->between[0] != profession_of(world, a) ||
        template->between[1] != profession_of(world, b))
        return false;
    /* The choice of words must not change the simulation, so `chance` draws from a throwaway
     * stream. */
    Stream stream = keyed_stream(world, identity(world, a)->luck ^ identity(world, b)->luck,
                                 (uint64_t)world->now);
    Ctx ctx = {world, a, b, person_place(world, a), .stream = &stream};
    return conds_hold(template->when, &ctx);
}

static bool template_before(const Template *a, const Template *b, uint64_t salt)
{
    if (conds_count(a->when) != conds_count(b->when))
        return conds_count(a->when) > conds_count(b->when);
    return tie_lot(salt, a->def.id->hash) < tie_lot(salt, b->def.id->hash);
}

/* The fitting template with the most conditions, or NULL. `salt` breaks ties. */
static const Template *best_template(const World *world, PersonId a, PersonId b, uint64_t salt)
{
    const Rows *templates = rows_of(world, &template_table);
    const Template *best = NULL;
    for (uint32_t i = 0; i < templates->all.count; i++) {
        const Template *template = def_at(templates, i);
        if ((!best || template_before(template, best, salt)) &&
            (template_fits(world, template, a, b) || template_fits(world, template, b, a)))
            best = template;
    }
    return best;
}

static void swap_pair(Chat *chat)
{
    PersonId first = chat->a;
    chat->a = chat->b;
    chat->b = first;
}

void choose_line(const World *world, Chat *chat)
{
    if (person_before(world, chat->b, chat->a))
        swap_pair(chat);
    uint64_t pair = luck_mix(identity(world, chat->a)->luck, identity(world, chat->b)->luck);
    uint64_t pick = pair >> 1;
    if (market_settings(world)->vary)
        pick += (uint64_t)familiarity_of(world, chat->a, chat->b);

    const Template *template = best_template(world, chat->a, chat->b, pair);
    if (template && !template_fits(world, template, chat->a, chat->b))
        swap_pair(chat);
    const Syms *lines = template ? &template->lines : &market_declarations(world)->generic;
    const Syms *warm = template ? &template->warm : &market_declarations(world)->warm;
    if (warm->count && are_familiar(world, chat->a, chat->b))
        lines = warm;
    chat->line =
        lines->count ? lines->at[pick % lines->count] : sym(world, "{a} and {b} stop to chat.");
}

/* If the text starts with this placeholder, skips it and returns true. */
static bool take_placeholder(const char **text, const char *placeholder)
{
    bool found = strncmp(*text, placeholder, strlen(placeholder)) == 0;
    *text += found ? strlen(placeholder) : 0;
    return found;
}

void put_message(Writer *out, const Chat *chat)
{
    const World *world = writer_world(out);
    Writer message = {0};
    for (const char *text = chat->line->text; *text;) {
        Sym name = take_placeholder(&text, "{a}")   ? identity(world, chat->a)->name
                   : take_placeholder(&text, "{b}") ? identity(world, chat->b)->name
                   : take_placeholder(&text, "{place}")
                       ? (chat->place ? place_name(chat->place) : chat->region)
                       : NULL;
        if (name)
            put_bytes(&message, name->text, name->size);
        else if (*text)
            put_bytes(&message, text++, 1);
    }
    put_text(out, writer_text(&message));
    writer_free(&message);
}
