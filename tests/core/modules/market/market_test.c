#include "core/modules/market/internal.h"
#include "tests/support/edited.h"

#define STARTER "'starter': true"

/* An open 8 by 8 map, half an hour before noon. With this seed, ann is the `{a}` of her chats with
 * bo. */
static World *market(const char *declarations, const char *settings)
{
    return given(
        "{'seed': 'fair', 'start': 690, 'market': {%s}, 'moduleConfig': {'market': {%s}},"
        " 'map': {'legend': {'.': {}}, 'regions': [{'id': 'vale', 'tiles': ['........', "
        "'........', '........', '........',"
        "  '........', '........', '........', '........']}, {'id': 'hill', 'tiles': ['.']}]}}",
        declarations, settings);
}

static void put_in(World *world, const char *region, const char *id, const char *profession, int x,
                   int y)
{
    submit(world, "define",
           "{'places': [{'id': 'by_%s', 'region': '%s', 'position': [%d, %d]}],"
           " 'people': [{'id': '%s', 'home': 'by_%s', 'profession': '%s'}]}",
           id, region, x, y, id, id, profession);
}

static void put(World *world, const char *id, const char *profession, int x, int y)
{
    put_in(world, "vale", id, profession, x, y);
}

/* Ann, a farmer, beside bo, a smith. */
static World *pair(const char *declarations, const char *settings)
{
    World *world = market(declarations, settings);
    put(world, "ann", "farmer", 3, 3);
    put(world, "bo", "smith", 4, 3);
    return world;
}

static size_t chats(const World *world)
{
    return count_events(world, "market:chat");
}

static size_t chats_after(World *world, double minutes)
{
    advance(world, minutes);
    return chats(world);
}

static const char *last_message(const World *world)
{
    return text_at(events_of(world, "market:chat"), "-1/data/message");
}

static json_t *bubbles(const World *world)
{
    return at(view(world, "scene", "{}"), "chats");
}

TEST(neighbours_are_those_within_reach_across_and_down)
{
    for (int reach = 0; reach <= 2; reach++) {
        for (int i = 0; i < 49; i++) {
            int across = i % 7 - 3, down = i / 7 - 3;
            World *world = market("", text_of("'reach': %d", reach));
            put(world, "ann", "farmer", 3, 4);
            put(world, "bo", "smith", 3 + across, 4 + down);
            ck_assert_uint_eq(chats_after(world, 30), abs(across) <= reach && abs(down) <= reach);
            discard(world);
        }
    }
}
END_TEST

TEST(two_neighbours_chat_at_noon)
{
    World *world = pair("'generic': ['{a} greets {b} at {place}. {c}']", "");
    ck_assert_uint_eq(chats_after(world, 29), 0);
    ck_assert_uint_eq(chats_after(world, 1), 1);
    assert_json(at(events_of(world, "market:chat"), "0/data"),
                "{'a': 'ann', 'b': 'bo', 'x': 3.5, 'y': 3, 'message': 'ann greets bo at by_ann. "
                "{c}', 'region': 'vale', 'place': 'by_ann'}");
    assert_json(at(events_of(world, "market:chat"), "0/who"), "['ann', 'bo']");
}
END_TEST

TEST(people_apart_or_in_different_regions_do_not_chat)
{
    World *world = market(STARTER, "");
    put(world, "ann", "farmer", 0, 0);
    put(world, "bo", "smith", 2, 0);
    put_in(world, "hill", "cy", "smith", 0, 0);
    ck_assert_uint_eq(chats_after(world, 1440), 0);
    assert_contains(health_over(world, 1, FINDING_NOTE), "nobody chatted");
}
END_TEST

TEST(a_pair_is_the_same_from_either_side)
{
    World *world = pair(STARTER, ""), *mirror = market(STARTER, "");
    put(mirror, "bo", "smith", 3, 3);
    put(mirror, "ann", "farmer", 4, 3);
    advance(world, 30);
    advance(mirror, 30);
    ck_assert_str_eq(last_message(world), last_message(mirror));
    assert_near(eval_number(world, "ann", "bo", "familiarity"), 1);
    assert_near(eval_number(world, "bo", NULL, "familiarity:ann"), 1);
}
END_TEST

TEST(nobody_chats_at_night)
{
    World *world = pair(STARTER, "'cooldown': 0");
    ck_assert_uint_eq(chats_after(world, 7.5 * 60), 8); /* 12:00 to 19:00 */
    ck_assert_uint_eq(chats_after(world, 9 * 60), 8);   /* To 4:00 */
    ck_assert_uint_eq(chats_after(world, 60), 9);
    submit(world, "tune", "{'module': 'market', 'values': {'night': [0, 0]}}");
    ck_assert_uint_eq(chats_after(world, 1440), 9 + 24);
}
END_TEST

