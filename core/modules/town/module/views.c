/* Who is where, for clients: the lists of people and places, and the town's part of a sheet. */
#include "core/modules/town/module/internal.h"

#include <string.h>
#include <strings.h>

static void put_whereabouts(const World *world, PersonId id, Writer *out)
{
    const Person *person = person_at(world, id);
    put_text(put_key(out, "status"), status_words[person->status]);
    put_def(put_key(out, "place"), person->place);
    put_doing(world, id, put_key(out, "doing"));
}

static void put_gone(Writer *out)
{
    put_text(put_key(out, "status"), "gone");
    put_null(put_key(out, "place"));
    put_null(put_key(out, "doing"));
}

static void put_identity(const World *world, PersonId id, Writer *out)
{
    put_person(put_key(out, "id"), id);
    put_sym(put_key(out, "name"), identity(world, id)->name);
}

void put_brief(const World *world, PersonId id, Writer *out)
{
    const Person *person = person_at(world, id);
    put_object(out);
    put_identity(world, id, out);
    put_whereabouts(world, id, out);
    if (person->player)
        put_bool(put_key(out, "player"), true);
    put_object_end(out);
}

static void put_inventory(const Inventory *inventory, Fixed now, Writer *out)
{
    put_object(out);
    if (inventory)
        EACH_ENTRY (const Holding, holding, inventory->items) {
            double count = inventory_count(inventory, holding->item, now);
            if (count > 0)
                put_real(put_sym_key(out, holding->item), count);
        }
    put_object_end(out);
}

/* Needs, skills and habits as they read now, rather than as they are stored. */
static void put_levels(const World *world, PersonId id, Writer *out)
{
    const Person *person = person_at(world, id);
    put_object(put_key(out, "needs"));
    EACH (const NeedState, need, person->needs)
        put_real(put_sym_key(out, need->need->def.id), need_level(world, id, need->need));
    put_object_end(out);
    put_object(put_key(out, "skills"));
    EACH_ENTRY (const Practice, practice, person->skills)
        put_real(put_sym_key(out, practice->skill), skill_level(world, id, practice->skill));
    EACH (Def *const, skill, rows_of(world, &skill_table)->all)
        if (((const Skill *)*skill)->start > 0 && !large_find(&person->skills, (*skill)->id))
            put_real(put_sym_key(out, (*skill)->id), skill_level(world, id, (*skill)->id));
    put_object_end(out);
    put_object(put_key(out, "habits"));
    EACH (const Habit, habit, person->habits)
        put_real(put_sym_key(out, habit->action->def.id), habit_of(world, id, habit->action));
    put_object_end(out);
}

/* A member of their state, as null if it is an empty struct. */
static void put_stored(const Person *person, const char *name, Writer *out)
{
    const Field *field = type_field(&person_type, name);
    if (field->kind == KIND_STRUCT && member_is_empty(field, person))
        put_null(put_key(out, name));
    else
        put_member(put_key(out, name), field, person);
}

void person_sheet(const World *world, PersonId id, Writer *out)
{
    const Person *person = person_at(world, id);
    put_identity(world, id, out);
    put_whereabouts(world, id, out);
    for (uint32_t i = 0; i < lasting_type.count; i++)
        if (!world->asker || lasting_type.fields[i].kind != KIND_JSON)
            put_stored(person, lasting_type.fields[i].name, out);
    put_levels(world, id, out);
    put_stored(person, "vars", out);
    put_inventory(&person->inv, world->now, put_key(out, "inv"));
    put_stored(person, "directive", out);
    put_stored(person, "away", out);
    if (person->near.count && !world->asker)
        put_stored(person, "near", out);
    if (person->decision.reason && !world->asker)
        put_picked(world, &person->decision, put_key(out, "picked"));
}

const Outline person_sheet_shape = {
    "{'status': 'string', 'place': 'string|null', 'doing': 'Doing|null',"
    " '...': 'Person', 'needs': {'*': 'number'}, 'skills': {'*': 'number'},"
    " 'habits': {'*': 'number'}, 'vars': 'object', 'inv': {'*': 'number'},"
    " 'directive': 'Directive|null', 'away': 'object|null', 'near': ['string'],"
    " 'picked': 'Option'}",
    (const Type *const[]){&doing_type, &lasting_type, &directive_type, NULL},
};

/* people */

enum { NAMES_SEARCHED_A_UNIT = 4 };

typedef struct {
    Page page;
    PersonId id;
    const Place *place;
    Sym region, words;
    bool gone;
} Query;

