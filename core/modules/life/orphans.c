/* Finding a guardian for a child who has lost those who raised them. */
#include "core/modules/life/cradle.h"

/* How many strangers are asked in one night. */
enum { STRANGERS_ASKED = 64 };

typedef struct {
    PersonId id, by;
} TakenIn;

static const Field taken_in_fields[] = {
    {FIELD("id", TakenIn, id, KIND_PERSON), .doc = "The orphan."},
    {FIELD("by", TakenIn, by, KIND_PERSON), .doc = "Their guardian."},
};
const EventType taken_in_event = {.name = "cradle:takenIn",
                                  .doc = "An orphan was given a home.",
                                  .data = &(const Type){TYPE(TakenIn, taken_in_fields)},
                                  .sight = SEEN_BY_ALL,
                                  .weight = 0.8,
                                  .tell = "{by} took {id} in|{id} found a home with {by}"};

/* Nearest first. */
typedef enum { HOUSEMATE, SIBLINGS_GUARDIAN, KIN, ACQUAINTANCE, STRANGER, NO_CLAIM } Claim;

typedef struct {
    PersonId child, best;
    Claim claim;
    Fixed regard;
    bool lives_with_player;
} Search;

/* The nearest claim wins, then the greatest regard for the child, then a lot. */
static void consider(const World *world, Search *search, PersonId adult, Claim claim)
{
    if (claim > search->claim || !survives(world, adult) || !is_adult(world, adult))
        return;
    search->lives_with_player |= claim == HOUSEMATE && !chooses_freely(world, adult);
    Fixed regard = fixed(regard_of(world, adult, search->child));
    if (!chooses_freely(world, adult) ||
        (claim != HOUSEMATE && (regard < 0 || !person_is_well(world, adult))))
        return;
    if (claim < search->claim || regard > search->regard ||
        (regard == search->regard &&
         lot_before(world, moment_salt(world, search->child), adult, search->best))) {
        search->best = adult;
        search->claim = claim;
        search->regard = regard;
    }
}

static void consider_housemates(const World *world, Search *search)
{
    const Group *household = household_of(world, search->child);
    if (household)
        EACH (const PersonId, member, *group_members(world, household))
            consider(world, search, *member, HOUSEMATE);
}

/* Siblings and their guardians, grandparents, aunts and uncles, and a parent's last partner. */
static void consider_family(const World *world, Search *search)
{
    EACH_PARENT(parent, world, search->child)
    {
        const Departed *departed = find_by_person(&cradle_of(world)->departed, parent);
        consider(world, search, departed ? departed->partner : NOBODY, KIN);
        EACH_CHILD(sibling, tree_of(world), parent)
        {
            consider(world, search, sibling, KIN);
            if (person_lives(world, sibling) && !is_adult(world, sibling))
                consider(world, search, life_of(world, sibling)->guardian, SIBLINGS_GUARDIAN);
        }
        EACH_PARENT(grandparent, world, parent)
        {
            consider(world, search, grandparent, KIN);
            EACH_CHILD(aunt, tree_of(world), grandparent)
            consider(world, search, aunt, KIN);
        }
    }
}

static void consider_others(const World *world, Search *search)
{
    EACH (const PersonId, knower, *known_by(world, search->child))
        consider(world, search, *knower, ACQUAINTANCE);
    Stream luck = person_stream(world, search->child);
    Shuffle shuffle = shuffle_open(&luck, world->living.count);
    for (uint32_t i;
         !search->best && shuffle.dealt < STRANGERS_ASKED && shuffle_next(&shuffle, &i);)
        consider(world, search, world->living.at[i], STRANGER);
}

static void take_in(World *world, PersonId guardian, PersonId child)
{
    const Cradle *cradle = cradle_of(world);
    life_of(world, child)->guardian = guardian;
    life_of(world, guardian)->may_have_wards = true;
    if (chooses_freely(world, child)) {
        const Group *household = household_of(world, guardian);
        move_to(world, child, person_at(world, guardian)->home, household);
    }
    bond_give(world, guardian, child, cradle->words.my_ward, life_settings(world)->child_sentiment);
    bond_give(world, child, guardian, cradle->words.my_guardian,
              life_settings(world)->parent_sentiment);
    emit(world, &taken_in_event, &(TakenIn){child, guardian});
}

static bool is_uncared_for(const World *world, PersonId child)
{
    TreeNode node = tree_node(tree_of(world), child);
    return survives(world, child) && !person_lives(world, node.parents[0]) &&
           !person_lives(world, node.parents[1]) &&
           !person_lives(world, life_of(world, child)->guardian) && !is_adult(world, child);
}

/* A child who lives with a player stays there, with no guardian named. */
static void find_guardian(World *world, PersonId child, bool bereft)
{
    Search search = {.child = child, .claim = NO_CLAIM};
    consider_housemates(world, &search);
    if (search.best ? !bereft : search.lives_with_player)
        return;
    if (!search.best)
        consider_family(world, &search);
    if (!search.best)
        consider_others(world, &search);
    if (search.best)
        take_in(world, search.best, child);
}

/* Whether they have ever had a parent or a guardian on record. */
static bool had_carer(const World *world, PersonId child)
{
    return tree_node(tree_of(world), child).parents[0] || life_of(world, child)->guardian;
}

void orphan_care(World *world, PersonId child)
{
    if (person_lives(world, child) && had_carer(world, child) && is_uncared_for(world, child))
        find_guardian(world, child, true);
}

void housemate_care(World *world, PersonId child)
{
    if (is_uncared_for(world, child))
        find_guardian(world, child, had_carer(world, child));
}
