/* Harms, wounds and fights. */
#include "core/modules/harm/harm.h"
#include "tests/support/test.h"

static World *yard(const char *settings)
{
    return given(
        "{'places': [{'id': 'yard'}, {'id': 'shed'}],"
        " 'people': [{'id': 'ann', 'home': 'yard'}, {'id': 'bo', 'home': 'yard'},"
        "            {'id': 'cy', 'home': 'yard'}, {'id': 'di', 'home': 'shed', 'inv': {'club': 1, "
        "'venom': 1},"
        "             'traits': {'temper': 0.75, 'courage': 0.25}}],"
        " 'gossip': {'crimes': [{'kind': 'assault', 'severity': 0.1}, {'kind': 'murder', "
        "'severity': 1}]},"
        " 'bree': {'kinds': [{'id': 'fight', 'weight': 0, 'tags': ['hostile']}, {'id': 'chat', "
        "'weight': 0, 'turns': 10}]},"
        " 'harm': {'means': [{'id': 'club', 'kinds': ['crush'], 'severity': 0.4},"
        "                    {'id': 'venom', 'use': 'poison', 'severity': 1}],"
        "  'wounds': [{'id': 'gash', 'kinds': ['cut'], 'at': [0.5, 1], 'course': 'scab'},"
        "             {'id': 'bite', 'what': 'dog', 'via': 'teeth', 'course': 'fester'},"
        "             {'id': 'bruise', 'kinds': ['blunt', 'crush', 'cut'], 'course': 'fade'}],"
        "  'courses': [{'id': 'scab', 'phases': [{'id': 'open', 'minutes': 100},"
        "                 {'id': 'closed', 'minutes': 200, 'hurts': 0.5, 'feel': 'helped'}]},"
        "              {'id': 'fester', 'phases': [{'id': 'a', 'minutes': 10}, {'id': 'b', "
        "'minutes': 10, 'hurts': 1.8}]},"
        "              {'id': 'fade', 'again': 'worsen', 'phases': [{'id': 'sore', 'minutes': "
        "1000}]}]},"
        " 'moduleConfig': {'harm': {%s}}}",
        settings);
}

static json_t *deal(World *world, const char *kind, double severity, const char *more)
{
    return submit(world, "harm.deal", "{'to': 'ann', 'kind': '%s', 'severity': %g%s}", kind,
                  severity, more);
}

static double ann(const World *world, const char *term)
{
    return eval_number(world, "ann", "bo", term);
}

TEST(the_first_wound_to_match_applies)
{
    World *world = yard("");
    json_t *harm = deal(world, "cut", 0.5, ", 'by': 'bo'");
    assert_json(
        harm,
        "{'id': 'h:1', 't': %g, 'to': 'ann', 'by': 'bo', 'kind': 'cut', 'severity': 0.5,"
        " 'via': 'blow', 'intent': 'meant', 'place': 'yard', 'wound': 'gash', 'course': 'scab',"
        " 'hurt': 0.5, 'cause': {'input': 1}}",
        real(world_now(world)));
    json_object_set_new(harm, "because", json_null());
    ck_assert_str_eq(dumped(at(events_of(world, "harm:hurt"), "0/data")), dumped(harm));
    ck_assert_str_eq(text_at(deal(world, "cut", 0.1, ""), "wound"), "bruise");
    ck_assert_str_eq(text_at(deal(world, "cut", 0.1, ", 'what': 'dog', 'via': 'teeth'"), "wound"),
                     "bite");
    ck_assert(json_is_null(at(deal(world, "burn", 0.1, ", 'what': 'dog'"), "wound")));
    assert_near(ann(world, "hurt"), 0.7);
    ck_assert(ann(world, "wounded") && ann(world, "wounded:cut") && ann(world, "wounded:bite"));
    ck_assert(!ann(world, "wounded:burn") && !ann(world, "target.wounded"));
}

TEST(a_course_runs_phase_by_phase_and_slower_when_severe)
{
    World *world = yard("'downAt': 5");
    deal(world, "cut", 1, ""); /* Each phase lasts 2^(2 × 0.5) times as long. */
    advance(world, 199);
    assert_near(ann(world, "hurt"), 1);
    world = restored(world);
    advance(world, 1);
    assert_near(ann(world, "hurt"), 0.5);
    ck_assert(ann(world, "felt:helped"));
    advance(world, 399);
    ck_assert_str_eq(text_at(view(world, "people/{id}", "{'id': 'ann'}"), "wounds/0/phase"),
                     "closed");
    advance(world, 1);
    ck_assert(!ann(world, "wounded"));
}