static const Field people_fields[] = {
    PAGE_FIELDS(Query),
    {FIELD("place", Query, place, PLACE), .doc = "Only those at this place or inside it."},
    {FIELD("region", Query, region, KIND_ID), .doc = "Only those in this region."},
    {FIELD("q", Query, words, KIND_TEXT),
     .doc = "Only those with this text in their name or id. A to Z match in either case."},
    {FIELD("id", Query, id, KIND_PERSON), .flags = GONE_TOO, .doc = "Only this person."},
    {FIELD("gone", Query, gone, KIND_BOOL),
     .doc = "Also those who have died or left. It adds nobody for a player."},
};

static bool has_text(Sym whole, Sym part)
{
    size_t length = strlen(part->text);
    for (const char *rest = whole ? whole->text : ""; *rest; rest++)
        if (strncasecmp(rest, part->text, length) == 0)
            return true;
    return false;
}

static bool is_sought(const World *world, const Query *query, PersonId id)
{
    const Identity *who = identity(world, id);
    return (!query->id || query->id == id) &&
           (!query->words || has_text(who->name, query->words) || has_text(who->key, query->words));
}

/* What a search shows of someone: enough to find them on the map. */
static void put_found(const World *world, PersonId id, Writer *out)
{
    put_object(out);
    put_identity(world, id, out);
    if (person_lives(world, id)) {
        put_whereabouts(world, id, out);
        if (person_at(world, id)->player)
            put_bool(put_key(out, "player"), true);
        put_sym(put_key(out, "region"), person_region(world, id));
    } else {
        put_gone(out);
    }
    put_object_end(out);
}

static bool is_listed(const World *world, const Query *query, PersonId id)
{
    if (!is_sought(world, query, id))
        return false;
    if (!person_lives(world, id))
        return query->gone && !world->asker && !query->place && !query->region;
    return asker_sees(world, id) &&
           (!query->place || place_within(person_place(world, id), query->place)) &&
           (!query->region || person_region(world, id) == query->region);
}

static void begin_list(const World *world, const char *name, Writer *out)
{
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_array(put_key(out, name));
}

static void end_list(bool more, int64_t last, Writer *out)
{
    put_array_end(out);
    if (more)
        put_int(put_key(out, "next"), last);
    put_object_end(out);
}

static bool render_people(const World *world, const void *args, const json_t *events, Writer *out,
                          Errors *errors)
{
    (void)events, (void)errors;
    const Query *query = args;
    int64_t id = query->page.after + 1, end = names_of(world)->roster.count;
    begin_list(world, "people", out);
    for (int32_t listed = 0; id < end; id++) {
        if (!is_listed(world, query, (PersonId)id))
            continue;
        if (listed++ == query->page.limit)
            break;
        if (query->words || query->id || query->gone)
            put_found(world, (PersonId)id, out);
        else
            put_brief(world, (PersonId)id, out);
    }
    world_spend(world, (id - query->page.after) /
                           (query->words ? NAMES_SEARCHED_A_UNIT : ITEMS_SCANNED_A_UNIT));
    end_list(id < end, id - 1, out);
    return true;
}

/* people/{id} */

static const Field sheet_fields[] = {
    {FIELD("id", Query, id, KIND_PERSON), .flags = REQUIRED | GONE_TOO, .doc = "The person."},
};

static bool render_person(const World *world, const void *args, const json_t *events, Writer *out,
                          Errors *errors)
{
    (void)events, (void)errors;
    PersonId id = ((const Query *)args)->id;
    put_object(out);
    if (person_lives(world, id) && (!world->asker || world->asker == id)) {
        put_sheet(world, id, out);
    } else if (person_lives(world, id)) {
        put_identity(world, id, out);
        if (asker_sees(world, id))
            put_whereabouts(world, id, out);
    } else {
        put_identity(world, id, out);
        put_gone(out);
    }
    put_object_end(out);
    return true;
}

/* places */

static const Field places_fields[] = {
    PAGE_FIELDS(Query),
    {FIELD("region", Query, region, KIND_ID), .doc = "Only those in this region."},
};

static void put_slots(const Place *place, Writer *out)
{
    put_object(out);
    EACH (const Slot, slot, place->slots) {
        put_object(put_sym_key(out, slot->name));
        put_int(put_key(out, "count"), slot->capacity.count);
        put_int(put_key(out, "taken"), slot_taken(place, slot->name));
        put_object_end(out);
    }
    put_object_end(out);
}

