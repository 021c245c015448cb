/* What a world file says of its map, and what is refused. */
#include "core/modules/map/internal.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the UTF-8 character that starts here. */
static uint32_t glyph_size(const char *text)
{
    unsigned char next = (unsigned char)*text;
    return next < 0x80 ? 1 : next < 0xe0 ? 2 : next < 0xf0 ? 3 : 4;
}

/* Its bytes as a number, which is never 0. */
static uint64_t glyph_key(const char *text)
{
    uint64_t key = 1;
    for (uint32_t i = 0; i < glyph_size(text); i++)
        key = key << 8 | (unsigned char)text[i];
    return key;
}

static int32_t row_width(Sym row)
{
    int32_t width = 0;
    for (uint32_t i = 0; i < row->size; i += glyph_size(row->text + i))
        width++;
    return width;
}

static bool check_terrain(Reader *reader, void *value, const Path *at)
{
    const Terrain *terrain = value;
    return row_width(terrain->glyph) == 1 ||
           refuse(reader->errors, at, "a legend's key must be one character (one code point)");
}

static const Field terrain_fields[] = {
    {FIELD("glyph", Terrain, glyph, KIND_TEXT), .doc = "The character that stands for it."},
    {FIELD("label", Terrain, label, KIND_TEXT), .flags = SPARSE,
     .doc = "What it is, for a client to draw it by."},
    {FIELD("cost", Terrain, cost, KIND_REAL), .initial = "1", .min = 0.001, .max = 1000,
     .doc = "What it costs to enter, in units of `tileMinutes`."},
    {FIELD("solid", Terrain, solid, KIND_BOOL), .doc = "Nobody can enter it, or cut its corner."},
    {FIELD("data", Terrain, data, KIND_JSON), .flags = SPARSE, .doc = "Anything; passed back."},
};
static const Type terrain_type = {TYPE(Terrain, terrain_fields), .check = check_terrain};

static const Field declaration_fields[] = {
    {FIELD("legend", MapDeclarations, legend, KIND_MAP), .type = &terrain_type, .flags = MERGED,
     .doc = "What each character of a region's tiles stands for."},
};
const Type map_declarations_type = {TYPE(MapDeclarations, declaration_fields)};

static bool check_region(Reader *reader, void *value, const Path *at)
{
    const Syms *rows = &((const Region *)value)->tiles;
    const Path *tiles = PATH_KEY(at, "tiles");
    if (rows->count < 1 || rows->count > SIDE_LIMIT)
        return refuse(reader->errors, tiles, "must have 1 to %d rows, not %u", SIDE_LIMIT,
                      rows->count);
    int32_t width = row_width(rows->at[0]);
    if (width < 1 || width > SIDE_LIMIT)
        return refuse(reader->errors, PATH_INDEX(tiles, 0), "must be 1 to %d tiles wide, not %d",
                      SIDE_LIMIT, width);
    bool even = true;
    for (uint32_t y = 1; y < rows->count; y++)
        if (row_width(rows->at[y]) != width)
            even =
                refuse(reader->errors, PATH_INDEX(tiles, y),
                       "is %d tiles wide, but the first row is %d", row_width(rows->at[y]), width);
    return even;
}

static const Field region_fields[] = {
    {FIELD("id", Region, def.id, KIND_ID), .flags = REQUIRED,
     .doc = "What a place's `region` calls it."},
    {FIELD("name", Region, name, KIND_TEXT), .flags = SPARSE, .doc = "For display."},
    {FIELD("tiles", Region, tiles, KIND_LIST), .item = ITEM(Sym, KIND_TEXT), .flags = REQUIRED,
     .doc =
         "Its rows from the top, all of one width, with a character of the legend for each tile."},
};
static const Type region_type = {TYPE(Region, region_fields), .check = check_region};
const Table region_table = {
    .name = "regions",
    .noun = "region",
    .type = &region_type,
    .doc = "Grids of tiles. The first is the region of any place that names none."};

static const Field footprint_fields[] = {
    {FIELD("size", Footprint, size, KIND_ARRAY), GIVEN(Footprint, has_size), .flags = SPARSE,
     .item = ITEM(int32_t, KIND_INT, .min = 1, .max = SIDE_LIMIT),
     .doc = "[width, height] in tiles, right and down from `position`. People spread over it."},
};
const Type footprint_type = {TYPE(Footprint, footprint_fields)};

