/* The chronicle. Variants are held to the first, unless a test is about them. */
#include "core/modules/gossip/gossip.h"
#include "core/modules/story/story.h"
#include "tests/support/test.h"

static World *village(const char *settings)
{
    return given(
        "{'start': 480, 'places': [{'id': 'inn'}, {'id': 'hut'}], 'links': [['inn', 'hut', 0]],"
        " 'people': [{'id': 'ann', 'name': 'Ann', 'place': 'inn'}, {'id': 'bo', 'name': 'Bo', "
        "'place': 'inn'},"
        "            {'id': 'cy', 'name': 'Cy', 'place': 'inn'}, {'id': 'di', 'name': 'Di', "
        "'home': 'hut'}],"
        " 'actions': [{'id': 'cook', 'tell': 'cooked', 'minutes': 20, 'rank': -1},"
        "             {'id': 'tea', 'minutes': 20, 'rank': -1, 'tell': 'was at tea|took tea'}],"
        " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5, 'report': 0}]},"
        " 'harm': {'wounds': [{'id': 'black_eye', 'course': 'c'}],"
        "          'courses': [{'id': 'c', 'again': 'worsen', 'phases': [{'id': 'p', 'minutes': "
        "500}]}]},"
        " 'bree': {'kinds': [{'id': 'toast', 'label': 'a toast', 'weight': 0, 'turns': 2},"
        "   {'id': 'jeer', 'tell': 'jeered at {with}', 'weight': 0, 'base': -9, 'turns': 1, "
        "'tags': ['hostile']},"
        "   {'id': 'goad', 'weight': 0, 'base': -9, 'turns': 4, 'escalates': 'fight', "
        "'escalation': 100},"
        "   {'id': 'fight', 'label': 'a fight', 'weight': 0, 'base': -9, 'tags': ['hostile']}]},"
        " 'moduleConfig': {'bree': {'spread': 0, 'compatWeight': 0, 'strike': 0, 'leaveBase': 0, "
        "'leaveTemper': 0, 'leaveSour': 0,"
        "     'leaveRegard': 0, 'calmBase': 0, 'calmPatience': 0, 'calmRegard': 0, 'feudAt': 1},"
        "   'gossip': {'gossipChance': 0, 'recognizeStranger': 1},"
        "   'harm': {'might': '= if(person:bo, 1, 0)', 'fist': 0.25, 'blowSpread': 0, 'walkOff': "
        "0}, 'story': {%s}}}",
        settings);
}

static json_t *chronicle(const World *world, const char *args)
{
    return view(world, "chronicle", "{'vary': false%s%s}", *args ? ", " : "", args);
}

/* The beats' texts, with " / " between them. */
static const char *texts(const json_t *beats)
{
    const char *all = "";
    for (size_t i = 0; i < json_array_size(beats); i++)
        all = text_of("%s%s%s", all, i ? " / " : "", text_at(json_array_get(beats, i), "text"));
    return all;
}

static const char *told(const World *world, const char *args)
{
    return texts(at(chronicle(world, args), "beats"));
}

/* Fills in the sore spot that was drawn for the last jeer. */
static const char *with_spot(const World *world, const char *format)
{
    const char *about = text_at(events_of(world, "bree:grudge"), "-1/data/about");
    const char *opening = "what Ann said about Bo's ", *blank = strstr(format, "%s");
    ck_assert_int_eq(strncmp(about, opening, strlen(opening)), 0);
    return text_of("%.*s%s%s", (int)(blank - format), format, about + strlen(opening), blank + 2);
}

static void act(World *world, const char *who, const char *action)
{
    submit(world, "direct", "{'id': '%s', 'directive': {'do': '%s'}}", who, action);
}

static void exchange(World *world, const char *kind, const char *a, const char *b)
{
    submit(world, "bree.start", "{'kind': '%s', 'a': '%s', 'b': '%s'}", kind, a, b);
    advance(world, 60);
}

