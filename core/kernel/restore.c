/* Reading a snapshot. It is parsed a piece at a time, one person's share of one module at most,
 * because a tree of the whole would take ten times the room of its text. */
#include "core/kernel/internal.h"
#include <stdlib.h>
#include <string.h>

/* Users' own values lie a few levels down. */
enum { PIECE_DEPTH = 2 * JSON_DEPTH_LIMIT };

typedef struct {
    JsonText key, value;
} Piece;
typedef VEC(Piece) Pieces;

typedef struct {
    World *world;
    Reader reader;
} Restore;

static Pieces pieces_of(JsonText object)
{
    Pieces pieces = {0};
    for (Piece piece; json_text_next(&object, &piece.key, &piece.value);)
        vec_push(&pieces, piece);
    return pieces;
}

static JsonText piece_named(const Pieces *pieces, const char *name)
{
    EACH (const Piece, piece, *pieces)
        if (json_text_is(piece->key, name))
            return piece->value;
    return (JsonText){0};
}

static json_t *parse(Restore *restore, JsonText text, const Path *at)
{
    if (!text.at)
        refuse(restore->reader.errors, at, "is required");
    return text.at ? json_parse(text.at, text.size, PIECE_DEPTH, restore->reader.errors) : NULL;
}

static bool read_piece(Restore *restore, const Field *field, JsonText text, void *base,
                       const Path *at)
{
    json_t *json = parse(restore, text, at);
    bool read = json && read_member(&restore->reader, field, json, base, at);
    json_decref(json);
    return read;
}

static bool read_state(Restore *restore, int module, const Pieces *pieces, const Path *at)
{
    const Type *type = module_at(module)->state;
    bool read = true;
    for (uint32_t i = 0; read && type && i < type->count; i++) {
        const Field *field = &type->fields[i];
        JsonText text = piece_named(pieces, field->name);
        read = !text.at || read_piece(restore, field, text, module_state(restore->world, module),
                                      PATH_KEY(at, field->name));
    }
    return read;
}

static bool read_roster(Restore *restore, JsonText text, const Path *at)
{
    World *world = restore->world;
    VEC(Identity) roster = {0};
    const Field *list =
        ITEM(Vec, KIND_LIST, .item = ITEM(Identity, KIND_STRUCT, .type = &identity_type));
    bool read = read_piece(restore, list, text, &roster, at);
    for (uint32_t i = 0; read && i < roster.count; i++) {
        const Identity *who = &roster.at[i];
        if (!who->key || !who->name || !is_id(who->key->text, who->key->size) ||
            person_find(world, who->key))
            read = refuse(restore->reader.errors, PATH_INDEX(at, i),
                          "must have an id of its own, and a name");
        else if (roster_add(world, *who) && !who->gone)
            vec_push(&world->living, i + 1);
    }
    vec_free(&roster);
    return read;
}

static PersonId living_named(Restore *restore, const char *id, size_t size, const Path *at)
{
    PersonId person =
        person_find(restore->world, symbols_intern(restore->world->names.symbols, id, size));
    if (!person_lives(restore->world, person))
        return refuse(restore->reader.errors, at, "is nobody in the world");
    return person;
}

/* Each reads one member of an object that is keyed by person. */
typedef bool (*ReadShare)(Restore *restore, int module, const Field *field, const char *key,
                          json_t *json, const Path *at);

static bool read_row(Restore *restore, int module, const Field *field, const char *key,
                     json_t *json, const Path *at)
{
    (void)module, (void)field;
    PersonId person = living_named(restore, key, strlen(key), at);
    if (!person)
        return false;
    Share shares[MODULE_COUNT];
    size_t count = 0;
    EACH_MODULE (m)
        if (module_at(m)->bare && module_at(m)->person_state)
            shares[count++] =
                (Share){module_at(m)->person_state, person_state(restore->world, person, m)};
    json_object_del(json, "name");
    return read_shared(&restore->reader, shares, count, json, at);
}

static bool read_cell(Restore *restore, int module, const Field *field, const char *key,
                      json_t *json, const Path *at)
{
    PersonId person = living_named(restore, key, strlen(key), at);
    return person && read_member(&restore->reader, field, json,
                                 person_state(restore->world, person, module), at);
}

static bool read_pair(Restore *restore, int module, const Field *field, const char *key,
                      json_t *json, const Path *at)
{
    size_t bar = strcspn(key, "|");
    PersonId holder = living_named(restore, key, bar, at);
    PersonId other = holder ? resolve_person(&restore->reader,
                                             sym(restore->world, key + bar + !!key[bar]), true, at)
                            : NOBODY;
    if (!other)
        return false;
    char *map = (char *)person_state(restore->world, holder, module) + field->offset;
    return read_entry_value(&restore->reader, field->type, json,
                            map_put_person(map, field->type->size, other), at);
}

static bool read_by_person(Restore *restore, ReadShare read_share, int module, const Field *field,
                           JsonText object, const Path *at)
{
    bool read = true;
    for (Piece piece; read && json_text_next(&object, &piece.key, &piece.value);) {
        json_t *key = parse(restore, piece.key, at), *json = parse(restore, piece.value, at);
        const char *name = json_is_string(key) ? json_string_value(key) : "";
        read = json && read_share(restore, module, field, name, json, PATH_KEY(at, name));
        json_decref(key);
        json_decref(json);
    }
    return read;
}

