/* The view `map`: what a client needs to draw one region. */
#include "core/modules/map/internal.h"

static const Field region_args_fields[] = {
    {FIELD("region", RegionArgs, region, KIND_ID),
     .doc = "Which region; by default the first, or a player's own."},
};
const Type region_args_type = {TYPE(RegionArgs, region_args_fields)};

/* Those with tiles, then any other that a place names. There is always one. The caller frees it. */
static Syms all_regions(const World *world)
{
    const Rows *regions = rows_of(world, &region_table), *places = rows_of(world, &place_table);
    Syms all = {0};
    EACH (Def *const, region, regions->all)
        vec_push(&all, (*region)->id);
    Index untiled = {0};
    for (uint32_t i = 0; i < places->all.count; i++) {
        Sym id = place_region(world, def_at(places, i));
        if (!index_find(&regions->by_id, id) && !index_find(&untiled, id)) {
            index_link(&untiled, id, id);
            vec_push(&all, id);
        }
    }
    index_free(&untiled);
    if (!all.count)
        vec_push(&all, sym(world, "world"));
    return all;
}

Sym first_region(const World *world)
{
    Syms all = all_regions(world);
    Sym first = all.at[0];
    vec_free(&all);
    return first;
}

Sym region_asked(const World *world, const RegionArgs *args, Errors *errors)
{
    Syms all = all_regions(world);
    const Place *own =
        person_lives(world, world->asker) ? person_whereabouts(world, world->asker) : NULL;
    Sym region = args->region ? args->region : own ? place_region(world, own) : all.at[0];
    if (!syms_have(&all, region)) {
        Nearest nearest = {.to = region->text};
        EACH (const Sym, id, all)
            nearest_offer(&nearest, (*id)->text);
        refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, "region"), "region", &nearest);
        region = NULL;
    }
    vec_free(&all);
    return region;
}

static void put_syms(Writer *out, const Syms *list)
{
    put_array(out);
    EACH (const Sym, text, *list)
        put_sym(out, *text);
    put_array_end(out);
}

static void put_pair(Writer *out, double first, double second)
{
    put_array(out);
    put_real(out, first);
    put_real(out, second);
    put_array_end(out);
}

/* A region without tiles is 0 by 0. */
static void put_extent(const World *world, Sym id, Writer *out)
{
    const Region *region = def_find(world, &region_table, id);
    put_sym(put_key(out, "name"), region && region->name ? region->name : id);
    put_int(put_key(out, "width"), region ? region_grid(world, region)->grid.width : 0);
    put_int(put_key(out, "height"), region ? region_grid(world, region)->grid.height : 0);
}

static void put_regions(const World *world, Writer *out)
{
    Syms all = all_regions(world);
    put_array(out);
    EACH (const Sym, id, all) {
        put_object(out);
        put_sym(put_key(out, "id"), *id);
        put_extent(world, *id, out);
        put_object_end(out);
    }
    put_array_end(out);
    vec_free(&all);
}

static void put_place(const World *world, const Place *place, Sym region, Writer *out)
{
    put_object(out);
    put_def(put_key(out, "id"), place);
    put_sym(put_key(out, "name"), place_name(place));
    put_sym(put_key(out, "region"), region);
    put_syms(put_key(out, "tags"), &place->tags);
    if (place->in) {
        put_def(put_key(out, "in"), place->in);
    } else if (place->has_position) {
        put_pair(put_key(out, "position"), place->position[0], place->position[1]);
        put_pair(put_key(out, "size"), place_area(place).width, place_area(place).height);
    }
    if (place->data && !world->asker)
        put_json(put_key(out, "data"), place->data);
    put_object_end(out);
}

static void put_places(const World *world, Sym region, Writer *out)
{
    const Rows *places = rows_of(world, &place_table);
    put_array(out);
    for (uint32_t i = 0; i < places->all.count; i++)
        if (place_region(world, def_at(places, i)) == region)
            put_place(world, def_at(places, i), region, out);
    put_array_end(out);
}

static void put_links(const World *world, Sym region, Writer *out)
{
    const Rows *links = rows_of(world, &link_table);
    put_array(out);
    for (uint32_t i = 0; i < links->all.count; i++) {
        const Link *link = def_at(links, i);
        Sym from = place_region(world, link->from), to = place_region(world, link->to);
        if (from != region && to != region)
            continue;
        put_object(out);
        put_def(put_key(out, "from"), link->from);
        put_def(put_key(out, "to"), link->to);
        put_sym(put_key(out, "fromRegion"), from);
        put_sym(put_key(out, "toRegion"), to);
        put_fixed(put_key(out, "minutes"), link->minutes);
        put_bool(put_key(out, "oneWay"), link->one_way);
        put_object_end(out);
    }
    put_array_end(out);
}

static bool render_map(const World *world, const void *args, const json_t *events, Writer *out,
                       Errors *errors)
{
    (void)events;
    Sym id = region_asked(world, args, errors);
    if (!id)
        return false;
    const Region *region = def_find(world, &region_table, id);
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_sym(put_key(out, "region"), id);
    put_extent(world, id, out);
    put_syms(put_key(out, "tiles"), region ? &region->tiles : &(const Syms){0});
    put_members(out, &map_declarations_type, module_declarations(world, MODULE_MAP));
    put_places(world, id, put_key(out, "places"));
    put_links(world, id, put_key(out, "links"));
    put_regions(world, put_key(out, "regions"));
    put_object_end(out);
    return true;
}

static const Outline map_shape = {
    "{'t': 'number', 'region': 'string', 'name': 'string', 'width': 'integer', 'height':"
    " 'integer', 'tiles': ['string'], '...': 'MapDeclarations', 'places': [{'id': 'string',"
    " 'name': 'string', 'region': 'string', 'tags': ['string'], 'in?': 'string', 'position?':"
    " ['number'], 'size?': ['integer'], 'data?': 'any'}], 'links': [{'from': 'string', 'to':"
    " 'string', 'fromRegion': 'string', 'toRegion': 'string', 'minutes': 'number', 'oneWay':"
    " 'boolean'}], 'regions': [{'id': 'string', 'name': 'string', 'width': 'integer', 'height':"
    " 'integer'}]}",
    (const Type *const[]){&map_declarations_type, NULL},
};

const View map_views[] = {
    {.path = "map",
     .params = &region_args_type,
     .render = render_map,
     .shape = &map_shape,
     .doc = "One region's tiles, legend, places and links, and a list of all regions.",
     .access = {TO_ALL}},
    {0},
};
