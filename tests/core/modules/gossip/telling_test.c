#include "core/kernel/kernel.h"
#include "core/modules/gossip/gossip.h"
#include "tests/support/test.h"

/* Ann tells, and Bo listens. */
static World *hamlet(const char *settings, const char *of_ann)
{
    return given(
        "{'moduleConfig': {'gossip': {%s}},"
        " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
        " 'relations': {'groups': [{'id': 'watch', 'kind': 'authority', 'members': ['pc', "
        "'sgt']}]},"
        " 'people': [{'id': 'ann' %s}, {'id': 'bo'}, {'id': 'cy'}, {'id': 'di'}, {'id': 'ivo'},"
        " {'id': 'pc'}, {'id': 'sgt'}]}",
        settings, of_ann);
}

static PersonId who(const World *world, const char *id)
{
    return person_find(world, sym(world, id));
}

static void believe(World *world, const char *key, double strength)
{
    submit(world, "mind.believe", "{'id': 'ann', 'key': '%s', 'str': %g}", key, strength);
}

static bool tell(World *world, const char *from, const char *to, const char *key)
{
    return gossip_tell(world, who(world, from), who(world, to), sym(world, key));
}

static json_t *pick(const World *world)
{
    return look(world, "gossip.pick", "{'from': 'ann', 'to': 'bo'}");
}

static json_t *last_told(const World *world)
{
    return at(events_of(world, "gossip:told"), "-1/data");
}

TEST(the_juiciest_belief_is_picked)
{
    World *world = hamlet("", "");
    believe(world, "rain", 1);
    believe(world, "did:cy:sang", 0.66);
    assert_json(pick(world), "'rain'");
    believe(world, "did:cy:sang", 0.67);
    believe(world, "did:ivo:theft", 0.33);
    assert_json(pick(world), "'did:cy:sang'");
    believe(world, "did:ivo:theft", 0.34);
    assert_json(pick(world), "'did:ivo:theft'");
    submit(world, "tune",
           "{'module': 'gossip', 'values': {'juice': {'did:ivo:theft': 0, 'rain': 2}}}");
    assert_json(pick(world), "'rain'");
}

TEST(news_goes_stale_by_the_hour)
{
    World *world = hamlet("", "");
    believe(world, "old", 1);
    advance(world, 600); /* 0.99^10 = 0.9044 */
    believe(world, "new", 0.9);
    assert_json(pick(world), "'old'");
    believe(world, "new", 0.91);
    assert_json(pick(world), "'new'");
}

TEST(old_news_is_not_picked_until_it_is_learned_again_or_the_floor_is_lowered)
{
    World *world = hamlet("", "");
    believe(world, "rain", 0.11);
    advance(world, 540); /* 0.11 × 0.99^9 = 0.1005 */
    assert_json(pick(world), "'rain'");
    advance(world, 60);
    assert_json(pick(world), "null");
    believe(world, "rain", 0.11);
    assert_json(pick(world), "'rain'");
    advance(world, 600);
    assert_json(pick(world), "null");
    submit(world, "tune", "{'module': 'gossip', 'values': {'newsFloor': 0.09}}");
    assert_json(pick(world), "'rain'");
}

TEST(a_secret_is_never_too_old_to_tell)
{
    World *world = hamlet("'newsFloor': 2", ", 'regard': {'ivo': -1}, 'beliefs': {'broke': true}");
    assert_json(pick(world), "null");
    submit(world, "gossip.secret",
           "{'id': 'debts', 'secret': {'about': 'ivo', 'key': 'broke', 'knownBy': ['ivo']}}");
    assert_json(pick(world), "'broke'");
}

TEST(a_tiff_is_told_only_while_fresh_and_by_one_to_whom_either_side_matters)
{
    World *world = hamlet("", ", 'regard': {'cy': 0.44}");
    submit(world, "define", "{'bree': {'kinds': [{'id': 'argue'}]}}");
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'did:cy:argue', 'value': 'di', 'str': 1}");
    assert_json(pick(world), "null"); /* 1.5 × 0.15 × 0.44 = 0.099 */
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'di', 'by': -0.65}");
    advance(world, 60); /* 0.225 × 0.65 × 0.7 = 0.102 */
    assert_json(pick(world), "'did:cy:argue'");
    advance(world, 10);
    assert_json(pick(world), "null");
}

