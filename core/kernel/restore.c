/* Reading a snapshot, in the layout that snapshot.c describes. No more is parsed at a time than one
 * person's share of one module (see pieces.h). */
#include "core/kernel/internal.h"
#include "core/kernel/pieces.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    World *world;
    Reader reader;
    /* While an object that is keyed by person is read: what it holds, and whom it has named. */
    int module;
    const Field *field;
    bool *seen; /* By PersonId. */
} Restore;

static bool read_piece(Restore *restore, const Field *field, JsonText text, void *base,
                       const Path *at)
{
    json_t *json = piece_parse(text, at, restore->reader.errors);
    bool read = json && read_member(&restore->reader, field, json, base, at);
    json_decref(json);
    return read;
}

static bool read_state(Restore *restore, int module, Pieces *pieces, const Path *at)
{
    const Type *type = module_at(module)->state;
    bool read = true;
    for (uint32_t i = 0; read && type && i < type->count; i++) {
        const Field *field = &type->fields[i];
        JsonText text = pieces_take(pieces, field->name);
        read = !text.at || read_piece(restore, field, text, module_state(restore->world, module),
                                      PATH_KEY(at, field->name));
    }
    return read;
}

static bool read_roster(Restore *restore, JsonText text, const Path *state_at)
{
    World *world = restore->world;
    Errors *errors = restore->reader.errors;
    const Path *at = PATH_KEY(state_at, "roster");
    VEC(Identity) roster = {0};
    const Field *list =
        ITEM(Vec, KIND_LIST, .item = ITEM(Identity, KIND_STRUCT, .type = &identity_type));
    bool read = read_piece(restore, list, text, &roster, at);
    size_t living = 0;
    EACH (const Identity, who, roster)
        living += !who->gone;
    read = read && people_fit(living, state_at, errors);
    for (uint32_t i = 0; read && i < roster.count; i++) {
        const Identity *who = &roster.at[i];
        if (!who->key || !who->name || !is_id(who->key->text, who->key->size) ||
            person_find(world, who->key))
            read = refuse(errors, PATH_INDEX(at, i), "must have an id of its own, and a name");
        else if (roster_add(world, *who) && !who->gone)
            vec_push(&world->living, i + 1);
    }
    vec_free(&roster);
    restore->seen = mem_new(world->names.roster.count * sizeof *restore->seen);
    return read;
}

static bool refuse_repeat(Restore *restore, const Path *at)
{
    return refuse_as(restore->reader.errors, ERROR_SYNTAX, at, "is given twice");
}

static PersonId living_named(Restore *restore, const char *id, size_t size, const Path *at)
{
    PersonId person =
        person_find(restore->world, symbols_intern(restore->world->names.symbols, id, size));
    if (!person_lives(restore->world, person))
        return refuse(restore->reader.errors, at, "is nobody in the world");
    return person;
}

/* The person whom a key names. NOBODY, with an error, if the object has named them before. */
static PersonId claim_key(Restore *restore, const char *key, const Path *at)
{
    PersonId person = living_named(restore, key, strlen(key), at);
    if (person && restore->seen[person])
        return refuse_repeat(restore, at);
    restore->seen[person] = true;
    return person;
}

/* A member of `people`: one person's state in all the bare modules. */
static bool read_row(void *context, const char *key, JsonText text, const Path *at)
{
    Restore *restore = context;
    PersonId person = claim_key(restore, key, at);
    json_t *json = person ? piece_parse(text, at, restore->reader.errors) : NULL;
    if (!json)
        return false;
    Share shares[MODULE_COUNT];
    size_t count = 0;
    EACH_MODULE (m)
        if (module_at(m)->bare && module_at(m)->person_state)
            shares[count++] =
                (Share){module_at(m)->person_state, person_state(restore->world, person, m)};
    json_object_del(json, "name");
    bool read = read_shared(&restore->reader, shares, count, json, at);
    json_decref(json);
    return read;
}

static bool read_people(Restore *restore, JsonText text, const Path *at)
{
    if (!pieces_visit(text, read_row, restore, at, restore->reader.errors))
        return false;
    EACH (const PersonId, person, restore->world->living)
        if (!restore->seen[*person])
            return refuse(restore->reader.errors,
                          PATH_KEY(at, identity(restore->world, *person)->key->text),
                          "is required");
    return true;
}

