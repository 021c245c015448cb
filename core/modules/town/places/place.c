#include "core/modules/town/places/internal.h"

enum { NESTING_LIMIT = 32 };

const char *const space_words[] = {"", "kith", "game", NULL};

/* A slot is a count, or {count, who}. */

static const Field capacity_fields[] = {
    {FIELD("count", Capacity, count, KIND_INT), NOT_NEGATIVE,
     .doc = "How many fit; 0 for any number."},
    {FIELD("who", Capacity, who, CONDS), .flags = SPARSE, .doc = "Who may take one."},
};
static const Type capacity_type = {TYPE(Capacity, capacity_fields)};

static bool read_slot(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    if (json_is_object(json))
        return read_struct(reader, &capacity_type, json, value, at);
    return json_is_null(json) || read_member(reader, &capacity_fields[0], json, value, at);
}

static void write_slot(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Capacity *capacity = value;
    if (capacity->who)
        put_struct(out, &capacity_type, capacity);
    else
        put_int(out, capacity->count);
}

static void own_slot(void *value)
{
    Capacity shared = *(Capacity *)value;
    struct_copy(&capacity_type, value, &shared);
}

static void mark_slot(const Marker *marker, const void *value)
{
    struct_mark(marker, &capacity_type, value);
}

static void free_slot(void *value)
{
    struct_free(&capacity_type, value);
}

static const Codec slot_codec = {
    .name = "slot",
    .schema =
        "{\"anyOf\":[{\"type\":\"integer\",\"minimum\":0},{\"type\":\"object\",\"properties\":{"
        "\"count\":{\"type\":\"integer\",\"minimum\":0},\"who\":{\"type\":[\"string\",\"array\"]}}}"
        "]}",
    .read = read_slot,
    .write = write_slot,
    .own = own_slot,
    .free = free_slot,
    .mark = mark_slot,
};

static const Field slot_entry_fields[] = {
    {FIELD("name", Slot, name, KIND_ID)},
    {FIELD("capacity", Slot, capacity, KIND_CUSTOM), .codec = &slot_codec},
};
static const Type slot_entry_type = {TYPE(Slot, slot_entry_fields)};

static const Field place_fields[] = {
    {FIELD("id", Place, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the place."},
    {FIELD("in", Place, in, PLACE), .flags = SPARSE, .doc = "The place that it is inside."},
    {FIELD("tags", Place, tags, ID_LIST), .flags = SPARSE,
     .doc = "Labels, by which `tag:x` finds it."},
    {FIELD("hours", Place, hours, HOURS), .flags = SPARSE,
     .doc = "When it, and all inside it, is open."},
    {FIELD("slots", Place, slots, KIND_MAP), .type = &slot_entry_type, .flags = SPARSE,
     .doc = "For each slot, how many there are, or `{count, who}`. 0 is unlimited."},
    {FIELD("quality", Place, quality, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Scales the relief of what is done here."},
    {FIELD("offers", Place, offers, KIND_LIST), .item = ITEM(const Action *, ACTION),
     .flags = SPARSE, .doc = "Further actions for a routine's `*` entry here."},
    {FIELD("region", Place, own_region, KIND_ID), .flags = SPARSE,
     .doc = "Its region; else its parent's, else `world`."},
    {FIELD("position", Place, position, KIND_ARRAY), .item = ITEM(double, KIND_REAL),
     GIVEN(Place, has_position), .flags = SPARSE,
     .doc = "Where it stands on the map, as `[x, y]`."},
    {FIELD("space", Place, own_space, KIND_ENUM), .words = space_words, .flags = SPARSE,
     .doc = "Who says which people are near each other here; else its parent's, else the setting."},
    {FIELD("inv", Place, inv, INVENTORY), .flags = SPARSE,
     .doc = "The items that it opens with. A home's are its people's pantry."},
    PASSED_BACK(Place),
};
static const Type place_type = {TYPE(Place, place_fields)};
const Table place_table = {"places", "place", "Where people can be.", &place_type};

void places_validate(Reader *reader)
{
    EACH (Def *const, def, rows_of(reader->world, &place_table)->all) {
        const Place *place = (const Place *)*def, *outer = place->in;
        for (int depth = 0; outer && outer != place && depth < NESTING_LIMIT; depth++)
            outer = outer->in;
        if (outer == place)
            refuse_def(reader, place, "in", "puts \"%s\" inside itself", place->def.id->text);
        else if (outer)
            refuse_def(reader, place, "in", "nests places more than %d deep", NESTING_LIMIT);
    }
}

void places_close(World *world)
{
    Town *town = town_of(world);
    EACH (PlaceCache, cache, town->caches.places) {
        EACH (Nearby, nearby, cache->nearby)
            vec_free(&nearby->places);
        vec_free(&cache->nearby);
        vec_free(&cache->slot_uses);
        vec_free(&cache->present);
        vec_free(&cache->links);
        vec_free(&cache->tagged);
        vec_free(&cache->onward);
    }
    vec_free(&town->caches.places);
    EACH (RegionCache, region, town->caches.regions)
        vec_free(&region->roots);
    vec_free(&town->caches.regions);
    index_free(&town->caches.region_numbers);
    roads_close(&town->caches.roads);
}

static void add_to_region(Town *town, const Place *place)
{
    uint64_t number = index_get(&town->caches.region_numbers, (uintptr_t)place->region);
    if (!number) {
        vec_add(&town->caches.regions);
        number = town->caches.regions.count;
        index_put(&town->caches.region_numbers, (uintptr_t)place->region, number);
    }
    RegionCache *region = &town->caches.regions.at[number - 1];
    if (place->in) {
        if (place->region == place->root->region)
            return;
        EACH (const Place *const, root, region->roots)
            if (*root == place->root)
                return;
    }
    vec_push(&region->roots, place->root);
}

static SpaceOwner space_owner(const World *world, const Place *place)
{
    while (place && !place->own_space)
        place = place->in;
    return place ? place->own_space : town_settings(world)->space;
}

void places_rebuild(World *world)
{
    Town *town = town_of(world);
    const Rows *places = rows_of(world, &place_table);
    places_close(world);
    town->caches.best_quality = 1;
    vec_reserve(&town->caches.places, places->all.count);
    EACH (Def *const, def, places->all) {
        Place *place = (Place *)*def;
        place->cache = vec_add(&town->caches.places);
        place->region = NULL;
        place->in_game_space = space_owner(world, place) == SPACE_GAME;
        town->caches.best_quality = greater(town->caches.best_quality, place->quality);
        for (const Place *outer = place; outer; outer = outer->in) {
            place->root = outer;
            place->region = place->region ? place->region : outer->own_region;
        }
        place->region = place->region ? place->region : town->caches.words.world;
    }
    EACH (Def *const, def, places->all)
        add_to_region(town, (const Place *)*def);
}

bool place_tagged(const Place *place, Sym tag)
{
    while (place && !syms_have(&place->tags, tag))
        place = place->in;
    return place != NULL;
}

bool place_is_open(const Place *place, Fixed t)
{
    for (; place; place = place->in)
        if (place->cache->closed || !hours_hold(place->hours, t))
            return false;
    return true;
}
