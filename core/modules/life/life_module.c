/* The module `cradle`: loading, the order of midnight, and its callbacks. */
#include "core/modules/genes/genes.h"
#include "core/modules/life/cradle.h"

static bool are_blood_kin(const World *world, PersonId a, PersonId b)
{
    const Tree *tree = tree_of(world);
    if (!tree_node(tree, a).parents[0] && !tree_node(tree, b).parents[0])
        return false;
    return tree_is_parent(tree, a, b) || tree_is_parent(tree, b, a) ||
           tree_share_parent(tree, a, b);
}

static Descent descent_of(const World *world, PersonId child)
{
    TreeNode node = tree_node(tree_of(world), child);
    return (Descent){child,
                     {node.parents[0], node.parents[1]},
                     .newborn = identity(world, child)->key == cradle_of(world)->being_born};
}

static void open_cradle(World *world)
{
    relations_callbacks(world)->couple_bar = couple_bar;
    relations_callbacks(world)->are_blood_kin = are_blood_kin;
    relations_callbacks(world)->is_child = is_in_childhood;
    town_callbacks(world)->is_old_enough = is_old_enough;
    genes_callbacks(world)->descent = descent_of;
    Cradle *cradle = cradle_of(world);
    cradle->words.child = sym(world, "child");
    cradle->words.died = sym(world, "died");
    cradle->words.left = sym(world, "left");
    cradle->words.loss = sym(world, "loss");
    cradle->words.grief = sym(world, "grief");
    cradle->words.my_partner = sym(world, "my partner");
    cradle->words.my_child = sym(world, "my child");
    cradle->words.my_parent = sym(world, "my parent");
    cradle->words.my_sibling = sym(world, "my sibling");
    cradle->words.my_ward = sym(world, "my ward");
    cradle->words.my_guardian = sym(world, "my guardian");
}

static void rebuild(World *world)
{
    cradle_of(world)->housebound_known = false;
    family_tree_rebuild(world);
    EACH (const PersonId, person, world->living) {
        PersonId guardian = life_of(world, *person)->guardian;
        if (person_lives(world, guardian))
            life_of(world, guardian)->may_have_wards = true;
    }
}

static void admit(World *world, const Newcomer *newcomer)
{
    Cradle *cradle = cradle_of(world);
    PersonId person = newcomer->id;
    const LifeDef *def = newcomer->parts[MODULE_LIFE];
    EACH (const PersonId, parent, def->parents) {
        if (tree_is_parent(&cradle->tree, *parent, person))
            continue;
        tree_link(&cradle->tree, person, *parent);
        Parentage *parentage = put_by_person(&cradle->parents, person);
        vec_push(&parentage->parents, *parent);
    }
    if (newcomer_gives(newcomer, "born"))
        minority_begin(world, person);
    if (!newcomer->known)
        life_of(world, person)->stage = life_stage(world, person);
    if (is_housebound(world, person))
        cradle->housebound_known = false;
    stays_update(world, person, !newcomer->known);
}

/* A child makes its parents count as partners, which may bar one of them from someone else. */
static void settle(World *world, const Newcomer *newcomer)
{
    const People *parents = &((const LifeDef *)newcomer->parts[MODULE_LIFE])->parents;
    EACH (const PersonId, parent, *parents) {
        bond_family(world, newcomer->id, *parent);
        if (parents->count == 2 && person_lives(world, *parent))
            guard_enforce_around(world, *parent);
    }
}

static void on_move(World *world, void *person)
{
    upbringing_note(world, *(const PersonId *)person);
}

/* `tune` and `define` both end here, and either can put a couple on the wrong side of the guard. */
static void retuned(World *world, PersonId only)
{
    if (only)
        return;
    EACH (const PersonId, person, world->living) {
        minority_keep_pace(world, *person);
        stays_update(world, *person, false);
    }
    EACH (const PersonId, person, world->living)
        guard_enforce(world, *person);
}

static void for_the_living(World *world, const People *people, void (*step)(World *, PersonId))
{
    EACH (const PersonId, person, *people)
        if (person_lives(world, *person))
            step(world, *person);
}

static void daily(World *world)
{
    People order = living_by_luck(world);
    for_the_living(world, &order, upbringing_note);
    for_the_living(world, &order, stages_daily);
    old_age_daily(world, &order);
    for_the_living(world, &order, orphan_care);
    pairing_daily(world, &order);
    for_the_living(world, &order, births_daily);
    vec_free(&order);
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    put_real(put_key(out, "age"), life_age(world, person));
    put_sym(put_key(out, "stage"), life_stage(world, person));
    put_parents(world, person, put_key(out, "parents"));
    put_children(world, person, put_key(out, "children"));
}

static void close_cradle(World *world)
{
    vec_free(&cradle_of(world)->tree);
    vec_free(&cradle_of(world)->housebound);
}

static const Listener listeners[] = {
    {&weigh_hook, keep_at_home},
    {&home_hook, on_move},
    {&household_hook, on_move},
    {&couple_hook, on_couple},
    {0},
};

static const Outline sheet_shape = {
    "{'age': 'number', 'stage': 'string|null', 'parents': ['string'], 'children': ['string']}",
};

const Module life_module = {
    .name = "cradle",
    .doc = "The course of a life: ages and stages, couples, births and departures.",
    .heavy = true,
    .settings = &life_settings_type,
    .declarations = &life_declarations_type,
    .person_def = &life_def_type,
    .state = &cradle_type,
    .person_state = &life_type,
    .callbacks_size = sizeof(LifeCallbacks),
    .methods = life_methods,
    .terms = life_terms,
    .effects = life_effects,
    .events = (const EventType *const[]){&paired_event, &born_event, &stage_event, &misfit_event,
                                         &taken_in_event, NULL},
    .views = life_views,
    .timers =
        (const Timer *const[]){&household_timer, &depart_timer, &birth_timer, &barred_timer, NULL},
    .listeners = listeners,
    .health = life_health,
    .open = open_cradle,
    .validate = validate_stages,
    .vet = vet_lives,
    .validate_state = validate_lives,
    .rebuild = rebuild,
    .upgrade = upgrade_lives,
    .admit = admit,
    .settle = settle,
    .retuned = retuned,
    .leaving = record_departure,
    .hourly = care_hourly,
    .daily = daily,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .close = close_cradle,
};
