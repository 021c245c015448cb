#include "tests/support/test.h"

static World *village(void)
{
    return given("{'places': [{'id': 'old_mill'}, {'id': 'farm'}],"
                 " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
                 " 'people': ["
                 "  {'id': 'hob', 'name': 'Hob Thatcher', 'home': 'farm', 'place': 'old_mill',"
                 "   'traits': {'temper': 0.9, 'honesty': 0.8, 'warmth': 0.5}, 'partner': 'maud',"
                 "   'regard': {'osric': -0.7},"
                 "   'grudges': {'osric': {'strength': 0.7, 'why': 'the short weight'}}},"
                 "  {'id': 'maud', 'name': 'Maud Thatcher'}, {'id': 'osric', 'name': 'Osric Vane'},"
                 "  {'id': 'una', 'name': 'Una Pike'}]}");
}

static const char *brief(const World *world, const char *id, const char *more)
{
    return text_at(view(world, "people/{id}/brief", "{'id': '%s' %s}", id, more), "text");
}

static int words_in(const char *text)
{
    int words = *text != 0;
    for (; *text; text++)
        words += *text == ' ';
    return words;
}

TEST(it_opens_with_who_they_are_and_how_they_stand_toward_the_other)
{
    const char *text = brief(village(), "hob", ", 'toward': 'osric'");
    const char *opening = "I am Hob Thatcher. I am hot-tempered and honest. I cannot stand Osric "
                          "Vane. I have not forgiven Osric for the short weight.";
    ck_assert_str_eq(text_of("%.*s", (int)strlen(opening), text), opening);
    assert_contains(text, "Maud is my partner.");
    assert_contains(text, "I am at the old mill.");
}
END_TEST

TEST(a_stranger_goes_unnamed)
{
    const char *text = brief(village(), "hob", ", 'toward': 'una'");
    assert_contains(text, "I do not know this person.");
    ck_assert(!strstr(text, "Una"));
}
END_TEST

TEST(beliefs_have_their_sources_and_secrets_are_marked)
{
    World *world = village();
    submit(world, "mind.believe",
           "{'id': 'hob', 'key': 'did:osric:theft', 'src': 'told', 'from': 'maud', 'str': 0.8}");
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'osric', 'seenBy': []}");
    submit(world, "gossip.secret",
           "{'id': 's', 'secret': {'about': 'una', 'key': 'did:una:theft', 'knownBy': ['hob']}}");
    assert_contains(brief(world, "hob", ""), "Maud told me that Osric Vane is guilty of theft.");
    assert_contains(brief(world, "hob", ""),
                    "I know that Una Pike is guilty of theft, but that is a secret.");
    assert_json(at(view(world, "people/{id}/brief", "{'id': 'osric'}"), "facts/1"),
                "{'kind': 'secret', 'text': 'I am guilty of theft, and I do not want it known.',"
                " 'about': 'osric'}");
    ck_assert(!strstr(brief(world, "maud", ""), "theft"));
    ck_assert(!strstr(brief(world, "una", ""), "theft"));
}
END_TEST

TEST(a_shorter_brief_is_the_start_of_a_longer_one)
{
    World *world = village();
    const char *whole = brief(world, "hob", "");
    ck_assert_str_eq(brief(world, "hob", ", 'words': 3"), "");
    ck_assert_str_eq(brief(world, "hob", ", 'words': 4"), "I am Hob Thatcher.");
    for (int words = 5; words < 40; words++) {
        const char *text = brief(world, "hob", text_of(", 'words': %d", words));
        ck_assert_int_le(words_in(text), words);
        ck_assert_int_eq(strncmp(text, whole, strlen(text)), 0);
    }
}
END_TEST

TEST(a_player_may_ask_only_for_their_own)
{
    World *world = village();
    world_ask_as(world, "hob", &(Errors){0});
    assert_contains(brief(world, "hob", ""), "I am Hob Thatcher.");
    Errors errors = {0};
    Writer out = {0};
    ck_assert(
        !world_view(world, brief_module.views, parsed("{'id': 'osric'}"), NULL, &out, &errors));
    ck_assert_int_eq(errors.list.at[0].kind, ERROR_FORBIDDEN);
    errors_free(&errors);
}
END_TEST

TEST(the_towns_briefs_hold_no_ids_keys_or_numbers_and_change_nothing)
{
    World *world = given_json(file_json("server/worlds/town.json"));
    forget_events(world, false);
    advance(world, 10 * 1440);
    const char *hash = dumped(look(world, "hash", "{}"));
    json_t *people = at(view(world, "people", "{}"), "people"), *person;
    size_t i;
    json_array_foreach (people, i, person) {
        const char *toward = text_at(json_array_get(people, i ? i - 1 : 1), "id");
        const char *text =
            brief(world, text_at(person, "id"), text_of(", 'words': 5000, 'toward': '%s'", toward));
        ck_assert_int_gt(words_in(text), 10);
        ck_assert_msg(!strpbrk(text, "0123456789_{}@") && !strstr(text, "did:"), "%s", text);
    }
    ck_assert_str_eq(dumped(look(world, "hash", "{}")), hash);
}
END_TEST