static char *part_to_fill(const Restore *restore, PersonId person)
{
    return module_at(restore->module)->rare ? rare_state(restore->world, person, restore->module)
                                            : person_state(restore->world, person, restore->module);
}

/* A member of a column: one person's value of one field. */
static bool read_cell(void *context, const char *key, JsonText text, const Path *at)
{
    Restore *restore = context;
    PersonId person = claim_key(restore, key, at);
    return person && read_piece(restore, restore->field, text, part_to_fill(restore, person), at);
}

static Vec *pairs_of(const Restore *restore, PersonId holder)
{
    return (Vec *)(part_to_fill(restore, holder) + restore->field->offset);
}

/* A member of a PAIRED column. It is appended, because inserting in order could take quadratic
 * time; sort_pairs follows. */
static bool read_pair(void *context, const char *key, JsonText text, const Path *at)
{
    Restore *restore = context;
    size_t bar = strcspn(key, "|");
    PersonId holder = living_named(restore, key, bar, at);
    PersonId other = holder ? resolve_person(&restore->reader,
                                             sym(restore->world, key + bar + !!key[bar]), true, at)
                            : NOBODY;
    json_t *json = other ? piece_parse(text, at, restore->reader.errors) : NULL;
    if (!json)
        return false;
    Vec *map = pairs_of(restore, holder);
    PersonId *entry = vec_open(map, restore->field->type->size, map->count);
    *entry = other;
    bool read = read_entry_value(&restore->reader, restore->field->type, json, entry, at);
    json_decref(json);
    return read;
}

/* The key of the first entry that does not come after the one before it, or NOBODY. */
static PersonId first_out_of_order(const Vec *map, size_t size)
{
    for (size_t i = 1; i < map->count; i++) {
        PersonId key = *(const PersonId *)(map->at + i * size);
        if (key <= *(const PersonId *)(map->at + (i - 1) * size))
            return key;
    }
    return NOBODY;
}

static bool sort_pairs(Restore *restore, const Path *at)
{
    const Type *entry = restore->field->type;
    EACH (const PersonId, holder, restore->world->living) {
        Vec *map = pairs_of(restore, *holder);
        if (!first_out_of_order(map, entry->size))
            continue;
        map_sort(entry, map);
        PersonId repeated = first_out_of_order(map, entry->size);
        if (repeated)
            return refuse_repeat(
                restore, PATH_KEY(at, pair_key(&(PairKey){""}, restore->world, *holder, repeated)));
    }
    return true;
}

static bool read_column(Restore *restore, int module, const Field *field, JsonText text,
                        const Path *at)
{
    Errors *errors = restore->reader.errors;
    restore->module = module;
    restore->field = field;
    if (field->flags & PAIRED)
        return pieces_visit(text, read_pair, restore, at, errors) && sort_pairs(restore, at);
    memset(restore->seen, 0, restore->world->names.roster.count * sizeof *restore->seen);
    return pieces_visit(text, read_cell, restore, at, errors);
}

static bool read_module(Restore *restore, int module, JsonText text, const Path *at)
{
    const Type *columns = module_at(module)->person_state;
    Pieces pieces;
    bool read = pieces_open(&pieces, text, at, restore->reader.errors) &&
                read_state(restore, module, &pieces, at);
    for (uint32_t i = 0; read && columns && i < columns->count; i++) {
        const Field *field = &columns->fields[i];
        JsonText column = pieces_take(&pieces, field->name);
        read = !column.at || read_column(restore, module, field, column, PATH_KEY(at, field->name));
    }
    read = read && pieces_refuse_rest(&pieces, at, restore->reader.errors);
    pieces_free(&pieces);
    return read;
}

static bool read_modules(Restore *restore, Pieces *state, const Path *at)
{
    const Path *mod_at = PATH_KEY(at, "mod");
    Pieces mod;
    bool read = pieces_open(&mod, pieces_take(state, "mod"), mod_at, restore->reader.errors);
    for (int m = MODULE_KERNEL + 1; read && m < MODULE_COUNT; m++) {
        const char *name = module_at(m)->name;
        if (module_at(m)->bare) {
            read = read_state(restore, m, state, at);
        } else {
            JsonText text = pieces_take(&mod, name);
            read = !text.at || read_module(restore, m, text, PATH_KEY(mod_at, name));
        }
    }
    read = read && pieces_refuse_rest(&mod, mod_at, restore->reader.errors);
    pieces_free(&mod);
    return read;
}

