/* Views, health checks, and the promises that hold of whole worlds. */
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

TEST(exchanges_are_listed_by_filter_and_by_page)
{
    World *world = lab(JOIN(KINDS("{'id': 'k'}, {'id': 'j'}"),
                            PEOPLE("{'id': 'cy', 'home': 'yard'}, {'id': 'dee', 'home': 'yard'}")));
    start(world, "k");
    submit(world, "bree.start", "{'kind': 'j', 'a': 'cy', 'b': 'dee'}");
    for (const char *const *filter = (const char *const[]){"'place': 'yard'", "'who': 'dee'",
                                                           "'kind': 'j'", "'after': 1", NULL};
         *filter; filter++) {
        json_t *page = view(world, "exchanges", "{%s}", *filter);
        assert_json(at(page, "exchanges"), "[%s]",
                    dumped(look(world, "bree.exchange", "{'id': 'x:2'}")));
        ck_assert_ptr_null(at(page, "next"));
    }
    assert_json(at(view(world, "exchanges", "{'limit': 1}"), "next"), "1");
    assert_json(at(view(world, "exchanges", "{}"), "t"), "480");
}
END_TEST

TEST(one_exchange_is_shown_with_its_own_transcript_while_it_is_recent)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'turns': 3}"), CONFIG("'recent': 2")));
    start(world, "k");
    start(world, "k");
    submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'dee'}");
    advance(world, 2);
    json_t *shown = view(world, "exchanges/{id}", "{'id': 'bo'}");
    assert_json(at(shown, "id"), "'x:2'");
    ck_assert_uint_eq(json_array_size(at(shown, "transcript")), 2);
    assert_json(at(shown, "transcript/1/data/step"), "'reply'");
    advance(world, 2);
    shown = view(world, "exchanges/{id}", "{'id': 'x:2'}");
    assert_json(at(shown, "why"), "'done'");
    ck_assert_uint_eq(json_array_size(at(shown, "transcript")), 3);
    assert_json(at(view(world, "exchanges/{id}", "{'id': 'dee'}"), "id"), "'x:3'");
    for (const char *const *id = (const char *const[]){"x:1", "x:4", "x:", "nobody", NULL}; *id;
         id++)
        ck_assert_ptr_null(view(world, "exchanges/{id}", "{'id': '%s'}", *id));
}
END_TEST

TEST(the_sheet_and_the_graph_say_whom_someone_resents_and_why)
{
    World *world = lab(KINDS("{'id': 'k'}"));
    give_grudge(world, "ann", "cy", 0.4);
    submit(world, "bree.feud", "{'a': 'ann', 'b': 'cy', 'strength': 0.3, 'why': 'the well'}");
    start(world, "k");
    json_t *sheet = view(world, "people/{id}", "{'id': 'ann'}");
    assert_json(at(sheet, "grudges"), "[{'against': 'cy', 'name': 'cy', 'strength': 0.4, 'since': "
                                      "480, 'why': 'debt', 'about': 'the debt', 'because': null}]");
    assert_json(at(sheet, "feuds/0/why"), "'the well'");
    assert_json(at(sheet, "exchange/id"), "'x:1'");
    assert_json(at(view(world, "people/{id}", "{'id': 'bo'}"), "feuds"), "[]");
    json_t *edge = at(view(world, "relations", "{}"), "edges/0");
    assert_json(at(edge, "bond"), "'rival'");
    assert_json(at(edge, "grudge"), "0.4");
}
END_TEST

TEST(the_interactions_check_reports_what_happened_and_faults_an_endless_exchange)
{
    const char *text =
        "'actions': [{'id': 'nag', 'target': 'person', 'interact': 'k', 'minutes': 9000, 'base': "
        "1, 'who': 'person=ann', 'if': 'hour>8', 'targetIf': 'target=bo'}]," KINDS(
            "{'id': 'k', 'base': -2, 'turns': %d, 'gap': 60, 'seen': false}, {'id': 'idle'}");
    World *world = lab(text, 3);
    const char *figures = health_over(world, 0.5, FINDING_FIGURE);
    assert_contains(figures, "ended 1 sour");
    assert_contains(figures,
                    "2 grudges formed or deepened, 0 made up; at the close, 2 grudges and 0 feuds");
    assert_contains(health_over(lab(text, 3), 0.5, FINDING_NOTE),
                    "the kind \"idle\" never happened");
    ck_assert_str_eq(health_over(lab(text, 7), 0.5, FINDING_FAULT), "");
    assert_contains(health_over(lab(text, 8), 0.5, FINDING_FAULT), "lasted over 6 hours");
}
END_TEST

