/* A year in the reference town of 200, with every default. It prints what it measured. */
#include "tests/support/test.h"
#include "tests/support/workload.h"
#include <stdio.h>
#include <string.h>

enum { PEOPLE = 200, OUTCOMES = 6, FINE = 2 };

static const char *const outcomes[OUTCOMES] = {"warm", "good", "fine", "awkward", "sour", "row"};

typedef struct {
    json_t *kinds;
    double ended[OUTCOMES], fights, grudges, mended, news_told;
} Tally;

static bool is(const Event *event, const char *type)
{
    return strcmp(event->type->name, type) == 0;
}

static void count_end(Tally *tally, const Event *event)
{
    json_t *end = event_tree(event);
    const json_t *data = json_object_get(end, "data");
    const char *kind = json_string_value(json_object_get(data, "kind"));
    const char *outcome = json_string_value(json_object_get(data, "outcome"));
    json_object_set_new(tally->kinds, kind, json_true());
    tally->fights += strcmp(kind, "fight") == 0;
    for (int i = 0; i < OUTCOMES; i++)
        tally->ended[i] += strcmp(outcome, outcomes[i]) == 0;
    json_decref(end);
}

static void count(void *context, const World *world, const Event *event)
{
    (void)world;
    Tally *tally = context;
    if (is(event, "bree:end"))
        count_end(tally, event);
    tally->grudges += is(event, "bree:grudge");
    tally->mended += is(event, "bree:mended");
    if (is(event, "bree:turn")) {
        Writer text = {0};
        put_event(&text, event);
        tally->news_told += !!strstr(writer_text(&text), "\"step\":\"open\",\"topic\":\"news\"");
        writer_free(&text);
    }
}

static void run_to(World *world, int day, Tally *tally)
{
    world_set_sink(world, tally ? (Sink){count, tally} : (Sink){0});
    world_advance(world, 420 * MINUTE + day * DAY, 0);
}

static double exchanges_in(const Tally *tally)
{
    double all = 0;
    for (int i = 0; i < OUTCOMES; i++)
        all += tally->ended[i];
    return all;
}

static double went_well(const Tally *tally)
{
    return (tally->ended[0] + tally->ended[1] + tally->ended[FINE]) / exchanges_in(tally);
}

static void assert_believable(const char *span, const Tally *tally)
{
    printf("%s: %.0f exchanges of %zu kinds, %.1f%% fine or better, %.2f%% fights, %.0f grudges, "
           "%.0f made up\n",
           span, exchanges_in(tally), json_object_size(tally->kinds), 100 * went_well(tally),
           100 * tally->fights / exchanges_in(tally), tally->grudges, tally->mended);
    fflush(stdout);
    ck_assert_uint_ge(json_object_size(tally->kinds), 12);
    for (int i = 0; i < OUTCOMES; i++)
        ck_assert_msg(tally->ended[i] > 0, "nothing ended %s", outcomes[i]);
    ck_assert(went_well(tally) > 0.55 && went_well(tally) < 0.95);
    ck_assert(tally->fights > 0 && tally->fights < 0.01 * exchanges_in(tally));
    ck_assert(tally->grudges > 0 && tally->mended > 0 && tally->news_told > 0);
}

static size_t state_size(const World *world)
{
    Writer out = {0};
    world_write_state(world, &out);
    size_t size = out.size;
    writer_free(&out);
    return size;
}

static void assert_hearsay_spreads(const World *world)
{
    int told = 0;
    size_t i;
    json_t *belief, *beliefs = look(world, "mind.beliefs", "{'id': 'p0'}");
    json_array_foreach (beliefs, i, belief)
        told += strncmp(text_at(belief, "key"), "did:", 4) == 0 &&
                strcmp(text_at(belief, "src"), "told") == 0;
    ck_assert_int_gt(told, 0);
}

static void assert_neither_feud_nor_adoration(const World *world)
{
    double edges = 0, adoring = 0, disliking = 0, resenting = 0;
    size_t i;
    json_t *edge, *graph = view(world, "relations", "{}");
    json_array_foreach (json_object_get(graph, "edges"), i, edge) {
        double regard = json_number_value(json_object_get(edge, "regard"));
        edges++;
        adoring += regard > 0.8;
        disliking += regard < -0.15;
        resenting += json_number_value(json_object_get(edge, "grudge")) > 0;
    }
    size_t feuds = json_array_size(look(world, "bree.feuds", "{}"));
    printf("of %.0f ties, %.1f%% adore, %.1f%% dislike and %.1f%% resent; %zu feuds\n", edges,
           100 * adoring / edges, 100 * disliking / edges, 100 * resenting / edges, feuds);
    fflush(stdout);
    ck_assert(adoring > 0 && adoring < 0.15 * edges);
    ck_assert(disliking > 0 && disliking < 0.25 * edges);
    ck_assert(resenting > 0 && resenting < 0.1 * edges);
    ck_assert_uint_lt(feuds, PEOPLE);
}

TEST(the_town_is_believable_for_a_year_and_its_state_stops_growing)
{
    World *world = given_json(town_definition(PEOPLE));
    Tally early = {kept(json_object())}, later = {kept(json_object())},
          last = {kept(json_object())};
    run_to(world, 50, &early);
    assert_believable("days 0 to 50", &early);
    run_to(world, 60, &later);
    assert_believable("days 50 to 60", &later);
    assert_hearsay_spreads(world);

    run_to(world, 90, NULL);
    size_t after_a_season = state_size(world);
    run_to(world, 350, NULL);
    run_to(world, 360, &last);
    assert_believable("days 350 to 360", &last);
    assert_neither_feud_nor_adoration(world);
    printf("state: %zu bytes at day 90, %zu at day 360\n", after_a_season, state_size(world));
    ck_assert(state_size(world) <= 1.5 * after_a_season);
}
END_TEST