static bool read_module(Restore *restore, int module, JsonText text, const Path *at)
{
    const Type *columns = module_at(module)->person_state;
    Pieces pieces = pieces_of(text);
    bool read = read_state(restore, module, &pieces, at);
    for (uint32_t i = 0; read && columns && i < columns->count; i++) {
        const Field *field = &columns->fields[i];
        read = read_by_person(restore, field->flags & PAIRED ? read_pair : read_cell, module, field,
                              piece_named(&pieces, field->name), PATH_KEY(at, field->name));
    }
    vec_free(&pieces);
    return read;
}

static bool read_modules(Restore *restore, const Pieces *state, const Path *at)
{
    const Path *mod_at = PATH_KEY(at, "mod");
    Pieces mod = pieces_of(piece_named(state, "mod"));
    bool read = read_by_person(restore, read_row, 0, NULL, piece_named(state, "people"),
                               PATH_KEY(at, "people"));
    for (int m = MODULE_KERNEL + 1; read && m < MODULE_COUNT; m++) {
        const char *name = module_at(m)->name;
        read = module_at(m)->bare
                   ? read_state(restore, m, state, at)
                   : read_module(restore, m, piece_named(&mod, name), PATH_KEY(mod_at, name));
    }
    vec_free(&mod);
    return read;
}

static bool read_definitions(Restore *restore, JsonText text)
{
    json_t *json = parse(restore, text, PATH_KEY(NULL, "definitions"));
    json_object_del(json, "people");
    bool read =
        json && load_declarations(restore->world, json, LOAD_RESTORE, restore->reader.errors);
    json_decref(json);
    return read;
}

/* The kernel's state comes first: definitions name people, and settings depend on `tuned`. */
static bool read_world(Restore *restore, const Pieces *file)
{
    const Path *at = PATH_KEY(NULL, "state");
    Pieces state = pieces_of(piece_named(file, "state"));
    size_t people = json_text_shape(piece_named(file, "state"), "people").items;
    bool read = people_fit(people, at, restore->reader.errors) &&
                read_piece(restore, ITEM(Fixed, KIND_FIXED), piece_named(&state, "now"),
                           &restore->world->now, PATH_KEY(at, "now")) &&
                read_roster(restore, piece_named(&state, "roster"), PATH_KEY(at, "roster")) &&
                read_state(restore, MODULE_KERNEL, &state, at) &&
                read_definitions(restore, piece_named(file, "definitions")) &&
                read_modules(restore, &state, at);
    vec_free(&state);
    return read;
}

typedef struct {
    int32_t format, rules;
    uint64_t hash;
} Heading;

static const Field heading_fields[] = {
    {FIELD("snapshot", Heading, format, KIND_INT)},
    {FIELD("rules", Heading, rules, KIND_INT)},
    {FIELD("hash", Heading, hash, KIND_HEX)},
};

static bool read_heading(Restore *restore, const Pieces *file, Heading *heading)
{
    Errors *errors = restore->reader.errors;
    for (const Field *field = heading_fields; field < heading_fields + COUNT_OF(heading_fields);
         field++) {
        const Path *at = PATH_KEY(NULL, field->name);
        if (!read_piece(restore, field, piece_named(file, field->name), heading, at))
            return false;
        if (heading->format > SNAPSHOT_FORMAT)
            return refuse_as(errors, ERROR_TOO_NEW, at, "format %d is newer than this kith's %d",
                             heading->format, SNAPSHOT_FORMAT);
        if (heading->rules > WORLD_RULES)
            return refuse_as(errors, ERROR_TOO_NEW, at, "rules %d are newer than this kith's %d",
                             heading->rules, WORLD_RULES);
    }
    return true;
}

static bool validate_state(Reader *reader)
{
    size_t before = reader->errors->total;
    for (int m = 0; m < MODULE_COUNT && reader->errors->total == before; m++)
        if (module_at(m)->validate_state)
            module_at(m)->validate_state(reader);
    return reader->errors->total == before;
}

World *world_restore(const char *snapshot, size_t size, Sink sink, Errors *errors)
{
    World *world = world_new(sink);
    Restore restore = {world, {world, errors, .stored = true, .state = true}};
    Pieces file = pieces_of(json_text_of(snapshot, size));
    Heading heading = {0};
    bool read = read_heading(&restore, &file, &heading) && read_world(&restore, &file);
    /* Modules trust their state, so it is vouched for before any of them looks at it. */
    if (read && heading.rules == WORLD_RULES && world_hash(world).whole != heading.hash)
        read = refuse(errors, PATH_KEY(NULL, "hash"),
                      "does not match the state: the file was damaged or edited");
    read = read && validate_state(&restore.reader);
    vec_free(&file);
    reader_free(&restore.reader);
    if (!read) {
        world_free(world);
        return NULL;
    }
    rebuild_modules(world);
    return world;
}
