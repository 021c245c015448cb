/* Reading the family tree, those who have left included. */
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
        qsort(people.at, people.count, sizeof *people.at, by_number);
    return people;
}

People children_of(const World *world, PersonId parent)
{
    People children = {0};
    EACH_CHILD(child, tree_of(world), parent)
    vec_push(&children, child);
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

void put_parents(const World *world, PersonId child, Writer *out)
{
    put_and_free(out, parents_of(world, child));
}

void put_children(const World *world, PersonId parent, Writer *out)
{
    put_and_free(out, children_of(world, parent));
}

/* The view */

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
} Circle;

static void circle_add(Circle *circle, PersonId person)
{
    if (!person || index_get(&circle->has, person))
        return;
    index_put(&circle->has, person, 1);
    vec_push(&circle->list, person);
}

static void circle_add_and_free(Circle *circle, People people)
{
    EACH (const PersonId, person, people)
        circle_add(circle, *person);
    vec_free(&people);
}

static void circle_free(Circle *circle)
{
    vec_free(&circle->list);
    index_free(&circle->has);
}

/* Nearest first, a generation at a time. */
static void put_line(const World *world, PersonId person, People (*step)(const World *, PersonId),
                     int32_t generations, Writer *out)
{
    Circle line = {0};
    circle_add(&line, person);
    put_array(out);
    uint32_t begin = 0, end = 1;
    for (int32_t generation = 1; generation <= generations && begin < end; generation++) {
        for (; begin < end; begin++)
            circle_add_and_free(&line, step(world, line.list.at[begin]));
        for (; end < line.list.count; end++) {
            put_object(out);
            put_relative(world, line.list.at[end], out);
            put_int(put_key(out, "generation"), generation);
            put_object_end(out);
        }
    }
    put_array_end(out);
    circle_free(&line);
}

/* The present one; any that a departure parted them from; and any that they had a child with. */
static void put_partners(const World *world, PersonId person, Writer *out)
{
    Circle partners = {0};
    PersonId current = partner_of(world, person);
    circle_add(&partners, current);
    EACH (const Departed, departed, cradle_of(world)->departed) {
        if (departed->partner == person)
            circle_add(&partners, departed->person);
        if (departed->person == person)
            circle_add(&partners, departed->partner);
    }
    EACH_CHILD(child, tree_of(world), person)
    {
        TreeNode node = tree_node(tree_of(world), child);
        circle_add(&partners, node.parents[node.parents[0] == person]);
    }
    partners.list = in_joining_order(partners.list);
    put_array(out);
    EACH (const PersonId, partner, partners.list) {
        put_object(out);
        put_relative(world, *partner, out);
        put_bool(put_key(out, "current"), *partner == current);
        put_object_end(out);
    }
    put_array_end(out);
    circle_free(&partners);
}

static void put_siblings(const World *world, PersonId person, Writer *out)
{
    Circle brood = {0};
    TreeNode node = tree_node(tree_of(world), person);
    for (int side = 0; side < 2; side++)
        circle_add_and_free(&brood, children_of(world, node.parents[side]));
    put_array(out);
    EACH (const PersonId, sibling, brood.list) {
        if (*sibling == person)
            continue;
        put_object(out);
        put_relative(world, *sibling, out);
        put_object_end(out);
    }
    put_array_end(out);
    circle_free(&brood);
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

static bool render_family(const World *world, const void *args, const json_t *events, Writer *out,
                          Errors *errors)
{
    (void)events, (void)errors;
    const FamilyArgs *family = args;
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_relative(world, family->id, out);
    put_line(world, family->id, parents_of, family->generations, put_key(out, "ancestors"));
    put_siblings(world, family->id, put_key(out, "siblings"));
    put_partners(world, family->id, put_key(out, "partners"));
    put_line(world, family->id, children_of, family->generations, put_key(out, "descendants"));
    put_object_end(out);
    return true;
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