TEST(a_change_of_healing_applies_to_what_is_left)
{
    World *world = yard("");
    deal(world, "cut", 0.5, "");
    advance(world, 40);
    submit(world, "tune", "{'module': 'harm', 'values': {'healing': 0}}");
    advance(world, 1000);
    submit(world, "tune", "{'module': 'harm', 'values': {'healing': 1.5}}");
    submit(world, "tune", "{'module': 'harm', 'values': {'healing': 2}, 'person': 'ann'}");
    advance(world, 19); /* 60 minutes are left, at 3 times the pace. */
    assert_near(ann(world, "hurt"), 0.5);
    advance(world, 1);
    assert_near(ann(world, "hurt"), 0.25);
}

TEST(a_repeat_is_ignored_unless_its_course_worsens)
{
    World *world = yard("'downAt': 5");
    deal(world, "cut", 0.5, "");
    assert_near(number_at(deal(world, "cut", 0.9, ""), "hurt"), 0.5);
    deal(world, "blunt", 0.4, "");
    assert_near(number_at(deal(world, "blunt", 0.4, ""), "hurt"), 0.5 + 0.8);
    assert_near(number_at(deal(world, "blunt", 0.4, ""), "hurt"), 0.5 + 1);
}

TEST(a_course_cut_short_by_define_heals)
{
    World *world = yard("");
    deal(world, "cut", 0.5, "");
    advance(world, 150);
    submit(world, "define",
           "{'harm': {'courses': [{'id': 'scab', 'phases': [{'id': 'x', 'minutes': 1}]}]}}");
    assert_near(ann(restored(world), "hurt"), 0);
    advance(world, 150);
    ck_assert(!ann(world, "wounded"));
}

TEST(the_victim_feels_remembers_believes_and_resents_by_intent)
{
    static const struct {
        const char *intent;
        double share;
    } cases[] = {{"meant", 1}, {"careless", 0.4}, {"accident", 0.1}, {"defense", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = yard("");
        deal(world, "blunt", 0.4, text_of(", 'by': 'bo', 'intent': '%s'", cases[i].intent));
        assert_near(ann(world, "grudge"), 0.4 * cases[i].share * 1.5);
        assert_near(ann(world, "regard"), -0.4 * cases[i].share * 0.6);
        assert_near(eval_number(world, "cy", "bo", "regard"), -0.4 * cases[i].share * 0.6 * 0.5);
        ck_assert(ann(world, "felt:in_pain") && ann(world, "felt:shaken") &&
                  ann(world, "felt:scared"));
        assert_json(eval(world, "ann", NULL, "believes:did:bo:harm"), "'ann'");
        assert_near(
            number_at(submit(world, "mind.recall", "{'id': 'ann', 'k': 'harmed'}"), "0/imp"),
            3 + 6 * 0.4);
    }
}

TEST(temper_turns_fear_to_fury_and_a_light_blow_does_not_shake)
{
    World *world = yard(""); /* 0.6 × 0.75 + 0.4 × 0.25 is just `angerAt`. */
    submit(world, "harm.deal", "{'to': 'di', 'by': 'bo', 'severity': 0.14}");
    ck_assert(
        eval_number(world, "di", NULL, "= felt:furious and not felt:scared and not felt:shaken"));
    deal(world, "blunt", 0.15, "");
    ck_assert(ann(world, "= felt:shaken and not felt:furious and not felt:scared"));
}

TEST(onlookers_are_those_at_the_place_or_those_named)
{
    World *world = yard("");
    const char *saw = "= felt:saw_harm and [memories:saw:harm] == 1 and [knows:did:bo:harm]";
    deal(world, "blunt", 0.1, ", 'by': 'bo'");
    ck_assert(eval_number(world, "cy", NULL, saw) && !eval_number(world, "di", NULL, saw));
    deal(world, "blunt", 0.1, ", 'by': 'bo', 'seenBy': ['di', 'bo']");
    ck_assert(eval_number(world, "cy", NULL, saw) && eval_number(world, "di", NULL, saw));
    ck_assert(!eval_number(world, "bo", NULL, "felt:saw_harm"));
}

TEST(a_harm_that_is_a_crime_goes_to_gossip_instead)
{
    World *world = yard("'crimes': {'meant': 'assault', 'killed': 'murder'}, 'lethality': 2");
    deal(world, "blunt", 0.5, ", 'by': 'bo'");
    ck_assert(!eval_number(world, "cy", NULL, "felt:saw_harm"));
    /* At the harm's severity, not the crime's. */
    assert_near(
        number_at(submit(world, "mind.recall", "{'id': 'cy', 'k': 'saw:assault'}"), "0/imp"),
        4 + 6 * 0.5);
    deal(world, "blunt", 0.1, ", 'by': 'bo', 'intent': 'defense'");
    ck_assert_int_eq(count_events(world, "gossip:witnessed"), 2);
    /* The victim is a witness too. */
    ck_assert_str_eq(text_at(events_of(world, "gossip:witnessed"), "0/data/id"), "ann");
    deal(world, "blunt", 0.4, ", 'by': 'bo'");
    ck_assert_str_eq(text_at(events_of(world, "gossip:witnessed"), "-1/data/kind"), "murder");
}

TEST(someone_down_is_out_of_their_exchange_until_they_come_round)
{
    World *world = yard("'downMinutes': 30");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'cy'}");
    deal(world, "blunt", 0.79, "");
    ck_assert(!ann(world, "down"));
    deal(world, "blunt", 0.01, "");
    assert_json(at(events_of(world, "harm:down"), "0/data"),
                "{'id': 'ann', 'harm': 'h:2', 'hurt': 0.8, 'because': %lld}",
                last_seq(world, "harm:hurt"));
    ck_assert_int_eq(count_events(world, "bree:end"), 1);
    submit(world, "define",
           "{'actions': [{'id': 'dig', 'minutes': 5, 'base': 1, 'who': ['person:ann']}]}");
    advance(world, 29);
    ck_assert(ann(world, "down") && !count_events(world, "started"));
    advance(world, 1);
    assert_json(at(events_of(world, "harm:up"), "0/data"),
                "{'id': 'ann', 'why': 'came round', 'by': null, 'because': %lld}",
                last_seq(world, "harm:hurt"));
    ck_assert_int_eq(count_events(world, "started"), 1);
}