static const Field settings_fields[] = {
    {FIELD("tileMinutes", MapSettings, tile_minutes, KIND_REAL), .initial = "1", .min = 0,
     .max = 1440, .doc = "Minutes to enter a tile whose cost is 1."},
};
const Type map_settings_type = {TYPE(MapSettings, settings_fields)};

static json_t *first_region_id(const json_t *file)
{
    json_t *regions = json_object_get(json_object_get(file, "map"), "regions");
    return json_object_get(json_array_get(regions, 0), "id");
}

static bool has_member(const json_t *object, const char *key)
{
    return json_object_get(object, key) && !json_is_null(json_object_get(object, key));
}

/* Writes the first region into each root that names none, so that the whole town agrees on it. */
void map_expand(json_t *given, const json_t *current, Errors *errors)
{
    (void)errors;
    json_t *first = first_region_id(current) ? first_region_id(current) : first_region_id(given);
    if (!json_is_string(first) || !is_id(json_string_value(first), json_string_length(first)))
        return;
    size_t i;
    json_t *place;
    json_array_foreach (json_object_get(given, "places"), i, place)
        if (json_is_object(place) && !has_member(place, "in") && !has_member(place, "region"))
            json_object_set(place, "region", first);
}

const Region *root_region(const World *world, const Place *root)
{
    const Rows *regions = rows_of(world, &region_table);
    if (root->own_region)
        return index_find(&regions->by_id, root->own_region);
    return regions->all.count ? def_at(regions, 0) : NULL;
}

Area place_area(const Place *root)
{
    const Footprint *footprint = footprint_of(root);
    return (Area){(int32_t)root->position[0], (int32_t)root->position[1],
                  footprint->has_size ? footprint->size[0] : 1,
                  footprint->has_size ? footprint->size[1] : 1};
}

static uint64_t place_fingerprint(const Names *names, uint64_t hash, const Place *place)
{
    hash = luck_mix(hash, place->def.index);
    hash = luck_mix(hash, place->own_region ? place->own_region->hash : 0);
    hash = luck_mix(hash, (uint64_t)fixed(place->position[0]));
    hash = luck_mix(hash, (uint64_t)fixed(place->position[1]));
    return luck_mix(hash, struct_hash(names, &footprint_type, footprint_of(place)));
}

uint64_t map_fingerprint(const World *world)
{
    const Rows *regions = rows_of(world, &region_table), *places = rows_of(world, &place_table);
    if (!regions->all.count)
        return 0;
    const Names *names = names_of(world);
    uint64_t hash =
        struct_hash(names, &map_declarations_type, module_declarations(world, MODULE_MAP));
    for (uint32_t i = 0; i < regions->all.count; i++)
        hash = luck_mix(hash, struct_hash(names, &region_type, def_at(regions, i)));
    for (uint32_t i = 0; i < places->all.count; i++) {
        const Place *place = def_at(places, i);
        if (!place->in && place->has_position)
            hash = place_fingerprint(names, hash, place);
    }
    return hash | 1;
}

/* From glyph_key to Terrain. The caller frees it. */
static Index legend_index(const World *world)
{
    const MapDeclarations *declared = module_declarations(world, MODULE_MAP);
    Index index = {0};
    EACH (const Terrain, terrain, declared->legend)
        index_put(&index, glyph_key(terrain->glyph->text), (uintptr_t)terrain);
    return index;
}

static const Terrain *terrain_of(const Index *legend, const char *glyph)
{
    return index_pointer(legend, glyph_key(glyph));
}

void region_decode(const World *world, const Region *region, Grid *grid)
{
    *grid = (Grid){.width = row_width(region->tiles.at[0]), .height = (int32_t)region->tiles.count};
    grid->toll = mem_new((size_t)grid->width * region->tiles.count * sizeof *grid->toll);
    Index legend = legend_index(world);
    uint32_t *toll = grid->toll;
    EACH (const Sym, row, region->tiles) {
        for (const char *glyph = (*row)->text; *glyph; glyph += glyph_size(glyph)) {
            const Terrain *terrain = terrain_of(&legend, glyph);
            *toll++ = terrain->solid ? 0 : (uint32_t)fixed(terrain->cost);
        }
    }
    index_free(&legend);
}

