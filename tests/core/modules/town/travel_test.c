#include "core/modules/town/places/internal.h"
#include "core/modules/town/town.h"
#include "tests/core/modules/town/town_test.h"

static const Place *place_named(const World *world, const char *id)
{
    return def_find(world, &place_table, sym(world, id));
}

TEST(go_walks_the_shortest_way_and_takes_at_least_half_a_minute)
{
    World *world =
        given("{'places': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}, {'id': 'loft', 'in': 'c'}, "
              "{'id': 'd'}],"
              " 'links': [['a', 'b', 3], ['b', 'c', 4], ['a', 'c', 9], ['c', 'd', 0.1, true]],"
              " 'people': [{'id': 'ann', 'home': 'a'}]}");
    submit(world, "go", "{'id': 'ann', 'to': 'loft'}");
    assert_near(number_at(last_event(world, "set-out"), "end"), 7);
    advance(world, 7);
    assert_near(term(world, "ann", "at:c"), 1);
    submit(world, "go", "{'id': 'ann', 'to': 'c'}");
    assert_place(world, "ann", "c");
    submit(world, "go", "{'id': 'ann', 'to': 'd'}");
    assert_near(number_at(last_event(world, "set-out"), "end"), 7.5);
    advance(world, 1);
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': 'c'}"), "no way");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': 'lofty'}"), "\"loft\"");
}

TEST(a_locked_link_passes_only_those_with_the_key_and_a_closed_one_nobody)
{
    World *world =
        given("{'places': [{'id': 'hall'}, {'id': 'vault', 'tags': ['gold']}, {'id': 'tunnel'}],"
              " 'links': [{'from': 'hall', 'to': 'vault', 'minutes': 2, 'locked': 'key'}, "
              "['tunnel', 'vault', 5],"
              "           {'from': 'hall', 'to': 'tunnel', 'minutes': 1, 'closed': 'lever'}],"
              " 'actions': [{'id': 'loot', 'at': 'tag:gold', 'minutes': 9, 'base': 1}],"
              " 'people': [{'id': 'ann', 'home': 'hall', 'player': true, 'inv': {'key': 1}}, "
              "{'id': 'bo', 'home': 'hall'}]}");
    assert_near(term(world, "ann", "travel:vault"), 2);
    assert_contains(why_not(world, "bo", "loot"), "unreachable");
    submit(world, "fact", "{'key': 'lever', 'value': true}");
    assert_near(term(world, "bo", "travel:vault"), 6);
    assert_contains(why_not(world, "bo", "loot"), "travel 0.833");
    submit(world, "transfer", "{'from': 'ann', 'to': 'bo', 'item': 'key'}");
    assert_contains(why_not(world, "bo", "loot"), "travel 0.938");
    submit(world, "fact", "{'key': 'lever', 'value': false}");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': 'vault'}"), "no way");
}

TEST(defining_a_link_again_replaces_it_from_either_end)
{
    World *world = given("{'places': [{'id': 'a'}, {'id': 'b'}], 'links': [['a', 'b', 3]], "
                         "'people': [{'id': 'ann', 'home': 'a'}]}");
    submit(world, "define", "{'links': [['b', 'a', 8]]}");
    assert_near(term(world, "ann", "travel:b"), 8);
}

TEST(wrong_places_and_links_are_refused)
{
    assert_contains(load_errors("{'places': [{'id': 'a', 'in': 'b'}, {'id': 'b', 'in': 'a'}]}"),
                    "/places/0/in");
    assert_contains(load_errors("{'places': [{'id': 'a'}, {'id': 'b', 'in': 'a'}, {'id': 'c'}], "
                                "'links': [['b', 'c', 1]]}"),
                    "/links/0");
    assert_contains(load_errors("{'places': [{'id': 'well'}], 'actions': [{'id': 'x', 'minutes': "
                                "1, 'at': ['home', 'wel']}]}"),
                    "/actions/0/at/1: unknown place \"wel\"; did you mean \"well\"?");
    assert_contains(load_errors("{'places': [{'id': 'a', 'hours': [8, 25]}]}"),
                    "/places/0/hours/1");
    assert_contains(load_errors("{'people': [{'id': 'a', 'routine': [[8, null, 'nap']]}]}"),
                    "/people/0/routine/0/2");
}

