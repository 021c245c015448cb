#include "tests/core/modules/life/years.h"

/* Gran's children are Ma and Unc. Ma's are Ann and Bo, Unc's is Cuz. Kid is Ann's, Tot is Kid's,
 * and Far is Cuz's. Nobody has a `born`, so all are 30. */
#define CLAN                                                                                       \
    "{'id': 'gran'}, {'id': 'ma', 'parents': ['gran']}, {'id': 'unc', 'parents': ['gran']}, "      \
    "{'id': 'out'},"                                                                               \
    "{'id': 'ann', 'parents': ['ma']}, {'id': 'bo', 'parents': ['out', 'ma']}, {'id': 'cuz', "     \
    "'parents': ['unc']},"                                                                         \
    "{'id': 'kid', 'parents': ['ann']}, {'id': 'tot', 'parents': ['kid']}, {'id': 'far', "         \
    "'parents': ['cuz']}"

static bool may_pair(const World *world, const char *a, const char *b)
{
    bool allowed =
        json_is_true(at(look(world, "cradle.mayPair", "{'a': '%s', 'b': '%s'}", a, b), "allowed"));
    ck_assert(
        allowed ==
        json_is_true(at(look(world, "cradle.mayPair", "{'a': '%s', 'b': '%s'}", b, a), "allowed")));
    return allowed;
}

TEST(close_kin_are_barred_and_others_are_not)
{
    World *world = village("", STILL, CLAN);
    const char *barred[][2] = {{"ann", "ann"}, {"ann", "ma"},  {"ann", "bo"},
                               {"ann", "unc"}, {"ann", "cuz"}, {"tot", "gran"}};
    for (size_t i = 0; i < sizeof barred / sizeof *barred; i++)
        ck_assert_msg(!may_pair(world, barred[i][0], barred[i][1]), "%s, %s", barred[i][0],
                      barred[i][1]);
    ck_assert(may_pair(world, "kid", "far"));
    ck_assert(may_pair(world, "ann", "far"));
    ck_assert(may_pair(world, "out", "unc"));
    assert_contains(refusal(world, "cradle.pair", "{'a': 'ann', 'b': 'cuz'}"),
                    "share a parent or grandparent");
    assert_contains(refusal(world, "cradle.birth", "{'parents': ['tot', 'gran']}"),
                    "one descends from the other");
    assert_contains(refusal(world, "relations.setPartner", "{'a': 'ann', 'b': 'bo'}"),
                    "share a parent");
}
END_TEST

TEST(kinship_holds_through_the_departed_and_a_snapshot)
{
    World *world = village("", STILL, CLAN);
    submit(world, "remove", "{'id': 'ma'}");
    submit(world, "cradle.depart", "{'id': 'unc'}");
    submit(world, "remove", "{'id': 'kid'}");
    world = restored(world);
    ck_assert(!may_pair(world, "tot", "gran"));
    submit(world, "remove", "{'id': 'gran'}");
    ck_assert(!may_pair(world, "ann", "cuz"));
    submit(world, "person", "{'id': 'lost', 'def': {'parents': ['ma']}}");
    ck_assert(!may_pair(world, "lost", "bo"));
}
END_TEST

TEST(adulthood_begins_at_eighteen_to_the_minute)
{
    World *world = village("", STILL, "{'id': 'ann'}, {'id': 'bo', 'born': -9460799}");
    assert_contains(refusal(world, "cradle.pair", "{'a': 'ann', 'b': 'bo'}"), "must be adults");
    assert_contains(refusal(world, "cradle.birth", "{'parents': ['bo']}"), "must be an adult");
    advance(world, 1);
    ck_assert(may_pair(world, "ann", "bo"));
}
END_TEST

TEST(no_setting_lets_a_child_pair)
{
    World *world =
        village("",
                "'stages': [['adult', 0]], 'pairStages': ['adult'], 'fertile': [0, 99], "
                "'ageUnknown': 50, 'autoPair': {'regard': 0, 'attraction': 0}",
                "{'id': 'ann', 'regard': {'pip': 1, 'tag': 1}}, {'id': 'pip', 'born': -4730400, "
                "'regard': {'ann': 1}}, {'id': 'tag', 'tags': ['child'], 'regard': {'ann': 1}}");
    advance(world, 2 * 1440);
    ck_assert_uint_eq(count_events(world, "paired"), 0);
    ck_assert(!may_pair(world, "ann", "pip") && !may_pair(world, "ann", "tag"));
}
END_TEST

TEST(a_shorter_year_still_leaves_a_child_its_years_to_go)
{
    World *world = village("", STILL, "{'id': 'ann'}, {'id': 'pip', 'born': -4730400}");
    submit(world, "tune", "{'module': 'cradle', 'values': {'year': 1440}}");
    world = restored(world);
    advance(world, 9 * 1440 - 1);
    ck_assert(!may_pair(world, "ann", "pip"));
    advance(world, 1);
    ck_assert(may_pair(world, "ann", "pip"));
}
END_TEST