TEST(a_whole_action_is_one_beat_with_tagged_parts)
{
    World *world = village("");
    act(world, "ann", "cook");
    advance(world, 30);
    json_t *beats = at(chronicle(world, ""), "beats");
    ck_assert_int_eq(json_array_size(at(beats, "0/entries")), 2);
    ck_assert_int_eq(number_at(beats, "0/seq"), last_seq(world, "started"));
    json_object_del(at(beats, "0"), "seq");
    json_object_del(at(beats, "0"), "entries");
    assert_json(beats,
                "[{'t': 480, 'end': 500, 'who': ['ann'], 'with': [], 'place': 'inn',"
                " 'kinds': ['started', 'finished'], 'score': 0.2, 'text': 'Ann cooked at the inn.',"
                " 'parts': [{'text': 'Ann', 'person': 'ann'}, {'text': ' cooked at '},"
                "           {'text': 'the inn', 'place': 'inn'}, {'text': '.'}]}]");
}

TEST(the_same_thing_for_several_people_is_one_beat)
{
    World *world = village("");
    act(world, "ann", "tea");
    act(world, "bo", "tea");
    act(world, "di", "tea");
    ck_assert_str_eq(told(world, ""),
                     "Ann and Bo were at tea at the inn. / Di was at tea at home.");
}

TEST(one_persons_minute_is_one_beat)
{
    World *world = village("");
    submit(world, "harm.deal",
           "{'to': 'di', 'by': 'bo', 'severity': 0.9, 'what': 'rake', 'intent': 'defense'}");
    ck_assert_str_eq(told(world, ""),
                     "Bo hurt Di with the rake at Di's home, which left a black eye."
                     " Di took fright. Di went down.");
}

TEST(a_whole_exchange_is_one_beat)
{
    World *world = village("");
    exchange(world, "toast", "ann", "bo");
    exchange(world, "jeer", "ann", "bo");
    ck_assert_str_eq(
        told(world, ""),
        with_spot(
            world,
            "Ann had a toast with Bo at the inn. / "
            "Ann jeered at Bo at the inn, over Bo's %s, in front of Cy. Bo did not forgive Ann."));
    ck_assert_str_eq(
        told(world, "'min': 0.3"),
        with_spot(
            world,
            "Ann jeered at Bo at the inn, over Bo's %s, in front of Cy. Bo did not forgive Ann."));
    ck_assert_str_eq(text_at(chronicle(world, ""), "beats/1/exchange"), "x:2");
}

TEST(an_escalation_and_its_blows_stay_in_the_one_beat)
{
    World *world = village("");
    exchange(world, "goad", "ann", "bo");
    ck_assert_str_eq(
        told(world, ""),
        "A goad between Bo and Ann turned into a fight at the inn, over Ann's goad, in front of Cy."
        " Ann took two blows and came away with a black eye. Ann gave in to Bo."
        " Neither Ann nor Bo forgave the other.");
}

TEST(score_is_weight_times_rarity_times_focus)
{
    World *world = village("");
    for (int i = 0; i < 4; i++) {
        act(world, i ? "ann" : "bo", "cook");
        advance(world, 30);
    }
    assert_near(number_at(chronicle(world, ""), "beats/0/score"), 0.1 * 1.25);
    json_t *focused = chronicle(world, "'focus': {'bo': 3}, 'min': 0.3");
    ck_assert_int_eq(json_array_size(at(focused, "beats")), 1);
    assert_near(number_at(focused, "beats/0/score"), 0.1 * 1.25 * 3);
    assert_near(
        number_at(chronicle(world, "'weights': {'action': 0.1, 'action:cook': 0.6}, 'min': 0.7"),
                  "beats/0/score"),
        0.75);
    ck_assert_str_eq(told(world, "'weights': {'action': 0}"), "");
}

TEST(since_until_who_and_limit_narrow_it)
{
    World *world = village("");
    const char *people[] = {"ann", "bo", "cy"};
    for (int i = 0; i < 3; i++) {
        act(world, people[i], "cook");
        advance(world, 100);
    }
    ck_assert_str_eq(told(world, "'since': 550, 'until': 650"), "Bo cooked at the inn.");
    ck_assert_str_eq(told(world, "'who': 'ann'"), "Ann cooked at the inn.");
    ck_assert_str_eq(told(world, "'limit': 1"), "Cy cooked at the inn.");
    advance(world, 1300);
    ck_assert_str_eq(told(world, ""), "Cy cooked at the inn.");
}

