/* What content can say of people, and what its effects can do to them. */
#include "core/base/memory.h"
#include "tests/core/modules/plots/stagehand.h"

#define HAMLET                                                                                     \
    "'start': 480, 'moduleConfig': {'cradle': {'autoPair': null, 'fertility': 0}},"                \
    "'places': [{'id': 'mill'}, {'id': 'farm'}, {'id': 'cell'}],"                                  \
    "'links': [['mill', 'farm', 10], ['mill', 'cell', 5]],"                                        \
    "'actions': [{'id': 'grind', 'minutes': 30, 'rank': -1}],"                                     \
    "'bree': {'starter': true}, 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5, "         \
    "'report': 0}]},"                                                                              \
    "'relations': {'groups': [{'id': 'guild'}, {'id': 'watch', 'kind': 'authority', 'members': "   \
    "['di']}]},"                                                                                   \
    "'people': [{'id': 'ada', 'name': 'Dr Ada Reed', 'short': 'Ada', 'home': 'mill',"              \
    "  'job': {'id': 'miller', 'place': 'mill', 'action': 'grind', 'shifts': [[14, 15]]}},"        \
    " {'id': 'bo', 'name': 'Bo Lund', 'home': 'farm'}, {'id': 'di', 'home': 'cell'},"              \
    " {'id': 'son', 'home': 'mill', 'parents': ['ada']},"                                          \
    " {'id': 'kid', 'home': 'farm', 'born': -5256000},"                                            \
    " {'id': 'pat', 'home': 'farm', 'player': true}]"

/* The hamlet, a minute after a plot has run these effects on its roles `a` and `b`. */
static World *after_effects(const char *a, const char *b, const char *effects)
{
    World *world =
        given("{" HAMLET ", 'plots': {'plots': [{'id': 'p', 'cast': {'a': {}, 'b': {}},"
              " 'stages': [{'id': 's', 'tell': '{a.short} and {b.short}', 'then': [%s]}]}]}}",
              effects);
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': '%s', 'b': '%s'}}", a, b);
    advance(world, 1);
    return world;
}

static bool holds(const World *world, const char *a, const char *b, const char *condition)
{
    return eval_number(world, a, b, condition) != 0;
}

TEST(a_plot_pairs_only_those_who_pass_the_guard)
{
    World *world = after_effects("ada", "bo", "'a,b: pair'");
    ck_assert(holds(world, "bo", "ada", "partner") && holds(world, "bo", NULL, "home==mill"));
    static const char *const barred[] = {"son", "kid", "pat"};
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        world = after_effects("ada", barred[i], "'a,b: pair', 'b,a: pair'");
        ck_assert(!holds(world, "ada", NULL, "partnered") && !count_events(world, "paired"));
    }
    world = after_effects("ada", "kid", "'a,b: attraction+=1'");
    ck_assert(!holds(world, "ada", "kid", "attraction") && !holds(world, "ada", "kid", "eligible"));
}

TEST(effects_change_a_persons_ties)
{
    World *world =
        after_effects("ada", "bo",
                      "'a,b: pair', 'b: part', 'b: home:cell', 'a: join:guild', 'b: join:guild',"
                      " 'b: leave:guild', 'b: job:miller', 'a: quit', 'a,b: attraction+=0.25', "
                      "'a,b: owes+=2', 'a: heat+=3', 'a,b: feud=0.5'");
    assert_json(at(events_of(world, "parted"), "0/data/a"), "'bo'");
    ck_assert(holds(world, "bo", NULL, "= home == 'cell' and job:miller and not member:guild"));
    ck_assert(holds(world, "ada", "bo",
                    "= member:guild and not job and attraction == 0.25 and owes == 2 and heat == 3 "
                    "and feud > 0.49"));
    advance(world, 380);
    ck_assert(holds(world, "bo", NULL, "= doing:grind and at:mill"));
}

TEST(those_who_part_for_a_time_look_for_nobody_meanwhile)
{
    World *world = after_effects("ada", "bo", "'a,b: pair', 'a: part*60'");
    ck_assert(!holds(world, "bo", "di", "eligible"));
    advance(world, 60);
    ck_assert(holds(world, "bo", "di", "eligible"));
}

