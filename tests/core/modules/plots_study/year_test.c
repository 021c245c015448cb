/* A year of the starter plots, in the town and in generated towns of 100. It prints what it
 * measured. */
#include "core/modules/plots/plots.h"
#include "server/generator/generator.h"
#include "tests/support/test.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    json_t *endings; /* By plot, how many reached a last stage. */
    int all, punishments, partings;
} Year;

static bool is_punishment(const char *plot, const char *stage)
{
    return !strcmp(plot, "trial") &&
           (!strcmp(stage, "fined") || !strcmp(stage, "confined") || !strcmp(stage, "banished"));
}

static void count(void *context, const World *world, const Event *event)
{
    (void)world;
    Year *year = context;
    year->partings += !strcmp(event->type->name, "parted");
    const PlotStaged *staged = event->data;
    if (event->type != &plot_stage_event || staged->why != ENDING_FINISHED)
        return;
    const char *plot = ((const Def *)staged->plot)->id->text;
    json_object_set_new(year->endings, plot,
                        json_integer(json_integer_value(json_object_get(year->endings, plot)) + 1));
    year->all++;
    year->punishments += is_punishment(plot, staged->stage->text);
}

static void assert_neither_feud_nor_adoration(const World *world)
{
    double ties = 0, adoring = 0, hostile = 0;
    size_t i;
    json_t *edge, *graph = view(world, "relations", "{}");
    json_array_foreach (json_object_get(graph, "edges"), i, edge) {
        ties++;
        adoring += number_at(edge, "regard") > 0.8;
        hostile += number_at(edge, "regard") < -0.4 || json_number_value(at(edge, "grudge")) > 0.3;
    }
    printf("  of %.0f ties, %.1f%% adore and %.1f%% are hostile\n", ties, 100 * adoring / ties,
           100 * hostile / ties);
    fflush(stdout);
    ck_assert(adoring > 0 && adoring < 0.25 * ties);
    ck_assert(hostile > 0 && hostile < 0.25 * ties);
}

static void study(const char *name, json_t *definition)
{
    World *world = given_json(definition);
    uint32_t founders = world->living.count, remaining = 0;
    Year year = {kept(json_object())};
    world_set_sink(world, (Sink){count, &year});
    world_advance(world, world->now + 365 * DAY, 0);
    world_set_sink(world, (Sink){0});
    for (PersonId founder = 1; founder <= founders; founder++)
        remaining += person_lives(world, founder);

    const char *plot, *commonest = "none";
    json_t *ended;
    int most = 0;
    json_object_foreach (year.endings, plot, ended) {
        if (json_integer_value(ended) > most) {
            most = (int)json_integer_value(ended);
            commonest = plot;
        }
    }
    printf("%s: %d endings of %zu plots, %d of them %s; %d punishments, %d partings; %u of %u "
           "founders remain\n",
           name, year.all, json_object_size(year.endings), most, commonest, year.punishments,
           year.partings, remaining, founders);
    assert_neither_feud_nor_adoration(world);
    ck_assert_uint_ge(json_object_size(year.endings), 15);
    ck_assert_int_le(4 * (json_int_t)most, year.all);
    ck_assert(year.punishments > 0 && year.partings > 0);
    ck_assert_uint_ge(4 * (uint64_t)remaining, 3 * (uint64_t)founders);
}

TEST(a_year_of_the_town_tells_many_stories)
{
    for (int seed = 1; seed <= 3; seed++) {
        json_t *definition = file_json("server/worlds/town.json");
        json_object_set_new(definition, "seed", json_sprintf("study%d", seed));
        study(text_of("town, study%d", seed), definition);
    }
}

TEST(a_year_of_a_generated_town_tells_many_stories)
{
    for (int seed = 1; seed <= 2; seed++) {
        char *text;
        size_t size;
        FILE *file = open_memstream(&text, &size);
        generate_town(100, text_of("study%d", seed), file);
        fclose(file);
        study(text_of("generated, study%d", seed),
              kept(json_loads(at_test_end(free, text), 0, NULL)));
    }
}