TEST(a_fight_is_no_tiff_even_where_it_is_no_crime)
{
    World *world = hamlet("", ", 'beliefs': {'did:cy:fight': 'di'}");
    submit(world, "define", "{'bree': {'kinds': [{'id': 'fight'}]}}");
    assert_json(pick(world), "'did:cy:fight'");
}

TEST(tiffs_are_soon_forgotten_and_so_leave_room_for_news_of_a_crime)
{
    World *world = hamlet("", ", 'beliefs': {'did:ivo:theft': true}");
    submit(world, "define", "{'bree': {'kinds': [{'id': 'argue'}]}}");
    submit(world, "tune", "{'module': 'relations', 'values': {'beliefCap': 1}}");
    submit(world, "mind.believe", "{'id': 'bo', 'key': 'did:cy:argue', 'src': 'saw', 'str': 0.8}");
    assert_json(pick(world), "null");
    advance(world, 1440);
    assert_near(number_at(look(world, "mind.belief", "{'id': 'bo', 'key': 'did:cy:argue'}"), "str"),
                0.24);
    assert_json(pick(world), "'did:ivo:theft'");
}

TEST(some_beliefs_are_never_told)
{
    World *world =
        hamlet("", ", 'beliefs': {'@diary': 1, 'hushed': 1, 'shared': 1, 'did:bo:sang': true,"
                   " 'debt:bo': 5, 'did:cy:fight': 'bo'}");
    submit(world, "mind.hush", "{'id': 'ann', 'key': 'hushed'}");
    submit(world, "mind.believe", "{'id': 'bo', 'key': 'shared', 'value': 1}");
    assert_json(pick(world), "null");
    EACH (const Belief, belief, *beliefs_of(world, who(world, "ann")))
        ck_assert(!tell(world, "ann", "bo", belief->key->text));
    ck_assert_uint_eq(count_events(world, "gossip:told"), 0);

    submit(world, "mind.believe", "{'id': 'bo', 'key': 'shared', 'value': 2}");
    assert_json(pick(world), "'shared'");
    ck_assert(!tell(world, "ann", "bo", "shared"));
    assert_json(at(last_told(world), "accepted"), "false");
    submit(world, "mind.hush", "{'id': 'ann', 'key': 'hushed', 'on': false}");
    ck_assert(tell(world, "ann", "bo", "hushed"));
}

TEST(a_belief_is_about_someone_who_joins_after_it_began)
{
    World *world = hamlet("", ", 'beliefs': {'did:newt:sang': true}");
    submit(world, "person", "{'id': 'newt'}");
    ck_assert(!tell(world, "ann", "newt", "did:newt:sang"));
    ck_assert(tell(world, "ann", "bo", "did:newt:sang"));
}

TEST(news_weakens_with_each_telling_and_stops_at_the_third)
{
    World *world = hamlet("", ", 'beliefs': {'rain': 'soon'}");
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ann', 'by': 0.5}");
    ck_assert(tell(world, "ann", "bo", "rain"));
    assert_json(last_told(world),
                "{'from': 'ann', 'to': 'bo', 'key': 'rain', 'v': 'soon', 'lie': false,"
                " 'hops': 1, 'str': 0.72, 'accepted': true, 'because': null}");
    ck_assert(tell(world, "bo", "cy", "rain") && tell(world, "cy", "di", "rain"));
    assert_json(look(world, "mind.belief", "{'id': 'di', 'key': 'rain'}"),
                "{'key': 'rain', 'v': 'soon', 'src': 'told', 'from': 'cy', 't': 0, 'str': 0.209952,"
                " 'hops': 3, 'because': %lld}",
                last_seq(world, "gossip:told"));
    ck_assert(!tell(world, "di", "ivo", "rain"));
}

TEST(news_stops_where_its_tellings_can_no_longer_be_counted)
{
    World *world = hamlet("'maxHops': 100000", ", 'beliefs': {'rain': 'soon'}");
    ((Belief *)belief_find(world, who(world, "ann"), sym(world, "rain")))->hops = 65534;
    ck_assert(tell(world, "ann", "bo", "rain"));
    assert_near(number_at(look(world, "mind.belief", "{'id': 'bo', 'key': 'rain'}"), "hops"),
                65535);
    ck_assert(!tell(world, "bo", "cy", "rain"));
}

TEST(trust_is_held_to_its_range)
{
    World *world = hamlet("'trustRegard': 2", ", 'beliefs': {'rain': 1}");
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ann', 'by': 1}");
    submit(world, "relations.adjust", "{'a': 'cy', 'b': 'ann', 'by': -1}");
    tell(world, "ann", "bo", "rain");
    assert_near(number_at(last_told(world), "str"), 0.9);
    tell(world, "ann", "cy", "rain");
    assert_near(number_at(last_told(world), "str"), 0.18);
}

