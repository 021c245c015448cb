/* The starter plots: their shape, and those that wait for something rare. */
#include "tests/core/modules/plots/stagehand.h"

#define VILLAGE                                                                                    \
    "'start': 480, 'places': [{'id': 'mill'}], 'moduleConfig': {'cradle': {'autoPair': null, "     \
    "'fertility': 0}},"                                                                            \
    "'gossip': {'crimes': [{'kind': 'theft', 'severity': 1, 'report': 0}]},"                       \
    "'relations': {'groups': [{'id': 'watch', 'kind': 'authority', 'members': ['cy']}]}"

/* `bo` has any further keys for Bo, each followed by a comma. */
static World *village(const char *plot, const char *bo)
{
    return given("{" VILLAGE ", 'plots': {'starter': ['%s']}, 'people': ["
                 "{'id': 'ada', 'home': 'mill', 'regard': {'bo': -0.01}, 'traits': {'honesty': 1, "
                 "'courage': 1}},"
                 "{%s 'id': 'bo', 'home': 'mill'}, {'id': 'cy', 'home': 'mill'},"
                 "{'id': 'di', 'home': 'mill', 'parents': ['cy']}, {'id': 'ed', 'home': 'mill', "
                 "'parents': ['cy']}]}",
                 plot, bo);
}

static void steal(World *world)
{
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'bo', 'seenBy': ['ada']}");
}

TEST(each_has_a_title_several_endings_and_several_wordings)
{
    const json_t *plots = at(file_json("core/modules/plots/starter.json"), "plots/plots");
    ck_assert_uint_ge(json_array_size(plots), 24);
    size_t i, j;
    json_t *plot, *stage;
    json_array_foreach (plots, i, plot) {
        int endings = 0;
        assert_contains(text_at(plot, "title"), "{");
        json_array_foreach (at(plot, "stages"), j, stage) {
            endings += !at(stage, "next");
            assert_contains(text_at(stage, "tell"), "|");
            ck_assert_uint_gt(json_array_size(at(stage, "seenBy")), 0);
        }
        ck_assert_msg(endings > 1, "%s has one ending", text_at(plot, "id"));
    }
}

TEST(an_honest_thief_who_is_confronted_owns_up)
{
    World *world = village("theft_confronted", "'traits': {'honesty': 1, 'temper': 0},");
    steal(world);
    advance(world, 4 * 1440);
    ck_assert_str_eq(stages_of(world), "seen confronted owned_up");
}

TEST(a_confronted_player_is_waited_for_and_never_spoken_for)
{
    World *world = village("theft_confronted", "'player': true,");
    steal(world);
    advance(world, 9 * 1440);
    ck_assert_str_eq(stages_of(world), "seen confronted unanswered reported");
}

/* A report of the worst crime gives a heat of 10, at which a trial is certain. */
TEST(an_old_offender_is_confined_or_banished_and_a_player_is_never_banished)
{
    World *world = village("trial", "'player': true, 'vars': {'convictions': 9},");
    for (int tries = 0; tries < 20 && !strstr(stages_of(world), "guilty"); tries++) {
        advance(world, 41 * 1440);
        submit(world, "mind.believe", "{'id': 'ada', 'key': 'did:bo:theft'}");
        submit(world, "gossip.report", "{'witness': 'ada', 'actor': 'bo', 'kind': 'theft'}");
        advance(world, 4 * 1440);
    }
    assert_contains(stages_of(world), "summoned heard guilty confined");
}

TEST(a_death_brings_a_funeral_and_a_legacy_to_quarrel_over)
{
    World *world = village("funeral", "");
    submit(world, "cradle.depart", "{'id': 'cy', 'why': 'died'}");
    advance(world, 5 * 1440);
    ck_assert_str_eq(stages_of(world), "arranged spoke");

    world = village("inheritance", "");
    submit(world, "cradle.depart", "{'id': 'cy', 'why': 'died'}");
    advance(world, 15 * 1440);
    assert_contains(stages_of(world), "left claimed ");
    assert_json(at(last_stage(world), "why"), "'finished'");
}

TEST(by_day_puts_off_what_would_fall_at_night)
{
    World *world = mill_with("{'id': 'p', 'byDay': true, 'cast': {'a': {}}, 'stages': [{'id': 's', "
                             "'next': [{'after': 1080, 'to': 't'}]}, {'id': 't'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'ada'}}");
    advance(world, 1439);
    ck_assert_str_eq(stages_of(world), "s");
    advance(world, 13 * 60 + 2);
    ck_assert_str_eq(stages_of(world), "s t");
}

TEST(pace_scales_the_chance_of_a_want)
{
    World *world = mill_with("{'id': 'p', 'on': {'each': 'day'}, 'chance': 0.01, 'cast': {'a': "
                             "'who.0'}, 'stages': [{'id': 's'}]}");
    submit(world, "tune", "{'module': 'plots', 'values': {'pace': 100}}");
    advance(world, 900);
    forget_events(world, true);
    advance(world, 1440);
    ck_assert_str_eq(stages_of(world), "s s s");
}

/* Every stage whose cast holds no islander, with its time. */
static const char *stories_of_the_town(bool with_island)
{
    json_t *definition = file_json("server/worlds/town.json"), *event;
    if (with_island) {
        json_array_append(at(definition, "places"), parsed("{'id': 'isle', 'region': 'isle'}"));
        for (int i = 0; i < 2; i++)
            json_array_append(at(definition, "people"),
                              parsed("{'id': 'islander%d', 'home': 'isle', 'traits': {'temper': "
                                     "0}, 'regard': {'islander%d': 0.5}}",
                                     i, 1 - i));
    }
    json_object_set_new(at(definition, "moduleConfig/plots"), "pace", json_integer(100));
    World *world = given_json(definition);
    advance(world, 3 * 1440);
    const char *all = "";
    size_t i, islanders = 0;
    const json_t *events = events_of(world, "plots:stage");
    json_array_foreach (events, i, event) {
        if (strstr(dumped(at(event, "who")), "islander"))
            islanders++;
        else
            all = text_of("%s%f %s\n", all, number_at(event, "t"), dumped(at(event, "data/text")));
    }
    ck_assert_uint_gt(json_array_size(events), 20);
    ck_assert_int_eq(islanders > 0, with_island);
    return all;
}

TEST(stories_far_away_change_none_of_the_towns)
{
    ck_assert(strcmp(stories_of_the_town(true), stories_of_the_town(false)) == 0);
}
