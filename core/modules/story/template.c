/* Filling in a wording such as "{id} was born to {parents}". */
#include "core/modules/exchange/exchange.h"
#include "core/modules/relations/group.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/speech.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include <string.h>

typedef struct {
    const char *at, *end;
} Stretch;

typedef struct {
    char name[32];
    Stretch place; /* With its braces. */
} Gap;

/* The next {name} in the text. Other braces are plain text. */
static bool find_gap(Stretch text, Gap *gap)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    for (const char *open = text.at; open < text.end; open++) {
        size_t size = *open == '{' ? strspn(open + 1, letters) : 0;
        if (!size || size >= sizeof gap->name || open[size + 1] != '}')
            continue;
        *gap = (Gap){.place = {open, open + size + 2}};
        memcpy(gap->name, open + 1, size);
        return true;
    }
    return false;
}

static const Blank *blank_named(const Scope *scope, const char *name)
{
    for (const Blank *blank = scope->blanks; blank && blank->name; blank++)
        if (strcmp(blank->name, name) == 0)
            return blank;
    return NULL;
}

static bool can_fill(const Scope *scope, const char *name)
{
    const Blank *blank = blank_named(scope, name);
    if (blank)
        return blank->text || (blank->people && blank->people->count);
    const json_t *value = json_object_get(scope->happening->data, name);
    return value && !json_is_null(value) && !json_is_object(value) &&
           (!json_is_array(value) || json_array_size(value));
}

/* How many blanks it has; -1 if one cannot be filled. */
static int gaps_filled(Stretch variant, const Scope *scope)
{
    int count = 0;
    for (Gap gap; find_gap(variant, &gap); variant.at = gap.place.end, count++)
        if (!can_fill(scope, gap.name))
            return -1;
    return count;
}

/* Its label, else its name. */
static Sym def_label(const Def *def)
{
    static const char *const keys[] = {"label", "name"};
    for (size_t i = 0; def && i < COUNT_OF(keys); i++) {
        const Field *field = type_field(def->rows->table->type, keys[i]);
        Sym label = field && field->kind == KIND_TEXT
                        ? *(const Sym *)((const char *)def + field->offset)
                        : NULL;
        if (label)
            return label;
    }
    return NULL;
}

/* A field with a codec of its own may hold a kind of exchange, or a side of a feud. */
static const Def *def_named(const World *world, const Field *field, Sym id)
{
    if (field && field->kind == KIND_DEF)
        return def_find(world, field->table, id);
    if (!field || field->kind != KIND_CUSTOM || field->codec == &words_codec)
        return NULL;
    const Def *kind = def_find(world, &kind_table, id);
    return kind ? kind : def_find(world, &group_table, id);
}

/* `field` is NULL where no table describes it. */
static void add_text(Prose *prose, const Field *field, const char *text)
{
    const World *world = prose->tale->world;
    const Def *def = def_named(world, field, sym(world, text));
    const Table *table = def ? def->rows->table : NULL;
    Sym label = def_label(def);
    bool free_text = !field || field->kind == KIND_TEXT || field->codec == &words_codec;
    if (field && strcmp(field->name, "about") == 0) {
        phrase_words(&(Talk){world, tale_narrator(prose->tale)}, text, &prose->text);
    } else if (table == &place_table) {
        prose_place_name(prose, (const Place *)def);
    } else if (!is_id(text, strlen(text)) || (free_text && !strchr(text, '_'))) {
        prose_add(prose, text);
    } else if (prose_ends_with(prose, " the ")) {
        prose->text.size -= strlen("the ");
        if (label)
            put_noun(&prose->text, "the", label->text);
        else
            kind_words(world, "the", text, &prose->text);
    } else if (!label && table == &kind_table) {
        put_indefinite(&prose->text, id_words(text).text);
    } else {
        prose_add(prose, label ? label->text : id_words(text).text);
    }
}

static void add_scalar(Prose *prose, const Field *field, const json_t *value)
{
    if (json_is_string(value)) {
        add_text(prose, field, json_string_value(value));
    } else {
        prose->text.comma = false;
        put_json(&prose->text, value);
    }
}