#define LOVERS                                                                                     \
    "{'id': 'ann', 'born': -10512000, 'partner': 'bo', 'attraction': {'bo': 0.9}}, {'id': 'bo', "  \
    "'attraction': {'ann': 0.9}}, {'id': 'ma'}"

static void assert_parted_for_good(World *world)
{
    assert_near(term(world, "bo", "married"), 0);
    assert_near(term(world, "ann", "married"), 0);
    assert_near(eval_number(world, "bo", "ann", "attraction"), 0);
    ck_assert_str_eq(health_over(world, 0.1, FINDING_BROKEN), "");
}

TEST(a_longer_year_dissolves_a_couple_for_good)
{
    World *world = village("", STILL, LOVERS);
    assert_near(term(world, "bo", "married"), 1);
    submit(world, "tune", "{'module': 'cradle', 'values': {'year': 1051200}}");
    assert_parted_for_good(world);
    submit(world, "tune", "{'module': 'cradle', 'values': {'year': null}}");
    ck_assert(may_pair(world, "ann", "bo"));
    assert_parted_for_good(world);
}
END_TEST

TEST(a_define_dissolves_a_couple_that_no_longer_passes)
{
    const char *changes[] = {"{'id': 'ann', 'born': -100}", "{'id': 'bo', 'tags': ['child']}",
                             "{'id': 'ann', 'parents': ['ma']}, {'id': 'bo', 'parents': ['ma']}"};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        World *world = village("", STILL, LOVERS);
        submit(world, "define", "{'people': [%s]}", changes[i]);
        assert_parted_for_good(world);
    }
}
END_TEST

TEST(a_stage_that_tags_someone_a_child_dissolves_their_couple)
{
    World *world = village("'cradle': {'onStage': {'elder': {'tags': ['child']}}},",
                           "'stages': [['adult', 0], ['elder', 20.001]]," STILL,
                           "{'id': 'ann', 'born': -10512000, 'partner': 'bo'}, {'id': 'bo', "
                           "'attraction': {'ann': 0.9}}");
    advance(world, 1440);
    assert_parted_for_good(world);
}
END_TEST

TEST(a_define_cannot_age_a_child_or_undo_descent)
{
    World *world =
        village("", STILL, CLAN ", {'id': 'pip', 'born': -100}, {'id': 'tag', 'tags': ['child']}");
    assert_contains(refusal(world, "define", "{'people': [{'id': 'pip', 'born': -99999999}]}"),
                    "/people/0/born: cannot make \"pip\" older");
    assert_contains(refusal(world, "define", "{'people': [{'id': 'pip', 'born': null}]}"),
                    "/people/0/born");
    assert_contains(refusal(world, "define", "{'people': [{'id': 'tag', 'tags': []}]}"),
                    "/people/0/tags");
    assert_contains(refusal(world, "define", "{'people': [{'id': 'ann', 'parents': []}]}"),
                    "descent cannot be undone");
    submit(world, "define",
           "{'people': [{'id': 'pip', 'name': 'P'}, {'id': 'tag', 'name': 'T'}, {'id': 'ann', "
           "'name': 'A'}]}");
    ck_assert(!may_pair(world, "out", "pip") && !may_pair(world, "out", "tag") &&
              !may_pair(world, "ann", "bo"));
}
END_TEST

TEST(definitions_are_vetted_with_pointers)
{
    assert_contains(
        load_errors("{'people': [{'id': 'ann', 'partner': 'pip'}, {'id': 'pip', 'born': -100}]}"),
        "/people/0/partner: \"ann\" and \"pip\" cannot be a couple");
    assert_contains(load_errors("{'people': [{'id': 'ann', 'attraction': {'pip': 0.1}}, {'id': "
                                "'pip', 'tags': ['child']}]}"),
                    "/people/0/attraction/pip");
    assert_contains(
        load_errors("{'people': [{'id': 'eve', 'partner': 'cuz', 'parents': ['ma']}, " CLAN "]}"),
        "/people/0/partner");
    assert_contains(load_errors("{'people': [{'id': 'eve', 'parents': ['ann', 'bo']}, " CLAN "]}"),
                    "/people/0/parents");
    assert_contains(load_errors("{'people': [{'id': 'a', 'parents': ['b']}, {'id': 'b', 'parents': "
                                "['c']}, {'id': 'c', 'parents': ['a']}]}"),
                    "/people/2/parents/0: would make \"c\" their own ancestor");
    assert_contains(load_errors("{'people': [{'id': 'a', 'born': -15768000}, {'id': 'b', 'born': "
                                "-7884000, 'parents': ['a']}]}"),
                    "under 18 when \"b\" was born");
    assert_contains(
        load_errors("{'people': [{'id': 'eve', 'parents': ['out', 'gran', 'far']}, " CLAN "]}"),
        "one or two different people");
}
END_TEST

