/* Writing and hashing the state:
 *
 *     {"now", "roster": [everyone who ever lived], <the bare modules' state>,
 *      "people": {<id>: <the bare modules' state for them>},
 *      "mod": {<module>: {<field>: …, <per-person field>: {<id>: …}}}}
 */
#include "core/kernel/internal.h"
#include <string.h>

static const Field identity_fields[] = {
    {FIELD("id", Identity, key, KIND_ID)},
    {FIELD("name", Identity, name, KIND_TEXT)},
    {FIELD("luck", Identity, luck, KIND_HEX)},
    {FIELD("gone", Identity, gone, KIND_BOOL), .flags = SPARSE},
    {FIELD("short", Identity, short_name, KIND_TEXT), .flags = SPARSE},
};
const Type identity_type = {TYPE(Identity, identity_fields), .tuple = true};

static void put_bare_members(const World *world, PersonId person, Writer *out)
{
    put_sym(put_key(out, "name"), identity(world, person)->name);
    EACH_MODULE (m)
        if (module_at(m)->bare && module_at(m)->person_state)
            put_members(out, module_at(m)->person_state, person_state(world, person, m));
}

void put_person_row(const World *world, PersonId person, Writer *out)
{
    put_object(out);
    put_person(put_key(out, "id"), person);
    if (person_lives(world, person)) {
        put_bare_members(world, person, out);
    } else {
        put_sym(put_key(out, "name"), identity(world, person)->name);
        put_text(put_key(out, "status"), "gone");
    }
    put_object_end(out);
}

const char *pair_key(PairKey *key, const World *world, PersonId holder, PersonId other)
{
    Sym first = identity(world, holder)->key, second = identity(world, other)->key;
    memcpy(key->text, first->text, first->size);
    key->text[first->size] = '|';
    memcpy(key->text + first->size + 1, second->text, second->size + 1);
    return key->text;
}

static void put_pairs(const World *world, PersonId holder, const Field *field, const Vec *map,
                      Writer *out)
{
    PairKey key;
    for (size_t i = 0; i < map->count; i++) {
        const char *entry = map->at + i * field->type->size;
        put_key(out, pair_key(&key, world, holder, *(const PersonId *)entry));
        put_entry_value(out, field->type, entry);
    }
}

static void put_column(const World *world, int module, const Field *field, Writer *out)
{
    put_object(put_key(out, field->name));
    EACH (const PersonId, person, world->living) {
        const char *own = person_part(world, *person, module);
        if (!own || member_is_empty(field, own))
            continue;
        if (field->flags & PAIRED)
            put_pairs(world, *person, field, (const Vec *)(own + field->offset), out);
        else
            put_member(put_person_key(out, *person), field, own);
    }
    put_object_end(out);
}

static bool has_state(const World *world, int m)
{
    const Module *module = module_at(m);
    if (module->state && !struct_is_empty(module->state, module_state(world, m)))
        return true;
    EACH (const PersonId, person, world->living)
        if (person_part(world, *person, m) &&
            !struct_is_empty(module->person_state, person_part(world, *person, m)))
            return true;
    return false;
}

static void put_module(const World *world, int m, Writer *out)
{
    const Module *module = module_at(m);
    put_object(put_key(out, module->name));
    if (module->state)
        put_members(out, module->state, module_state(world, m));
    for (uint32_t i = 0; module->person_state && i < module->person_state->count; i++)
        put_column(world, m, &module->person_state->fields[i], out);
    put_object_end(out);
}

void world_write_state(const World *world, Writer *out)
{
    EACH_MODULE (m)
        if (module_at(m)->sort_state)
            module_at(m)->sort_state(world);
    out->names = &world->names;
    put_object(out);
    put_fixed(put_key(out, "now"), world->now);
    put_array(put_key(out, "roster"));
    for (PersonId person = 1; person < world->names.roster.count; person++)
        put_struct(out, &identity_type, identity(world, person));
    put_array_end(out);
    EACH_MODULE (m)
        if (module_at(m)->bare && module_at(m)->state)
            put_members(out, module_at(m)->state, module_state(world, m));
    put_object(put_key(out, "people"));
    EACH (const PersonId, person, world->living) {
        put_object(put_person_key(out, *person));
        put_bare_members(world, *person, out);
        put_object_end(out);
    }
    put_object_end(out);
    put_object(put_key(out, "mod"));
    EACH_MODULE (m)
        if (!module_at(m)->bare && has_state(world, m))
            put_module(world, m, out);
    put_object_end(out);
    put_object_end(out);
}

void world_write_snapshot(const World *world, Writer *out)
{
    const SharingText *definitions = &definitions_written(world)->text;
    put_object(out);
    put_int(put_key(out, "snapshot"), SNAPSHOT_FORMAT);
    put_int(put_key(out, "rules"), WORLD_RULES);
    put_hex(put_key(out, "hash"), world_hash(world).whole);
    put_raw(put_key(out, "definitions"), "", 0);
    put_sharing_text(out, definitions);
    world_write_state(world, put_key(out, "state"));
    put_object_end(out);
}

static uint64_t kernel_hash(const World *world, uint64_t hash)
{
    hash = hash_step(hash_step(hash, (uint64_t)world->now), definitions_written(world)->hash);
    EACH (const Identity, who, world->names.roster)
        hash = hash_step(hash, struct_hash(&world->names, &identity_type, who));
    return hash;
}

Hashes world_hash(const World *world)
{
    Hashes hashes = {0};
    EACH_MODULE (m)
        if (module_at(m)->state)
            hashes.parts[m] =
                struct_hash(&world->names, module_at(m)->state, module_state(world, m));
    hashes.parts[MODULE_KERNEL] = kernel_hash(world, hashes.parts[MODULE_KERNEL]);
    EACH (const PersonId, person, world->living) {
        EACH_MODULE (m) {
            const void *part = person_part(world, *person, m);
            uint64_t own = part ? struct_hash(&world->names, module_at(m)->person_state, part) : 0;
            if (own)
                hashes.parts[m] = hash_step(hash_step(hashes.parts[m], *person), own);
        }
    }
    EACH_MODULE (m)
        if (hashes.parts[m])
            hashes.whole = luck_mix(hashes.whole, hashes.parts[m]);
    return hashes;
}
