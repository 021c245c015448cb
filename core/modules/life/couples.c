/* Pairing, and setting up house together. */
#include "core/modules/life/cradle.h"

typedef struct {
    PersonId a, b;
} Paired;

static const Field paired_fields[] = {
    {FIELD("a", Paired, a, KIND_PERSON), .doc = "One partner."},
    {FIELD("b", Paired, b, KIND_PERSON), .doc = "The other, who moves in."},
};
static const Type paired_type = {TYPE(Paired, paired_fields)};

const EventType paired_event = {
    .name = "paired",
    .doc = "Two people became partners.",
    .data = &paired_type,
    .sight = SEEN_BY_ALL,
    .weight = 0.9,
    .tell = "{a} and {b} became a couple|{a} and {b} set up house together"};

/* household_of gives the first household that a person joined, so they must leave all the
 * others. */
static void change_household(World *world, PersonId person, const Group *household)
{
    group_join(world, person, household);
    while (household_of(world, person) != household)
        group_leave(world, person, household_of(world, person));
}

void move_to(World *world, PersonId person, const Place *home, const Group *household)
{
    if (home && person_at(world, person)->home != home)
        person_set_home(world, person, home);
    if (household)
        change_household(world, person, household);
}

/* Their children and wards who are under age and live with them come too, players aside. */
static void move_with_children(World *world, PersonId parent, const Place *home,
                               const Group *household)
{
    const Place *old_home = person_at(world, parent)->home;
    bool moving = old_home != home || household_of(world, parent) != household;
    People children = children_of(world, parent);
    if (life_of(world, parent)->may_have_wards)
        EACH (const PersonId, ward, *known_by(world, parent))
            if (life_of(world, *ward)->guardian == parent)
                vec_push(&children, *ward);
    EACH (const PersonId, child, children)
        if (moving && chooses_freely(world, *child) && !is_adult(world, *child) &&
            person_at(world, *child)->home == old_home)
            move_to(world, *child, home, household);
    move_to(world, parent, home, household);
    vec_free(&children);
}

/* The next of household1, household2… that names no group and no person. */
static Sym free_household_id(const World *world, uint32_t *number)
{
    Sym id;
    do
        id = sym_format(world, "household%u", ++*number);
    while (def_find(world, &group_table, id) || person_find(world, id));
    return id;
}

/* Declares a household for each of these people, in order, after the existing groups. */
static bool declare_households(World *world, const People *founders)
{
    json_t *groups = json_array();
    uint32_t number = 0;
    for (uint32_t i = 0; i < founders->count; i++)
        json_array_append_new(groups,
                              json_pack("{s:s, s:s}", "id", free_household_id(world, &number)->text,
                                        "kind", "household"));
    json_t *declarations = json_pack("{s:{s:o}}", "relations", "groups", groups);
    bool declared = world_declare(world, declarations);
    json_decref(declarations);
    return declared;
}

/* All the couples of one midnight get their households together. */
static void found_households(World *world, PersonId nobody, int64_t ref, int64_t seq)
{
    (void)nobody, (void)ref, (void)seq;
    People founders = {0};
    EACH (const PersonId, person, cradle_of(world)->unhoused)
        if (partner_of(world, *person))
            vec_push(&founders, *person);
    vec_free(&cradle_of(world)->unhoused);
    const Rows *groups = rows_of(world, &group_table);
    uint32_t next = groups->all.count;
    if (founders.count && declare_households(world, &founders)) {
        EACH (const PersonId, person, founders) {
            const Place *home = person_at(world, *person)->home;
            const Group *household = def_at(groups, next++);
            move_with_children(world, *person, home, household);
            move_with_children(world, partner_of(world, *person), home, household);
        }
    }
    vec_free(&founders);
}

const Timer household_timer = {"cradle:household", found_households, .who_optional = true};

static void await_household(World *world, PersonId person)
{
    People *unhoused = &cradle_of(world)->unhoused;
    if (!unhoused->count)
        world_schedule(world, world->now, &household_timer, NOBODY, 0);
    vec_push(unhoused, person);
}

void pair_apart(World *world, PersonId a, PersonId b)
{
    partner_set(world, a, b);
    emit(world, &paired_event, &(Paired){a, b});
}

void pair_up(World *world, PersonId a, PersonId b)
{
    pair_apart(world, a, b);
    const Place *home = person_at(world, person_at(world, a)->home ? a : b)->home;
    const Group *household = household_of(world, household_of(world, a) ? a : b);
    move_with_children(world, a, home, household);
    move_with_children(world, b, home, household);
    if (!household)
        await_household(world, a);
}