TEST(the_talkative_tell_more_often)
{
    World *world = hamlet("", ", 'traits': {'talkative': 0.9}, 'beliefs': {'rain': 1},"
                              " 'tune': {'gossip': {'gossip': 0.5}}");
    for (int i = 0; i < 4000; i++) {
        gossip_meet(world, who(world, "bo"), who(world, "ann"));
        mind_forget(world, who(world, "bo"), sym(world, "rain"));
        advance(world, 0.1);
    }
    ck_assert_double_eq_tol((double)count_events(world, "gossip:told") / 4000, 0.45 * 1.4 * 0.5,
                            0.025);
}

TEST(news_passes_at_the_towns_meetings)
{
    World *world =
        given("{'moduleConfig': {'gossip': {'gossipChance': 1}}, 'places': [{'id': 'inn'}],"
              " 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1}], 'people': ["
              "{'id': 'ann', 'home': 'inn', 'beliefs': {'rain': 1}},"
              "{'id': 'bo', 'home': 'inn', 'beliefs': {'snow': 2}}]}");
    assert_near(eval_number(world, "ann", "bo", "= believes:snow + target.believes:rain"), 3);
}

/* What Ann, so honest and with such regard, tells Bo of Ivo's theft. */
static const char *story(double honesty, const char *regard, const char *value,
                         const char *settings)
{
    World *world = hamlet(settings, text_of(", 'traits': {'honesty': %g}, 'regard': {%s},"
                                            " 'beliefs': {'did:ivo:theft': %s}",
                                            honesty, regard, value));
    ck_assert(tell(world, "ann", "bo", "did:ivo:theft"));
    const char *key = text_at(last_told(world), "key");
    ck_assert(json_is_true(at(last_told(world), "lie")) == (strcmp(key, "did:ivo:theft") != 0));
    assert_json(eval(world, "bo", NULL, text_of("believes:%s", key)), "%s", value);
    return key;
}

TEST(a_spiteful_liar_blames_whoever_else_they_like_least)
{
    const char *spite = "'ivo': -1, 'bo': -0.9, 'cy': -0.3, 'di': -0.5", *sure = "'lieChance': 1";
    ck_assert_str_eq(story(0.2, spite, "'flour'", sure), "did:di:theft");
    ck_assert_str_eq(story(0.3, spite, "'flour'", sure), "did:ivo:theft");
    ck_assert_str_eq(story(0.2, spite, "false", sure), "did:ivo:theft");
    ck_assert_str_eq(story(0.2, spite, "true", "'lieChance': 1, 'lies': 0"), "did:ivo:theft");
    ck_assert_str_eq(story(0.2, "'ivo': -0.3, 'di': -1", "true", sure), "did:ivo:theft");
    ck_assert_str_eq(story(0.2, "'ivo': -1, 'di': -0.2", "true", sure), "did:ivo:theft");
}

TEST(a_secret_is_told_only_out_of_spite_and_is_exposed_once)
{
    World *world = hamlet("", ", 'regard': {'ivo': -0.3}");
    submit(world, "gossip.secret",
           "{'id': 'debts', 'secret': {'about': 'ivo', 'key': 'broke',"
           " 'value': 40, 'knownBy': ['ann', 'ivo']}}");
    world = restored(world);
    assert_near(eval_number(world, "ivo", NULL, "believes:broke"), 40);
    assert_json(pick(world), "null");
    ck_assert(!tell(world, "ivo", "bo", "broke"));

    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'ivo', 'by': -0.01}");
    ck_assert(tell(world, "ann", "bo", "broke") && !tell(world, "bo", "cy", "broke"));
    ck_assert_uint_eq(count_events(world, "gossip:exposed"), 0);
    ck_assert(tell(world, "ann", "cy", "broke"));
    assert_json(at(events_of(world, "gossip:exposed"), "0/data"),
                "{'about': 'ivo', 'key': 'broke', 'because': %lld}",
                last_seq(world, "gossip:told"));
    ck_assert(tell(world, "ann", "di", "broke"));
    ck_assert_uint_eq(count_events(world, "gossip:exposed"), 1);
    assert_json(at(look(world, "gossip.secrets", "{}"), "0/knownBy"),
                "['ann', 'bo', 'cy', 'di', 'ivo']");
}

