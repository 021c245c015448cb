/* Ninety days of talk, in the town and in generated towns of 100. It prints what it measured. */
#include "core/kernel/kernel.h"
#include "server/generator/generator.h"
#include "tests/support/test.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DAYS = 90, SEEDS = 2 };

typedef struct {
    json_t *times_said; /* By text. */
    double turns, news;
} Tally;

static void count(void *context, const World *world, const Event *event)
{
    (void)world;
    Tally *tally = context;
    if (strcmp(event->type->name, "bree:turn") != 0)
        return;
    json_t *turn = event_tree(event);
    const char *text = text_at(turn, "data/text");
    const char *line = text_at(turn, "data/line");
    json_int_t times = json_integer_value(json_object_get(tally->times_said, text));
    json_object_set_new(tally->times_said, text, json_integer(times + 1));
    tally->turns++;
    tally->news += strcmp(line, "news.open") == 0 || strcmp(line, "town_talk.open") == 0;
    json_decref(turn);
}

static void study(const char *name, json_t *definition)
{
    World *world = given_json(definition);
    Tally tally = {kept(json_object())};
    world_set_sink(world, (Sink){count, &tally});
    world_advance(world, world->now + DAYS * DAY, 0);
    world_set_sink(world, (Sink){0});

    const char *text, *commonest = "";
    json_t *times;
    double most = 0;
    json_object_foreach (tally.times_said, text, times) {
        ck_assert_msg(!strpbrk(text, "{|}"), "%s", text);
        if (json_number_value(times) > most) {
            most = json_number_value(times);
            commonest = text;
        }
    }
    printf("%s: %.0f turns, %zu different lines, %.0f openings with news; %.3f%% are \"%s\"\n",
           name, tally.turns, json_object_size(tally.times_said), tally.news,
           100 * most / tally.turns, commonest);
    fflush(stdout);
    ck_assert_double_gt(tally.turns, 10000);
    ck_assert_double_le(most / tally.turns, 0.0025);
}

TEST(no_line_is_over_a_quarter_percent_of_the_towns_turns)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        json_t *definition = file_json("server/worlds/town.json");
        json_object_set_new(definition, "seed", json_sprintf("talk%d", seed));
        study(text_of("town, talk%d", seed), definition);
    }
}

TEST(no_line_is_over_a_quarter_percent_of_a_generated_towns_turns)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    generate_town(100, "talk1", file);
    fclose(file);
    study("generated, talk1", kept(json_loads(at_test_end(free, text), 0, NULL)));
}