TEST(a_pair_does_not_chat_two_ticks_running)
{
    ck_assert_uint_eq(chats_after(pair(STARTER, ""), 30 + 239), 1);
}
END_TEST

TEST(a_pair_chats_again_after_the_cooldown)
{
    ck_assert_uint_eq(chats_after(pair(STARTER, ""), 30 + 240), 2);
}
END_TEST

static World *cluster(int people, const char *settings)
{
    World *world = market(STARTER, settings);
    for (int i = 0; i < people; i++)
        put(world, text_of("p%d", i), "farmer", 1, 1);
    return world;
}

TEST(a_cluster_of_eight_has_three_chats_a_tick_in_each_region)
{
    World *world = cluster(8, "");
    ck_assert_uint_eq(chats_after(world, 30), 3);
    put_in(world, "hill", "ann", "farmer", 0, 0);
    put_in(world, "hill", "bo", "farmer", 0, 0);
    ck_assert_uint_eq(chats_after(world, 60), 3 + 3 + 1);
}
END_TEST

TEST(below_the_cap_every_pair_chats_once)
{
    ck_assert_uint_eq(chats_after(cluster(8, "'maxPerTick': 100, 'cooldown': 0"), 30), 28);
}
END_TEST

TEST(the_chats_do_not_always_fall_to_the_same_pairs)
{
    World *world = cluster(8, "'cooldown': 0");
    ck_assert_uint_eq(chats_after(world, 10 * 1440), 450);
    /* 450 chats over 28 pairs is 16 each. */
    for (int a = 0; a < 8; a++) {
        for (int b = 0; b < a; b++) {
            double count = eval_number(world, text_of("p%d", a), text_of("p%d", b), "familiarity");
            ck_assert(count >= 4 && count <= 32);
        }
    }
}
END_TEST

TEST(a_bubble_has_the_midpoint_and_the_message)
{
    World *world = market("'generic': '{a} and {b} talk.'", "");
    put(world, "ann", "farmer", 3, 3);
    put(world, "bo", "smith", 4, 4);
    advance(world, 30);
    assert_json(bubbles(world),
                "[{'a': 'ann', 'b': 'bo', 'x': 3.5, 'y': 3.5, 'message': 'ann and bo talk.',"
                " 'region': 'vale', 'place': 'by_ann', 't': 720, 'until': 840}]");
    assert_json(at(view(world, "scene", "{'region': 'hill'}"), "chats"), "[]");
}
END_TEST

TEST(a_bubble_goes_after_two_ticks)
{
    World *world = pair(STARTER, "");
    advance(world, 30 + 119);
    ck_assert_uint_eq(json_array_size(bubbles(world)), 1);
    advance(world, 1);
    assert_json(bubbles(world), "[]");
    assert_json(at(state_of(world), "mod/market/bubbles"), "[]");
}
END_TEST

TEST(a_farmer_and_a_smith_talk_of_plows_and_scythes)
{
    World *world = pair(STARTER, "'vary': true, 'cooldown': 0");
    for (int i = 0; i < 7; i++) {
        advance(world, 60);
        ck_assert(strstr(last_message(world), "plow") || strstr(last_message(world), "scythe"));
    }
}
END_TEST

TEST(the_starter_has_thirteen_pairings_and_five_generic_lines)
{
    json_t *definition = parsed("{'market': {" STARTER "}}");
    given_json(definition);
    ck_assert_uint_eq(json_array_size(at(definition, "market/templates")), 13);
    ck_assert_uint_eq(json_array_size(at(definition, "market/generic")), 5);
    const char *resolved = dumped(definition);
    given_json(definition);
    ck_assert_str_eq(dumped(definition), resolved);
}
END_TEST

TEST(a_template_fits_in_either_order_and_replaces_the_starters)
{
    World *world =
        pair(STARTER
             ", 'templates': [{'between': ['smith', 'farmer'], 'lines': ['{a} forges for {b}']}]",
             "");
    advance(world, 30);
    ck_assert_str_eq(last_message(world), "bo forges for ann");
    ck_assert_str_eq(text_at(events_of(world, "market:chat"), "0/data/a"), "bo");
}
END_TEST

TEST(the_template_with_the_most_conditions_that_hold_wins)
{
    World *world =
        pair("'generic': 'any', 'templates': ["
             "{'between': ['farmer', 'smith'], 'lines': 'second', 'if': ['familiarity>=1']},"
             "{'between': ['farmer', 'smith'], 'lines': 'third', 'if': ['familiarity>=2', "
             "'target.profession:smith']}]",
             "'cooldown': 0");
    const char *const expected[] = {"any", "second", "third"};
    for (int i = 0; i < 3; i++) {
        advance(world, 60);
        ck_assert_str_eq(last_message(world), expected[i]);
    }
}
END_TEST

