/* The view `scene`: all that moves in one region, for a client that polls it. It works in any
 * world, with or without a map or a market. */
#include "core/modules/exchange/exchange.h"
#include "core/modules/market/internal.h"

/* Of another's path, a player is shown the tile that they leave and the one that they enter. */
enum { STEPS_SEEN = 2 };

typedef struct {
    RegionArgs where;
    Syms places, around;
    VEC(int32_t) box;
    int32_t limit;
} SceneArgs;

static const Field scene_fields[] = {
    {FIELD("region", SceneArgs, where.region, KIND_ID),
     .doc = "The region. By default a player's own, or else the first."},
    {FIELD("places", SceneArgs, places, ID_LIST), .cap = 256,
     .doc = "Only those at these outermost places, or on their way from one."},
    {FIELD("box", SceneArgs, box, KIND_LIST), .item = ITEM(int32_t, KIND_INT), .cap = 4,
     .doc = "Only those on the tiles from `[left, top, right, bottom]`."},
    {FIELD("limit", SceneArgs, limit, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "At most this many people. 0 is no limit."},
    {FIELD("around", SceneArgs, around, ID_LIST), .cap = 8,
     .doc = "These people, and all at the same outermost place, whatever else is left out."},
};

/* Picks the people that a scene's arguments ask for. */
typedef struct {
    const SceneArgs *args;
    VEC(const Place *) roots; /* Where the people of `around` are. */
    int32_t taken;
} Frame;

static bool is_around(const World *world, const Frame *frame, PersonId person)
{
    EACH (const Place *const, root, frame->roots)
        if (*root == person_root(world, person))
            return true;
    return syms_have(&frame->args->around, identity(world, person)->key);
}

static bool is_in_view(const World *world, const SceneArgs *args, PersonId person, Tile tile)
{
    const int32_t *box = args->box.at;
    if (args->box.count && tile.region &&
        (tile.x < box[0] || tile.y < box[1] || tile.x > box[2] || tile.y > box[3]))
        return false;
    const Place *place = person_whereabouts(world, person);
    return !args->places.count || (place && syms_have(&args->places, place->root->def.id));
}

static bool frame_takes(const World *world, Frame *frame, PersonId person, Tile tile)
{
    if (is_around(world, frame, person))
        return true;
    if ((frame->args->limit && frame->taken == frame->args->limit) ||
        !is_in_view(world, frame->args, person, tile))
        return false;
    frame->taken++;
    return true;
}

static Frame frame_of(const World *world, const SceneArgs *args)
{
    Frame frame = {.args = args};
    if (args->around.count)
        EACH (const PersonId, person, world->living)
            if (syms_have(&args->around, identity(world, *person)->key) &&
                asker_sees(world, *person) && person_root(world, *person))
                vec_push(&frame.roots, person_root(world, *person));
    return frame;
}

static void put_time(const World *world, Writer *out)
{
    put_object(out);
    put_int(put_key(out, "day"), day_of(world->now));
    put_real(put_key(out, "hour"), hour_of(world->now));
    put_text(put_key(out, "phase"), phase_at(world->now));
    put_object_end(out);
}

static void put_path(const PathSteps *ahead, Writer *out)
{
    put_array(put_key(out, "path"));
    EACH (const PathStep, step, *ahead) {
        put_array(out);
        put_int(out, step->x);
        put_int(out, step->y);
        put_array_end(out);
    }
    put_array_end(out);
    put_array(put_key(out, "times"));
    EACH (const PathStep, step, *ahead)
        put_fixed(out, step->t);
    put_array_end(out);
}

static void put_exchange(int64_t number, Writer *out)
{
    char id[24];
    snprintf(id, sizeof id, "x:%lld", (long long)number);
    put_text(out, number ? id : NULL);
}

static void put_coordinate(Tile tile, int32_t value, Writer *out)
{
    if (tile.region)
        put_int(out, value);
    else
        put_null(out);
}

static void put_figure(const World *world, PersonId person, Tile tile, const PathSteps *ahead,
                       Writer *out)
{
    const Person *own = person_at(world, person);
    put_object(out);
    put_person(put_key(out, "id"), person);
    put_sym(put_key(out, "name"), identity(world, person)->name);
    put_sym(put_key(out, "profession"), profession_of(world, person));
    put_coordinate(tile, tile.x, put_key(out, "x"));
    put_coordinate(tile, tile.y, put_key(out, "y"));
    put_def(put_key(out, "place"), own->place);
    put_doing(world, person, put_key(out, "doing"));
    const Action *action = action_seen(world, person);
    put_sym(put_key(out, "label"), action ? action_label(action) : NULL);
    put_bool(put_key(out, "asleep"), person_is_asleep(world, person));
    put_bool(put_key(out, "player"), own->player);
    put_exchange(exchange_of(world, person), put_key(out, "exchange"));
    if (ahead->count)
        put_path(ahead, out);
    put_object_end(out);
}

/* Someone off the tiles is in the region of their place, or of the one that they set out from. */
static Sym region_off_tiles(const World *world, PersonId person, Sym first)
{
    const Place *place = person_whereabouts(world, person);
    return place ? place_region(world, place) : first;
}

/* Where a region has tiles, `people` are those on them, so that a client can draw every one. */
static void put_people(const World *world, Sym region, const SceneArgs *args, Writer *out)
{
    Frame frame = frame_of(world, args);
    bool tiled = def_find(world, &region_table, region) != NULL;
    Sym first = first_region(world);
    People off_map = {0};
    PathSteps ahead = {0};
    world_spend(world, world->living.count / TILE_LOOKUPS_A_UNIT * (1 + args->places.count / 64));
    put_array(put_key(out, "people"));
    EACH (const PersonId, person, world->living) {
        if (!asker_sees(world, *person))
            continue;
        Tile tile = person_path(world, *person, &ahead);
        if (world->asker && world->asker != *person && ahead.count > STEPS_SEEN)
            ahead.count = STEPS_SEEN;
        if (!person_is_active(world, *person) ||
            region != (tile.region ? tile.region->def.id : region_off_tiles(world, *person, first)))
            continue;
        if (!frame_takes(world, &frame, *person, tile))
            continue;
        if (tiled && !tile.region)
            vec_push(&off_map, *person);
        else
            put_figure(world, *person, tile, &ahead, out);
    }
    put_array_end(out);
    put_array(put_key(out, "offMap"));
    EACH (const PersonId, person, off_map)
        put_figure(world, *person, (Tile){0}, &(PathSteps){0}, out);
    put_array_end(out);
    vec_free(&off_map);
    vec_free(&ahead);
    vec_free(&frame.roots);
}

static void put_bubbles(const World *world, Sym region, Writer *out)
{
    put_array(out);
    EACH (const Chat, bubble, market_of(world)->bubbles) {
        if (bubble->region != region || bubble->until <= world->now ||
            !asker_sees(world, bubble->a) || !asker_sees(world, bubble->b))
            continue;
        put_object(out);
        put_chat(out, bubble);
        put_fixed(put_key(out, "t"), bubble->t);
        put_fixed(put_key(out, "until"), bubble->until);
        put_object_end(out);
    }
    put_array_end(out);
}

static bool render_scene(const World *world, const void *args, const json_t *events, Writer *out,
                         Errors *errors)
{
    (void)events;
    const SceneArgs *asked = args;
    if (asked->box.count && asked->box.count != 4)
        return refuse(errors, PATH_KEY(NULL, "box"), "must be [left, top, right, bottom]");
    Sym region = region_asked(world, &asked->where, errors);
    if (!region)
        return false;
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_sym(put_key(out, "region"), region);
    put_time(world, put_key(out, "time"));
    put_people(world, region, asked, out);
    put_bubbles(world, region, put_key(out, "chats"));
    put_object_end(out);
    return true;
}

static const Outline scene_shape = {
    "{'t': 'number', 'region': 'string', 'time': {'day': 'integer', 'hour': 'number', 'phase':"
    " 'string'}, 'people': [{'#': 'Figure', 'id': 'string', 'name': 'string', 'profession':"
    " 'string|null', 'x': 'integer|null', 'y': 'integer|null', 'place': 'string|null', 'doing':"
    " 'Doing|null', 'label': 'string|null', 'asleep': 'boolean', 'player': 'boolean',"
    " 'exchange': 'string|null', 'path?': [['integer']], 'times?': ['number']}], 'offMap':"
    " ['Figure'], 'chats': [{'a': 'string', 'b': 'string', 'x': 'number|null', 'y':"
    " 'number|null', 'message': 'string', 'region': 'string', 'place': 'string|null', 't':"
    " 'number', 'until': 'number'}]}",
    (const Type *const[]){&doing_type, NULL},
};

const View market_views[] = {
    {.path = "scene",
     .params = &(const Type){TYPE(SceneArgs, scene_fields)},
     .render = render_scene,
     .shape = &scene_shape,
     .doc = "The time of day, and one region's people, their paths and their chat bubbles.",
     .access = {TO_ALL, .doc = "shown only those in sight"}},
    {0},
};
