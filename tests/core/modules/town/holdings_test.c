/* Skills, items, facts and variables. */
#include "core/modules/town/town.h"
#include "tests/core/modules/town/town_test.h"

static World *learner(const char *skill)
{
    return given("{'skills': [{'id': 'lute' %s}], 'people': [{'id': 'ann'}, {'id': 'bo', "
                 "'talents': {'lute': 2}}]}",
                 skill);
}

static double trained(World *world, const char *id, double hours)
{
    submit(world, "train", "{'id': '%s', 'skill': 'lute', 'hours': %g}", id, hours);
    return json_number_value(look(world, "skillOf", "{'id': '%s', 'skill': 'lute'}", id));
}

TEST(practice_gives_less_near_the_maximum)
{
    assert_near(trained(learner(""), "ann", 50), 0.632121); /* 1 - exp(-1) */
    assert_near(trained(learner(""), "bo", 25), 0.632121);
    assert_near(trained(learner(", 'learn': 0.5"), "ann", 100), 0.632121);
    assert_near(trained(learner(", 'diminish': 2"), "ann", 50), 0.5);
    assert_near(trained(learner(", 'diminish': 0, 'max': 10, 'rate': 1, 'start': 2"), "ann", 3), 5);
    assert_near(trained(learner(", 'diminish': 0.5"), "ann", 500), 1);
}

TEST(a_skill_fades_after_its_grace_and_down_to_its_floor)
{
    World *world = learner(", 'decay': 0.1, 'floor': 0.5");
    submit(world, "setSkill", "{'id': 'ann', 'skill': 'lute', 'level': 0.8}");
    submit(world, "setSkill", "{'id': 'bo', 'skill': 'lute', 'level': 0.3}");
    advance(world, 5 * 1440);
    assert_near(term(world, "ann", "skill.lute"), 0.6);
    advance(world, 5 * 1440);
    assert_near(term(world, "ann", "skill.lute"), 0.5);
    assert_near(term(world, "bo", "skill.lute"), 0.3);
}

TEST(rising_to_a_named_level_is_told_and_rewarded_once)
{
    World *world = learner(", 'levels': [[0.3, 'fair'], [0.9, 'fine']], 'then': 'money+=1'");
    trained(world, "ann", 50);
    trained(world, "ann", 1);
    assert_json(
        last_event(world, "skill"),
        "{'id': 'ann', 'skill': 'lute', 'level': 'fair', 'value': 0.632121, 'because': null}");
    assert_near(term(world, "ann", "money"), 1);
    assert_contains(load_errors("{'skills': [{'id': 'a', 'levels': [[2, 'x'], [1, 'y']]}]}"),
                    "/skills/0/levels/1");
}

/* Ann, after an action with these effects. */
static World *after(const char *effects)
{
    World *world =
        given("{'needs': [{'id': 'n', 'rise': 0}], 'facts': {'count': 2},"
              " 'places': [{'id': 'hut', 'inv': {'egg': 3}, 'region': 'north', 'tags': ['warm']}, "
              "{'id': 'bed', 'in': 'hut'}],"
              " 'actions': [{'id': 'x', 'minutes': 1, 'base': 1, 'cooldown': 9999, 'then': [%s]}],"
              " 'people': [{'id': 'ann', 'home': 'hut', 'place': 'bed', 'inv': {'egg': 2}, "
              "'values': {'art': 0.7}},"
              "            {'id': 'bo', 'home': 'hut', 'player': true}]}",
              effects);
    advance(world, 1);
    return world;
}

TEST(taking_uses_their_own_and_then_the_pantry)
{
    World *world = after("'take:egg*3', 'give:pie', 'take:ham'");
    assert_json(at(sheet(world, "ann"), "inv"), "{'pie': 1}");
    assert_near(term(world, "bo", "has:egg"), 2);
    submit(world, "give", "{'id': 'bo', 'item': 'egg', 'count': -9}");
    assert_near(term(world, "ann", "has:egg"), 0);
}

TEST(a_transfer_moves_only_what_is_held)
{
    World *world = after("");
    assert_contains(
        refusal(world, "transfer", "{'from': 'ann', 'to': 'bo', 'item': 'egg', 'count': 3}"),
        "/count");
    assert_contains(refusal(world, "transfer", "{'from': 'ann', 'to': 'boo', 'item': 'egg'}"),
                    "/to");
    submit(world, "transfer", "{'from': 'hut', 'to': 'bo', 'item': 'egg'}");
    submit(world, "transfer", "{'from': 'ann', 'to': 'bo', 'item': 'egg', 'count': 2}");
    assert_json(last_event(world, "did"), "{'id': 'ann', 'verb': 'give', 'target': 'bo', 'what': "
                                          "'egg', 'count': 2, 'because': null}");
    assert_json(at(sheet(world, "bo"), "inv"), "{'egg': 3}");
    assert_json(at(view(world, "places", "{}"), "places/0/inv"), "{'egg': 2}");
}