/* At midnight */

static Fixed attraction_needed(const World *world, double courtship)
{
    return courtship > 0 ? fixed(life_settings(world)->auto_pair.attraction / courtship) : FX_MAX;
}

/* regard >= autoPair.regard / courtship, and likewise attraction. */
static bool is_smitten(const World *world, PersonId holder, const Relation *relation,
                       double courtship)
{
    const Thresholds *least = &life_settings(world)->auto_pair;
    return relation && courtship > 0 &&
           relation->attraction >= attraction_needed(world, courtship) &&
           fixed(relation_regard(world, holder, relation)) >= fixed(least->regard / courtship);
}

static double courtship_of(const World *world, PersonId person)
{
    return knob(world, person, &life_settings(world)->courtship);
}

static bool suits(const World *world, PersonId person, PersonId other)
{
    return conds_hold(life_declarations(world)->pair_if,
                      &(Ctx){.world = world, .person = person, .target = other});
}

static bool is_single(const World *world, PersonId person)
{
    return !partner_of(world, person) && world->now >= life_of(world, person)->mourns_until &&
           syms_have(&life_settings(world)->pair_stages, life_of(world, person)->stage);
}

static bool is_looking(const World *world, PersonId person)
{
    return chooses_freely(world, person) && person_is_well(world, person) &&
           is_single(world, person);
}

bool are_eligible(const World *world, PersonId a, PersonId b)
{
    return person_lives(world, b) && is_single(world, a) && is_single(world, b) &&
           courtship_of(world, a) > 0 && courtship_of(world, b) > 0 &&
           may_be_couple(world, a, b, NULL) && suits(world, a, b) && suits(world, b, a);
}

bool would_pair(const World *world, PersonId person, PersonId suitor)
{
    return is_looking(world, person) &&
           is_smitten(world, person, relation_find(world, person, suitor),
                      courtship_of(world, person)) &&
           suits(world, person, suitor) && suits(world, suitor, person);
}

/* By PersonId, since `pairIf` may draw. The caller frees it. */
static People smitten_with(const World *world, PersonId person)
{
    People others = {0};
    double courtship = courtship_of(world, person);
    /* Most records fail on attraction, which is quick to ask first. */
    Fixed least_attraction = attraction_needed(world, courtship);
    EACH (const Relation, relation, *relations_unsorted(world, person))
        if (relation->attraction >= least_attraction &&
            is_smitten(world, person, relation, courtship))
            put_by_person(&others, relation->other);
    return others;
}

/* Among those who would accept them, the one that they like most. */
static PersonId best_match(const World *world, PersonId person)
{
    PersonId best = NOBODY;
    Fixed most = 0;
    People others = smitten_with(world, person);
    EACH (const PersonId, other, others) {
        if (!would_pair(world, *other, person) || couple_bar(world, person, *other))
            continue;
        const Relation *relation = relation_find(world, person, *other);
        Fixed fondness = fixed(relation_regard(world, person, relation)) + relation->attraction;
        if (!best || fondness > most ||
            (fondness == most && lot_before(world, moment_salt(world, person), *other, best))) {
            best = *other;
            most = fondness;
        }
    }
    vec_free(&others);
    return best;
}

static uint32_t household_size(const World *world, PersonId person)
{
    const Group *household = household_of(world, person);
    return household ? group_members(world, household)->count : UINT32_MAX;
}

static void seek_partner(World *world, PersonId person)
{
    PersonId match = is_looking(world, person) ? best_match(world, person) : NOBODY;
    if (!match)
        return;
    /* They settle where there is more room, or one house would swallow the town. */
    if (household_size(world, match) < household_size(world, person))
        pair_up(world, match, person);
    else
        pair_up(world, person, match);
}

/* Whoever asks first is accepted first, so the order is drawn afresh each night. */
void pairing_daily(World *world, const People *everyone)
{
    if (!life_settings(world)->pairs_by_itself)
        return;
    People suitors = {0};
    EACH (const PersonId, person, *everyone)
        if (is_looking(world, *person) && best_match(world, *person))
            vec_push(&suitors, *person);
    sort_by_lot(world, &suitors, luck_mix(world->seed, (uint64_t)world->now));
    knowers_expect(world, &suitors); /* The guard asks who knows each new partner. */
    EACH (const PersonId, person, suitors)
        seek_partner(world, *person);
    vec_free(&suitors);
}