/* Reports each unknown character once. */
static void validate_glyphs(Reader *reader, const Region *region, const Index *legend)
{
    Index reported = {0};
    for (uint32_t y = 0; y < region->tiles.count; y++) {
        const char *glyph = region->tiles.at[y]->text;
        for (uint32_t x = 0; *glyph; glyph += glyph_size(glyph), x++) {
            if (terrain_of(legend, glyph) || index_get(&reported, glyph_key(glyph)))
                continue;
            index_put(&reported, glyph_key(glyph), 1);
            refuse_def(reader, region, "tiles", "\"%.*s\" at [%u, %u] is not in the legend",
                       (int)glyph_size(glyph), glyph, x, y);
        }
    }
    index_free(&reported);
}

static void refuse_region_of(Reader *reader, const Place *place)
{
    const Rows *regions = rows_of(reader->world, &region_table);
    Nearest nearest = {.to = place->own_region->text};
    for (uint32_t i = 0; i < regions->all.count; i++)
        nearest_offer(&nearest, regions->all.at[i]->id->text);
    if (nearest.best)
        refuse_def(reader, place, "region",
                   "has a position, but the map has no region \"%s\"; did you mean \"%s\"?",
                   nearest.to, nearest.best);
    else
        refuse_def(reader, place, "region", "has a position, but the map has no region \"%s\"",
                   nearest.to);
}

static bool validate_position(Reader *reader, const Place *place, const Index *legend)
{
    const Region *region = root_region(reader->world, place);
    if (!region) {
        refuse_region_of(reader, place);
        return false;
    }
    if (place->position[0] != floor(place->position[0]) ||
        place->position[1] != floor(place->position[1]))
        return refuse_def(reader, place, "position", "must be whole numbers on a map");

    Area area = place_area(place);
    int32_t width = row_width(region->tiles.at[0]), height = (int32_t)region->tiles.count;
    if (area.x < 0 || area.y < 0 || area.x >= width || area.y >= height)
        return refuse_def(reader, place, "position",
                          "[%d, %d] is off the map: \"%s\" is %d by %d tiles", area.x, area.y,
                          region->def.id->text, width, height);
    if (area.x + area.width > width || area.y + area.height > height)
        return refuse_def(reader, place, "size", "reaches off the map: \"%s\" is %d by %d tiles",
                          region->def.id->text, width, height);

    const char *glyph = region->tiles.at[area.y]->text;
    for (int32_t x = 0; x < area.x; x++)
        glyph += glyph_size(glyph);
    const Terrain *terrain = terrain_of(legend, glyph);
    if (terrain && terrain->solid)
        return refuse_def(reader, place, "position", "[%d, %d] is a solid tile (%s)", area.x,
                          area.y, (terrain->label ? terrain->label : terrain->glyph)->text);
    return true;
}

static bool validate_extent(Reader *reader, const Rows *regions)
{
    int64_t tiles = 0;
    for (uint32_t i = 0; i < regions->all.count; i++) {
        const Region *region = def_at(regions, i);
        tiles += (int64_t)row_width(region->tiles.at[0]) * region->tiles.count;
        if (tiles > TILE_LIMIT)
            return refuse_def(reader, region, "tiles", "takes the map past %d tiles in all",
                              TILE_LIMIT);
    }
    return true;
}

static void validate_sizes(Reader *reader, const Rows *places)
{
    for (uint32_t i = 0; i < places->all.count; i++) {
        const Place *place = def_at(places, i);
        if (footprint_of(place)->has_size && !place->has_position)
            refuse_def(reader, place, "size", "needs a `position`");
    }
}

void map_validate(Reader *reader)
{
    const World *world = reader->world;
    const Rows *regions = rows_of(world, &region_table), *places = rows_of(world, &place_table);
    validate_sizes(reader, places);
    if (map_fingerprint(world) == map_cache(world)->fingerprint ||
        !validate_extent(reader, regions))
        return;
    Index legend = legend_index(world);
    for (uint32_t i = 0; i < regions->all.count; i++)
        validate_glyphs(reader, def_at(regions, i), &legend);
    for (uint32_t i = 0; i < places->all.count; i++) {
        const Place *place = def_at(places, i);
        if (!place->in && place->has_position)
            validate_position(reader, place, &legend);
    }
    index_free(&legend);
}
