/* Subjects in words, and the starter set's dialogue. */
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/speech.h"
#include "core/modules/town/action.h"
#include "tests/support/test.h"

static Talk ann_to_bo(void)
{
    World *world =
        given("{'people': [{'id': 'ann', 'name': 'Ann'}, {'id': 'bo', 'name': 'Bo'},"
              "            {'id': 'cy', 'name': 'Cy'}, {'id': 'di', 'name': 'Di'}],"
              " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
              " 'mind': {'memories': [{'id': 'fair', 'label': 'a day at the fair'}]},"
              " 'bree': {'kinds': [{'id': 'argue', 'label': 'an argument', 'tags': ['hostile'],"
              "                     'tell': 'argued with {with}'},"
              "                    {'id': 'joke', 'label': 'a joke'}]}}");
    return (Talk){world, person_find(world, sym(world, "ann")),
                  person_find(world, sym(world, "bo"))};
}

static void assert_words(Writer *out, const char *expected)
{
    ck_assert_str_eq(writer_text(out), expected);
    writer_free(out);
}

TEST(a_belief_reads_as_a_clause)
{
    static const char *const cases[][3] = {
        {"did:cy:argue", "di", "Cy argued with Di"},
        {"did:ann:argue", "bo", "I argued with you"},
        {"did:cy:joke", "ann", "Cy fell out with me over a joke"},
        {"did:cy:harm", "di", "Cy hurt Di"},
        {"did:cy:helped", "di", "Cy helped Di"},
        {"did:cy:spin", "di", "Cy had a hand in the spin involving Di"},
        {"did:someone:theft", "flour", "someone had a hand in the theft of flour"},
        {"did:cy:theft", NULL, "Cy had a hand in the theft"},
        {"lover:cy", "di", "Cy's lover is Di"},
        {"harvest", "late", "the harvest is late"},
        {"well_is_haunted", NULL, "the well is haunted"},
        {"flood", NULL, "it's true about the flood"},
    };
    Talk talk = ann_to_bo();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Writer out = {0};
        Value value = cases[i][1] ? value_text(sym(talk.world, cases[i][1])) : value_bool(true);
        belief_words(&talk, sym(talk.world, cases[i][0]), value, &out);
        assert_words(&out, cases[i][2]);
    }
    Writer out = {0};
    belief_words(&talk, sym(talk.world, "did:cy:theft"), value_bool(false), &out);
    assert_words(&out, "Cy had nothing to do with that theft");
}

TEST(memories_and_grievances_read_as_noun_phrases)
{
    static const char *const memories[][3] = {
        {"argue:row", "cy", "that argument with Cy"},
        {"argue:row", "bo", "that argument"},
        {"saw:argue", "cy", "Cy's argument"},
        {"joke:sour", "cy", "that falling-out with Cy"},
        {"harmed", "bo", "the time you hurt me"},
        {"loss", "di", "losing Di"},
        {"helped", "cy", "the time Cy helped me"},
        {"fair", "cy", "the day at the fair"},
    };
    static const char *const grievances[][2] = {
        {"argue", "that argument"},
        {"harm", "the way you hurt me"},
        {"stole my hens", "the time you stole my hens"},
        {"an old debt", "the old debt"},
        {"", "what you did"},
    };
    Talk talk = ann_to_bo();
    Writer out = {0};
    for (size_t i = 0; i < COUNT_OF(memories); i++) {
        PersonId about = person_find(talk.world, sym(talk.world, memories[i][1]));
        memory_words(&talk, sym(talk.world, memories[i][0]), about, &out);
        assert_words(&out, memories[i][2]);
    }
    for (size_t i = 0; i < COUNT_OF(grievances); i++) {
        grievance_words(&talk, sym(talk.world, grievances[i][0]), &out);
        assert_words(&out, grievances[i][1]);
    }
}