TEST(a_pair_keeps_its_line_unless_lines_vary)
{
    World *world = pair("'generic': ['one', 'two', 'three']", "'cooldown': 0");
    advance(world, 60);
    const char *first = last_message(world);
    advance(world, 60);
    ck_assert_str_eq(last_message(world), first);
    submit(world, "tune", "{'module': 'market', 'values': {'vary': true}}");
    advance(world, 60);
    ck_assert_str_ne(last_message(world), first);
}
END_TEST

TEST(five_chats_make_a_pair_familiar_and_their_lines_warm)
{
    World *world = pair("'generic': 'cool', 'warm': 'warm'", "'cooldown': 0");
    ck_assert_uint_eq(chats_after(world, 4 * 60), 4);
    assert_near(eval_number(world, "ann", "bo", "familiar"), 0);
    advance(world, 60);
    assert_near(eval_number(world, "ann", "bo", "familiar"), 1);
    ck_assert_str_eq(last_message(world), "cool");
    advance(world, 60);
    ck_assert_str_eq(last_message(world), "warm");
}
END_TEST

TEST(a_profession_is_the_jobs_id_unless_given)
{
    World *world = given(
        "{'places': [{'id': 'p'}], 'actions': [{'id': 'work', 'minutes': 5}], 'people': ["
        "{'id': 'ann', 'job': {'id': 'smith', 'place': 'p', 'action': 'work', 'shifts': [[8, 9]]}},"
        "{'id': 'bo', 'profession': 'poet', 'job': {'id': 'smith', 'place': 'p', 'action': 'work', "
        "'shifts': [[8, 9]]}}, {'id': 'cy'}]}");
    assert_json(eval(world, "ann", NULL, "profession"), "'smith'");
    assert_json(eval(world, "bo", NULL, "profession"), "'poet'");
    assert_json(eval(world, "cy", NULL, "profession"), "null");
}
END_TEST

TEST(sleepers_and_those_that_who_excludes_do_not_chat)
{
    World *world = pair("'who': '!var.mute'", "'cooldown': 0");
    submit(world, "define", "{'actions': [{'id': 'nap', 'minutes': 45, 'tags': ['sleep']}]}");
    submit(world, "direct", "{'id': 'bo', 'directive': {'do': 'nap'}}");
    ck_assert_uint_eq(chats_after(world, 30), 0);
    ck_assert_uint_eq(chats_after(world, 60), 1);
    submit(world, "setVar", "{'id': 'ann', 'name': 'mute', 'value': true}");
    ck_assert_uint_eq(chats_after(world, 60), 1);
}
END_TEST

TEST(players_and_those_whom_the_world_keeps_apart_do_not_chat)
{
    World *world = pair(STARTER, "");
    submit(world, "define", "{'people': [{'id': 'bo', 'player': true}]}");
    ck_assert_uint_eq(chats_after(world, 300), 0);
    world = pair(STARTER, "");
    submit(world, "define", "{'bree': {'together': 'profession:smith'}}");
    ck_assert_uint_eq(chats_after(world, 300), 0);
}
END_TEST

TEST(either_of_a_pair_may_come_first_in_their_line)
{
    int ann_first = 0;
    for (int seed = 0; seed < 40; seed++) {
        World *world =
            given("{'seed': '%d', 'start': 690, 'market': {}, 'places': [{'id': 'inn'}], 'people': "
                  "[{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}]}",
                  seed);
        advance(world, 30);
        ann_first += last_message(world)[0] == 'a';
        discard(world);
    }
    ck_assert(ann_first > 7 && ann_first < 33);
}
END_TEST

TEST(a_walker_chats_in_passing)
{
    World *world = market(STARTER, "");
    put(world, "ann", "farmer", 0, 0);
    put(world, "bo", "smith", 4, 1);
    advance(world, 27);
    submit(world, "go", "{'id': 'ann', 'to': [7, 0]}");
    ck_assert_uint_eq(chats_after(world, 3), 1);
    assert_near(number_at(bubbles(world), "0/x"), 3.5);
}
END_TEST

TEST(a_chat_is_a_five_minute_meeting_that_carries_news)
{
    World *world = pair(STARTER, "");
    submit(world, "tune", "{'module': 'relations', 'values': {'compatSpread': 0, 'meetMood': 0}}");
    submit(world, "tune", "{'module': 'gossip', 'values': {'gossipChance': 1}}");
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'wolves', 'value': true}");
    advance(world, 30);
    /* 0.03 * 5 / 30, times the 0.25 that regard is drawn toward. */
    assert_near(eval_number(world, "ann", "bo", "regard"), 0.00125);
    assert_near(eval_number(world, "bo", "ann", "regard"), 0.00125);
    assert_near(eval_number(world, "bo", NULL, "knows:wolves"), 1);
}
END_TEST