TEST(stacks_are_used_soonest_first_and_stop_counting_when_they_expire)
{
    World *world = after("");
    PersonId bo = person_find(world, sym(world, "bo"));
    Sym milk = sym(world, "milk");
    holder_give(world, HELD_BY(bo), milk, 1, 0);
    holder_give(world, HELD_BY(bo), milk, 2, 20 * MINUTE);
    holder_give(world, HELD_BY(bo), milk, 4, 10 * MINUTE);
    assert_near(item_take(world, bo, milk, 3), 3);
    world = restored(world);
    advance(world, 9);
    assert_near(term(world, "bo", "has:milk"), 3);
    advance(world, 10);
    assert_near(term(world, "bo", "has:milk"), 1);
}

TEST(effects_change_what_they_name)
{
    World *world =
        after("'var.mood=glad', 'var.money+=4', 'money*=2', 'need.n+=7', 'skill.a=2', 'train:b=50',"
              "'fact:count*=3', 'fact:seen', 'game:score+=2', 'log:tick'");
    assert_json(at(sheet(world, "ann"), "vars"), "{'money': 8, 'mood': 'glad'}");
    assert_json(at(sheet(world, "ann"), "needs"), "{'n': 1}");
    assert_json(at(sheet(world, "ann"), "skills"), "{'a': 1, 'b': 0.632121}");
    assert_json(at(state_of(world), "facts"), "{'count': 6, 'seen': true}");
    assert_near(term(world, NULL, "game:score"), 2);
    assert_json(last_event(world, "note"), "{'id': 'ann', 'kind': 'tick'}");
}

TEST(terms_read_the_clock_and_the_place)
{
    World *world = after("");
    advance(world, 8 * 1440 + 89);
    static const char *const holding[] = {"day==8",
                                          "weekday==1",
                                          "hour==1.5",
                                          "at:home",
                                          "at:tag:warm",
                                          "at:hut",
                                          "!place:hut",
                                          "!at:work",
                                          "place==bed",
                                          "in:north",
                                          "with:bo",
                                          "open:bed",
                                          "trait.x==0.5",
                                          "value.art==0.7",
                                          "value.x==0",
                                          "talent.x==1",
                                          "instinct.x==1",
                                          "job==null",
                                          "free:hut.seat>1000",
                                          "!is:x"};
    for (size_t i = 0; i < COUNT_OF(holding); i++)
        ck_assert_msg(json_is_true(eval(world, "ann", NULL, holding[i])), "%s", holding[i]);
    submit(world, "fact", "{'key': 'closed:hut', 'value': true}");
    assert_near(term(world, "ann", "open:bed"), 0);
    assert_place(world, "ann", "bed");
}

TEST(a_client_keeps_values_and_sets_timers)
{
    World *world = after("");
    submit(world, "keep", "{'key': 'act', 'value': 'two'}");
    submit(world, "setVar", "{'id': 'bo', 'name': 'luck', 'value': 3}");
    assert_near(term(world, "bo", "= var.luck + (game:act == 'two')"), 4);
    assert_contains(refusal(world, "setVar", "{'id': 'bo', 'name': 'money', 'value': 'lots'}"),
                    "/value");
    assert_json(submit(world, "fact", "{'key': 'k', 'value': 'v'}"), "'v'");
    assert_json(last_event(world, "fact"), "{'key': 'k', 'value': 'v'}");
    submit(world, "at", "{'t': 30, 'name': 'late'}");
    submit(world, "at", "{'t': 10, 'name': 'bell', 'data': {'n': 1}}");
    advance(world, 9);
    assert_json(last_event(world, "timer"), "{'name': 'bell', 'data': {'n': 1}}");
    submit(world, "log", "{'kind': 'scene', 'data': [1]}");
    assert_json(last_event(world, "note"), "{'kind': 'scene', 'data': [1]}");
}

TEST(every_definition_passes_back_its_label_name_pose_and_data)
{
    const char *extras = "'id': 'x', 'label': 'L', 'name': 'N', 'pose': 'sit', 'data': [1]";
    World *world = given("{'needs': [{%s, 'rise': 0}], 'places': [{%s}], 'skills': [{%s}],"
                         " 'items': [{%s}], 'people': [{%s}]}",
                         extras, extras, extras, extras, extras);
    json_t *person = look(restored(world), "get", "{'id': 'x'}");
    ck_assert_str_eq(text_at(person, "label"), "L");
    ck_assert_str_eq(text_at(person, "pose"), "sit");
}
END_TEST

TEST(hundreds_of_items_skills_and_timers_are_all_kept)
{
    World *world = given("{'people': [{'id': 'ann'}]}");
    for (int i = 600; i > 0; i--) {
        submit(world, "give", "{'id': 'ann', 'item': 'i%d', 'count': %d}", i, i);
        submit(world, "setSkill", "{'id': 'ann', 'skill': 's%d', 'level': 0.5}", i);
        submit(world, "at", "{'t': %f, 'name': 't%d'}", real(world->now) + 1 + i * 7 % 600, i);
    }
    advance(world, 300);
    ck_assert_uint_eq(count_events(world, "timer"), 300);
    world = restored(world);
    forget_events(world, true);
    advance(world, 300);
    ck_assert_uint_eq(count_events(world, "timer"), 300);
    ck_assert_uint_eq(json_object_size(at(sheet(world, "ann"), "inv")), 600);
    ck_assert_uint_eq(json_object_size(at(sheet(world, "ann"), "skills")), 600);
    assert_near(number_at(sheet(world, "ann"), "inv/i457"), 457);
}
END_TEST
