/* Links, and the road network that is built from them. */
#include "core/modules/town/places/internal.h"
#include <stdlib.h>
#include <string.h>

static const Field link_fields[] = {
    {FIELD("from", Link, from, PLACE), .flags = REQUIRED,
     .doc = "One end, a place that is inside no other."},
    {FIELD("to", Link, to, PLACE), .flags = REQUIRED, .doc = "The other end."},
    {FIELD("minutes", Link, minutes, KIND_FIXED), NOT_NEGATIVE, .flags = REQUIRED,
     .doc = "How long it takes to walk."},
    {FIELD("oneWay", Link, one_way, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether it leads only from `from` to `to`."},
    {FIELD("locked", Link, locked, KIND_ID), .flags = SPARSE,
     .doc = "Only those who carry this item pass."},
    {FIELD("closed", Link, closed, KIND_TEXT), .flags = SPARSE,
     .doc = "Nobody passes until this fact is set."},
};
enum { LOCKED_MEMBER = 4, CLOSED_MEMBER = 5 };
const Type link_type = {TYPE(Link, link_fields), .tuple = true};

static const json_t *link_member(const json_t *row, size_t index)
{
    return json_is_array(row) ? json_array_get(row, index)
                              : json_object_get(row, link_fields[index].name);
}

/* A two-way link is the same link from either end. */
static bool link_key(const json_t *row, Writer *key)
{
    const char *from = json_string_value(link_member(row, 0)),
               *to = json_string_value(link_member(row, 1));
    if (!from || !to)
        return false;
    if (json_is_true(link_member(row, 3)))
        put_format(key, "%s>%s", from, to);
    else
        put_format(key, "%s|%s", strcmp(from, to) < 0 ? from : to,
                   strcmp(from, to) < 0 ? to : from);
    return true;
}

const Table link_table = {"links", "link",
                          "Ways between places, each as `[from, to, minutes]` or as an object.",
                          &link_type, link_key};

static void validate_end(Reader *reader, const Link *link, const Place *end)
{
    if (end->in)
        refuse_def(reader, link, NULL, "a link joins outermost places, but \"%s\" is inside \"%s\"",
                   end->def.id->text, end->in->def.id->text);
}

void links_validate(Reader *reader)
{
    EACH (Def *const, def, rows_of(reader->world, &link_table)->all) {
        const Link *link = (const Link *)*def;
        validate_end(reader, link, link->from);
        validate_end(reader, link, link->to);
    }
}

/* A link that is defined again may have gained a door. */
void links_declared(World *world, const json_t *given)
{
    const json_t *links = json_object_get(given, "links");
    for (size_t i = 0; world_current_input(world) && i < json_array_size(links); i++) {
        for (size_t member = LOCKED_MEMBER; member <= CLOSED_MEMBER; member++) {
            const char *needed = json_string_value(link_member(json_array_get(links, i), member));
            if (needed)
                check_walks(world, NOBODY, sym(world, needed));
        }
    }
}

bool link_passes(const World *world, const Link *link, PersonId traveller)
{
    if (link->closed && !as_truth(fact_value(world, link->closed)))
        return false;
    return !link->locked ||
           (traveller && holder_count(world, HELD_BY(traveller), link->locked) > 0);
}

const Ways *links_from(const Place *root)
{
    return &root->cache->links;
}

/* Notes that a root has a neighbour. Until settle_hubs runs, `hub` holds the root's only neighbour
 * so far, or the root itself once it cannot be a leaf. */
static void join(const Place *root, const Place *neighbour, const Link *door)
{
    PlaceCache *cache = root->cache;
    bool only = !cache->hub || cache->hub == neighbour;
    cache->hub = only && !door && !root->has_position ? neighbour : root;
}

static void add_link(Roads *roads, const Link *link)
{
    const Link *door = link->locked || link->closed ? link : NULL;
    vec_push(&link->from->cache->links, (Way){link->to, link->minutes, door});
    if (!link->one_way)
        vec_push(&link->to->cache->links, (Way){link->from, link->minutes, door});
    join(link->from, link->to, door);
    join(link->to, link->from, door);
    if (link->closed)
        index_link(&roads->door_flags, link->closed, link);
    if (link->locked && !index_get(&roads->key_bits, (uintptr_t)link->locked)) {
        uint32_t bit = roads->key_bits.count;
        index_put(&roads->key_bits, (uintptr_t)link->locked,
                  bit < 63 ? UINT64_C(1) << bit : RARE_KEYS);
    }
}

static void settle_hubs(const Rows *places)
{
    EACH (Def *const, def, places->all) {
        const Place *root = (const Place *)*def;
        PlaceCache *cache = root->cache;
        /* Of two that lead only to each other, the first is the hub. */
        if (!cache->hub || cache->hub->cache->hub == root)
            cache->hub = root;
        cache->up = cache->down = cache->hub == root ? 0 : NEVER;
    }
    EACH (Def *const, def, places->all) {
        const Place *root = (const Place *)*def;
        EACH (const Way, way, root->cache->links) {
            if (root->cache->hub == way->to && way->minutes < root->cache->up)
                root->cache->up = way->minutes;
            if (way->to->cache->hub == root && way->minutes < way->to->cache->down)
                way->to->cache->down = way->minutes;
            if (way->to->cache->hub == way->to && root->cache->hub == root)
                vec_push(&root->cache->onward, *way);
        }
    }
}

static void add_tag(Roads *roads, const Place *place, Sym tag)
{
    uint64_t number = index_get(&roads->tag_numbers, (uintptr_t)tag);
    if (!number) {
        vec_add(&roads->tags);
        number = roads->tags.count;
        index_put(&roads->tag_numbers, (uintptr_t)tag, number);
    }
    vec_push(&roads->tags.at[number - 1], (Reach){place, 0});

    PlaceCache *cache = place->root->cache;
    vec_push(&cache->tagged, (TaggedPlace){tag, {place, 0}});
    if (cache->hub != place->root && cache->down != NEVER)
        vec_push(&cache->hub->cache->tagged, (TaggedPlace){tag, {place, cache->down}});
}

void roads_rebuild(World *world)
{
    Roads *roads = &town_of(world)->caches.roads;
    const Rows *places = rows_of(world, &place_table);
    EACH (Def *const, def, rows_of(world, &link_table)->all)
        add_link(roads, (const Link *)*def);
    settle_hubs(places);
    EACH (Def *const, def, places->all) {
        const Place *place = (const Place *)*def;
        EACH (const Sym, tag, place->tags)
            add_tag(roads, place, *tag);
    }
}

void roads_close(Roads *roads)
{
    EACH (Reaches, tagged, roads->tags)
        vec_free(tagged);
    vec_free(&roads->tags);
    index_free(&roads->tag_numbers);
    index_free(&roads->key_bits);
    index_free(&roads->door_flags);
    free(roads->distances);
    *roads = (Roads){0};
}