TEST(each_phase_begins_with_an_event)
{
    World *world = market("", "");
    assert_json(at(view(world, "scene", "{}"), "time"), "{'day': 0, 'hour': 11.5, 'phase': 'day'}");
    advance(world, 1440);
    const char *const phases[] = {"dusk", "night", "dawn", "day"};
    const double times[] = {17 * 60, 20 * 60, 29 * 60, 32 * 60};
    ck_assert_uint_eq(count_events(world, "market:phase"), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *event = json_array_get(events_of(world, "market:phase"), i);
        ck_assert_str_eq(text_at(event, "data/phase"), phases[i]);
        assert_near(number_at(event, "t"), times[i]);
    }
}
END_TEST

TEST(it_is_off_until_declared_and_needs_no_map)
{
    World *world =
        given("{'seed': 'fair', 'start': 600, 'places': [{'id': 'inn'}, {'id': 'hut'}], 'people': "
              "[{'id': 'ann', 'home': 'inn'},"
              " {'id': 'bo', 'home': 'inn'}, {'id': 'cy', 'home': 'hut'}]}");
    ck_assert_uint_eq(chats_after(world, 1440) + count_events(world, "market:phase"), 0);
    ck_assert_ptr_null(at(state_of(world), "mod/market"));
    submit(world, "define", "{'market': {}}");
    ck_assert_uint_eq(chats_after(world, 60), 1);
    ck_assert_str_eq(last_message(world), "ann and bo stop to chat.");
    assert_json(at(bubbles(world), "0/x"), "null");
}
END_TEST

TEST(retuning_every_moves_the_next_tick)
{
    World *world = pair(STARTER, "'cooldown': 0");
    advance(world, 2);
    submit(world, "tune", "{'module': 'market', 'values': {'every': 10}}");
    ck_assert_uint_eq(chats_after(world, 8), 1);
    ck_assert_uint_eq(chats_after(world, 20), 3);
}
END_TEST

TEST(someone_who_leaves_takes_their_records_and_bubbles)
{
    World *world = pair(STARTER, "");
    advance(world, 30);
    submit(world, "remove", "{'id': 'bo'}");
    assert_json(bubbles(world), "[]");
    assert_json(at(state_of(world), "mod/market/pairs"), "{}");
}
END_TEST

TEST(records_are_capped_and_never_cut_a_cooldown_short)
{
    World *world = cluster(70, "'maxPerTick': 10000");
    size_t first = chats_after(world, 30);
    ck_assert(first > 2000 && first <= 70 * 64 / 2);
    ck_assert_uint_eq(chats_after(world, 180), first);
    forget_events(world, false);
    World *twin = restored(world);
    ck_assert_str_eq(health_over(world, 0.125, FINDING_BROKEN), "");
    ck_assert_uint_gt(chats(world), 1000);
    ck_assert_uint_le(json_object_size(at(state_of(world), "mod/market/pairs")), 70 * 64);
    advance(twin, 180);
    ck_assert_uint_eq(world_hash(twin).whole, world_hash(world).whole);
}
END_TEST

TEST(a_malformed_template_is_refused)
{
    assert_contains(load_errors("{'market': {'templates': [{'between': ['a'], 'lines': ['x']}]}}"),
                    "/market/templates/0/between: must be a list of 2");
    assert_contains(
        load_errors("{'market': {'templates': [{'between': ['a', 'b'], 'lines': []}]}}"),
        "/market/templates/0/lines: must have at least one");
    assert_contains(load_errors("{'market': {'templates': [{'between': ['a', 'b'], 'lines': 'x', "
                                "'if': ['familar']}]}}"),
                    "did you mean \"familiar\"");
    assert_contains(load_errors("{'market': {'generic': ['%01001d']}}", 0),
                    "/market/generic/0: must be at most 1000 bytes");
}
END_TEST

TEST(a_save_with_a_one_sided_record_or_a_blank_bubble_is_refused)
{
    World *sound = pair("", "");
    advance(sound, 30);
    ck_assert_uint_eq(chats(sound), 1);
    assert_edit_refused(sound, market_person(world, 1)->records.count = 0,
                        "/state/mod/market/pairs");
    assert_edit_refused(sound, market_person(world, 1)->records.at[0].other = 1,
                        "/state/mod/market/pairs");
    assert_edit_refused(sound, market_of(world)->bubbles.at[0].line = NULL,
                        "/state/mod/market/bubbles/0/line");
}
END_TEST
