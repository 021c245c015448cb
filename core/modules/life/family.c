/* Reading the family tree, those who have left included. */
#include "core/base/sort.h"
#include "core/modules/life/cradle.h"
#include <stdlib.h>

static int by_number(const void *a, const void *b)
{
    PersonId first = *(const PersonId *)a, second = *(const PersonId *)b;
    return (first > second) - (first < second);
}

static People in_joining_order(People people)
{
    if (people.count)
        stable_sort(people.at, people.count, sizeof *people.at, by_number);
    return people;
}

typedef struct {
    const World *world;
    uint64_t salt;
} Lottery;

static int by_lot(const void *a, const void *b, void *context)
{
    const Lottery *lottery = context;
    PersonId first = *(const PersonId *)a, second = *(const PersonId *)b;
    return first == second ? 0 : lot_before(lottery->world, lottery->salt, first, second) ? -1 : 1;
}

void sort_by_lot(const World *world, People *people, uint64_t salt)
{
    if (people->count > 1)
        stable_sort_with(people->at, people->count, sizeof *people->at, by_lot,
                         &(Lottery){world, salt});
}

void family_tree_rebuild(const World *world)
{
    Cradle *cradle = cradle_of(world);
    cradle->tree.count = 0;
    EACH (const Parentage, parentage, cradle->parents)
        EACH (const PersonId, parent, parentage->parents)
            tree_link(&cradle->tree, parentage->child, *parent);
}

People children_of(const World *world, PersonId parent)
{
    People children = {0};
    EACH_CHILD(child, tree_of(world), parent)
    vec_push(&children, child);
    world_spend(world, children.count / 16);
    return in_joining_order(children);
}

static People parents_of(const World *world, PersonId child)
{
    TreeNode node = tree_node(tree_of(world), child);
    People parents = {0};
    for (int side = 0; side < 2 && node.parents[side]; side++)
        vec_push(&parents, node.parents[side]);
    return parents;
}

static void put_and_free(Writer *out, People people)
{
    put_array(out);
    EACH (const PersonId, person, people)
        put_person(out, *person);
    put_array_end(out);
    vec_free(&people);
}

bool life_is_parent(const World *world, PersonId parent, PersonId child)
{
    return tree_is_parent(tree_of(world), parent, child);
}

void put_parents(const World *world, PersonId child, Writer *out)
{
    put_and_free(out, parents_of(world, child));
}

void put_children(const World *world, PersonId parent, Writer *out)
{
    put_and_free(out, children_of(world, parent));
}

/* The view */

enum { RELATIVE_LIMIT = 10000 };

static void put_relative(const World *world, PersonId person, Writer *out)
{
    const Departed *departed = find_by_person(&cradle_of(world)->departed, person);
    put_person(put_key(out, "id"), person);
    put_sym(put_key(out, "name"), identity(world, person)->name);
    put_bool(put_key(out, "gone"), departed != NULL);
    put_parents(world, person, put_key(out, "parents"));
    if (!departed) {
        if (person_at(world, person)->has_born)
            put_fixed(put_key(out, "born"), person_at(world, person)->born);
        put_real(put_key(out, "age"), life_age(world, person));
        put_sym(put_key(out, "stage"), life_stage(world, person));
        return;
    }
    if (departed->has_born) {
        put_fixed(put_key(out, "born"), departed->born);
        put_real(put_key(out, "age"), years_between(world, departed->born, departed->left));
    }
    put_fixed(put_key(out, "left"), departed->left);
    put_sym(put_key(out, "why"), departed->why);
}

/* People, each once, in the order added. */
typedef struct {
    People list;
    Index has;
} PersonSet;

static void set_add(PersonSet *set, PersonId person)
{
    if (!person || index_get(&set->has, person))
        return;
    index_put(&set->has, person, 1);
    vec_push(&set->list, person);
}

static void set_add_and_free(PersonSet *set, People people)
{
    EACH (const PersonId, person, people)
        set_add(set, *person);
    vec_free(&people);
}

static void set_free(PersonSet *set)
{
    vec_free(&set->list);
    index_free(&set->has);
}

typedef struct {
    PersonId person;
    int32_t generation;
} Relative;
typedef VEC(Relative) Relatives;

/* Ancestors or descendants, nearest first. It stops soon after passing RELATIVE_LIMIT. */
static Relatives line_of(const World *world, PersonId person,
                         People (*step)(const World *, PersonId), int32_t generations)
{
    Relatives found = {0};
    PersonSet line = {0};
    set_add(&line, person);
    uint32_t begin = 0, end = 1;
    for (int32_t generation = 1;
         generation <= generations && begin < end && found.count <= RELATIVE_LIMIT; generation++) {
        for (; begin < end; begin++)
            set_add_and_free(&line, step(world, line.list.at[begin]));
        for (; end < line.list.count; end++)
            vec_push(&found, (Relative){line.list.at[end], generation});
    }
    world_spend(world, found.count / 8);
    set_free(&line);
    return found;
}

