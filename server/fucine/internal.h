/* What the files of the Fucine importer share. */
#pragma once
#include "core/base/memory.h"
#include "server/fucine/fucine.h"

typedef enum { RECIPES, ELEMENTS, VERBS, DECKS, LEGACIES, ENDINGS, ENTITY_KINDS } EntityKind;

struct Fucine {
    /* By id, in the order first met: {"layers": [{"file", "keys"}]}, and once it is flattened also
     * "keys" and "files", which tells the file that gave each key. */
    json_t *entities[ENTITY_KINDS];
    json_t *spellings; /* A key in lower case -> as it was first written. */
    json_t *pool;      /* Owns the values and texts that are made along the way. */

    json_t *items, *decks;          /* The world's, by id. */
    json_t *mentions;               /* An element's id -> [file, id, key] of its first use. */
    json_t *held;                   /* The player's inventory. */
    json_t *replacers;              /* The ids of the recipes that some `alt` names. */
    json_t *endings, *endings_used; /* By id: their wording; true. */

    Writer report;
    size_t losses, stubs, presentation;
};

/* An object that is being converted: an entity, or something inside one. */
typedef struct {
    Fucine *fucine;
    const char *id;
    const char *file;    /* Where its keys come from, unless `files` says. */
    const json_t *files; /* May be NULL. */
    const char *within;  /* For something inside an entity, the keys that lead to it: "slots." */
    json_t *keys;        /* Those not yet taken. */
} Entity;

/* entity.c */

/* These live as long as the import. */
json_t *pooled(Fucine *fucine, json_t *value);
const char *pooled_text(Fucine *fucine, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *lower_case(Fucine *fucine, const char *text);

Entity entity_open(Fucine *fucine, EntityKind kind, const char *id);
/* An object that stands under `key`. Anything else is reported, and opens as an empty one. */
Entity entity_inside(const Entity *outer, const char *key, const json_t *value);
/* Reports the keys that were not taken. */
void entity_close(Entity *entity);
const char *entity_file(const Entity *entity, const char *key);
void report_entry(Fucine *fucine, const char *file, const char *id, const char *key,
                  const char *why);
void report_loss(const Entity *entity, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A value as short text, for a report. */
const char *excerpt_of(Fucine *fucine, const json_t *value);

/* These read a loose value, and report nothing. */
bool loose_amount(const json_t *value, double *amount);
/* In lower case. NULL unless it is well formed. */
const char *loose_id(Fucine *fucine, const json_t *value);
/* One thing stands for a list of it. Never NULL. */
json_t *loose_list(Fucine *fucine, const json_t *value);

/* These take a key. One that is absent or null gives NULL, 0 or false; so does a value that cannot
 * be used, which is reported. */
json_t *entity_take(Entity *entity, const char *key);
const char *entity_text(Entity *entity, const char *key);
const char *entity_id(Entity *entity, const char *key);
bool entity_flag(Entity *entity, const char *key);
double entity_number(Entity *entity, const char *key, double otherwise, double most);
/* An object from ids to numbers, in the order written, and never NULL. If an entry had to be left
 * out, it sets `lost` where that is given. */
json_t *entity_amounts(Entity *entity, const char *key, bool *lost);

/* Sets a member, unless there is no text, or the value is an empty object or list. */
void set_text(json_t *object, const char *key, const char *text);
void set_unless_empty(json_t *object, const char *key, json_t *value);

/* layers.c */
bool entity_exists(const Fucine *fucine, EntityKind kind, const char *id);
/* NULL if it has no such key. */
const json_t *entity_peek(const Fucine *fucine, EntityKind kind, const char *id, const char *key);
void flatten_entities(Fucine *fucine);

/* files.c */
/* Whether a link has keys that only a recipe has. */
bool defines_recipe(const json_t *link);
/* A file's object, with its keys in lower case. It lives as long as the import. */
json_t *read_content(Fucine *fucine, const char *bytes, size_t size, Errors *errors);
/* ENTITY_KINDS for one that is not carried over. */
EntityKind kind_named(const char *name);

/* cards.c */
void convert_cards(Fucine *fucine);
/* Notes that an element is used, so that it gets a stub if nothing defines it. */
void mention_element(const Entity *entity, const char *key, const char *element);
void mention_each(const Entity *entity, const char *key, json_t *amounts);
/* The id of the item that stands for a verb. */
const char *verb_item(const Entity *entity, const char *key, const char *verb);
void copy_wording(Entity *entity, json_t *into);
void convert_deck(Entity *deck, const char *id);
bool convert_legacy(Fucine *fucine, const char *legacy, Errors *errors);
void add_stubs(Fucine *fucine);

/* recipes.c */
json_t *convert_recipes(Fucine *fucine);

/* links.c */
void find_replacers(Fucine *fucine);
void add_alternatives(Entity *recipe, json_t *steps);
void add_linked(Entity *recipe, json_t *steps);

/* hand.c */
/* Before the layers are flattened. */
bool make_beginnable(Fucine *fucine, const char *recipe, Errors *errors);
/* `rows` are the converted recipes. */
bool deal_for_recipe(Fucine *fucine, const json_t *rows, const char *recipe, Errors *errors);
void report_if_nothing_begins(Fucine *fucine, const json_t *rows);
