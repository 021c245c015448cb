/* Choosing and saying lines. */
#include "core/modules/speech/speech.h"
#include "tests/support/test.h"

static World *with_lines(const char *lines)
{
    return given("{'places': [{'id': 'inn', 'name': 'The Swan'}],"
                 " 'people': [{'id': 'ann', 'name': 'Ann Lee', 'home': 'inn', 'tags': ['cook'],"
                 "             'groups': ['crew'], 'vars': {'n': 1}},"
                 "            {'id': 'bo', 'name': 'Bo', 'home': 'inn',"
                 "             'job': {'id': 'smith', 'place': 'inn', 'action': 'work', 'shifts': "
                 "[[8, 9]]}}],"
                 " 'actions': [{'id': 'work', 'minutes': 10, 'rank': -1}],"
                 " 'relations': {'groups': [{'id': 'crew'}]}, 'speech': {'lines': [%s]}}",
                 lines);
}

static const char *chosen(const World *world, const char *args)
{
    json_t *line = look(world, "speech.choose", "%s", args);
    return json_is_null(line) ? "nothing" : text_at(line, "key");
}

TEST(the_most_specific_line_that_fits_is_chosen)
{
    /* Specificities 0, 1, 2, 3 and 4; the last never fits. */
    World *world = with_lines("{'key': 'any'}, {'key': 'topical', 'topic': 'hi'},"
                              "{'key': 'aimed', 'topic': 'hi', 'to': ['regard>=0']},"
                              "{'key': 'own', 'topic': 'hi', 'who': 'ann'},"
                              "{'key': 'never', 'topic': 'hi', 'who': 'ann', 'when': ['var.n>1']}");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'hi', 'to': 'bo'}"), "own");
    ck_assert_str_eq(chosen(world, "{'who': 'bo', 'topic': 'hi', 'to': 'ann'}"), "aimed");
    ck_assert_str_eq(chosen(world, "{'who': 'bo', 'topic': 'hi'}"), "topical");
    ck_assert_str_eq(chosen(world, "{'who': 'bo'}"), "any");
}

TEST(a_line_without_a_topic_competes_on_any_unless_exact)
{
    World *world = with_lines("{'key': 'loud', 'pri': 1.5}, {'key': 'topical', 'topic': 'hi'}");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'hi'}"), "loud");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'hi', 'exact': true}"), "topical");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'bye', 'exact': true}"), "nothing");
}

TEST(who_is_a_tag_a_job_a_group_or_conditions)
{
    World *world = with_lines("{'key': 'tag', 'topic': 'tag', 'who': 'tag:cook'},"
                              "{'key': 'job', 'topic': 'job', 'who': 'job:smith'},"
                              "{'key': 'group', 'topic': 'group', 'who': 'group:crew'},"
                              "{'key': 'conds', 'topic': 'conds', 'who': ['var.n=1']}");
    const char *topics[] = {"tag", "job", "group", "conds"}, *fits[] = {"ann", "bo", "ann", "ann"};
    for (int i = 0; i < 4; i++) {
        const char *other = *fits[i] == 'a' ? "bo" : "ann", *ask = "{'who': '%s', 'topic': '%s'}";
        ck_assert_str_eq(chosen(restored(world), text_of(ask, fits[i], topics[i])), topics[i]);
        ck_assert_str_eq(chosen(world, text_of(ask, other, topics[i])), "nothing");
    }
}

TEST(ties_and_variants_are_drawn_by_weight)
{
    World *world = with_lines("{'key': 'a', 'weight': 3, 'text': ['x', 'y']},"
                              "{'key': 'b', 'text': 'z'}, {'key': 'c', 'weight': 0}");
    int counts[3] = {0};
    for (int i = 0; i < 2000; i++)
        counts[*text_at(submit(world, "speech.say", "{'who': 'ann'}"), "text") - 'x']++;
    /* 3/8, 3/8 and 1/4, within four standard deviations. */
    ck_assert_double_eq_tol(counts[0], 750, 87);
    ck_assert_double_eq_tol(counts[1], 750, 87);
    ck_assert_double_eq_tol(counts[2], 500, 78);
}

TEST(choose_foretells_say_and_leaves_no_trace)
{
    World *world = with_lines("{'key': 'a', 'text': ['1', '2', '3'], 'when': ['chance:0.5']},"
                              "{'key': 'b', 'text': ['4', '5', '6']}");
    for (int i = 0; i < 20; i++) {
        uint64_t before = world_hash(world).whole;
        const char *foretold = dumped(look(world, "speech.choose", "{'who': 'ann'}"));
        ck_assert(world_hash(world).whole == before);
        ck_assert_str_eq(dumped(submit(world, "speech.say", "{'who': 'ann'}")), foretold);
    }
}

