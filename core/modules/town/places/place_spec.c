/* Reading and writing place specs, and finding the places that they match. */
#include "core/modules/town/places/internal.h"
#include <stdio.h>
#include <string.h>

static const char *const where_words[] = {
    [WHERE_HERE] = "here",     [WHERE_PLACE] = "",    [WHERE_TAG] = "tag:",
    [WHERE_HOME] = "home",     [WHERE_WORK] = "work", [WHERE_PERSON] = "person:",
    [WHERE_TARGET] = "target",
};

static const char *after(const char *text, WhereKind kind)
{
    size_t size = strlen(where_words[kind]);
    return strncmp(text, where_words[kind], size) == 0 ? text + size : NULL;
}

static bool read_where(Reader *reader, const json_t *json, Where *where, const Path *at)
{
    if (json_is_null(json))
        return true;
    if (!json_is_string(json))
        return refuse_type(
            reader, json,
            "a place's id, \"tag:x\", \"home\", \"work\", \"here\", \"person:id\" or \"target\"",
            at);
    const char *text = json_string_value(json), *rest;
    if ((rest = after(text, WHERE_TAG))) {
        *where = (Where){.kind = WHERE_TAG, .tag = sym(reader->world, rest)};
        return is_id(rest, strlen(rest)) ||
               refuse(reader->errors, at, "must have an id after \"tag:\"");
    }
    if ((rest = after(text, WHERE_PERSON))) {
        *where = (Where){.kind = WHERE_PERSON,
                         .person = resolve_person(reader, sym(reader->world, rest), true, at)};
        return where->person != NOBODY;
    }
    for (WhereKind kind = 0; kind < COUNT_OF(where_words); kind++) {
        where->kind = kind;
        if (kind != WHERE_PLACE && strcmp(text, where_words[kind]) == 0)
            return true;
    }
    *where = (Where){.kind = WHERE_PLACE,
                     .place = resolve_def(reader, &place_table, sym(reader->world, text), at)};
    return where->place != NULL;
}

static bool read_spec(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    PlaceSpec *spec = value;
    if (json_is_null(json))
        return true;
    bool many = json_is_array(json), read = true;
    size_t count = many ? json_array_size(json) : 1;
    *spec = (PlaceSpec){count ? mem_new(count * sizeof(Where)) : NULL, (uint32_t)count,
                        (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        read &= read_where(reader, many ? json_array_get(json, i) : json, &spec->at[i],
                           many ? PATH_INDEX(at, i) : at);
    return read;
}

static void write_where(Writer *out, const Where *where)
{
    Sym rest = where->place    ? where->place->def.id
               : where->person ? identity(writer_world(out), where->person)->key
                               : where->tag;
    if (!rest) {
        put_text(out, where_words[where->kind]);
        return;
    }
    char text[160];
    snprintf(text, sizeof text, "%s%s", where_words[where->kind], rest->text);
    put_text(out, text);
}

static void write_spec(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const PlaceSpec *spec = value;
    if (spec->count > 1)
        put_array(out);
    EACH (const Where, where, *spec)
        write_where(out, where);
    if (spec->count > 1)
        put_array_end(out);
}

static void own_spec(void *value)
{
    PlaceSpec *spec = value;
    size_t size = spec->count * sizeof(Where);
    *spec =
        (PlaceSpec){size ? memcpy(mem_new(size), spec->at, size) : NULL, spec->count, spec->count};
}

static void mark_spec(const Marker *marker, const void *value)
{
    vec_mark(marker, (const PlaceSpec *)value);
}

const Codec place_spec_codec = {
    .name = "place spec",
    .schema =
        "{\"type\":[\"string\",\"array\",\"null\"],\"items\":{\"type\":[\"string\",\"null\"]}}",
    .read = read_spec,
    .write = write_spec,
    .is_empty = vec_is_empty,
    .own = own_spec,
    .free = vec_free,
    .mark = mark_spec,
};

static bool reach_before(uint64_t salt, Reach a, Reach b)
{
    if (a.travel != b.travel)
        return a.travel < b.travel;
    return tie_lot(salt, a.place->def.id->hash) < tie_lot(salt, b.place->def.id->hash);
}

void reach_offer(const Shortlist *list, Reach reach)
{
    Reaches *reaches = list->found;
    uint32_t i = reaches->count, most = list->most;
    while (i && reach_before(list->salt, reach, reaches->at[i - 1]))
        i--;
    if (i == most)
        return;
    for (uint32_t known = 0; known < i; known++)
        if (reaches->at[known].place == reach.place)
            return;
    if (reaches->count < most)
        vec_push(reaches, reach);
    for (uint32_t last = reaches->count - 1; last > i; last--)
        reaches->at[last] = reaches->at[last - 1];
    reaches->at[i] = reach;
}

static const Place *place_of(const World *world, const Where *where, const Person *person,
                             const Place *origin, PersonId target)
{
    switch (where->kind) {
    case WHERE_HERE:
        return origin;
    case WHERE_HOME:
        return person->home;
    case WHERE_WORK:
        return person->job.place;
    case WHERE_PERSON:
        return person_place(world, where->person);
    case WHERE_TARGET:
        return person_place(world, target);
    default:
        return where->place;
    }
}

void place_spec_find(const World *world, const PlaceSpec *spec, PersonId person, PersonId target,
                     const Place *origin, const Shortlist *list)
{
    const Person *self = person_at(world, person);
    Reaches *found = list->found;
    world_spend(world, spec->count / ITEMS_SCANNED_A_UNIT);
    found->count = 0;
    if (!spec->count && origin)
        vec_push(found, (Reach){origin, 0});
    EACH (const Where, where, *spec) {
        if (where->kind == WHERE_TAG) {
            nearest_tagged(world, person, origin, where->tag, spec->count == 1, list);
            continue;
        }
        const Place *place = place_of(world, where, self, origin, target);
        if (place)
            reach_offer(list, (Reach){place, travel_time(world, person, origin, place)});
    }
}

TravelRange where_range(const World *world, const Where *where, PersonId person,
                        const Place *origin)
{
    if (where->kind == WHERE_TAG)
        return tagged_range(world, person, origin, where->tag);
    const Place *place = place_of(world, where, person_at(world, person), origin, NOBODY);
    Fixed travel = place ? travel_time(world, person, origin, place) : NEVER;
    return (TravelRange){travel, travel == NEVER ? 0 : travel, place};
}

TravelRange place_spec_range(const World *world, const PlaceSpec *spec, PersonId person,
                             const Place *origin)
{
    if (!origin || !spec->count)
        return (TravelRange){.only = origin};
    if (spec->count == 1)
        return where_range(world, spec->at, person, origin);
    world_spend(world, spec->count / ITEMS_SCANNED_A_UNIT);
    TravelRange all = {NEVER};
    EACH (const Where, where, *spec) {
        TravelRange one = where_range(world, where, person, origin);
        all.nearest = one.nearest < all.nearest ? one.nearest : all.nearest;
        all.farthest = one.farthest > all.farthest ? one.farthest : all.farthest;
    }
    return all;
}