static bool read_definitions(Restore *restore, JsonText text)
{
    const SharedContent *content = restore->world->kernel->content;
    json_t *json = content && text.at ? content_parse(content, text) : NULL;
    if (!json)
        json = piece_parse(text, PATH_KEY(NULL, "definitions"), restore->reader.errors);
    json_object_del(json, "people");
    bool read =
        json && load_declarations(restore->world, json, LOAD_RESTORE, restore->reader.errors);
    json_decref(json);
    return read;
}

static bool read_now(Restore *restore, JsonText text, const Path *at)
{
    if (!read_piece(restore, ITEM(Fixed, KIND_FIXED), text, &restore->world->now, at))
        return false;
    restore->reader.now = restore->world->now;
    return restore->world->now >= 0 || refuse(restore->reader.errors, at, "must not be negative");
}

/* The kernel's state comes first: definitions name people, and settings depend on `tuned`. */
static bool read_world(Restore *restore, JsonText definitions, JsonText text)
{
    const Path *at = PATH_KEY(NULL, "state");
    Errors *errors = restore->reader.errors;
    Pieces state = {0};
    bool read = people_fit(json_text_shape(text, "people").items, at, errors) &&
                pieces_open(&state, text, at, errors) &&
                read_now(restore, pieces_take(&state, "now"), PATH_KEY(at, "now")) &&
                read_roster(restore, pieces_take(&state, "roster"), at) &&
                read_state(restore, MODULE_KERNEL, &state, at) &&
                validate_tuned(&restore->reader, PATH_KEY(at, "tuned")) &&
                read_definitions(restore, definitions) &&
                read_people(restore, pieces_take(&state, "people"), PATH_KEY(at, "people")) &&
                read_modules(restore, &state, at) && pieces_refuse_rest(&state, at, errors);
    pieces_free(&state);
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

static bool read_heading(Restore *restore, Pieces *file, Heading *heading)
{
    Errors *errors = restore->reader.errors;
    for (const Field *field = heading_fields; field < heading_fields + COUNT_OF(heading_fields);
         field++) {
        const Path *at = PATH_KEY(NULL, field->name);
        if (!read_piece(restore, field, pieces_take(file, field->name), heading, at))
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

/* Other top-level members are for the host, or for a later release. */
static bool read_file(Restore *restore, JsonText text, Heading *heading)
{
    Errors *errors = restore->reader.errors;
    Pieces file = {0};
    bool read =
        pieces_check_bytes(text, errors) && pieces_open(&file, text, NULL, errors) &&
        read_heading(restore, &file, heading) &&
        read_world(restore, pieces_take(&file, "definitions"), pieces_take(&file, "state")) &&
        pieces_skip_rest(&file, NULL, errors);
    pieces_free(&file);
    return read;
}

World *world_restore(const char *snapshot, size_t size, Sink sink, Errors *errors)
{
    return world_restore_sharing((JsonText){snapshot, size}, NULL, sink, errors);
}

World *world_restore_sharing(JsonText snapshot, const SharedContent *content, Sink sink,
                             Errors *errors)
{
    World *world = world_new(content, sink);
    Restore restore = {world, {world, errors, .stored = true, .state = true}};
    Heading heading = {0};
    bool read = read_file(&restore, json_text_of(snapshot.at, snapshot.size), &heading);
    /* Other rules may hash the same state differently. */
    if (read && heading.rules == WORLD_RULES && world_hash(world).whole != heading.hash)
        read = refuse(errors, PATH_KEY(NULL, "hash"),
                      "does not match the state: the file was damaged or edited");
    restore.reader.rules = heading.rules;
    read = read && validate_and_rebuild(world, &restore.reader);
    EACH_MODULE (m)
        if (read && heading.rules < WORLD_RULES && module_at(m)->upgrade)
            module_at(m)->upgrade(world, heading.rules);
    free(restore.seen);
    reader_free(&restore.reader);
    if (!read) {
        world_free(world);
        return NULL;
    }
    return world;
}
