#include "tests/core/modules/ball/playing.h"
#include <stdio.h>

static json_t *definition(void)
{
    return file_json("server/worlds/masquerade.json");
}

/* Plays the recorded game, with a restore before each move if asked. `lines` 0 is all of it. */
static World *recorded_game(bool restoring, int lines)
{
    World *world = given_json(definition());
    FILE *file = fopen("tests/core/modules/ball/winning.jsonl", "r");
    ck_assert_ptr_nonnull(file);
    char line[400];
    for (int i = 0; (!lines || i < lines) && fgets(line, sizeof line, file); i++) {
        json_t *input = kept(json_loads(line, 0, NULL));
        world = restoring ? restored(world) : world;
        advance(world, number_at(input, "t") - real(world_now(world)));
        submit(world, text_at(input, "method"), "%s", dumped(at(input, "args")));
    }
    fclose(file);
    return world;
}

TEST(the_recorded_game_is_won_by_elimination)
{
    World *world = recorded_game(false, 0);
    assert_json(at(events_of(world, "ball:over"), "0/data"),
                "{'ending': 'unmasked', 'won': true, 'dance': 4, 'because': null}");
    const char *cleared = facts_of(ask(world, "Wren", "cleared(C)"));
    const char *innocent[] = {"Maelis", "Oriel", "Sabeth", "Tobren"};
    for (size_t i = 0; i < 4; i++)
        assert_contains(cleared, innocent[i]);
    ck_assert_ptr_null(strstr(cleared, "Corvin"));
    assert_facts(ask(world, "Wren", "accused(C)"), "");
    assert_contains(dumped(at(scene(world, "Wren"), "doubts")),
                    "Mask::Pig: came-as(Character::Tobren, Mask::Horse)");
    assert_contains(refusal(world, "ball.done", "{'who': 'Wren'}"), "the ball is over");
    ck_assert(world_hash(world).whole == world_hash(recorded_game(true, 0)).whole);
}

TEST(the_rumour_points_at_the_wrong_guest)
{
    World *world = recorded_game(false, 20);
    json_t *accused = ask(world, "Wren", "accused(C)");
    assert_facts(accused, "accused(Character::Tobren)");
    assert_json(at(accused, "0/provenance"), "['LOGIC', 'Mask::Pig']");
    submit(world, "ball.use", "{'who': 'Wren', 'gadget': 'PortraitOfTobren'}");
    assert_json(at(scene(world, "Wren"), "ending/won"), "false");
}

static int dance_of_the_poisoning(World *world)
{
    while (!count_events(world, "ball:over"))
        next_dance(world, "Wren");
    ck_assert_str_eq(text_at(scene(world, "Wren"), "ending/id"), "poisoned");
    return (int)number_at(scene(world, "Wren"), "dance");
}

/* Pantry, stillroom, take, pantry, ballroom, terrace, use; the lie adds two rooms, there and back.
 */
TEST(the_poisoner_needs_seven_dances_and_a_lie_buys_four_more)
{
    ck_assert_int_eq(dance_of_the_poisoning(given_json(definition())), 7);
    ck_assert_int_eq(dance_of_the_poisoning(recorded_game(false, 3)), 11);
}

static const char *seen_by_wren(json_t *file)
{
    World *world = given_json(file);
    const char *all = "";
    for (int dance = 1; dance < 7; dance++) {
        all = text_of("%s%s", all, dumped(scene(world, "Wren")));
        next_dance(world, "Wren");
    }
    return all;
}

TEST(the_scene_is_the_same_whoever_is_under_the_masks)
{
    json_t *swapped = definition();
    json_object_set_new(at(swapped, "people/2"), "id", json_string("Maelis"));
    json_object_set_new(at(swapped, "people/3"), "id", json_string("Oriel"));
    json_object_set_new(at(swapped, "people/1"), "id", json_string("Tobren"));
    json_object_set_new(at(swapped, "people/5"), "id", json_string("Corvin"));
    ck_assert(strcmp(seen_by_wren(definition()), seen_by_wren(swapped)) == 0);
}

static void keep_if_seen(void *seen, const World *world, const Event *event)
{
    People audience = {0};
    if (event_audience(world, event, &audience) ||
        people_have(&audience, person_find(world, sym(world, "Wren"))))
        put_event(seen, event);
    vec_free(&audience);
}

TEST(no_event_that_the_player_can_see_names_a_masked_guest)
{
    World *world = given_json(definition());
    Writer seen = {0};
    world_set_sink(world, (Sink){keep_if_seen, &seen});
    for (int dance = 1; dance < 7; dance++)
        next_dance(world, "Wren");
    const char *text = text_of("%s", writer_text(&seen));
    writer_free(&seen);
    assert_contains(text, "\"who\":\"Mask::Stag\",\"did\":\"entered\"");
    const char *others[] = {"Corvin", "Maelis", "Oriel", "Sabeth", "Tobren"};
    for (size_t i = 0; i < 5; i++)
        ck_assert_ptr_null(strstr(text, others[i]));
}
