/* The input `go`, to a tile. Whoever stands on one counts as being at a place: its host. */
#include "core/modules/map/internal.h"
#include <stdlib.h>

static const Field destination_fields[] = {
    {FIELD("x", Tile, x, KIND_INT), .flags = REQUIRED, .doc = "From the left."},
    {FIELD("y", Tile, y, KIND_INT), .flags = REQUIRED, .doc = "From the top."},
    {FIELD("region", Tile, region, KIND_DEF), .table = &region_table,
     .doc = "By default the first."},
};
static const Type destination_type = {TYPE(Tile, destination_fields), .tuple = true};

static bool read_destination(const World *world, const json_t *json, Tile *tile, const Path *at,
                             Errors *errors)
{
    Reader reader = {.world = world, .errors = errors};
    bool read = read_struct(&reader, &destination_type, (json_t *)json, tile, at);
    reader_free(&reader);
    if (!read)
        return false;
    if (!tile->region)
        tile->region = def_at(rows_of(world, &region_table), 0);
    const Grid *grid = &region_grid(world, tile->region)->grid;
    if (!grid_holds(grid, tile->x, tile->y))
        return refuse(errors, at, "[%d, %d] is off the map: \"%s\" is %d by %d tiles", tile->x,
                      tile->y, tile->region->def.id->text, grid->width, grid->height);
    return grid_island(grid, tile->x, tile->y) ||
           refuse(errors, at, "[%d, %d] is a solid tile", tile->x, tile->y);
}

static int32_t gap(int32_t at, int32_t start, int32_t length)
{
    return at < start ? start - at : at >= start + length ? at - (start + length - 1) : 0;
}

/* The square of the distance to the nearest tile that the place covers. */
static int32_t distance_to(const Place *root, Tile tile)
{
    Area area = place_area(root);
    int32_t across = gap(tile.x, area.x, area.width), down = gap(tile.y, area.y, area.height);
    return across * across + down * down;
}

/* Of two places equally near, the smaller. */
static bool is_nearer(const Place *a, const Place *b, Tile tile)
{
    if (distance_to(a, tile) != distance_to(b, tile))
        return distance_to(a, tile) < distance_to(b, tile);
    return place_area(a).width * place_area(a).height < place_area(b).width * place_area(b).height;
}

const Place *nearest_place(const World *world, Tile tile)
{
    const Place *nearest = NULL;
    EACH (const Place *const, place, region_grid(world, tile.region)->places)
        if (tiles_joined(world, tile, place_tile(world, *place)) &&
            (!nearest || is_nearer(*place, nearest, tile)))
            nearest = *place;
    return nearest;
}

/* The root of the first other person who stands on or beside the tile. */
static const Place *neighbours_place(const World *world, PersonId person, Tile tile)
{
    EACH (const Place *const, place, region_grid(world, tile.region)->places) {
        world_spend(world, present_in_root(*place)->count / TILE_LOOKUPS_A_UNIT);
        EACH (const PersonId, other, *present_in_root(*place)) {
            Tile theirs = person_tile(world, *other);
            if (*other != person && abs(theirs.x - tile.x) <= 1 && abs(theirs.y - tile.y) <= 1 &&
                tiles_joined(world, tile, theirs))
                return *place;
        }
    }
    return NULL;
}

/* The place that covers it; else a neighbour's, so that the two can talk; else the nearest. */
static const Place *host_of(const World *world, PersonId person, Tile tile)
{
    const Place *nearest = nearest_place(world, tile);
    if (!nearest || distance_to(nearest, tile) == 0)
        return nearest;
    const Place *neighbours = neighbours_place(world, person, tile);
    return neighbours ? neighbours : nearest;
}

static void send(World *world, PersonId person, Tile tile, const Place *host)
{
    MapCache *cache = map_cache(world);
    cache->sent = person;
    cache->sent_to = tile;
    bool went = person_walk(world, person, host);
    cache->sent = NOBODY;
    if (went && person_lives(world, person) && !person_is_walking(world, person))
        position_of(world, person)->stand = tile;
}

bool check_go_to_tile(const World *world, PersonId person, const json_t *to, Errors *errors)
{
    const Path *at = PATH_KEY(NULL, "to");
    if (!has_map(world) || !(json_is_array(to) || json_is_object(to)))
        return refuse(errors, at, "must be a place's id");
    Tile tile = {0};
    if (!read_destination(world, to, &tile, at, errors))
        return false;
    const Place *host = host_of(world, person, tile);
    const Place *from = person_origin(world, person_at(world, person));
    return (host && travel_time(world, person, from, host) != NEVER) ||
           refuse(errors, at, "there is no way to [%d, %d]", tile.x, tile.y);
}

void go_to_tile(World *world, PersonId person, const json_t *to)
{
    Tile tile = {0};
    Errors none = {0}; /* The check has passed. */
    read_destination(world, to, &tile, NULL, &none);
    send(world, person, tile, host_of(world, person, tile));
}