enum { PLACES = 14, FAR = 1000 };

/* Random sparse links, some one-way, and the table of all their distances. */
static World *random_roads(uint64_t seed, int minutes[PLACES][PLACES])
{
    Stream stream = stream_open(seed, 0);
    json_t *definition =
        parsed("{'config': {'placesPerAction': 3}, 'places': [], 'links': [], 'people': []}");
    for (int a = 0; a < PLACES; a++) {
        json_array_append(at(definition, "places"),
                          parsed("{'id': '%c', 'tags': ['%s']}", 'a' + a, a % 2 ? "odd" : "even"));
        json_array_append(at(definition, "people"),
                          parsed("{'id': 'p%d', 'home': '%c'}", a, 'a' + a));
        for (int b = 0; b < PLACES; b++)
            minutes[a][b] = a == b ? 0 : FAR;
    }
    for (int a = 0; a < PLACES; a++) {
        for (int b = 0; b < a; b++) {
            if (!draw_chance(&stream, 0.16))
                continue;
            bool one_way = draw_chance(&stream, 0.25);
            int from = draw_chance(&stream, 0.5) ? a : b, to = a + b - from;
            minutes[from][to] = (int)draw_index(&stream, 5);
            minutes[to][from] = one_way ? FAR : minutes[from][to];
            json_array_append(at(definition, "links"),
                              parsed("['%c', '%c', %d, %s]", 'a' + from, 'a' + to,
                                     minutes[from][to], one_way ? "true" : "false"));
        }
    }
    for (int via = 0; via < PLACES; via++)
        for (int a = 0; a < PLACES; a++)
            for (int b = 0; b < PLACES; b++)
                if (minutes[a][via] + minutes[via][b] < minutes[a][b])
                    minutes[a][b] = minutes[a][via] + minutes[via][b];
    return given_json(definition);
}

static void assert_distances(const World *world, int from, const int minutes[PLACES])
{
    const Place *origin = place_named(world, text_of("%c", 'a' + from));
    Ways route = {0};
    for (int to = 0; to < PLACES; to++) {
        const Place *place = place_named(world, text_of("%c", 'a' + to));
        Fixed walked = 0;
        travel_route(world, NOBODY, origin, place, &route);
        EACH (const Way, way, route)
            walked += way->minutes;
        if (travel_time(world, NOBODY, origin, place) !=
                (minutes[to] == FAR ? NEVER : minutes[to] * MINUTE) ||
            walked != (minutes[to] == FAR ? 0 : minutes[to] * MINUTE))
            ck_abort_msg("from %d to %d is %d minutes", from, to, minutes[to]);
    }
    vec_free(&route);
}

static void assert_nearest(const World *world, int from, const int minutes[PLACES])
{
    Reaches found = {0};
    PlaceSpec odd = {&(Where){.kind = WHERE_TAG, .tag = sym(world, "odd")}, 1, 1};
    place_spec_find(world, &odd, (PersonId)from + 1, NOBODY,
                    person_place(world, (PersonId)from + 1), &(Shortlist){&found, 3, 1});
    uint32_t expected = 0;
    for (int distance = 0; distance < 5 * PLACES; distance++) {
        for (int to = 1; to < PLACES && expected < 3; to += 2) {
            if (minutes[to] != distance)
                continue;
            ck_assert(expected < found.count &&
                      minutes[found.at[expected].place->def.index] == distance &&
                      found.at[expected].place->def.index % 2 &&
                      (!expected || found.at[expected].place != found.at[expected - 1].place) &&
                      found.at[expected].travel == distance * MINUTE);
            expected++;
        }
    }
    ck_assert_uint_eq(found.count, expected);
    vec_free(&found);
}

TEST(searches_agree_with_a_table_of_all_pairs)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        int minutes[PLACES][PLACES];
        World *world = random_roads(seed, minutes);
        for (int from = 0; from < PLACES; from++) {
            assert_distances(world, from, minutes[from]);
            assert_nearest(world, from, minutes[from]);
        }
        discard(world);
    }
}
