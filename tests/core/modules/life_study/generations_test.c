/* The bundled world `generations`, over two of its centuries. */
#include "tests/support/process.h"

enum { YEAR = 12 * 1440, SEEDS = 20 };

static World *hamlet(int seed)
{
    json_t *definition = file_json("server/worlds/generations.json");
    if (seed)
        json_object_set_new(definition, "seed", json_sprintf("s%d", seed));
    World *world = given_json(definition);
    forget_events(world, false);
    return world;
}

/* In the longest line of descent. A parent is listed before their children. */
static json_int_t generations_of(const World *world)
{
    json_t *depths = kept(json_object()), *all = at(state_of(world), "mod/cradle/parents"),
           *parents;
    json_int_t deepest = 1;
    const char *child;
    json_object_foreach (all, child, parents) {
        json_int_t depth = 2;
        for (size_t i = 0; i < json_array_size(parents); i++) {
            json_int_t theirs = json_integer_value(
                json_object_get(depths, json_string_value(json_array_get(parents, i))));
            depth = theirs + 1 > depth ? theirs + 1 : depth;
        }
        json_object_set_new(depths, child, json_integer(depth));
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

TEST(it_neither_dies_out_nor_overflows_on_most_seeds)
{
    int steady = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        World *world = hamlet(seed);
        uint32_t founders = world_population(world), least = founders, most = founders;
        for (int year = 0; year < 200; year++) {
            advance(world, YEAR);
            uint32_t living = world_population(world);
            least = living < least ? living : least;
            most = living > most ? living : most;
        }
        json_int_t generations = generations_of(world);
        printf("seed %2d: %u to %u people, %u at the end, %zu born, %d generations\n", seed, least,
               most, world_population(world), count_events(world, "born"), (int)generations);
        ck_assert_uint_eq(count_events(world, "cradle:misfit"), 0);
        steady += 2 * least >= founders && most <= 4 * founders && generations >= 5;
        discard(world);
    }
    fflush(stdout);
    ck_assert_int_ge(steady, 16);
}
END_TEST

TEST(it_comes_to_the_same_hash_through_snapshots_and_stays_sound)
{
    World *straight = hamlet(0), *broken_up = hamlet(0);
    advance(straight, 200.0 * YEAR);
    for (int stretch = 0; stretch < 8; stretch++) {
        ck_assert_str_eq(health_over(broken_up, 12, FINDING_BROKEN), "");
        ck_assert_str_eq(health_over(broken_up, 12, FINDING_FAULT), "");
        broken_up = restored(broken_up);
        forget_events(broken_up, false);
        advance(broken_up, 23.0 * YEAR);
    }
    ck_assert_uint_eq(world_hash(broken_up).whole, world_hash(straight).whole);
    ck_assert_int_ge(generations_of(straight), 5);
}
END_TEST

TEST(its_log_replays_to_the_same_hash)
{
    const char *run =
        output_of("kith run generations --days 2400 --log lives.log --json | jq .hash");
    ck_assert_uint_eq(strlen(run), 16 + 3);
    ck_assert_str_eq(output_of("kith replay lives.log --json | jq .hash"), run);
}
END_TEST

static double bytes_of(const json_t *json)
{
    return (double)json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(15));
}

typedef struct {
    double bytes, events; /* For each of the living; events in a year. */
    double record_bytes;  /* For each who ever lived. */
} Costs;

static Costs costs_of(World *world)
{
    int64_t events = world_event_count(world);
    advance(world, YEAR);
    json_t *state = state_of(world);
    double living = world_population(world),
           ever = living + (double)json_object_size(at(state, "mod/cradle/departed"));
    double records = bytes_of(at(state, "roster")) + bytes_of(at(state, "mod/cradle/departed")) +
                     bytes_of(at(state, "mod/cradle/parents"));
    return (Costs){(bytes_of(state) - records) / living,
                   (double)(world_event_count(world) - events) / living, records / ever};
}

TEST(its_state_and_work_follow_the_living)
{
    World *world = hamlet(0);
    advance(world, 50.0 * YEAR);
    Costs early = costs_of(world);
    advance(world, 150.0 * YEAR);
    Costs late = costs_of(world);
    printf("bytes per living person: %.0f, then %.0f; events: %.0f, then %.0f; bytes per record: "
           "%.0f\n",
           early.bytes, late.bytes, early.events, late.events, late.record_bytes);
    fflush(stdout);
    ck_assert_double_lt(late.bytes, 1.3 * early.bytes);
    ck_assert_double_lt(late.events, 1.3 * early.events);
    ck_assert_double_lt(late.record_bytes, 250);
}
END_TEST
