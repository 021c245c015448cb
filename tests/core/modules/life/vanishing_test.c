/* Random people leave at random moments, in the middle of whatever they are doing. */
#include "core/base/luck.h"
#include "tests/support/test.h"

enum { SEEDS = 12, FOLK = 14, STEPS = 60 };

static World *rough_town(int seed)
{
    json_t *definition =
        parsed("{'seed': 's%d', 'start': 480,"
               " 'needs': [{'id': 'thirst', 'rise': 0.3}],"
               " 'places': [{'id': 'yard'}, {'id': 'inn', 'slots': {'stool': 3}}, {'id': 'well', "
               "'slots': {'rope': 1}}],"
               " 'links': [['yard', 'inn', 12], ['yard', 'well', 20]],"
               " 'actions': [{'id': 'drink', 'at': 'inn', 'slot': 'stool', 'minutes': [20, 50], "
               "'relieves': {'thirst': 0.5}, 'then': ['pay:till=1']},"
               "             {'id': 'draw', 'at': 'well', 'slot': 'rope', 'minutes': 15, "
               "'relieves': {'thirst': 0.4}},"
               "             {'id': 'loaf', 'at': 'yard', 'minutes': 40, 'base': 0.1},"
               "             {'id': 'visit', 'at': 'yard', 'minutes': 30, 'base': 0.05, 'target': "
               "'person', 'interact': 'chat', 'then': ['pay:target=1']}],"
               " 'relations': {'groups': [{'id': 'house', 'kind': 'household', 'purse': true}]},"
               " 'bree': {'starter': true},"
               " 'harm': {'wounds': [{'id': 'bruise', 'course': 'ache'}], 'courses': [{'id': "
               "'ache', 'phases': [{'id': 'sore', 'minutes': 300}]}]},"
               " 'genes': {'traits': [{'id': 'temper', 'founders': [0.5, 1]}]},"
               " 'moduleConfig': {'bree': {'strike': 0.8}, 'harm': {'fist': 0.25, 'lethality': 1}, "
               "'cradle': {'year': 1440, 'fertility': 1}},"
               " 'people': []}",
               seed);
    for (int i = 0; i < FOLK; i++)
        json_array_append(
            at(definition, "people"),
            parsed("{'id': 'p%d', 'home': 'yard', 'partner': 'p%d', 'groups': [%s], 'regard': "
                   "{'p%d': 0.8}, 'grudges': {'p%d': 0.7}, 'vars': {'money': 10}}",
                   i, i ^ 1, i % 3 ? "" : "'house'", (i + 3) % FOLK, (i + 5) % FOLK));
    return given_json(definition);
}

static json_t *everyone(const World *world)
{
    return at(view(world, "people", "{}"), "people");
}

static const char *anyone(const World *world, Stream *luck)
{
    json_t *people = everyone(world);
    return text_at(json_array_get(people, draw_index(luck, (uint32_t)json_array_size(people))),
                   "id");
}

static json_t *exchange_of(const World *world, const char *id)
{
    return at(view(world, "exchanges", "{'who': '%s'}", id), "exchanges/0");
}

/* One of two at the same place, who have just come to blows; else anyone. */
static const char *a_brawler(World *world, Stream *luck)
{
    json_t *people = everyone(world), *other;
    json_t *one = json_array_get(people, draw_index(luck, (uint32_t)json_array_size(people)));
    size_t i;
    json_array_foreach (people, i, other) {
        if (other == one || !json_is_string(at(one, "place")) ||
            !json_equal(at(one, "place"), at(other, "place")) ||
            eval_number(world, text_at(one, "id"), text_at(other, "id"), "= down or target.down"))
            continue;
        submit(world, "bree.start", "{'kind': 'fight', 'a': '%s', 'b': '%s'}", text_at(one, "id"),
               text_at(other, "id"));
        return text_at(draw_chance(luck, 0.5) ? one : other, "id");
    }
    return text_at(one, "id");
}

typedef struct {
    int mid_fight, mid_walk, in_slot;
} Caught;

static void take_out(World *world, const char *id, Stream *luck, Caught *caught)
{
    json_t *doing = at(view(world, "people/{id}", "{'id': '%s'}", id), "doing"),
           *exchange = exchange_of(world, id);
    if (!json_is_object(doing))
        return;
    caught->mid_fight += exchange && strcmp(text_at(exchange, "kind"), "fight") == 0;
    caught->mid_walk += strcmp(text_at(doing, "kind"), "travel") == 0;
    caught->in_slot +=
        json_is_string(at(doing, "slot")) && strcmp(text_at(doing, "kind"), "act") == 0;

    forget_events(world, true);
    submit(world, draw_chance(luck, 0.5) ? "remove" : "cradle.depart", "{'id': '%s'}", id);
    if (exchange && json_array_size(at(exchange, "who")) == 2)
        ck_assert_str_eq(text_at(events_of(world, "bree:end"), "0/data/why"), "gone");
    assert_contains(refusal(world, "go", "{'id': '%s', 'to': 'inn'}", id), "gone for good");
    forget_events(world, true);
}

/* The departed may be talked of and mourned, but do nothing. */
static void assert_only_the_living_acted(const World *world, const char *gone)
{
    static const char *const acts[] = {"set-out",    "arrive",    "started", "finished",
                                       "bree:start", "bree:turn", "harm:up"};
    for (size_t i = 0; i < sizeof acts / sizeof *acts; i++) {
        json_t *events = events_of(world, acts[i]), *event;
        size_t j;
        json_array_foreach (events, j, event)
            ck_assert_str_ne(text_at(event, "who/0"), gone);
    }
}

TEST(a_departure_at_any_moment_leaves_nothing_dangling)
{
    Caught caught = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        World *world = rough_town(seed);
        Stream luck = stream_open((uint64_t)seed, 0);
        for (int step = 0; step < STEPS; step++) {
            const char *id =
                draw_chance(&luck, 0.3) ? a_brawler(world, &luck) : anyone(world, &luck);
            advance(world, draw_range(&luck, (Range){0, 5}));
            take_out(world, id, &luck, &caught);
            ck_assert_str_eq(
                health_over(world, draw_range(&luck, (Range){0, 0.06}), FINDING_BROKEN), "");
            assert_only_the_living_acted(world, id);
            for (int i = 0; world_population(world) < FOLK; i++)
                submit(world, "person",
                       "{'id': 'n%d.%d', 'def': {'home': 'yard', 'regard': {'%s': 0.6}}}", step, i,
                       anyone(world, &luck));
        }
        World *twin = restored(world);
        advance(world, 1440);
        advance(twin, 1440);
        ck_assert_uint_eq(world_hash(twin).whole, world_hash(world).whole);
        discard(twin);
        discard(world);
    }
    ck_assert_int_gt(caught.mid_fight, 20);
    ck_assert_int_gt(caught.mid_walk, 20);
    ck_assert_int_gt(caught.in_slot, 20);
}
END_TEST
