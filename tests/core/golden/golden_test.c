/* Pinned hashes for known runs, which every compiler and processor must reach. A change that moves
 * a hash is a change of rules: raise WORLD_RULES, and run `make golden`.
 *
 * The scenes are plain data, so that bindings in other languages can play them too. Each has a
 * world file, a length in game minutes, and perhaps a file of inputs as `kith run --inputs` reads
 * them. Paths start at the project's root. */
#include "tests/support/scenes.h"
#include "tests/support/test.h"
#include "tests/support/workload.h"
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define HASHES "tests/core/golden/hashes.json"
#define ENGINES "storage/engine/engines.list"

static json_t *final_hash(json_t *definition, const json_t *inputs, double minutes)
{
    World *world = given_json(definition);
    forget_events(world, false);
    Fixed end = world_now(world) + fixed(minutes);
    for (size_t i = 0; i < json_array_size(inputs); i++)
        scene_apply(world, json_array_get(inputs, i));
    ck_assert_msg(world_now(world) <= end, "an input comes after the scene's end");
    world_advance(world, end, 0);
    json_t *hash = json_sprintf("%016" PRIx64, world_hash(world).whole);
    discard(world);
    return hash;
}

/* Each line of the list is `<rules> <git tree id>`, or a comment that starts with #. */
static bool is_released(const char *list_path, long rules)
{
    FILE *list = fopen(list_path, "r");
    if (!list)
        return false;
    bool found = false;
    char *line = NULL;
    for (size_t capacity = 0; !found && getline(&line, &capacity, list) > 0;)
        found = strtol(line, NULL, 10) == rules;
    free(line);
    fclose(list);
    return found;
}

/* The first recorded key that `hashes` changes or drops, or NULL if it only adds keys. */
static const char *first_change(json_t *recorded, const json_t *hashes)
{
    const char *key;
    json_t *value;
    json_object_foreach (recorded, key, value)
        if (!json_equal(value, json_object_get(hashes, key)))
            return key;
    return NULL;
}

static void record(const json_t *hashes)
{
    const char *changed = first_change(file_json(HASHES), hashes);
    ck_assert_msg(!changed || !is_released(ENGINES, WORLD_RULES),
                  "rules %d are released, so \"%s\" must keep its recorded value. Undo the "
                  "change, or raise WORLD_RULES",
                  WORLD_RULES, changed);
    ck_assert_int_eq(json_dump_file(hashes, HASHES, JSON_INDENT(2) | JSON_SORT_KEYS), 0);
}

TEST(every_scene_and_the_workload_reach_their_hashes)
{
    json_t *hashes = kept(json_pack("{si}", "rules", WORLD_RULES));
    json_t *scenes = file_json(SCENES), *scene;
    const char *name;
    json_object_foreach (scenes, name, scene)
        json_object_set_new(hashes, name,
                            final_hash(file_json(text_at(scene, "world")), scene_inputs(scene),
                                       number_at(scene, "minutes")));
    json_object_set_new(hashes, "workload of 200", final_hash(town_definition(200), NULL, 7200));

    if (getenv("KITH_REWRITE"))
        record(hashes);
    ck_assert_str_eq(dumped(hashes), dumped(file_json(HASHES)));
}

TEST(every_bundled_world_and_every_input_is_in_a_scene)
{
    json_t *used = kept(json_object()), *scenes = file_json(SCENES), *scene;
    const char *name, *missing = "";
    json_object_foreach (scenes, name, scene) {
        json_object_set(used, text_at(scene, "world"), json_true());
        const json_t *inputs = scene_inputs(scene);
        for (size_t i = 0; i < json_array_size(inputs); i++)
            json_object_set(used, text_at(json_array_get(inputs, i), "method"), json_true());
    }

    glob_t worlds;
    ck_assert_int_eq(glob("server/worlds/*.json", 0, NULL, &worlds), 0);
    for (size_t i = 0; i < worlds.gl_pathc; i++)
        if (!json_object_get(used, worlds.gl_pathv[i]))
            missing = text_of("%s %s", missing, worlds.gl_pathv[i]);
    globfree(&worlds);
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Method *method = module_at(m)->methods; method && method->name; method++)
            if (method->apply && !json_object_get(used, method->name))
                missing = text_of("%s %s", missing, method->name);
    ck_assert_msg(!*missing, "no scene of " SCENES " uses:%s", missing);
}

TEST(released_rules_may_gain_a_hash_but_not_change_or_lose_one)
{
    const char *list = "tests/core/golden/sample_engines.list";
    ck_assert(is_released(list, 1) && is_released(list, 12));
    ck_assert(!is_released(list, 2) && !is_released("tests/core/golden/absent.list", 1));

    json_t *recorded = parsed("{'rules': 1, 'inn': 'aa'}");
    ck_assert_ptr_null(first_change(recorded, parsed("{'rules': 1, 'inn': 'aa', 'mill': 'bb'}")));
    ck_assert_str_eq(first_change(recorded, parsed("{'rules': 1, 'inn': 'ab'}")), "inn");
    ck_assert_str_eq(first_change(recorded, parsed("{'rules': 1, 'mill': 'aa'}")), "inn");
}