static void put_links(const Place *place, Writer *out)
{
    put_array(out);
    EACH (const Way, way, *links_from(place)) {
        put_object(out);
        put_def(put_key(out, "to"), way->to);
        put_fixed(put_key(out, "minutes"), way->minutes);
        if (way->door && way->door->locked)
            put_sym(put_key(out, "locked"), way->door->locked);
        if (way->door && way->door->closed)
            put_sym(put_key(out, "closed"), way->door->closed);
        put_object_end(out);
    }
    put_array_end(out);
}

static void put_contents(const World *world, const Place *place, Writer *out)
{
    put_slots(place, put_key(out, "slots"));
    put_inventory(place_inventory(world, place), world->now, put_key(out, "inv"));
    put_array(put_key(out, "people"));
    EACH (const PersonId, id, *present_in_root(place))
        if (place_within(person_place(world, *id), place) && asker_sees(world, *id))
            put_person(out, *id);
    put_array_end(out);
}

static void put_place(const World *world, const Place *place, Writer *out)
{
    static const char *const as_declared[] = {"in", "tags", "hours", "position"};
    put_object(out);
    put_def(put_key(out, "id"), place);
    put_sym(put_key(out, "name"), place_name(place));
    for (size_t i = 0; i < COUNT_OF(as_declared); i++)
        put_member(put_key(out, as_declared[i]), type_field(place_table.type, as_declared[i]),
                   place);
    if (!world->asker)
        put_member(put_key(out, "data"), type_field(place_table.type, "data"), place);
    put_sym(put_key(out, "region"), place->region);
    put_bool(put_key(out, "open"), place_is_open(place, world->now));
    put_links(place, put_key(out, "links"));
    if (asker_sees_place(world, place))
        put_contents(world, place, out);
    put_object_end(out);
}

static bool render_places(const World *world, const void *args, const json_t *events, Writer *out,
                          Errors *errors)
{
    (void)events, (void)errors;
    const Query *query = args;
    const Rows *places = rows_of(world, &place_table);
    int64_t index = query->page.after;
    begin_list(world, "places", out);
    for (int32_t listed = 0; index < places->all.count; index++) {
        const Place *place = def_at(places, (uint32_t)index);
        if (query->region && place->region != query->region)
            continue;
        if (listed++ == query->page.limit)
            break;
        put_place(world, place, out);
    }
    world_spend(world, (index - query->page.after) / ITEMS_SCANNED_A_UNIT);
    end_list(index < places->all.count, index, out);
    return true;
}

static const Outline people_shape = {
    "{'t': 'number', 'people': [{'#': 'Brief', 'id': 'string', 'name': 'string',"
    " 'status': 'string', 'place': 'string|null', 'doing': 'Doing|null',"
    " 'player?': 'boolean', 'region?': 'string|null'}],"
    " 'next?': 'integer'}",
    (const Type *const[]){&doing_type, NULL},
};

static const Outline person_shape = {
    "{'id': 'string', 'name': 'string', '...': 'Sheet'}",
};

static const Outline places_shape = {
    "{'t': 'number', 'places': [{'id': 'string', 'name': 'string', 'in': 'string|null', 'tags':"
    " ['string'], 'hours': 'array|null', 'position': 'array|null', 'data?': 'any', 'region':"
    " 'string|null', 'open': 'boolean', 'links': [{'to': 'string', 'minutes': 'number',"
    " 'locked?': 'string', 'closed?': 'string'}], 'slots?': {'*': {'count': 'integer', 'taken':"
    " 'integer'}}, 'inv?': {'*': 'number'}, 'people?': ['string']}], 'next?': 'integer'}",
};

const View town_views[] = {
    {"people",
     "Who is where and doing what, in joining order: `{t, people, next?}`. With `q`, `id` "
     "or `gone`, the living also have a `region`.",
     &(const Type){TYPE(Query, people_fields)}, .render = render_people, .shape = &people_shape,
     .access = {TO_ALL, .doc = "shown only those in sight"}},
    {"people/{id}", "All that a character sheet shows. Of someone who has left, only the name.",
     &(const Type){TYPE(Query, sheet_fields)}, .render = render_person, .shape = &person_shape,
     .access = {TO_ALL, .doc = "shown of others only what they see"}},
    {"places", "Each place, with its slots, items, links and people: `{t, places, next?}`.",
     &(const Type){TYPE(Query, places_fields)}, .render = render_places, .shape = &places_shape,
     .access = {TO_ALL, .doc = "shown the contents only of where they are"}},
    {0},
};
