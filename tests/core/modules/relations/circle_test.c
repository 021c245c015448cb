#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/relations/relations.h"
#include "server/generator/reference.h"
#include "tests/support/test.h"
#include <math.h>

enum { CROWD = 40, CIRCLE = 20 };

static World *crowd(void)
{
    json_t *definition =
        parsed("{'moduleConfig': {'relations': {'circle': %d}}, 'people': [], 'relations':"
               " {'groups': [{'id': 'h', 'kind': 'household', 'members': ['p0', 'p1', 'p2']}]}}",
               CIRCLE);
    for (int i = 0; i < CROWD; i++)
        json_array_append(at(definition, "people"), parsed("{'id': 'p%d'}", i));
    return given_json(definition);
}

static PersonId numbered(const World *world, int number)
{
    return person_find(world, sym_format(world, "p%d", number));
}

/* The rule as written, over every record. */
static PersonId matters_least(const World *world, PersonId holder)
{
    const Relation *least = NULL;
    Fixed its = 0;
    EACH (const Relation, next, *relations_of(world, holder)) {
        PersonId other = next->other;
        Fixed matter = fixed(fmax(
            fmax(fabs(regard_of(world, holder, other)), fabs(attraction_of(world, holder, other))),
            grudge_of(world, holder, other)));
        bool staler =
            least &&
            (next->last != least->last
                 ? next->last < least->last
                 : lot_before(world, luck_mix(identity(world, holder)->luck, (uint64_t)next->last),
                              other, least->other));
        if (!are_kin(world, holder, other) &&
            (!least || matter < its || (matter == its && staler))) {
            least = next;
            its = matter;
        }
    }
    ck_assert_ptr_nonnull(least);
    return least->other;
}

static void change_something(World *world, Stream *luck, PersonId holder, PersonId other)
{
    double by = floor(draw_range(luck, (Range){-3, 4})) / 50, which = draw_unit(luck);
    if (which < 0.4)
        regard_change(world, holder, other, by, NULL, (Cause){0});
    else if (which < 0.5)
        relations_meet(world, holder, other, 10);
    else if (which < 0.6)
        attraction_change(world, holder, other, by);
    else if (which < 0.7)
        sentiment_give(world, holder, other, sym(world, "whim"), by, 200, (Cause){0});
    else if (which < 0.75)
        sentiment_drop(world, holder, other, sym(world, "whim"));
    else if (which < 0.8)
        grudge_change(world, holder, other, 3 * by, (Offence){0});
    else
        advance(world, 30);
}

TEST(whatever_came_before_the_one_who_matters_least_is_crowded_out)
{
    World *world = crowd();
    forget_events(world, false);
    Stream luck = {1};
    PersonId holder = numbered(world, 0);
    int crowded_out = 0;
    for (int step = 0; step < 6000; step++) {
        PersonId other = numbered(world, 1 + (int)(draw_unit(&luck) * (CROWD - 1)));
        if (!relation_find(world, holder, other) && relations_of(world, holder)->count == CIRCLE) {
            PersonId expected = matters_least(world, holder);
            acquaint(world, holder, other);
            ck_assert_msg(!relation_find(world, holder, expected), "step %d", step);
            crowded_out++;
        }
        change_something(world, &luck, holder, other);
    }
    ck_assert_int_gt(crowded_out, 1000);
}
END_TEST

/* Enough is asked in each hour to go from asking everyone to an index, and back. */
TEST(who_knows_a_person_is_the_same_with_an_index_and_without)
{
    World *world = crowd();
    forget_events(world, false);
    Stream luck = {2};
    for (int step = 0; step < 1000; step++) {
        PersonId holder = numbered(world, (int)draw_index(&luck, CROWD));
        PersonId other = numbered(world, (int)draw_index(&luck, CROWD));
        if (step % 7 == 0)
            knowers_expect(world, &(People){(PersonId[]){holder, other}, 2});
        acquaint(world, holder, other);
        People knowers = *known_by(world, other);
        uint32_t found = 0;
        EACH (const PersonId, person, world->living)
            if (relation_find(world, *person, other))
                ck_assert(found < knowers.count && knowers.at[found++] == *person);
        ck_assert_uint_eq(found, knowers.count);
        if (step % 100 == 99)
            advance(world, 120);
    }
}
END_TEST

/* A restored world has its records in another order, and none of the caches of a crowd. */
TEST(a_crowded_town_goes_on_alike_when_restored)
{
    json_t *definition = kept(reference_town(60));
    json_object_set(definition, "moduleConfig",
                    parsed("{'relations': {'circle': 20}, 'gossip': {'crowdSize': 18}}"));
    World *unbroken = given_json(definition);
    forget_events(unbroken, false);
    for (int leg = 0; leg < 4; leg++) {
        World *twin = restored(unbroken);
        forget_events(twin, false);
        advance(unbroken, 1000);
        advance(twin, 1000);
        ck_assert_uint_eq(world_hash(twin).whole, world_hash(unbroken).whole);
    }
    ck_assert_uint_eq(relations_of(unbroken, numbered(unbroken, 0))->count, 20);
}
END_TEST
