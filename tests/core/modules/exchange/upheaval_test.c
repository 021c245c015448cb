/* Crowded, quarrelsome tables that people leave in every way, at random. */
#include "core/base/luck.h"
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

enum { CAST = 8 };

static const char *const scene =
    "'actions': [{'id': 'sit', 'at': ['inn', 'inn', 'yard'], 'minutes': [5, 40], 'base': 1},"
    " {'id': 'natter', 'target': 'person', 'interact': 'table', 'minutes': 30, 'base': 0.5}],"
    "'harm': {'wounds': [{'id': 'cut', 'course': 'c'}], 'courses': [{'id': 'c', 'again': 'worsen', "
    "'phases': [{'id': 'p', 'minutes': 20}]}]},"
    "'bree': {'topics': [{'id': 'a'}, {'id': 'b', 'steps': 2, 'then': 'harm:cut=0.05'}, {'id': "
    "'c', 'steps': 3, 'from': 'beliefs'}],"
    " 'kinds': [{'id': 'table', 'group': true, 'stays': true, 'topics': '*', 'turns': 20, "
    "'escalates': 'brawl', 'escalation': 0.3},"
    "  {'id': 'song', 'group': true, 'stays': true, 'turns': 9, 'mends': 1, 'on': {'sour': "
    "{'then': 'exchange:brawl'}}},"
    "  {'id': 'brawl', 'group': true, 'stays': true, 'weight': 0.1, 'turns': 6, 'escalates': "
    "'fight'}, {'id': 'fight', 'weight': 0}]},"
    "'moduleConfig': {'harm': {'lethality': 1, 'fist': 0.3}, 'bree': {'spread': 4, 'strike': 0.8, "
    "'joinChance': 0.8, 'again': 3, 'recent': 1,"
    " 'escalateBase': 0.3, 'calmBase': 0, 'stepInFrom': 0, 'leaveBase': 0.1}}";

static void meddle(World *world, Stream *luck, int *joined)
{
    json_t *people = look(world, "people", "{}");
    uint32_t count = (uint32_t)json_array_size(people);
    if (count < CAST) {
        submit(world, "person", "{'id': 'p%d', 'def': {'home': 'inn'}}", ++*joined);
        return;
    }
    const char *a = text_at(json_array_get(people, draw_index(luck, count)), "id");
    const char *b = text_at(json_array_get(people, draw_index(luck, count)), "id");
    switch (draw_index(luck, 6)) {
    case 0:
        submit(world, "remove", "{'id': '%s'}", a);
        break;
    case 1:
        submit(world, "bree.end", "{'id': '%s'}", a);
        break;
    case 2:
        submit(world, "away", "{'id': '%s', 'until': %f}", a, real(world_now(world)) + 2);
        break;
    default:
        submit(world, "bree.join", "{'exchange': '%s', 'id': '%s'}", a, b);
    }
}

static void assert_only_members_speak(const World *world)
{
    json_t *seats = kept(json_object()), *event, *events = events_of(world, NULL), *member;
    size_t i, j;
    json_array_foreach (events, i, event) {
        const char *type = text_at(event, "type");
        json_t *data = at(event, "data"), *id = at(data, "id");
        bool seating = !strcmp(type, "bree:start") || !strcmp(type, "bree:joined");
        bool leaving = !strcmp(type, "bree:end") || !strcmp(type, "bree:parted");
        json_t *who = json_is_array(at(data, "who")) ? at(data, "who") : at(event, "who");
        json_array_foreach (who, j, member) {
            const char *name = json_string_value(member);
            if (seating) {
                ck_assert_msg(!json_object_get(seats, name), "%s is in two exchanges", name);
                json_object_set(seats, name, id);
            } else if (leaving) {
                ck_assert(json_equal(json_object_get(seats, name), id));
                json_object_del(seats, name);
            } else if (!strcmp(type, "bree:turn") &&
                       (j || strcmp(text_at(data, "step"), "step_in") != 0)) {
                ck_assert(json_equal(json_object_get(seats, name), id));
            }
        }
    }
}

TEST(seats_stay_in_order_however_people_come_and_go)
{
    for (int seed = 0; seed < 3; seed++) {
        World *world = lab("'seed': 's%d', %s", seed, scene);
        Stream luck = {(uint64_t)seed};
        for (int step = 0, joined = 0; step < 300; step++) {
            meddle(world, &luck, &joined);
            advance(world, draw_range(&luck, (Range){0, 6}));
        }
        assert_only_members_speak(world);
        ck_assert_uint_gt(count_events(world, "bree:parted"), 10);
        ck_assert_uint_gt(count_events(world, "bree:escalated"), 0);
        World *copy = restored(world);
        ck_assert_str_eq(health_over(world, 0.25, FINDING_BROKEN), "");
        advance(copy, 360);
        ck_assert_uint_eq(world_hash(copy).whole, world_hash(world).whole);
    }
}
END_TEST