TEST(say_fills_in_names_counts_the_line_and_runs_its_effects)
{
    World *world =
        with_lines("{'key': 'hi', 'topic': 'greet', 'reply': 'topic:answer', 'then': ['money+=2'],"
                   " 'text': '{name} to {target} at {place} {odd} {. {subject}, or {subject}'}");
    const char *said =
        "{'who': 'ann', 'key': 'hi', 'text': 'Ann Lee to Bo at The Swan {odd} {. Eggs,"
        " or eggs', 'to': 'bo', 'topic': 'greet', 'reply': 'topic:answer'}";
    assert_json(submit(world, "speech.say",
                       "{'who': 'ann', 'to': 'bo', 'topic': 'greet', 'subject': 'eggs'}"),
                "%s", said);
    assert_json(at(events_of(world, "speech:say"), "0/data"), "%s", said);
    assert_near(eval_number(world, "ann", NULL, "money"), 2);
    assert_near(eval_number(world, "ann", NULL, "said:hi"), 1);
    assert_near(eval_number(world, "bo", NULL, "said:hi"), 0);
}

TEST(cooldown_and_once_are_each_speakers_own)
{
    World *world = with_lines("{'key': 'first', 'once': true, 'pri': 2},"
                              "{'key': 'slow', 'cooldown': 30, 'pri': 1}, {'key': 'rest'}");
    submit(world, "speech.say", "{'who': 'ann'}");
    ck_assert_str_eq(text_at(submit(world, "speech.say", "{'who': 'ann'}"), "key"), "slow");
    world = restored(world);
    advance(world, 29);
    ck_assert_str_eq(chosen(world, "{'who': 'ann'}"), "rest");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'key': 'slow'}"), "nothing");
    ck_assert_str_eq(chosen(world, "{'who': 'bo'}"), "first");
    advance(world, 1);
    ck_assert_str_eq(chosen(world, "{'who': 'ann'}"), "slow");
}

TEST(keys_to_avoid_yield_and_repeat_only_when_nothing_else_fits)
{
    World *world =
        with_lines("{'key': 'high', 'topic': 't', 'pri': 1}, {'key': 'low', 'topic': 't'}");
    Ctx ctx = {world, person_find(world, sym(world, "ann"))};
    Syms avoid = {(Sym[]){sym(world, "high"), sym(world, "low")}, 1};
    LineRequest request = {&ctx, sym(world, "t"), true, &avoid};
    ck_assert_str_eq(speech_choose(&request).key->text, "low");
    avoid.count = 2;
    ck_assert_str_eq(speech_choose(&request).key->text, "high");
}

TEST(define_moves_a_line_to_its_new_topic)
{
    World *world = with_lines("{'key': 'a', 'topic': 'old'}");
    submit(world, "define", "{'speech': {'lines': [{'key': 'a', 'topic': 'new'}]}}");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'old'}"), "nothing");
    ck_assert_str_eq(chosen(world, "{'who': 'ann', 'topic': 'new'}"), "a");
}

TEST(an_action_says_its_topic_as_it_starts)
{
    World *world =
        given("{'people': [{'id': 'ann'}],"
              " 'actions': [{'id': 'cry', 'minutes': 60, 'base': 1, 'says': 'wares'}],"
              " 'speech': {'lines': [{'key': 'fish', 'topic': 'wares', 'text': 'Fish!'}]}}");
    advance(world, 30);
    ck_assert_int_eq(count_events(world, "speech:say"), 1);
    ck_assert_str_eq(text_at(events_of(world, "speech:say"), "0/data/text"), "Fish!");
}

TEST(bad_lines_are_refused_with_their_pointers)
{
    const char *errors = load_errors("{'people': [{'id': 'ann'}], 'speech': {'lines': ["
                                     "{'key': 'a', 'who': 'anne'}, {'key': 'b', 'who': 'group:x'},"
                                     "{'key': 'c', 'who': 'tag:'}, {'text': 'no key'}]}}");
    assert_contains(errors, "/speech/lines/0/who: unknown person \"anne\"; did you mean \"ann\"?");
    assert_contains(errors, "/speech/lines/1/who: unknown group");
    assert_contains(errors, "/speech/lines/2/who: must be");
    assert_contains(errors, "/speech/lines/3");
    assert_contains(load_errors("{'speech': {'lines': [{'key': 'hello', 'reply': 'helo'}]}}"),
                    "/speech/lines/0/reply: unknown line \"helo\"; give a key such as \"hello\"");
}