TEST(a_secret_has_a_key_of_its_own_and_ends_with_its_subject)
{
    World *world = hamlet("", "");
    const char *secret =
        "{'id': '%s', 'secret': {'about': 'ivo', 'key': 'broke', 'knownBy': ['ann', 'cy']}}";
    submit(world, "gossip.secret", secret, "debts");
    submit(world, "gossip.secret", secret, "debts");
    assert_contains(refusal(world, "gossip.secret", secret, "other"), "/secret/key");
    submit(world, "remove", "{'id': 'cy'}");
    assert_json(at(look(world, "gossip.secrets", "{'about': 'ivo'}"), "0/knownBy"), "['ann']");
    assert_json(pick(world), "null");
    submit(world, "remove", "{'id': 'ivo'}");
    assert_json(pick(world), "'broke'");
}

TEST(gossip_of_a_crime_that_reaches_the_authority_is_a_report)
{
    World *world = hamlet("", ", 'beliefs': {'did:ivo:theft': 'flour', 'did:cy:theft': false}");
    tell(world, "ann", "bo", "did:ivo:theft");
    tell(world, "ann", "pc", "did:cy:theft");
    ck_assert_uint_eq(count_events(world, "gossip:report"), 0);
    tell(world, "bo", "pc", "did:ivo:theft");
    ck_assert(!tell(world, "ann", "sgt", "did:ivo:theft"));
    assert_json(look(world, "gossip.reports", "{}"),
                "[{'t': 0, 'witness': 'bo', 'actor': 'ivo', 'kind': 'theft', 'what': 'flour',"
                " 'to': 'watch', 'heat': 5}]");
}

TEST(what_a_listener_has_turned_down_is_not_picked_again_until_it_could_win)
{
    World *world = hamlet("", ", 'beliefs': {'harvest': 'late'}");
    believe(world, "rain", 0.5);
    submit(world, "mind.believe", "{'id': 'bo', 'key': 'harvest', 'value': 'early', 'str': 0.6}");
    assert_json(pick(world), "'harvest'");
    ck_assert(!tell(world, "ann", "bo", "harvest")); /* 0.54 */
    assert_json(pick(world), "'rain'");
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ann', 'by': 0.5}"); /* 0.72 */
    assert_json(pick(world), "'harvest'");
}

TEST(what_a_full_mind_would_not_keep_is_not_picked)
{
    World *world = hamlet("", ", 'beliefs': {'rain': 1}");
    submit(world, "mind.believe", "{'id': 'bo', 'key': 'snow', 'str': 0.55}");
    assert_json(pick(world), "'rain'");
    submit(world, "tune", "{'module': 'relations', 'values': {'beliefCap': 1}}");
    assert_json(pick(world), "null");
}

static void regard(World *world, const char *holder, const char *other, double by)
{
    submit(world, "relations.adjust", "{'a': '%s', 'b': '%s', 'by': %g}", holder, other, by);
}

TEST(in_a_crowd_idle_news_is_heard_only_of_those_who_matter)
{
    World *world = hamlet("'crowdSize': 2", "");
    believe(world, "did:cy:sang", 1);
    regard(world, "bo", "di", 0.1);
    assert_json(pick(world), "'did:cy:sang'");
    regard(world, "bo", "cy", -0.019);
    assert_json(pick(world), "null");
    regard(world, "bo", "cy", -0.001);
    assert_json(pick(world), "'did:cy:sang'");
}

TEST(in_a_crowd_news_that_moves_regard_or_is_of_nobody_is_heard_all_the_same)
{
    World *world = hamlet("'crowdSize': 1", "");
    regard(world, "bo", "di", 0.1);
    believe(world, "weather:rain", 1);
    assert_json(pick(world), "'weather:rain'");
    believe(world, "did:ivo:theft", 1);
    assert_json(pick(world), "'did:ivo:theft'");
}

/* 1.5 x 0.5^4 is under the floor of 0.1. */
TEST(idle_news_goes_stale_sooner_for_as_long_as_its_teller_lives_in_a_crowd)
{
    World *world = hamlet("'crowdSize': 1, 'crowdRecency': 0.5, 'gossipChance': 0", "");
    regard(world, "ann", "di", 0.1);
    believe(world, "did:cy:sang", 1);
    advance(world, 3 * 60);
    assert_json(pick(world), "'did:cy:sang'");
    advance(world, 60);
    assert_json(pick(world), "null");
    person_remove(world, who(world, "di"), sym(world, "left"));
    assert_json(pick(world), "'did:cy:sang'");
}