TEST(it_asks_only_for_events_that_could_reach_min)
{
    World *world = village("");
    static const struct {
        const char *args;
        bool felt, told;
    } cases[] = {{"{'min': 0.2}", true, true},
                 {"{'min': 0.21}", false, true},
                 {"{'min': 0.61}", false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EventSpan span;
        ck_assert(world_view_span(world, story_module.views, parsed("%s", cases[i].args), &span,
                                  &(Errors){0}));
        ck_assert(span.wants(&felt_event) == cases[i].felt &&
                  span.wants(&told_event) == cases[i].told);
        ck_assert(span.wants(&report_event) && !span.wants(&regard_event));
    }
}

TEST(as_leaves_out_what_they_could_not_know_and_may_speak_as_i)
{
    World *world = village("");
    exchange(world, "jeer", "ann", "bo");
    ck_assert_str_eq(told(world, "'as': 'di'"), "");
    ck_assert_str_eq(
        told(world, "'as': 'cy'"),
        with_spot(world, "Ann jeered at Bo at the inn, over Bo's %s, in front of Cy."));
    ck_assert_str_eq(told(world, "'as': 'ann', 'voice': 'first'"),
                     with_spot(world, "I jeered at Bo at the inn, over Bo's %s."));
    ck_assert_str_eq(
        text_at(chronicle(world, "'read': 'recount', 'who': 'bo'"), "text"),
        with_spot(world, "Ann jeered at me at the inn, over my %s. I did not forgive Ann."));
}

TEST(a_recap_is_the_best_in_time_order)
{
    World *world = village("");
    exchange(world, "jeer", "ann", "bo");
    exchange(world, "toast", "ann", "cy");
    submit(world, "cradle.depart", "{'id': 'di', 'why': 'died'}");
    ck_assert_str_eq(told(world, "'read': 'recap', 'limit': 2"),
                     with_spot(world, "Ann jeered at Bo at the inn, over Bo's %s, in front of Cy. "
                                      "Bo did not forgive Ann. / Di died."));
}

TEST(tell_gives_a_paragraph_for_each_part_of_the_day)
{
    World *world = village("");
    const double waits[] = {239, 1, 16 * 60 + 59, 0};
    for (int i = 0; i < 4; i++) { /* 8:00, 11:59, 12:00, and 4:59 next day. */
        act(world, i % 2 ? "bo" : "ann", "cook");
        advance(world, waits[i]);
    }
    json_t *paragraphs = at(chronicle(world, "'read': 'tell'"), "paragraphs");
    ck_assert_str_eq(texts(paragraphs), "Ann cooked at the inn. Bo cooked at the inn. / "
                                        "Ann cooked at the inn. / Bo cooked at the inn.");
    ck_assert_str_eq(text_at(paragraphs, "1/part"), "afternoon");
    assert_near(number_at(paragraphs, "2/t"), 21 * 60);
}

TEST(a_persons_day_leaves_out_the_everyday)
{
    World *world = village("");
    exchange(world, "toast", "ann", "bo");
    exchange(world, "jeer", "ann", "bo");
    advance(world, 1440);
    ck_assert_str_eq(text_at(chronicle(world, "'read': 'day', 'who': 'bo'"), "text"), "");
    assert_contains(text_at(chronicle(world, "'read': 'day', 'who': 'bo', 'since': 0"), "text"),
                    "Ann jeered at Bo");
    ck_assert(!strstr(told(world, "'read': 'day', 'who': 'bo', 'since': 0"), "toast"));
}

TEST(threads_follow_a_pair_or_a_crime_and_need_two_beats)
{
    World *world = village("");
    exchange(world, "jeer", "ann", "bo");
    exchange(world, "jeer", "bo", "ann");
    exchange(world, "jeer", "ann", "cy");
    advance(world, 1440);
    for (int i = 0; i < 2; i++) {
        submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'di', 'seenBy': ['cy']}");
        advance(world, 10);
    }
    json_t *read = chronicle(world, "'read': 'threads', 'since': 0, 'focus': {'di': 2}");
    ck_assert_int_eq(json_array_size(at(read, "threads")), 2);
    ck_assert_str_eq(text_at(read, "threads/0/id"), "did:di:theft");
    ck_assert_str_eq(text_at(read, "threads/0/title"), "Di and the theft");
    ck_assert(json_is_true(at(read, "threads/0/active")) &&
              json_is_false(at(read, "threads/1/active")));
    assert_json(at(read, "threads/1/keys"), "['ann|bo']");
    assert_json(at(read, "threads/1/people"), "['ann', 'bo']");
    ck_assert_int_eq(json_array_size(at(read, "threads/1/beats")), 2);
    ck_assert_int_eq(json_array_size(at(read, "rest")), 1);
    assert_contains(texts(at(read, "rest")), "Ann jeered at Cy");
}