TEST(tending_gets_someone_up_once)
{
    World *world = yard("");
    deal(world, "blunt", 0.9, "");
    submit(world, "harm.tend", "{'id': 'ann', 'by': 'cy'}");
    submit(world, "harm.tend", "{'id': 'ann', 'by': 'cy'}");
    advance(world, 100);
    ck_assert_int_eq(count_events(world, "harm:up"), 1);
    assert_json(at(events_of(world, "harm:up"), "0/data"),
                "{'id': 'ann', 'why': 'helped up', 'by': 'cy', 'because': %lld}",
                last_seq(world, "harm:hurt"));
}

TEST(a_phase_that_hurts_more_can_put_someone_down)
{
    World *world = yard("");
    deal(world, "cut", 0.49, ", 'what': 'dog', 'via': 'teeth'");
    ck_assert(!ann(world, "down"));
    advance(world, 10);
    ck_assert(ann(world, "down"));
}

TEST(nobody_dies_unless_the_world_is_lethal)
{
    World *world = yard("");
    for (int i = 0; i < 30; i++)
        deal(world, "blunt", 1, ", 'by': 'bo'");
    ck_assert_int_eq(count_events(world, "gone"), 0);
    submit(world, "tune", "{'module': 'harm', 'values': {'lethality': 2}}");
    deal(world, "blunt", 1, ", 'by': 'bo'");
    assert_json(at(events_of(world, "harm:killed"), "0/data"),
                "{'id': 'ann', 'by': 'bo', 'harm': 'h:31', 'because': %lld}",
                last_seq(world, "harm:hurt"));
    assert_json(at(events_of(world, "gone"), "0/data"),
                "{'id': 'ann', 'why': 'killed', 'because': %lld}", last_seq(world, "harm:killed"));
}

TEST(at_lethality_one_half_of_mortal_harms_kill)
{
    World *world = yard("'lethality': 1");
    for (int i = 0; i < 400; i++) {
        submit(world, "person", "{'id': 'p%d'}", i);
        submit(world, "harm.deal", "{'to': 'p%d', 'kind': 'blunt', 'severity': 1}", i);
    }
    ck_assert_double_eq_tol((double)count_events(world, "gone"), 200, 40);
}

TEST(effects_harm_and_tend)
{
    World *world = yard("");
    submit(world, "define",
           "{'speech': {'lines': [{'key': 'hit', 'then': ['target.harm:blunt=0.9', 'harm:cut=0']},"
           " {'key': 'aid', 'then': ['tend']}]}}");
    submit(world, "speech.say", "{'who': 'bo', 'to': 'ann', 'key': 'hit'}");
    ck_assert_int_eq(count_events(world, "harm:hurt"), 1);
    ck_assert(ann(world, "down") && ann(world, "grudge>0"));
    submit(world, "speech.say", "{'who': 'cy', 'to': 'ann', 'key': 'aid'}");
    ck_assert_str_eq(text_at(events_of(world, "harm:up"), "0/data/by"), "cy");
}

TEST(bad_harms_are_refused_and_the_absent_are_not_harmed)
{
    World *world = yard("");
    assert_contains(refusal(world, "harm.deal", "{'to': 'ann', 'by': 'ann'}"), "/by");
    assert_contains(refusal(world, "harm.deal", "{'to': 'ann', 'severity': 2}"), "/severity");
    assert_contains(load_errors("{'harm': {'courses': [{'id': 'x', 'phases': []}]}}"),
                    "/harm/courses/0/phases");
    submit(world, "away", "{'id': 'ann', 'until': 9000}");
    ck_assert(json_is_null(deal(world, "cut", 0.5, "")));
}

