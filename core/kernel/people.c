/* People joining and leaving. Those who join together are all named, then all read, then all
 * admitted, and only then settled, so that each definition may name any of the others. */
#include "core/kernel/internal.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    PersonId person;
    Sym why;
} Membership;

static const Field membership_fields[] = {
    {FIELD("id", Membership, person, KIND_PERSON), .doc = "Who."},
    {FIELD("why", Membership, why, KIND_TEXT),
     .doc = "The reason: `left`, `died`, `killed`, or a client's own."},
};
static const Type joined_type = {
    .name = "Joined", .size = sizeof(Membership), .count = 1, .fields = membership_fields};
static const Type gone_type = {TYPE(Membership, membership_fields)};
const EventType joined_event = {"joined", "Someone entered the world.", &joined_type,
                                SEEN_BY_PRESENT};
const EventType gone_event = {
    "gone", "Someone left the world for good.", &gone_type, SEEN_BY_ALL, 0.9, "{id} {why}"};

bool people_fit(size_t count, const Path *at, Errors *errors)
{
    return count <= PEOPLE_LIMIT ||
           refuse(errors, PATH_KEY(at, "people"), "a world holds at most %d people", PEOPLE_LIMIT);
}

PersonId roster_add(World *world, Identity added)
{
    PersonId person = world->names.roster.count;
    vec_push(&world->names.roster, added);
    vec_push(&world->names.lives, !added.gone);
    vec_push(&world->parts, added.gone ? NULL : mem_new(world->kernel->person_size));
    vec_push(&world->rare_parts, NULL);
    if (person)
        index_put(&world->names.people, (uintptr_t)added.key, person);
    return person;
}

void rare_state_make(const World *world, PersonId person)
{
    world->rare_parts.at[person] = mem_new(world->kernel->rare_size);
}

void person_prefetch(const World *world, PersonId person)
{
    if (outgrows_cache(world) && person)
        prefetch_bytes(world->parts.at[person], 0, world->kernel->person_size);
}

void person_parts_free(World *world, PersonId person)
{
    if (!person_has_state(world, person))
        return;
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        void *part = person_part(world, person, m);
        if (part && module->close_person)
            module->close_person(part);
        if (part)
            struct_free(module->person_state, part);
    }
    free(world->parts.at[person]);
    free(world->rare_parts.at[person]);
    world->parts.at[person] = world->rare_parts.at[person] = NULL;
}

void arrivals_open(World *world, Arrivals *arrivals)
{
    *arrivals =
        (Arrivals){.roster_size = world->names.roster.count, .outer = world->kernel->arrivals};
    world->kernel->arrivals = arrivals;
}

bool arrivals_name(World *world, Arrivals *arrivals, Sym id, uint64_t luck, json_t *def,
                   const Path *at, Errors *errors)
{
    PersonId person = person_find(world, id);
    if (person && index_get(&arrivals->positions, person))
        return refuse(errors, PATH_KEY(at, "id"), "person \"%s\" is declared twice", id->text);
    if (person && !person_lives(world, person))
        return refuse(errors, PATH_KEY(at, "id"), "\"%s\" is gone for good", id->text);
    if (!person &&
        world->living.count + world->names.roster.count - arrivals->roster_size >= PEOPLE_LIMIT)
        return refuse(errors, at, "a world holds at most %d people", PEOPLE_LIMIT);
    Newcomer newcomer = {.id = person, .known = person != NOBODY, .at = at, .json = def};
    if (!person) {
        luck = luck ? luck : luck_mix(world->seed, id->hash);
        newcomer.id = roster_add(world, (Identity){.luck = luck, .key = id, .name = id});
    }
    vec_push(&arrivals->list, newcomer);
    index_put(&arrivals->positions, newcomer.id, arrivals->list.count);
    return true;
}

static void read_newcomer(Newcomer *newcomer, json_t *def, bool resolving, Reader *reader)
{
    Share shares[MODULE_COUNT];
    size_t count = 0;
    char *part = newcomer->block = mem_new(reader->world->kernel->person_def_size);
    EACH_MODULE (m) {
        const Type *type = module_at(m)->person_def;
        if (type) {
            shares[count++] = (Share){type, newcomer->parts[m] = part};
            part += aligned(type->size);
        }
    }
    bool resolve = reader->resolve;
    reader->resolve = resolve && resolving;
    read_shared(reader, shares, count, def, newcomer->at);
    reader->resolve = resolve;
}

void arrivals_read(Arrivals *arrivals, Reader *reader)
{
    const JsonText *unparsed = reader->world->kernel->unparsed_people;
    reader->world->kernel->unparsed_people = NULL;
    EACH (Newcomer, newcomer, arrivals->list) {
        if (unparsed) {
            json_t *def = json_parse(unparsed->at, unparsed->size, INT_MAX, reader->errors);
            if (def)
                read_newcomer(newcomer, def, false, reader);
            json_decref(def);
            unparsed++;
        } else {
            /* For an existing person, defaults written into the JSON would look like keys that
             * were given. */
            read_newcomer(newcomer, (json_t *)newcomer->json, !newcomer->known, reader);
        }
    }
}