TEST(effects_do_what_the_inputs_of_mind_and_gossip_do)
{
    World *world = after_effects(
        "ada", "bo",
        "'a,b: sentiment:saved me=0.25', 'a,b: remember:rescue', 'a,b: recall:rescue',"
        " 'a: believe:rain', 'a,b: gossip:rain', 'a: hush:rain', 'b,a: silence:scare', 'b,a: "
        "witness:waving', 'a: reward:grind=1'");
    assert_json(at(events_of(world, "relations:sentiment"), "-1/data/label"), "'saved me'");
    assert_near(
        number_at(look(world, "mind.memories", "{'id': 'ada', 'k': 'rescue'}"), "0/recalls"), 1);
    ck_assert(holds(world, "bo", NULL, "knows:rain") && holds(world, "ada", NULL, "habit:grind>1"));
    assert_json(at(look(world, "mind.belief", "{'id': 'ada', 'key': 'rain'}"), "silenced"), "true");
    assert_json(at(events_of(world, "gossip:silenced"), "0/data/witness"), "'ada'");
    assert_json(at(events_of(world, "gossip:witnessed"), "0/data/id"), "'bo'");
}

TEST(a_birth_passes_the_guard_too)
{
    assert_json(at(events_of(after_effects("ada", "bo", "'a,b: birth'"), "born"), "0/data/parents"),
                "['ada', 'bo']");
    static const char *const barred[] = {"son", "kid", "pat"};
    for (size_t i = 0; i < COUNT_OF(barred); i++)
        ck_assert_uint_eq(
            count_events(after_effects("ada", barred[i], "'a,b: birth', 'b,a: birth'"), "born"), 0);
}

TEST(an_effect_makes_a_secret_that_the_target_knows)
{
    World *world = restored(after_effects("ada", "bo", "'a,b: secret:did:person:forgery'"));
    const json_t *secret = at(look(world, "gossip.secrets", "{'about': 'ada'}"), "0");
    assert_json(at(secret, "key"), "'did:ada:forgery'");
    assert_json(at(secret, "knownBy"), "['bo']");
}

TEST(a_departure_keeps_its_reason_and_the_short_name)
{
    World *world = after_effects("ada", "bo", "'a: depart:was banished'");
    assert_json(at(events_of(world, "gone"), "0/data/why"), "'was banished'");
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Ada and Bo");
    assert_contains(dumped(at(state_of(restored(world)), "roster/0")), "\"Ada\"");
}

TEST(the_confined_stay_put_until_their_time_is_up)
{
    World *world =
        restored(after_effects("pat", "ada", "'a: confine:cell*600', 'b: confine:cell*600'"));
    advance(world, 598);
    ck_assert(holds(world, "ada", NULL, "= confined and at:cell"));
    assert_contains(refusal(world, "go", "{'id': 'pat', 'to': 'mill'}"), "confined");
    advance(world, 2);
    ck_assert(!holds(world, "ada", NULL, "confined"));
    submit(world, "go", "{'id': 'pat', 'to': 'mill'}");
}

TEST(a_seeker_walks_to_the_target_and_starts_the_exchange)
{
    World *world = restored(after_effects("ada", "bo", "'a,b: seek:apologize'"));
    advance(world, 9.5);
    const json_t *start = at(events_of(world, "bree:start"), "0/data");
    assert_json(at(start, "kind"), "'apologize'");
    assert_json(at(start, "place"), "'farm'");
    assert_near(number_at(start, "t"), 490);
    world = after_effects("pat", "ada", "'a,b: seek:apologize', 'a: go:mill'");
    advance(world, 20);
    ck_assert(holds(world, "pat", NULL, "at:farm"));
}

TEST(effects_send_people_off)
{
    World *world = after_effects("son", "bo", "'a: direct:grind', 'b: go:mill'");
    advance(world, 10);
    ck_assert(holds(world, "son", NULL, "doing:grind") && holds(world, "bo", NULL, "at:mill"));
    world = after_effects("ada", "bo", "'a: away*60'");
    advance(world, 60);
    assert_near(number_at(events_of(world, "back"), "0/t"), 540);
}

