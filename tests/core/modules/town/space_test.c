/* Space that the game owns: `observe`, and walks that wait for `report`. */
#include "tests/core/modules/town/town_test.h"

#define GAME "{'space': 'game'}"

/* Ann, Bo and Cy each sit for 100 minutes in the hall, which is ten minutes from the yard. */
static World *hall(const char *config, const char *hall_keys)
{
    return given("{'config': %s, 'places': [{'id': 'hall' %s}, {'id': 'nook', 'in': 'hall'},"
                 " {'id': 'yard'}], 'links': [['hall', 'yard', 10]],"
                 " 'actions': [{'id': 'sit', 'minutes': 100, 'base': 1}],"
                 " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
                 " 'moduleConfig': {'gossip': {'gossip': 0}},"
                 " 'people': [{'id': 'ann', 'home': 'hall'}, {'id': 'bo', 'home': 'hall'},"
                 "  {'id': 'cy', 'home': 'hall'}]}",
                 config, hall_keys);
}

static void observe(World *world, const char *entries)
{
    submit(world, "observe", "{'people': [%s]}", entries);
}

static int met(const World *world, const char *a, const char *b)
{
    return (int)eval_number(world, a, b, "met");
}

static const char *near(const World *world, const char *id)
{
    json_t *list = at(sheet(world, id), "near");
    char initials[8] = "";
    for (const char *const *other = (const char *[]){"ann", "bo", "cy", NULL}; *other; other++)
        if (list && strstr(dumped(list), *other))
            initials[strlen(initials)] = **other;
    return text_of("%s", initials);
}

static bool sees(World *world, const char *player, const char *other)
{
    world_ask_as(world, player, &(Errors){0});
    bool seen = strstr(dumped(view(world, "people", "{}")), text_of("\"%s\"", other));
    world_ask_freely(world);
    return seen;
}

TEST(sharing_a_place_is_not_enough_to_meet)
{
    ck_assert_int_gt(met(hall("{}", ""), "ann", "bo"), 0);
    ck_assert_int_eq(met(hall(GAME, ""), "ann", "bo"), 0);
    ck_assert_int_eq(met(hall("{}", ", 'space': 'game'"), "ann", "bo"), 0);
    ck_assert_int_gt(met(hall(GAME, ", 'space': 'kith'"), "ann", "bo"), 0);
}
END_TEST

TEST(two_who_come_near_meet_once_however_they_hover)
{
    World *world = hall(GAME, "");
    for (int i = 0; i < 5; i++) {
        observe(world, "{'id': 'ann', 'near': []}");
        advance(world, 1);
        observe(world, "{'id': 'ann', 'near': ['bo']}");
    }
    ck_assert_int_eq(met(world, "ann", "bo"), 1);
    ck_assert_int_eq(met(world, "ann", "cy"), 0);
    advance(world, 100);
    ck_assert_int_eq(met(world, "ann", "bo"), 2);
    ck_assert_int_eq(met(world, "bo", "cy"), 0);
}
END_TEST

TEST(nearness_is_mutual_and_holds_until_it_is_replaced)
{
    World *world = hall(GAME, "");
    observe(world, "{'id': 'ann', 'near': ['bo', 'cy', 'ann', 'bo']}, {'id': 'bo', 'near': []}");
    ck_assert_str_eq(near(world, "ann"), "bc");
    ck_assert_str_eq(near(world, "bo"), "a");
    advance(world, 500);
    world = restored(world);
    observe(world, "{'id': 'bo', 'near': ['cy']}, {'id': 'ann', 'place': 'hall'}");
    ck_assert_str_eq(near(world, "ann"), "c");
    ck_assert_str_eq(near(world, "cy"), "ab");
    submit(world, "remove", "{'id': 'bo'}");
    observe(world, "{'id': 'bo', 'place': 'yard', 'near': ['ann']}, {'id': 'ann', 'near': ['bo']}");
    ck_assert_str_eq(near(world, "cy"), "");
    ck_assert_str_eq(near(world, "ann"), "");
}
END_TEST

TEST(only_those_near_witness_a_crime_or_are_seen)
{
    World *world = hall(GAME, "");
    observe(world, "{'id': 'ann', 'near': ['bo']}, {'id': 'bo', 'place': 'yard'}");
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'ann'}");
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 1);
    ck_assert_str_eq(text_at(last_event(world, "gossip:witnessed"), "id"), "bo");
    ck_assert(sees(world, "ann", "bo"));
    ck_assert(!sees(world, "ann", "cy"));
}
END_TEST

TEST(nearness_lapses_for_someone_who_is_out_of_the_games_space)
{
    World *world = hall("{}", ", 'space': 'game'");
    observe(world, "{'id': 'ann', 'near': ['bo']}");
    ck_assert(sees(world, "ann", "bo"));
    observe(world, "{'id': 'bo', 'place': 'yard'}");
    ck_assert(!sees(world, "ann", "bo"));
}
END_TEST

TEST(an_exchange_draws_in_those_near_and_ends_when_its_members_draw_apart)
{
    World *world = hall("{'space': 'game', 'meetMax': 0}", "");
    submit(world, "define",
           "{'bree': {'kinds': [{'id': 'chat', 'turns': 40, 'group': true}]},"
           " 'moduleConfig': {'bree': {'joinChance': 1, 'joinRegard': -1}}}");
    observe(world, "{'id': 'ann', 'near': ['bo']}");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo'}");
    advance(world, 2);
    ck_assert_uint_eq(json_array_size(at(last_event(world, "bree:start"), "who")), 2);
    ck_assert_uint_eq(count_events(world, "bree:end"), 0);
    observe(world, "{'id': 'bo', 'near': []}");
    ck_assert_uint_eq(count_events(world, "bree:end"), 1);

    observe(world, "{'id': 'ann', 'near': ['bo', 'cy']}, {'id': 'bo', 'near': ['cy']}");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo'}");
    ck_assert_uint_eq(json_array_size(at(last_event(world, "bree:start"), "who")), 3);
}
END_TEST

