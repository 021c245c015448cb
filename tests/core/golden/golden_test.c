/* Pinned hashes for known runs. Every compiler and processor must reach them, and a change that
 * moves one is a change of rules: raise WORLD_RULES, and run `make golden`. */
#include "tests/support/test.h"
#include "tests/support/workload.h"
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>

#define GOLDEN "tests/core/golden/hashes.json"

static json_t *hash_after(json_t *definition, double days)
{
    World *world = given_json(definition);
    forget_events(world, false);
    advance(world, days * 1440);
    json_t *hash = json_sprintf("%016" PRIx64, world_hash(world).whole);
    discard(world);
    return hash;
}

TEST(every_bundled_world_and_the_workload_reach_their_hashes)
{
    json_t *hashes = kept(json_pack("{si}", "rules", WORLD_RULES));
    glob_t worlds;
    ck_assert_int_eq(glob("server/worlds/*.json", 0, NULL, &worlds), 0);
    for (size_t i = 0; i < worlds.gl_pathc; i++)
        json_object_set_new(hashes, worlds.gl_pathv[i],
                            hash_after(file_json(worlds.gl_pathv[i]), 30));
    globfree(&worlds);
    json_object_set_new(hashes, "workload of 200", hash_after(town_definition(200), 5));

    if (getenv("KITH_REWRITE"))
        ck_assert_int_eq(json_dump_file(hashes, GOLDEN, JSON_INDENT(2) | JSON_SORT_KEYS), 0);
    ck_assert_str_eq(dumped(hashes), dumped(file_json(GOLDEN)));
}