TEST(a_verb_agrees_with_the_pronoun_that_replaces_a_name)
{
    Talk talk = ann_to_bo();
    Writer out = {0};
    phrase_words(&talk, "the story that Bo was a thief", &out);
    assert_words(&out, "the story that you were a thief");
    phrase_words(&talk, "what Ann is owed", &out);
    assert_words(&out, "what I am owed");
}

TEST(family_news_reads_as_a_clause)
{
    static const char *const news[][2] = {
        {"born:cy:di", "Cy had a baby called Di"},
        {"couple:ann:cy", "Cy and I are a couple"},
        {"parted:cy:di", "Cy and Di have parted"},
    };
    Talk talk = ann_to_bo();
    Writer out = {0};
    for (size_t i = 0; i < COUNT_OF(news); i++) {
        belief_words(&talk, sym(talk.world, news[i][0]), value_bool(true), &out);
        assert_words(&out, news[i][1]);
    }
}

TEST(a_label_is_kept_and_an_id_is_quoted)
{
    World *world = given("{'actions': [{'id': 'a', 'label': 'spin training', 'minutes': 5}, {'id': "
                         "'dine', 'minutes': 5}]}");
    Writer out = {0};
    action_words(def_find(world, &action_table, sym(world, "a")), &out);
    assert_words(&out, "spin training");
    action_words(def_find(world, &action_table, sym(world, "dine")), &out);
    assert_words(&out, "\"dine\"");
    ck_assert_str_eq(id_words("old_mill2").text, "old mill");
    ck_assert_str_eq(id_words("p12").text, "p12");
}

static void assert_has_steps(const World *world, const char *id, int steps)
{
    static const char *const names[] = {"open", "reply", "more", "back"};
    for (int i = 0; i < steps; i++)
        ck_assert_msg(speech_has_topic(world, sym_format(world, "%s.%s", id, names[i])), "%s.%s",
                      id, names[i]);
}

TEST(every_starter_kind_and_topic_has_lines_for_every_step)
{
    World *world = given("{'bree': {'starter': true}}");
    json_t *starter = file_json("core/modules/exchange/definitions/starter.json"), *row;
    size_t i;
    json_array_foreach (at(starter, "bree/kinds"), i, row)
        assert_has_steps(world, text_at(row, "id"), 4);
    ck_assert_int_eq(i, 21);
    json_array_foreach (at(starter, "bree/topics"), i, row)
        assert_has_steps(world, text_at(row, "id"), 4);
    ck_assert_int_eq(i, 11);
}

TEST(a_topic_with_a_subject_always_opens_by_naming_it)
{
    json_t *lines = at(file_json("core/modules/exchange/definitions/starter_lines.json"),
                       "speech/lines"),
           *topic, *line, *text;
    size_t i, j, k, checked = 0;
    json_array_foreach (
        at(file_json("core/modules/exchange/definitions/starter.json"), "bree/topics"), i, topic)
        json_array_foreach (at(topic, "from") ? lines : NULL, j, line)
            if (strcmp(text_at(line, "topic"), text_of("%s.open", text_at(topic, "id"))) == 0)
                json_array_foreach (at(line, "text"), k, text) {
                    assert_contains(json_string_value(text), "{subject}");
                    checked++;
                }
    ck_assert_int_gt(checked, 100);
}

TEST(every_turn_of_a_week_has_words_with_nothing_left_to_fill)
{
    World *world = given_json(file_json("server/worlds/brawl.json"));
    advance(world, 7 * 1440);
    json_t *turns = events_of(world, "bree:turn"), *turn, *distinct = kept(json_object());
    size_t i;
    json_array_foreach (turns, i, turn) {
        const char *text = text_at(turn, "data/text");
        ck_assert_msg(!strchr(text, '{') && (*text < 'a' || *text > 'z'), "%s", text);
        if (i < 100)
            json_object_set(distinct, text, json_true());
    }
    ck_assert_int_gt(i, 100);
    ck_assert_int_ge(json_object_size(distinct), 70);
}