TEST(a_held_exchange_ends_as_soon_as_its_members_draw_apart)
{
    World *world = hall("{'space': 'game', 'meetMax': 0}", "");
    submit(world, "define", "{'bree': {'starter': true}}");
    observe(world, "{'id': 'ann', 'near': ['bo']}");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo', 'hold': ['ann']}");
    advance(world, 5);
    ck_assert_uint_gt(json_array_size(look(world, "bree.options", "{'who': 'ann'}")), 0);
    observe(world, "{'id': 'ann', 'near': ['cy']}");
    ck_assert_uint_eq(count_events(world, "bree:end"), 1);
    assert_json(look(world, "bree.options", "{'who': 'ann'}"), "[]");
}
END_TEST

TEST(a_seeker_asks_the_game_to_walk_them_up_to_someone_in_the_same_place)
{
    World *world = hall("{'space': 'game', 'meetMax': 0, 'walkPatience': 100}", "");
    submit(world, "define",
           "{'bree': {'kinds': [{'id': 'chat', 'turns': 40}]},"
           " 'actions': [{'id': 'resolve', 'minutes': 1, 'rank': -1, 'then': ['seek:chat']}]}");
    observe(world, "{'id': 'ann', 'near': ['bo']}");
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'resolve', 'target': 'bo'}}");
    advance(world, 0.5);
    observe(world, "{'id': 'ann', 'near': []}");
    advance(world, 5);
    ck_assert_uint_eq(count_events(world, "set-out"), 1);
    ck_assert_str_eq(text_at(last_event(world, "set-out"), "toward"), "bo");
    ck_assert_uint_eq(count_events(world, "bree:start"), 0);
    observe(world, "{'id': 'ann', 'near': ['bo']}");
    submit(world, "report", "{'id': 'ann', 'outcome': 'done'}");
    advance(world, 0.5);
    ck_assert_uint_eq(count_events(world, "bree:start"), 1);
}
END_TEST

TEST(a_walk_waits_for_its_report_up_to_its_patience)
{
    World *world = hall(GAME, "");
    for (const char *const *id = (const char *[]){"ann", "bo", "cy", NULL}; *id; id++)
        submit(world, "go", "{'id': '%s', 'to': 'yard'}", *id);
    assert_near(number_at(last_event(world, "set-out"), "end"), 10);
    advance(world, 29);
    observe(world, "{'id': 'ann', 'place': 'hall'}");
    ck_assert_uint_eq(count_events(world, "arrive"), 0);
    submit(world, "report", "{'id': 'bo', 'outcome': 'done'}");
    assert_place(world, "bo", "yard");
    submit(world, "report", "{'id': 'cy', 'outcome': 'failed'}");
    assert_place(world, "cy", "hall");
    world = restored(world);
    advance(world, 1);
    assert_place(world, "ann", "yard");
}
END_TEST

TEST(a_move_inside_a_root_is_a_walk_too)
{
    World *world = hall(GAME, "");
    submit(world, "go", "{'id': 'ann', 'to': 'nook'}");
    assert_near(number_at(sheet(world, "ann"), "doing/end"), 0.5 * 3);
    advance(world, 1.5);
    assert_place(world, "ann", "nook");
}
END_TEST

#define AFTER_A_GOOD_ENTRY "{'people': [{'id': 'ann', 'near': ['bo']}, %s]}"

TEST(a_bad_observation_is_refused_whole)
{
    World *world = hall(GAME, "");

    assert_contains(refusal(world, "observe", AFTER_A_GOOD_ENTRY, "{'id': 'zed'}"),
                    "/people/1/id: unknown person");
    assert_contains(refusal(world, "observe", AFTER_A_GOOD_ENTRY, "{'id': 'bo', 'near': ['zed']}"),
                    "/people/1/near/0: unknown person");
    assert_contains(refusal(world, "observe", AFTER_A_GOOD_ENTRY, "{'id': 'bo', 'place': 'moon'}"),
                    "/people/1/place: unknown place");
    assert_contains(refusal(world, "observe", AFTER_A_GOOD_ENTRY, "{'id': 'ann'}"),
                    "has an entry already");
}
END_TEST

TEST(at_most_256_are_near_one_person)
{
    json_t *people = parsed("[{'id': 'star'}]"), *entries = parsed("[]");
    for (int i = 0; i < 257; i++)
        json_array_append(people, parsed("{'id': 'p%d'}", i));
    for (int i = 0; i < 256; i++)
        json_array_append(entries, parsed("{'id': 'p%d', 'near': ['star']}", i));
    World *world = given("{'config': " GAME ", 'people': %s}", dumped(people));
    submit(world, "observe", "{'people': %s}", dumped(entries));
    assert_contains(refusal(world, "observe", "{'people': [{'id': 'p256', 'near': ['star']}]}"),
                    "more than 256 people near \"star\"");
    observe(world, "{'id': 'p256', 'near': ['star']}, {'id': 'p0', 'near': []}");
}
END_TEST
