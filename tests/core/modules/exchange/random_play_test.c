/* Several players take options at random in a crowded, quarrelsome room. */
#include "core/base/luck.h"
#include "tests/core/modules/exchange/lab.h"

static const char room[] =
    "{'seed': 's%d', 'start': 480, 'places': [{'id': 'inn'}],"
    " 'moduleConfig': {'bree': {'holdPlayers': true, 'approachPlayers': true, 'spread': 3, "
    "'again': 5, 'strike': 1,"
    "  'moveChance': 0.5, 'joinChance': 0.7, 'joinRegard': -1, 'holdMinutes': 20, 'seekGap': 30}},"
    " 'bree': {'starter': true, 'kinds': [{'id': 'feast', 'topics': '*', 'group': true, 'stays': "
    "true, 'weight': 3}],"
    "  'moves': [{'id': 'storm_off', 'weight': 0.1, 'then': 'exchange:insult'}]},"
    " 'plots': {'starter': ['promised_help']},"
    " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}, {'kind': 'fight', 'severity': "
    "0.3}]},"
    " 'harm': {'wounds': [{'id': 'bruise', 'course': 'c'}], 'courses': [{'id': 'c', 'phases': "
    "[{'id': 'sore', 'minutes': 20}]}]},"
    " 'people': [{'id': 'p0', 'home': 'inn', 'player': true, 'inv': {'egg': 9}}, {'id': 'p1', "
    "'home': 'inn', 'player': true},"
    "  {'id': 'p2', 'home': 'inn', 'traits': {'honesty': 0}, 'regard': {'p3': -0.6}}, {'id': 'p3', "
    "'home': 'inn'},"
    "  {'id': 'p4', 'home': 'inn', 'traits': {'temper': 1}}]}";

/* Whether they took a turn. An option that is not blocked must be accepted. */
static bool play_a_turn(World *world, const char *player, Stream *luck)
{
    json_t *options = look(world, "bree.options", "{'who': '%s', 'most': 2}", player);
    json_t *option = json_array_get(options, draw_index(luck, (uint32_t)json_array_size(options)));
    if (!option || at(option, "blocked"))
        return false;
    submit(world, "bree.move", "{'who': '%s', 'option': '%s'}", player, text_at(option, "option"));
    return true;
}

TEST(any_play_leaves_a_state_that_can_be_saved_and_every_exchange_ends)
{
    int moves = 0;
    for (int seed = 0; seed < 4; seed++) {
        World *world = given(room, seed);
        Stream luck = stream_open((uint64_t)seed, 0);
        submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'p0', 'seenBy': ['p3']}");
        submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'p2', 'seenBy': ['p1']}");
        for (int step = 0; step < 200; step++, advance(world, 2)) {
            const char *player = step % 2 ? "p1" : "p0";
            if (json_is_null(look(world, "bree.exchange", "{'id': '%s'}", player)))
                submit(world, "bree.start", "{'kind': '%s', 'a': '%s', 'b': 'p%u'}",
                       step % 3 ? "chat" : "feast", player, 2 + draw_index(&luck, 3));
            moves += play_a_turn(world, player, &luck);
            if (step % 20 == 0) {
                World *copy = restored(world);
                ck_assert_str_eq(dumped(look(copy, "bree.options", "{'who': 'p0'}")),
                                 dumped(look(world, "bree.options", "{'who': 'p0'}")));
                discard(copy);
            }
        }
        tune(world, NULL, "'approachPlayers': false, 'strike': 0, 'confront': 0, 'moveChance': 0");
        ck_assert_str_eq(health_over(world, 2, FINDING_BROKEN), "");
        assert_json(look(world, "bree.exchanges", "{}"), "[]");
        ck_assert_ptr_null(strstr(dumped(state_of(world)), "\"talking\""));
        discard(world);
    }
    ck_assert_int_gt(moves, 200);
}
END_TEST
