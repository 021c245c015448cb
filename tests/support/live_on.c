#include "tests/support/live_on.h"
#include "core/kernel/health.h"
#include "core/kernel/kernel.h"
#include <string.h>

enum { PEOPLE_USED = 100 };

static json_t *naming(const World *world, PersonId person)
{
    return json_pack("{s:s}", "id", identity(world, person)->key->text);
}

/* Renders each view that is about one person or, given NOBODY, each of the others. */
static void render_views(const World *world, PersonId person)
{
    Writer out = {0};
    Errors errors = {0};
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const View *view = module_at(m)->views; view && view->path; view++) {
            if (view->span || !strstr(view->path, "{id}") != !person)
                continue;
            json_t *args = person ? naming(world, person) : json_object();
            world_view(world, view, args, NULL, &out, &errors);
            json_decref(args);
        }
    }
    errors_free(&errors);
    writer_free(&out);
}

static void read_everything(const World *world, Health *health)
{
    health_sample(health, world);
    Writer out = {0};
    world_write_snapshot(world, &out);
    world_write_census(world, &out);
    writer_free(&out);
    render_views(world, NOBODY);
    for (uint32_t i = 0; i < world->living.count && i < PEOPLE_USED; i++)
        render_views(world, world->living.at[i]);
}

/* Someone's leaving touches all that any module holds about them. */
static void remove_people(World *world)
{
    Writer result = {0};
    Errors errors = {0};
    for (int i = 0; i < PEOPLE_USED && world->living.count; i++) {
        json_t *args = naming(world, world->living.at[0]);
        world_input(world, input_named("remove", &errors), args, &result, &errors);
        json_decref(args);
    }
    errors_free(&errors);
    writer_free(&result);
}

/* A server works out who saw each event, which reads the state too. */
static void find_audience(void *context, const World *world, const Event *event)
{
    event_audience(world, event, context);
}

void live_on(World *world, int64_t budget)
{
    People audience = {0};
    world_set_sink(world, (Sink){find_audience, &audience});
    Health *health = health_new();
    read_everything(world, health);
    world_advance(world, world_now(world) + DAY, budget);
    read_everything(world, health);
    health_free(health);
    remove_people(world);
    world_advance(world, world_now(world) + HOUR, budget);
    world_set_sink(world, (Sink){0});
    vec_free(&audience);
}