static World *tavern(void)
{
    return given("{'places': [{'id': 'inn'}, {'id': 'snug', 'in': 'inn'}, {'id': 'barn'}],"
                 " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'snug'},"
                 "            {'id': 'cy', 'home': 'barn'}],"
                 " 'speech': {'approaches': [{'id': 'coax', 'base': 0.25,"
                 "                            'lands': [{'if': ['mood<0.5'], 'by': -1}]}]}}");
}

TEST(a_rooms_mood_is_the_mean_of_its_outermost_place)
{
    World *world = tavern();
    submit(world, "mind.feel", "{'id': 'ann', 'feeling': 'grief'}");
    assert_near(eval_number(world, "bo", NULL, "room"), (0.3 + 0.6) / 2);
    assert_near(eval_number(world, "cy", NULL, "room"), 0.6);
    submit(world, "tune", "{'module': 'speech', 'values': {'roomEmpty': 0.2, 'roomSample': 1}}");
    assert_near(eval_number(world, NULL, NULL, "room"), 0.2);
    double sampled = eval_number(world, "bo", NULL, "room");
    ck_assert(fixed(sampled) == fixed(0.3) || fixed(sampled) == fixed(0.6));
    assert_near(eval_number(restored(world), "ann", NULL, "room"), sampled);
}

TEST(an_approach_is_worth_its_base_and_the_rules_that_hold)
{
    World *world = tavern();
    const Approach *coax = def_find(world, &approach_table, sym(world, "coax"));
    Ctx ctx = {world, person_find(world, sym(world, "ann"))};
    assert_near(approach_worth(coax, &ctx), 0.25);
    submit(world, "mind.feel", "{'id': 'ann', 'feeling': 'grief'}");
    assert_near(approach_worth(coax, &ctx), -0.75);
}

TEST(a_full_inn_has_the_mean_mood_of_all_who_are_there)
{
    World *world = given("{'places': [{'id': 'inn'}]}");
    for (int i = 0; i < 100; i++)
        submit(world, "person", "{'id': 'p%d', 'def': {'home': 'inn'}}", i);
    submit(world, "mind.feel", "{'id': 'p7', 'feeling': 'grief'}");
    assert_near(eval_number(world, "p0", NULL, "room"), 0.6 - 0.3 / 100);
}
END_TEST

/* Every text that ann's line to bo gives over 60 moments, as the keys of an object. */
static json_t *texts_said(World *world)
{
    json_t *texts = kept(json_object());
    for (int i = 0; i < 60; i++) {
        json_t *line = look(world, "speech.choose", "{'who': 'ann', 'to': 'bo'}");
        json_object_set_new(texts, text_at(line, "text"), json_true());
        advance(world, 1);
    }
    return texts;
}

TEST(one_of_each_set_of_alternatives_is_drawn)
{
    json_t *texts = texts_said(with_lines("{'key': 'a', 'text': '{Hi|Oh} {{target}|}!'}"));
    static const char *const expected[] = {"Hi Bo!", "Oh Bo!", "Hi !", "Oh !"};
    ck_assert_int_eq(json_object_size(texts), 4);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_ptr_nonnull(json_object_get(texts, expected[i]));
}

TEST(braces_that_are_no_slot_and_no_alternatives_stay)
{
    json_t *texts = texts_said(with_lines("{'key': 'a', 'text': '{x} {} {{y}} a|b} {c|d {'}"));
    ck_assert_int_eq(json_object_size(texts), 1);
    ck_assert_ptr_nonnull(json_object_get(texts, "{x} {} {{y}} a|b} {c|d {"));
}

static json_t *addresses(const char *tie)
{
    return texts_said(given("{'people': [{'id': 'ann' %s},"
                            "            {'id': 'bo', 'name': 'Bo Lee'}],"
                            " 'speech': {'lines': [{'key': 'a', 'text': 'Hi{address}.'}]}}",
                            tie));
}

TEST(people_are_addressed_by_what_they_are_to_the_speaker)
{
    json_t *friend = addresses(", 'regard': {'bo': 0.5}");
    ck_assert_int_eq(json_object_size(friend), 2);
    ck_assert(json_object_get(friend, "Hi.") && json_object_get(friend, "Hi, Bo."));
    json_t *partner = addresses(", 'partner': 'bo'");
    ck_assert(json_object_get(partner, "Hi, love.") && !json_object_get(partner, "Hi, Bo."));
    ck_assert_int_eq(json_object_size(addresses("")), 1);
}
