/* Which tile each person is on: their spot in a place, a tile where they stopped, or as far along
 * a walk as the time says. */
#include "core/modules/map/internal.h"

#define TILE_COORDINATE .flags = BOUNDED, .min = 0, .max = SIDE_LIMIT - 1

static const Field tile_fields[] = {
    {FIELD("region", Tile, region, KIND_DEF), .table = &region_table, .doc = "Its region."},
    {FIELD("x", Tile, x, KIND_INT), TILE_COORDINATE, .doc = "From the left."},
    {FIELD("y", Tile, y, KIND_INT), TILE_COORDINATE, .doc = "From the top."},
};
static const Type tile_type = {TYPE(Tile, tile_fields)};

static const Field position_fields[] = {
    {FIELD("walks", TilePosition, walks, KIND_LONG), COUNTER,
     .doc = "How many walks they have begun, which picks their spot in a place."},
    {FIELD("stand", TilePosition, stand, KIND_STRUCT), .type = &tile_type,
     .doc = "The tile that they stopped on between places, until their next walk ends."},
    {FIELD("goal", TilePosition, goal, KIND_STRUCT), .type = &tile_type,
     .doc = "The tile that they were sent to."},
};
const Type position_type = {TYPE(TilePosition, position_fields)};

enum { SPOT_TRIES = 16 };

/* A person's spot in a place: a reachable tile of it, drawn anew for each walk. */
static Tile spot_in(const World *world, PersonId person, const Place *place, int64_t walks)
{
    Tile corner = place_tile(world, place);
    if (!corner.region || !footprint_of(place->root)->has_size)
        return corner;
    Area area = place_area(place->root);
    Stream stream = keyed_stream(
        world, luck_mix(identity(world, person)->luck, place->root->def.id->hash), (uint64_t)walks);
    for (int i = 0; i < SPOT_TRIES; i++) {
        int32_t drawn = (int32_t)draw_index(&stream, (uint32_t)(area.width * area.height));
        Tile spot = {corner.region, area.x + drawn % area.width, area.y + drawn / area.width};
        if (tiles_joined(world, corner, spot))
            return spot;
    }
    return corner;
}

/* A stored tile counts only while it is joined to its place: `define` may have walled it off. */
static Tile tile_or_spot(const World *world, PersonId person, Tile stored, const Place *place,
                         int64_t walks)
{
    if (stored.region && tiles_joined(world, stored, place_tile(world, place)))
        return stored;
    return spot_in(world, person, place, walks);
}

/* One end of a walk. */
typedef struct {
    const Place *place;
    Tile tile;
} End;

/* A stretch over one region's tiles or, with its ends off the tiles, along a link. */
typedef struct {
    Tile from, to;
    double minutes;
} Leg;
typedef VEC(Leg) Legs;

static void add_tiles(Legs *legs, Tile from, Tile to)
{
    if (from.region)
        vec_push(legs, (Leg){from, to});
}

static Cost walked_cost(const World *world, Tile from, Tile to)
{
    const Grid *grid = &region_grid(world, from.region)->grid;
    CellPath path = walked_path(world, from, to);
    Cost cost = 0;
    for (uint32_t i = 1; i < path.count; i++)
        cost += grid_step_cost(grid, path.cells[i - 1], path.cells[i]);
    return cost;
}

/* The town's route, with each run of steps that stays on one island made one leg. */
static void add_route(const World *world, Legs *legs, const Ways *route, End from, End to)
{
    Tile entered = from.tile, last = place_tile(world, from.place);
    EACH (const Way, way, *route) {
        Tile next = place_tile(world, way->to);
        if (!tiles_joined(world, last, next)) {
            add_tiles(legs, entered, last);
            vec_push(legs, (Leg){.minutes = real(way->minutes)});
            entered = next;
        }
        last = next;
    }
    add_tiles(legs, entered, to.tile);
}

/* A walk's legs, which the caller frees. There are none if the way has since closed. */
static Legs plan_legs(const World *world, PersonId person, End from, End to,
                      Cost (*cost_of)(const World *, Tile, Tile))
{
    Legs legs = {0};
    if (tiles_joined(world, from.tile, to.tile)) {
        add_tiles(&legs, from.tile, to.tile);
    } else if (!from.place) {
        add_tiles(&legs, place_tile(world, to.place), to.tile);
    } else {
        Ways route = {0};
        travel_route(world, person, from.place, to.place, &route);
        if (route.count)
            add_route(world, &legs, &route, from, to);
        vec_free(&route);
    }
    EACH (Leg, leg, legs)
        if (leg->from.region)
            leg->minutes = cost_minutes(world, cost_of(world, leg->from, leg->to));
    return legs;
}

static double total_minutes(const Legs *legs)
{
    double minutes = 0;
    EACH (const Leg, leg, *legs)
        minutes += leg->minutes;
    return minutes;
}