TEST(odds_follow_might_means_and_hurt)
{
    World *world = yard("'might': '= 2 * trait.temper'");
    ck_assert(eval_number(world, "di", NULL, "armed") && !ann(world, "armed"));
    deal(world, "blunt", 0.4, "");
    double di = 1.5 * (1 + 0.4 * 2), hurt_ann = 1 * (1 - 0.4 * 0.5);
    assert_near(eval_number(world, "di", "ann", "odds"), di / (di + hurt_ann));
    submit(world, "tune", "{'module': 'harm', 'values': {'might': 0}}");
    assert_near(ann(world, "odds:di"), 0.5);
}

static Blow blow_between(World *world, const char *starter, const char *other, Stream *stream)
{
    return fight_blow(world, person_find(world, sym(world, starter)),
                      person_find(world, sym(world, other)), stream);
}

TEST(an_armed_blow_has_its_means_kind_and_fighting_back_is_defense)
{
    World *world = yard("'might': '= if(armed, 1, 0)', 'blowSpread': 0, 'walkOff': 0");
    Blow blow = blow_between(world, "ann", "di", &(Stream){1});
    assert_near(real(blow.severity), 0.1 + 0.4 * 0.5);
    ck_assert_str_eq(blow.kind->text, "crush");
    ck_assert_str_eq(blow.what->text, "club");
    ck_assert_str_eq(text_at(events_of(world, "harm:hurt"), "0/data/intent"), "defense");
    ck_assert(!eval_number(world, "cy", NULL, "felt:saw_harm"));
    ck_assert_int_eq(blow.end, FIGHT_GOES_ON);
    ck_assert_int_eq(blow_between(world, "ann", "di", &(Stream){1}).end, FIGHT_YIELDED);
    ck_assert_int_eq(blow_between(world, "ann", "di", &(Stream){1}).end, FIGHT_DOWN);
}

TEST(blows_land_by_the_odds_vary_by_the_spread_and_send_some_off)
{
    int armed_hits = 0, walked = 0;
    double least = 1, most = 0;
    for (uint64_t i = 0; i < 400; i++) {
        World *world = yard("'meansBlow': 0, 'walkOff': 2, 'yieldCourage': 0");
        Stream stream = stream_open(i, 0);
        Blow blow = blow_between(world, "di", "ann", &stream);
        armed_hits += blow.what != NULL;
        walked += blow.end == FIGHT_LEFT;
        least = lesser(least, real(blow.severity));
        most = greater(most, real(blow.severity));
        discard(world);
    }
    ck_assert_double_eq_tol(armed_hits, 400 * 1.8 / 2.8, 39);
    ck_assert_double_eq_tol(walked, 400 * 2 * 0.1 / 0.5, 40);
    ck_assert(least >= 0.05 && least < 0.055 && most <= 0.15 && most > 0.145);
}

TEST(a_fight_goes_blow_by_blow_until_the_timid_yield)
{
    /* Di's limit is 0.5 × (1 + (0.25 - 0.5)) = 0.375, which the fourth fist passes. */
    World *world = yard("'might': '= if(armed, 0, 1)', 'blowSpread': 0, 'walkOff': 0");
    submit(world, "define", "{'places': [{'id': 'shed', 'in': 'yard'}]}");
    submit(world, "bree.start", "{'kind': 'fight', 'a': 'ann', 'b': 'di'}");
    advance(world, 120);
    ck_assert_int_eq(count_events(world, "harm:hurt"), 4);
    ck_assert_str_eq(text_at(events_of(world, "bree:turn"), "3/data/harm/end"), "yielded");
    ck_assert_str_eq(text_at(events_of(world, "bree:end"), "0/data/why"), "yielded");
}

TEST(a_fight_stops_at_its_limit_of_blows)
{
    World *world = yard("'fist': 0.01, 'walkOff': 0, 'blows': 7");
    submit(world, "bree.start", "{'kind': 'fight', 'a': 'ann', 'b': 'bo'}");
    advance(world, 120);
    ck_assert_int_eq(count_events(world, "harm:hurt"), 7);
    ck_assert_int_eq(count_events(world, "bree:end"), 1);
}

TEST(the_bundled_brawl_comes_to_blows_and_stays_sound)
{
    World *world = given_json(file_json("server/worlds/brawl.json"));
    ck_assert_str_eq(health_over(world, 20, FINDING_BROKEN), "");
    ck_assert_int_gt(count_events(world, "harm:hurt"), 5);
}
