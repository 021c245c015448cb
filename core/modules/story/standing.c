#include "core/modules/story/standing.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/relations/relations.h"
#include "core/modules/relations/settings.h"

/* Each adds to an object whose keys are made of ids, since two worlds share nothing else. */
typedef void (*List)(const World *world, json_t *entries);

static const char *name_of(const World *world, Sym id)
{
    PersonId person = person_find(world, id);
    const Group *group = person ? NULL : def_find(world, &group_table, id);
    return (person                  ? identity(world, person)->name
            : group && group->label ? group->label
                                    : id)
        ->text;
}

static void add_pair(const World *world, json_t *entries, Sym a, Sym b)
{
    Sym first = sym_compare(a, b) < 0 ? a : b, second = first == a ? b : a;
    json_t *key = json_sprintf("%s %s", first->text, second->text);
    json_object_set_new(entries, json_string_value(key),
                        json_pack("{s[ss] s[ss]}", "who", first->text, second->text, "names",
                                  name_of(world, first), name_of(world, second)));
    json_decref(key);
}

static void list_alive(const World *world, json_t *entries)
{
    EACH (const PersonId, person, world->living) {
        const Identity *who = identity(world, *person);
        json_object_set_new(
            entries, who->key->text,
            json_pack("{s[s] s[s]}", "who", who->key->text, "names", who->name->text));
    }
}

static void list_married(const World *world, json_t *entries)
{
    EACH (const PersonId, person, world->living) {
        PersonId partner = partner_of(world, *person);
        if (partner > *person)
            add_pair(world, entries, identity(world, *person)->key, identity(world, partner)->key);
    }
}

/* Each regards the other at `friendAt` or more. */
static void list_friends(const World *world, json_t *entries)
{
    double least = relations_settings(world)->friend_at;
    EACH (const PersonId, person, world->living)
        EACH (const Relation, relation, *relations_of(world, *person))
            if (relation->other > *person && relation_regard(world, *person, relation) >= least &&
                regard_of(world, relation->other, *person) >= least)
                add_pair(world, entries, identity(world, *person)->key,
                         identity(world, relation->other)->key);
}

static void list_feuding(const World *world, json_t *entries)
{
    EACH (const Feud, feud, exchange_state(world)->feuds)
        if (feud_strength(world, feud) > 0)
            add_pair(world, entries, feud->a, feud->b);
}

json_t *world_standing(const World *world)
{
    static const struct {
        const char *name;
        List list;
    } kinds[] = {{"alive", list_alive},
                 {"married", list_married},
                 {"friends", list_friends},
                 {"feuding", list_feuding}};
    json_t *standing = json_object();
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kinds[i].list(world, json_object_at(standing, kinds[i].name));
    return standing;
}