TEST(words_reword_silence_or_tell_the_untold)
{
    World *world =
        village("'words': {'gone': '= if(data.why == `died`, `{id} was laid to rest`, null)',"
                " 'note': 'boats waited out the {kind}'}");
    submit(world, "cradle.depart", "{'id': 'di', 'why': 'died'}");
    submit(world, "cradle.depart", "{'id': 'cy'}");
    submit(world, "log", "{'kind': 'low_tide'}");
    ck_assert_str_eq(told(world, ""),
                     "Di was laid to rest. / Cy left for good. / Boats waited out the low tide.");
    ck_assert_str_eq(told(world, "'words': {'gone': ''}"), "Boats waited out the low tide.");
}

TEST(variants_vary_but_never_between_readings)
{
    World *world = village("");
    for (int i = 0; i < 20; i++) {
        act(world, "ann", "tea");
        advance(world, 30);
    }
    uint64_t before = world_hash(world).whole;
    const char *varied = texts(at(view(world, "chronicle", "{}"), "beats"));
    assert_contains(varied, "was at tea");
    assert_contains(varied, "took tea");
    assert_contains(varied, texts(at(view(world, "chronicle", "{'since': 800}"), "beats")));
    ck_assert(!strstr(told(world, ""), "took tea") && world_hash(world).whole == before);
}

TEST(bad_options_are_refused)
{
    assert_contains(
        load_errors("{'moduleConfig': {'story': {'weights': {'bron': 1}}}}"),
        "/moduleConfig/story/weights/bron: unknown kind of event \"bron\"; did you mean \"born\"?");
    const char *const bad[][2] = {{"{'read': 'day'}", "/who"},
                                  {"{'since': 9, 'until': 8}", "/until"},
                                  {"{'words': {'action:nap': 'x'}}", "/words/action:nap"}};
    World *world = village("");
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Errors errors = {0};
        ck_assert(!world_view_span(world, story_module.views, parsed("%s", bad[i][0]),
                                   &(EventSpan){0}, &errors));
        ck_assert_str_eq(errors.list.at->pointer, bad[i][1]);
        errors_free(&errors);
    }
}

static void note_weight(void *weights, const World *world, const Event *event)
{
    json_object_set_new(weights, event->type->name, json_real(story_weight(world, event)));
}

TEST(an_events_weight_follows_its_type_its_outcome_and_the_settings)
{
    World *world = village("");
    json_t *weights = kept(json_object());
    world_set_sink(world, (Sink){note_weight, weights});
    exchange(world, "toast", "ann", "bo");
    assert_near(number_at(weights, "bree:end"), 0.1);
    exchange(world, "goad", "ann", "bo");
    assert_near(number_at(weights, "bree:end"), 0.5);
    assert_near(number_at(weights, "bree:escalated"), 0.7);
    assert_near(number_at(weights, "relations:regard"), 0);
    submit(
        world, "tune",
        "{'module': 'story', 'values': {'weights': {'exchange:toast': 0.8, 'action:cook': 0.3}}}");
    exchange(world, "toast", "cy", "bo");
    act(world, "cy", "cook");
    assert_near(number_at(weights, "bree:end"), 0.8);
    assert_near(number_at(weights, "started"), 0.3);
}