TEST(a_refused_definition_leaves_the_tree_as_it_was)
{
    World *world = village("", STILL, CLAN);
    assert_contains(refusal(world, "define",
                            "{'people': [{'id': 'eve', 'parents': ['ma'], 'partner': 'ann'}]}"),
                    "/people/0/partner");
    submit(world, "person", "{'id': 'eve'}");
    ck_assert(may_pair(world, "eve", "ann"));
    assert_json(look(world, "cradle.children", "{'id': 'ma'}"), "['ann', 'bo']");
}
END_TEST

#define ANN_BO_AND_PIP "{'id': 'ann'}, {'id': 'bo'}, {'id': 'pip', 'born': -4730400}"

static bool finds_words(World *world, const char *who, const char *to, const char *asked)
{
    return !json_is_null(
        submit(world, "speech.say", "{'who': '%s', 'to': %s, %s}", who, to, asked));
}

TEST(romantic_lines_are_said_only_between_a_possible_couple)
{
    World *world =
        village("'bree': {'starter': true, 'topics': [{'id': 'vows', 'tags': ['romantic']}],"
                "         'kinds': [{'id': 'woo', 'tags': ['romantic'], 'line': 'court'},"
                "                   {'id': 'date', 'tags': ['romantic'], 'line': 'joke'}]},"
                "'speech': {'lines': [{'key': 'ode', 'topic': 'poem', 'tags': ['romantic']},"
                "  {'key': 'vow', 'topic': 'vows.open'}, {'key': 'bow', 'topic': 'court.bye'}]},",
                STILL, ANN_BO_AND_PIP);
    world = restored(world);
    const char *asked[] = {"'topic': 'sweet_nothings.open'", "'key': 'flirt.open'",
                           "'topic': 'poem'", "'topic': 'vows.open'", "'key': 'bow'"};
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++) {
        ck_assert_msg(finds_words(world, "ann", "'bo'", asked[i]), "%s", asked[i]);
        ck_assert_msg(!finds_words(world, "ann", "'pip'", asked[i]), "%s", asked[i]);
        ck_assert_msg(!finds_words(world, "pip", "'ann'", asked[i]), "%s", asked[i]);
        ck_assert_msg(!finds_words(world, "pip", "null", asked[i]), "%s", asked[i]);
    }
    ck_assert(finds_words(world, "ann", "'pip'", "'topic': 'joke.open'"));
}
END_TEST

TEST(a_kind_that_is_not_romantic_cannot_borrow_the_words_of_one)
{
    const char *kinds[] = {"{'id': 'flirt'}", "{'id': 'natter', 'line': 'flirt'}"};
    for (int i = 0; i < 2; i++) {
        World *world = village(text_of("'bree': {'starter': true, 'kinds': [%s]},", kinds[i]),
                               STILL, ANN_BO_AND_PIP);
        const char *kind = i ? "natter" : "flirt";
        submit(world, "bree.start", "{'kind': '%s', 'a': 'ann', 'b': 'bo'}", kind);
        submit(world, "bree.start", "{'kind': '%s', 'a': 'ann', 'b': 'pip'}", kind);
        json_t *turns = events_of(world, "bree:turn");
        assert_contains(text_at(turns, "0/data/key"), "flirt.open");
        ck_assert(!strstr(dumped(at(turns, "1/data")), "\"key\":\"flirt"));
    }
}
END_TEST

TEST(a_romantic_exchange_that_the_guard_stops_leaves_nothing)
{
    World *world =
        village("'places': [{'id': 'inn'}], 'bree': {'kinds': [{'id': 'woo', 'tags': ['romantic'],"
                " 'turns': 6, 'base': 9, 'on': {'end': {'memory': 5, 'then': ['var.wooed']}}}]},",
                STILL, "{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}");
    submit(world, "bree.start", "{'kind': 'woo', 'a': 'ann', 'b': 'bo'}");
    submit(world, "define", "{'people': [{'id': 'bo', 'tags': ['child']}]}");
    advance(world, 30);
    assert_json(at(events_of(world, "bree:end"), "0/data/why"), "'interrupted'");
    ck_assert_uint_eq(count_events(world, "bree:turn"), 1);
    assert_near(term(world, "bo", "= var.wooed or memories or felt:good_talk"), 0);
}
END_TEST

TEST(someone_with_no_born_who_begins_as_a_child_grows_up_only_with_time)
{
    World *world = village("", DAY_YEARS ", 'ageUnknown': 10," STILL,
                           "{'id': 'ann', 'born': -43200}, {'id': 'pip'},"
                           "{'id': 'tag', 'tags': ['child']}");
    assert_contains(
        refusal(world, "define", "{'people': [{'id': 'tag', 'born': -43200, 'tags': []}]}"),
        "/people/0/born");
    submit(world, "define", "{'people': [{'id': 'tag', 'born': -14400}]}");
    submit(world, "tune", "{'module': 'cradle', 'values': {'ageUnknown': 30}}");
    advance(world, 8 * 1440 - 1);
    ck_assert(!may_pair(world, "ann", "pip"));
    advance(world, 1);
    ck_assert(may_pair(world, "ann", "pip"));
}
END_TEST