/* Those that a blank stands for; none if it stands for something else. */
static People people_in(const World *world, const Scope *scope, const char *name)
{
    People people = {0};
    const Blank *blank = blank_named(scope, name);
    const json_t *value = blank ? NULL : json_object_get(scope->happening->data, name);
    const Field *field = type_field(scope->happening->type->data, name);
    bool may_be_person = field && (field->kind == KIND_PERSON || field->kind == KIND_CUSTOM);
    PersonId one = may_be_person ? person_named(world, value) : NOBODY;
    const People *many = blank ? blank->people : NULL;
    if (one && one == scope->happening->subject && scope->subjects)
        many = scope->subjects;
    else if (one && happening_involves(world, scope->happening, one))
        vec_push(&people, one);
    if (many)
        EACH (const PersonId, person, *many)
            vec_push(&people, *person);
    for (size_t i = 0; i < json_array_size(value); i++) {
        PersonId listed = person_named(world, json_array_get(value, i));
        if (listed && !people_have(&people, listed))
            vec_push(&people, listed);
    }
    return people;
}

static bool take(Stretch *text, const char *words)
{
    size_t size = strlen(words);
    bool found = (size_t)(text->end - text->at) >= size && memcmp(text->at, words, size) == 0;
    text->at += found ? size : 0;
    return found;
}

/* `rest` is what follows the blank, of which it takes whatever must agree with it. */
static void fill_gap(Prose *prose, const Scope *scope, const char *name, Stretch *rest)
{
    People people = people_in(prose->tale->world, scope, name);
    const Blank *blank = blank_named(scope, name);
    const json_t *value = json_object_get(scope->happening->data, name);
    const Field *field = type_field(scope->happening->type->data, name);
    if (people.count == 1 && take(rest, "'s")) {
        prose_owner(prose, people.at[0]);
    } else if (people.count) {
        prose_people(prose, &people);
        if (prose->subject && people.count > 1 && take(rest, " was "))
            prose_add(prose, " were ");
    } else if (blank) {
        prose_add(prose, blank->text);
    } else if (!json_is_array(value)) {
        add_scalar(prose, field, value);
    } else {
        for (size_t i = 0, count = json_array_size(value); i < count; i++) {
            prose_add(prose, i == 0 ? "" : i + 1 < count ? ", " : " and ");
            add_scalar(prose, field ? field->item : NULL, json_array_get(value, i));
        }
    }
    vec_free(&people);
}

uint32_t variant_for(const Tale *tale, HappeningRef happening, uint64_t salt, uint32_t count)
{
    uint64_t told =
        luck_mix(identity(tale->world, happening->subject)->luck, (uint64_t)happening->t);
    Stream stream = keyed_stream(tale->world, told, salt);
    return tale->options.vary ? draw_index(&stream, count) : 0;
}

bool prose_fill(Prose *prose, const char *variants, const Scope *scope)
{
    VEC(Stretch) fullest = {0};
    int most = 0;
    for (const char *at = variants, *end = NULL; !end || *end; at = end + 1) {
        end = at + strcspn(at, "|");
        int filled = gaps_filled((Stretch){at, end}, scope);
        if (filled > most) {
            most = filled;
            fullest.count = 0;
        }
        if (filled == most)
            vec_push(&fullest, (Stretch){at, end});
    }
    if (!fullest.count)
        return false;
    uint64_t salt = text_hash(variants, strlen(variants));
    Stretch rest = fullest.at[variant_for(prose->tale, scope->happening, salt, fullest.count)];
    vec_free(&fullest);
    for (Gap gap; find_gap(rest, &gap);) {
        put_bytes(&prose->text, rest.at, (size_t)(gap.place.at - rest.at));
        rest.at = gap.place.end;
        fill_gap(prose, scope, gap.name, &rest);
    }
    put_bytes(&prose->text, rest.at, (size_t)(rest.end - rest.at));
    return true;
}

void prose_sentence(Prose *prose, const char *variants, const Scope *scope)
{
    prose_begin(prose);
    prose_fill(prose, variants, scope);
    prose_end(prose);
}

void prose_doing(Prose *prose, const People *doers, const char *variants, const Scope *scope)
{
    Writer whole = {0};
    for (const char *at = variants, *end = NULL; !end || *end; at = end + 1) {
        end = at + strcspn(at, "|");
        put_format(&whole, "%s{doers} %.*s", whole.size ? "|" : "", (int)(end - at), at);
    }
    VEC(Blank) blanks = {0};
    vec_push(&blanks, (Blank){"doers", .people = doers});
    for (const Blank *blank = scope->blanks; blank && blank->name; blank++)
        vec_push(&blanks, *blank);
    vec_add(&blanks);
    if (!prose_fill(prose, writer_text(&whole), &(Scope){scope->happening, NULL, blanks.at})) {
        prose_people(prose, doers);
        put_format(&prose->text, " %.*s", (int)strcspn(variants, "|"), variants);
    }
    vec_free(&blanks);
    writer_free(&whole);
}
