/* Equals get equal chances, whatever their ids and their order in the file. */
#include "core/modules/town/events.h"
#include "tests/core/modules/town/town_test.h"

TEST(a_shuffle_deals_each_number_once_and_any_of_them_first)
{
    const uint32_t counts[] = {0, 1, 7, SHUFFLE_LISTED, SHUFFLE_LISTED + 1, 1000};
    Stream stream = {1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        uint32_t count = counts[i], dealt[1000] = {0}, first[1000] = {0}, number;
        Shuffle shuffle = shuffle_open(&stream, count);
        while (shuffle_next(&shuffle, &number))
            dealt[number]++;
        for (uint32_t round = 0; round < 100 * count; round++) {
            shuffle = shuffle_open(&stream, count);
            shuffle_next(&shuffle, &number);
            first[number]++;
        }
        /* 100 times each, give or take five standard deviations. */
        for (number = 0; number < count; number++)
            ck_assert(dealt[number] == 1 && first[number] > 50 && first[number] < 150);
    }
}

static World *greeters(int count)
{
    json_t *definition = parsed(
        "{'places': [{'id': 'inn'}], 'people': [], 'config': {'meetMax': 0},"
        " 'actions': [{'id': 'greet', 'target': 'person', 'minutes': [10, 20], 'base': 1}]}");
    for (int i = 0; i < count; i++)
        json_array_append(at(definition, "people"), parsed("{'id': 'p%d', 'home': 'inn'}", i));
    return given_json(definition);
}

TEST(everyone_of_thirty_alike_is_greeted)
{
    World *world = greeters(30);
    ck_assert_str_eq(health_over(world, 0.3, FINDING_BROKEN), "");
    const char *started = dumped(events_of(world, "started"));
    for (int i = 0; i < 30; i++)
        assert_contains(started, text_of("\"target\":\"p%d\"", i));
}

TEST(the_check_names_a_lopsided_choice)
{
    World *world = greeters(5);
    Health *health = health_new();
    TownEvent greeting = {.id = 1,
                          .action = person_action(world, 1),
                          .place = person_place(world, 1),
                          .layer = LAYER_NEED,
                          .other = 2};
    for (int i = 0; i < 100; i++)
        health_event(health, world, &(Event){.type = &started_event, .data = &greeting});
    health_sample(health, world);
    ck_assert_uint_eq(health_findings(health)->count, 1);
    assert_contains(health_findings(health)->at[0].text,
                    "p1 was picked from among equals 100 times, where about 25 were due");
    health_free(health);
}

TEST(people_who_decide_together_have_equal_turns_at_the_only_seat)
{
    World *world = given(
        "{'places': [{'id': 'inn', 'slots': {'seat': 1}}], 'config': {'idle': 30, 'meetMax': 0},"
        " 'actions': [{'id': 'sit', 'slot': 'seat', 'minutes': 60, 'hours': [20, 21], 'base': 1}], "
        "'people': ["
        "{'id': 'a', 'home': 'inn'}, {'id': 'b', 'home': 'inn'}, {'id': 'c', 'home': 'inn'}]}");
    advance(world, 150 * 1440);
    int turns[3] = {0};
    size_t i;
    json_t *started = events_of(world, "started"), *event;
    json_array_foreach (started, i, event)
        turns[text_at(event, "data/id")[0] - 'a']++;
    for (i = 0; i < 3; i++)
        ck_assert_msg(turns[i] > 27 && turns[i] < 73, "%d evenings of 150", turns[i]);
}

enum { ROLES = 8, SEEDS = 400 };

/* One way to write the same world: the letter in each role's id, and the order of the roles in the
 * file. There are ROLES benches equally near, ROLES players to greet and ROLES pastimes. */
typedef struct {
    const char *letters, *order;
} Spelling;

static json_t *spelled(Spelling spelling, const char *benches)
{
    json_t *definition =
        parsed("{'places': [{'id': 'hut'}], 'links': [], 'actions': ["
               " {'id': 'sit', 'at': %s, 'minutes': 9, 'base': 1, 'who': 'is:sitter'},"
               " {'id': 'greet', 'target': 'person', 'targetIf': 'target.is:guest', 'minutes': 9, "
               "'base': 1, 'who': 'is:host'}],"
               " 'people': [{'id': 'sitter', 'home': 'hut', 'tags': ['sitter']}, {'id': 'host', "
               "'home': 'hut', 'tags': ['host']},"
               " {'id': 'idler', 'home': 'hut', 'tags': ['idler']}]}",
               benches);
    for (const char *role = spelling.order; *role; role++) {
        char letter = spelling.letters[*role - '0'];
        json_array_append(at(definition, "places"),
                          parsed("{'id': '%c', 'tags': ['bench']}", letter));
        json_array_append(at(definition, "links"), parsed("['hut', '%c', 5]", letter));
        json_array_append(
            at(definition, "people"),
            parsed("{'id': '%c', 'home': 'hut', 'tags': ['guest'], 'player': true}", letter));
        json_array_append(
            at(definition, "actions"),
            parsed("{'id': '%c', 'minutes': 9, 'base': 1, 'who': 'is:idler'}", letter));
    }
    return definition;
}

/* Over many seeds, each role must have an eighth of the first choices of a place, a target and an
 * action: 50, give or take four standard deviations. */
static void assert_even(Spelling spelling, const char *benches)
{
    json_t *definition = spelled(spelling, benches);
    int counts[3][ROLES] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        json_object_set_new(definition, "seed", json_sprintf("%d", seed));
        World *world = given_json(definition);
        Sym picks[] = {person_at(world, 1)->doing.place->def.id,
                       identity(world, person_at(world, 2)->doing.target)->key,
                       person_at(world, 3)->doing.action->def.id};
        for (int i = 0; i < 3; i++)
            counts[i][strchr(spelling.letters, picks[i]->text[0]) - spelling.letters]++;
        discard(world);
    }
    for (int i = 0; i < 3; i++)
        for (int role = 0; role < ROLES; role++)
            ck_assert_msg(counts[i][role] > 23 && counts[i][role] < 77,
                          "choice %d fell on role %d %d times", i, role, counts[i][role]);
}

TEST(shuffling_or_renaming_leaves_the_odds_of_each_outcome_alone)
{
    assert_even((Spelling){"abcdefgh", "01234567"}, "'tag:bench'");
    assert_even((Spelling){"abcdefgh", "52706143"}, "['a', 'b', 'tag:bench']");
    assert_even((Spelling){"zmaqxcke", "01234567"}, "'tag:bench'");
}
