/* Changes to who a person is, and their opening state. */
#include "core/modules/town/people/internal.h"
#include <string.h>

Value var_of(const World *world, PersonId person, Sym name)
{
    const Person *self = person_at(world, person);
    if (name == town_of(world)->caches.words.money)
        return value_number(real(self->money));
    return value_map_get(&self->vars, name);
}

void var_set(World *world, PersonId person, Sym name, Value value)
{
    Person *self = person_at(world, person);
    if (name == town_of(world)->caches.words.money) {
        self->money = fixed(as_number(value));
        return;
    }
    value_map_set(&self->vars, name, value_stored(value));
}

void person_tag(World *world, PersonId person, Sym tag)
{
    if (!person_tagged(world, person, tag))
        vec_push(&person_at(world, person)->tags, tag);
}

void person_untag(World *world, PersonId person, Sym tag)
{
    Syms *tags = &person_at(world, person)->tags;
    for (uint32_t i = tags->count; i--;)
        if (tags->at[i] == tag)
            vec_remove(tags, i);
}

const Hook home_hook = {"home"};

void person_set_home(World *world, PersonId person, const Place *home)
{
    Person *self = person_at(world, person);
    residents_add(world, self->home, -1);
    residents_add(world, home, 1);
    self->home = home;
    hook_run(world, &home_hook, &person);
}

/* Replaces a member of the person with a copy of `value`, or empties it if that is NULL. */
static void replace(Person *person, const Field *field, const void *value)
{
    union {
        Job job;
        Routine routine;
    } copy = {0};
    void *member = (char *)person + field->offset;
    if (value)
        field_copy(field, &copy, value);
    field_free(field, member);
    memcpy(member, &copy, field->size);
}

void person_set_job(World *world, PersonId person, const Job *job)
{
    replace(person_at(world, person), type_field(&lasting_type, "job"), job);
    person_forget(world, person);
    person_reconsider(world, person);
}

void person_set_routine(World *world, PersonId person, const Routine *routine)
{
    replace(person_at(world, person), type_field(&lasting_type, "routine"), routine);
    person_forget(world, person);
    person_reconsider(world, person);
}

/* Copies the members of lasting_type that the definition gives. person_def_type starts with the
 * same fields, in the same order. */
static void take_lasting(World *world, const Newcomer *newcomer)
{
    const char *def = newcomer->parts[MODULE_TOWN];
    Person *person = person_at(world, newcomer->id);
    residents_add(world, person->home, -1);
    for (uint32_t i = 0; i < lasting_type.count; i++) {
        const Field *to = &lasting_type.fields[i], *from = &person_def_type.fields[i];
        if (!newcomer_gives(newcomer, to->name))
            continue;
        field_free(to, (char *)person + to->offset);
        field_copy(to, (char *)person + to->offset, def + from->offset);
        if (to->given)
            ((bool *)person)[to->given - 1] = ((const bool *)def)[from->given - 1];
    }
    residents_add(world, person->home, 1);
}

static void take_opening(World *world, PersonId id, PersonDef *def)
{
    Person *person = person_at(world, id);
    needs_complete(world, id);
    EACH (const OpeningNeed, opening, def->needs)
        person->needs.at[opening->need->def.index].level = opening->level;
    EACH (const Amount, skill, def->skills)
        skill_open(world, id, skill->name, real(skill->amount));
    person->variables = def->vars;
    person->inv = def->inv;
    def->vars = (Variables){0};
    def->inv = (Inventory){0};
    presence_move(world, id, def->place ? def->place : def->home);
}

void person_admit(World *world, const Newcomer *newcomer)
{
    take_lasting(world, newcomer);
    if (!newcomer->known)
        take_opening(world, newcomer->id, newcomer->parts[MODULE_TOWN]);
    person_forget(world, newcomer->id);
}
