/* The guard, applied to people's definitions before they are admitted. Their parents are linked
 * into the tree for as long as the checks take, and then taken out again. */
#include "core/modules/life/cradle.h"

/* As it will stand once everyone is admitted. */
static Maturity maturity_to_be(const World *world, PersonId person)
{
    const Departed *departed = find_by_person(&cradle_of(world)->departed, person);
    if (departed)
        return (Maturity){departed->minor, departed->has_born, departed->born};
    const Newcomer *newcomer = newcomer_find(world, person);
    Maturity maturity = !newcomer || newcomer->known ? maturity_of(world, person) : (Maturity){0};
    const PersonDef *def = newcomer ? newcomer->parts[MODULE_TOWN] : NULL;
    if (def && newcomer_gives(newcomer, "tags"))
        maturity.tagged_child = syms_have(&def->tags, cradle_of(world)->words.child);
    if (def && newcomer_gives(newcomer, "born")) {
        maturity.has_born = def->has_born;
        maturity.born = def->born;
    }
    return maturity;
}

static bool will_be_adult(const World *world, PersonId person)
{
    return maturity_suffices(world, maturity_to_be(world, person));
}

static bool is_declared_with(const World *world, PersonId person, PersonId partner)
{
    const Newcomer *newcomer = newcomer_find(world, person);
    return newcomer && !newcomer->known &&
           ((const RelationsDef *)newcomer->parts[MODULE_RELATIONS])->partner == partner;
}

static bool will_be_step_parent(const World *world, PersonId person, PersonId child)
{
    EACH_PARENT(parent, world, child)
    if (is_declared_with(world, person, parent) || is_declared_with(world, parent, person))
        return true;
    return false;
}

static void vet_couple(Reader *reader, PersonId a, PersonId b, const Path *at)
{
    const World *world = reader->world;
    bool adults = will_be_adult(world, a) && will_be_adult(world, b);
    const char *why = adults ? kinship_bar(tree_of(world), a, b) : not_both_adults;
    if (!why && person_lives(world, a) && person_lives(world, b))
        why = upbringing_bar(world, a, b);
    if (!why && (will_be_step_parent(world, a, b) || will_be_step_parent(world, b, a)))
        why = parents_partner;
    if (why)
        refuse_couple(world, a, b, why, at, reader->errors);
}

/* A later definition may make someone younger, but a child grows up only with time. */
static void vet_ageing(Reader *reader, const Newcomer *newcomer)
{
    const World *world = reader->world;
    Maturity was = maturity_of(world, newcomer->id), will = maturity_to_be(world, newcomer->id);
    bool under_age = was.has_born && (was.minor_until > world->now ||
                                      years_between(world, was.born, world->now) < ADULT_AGE);
    if (under_age && (!will.has_born || will.born < was.born))
        refuse(reader->errors, PATH_KEY(newcomer->at, "born"),
               "cannot make \"%s\" older while they are under 18", id_text(world, newcomer->id));
    else if (was.tagged_child && !was.has_born && will.has_born &&
             years_between(world, will.born, world->now) >= ADULT_AGE)
        refuse(reader->errors, PATH_KEY(newcomer->at, "born"),
               "must leave \"%s\" under 18: they are tagged child", id_text(world, newcomer->id));
    else if (was.tagged_child && !will.tagged_child && !will.has_born)
        refuse(reader->errors, PATH_KEY(newcomer->at, "tags"),
               "cannot drop \"child\" from someone who has no \"born\"");
}

static void vet_parent(Reader *reader, PersonId child, PersonId parent, const Path *at)
{
    const World *world = reader->world;
    Maturity elder = maturity_to_be(world, parent), young = maturity_to_be(world, child);
    if (!maturity_suffices(world, elder))
        refuse(reader->errors, at,
               "\"%s\" cannot be a parent: they must be an adult, 18 or over and not tagged child",
               id_text(world, parent));
    else if (elder.has_born && young.has_born &&
             years_between(world, elder.born, young.born) < ADULT_AGE)
        refuse(reader->errors, at,
               "\"%s\" cannot be a parent: they were under 18 when \"%s\" was born",
               id_text(world, parent), id_text(world, child));
}

/* Adds the child to `linked` once for each link made. */
static void link_parents(Reader *reader, const Newcomer *newcomer, People *linked)
{
    const World *world = reader->world;
    const People *parents = &((const LifeDef *)newcomer->parts[MODULE_LIFE])->parents;
    const Path *at = PATH_KEY(newcomer->at, "parents");
    Tree *tree = &cradle_of(world)->tree;
    PersonId child = newcomer->id;
    if (!newcomer_gives(newcomer, "parents"))
        return;
    if (parents->count > 2 || (parents->count == 2 && parents->at[0] == parents->at[1])) {
        refuse(reader->errors, at, "must be one or two different people");
        return;
    }
    TreeNode node = tree_node(tree, child);
    for (int side = 0; side < 2; side++) {
        if (node.parents[side] && !people_have(parents, node.parents[side])) {
            refuse(reader->errors, at, "must still include \"%s\": descent cannot be undone",
                   id_text(world, node.parents[side]));
            return;
        }
    }
    for (uint32_t i = 0; i < parents->count; i++) {
        PersonId parent = parents->at[i];
        if (tree_is_parent(tree, parent, child))
            continue;
        if (parent == child || tree_descends(tree, parent, child)) {
            refuse(reader->errors, PATH_INDEX(at, i), "would make \"%s\" their own ancestor",
                   id_text(world, child));
            continue;
        }
        vet_parent(reader, child, parent, PATH_INDEX(at, i));
        tree_link(tree, child, parent);
        vec_push(linked, child);
    }
}

static void vet_ties(Reader *reader, const Newcomer *newcomer)
{
    const World *world = reader->world;
    const RelationsDef *def = newcomer->parts[MODULE_RELATIONS];
    if (def->partner)
        vet_couple(reader, newcomer->id, def->partner, PATH_KEY(newcomer->at, "partner"));
    const Path *attraction = PATH_KEY(newcomer->at, "attraction");
    EACH (const Toward, toward, def->attraction)
        if (toward->amount != 0)
            vet_couple(reader, newcomer->id, toward->other,
                       PATH_KEY(attraction, id_text(world, toward->other)));

    TreeNode node = tree_node(tree_of(world), newcomer->id);
    const char *why =
        node.parents[1] ? kinship_bar(tree_of(world), node.parents[0], node.parents[1]) : NULL;
    if (why && newcomer_gives(newcomer, "parents"))
        refuse_couple(world, node.parents[0], node.parents[1], why,
                      PATH_KEY(newcomer->at, "parents"), reader->errors);
}

void vet_lives(Reader *reader, const Newcomer *newcomers, size_t count)
{
    People linked = {0};
    for (size_t i = 0; i < count; i++) {
        if (newcomers[i].known)
            vet_ageing(reader, &newcomers[i]);
        link_parents(reader, &newcomers[i], &linked);
    }
    for (size_t i = 0; i < count; i++)
        vet_ties(reader, &newcomers[i]);
    while (linked.count)
        tree_unlink(&cradle_of(reader->world)->tree, linked.at[--linked.count]);
    vec_free(&linked);
}