static void assert_well_formed(const json_t *told_thing)
{
    const char *text = text_at(told_thing, "text"), *joined = "";
    for (size_t i = 0; i < json_array_size(at(told_thing, "parts")); i++)
        joined =
            text_of("%s%s", joined, text_at(json_array_get(at(told_thing, "parts"), i), "text"));
    ck_assert_str_eq(joined, text);
    ck_assert_msg(*text && (*text < 'a' || *text > 'z') && !strchr(text, '{') &&
                      !strstr(text, "  ") && !strstr(text, " ."),
                  "%s", text);
}

TEST(every_read_of_the_bundled_worlds_is_whole_sentences)
{
    const char *const worlds[][2] = {{"brawl", "maeve"}, {"rumours", "corin"}};
    for (size_t w = 0; w < COUNT_OF(worlds); w++) {
        World *world = given_json(file_json(text_of("server/worlds/%s.json", worlds[w][0])));
        advance(world, 5 * 1440);
        const char *who = worlds[w][1];
        const char *const reads[] = {"'limit': 2000", "'read': 'recap'", "'min': 0.7",
                                     text_of("'who': '%s'", who),
                                     text_of("'as': '%s', 'voice': 'first'", who)};
        for (size_t r = 0; r < COUNT_OF(reads); r++) {
            json_t *beats = at(view(world, "chronicle", "{'since': 0, %s}", reads[r]), "beats"),
                   *beat;
            size_t i;
            json_array_foreach (beats, i, beat)
                assert_well_formed(beat);
            ck_assert_int_gt(i, 0);
        }
        assert_well_formed(
            at(view(world, "chronicle", "{'since': 0, 'read': 'threads'}"), "threads/0/beats/1"));
    }
}

TEST(an_action_with_no_tell_keeps_its_label_or_id_as_written)
{
    World *world = given("{'people': [{'id': 'ann', 'name': 'Ann'}], 'actions': ["
                         "{'id': 'a', 'label': 'spin training', 'minutes': 20, 'rank': -1},"
                         "{'id': 'maintain', 'minutes': 20, 'rank': -1}]}");
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'a'}}");
    advance(world, 30);
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'maintain'}}");
    advance(world, 30);
    assert_contains(told(world, "'min': 0"), "Ann spent a while on \"spin training\".");
    assert_contains(told(world, "'min': 0"), "Ann spent a while on \"maintain\".");
}

TEST(a_recap_leaves_out_what_someone_does_again_and_again)
{
    World *world = village("");
    for (int i = 0; i < 3; i++) {
        act(world, i ? "ann" : "bo", "cook");
        advance(world, 30);
    }
    ck_assert_str_eq(told(world, "'read': 'recap'"), "Bo cooked at the inn.");
}

TEST(a_chain_of_gossip_is_one_sentence)
{
    World *world = village("");
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'did:di:theft', 'value': true}");
    submit(world, "gossip.tell", "{'from': 'ann', 'to': 'bo', 'key': 'did:di:theft'}");
    advance(world, 10);
    submit(world, "gossip.tell", "{'from': 'bo', 'to': 'cy', 'key': 'did:di:theft'}");
    ck_assert_str_eq(told(world, "'min': 0.3"),
                     "Word went from Ann to Bo and Cy that Di had a hand in the theft.");
}

TEST(a_name_is_short_after_its_first_mention_unless_another_shares_it)
{
    World *world =
        given("{'people': [{'id': 'a', 'name': 'Ann Roe'}, {'id': 'b', 'name': 'Bo Roe'},"
              " {'id': 'c', 'name': 'Bo Lark'}]}");
    const char *const pairs[][2] = {{"a", "b"}, {"c", "a"}, {"b", "a"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        submit(world, "bree.grudgeAgainst", "{'a': '%s', 'b': '%s', 'by': 0.1}", pairs[i][0],
               pairs[i][1]);
        advance(world, 1);
    }
    ck_assert_str_eq(told(world, "'read': 'recap'"),
                     "Ann Roe held it against Bo Roe. / Bo Lark held it against Ann. / "
                     "Bo Roe held it against Ann.");
}
