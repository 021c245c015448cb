/* What is said in an exchange is about something. */
#include "tests/core/modules/exchange/lab.h"

#define LINES(rows) "'speech': {'lines': [" rows "]}"

TEST(a_reply_follows_the_line_that_opened)
{
    World *world = lab(
        JOIN(KINDS("{'id': 'ask'}"),
             LINES("{'key': 'tea', 'topic': 'ask.open', 'text': 'Tea?'},"
                   "{'key': 'cake', 'topic': 'ask.open', 'text': 'Cake?', 'pri': -1},"
                   "{'key': 'any', 'topic': 'ask.reply', 'text': 'Hm.'},"
                   "{'key': 'slice', 'topic': 'ask.reply', 'text': 'A slice.', 'follows': 'cake', "
                   "'pri': 5},"
                   "{'key': 'cup', 'topic': 'ask.reply', 'text': 'A cup.', 'follows': 'tea'}")));
    play(world, "ask");
    ck_assert_str_eq(turns_by(world, "text"), "Tea? A cup.");
}

TEST(a_pair_hears_every_variant_before_one_comes_again)
{
    World *world = lab(JOIN(KINDS("{'id': 'quip', 'turns': 1}"),
                            LINES("{'key': 'q', 'topic': 'quip.open',"
                                  " 'text': ['A', 'B', 'C', 'D', 'E', 'F']}")));
    for (int i = 0; i < 6; i++)
        play(world, "quip");
    for (const char *variant = "ABCDEF"; *variant; variant++)
        assert_contains(turns_by(world, "text"), text_of("%c", *variant));
}

TEST(an_apology_names_the_grudge)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'sorry', 'mends': 0.1, 'turns': 1}"),
                 PEOPLE("{'id': 'ann', 'name': 'Ann'}, {'id': 'bo', 'name': 'Bo', 'grudges':"
                        " {'ann': {'strength': 0.5, 'about': 'what Ann said to Bo'}}}"),
                 LINES("{'key': 's', 'topic': 'sorry.open', 'text': 'Sorry for {subject}.'}")));
    play(world, "sorry");
    ck_assert_str_eq(turns_by(world, "text"), "Sorry for what I said to you.");
}

static World *after_a_couple_forms(void)
{
    World *world = lab(JOIN("'bree': {'kinds': [{'id': 'chat', 'topics': ['*'], 'turns': 1}],"
                            "         'topics': [{'id': 'talk', 'from': 'common'}]}",
                            "'relations': {'groups': [{'id': 'house', 'kind': 'household',"
                            "                          'members': ['ann', 'bo', 'cy']}]}",
                            PEOPLE("{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy', 'name': 'Cy'},"
                                   "{'id': 'dee', 'name': 'Dee'}")));
    submit(world, "relations.setPartner", "{'a': 'cy', 'b': 'dee'}");
    return world;
}

TEST(a_household_talks_over_a_new_couple)
{
    World *world = after_a_couple_forms();
    play(world, "chat");
    assert_contains(turns_by(world, "about"), "Cy and Dee are a couple");
}

TEST(news_is_stale_after_five_days)
{
    World *world = after_a_couple_forms();
    advance(world, 5 * 1440 + 1);
    start(world, "chat");
    ck_assert_ptr_null(json_object_get(last(world, "bree:turn"), "about"));
}

static int lines_for_a_child(const char *listener)
{
    json_t *file =
        parsed("{'bree': {'starter': true}, 'people': [{'id': 'kit', 'born': -3000000}]}");
    for (int i = 0; i < 20; i++)
        json_array_append(at(file, "people"), parsed("{'id': 'p%d'}", i));
    World *world = given_json(file);
    int count = 0;
    for (int i = 1; i < 20; i++) {
        json_t *line = look(world, "speech.choose", "{'who': 'p%d', 'topic': 'small_talk.open' %s}",
                            i, listener);
        count += strstr(dumped(line), "open.grown") || strstr(dumped(line), "open.learned");
    }
    return count;
}

TEST(lines_for_a_child_need_a_listener_who_has_a_childs_age)
{
    ck_assert_int_eq(lines_for_a_child(", 'to': 'kit'"), 19);
    ck_assert_int_eq(lines_for_a_child(", 'to': 'p0'"), 0);
    ck_assert_int_eq(lines_for_a_child(""), 0);
}