static void put_line(const World *world, const Relatives *line, Writer *out)
{
    put_array(out);
    EACH (const Relative, relative, *line) {
        put_object(out);
        put_relative(world, relative->person, out);
        put_int(put_key(out, "generation"), relative->generation);
        put_object_end(out);
    }
    put_array_end(out);
}

/* Those that they remember, any that a departure parted them from, and any that they had a child
 * with. */
static People partners_of(const World *world, PersonId person)
{
    PersonSet partners = {0};
    if (person_lives(world, person))
        EACH (const PersonId, partner, life_of(world, person)->partners)
            set_add(&partners, *partner);
    world_spend(world, cradle_of(world)->departed.count / 256);
    EACH (const Departed, departed, cradle_of(world)->departed) {
        if (departed->partner == person)
            set_add(&partners, departed->person);
        if (departed->person == person)
            set_add(&partners, departed->partner);
    }
    EACH_CHILD(child, tree_of(world), person)
    {
        TreeNode node = tree_node(tree_of(world), child);
        set_add(&partners, node.parents[node.parents[0] == person]);
    }
    index_free(&partners.has);
    return in_joining_order(partners.list);
}

static void put_partners(const World *world, PersonId person, const People *partners, Writer *out)
{
    PersonId current = partner_of(world, person);
    put_array(out);
    EACH (const PersonId, partner, *partners) {
        put_object(out);
        put_relative(world, *partner, out);
        put_bool(put_key(out, "current"), *partner == current);
        put_object_end(out);
    }
    put_array_end(out);
}

People siblings_of(const World *world, PersonId person)
{
    PersonSet brood = {0};
    index_put(&brood.has, person, 1);
    TreeNode node = tree_node(tree_of(world), person);
    for (int side = 0; side < 2; side++)
        set_add_and_free(&brood, children_of(world, node.parents[side]));
    index_free(&brood.has);
    return brood.list;
}

static void put_siblings(const World *world, const People *siblings, Writer *out)
{
    put_array(out);
    EACH (const PersonId, sibling, *siblings) {
        put_object(out);
        put_relative(world, *sibling, out);
        put_object_end(out);
    }
    put_array_end(out);
}

typedef struct {
    PersonId id;
    int32_t generations;
} FamilyArgs;

static const Field family_fields[] = {
    {FIELD("id", FamilyArgs, id, KIND_PERSON), .flags = REQUIRED | GONE_TOO,
     .doc = "Whose family. They may have left."},
    {FIELD("generations", FamilyArgs, generations, KIND_INT), .initial = "1000", .min = 1,
     .max = 1e6, .doc = "How far to go, up and down."},
};
static const Type family_type = {TYPE(FamilyArgs, family_fields)};

typedef struct {
    Relatives ancestors, descendants;
    People siblings, partners;
} Family;

static void put_family(const World *world, PersonId person, const Family *family, Writer *out)
{
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_relative(world, person, out);
    put_line(world, &family->ancestors, put_key(out, "ancestors"));
    put_siblings(world, &family->siblings, put_key(out, "siblings"));
    put_partners(world, person, &family->partners, put_key(out, "partners"));
    put_line(world, &family->descendants, put_key(out, "descendants"));
    put_object_end(out);
}

static bool render_family(const World *world, const void *params, const json_t *events, Writer *out,
                          Errors *errors)
{
    (void)events;
    const FamilyArgs *args = params;
    Family family = {line_of(world, args->id, parents_of, args->generations),
                     line_of(world, args->id, children_of, args->generations),
                     siblings_of(world, args->id), partners_of(world, args->id)};
    bool fits = family.ancestors.count + family.descendants.count + family.siblings.count +
                    family.partners.count <=
                RELATIVE_LIMIT;
    if (fits)
        put_family(world, args->id, &family, out);
    vec_free(&family.ancestors);
    vec_free(&family.descendants);
    vec_free(&family.siblings);
    vec_free(&family.partners);
    return fits ||
           refuse(errors, PATH_KEY(NULL, "generations"),
                  "the family has more than %d relatives; ask for fewer generations, or walk "
                  "it with the looks cradle.parents and cradle.children",
                  RELATIVE_LIMIT);
}

static const Outline family_shape = {
    "{'t': 'number', '...': {'#': 'Relative', 'id': 'string', 'name': 'string', 'gone':"
    " 'boolean', 'parents': ['string'], 'born?': 'number', 'age?': 'number', 'stage?':"
    " 'string|null', 'left?': 'number', 'why?': 'string|null'}, 'ancestors': [{'...':"
    " 'Relative', 'generation': 'integer'}], 'siblings': ['Relative'], 'partners': [{'...':"
    " 'Relative', 'current': 'boolean'}], 'descendants': [{'...': 'Relative', 'generation':"
    " 'integer'}]}",
};

const View life_views[] = {
    {.path = "people/{id}/family",
     .doc =
         "Someone's ancestors, siblings, partners and descendants, those who have left included.",
     .params = &family_type,
     .render = render_family,
     .shape = &family_shape,
     .access = {TO_VIEWERS}},
    {0},
};