void arrivals_vet(Arrivals *arrivals, Reader *reader)
{
    EACH_MODULE (m)
        if (module_at(m)->vet && arrivals->list.count)
            module_at(m)->vet(reader, arrivals->list.at, arrivals->list.count);
}

void arrivals_admit(World *world, Arrivals *arrivals)
{
    EACH (const Newcomer, newcomer, arrivals->list) {
        if (!newcomer->known)
            vec_push(&world->living, newcomer->id);
        EACH_MODULE (m)
            if (module_at(m)->admit)
                module_at(m)->admit(world, newcomer);
        if (!newcomer->known)
            emit(world, &joined_event, &(Membership){newcomer->id});
    }
}

void arrivals_settle(World *world, Arrivals *arrivals)
{
    People order = {0};
    EACH (const Newcomer, newcomer, arrivals->list)
        vec_push(&order, newcomer->id);
    people_sort_by_luck(world, order.at, order.count);
    EACH (const PersonId, person, order)
        EACH_MODULE (m)
            if (module_at(m)->settle && person_lives(world, *person))
                module_at(m)->settle(world, newcomer_find(world, *person));
    vec_free(&order);
}

void arrivals_close(World *world, Arrivals *arrivals, bool undo)
{
    EACH (Newcomer, newcomer, arrivals->list) {
        EACH_MODULE (m)
            if (newcomer->parts[m])
                struct_free(module_at(m)->person_def, newcomer->parts[m]);
        free(newcomer->block);
    }
    while (undo && world->names.roster.count > arrivals->roster_size) {
        PersonId last = world->names.roster.count - 1;
        person_parts_free(world, last);
        index_remove(&world->names.people, (uintptr_t)identity(world, last)->key);
        world->names.roster.count = world->names.lives.count = last;
        world->parts.count = world->rare_parts.count = last;
    }
    vec_free(&arrivals->list);
    index_free(&arrivals->positions);
    world->kernel->arrivals = arrivals->outer;
}

const Newcomer *newcomer_find(const World *world, PersonId person)
{
    const Arrivals *arrivals = world->kernel->arrivals;
    uint64_t position = arrivals && person ? index_get(&arrivals->positions, person) : 0;
    return position ? &arrivals->list.at[position - 1] : NULL;
}

/* Reads and checks one person's definition. With `admit`, it also adds them to the world. */
static PersonId arrive_alone(World *world, Sym id, uint64_t luck, json_t *def, const Path *at,
                             bool admit, Errors *errors)
{
    size_t mistakes = errors->total;
    Reader reader = {.world = world, .errors = errors};
    json_t *own = def ? json_copy(def) : json_object();
    json_object_set_new(own, "id", json_string(id->text));
    Arrivals arrivals;
    arrivals_open(world, &arrivals);
    if (person_find(world, id))
        refuse(errors, at, "the id \"%s\" is taken", id->text);
    else if (arrivals_name(world, &arrivals, id, luck, own, at, errors))
        arrivals_read(&arrivals, &reader);
    if (errors->total == mistakes)
        arrivals_vet(&arrivals, &reader);
    PersonId person = errors->total == mistakes ? arrivals.list.at[0].id : NOBODY;
    if (person && admit) {
        arrivals_admit(world, &arrivals);
        arrivals_settle(world, &arrivals);
    }
    arrivals_close(world, &arrivals, !person || !admit);
    reader_free(&reader);
    json_decref(own);
    return person;
}

bool person_check(const World *world, Sym id, json_t *def, const Path *at, Errors *errors)
{
    return arrive_alone((World *)world, id, 0, def, at, false, errors);
}

PersonId person_add(World *world, Sym id, uint64_t luck, json_t *def, Errors *errors)
{
    return arrive_alone(world, id, luck, def, NULL, true, errors);
}

void person_remove(World *world, PersonId person, Sym why)
{
    if (!person_lives(world, person) || kernel_person(world, person)->leaving)
        return;
    kernel_person(world, person)->leaving = true;
    for (int m = MODULE_COUNT - 1; m >= 0; m--)
        if (module_at(m)->leaving)
            module_at(m)->leaving(world, person, why);
    world->names.roster.at[person].gone = true;
    world->names.lives.at[person] = false;
    const PersonId *listed = find_by_person(&world->living, person);
    vec_remove(&world->living, listed - world->living.at);
    vec_push(&world->kernel->departed, person);
    emit(world, &gone_event, &(Membership){person, why});
}

void person_rename(World *world, PersonId person, Sym name)
{
    world->names.roster.at[person].name = name;
}

Sym person_short_name(const World *world, PersonId person)
{
    const Identity *who = identity(world, person);
    if (who->short_name && who->short_name->size)
        return who->short_name;
    const char *name = who->name->text + strspn(who->name->text, " ");
    return symbols_intern(names_of(world)->symbols, name, strcspn(name, " "));
}

People living_by_luck(const World *world)
{
    People order = {0};
    vec_reserve(&order, world->living.count);
    EACH (const PersonId, person, world->living)
        vec_push(&order, *person);
    people_sort_by_luck(world, order.at, order.count);
    return order;
}

void put_sheet(const World *world, PersonId person, Writer *out)
{
    EACH_MODULE (m)
        if (module_at(m)->sheet)
            module_at(m)->sheet(world, person, out);
}
