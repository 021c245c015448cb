/* Drawing someone for a role from those who are tied to another. Each candidate draws a lot from
 * their own luck key, so the order in which they are offered does not matter. */
#include "core/modules/life/cradle.h"
#include "core/modules/plots/internal.h"

/* Of a group or a crowd that is larger, so many are tried, at random. */
enum { SAMPLE = 48 };

typedef struct {
    PlotScene *scene;
    const PlotRole *role;
    uint64_t salt;
    PersonId best;
    double best_lot; /* The lowest wins. */
} Audition;

bool person_is_booked(const World *world, const Plot *plot, PersonId person)
{
    uint32_t count = 0;
    EACH (const int64_t, id, plot_person(world, person)->runs)
        count += (*id > SIFT_IDS) == plot->sift;
    return count >= (uint32_t)(plot->sift ? PER_PERSON_LIMIT : plot_settings(world)->per_person);
}

/* The scene as it would be with this person in the role, who must be in its cast already. A clause
 * that names no role is about them, toward the role that they are drawn by. */
static PlotScene scene_about(const PlotScene *scene, const PlotRole *role, PersonId person)
{
    PlotScene about = *scene;
    about.person = person;
    about.target = role->rule.anchor ? cast_as(&scene->cast, role->rule.anchor) : NOBODY;
    about.luck = stream_open(luck_mix(scene->luck.state, role->name->hash),
                             identity(scene->world, person)->luck);
    return about;
}

const Clause *role_objection(PlotScene *scene, const PlotRole *role, PersonId person)
{
    if (!role->rule.when.count)
        return NULL;
    PlotScene about = scene_about(scene, role, person);
    EACH (const Clause, clause, role->rule.when)
        if (!scene_holds(&about, clause))
            return clause;
    return NULL;
}

static void offer(Audition *audition, PersonId person)
{
    PlotScene *scene = audition->scene;
    const World *world = scene->world;
    const PlotRole *role = audition->role;
    if (!person_is_active(world, person))
        return;
    double lot = (double)(tie_lot(audition->salt, identity(world, person)->luck) >> 11) * 0x1p-53;
    bool weighted = clause_given(&role->rule.weight);
    if (!weighted && audition->best && lot >= audition->best_lot)
        return;
    Casting *part = find_by_sym(&scene->cast, role->name);
    part->person = NOBODY;
    if (cast_has(&scene->cast, person) || person_is_booked(world, scene->plot, person))
        return;
    part->person = person;
    if (role_objection(scene, role, person))
        return;
    if (weighted) {
        /* The least of such exponential lots falls to each in proportion to their weight. */
        PlotScene about = scene_about(scene, role, person);
        draw_bits(&about.luck);
        double weight = scene_factor(&about, &role->rule.weight);
        if (weight <= 0)
            return;
        lot = -num_log(1 - lot) / weight;
    }
    if (!audition->best || lot < audition->best_lot) {
        audition->best = person;
        audition->best_lot = lot;
    }
}

/* Leaves out those whom `unless_known_to` knows, if that is anyone. */
static void offer_sample(Audition *audition, const People *people, PersonId unless_known_to)
{
    Stream stream = {audition->salt};
    Shuffle shuffle = shuffle_open(&stream, people->count);
    for (uint32_t i, tried = 0; tried < SAMPLE && shuffle_next(&shuffle, &i); tried++)
        if (!relation_find(audition->scene->world, unless_known_to, people->at[i]))
            offer(audition, people->at[i]);
}

static PersonId partner_or_widow(const World *world, PersonId person)
{
    if (person_lives(world, person))
        return partner_of(world, person);
    const Departed *departed = find_by_person(&cradle_of(world)->departed, person);
    return departed ? departed->partner : NOBODY;
}

/* The family tree outlasts a departure, so those who have left still have kin. */
static void offer_kin(Audition *audition, PersonId anchor)
{
    const World *world = audition->scene->world;
    const Tree *tree = tree_of(world);
    TreeNode node = tree_node(tree, anchor);
    for (size_t i = 0; i < COUNT_OF(node.parents) && node.parents[i]; i++) {
        offer(audition, node.parents[i]);
        EACH_CHILD(sibling, tree, node.parents[i])
        offer(audition, sibling);
    }
    EACH_CHILD(child, tree, anchor)
    offer(audition, child);
    offer(audition, partner_or_widow(world, anchor));
    const Group *household = person_lives(world, anchor) ? household_of(world, anchor) : NULL;
    if (household)
        offer_sample(audition, group_members(world, household), NOBODY);
}

/* Knowing is one-way, and either way will do. A person knows a bounded number, but any number may
 * know them, so those are sampled. */
static void offer_acquaintances(Audition *audition, PersonId anchor)
{
    const World *world = audition->scene->world;
    world_spend(world, relations_of(world, anchor)->count / 16);
    EACH (const Relation, relation, *relations_of(world, anchor))
        offer(audition, relation->other);
    offer_sample(audition, known_by(world, anchor), anchor);
}

static bool is_official(const World *world, PersonId person)
{
    EACH (const GroupRef, group, *groups_of(world, person))
        if ((*group)->kind == first_authority(world)->kind)
            return true;
    return false;
}

/* Those whom the anchor knows come first, so that a case in a large world is heard near home. */
static void offer_officials(Audition *audition, PersonId anchor)
{
    const World *world = audition->scene->world;
    if (!first_authority(world))
        return;
    if (person_lives(world, anchor))
        EACH (const Relation, relation, *relations_of(world, anchor))
            if (is_official(world, relation->other))
                offer(audition, relation->other);
    if (!audition->best)
        offer_sample(audition, group_members(world, first_authority(world)), NOBODY);
}

static void offer_tied(Audition *audition, Tie tie, PersonId anchor)
{
    const World *world = audition->scene->world;
    if (tie == TIE_KIN) {
        offer_kin(audition, anchor);
    } else if (tie == TIE_AUTHORITY) {
        offer_officials(audition, anchor);
    } else if (tie == TIE_PARTNER) {
        offer(audition, partner_or_widow(world, anchor));
    } else if (tie == TIE_PRESENT) {
        offer_sample(audition, people_around(world, anchor), NOBODY);
    } else if (tie == TIE_KNOWS && person_lives(world, anchor)) {
        offer_acquaintances(audition, anchor);
    } else if (tie == TIE_GROUP && person_lives(world, anchor)) {
        EACH (const GroupRef, group, *groups_of(world, anchor))
            offer_sample(audition, group_members(world, *group), NOBODY);
    }
}

PersonId role_draw(PlotScene *scene, const PlotRole *role)
{
    Audition audition = {scene, role, draw_bits(&scene->luck)};
    PersonId anchor = role->rule.anchor ? cast_as(&scene->cast, role->rule.anchor) : NOBODY;
    Casting *part = put_by_sym(&scene->cast, role->name);
    if (role->rule.member)
        offer_sample(&audition, group_members(scene->world, role->rule.member), NOBODY);
    else if (anchor)
        offer_tied(&audition, role->rule.tie, anchor);
    part->person = audition.best;
    if (!audition.best)
        vec_remove(&scene->cast, part - scene->cast.at);
    return audition.best;
}
