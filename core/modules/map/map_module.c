#include "core/modules/map/internal.h"

static const Type cache_type = {.name = "MapCache", .size = sizeof(MapCache)};

static const Table *const tables[] = {&region_table, NULL};

static const Extension extensions[] = {{&place_table, &footprint_type}, {0}};

static const Listener listeners[] = {
    {&doing_changed_hook, follow_change},
    {&sight_hook, see_across_tiles},
    {0},
};

static void open_map(World *world)
{
    TownCallbacks *town = town_callbacks(world);
    town->add_ways = offer_ways;
    town->way_minutes = measure_way;
    town->begin_walk = time_walk;
    town->check_go = check_go_to_tile;
    town->apply_go = go_to_tile;
}

static void put_tile(const World *world, PersonId person, Writer *out)
{
    Tile tile = person_tile(world, person);
    if (!tile.region)
        return;
    put_object(put_key(out, "tile"));
    put_def(put_key(out, "region"), tile.region);
    put_int(put_key(out, "x"), tile.x);
    put_int(put_key(out, "y"), tile.y);
    put_object_end(out);
}

static const Outline sheet_shape = {
    "{'tile': {'region': 'string', 'x': 'integer', 'y': 'integer'}}",
};

const Module map_module = {
    .name = "map",
    .doc = "Regions of tiles, on which places stand and people walk by the cheapest path.",
    .heavy = true,
    .settings = &map_settings_type,
    .tables = tables,
    .declarations = &map_declarations_type,
    .extensions = extensions,
    .state = &cache_type,
    .person_state = &position_type,
    .rare = true,
    .views = map_views,
    .listeners = listeners,
    .health = map_health,
    .open = open_map,
    .expand = map_expand,
    .validate = map_validate,
    .rebuild = map_rebuild,
    .retuning = note_walkers,
    .retuned = reroute_walkers,
    .sheet = put_tile,
    .sheet_shape = &sheet_shape,
    .close = map_close,
};