/* The time at which a walker has covered `done` of `total` minutes. The legs are scaled to fit the
 * walk, which was timed between the places and not between the spots in them. */
static Fixed time_along(const Doing *walk, double done, double total)
{
    if (total <= 0)
        return walk->start;
    return walk->start + fixed(real(walk->end - walk->start) * lesser(done / total, 1));
}

/* The tile that the walker has reached on this leg. `done` is the minutes of the legs before it. */
static Tile follow_leg(const World *world, const Doing *walk, const Leg *leg, double done,
                       double total, PathSteps *ahead)
{
    const Grid *grid = &region_grid(world, leg->from.region)->grid;
    CellPath path = walked_path(world, leg->from, leg->to);
    Tile tile = leg->from;
    Cost cost = 0;
    for (uint32_t i = 0; i < path.count; i++) {
        int32_t cell = (int32_t)path.cells[i];
        cost += i ? grid_step_cost(grid, path.cells[i - 1], path.cells[i]) : 0;
        PathStep step = {cell % grid->width, cell / grid->width,
                         time_along(walk, done + cost_minutes(world, cost), total)};
        bool entered = step.t <= world->now;
        if (entered)
            tile = (Tile){tile.region, step.x, step.y};
        if (ahead) {
            ahead->count = entered ? 0 : ahead->count;
            vec_push(ahead, step);
        } else if (!entered) {
            break;
        }
    }
    return tile;
}

static Legs legs_of_walk(const World *world, PersonId person)
{
    const Doing *walk = &person_at(world, person)->doing;
    const TilePosition *position = position_of(world, person);
    End from = {walk->from,
                tile_or_spot(world, person, position->stand, walk->from, position->walks - 1)};
    End to = {walk->to, tile_or_spot(world, person, position->goal, walk->to, position->walks)};
    return plan_legs(world, person, from, to, walked_cost);
}

double walk_minutes(const World *world, PersonId person)
{
    Legs legs = legs_of_walk(world, person);
    double minutes = total_minutes(&legs);
    vec_free(&legs);
    return minutes;
}

static Tile walker_tile(const World *world, PersonId person, PathSteps *ahead)
{
    const Doing *walk = &person_at(world, person)->doing;
    Legs legs = legs_of_walk(world, person);
    double done = 0, total = total_minutes(&legs);
    uint32_t i = 0;
    while (i + 1 < legs.count && time_along(walk, done + legs.at[i].minutes, total) <= world->now)
        done += legs.at[i++].minutes;
    Tile tile = {0};
    if (legs.count && legs.at[i].from.region)
        tile = follow_leg(world, walk, &legs.at[i], done, total, ahead);
    vec_free(&legs);
    return tile;
}

Tile person_path(const World *world, PersonId person, PathSteps *ahead)
{
    if (ahead)
        ahead->count = 0;
    if (!has_map(world) || !person_is_active(world, person))
        return (Tile){0};
    if (person_is_walking(world, person))
        return walker_tile(world, person, ahead);
    const TilePosition *position = position_of(world, person);
    return tile_or_spot(world, person, position->stand, person_place(world, person),
                        position->walks);
}

Tile person_tile(const World *world, PersonId person)
{
    return person_path(world, person, NULL);
}

/* A walk that starts or ends between places is timed from tile to tile. */
Fixed time_walk(World *world, PersonId person, const Place *place, Fixed minutes)
{
    if (!has_map(world))
        return minutes;
    const MapCache *cache = map_cache(world);
    TilePosition *position = position_of(world, person);
    position->goal = cache->sent == person ? cache->sent_to : (Tile){0};
    if (!position->stand.region && !position->goal.region)
        return minutes;

    const Place *here = person_whereabouts(world, person);
    End from = {here, tile_or_spot(world, person, position->stand, here, position->walks)};
    End to = {place, tile_or_spot(world, person, position->goal, place, position->walks + 1)};
    Legs legs = plan_legs(world, person, from, to, cheapest_cost);
    minutes = fixed(total_minutes(&legs));
    vec_free(&legs);
    if (minutes == 0)
        *position = (TilePosition){.walks = position->walks + 1};
    return minutes;
}

void follow_change(World *world, void *call)
{
    const ChangeCall *changed = call;
    PersonId person = changed->person;
    if (!has_map(world) || !person_lives(world, person))
        return;
    TilePosition *position = position_of(world, person);
    if (changed->change == CHANGE_SET_OUT) {
        position->walks++;
    } else if (changed->change == CHANGE_STOPPING) {
        position->goal = person_tile(world, person);
    } else if (changed->change == CHANGE_ARRIVED || changed->change == CHANGE_WENT_AWAY) {
        bool stays =
            tiles_joined(world, position->goal, place_tile(world, person_place(world, person)));
        *position =
            (TilePosition){.walks = position->walks, .stand = stays ? position->goal : (Tile){0}};
    }
}