TEST(the_inn_lives_a_healthy_fortnight_in_which_every_turn_has_words)
{
    World *world = given_json(file_json("server/worlds/inn.json"));
    advance(world, 14 * 1440);
    size_t i;
    json_t *turn, *turns = events_of(world, "bree:turn");
    ck_assert_uint_gt(json_array_size(turns), 500);
    json_array_foreach (turns, i, turn)
        ck_assert_ptr_null(strchr(text_at(turn, "data/text"), '{'));
    ck_assert_str_eq(health_over(world, 2, FINDING_FAULT), "");
    ck_assert_str_eq(health_over(world, 2, FINDING_BROKEN), "");
}
END_TEST

TEST(a_world_restored_in_the_middle_of_any_turn_goes_on_the_same)
{
    json_t *definition = file_json("server/worlds/inn.json");
    world_merge(
        definition,
        parsed("{" CONFIG("'spread': 4, 'again': 5, 'escalation': 4, 'feudSpread': 0.1") "}"));
    World *straight = given_json(kept(json_deep_copy(definition))),
          *stopped = given_json(definition);
    advance(straight, 720);
    advance(stopped, 600);
    for (int minutes = 0; minutes < 120; minutes += 2) {
        World *next = restored(stopped);
        discard(stopped);
        stopped = next;
        advance(stopped, 2);
    }
    ck_assert_uint_gt(count_events(straight, "bree:escalated"), 0);
    ck_assert_uint_eq(world_hash(stopped).whole, world_hash(straight).whole);
}
END_TEST

static json_t *without_words(json_t *events)
{
    size_t i;
    json_t *event;
    json_array_foreach (events, i, event)
        if (strcmp(text_at(event, "type"), "bree:turn") == 0)
            for (const char *const *key = (const char *const[]){"line", "key", "text", NULL}; *key;
                 key++)
                json_object_del(at(event, "data"), *key);
    return events;
}

TEST(words_change_nothing)
{
    json_t *silent = file_json("server/worlds/inn.json");
    json_object_del(silent, "speech");
    world_merge(silent, parsed("{'bree': {'starter': {'lines': false}}}"));
    World *with = given_json(file_json("server/worlds/inn.json")), *without = given_json(silent);
    advance(with, 5 * 1440);
    advance(without, 5 * 1440);
    ck_assert_ptr_nonnull(at(last(with, "bree:turn"), "text"));
    ck_assert_ptr_null(at(last(without, "bree:turn"), "text"));
    ck_assert(
        json_equal(without_words(events_of(with, NULL)), without_words(events_of(without, NULL))));
}
END_TEST

static World *two_villages(void)
{
    json_t *definition =
        parsed(JOIN("{'places': [{'id': 'east'}, {'id': 'west'}], 'people': [], 'bree': "
                    "{'starter': true}," CONFIG("'spread': 3, 'again': 20"),
                    " 'actions': [{'id': 'loaf', 'minutes': [20, 90], 'base': 1}]}"));
    for (int i = 0; i < 12; i++)
        json_array_append(at(definition, "people"),
                          parsed("{'id': 'p%d', 'home': '%s', 'traits': {'temper': %g}}", i,
                                 i % 2 ? "west" : "east", i / 12.0));
    return given_json(definition);
}

static const char *feelings_in(const World *world, int first)
{
    const char *all = "";
    for (int a = first; a < 12; a += 2)
        for (int b = first; b < 12; b += 2)
            all = text_of("%s %.6f/%.6f", all, regard(world, text_of("p%d", a), text_of("p%d", b)),
                          grudge(world, text_of("p%d", a), text_of("p%d", b)));
    return all;
}

TEST(luck_is_local)
{
    World *calm = two_villages(), *stirred = two_villages();
    advance(calm, 4 * 1440);
    advance(stirred, 100);
    submit(stirred, "bree.start", "{'kind': 'insult', 'a': 'p0', 'b': 'p2'}");
    submit(stirred, "person", "{'id': 'newcomer', 'def': {'home': 'east'}}");
    advance(stirred, 4 * 1440 - 100);
    ck_assert_uint_gt(count_events(calm, "bree:grudge"), 0);
    ck_assert_str_ne(feelings_in(calm, 0), feelings_in(stirred, 0));
    ck_assert_str_eq(feelings_in(calm, 1), feelings_in(stirred, 1));
}
END_TEST