TEST(a_placeholder_in_a_key_binds_or_is_refused)
{
    World *world =
        after_effects("ada", "bo", "'a,b: believe:did:target:theft', 'a,b: report:theft'");
    ck_assert(holds(world, "ada", NULL, "knows:did:bo:theft"));
    ck_assert(holds(world, "ada", "bo", "knows:did:{target}:theft"));
    ck_assert(!holds(world, "ada", "son", "knows:did:target:theft"));
    ck_assert(!holds(world, "ada", NULL, "knows:did:target:theft"));
    assert_near(eval_number(world, "ada", "bo", "knowsOf:theft"), 1);
    assert_near(eval_number(world, "di", "bo", "knowsOf:theft"), 0.8);
    assert_near(eval_number(world, "ada", "son", "knowsOf:theft"), 0);
    assert_contains(refusal(world, "eval", "{'expr': 'knows:did:{thief}:theft'}"),
                    "only the placeholders");
    assert_contains(refusal(world, "eval", "{'expr': 'fact:met:{target}'}"),
                    "takes no placeholder");
}

TEST(people_begin_with_grudges_memories_and_secrets)
{
    World *world =
        given("{'people': [{'id': 'ada', 'memories': [{'k': 'flood', 'imp': 8, 'about': 'bo'}],"
              " 'grudges': {'bo': {'strength': 0.5, 'why': 'the mill', 'fades': false}, 'cy': "
              "0.5}}, {'id': 'bo'}, {'id': 'cy'}],"
              " 'gossip': {'secrets': [{'id': 'debt', 'secret': {'about': 'bo', 'key': 'owes:bo', "
              "'knownBy': ['cy']}}]}}");
    assert_near(number_at(look(world, "mind.memories", "{'id': 'ada', 'about': 'bo'}"), "0/imp"),
                8);
    assert_json(at(look(world, "gossip.secrets", "{}"), "0/knownBy"), "['cy']");
    ck_assert(holds(world, "cy", "bo", "knows:owes:target"));
    world = restored(world);
    advance(world, 5 * 1440);
    assert_near(eval_number(world, "ada", "bo", "grudge"), 0.5);
    ck_assert(holds(world, "ada", "cy", "grudge<0.5"));
    ck_assert_str_eq(text_at(look(world, "bree.grudges", "{'a': 'ada'}"), "0/why"), "the mill");
    assert_contains(refusal(world, "define",
                            "{'gossip': {'secrets': [{'id': 'again', 'secret': {'about': 'bo', "
                            "'key': 'owes:bo'}}]}}"),
                    "same key");
    submit(world, "remove", "{'id': 'cy'}");
    submit(world, "remove", "{'id': 'bo'}");
    ck_assert_uint_eq(json_array_size(look(restored(world), "gossip.secrets", "{}")), 0);
}

TEST(pair_if_must_hold_for_both)
{
    for (int sworn = 0; sworn < 2; sworn++) {
        World *world = given(
            "{'cradle': {'pairIf': '!var.sworn'}, 'people': ["
            "{'id': 'ada', 'regard': {'bo': 1}, 'attraction': {'bo': 1}},"
            "{'id': 'bo', 'regard': {'ada': 1}, 'attraction': {'ada': 1}, 'vars': {'sworn': %d}}]}",
            sworn);
        ck_assert_int_eq(holds(world, "ada", "bo", "eligible"), !sworn);
        advance(world, 1441);
        ck_assert_int_eq(holds(world, "ada", "bo", "partner"), !sworn);
    }
}

TEST(a_line_may_use_short_names)
{
    World *world = given(
        "{" HAMLET
        ", 'speech': {'lines': [{'key': 'hi', 'text': '{target.short}, I am {name.short}'}]}}");
    ck_assert_str_eq(
        text_at(submit(world, "speech.say", "{'who': 'bo', 'to': 'ada', 'key': 'hi'}"), "text"),
        "Ada, I am Bo");
}
