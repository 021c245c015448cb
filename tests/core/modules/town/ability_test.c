/* Only those who are able, and together. */
#include "core/kernel/internal.h"
#include "tests/core/modules/town/town_test.h"

static World *inn(const char *bo, const char *more)
{
    return given("{'places': [{'id': 'inn'}], 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1},"
                 " {'id': 'nap', 'minutes': 30, 'rank': -1, 'tags': ['sleep']}],"
                 " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'%s}]%s}",
                 bo, more);
}

#define ASLEEP ", 'routine': [[0, 'home', 'nap']]"

TEST(a_sleeper_can_do_nothing)
{
    World *world = inn(ASLEEP, "");
    const char *all = "= able:see + able:hear + able:speak + able:act";
    assert_near(term(world, "ann", all), 4);
    assert_near(term(world, "bo", all), 0);
    submit(world, "away", "{'id': 'ann', 'until': 9000}");
    assert_near(term(world, "ann", all), 0);
}

static double met_in_an_hour(World *world)
{
    advance(world, 60);
    return eval_number(world, "ann", "bo", "met>0");
}

TEST(nobody_meets_a_sleeper_or_someone_whom_the_world_keeps_apart)
{
    assert_near(met_in_an_hour(inn("", "")), 1);
    assert_near(met_in_an_hour(inn(ASLEEP, "")), 0);
    assert_near(met_in_an_hour(inn(", 'tags': ['shy']", ", 'bree': {'together': '!is:shy'}")), 0);
}

static const EventType *event_named(const char *name, const EventType *const *types)
{
    while (strcmp((*types)->name, name) != 0)
        types++;
    return *types;
}

TEST(the_check_names_someone_who_spoke_in_their_sleep)
{
    World *world = inn(ASLEEP, "");
    const EventType *chat = event_named("market:chat", module_at(MODULE_MARKET)->events);
    Health *health = health_new();
    for (PersonId speaker = 1; speaker <= 2; speaker++) {
        PersonId data[32] = {0};
        data[type_field(chat->data, "a")->offset / sizeof *data] = speaker;
        health_event(health, world, &(Event){.type = chat, .data = data});
        health_sample(health, world);
        ck_assert_uint_eq(health_findings(health)->count, speaker - 1);
    }
    ck_assert_str_eq(health_findings(health)->at[0].text,
                     "bo was unable to speak, and yet did so in market:chat.");
    health_free(health);
}

TEST(each_event_names_its_doers_by_a_field_that_holds_a_person)
{
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const EventType *const *type = module_at(m)->events; type && *type; type++) {
            const char *names[] = {(*type)->sees, (*type)->hears, (*type)->speaks, (*type)->acts};
            for (size_t i = 0; i < COUNT_OF(names); i++)
                ck_assert(!names[i] || type_field((*type)->data, names[i])->kind == KIND_PERSON);
        }
    }
}
