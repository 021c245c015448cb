/* What guests see, which they come to know as LOGIC. A sight is dated with its dance, and tells how
 * things stood when they were last seen in it. */
#include "core/base/sort.h"
#include "core/modules/ball/ball.h"
#include <stdlib.h>

const char *const did_words[] = {"entered", "left for", "took", "dropped", "used",
                                 "put on",  "took off", "gave", NULL};

typedef struct {
    Note note;
    PersonId id;
} Sighted;

/* clang-format off */
#define DEED_FIELDS                                                                                \
    {FIELD("did", Note, did, KIND_ENUM), .words = did_words, .doc = "What they did."},             \
    {FIELD("what", Note, what, KIND_ID), .doc = "The room, item, gadget or mask."},                \
    {FIELD("to", Note, to, KIND_TEXT), .flags = SPARSE,                                            \
     .doc = "Whom they gave it to, as that one appeared."}
#define SIGHT_FIELDS                                                                               \
    {FIELD("who", Note, who, KIND_TEXT), .doc = "Who did it, as they appeared: `Mask::Pig`."},     \
    DEED_FIELDS,                                                                                   \
    {FIELD("face", Note, face, KIND_ID), .flags = SPARSE, .doc = "Who was under the mask."}
/* clang-format on */

static const Field note_fields[] = {
    {FIELD("dance", Note, dance, KIND_INT), .doc = "When."},
    SIGHT_FIELDS,
};
const Type note_type = {TYPE(Note, note_fields)};

static const Field did_fields[] = {
    {FIELD("id", Sighted, id, KIND_PERSON), .doc = "Who it truly was."},
    DEED_FIELDS,
};
const EventType ball_did_event = {
    .name = "ball:did",
    .doc = "Someone moved, took, dropped, gave, used a gadget or changed masks.",
    .data = &(const Type){TYPE(Sighted, did_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.3,
    .tell = "{id} {did} the {what}",
};

static const Field saw_fields[] = {
    {FIELD("id", Sighted, id, KIND_PERSON), .doc = "The witness."},
    SIGHT_FIELDS,
};
const EventType ball_saw_event = {
    .name = "ball:saw",
    .doc = "A guest saw another do something.",
    .data = &(const Type){TYPE(Sighted, saw_fields)},
    .sight = SEEN_BY_SUBJECT,
};

People guests_in(const World *world, const Place *room)
{
    People present = {0};
    EACH (const PersonId, guest, ball_of(world)->guests)
        if (room && person_root(world, *guest) == room)
            vec_push(&present, *guest);
    return present;
}

/* One guest, looking. */
typedef struct {
    World *world;
    PersonId person;
    const BallWords *words;
    int32_t dance;
} Observer;

static Observer observer_of(World *world, PersonId person)
{
    return (Observer){world, person, &ball_of(world)->words, ball_of(world)->dance};
}

static void see_as_of(const Observer *observer, int32_t date, Sym predicate, Thing first,
                      Thing second)
{
    const Clause *clause = clause_of_fact(observer->world, predicate, first, second, date);
    if (!clause)
        return;
    world_spend(observer->world, 1);
    Authority logic = authority(observer->world, BY_LOGIC, NULL);
    const Statement *statement = statement_new(clause, &logic, 1);
    knowledge_add(observer->world, observer->person, statement);
    statement_drop(statement);
    clause_drop(clause);
}

static void see(const Observer *observer, Sym predicate, Thing first, Thing second)
{
    see_as_of(observer, observer->dance, predicate, first, second);
}

typedef struct {
    const Clause *clause;
    bool hearsay_too;
} Outdated;

static bool is_outdated(const void *context, const Statement *statement)
{
    const Outdated *outdated = context;
    if (statement->clause->head_hash != outdated->clause->head_hash)
        return false;
    bool own =
        !statement->source_count || (statement->source_count == 1 && !statement->sources->id);
    if (statement->clause->hash == outdated->clause->hash)
        return own || outdated->hearsay_too;
    return own && !statement->clause->atom_count;
}

/* Forgets an outdated fact that the guest saw in this dance, or knew without a date. If they
 * `watched` it change, they also forget hearsay of it for this dance, so that nobody is blamed for
 * lying. */
static void unsee(const Observer *observer, bool watched, Sym predicate, Thing first, Thing second)
{
    Outdated outdated = {clause_of_fact(observer->world, predicate, first, second, observer->dance),
                         watched};
    if (outdated.clause)
        knowledge_forget(observer->world, observer->person, is_outdated, &outdated);
    clause_drop(outdated.clause);
}

static Thing as_seen(const Observer *observer, PersonId other)
{
    const Mask *mask = other == observer->person ? NULL : guest_at(observer->world, other)->mask;
    return mask ? mask_thing(observer->world, mask) : character_thing(observer->world, other);
}

static void see_flag(const Observer *observer, Sym fact)
{
    const BallWords *words = observer->words;
    bool set = as_truth(fact_value(observer->world, fact));
    Thing flag = flag_thing(observer->world, fact);
    unsee(observer, false, set ? words->flag_unset : words->flag_set, flag, (Thing){0});
    see(observer, set ? words->flag_set : words->flag_unset, flag, (Thing){0});
}

typedef VEC(Thing) Things;

static void list_items(const World *world, Holder holder, const Inventory *held, Things *things)
{
    Sym item;
    for (uint32_t i = 0; i < THINGS_SEEN && (item = inventory_item(held, i)); i++)
        if (holder_count(world, holder, item) > 0)
            vec_push(things, item_thing(world, item));
}

static bool truly_lies_in(const World *world, Thing thing, const Place *room)
{
    if (thing.type == vocabulary(world)->item)
        return holder_count(world, HELD_AT(room), thing.name) > 0;
    if (thing.type == vocabulary(world)->mask) {
        const Mask *mask = def_find(world, &mask_table, thing.name);
        return mask && mask_is_to_hand(world, mask, room);
    }
    const Gadget *gadget = def_find(world, &gadget_table, thing.name);
    return gadget && gadget_stands_in(world, gadget, room);
}

/* A gadget shows whether the facts that it needs are set, as a door does. */
static void list_fittings(const Observer *observer, const Place *room, Things *things)
{
    const World *world = observer->world;
    uint32_t most = things->count + THINGS_SEEN;
    world_spend(
        world,
        (rows_of(world, &gadget_table)->all.count + rows_of(world, &mask_table)->all.count) / 64);
    EACH (Def *const, def, rows_of(world, &gadget_table)->all) {
        const Gadget *gadget = (const Gadget *)*def;
        if (things->count == most || !gadget_stands_in(world, gadget, room))
            continue;
        vec_push(things, gadget_thing(world, gadget));
        EACH (const Sym, fact, gadget->needs.facts)
            see_flag(observer, *fact);
    }
    most = things->count + THINGS_SEEN;
    EACH (Def *const, def, rows_of(world, &mask_table)->all)
        if (things->count < most && mask_lies_in(world, (const Mask *)*def, room))
            vec_push(things, mask_thing(world, (const Mask *)*def));
    EACH (const Way, way, *links_from(room))
        if (way->door && way->door->closed)
            see_flag(observer, way->door->closed);
}

static void see_room(const Observer *observer, const Place *room)
{
    const World *world = observer->world;
    const BallWords *words = observer->words;
    Thing here = room_thing(world, room);
    Things things = {0};
    Picture picture = picture_of(world, observer->person);
    EACH (const PlaceBelief, belief, picture)
        if (belief->place == room && things.count < THINGS_SEEN &&
            !truly_lies_in(world, belief->thing, room))
            vec_push(&things, belief->thing);
    vec_free(&picture);
    EACH (const Thing, thing, things) {
        unsee(observer, false, words->lies_in, *thing, here);
        see(observer, words->missing_from, *thing, here);
    }
    things.count = 0;
    list_items(world, HELD_AT(room), place_inventory(world, room), &things);
    list_fittings(observer, room, &things);
    EACH (const Thing, thing, things) {
        unsee(observer, false, words->missing_from, *thing, here);
        see(observer, words->lies_in, *thing, here);
    }
    vec_free(&things);
}

static void see_self(const Observer *observer)
{
    const World *world = observer->world;
    const Person *person = person_at(world, observer->person);
    const Mask *mask = guest_at(world, observer->person)->mask;
    Thing self = character_thing(world, observer->person);
    Things items = {0};
    list_items(world, HELD_BY(observer->person), &person->inv, &items);
    EACH (const Thing, item, items)
        see(observer, observer->words->has_item, self, *item);
    vec_free(&items);
    uint32_t looked_at = 0;
    EACH_ENTRY (const Named, var, person->vars)
        if (looked_at++ < THINGS_SEEN && as_truth(var->value))
            see(observer, observer->words->has_flag, self, flag_thing(world, var->name));
    if (mask)
        see(observer, vocabulary(world)->wears_mask, self, mask_thing(world, mask));
}

static int by_name(const void *first, const void *second)
{
    const Thing *a = first, *b = second;
    return a->type != b->type ? sym_compare(a->type, b->type) : sym_compare(a->name, b->name);
}

/* Sorted by how they appear, because the order of turns would give away who is who. */
static void see_company(const Observer *observer, const Place *room)
{
    People present = guests_in(observer->world, room);
    Thing company[GUEST_LIMIT];
    for (uint32_t i = 0; i < present.count; i++)
        company[i] = as_seen(observer, present.at[i]);
    stable_sort(company, present.count, sizeof *company, by_name);
    for (uint32_t i = 0; i < present.count; i++)
        see(observer, observer->words->is_in, company[i], room_thing(observer->world, room));
    vec_free(&present);
}

static void see_all(const Observer *observer, const Place *room)
{
    see_company(observer, room);
    see_self(observer);
    see_room(observer, room);
}

void look_around(World *world, PersonId person)
{
    const Place *room = person_root(world, person);
    if (!room)
        return;
    Observer observer = observer_of(world, person);
    see_all(&observer, room);
    knowledge_settle(world, person);
}

/* Whoever watches a gadget work knows what it has done to the house. */
static void see_workings(const Observer *observer, const Gadget *gadget)
{
    EACH (const Sym, fact, gadget->does.facts)
        see_flag(observer, *fact);
    EACH (const Placing, placing, gadget->does.placings) {
        Thing item = item_thing(observer->world, placing->item),
              room = room_thing(observer->world, placing->place->root);
        unsee(observer, true, observer->words->missing_from, item, room);
        see(observer, observer->words->lies_in, item, room);
    }
}

static void see_deed(const Observer *observer, PersonId actor, PersonId receiver, const Place *room,
                     const Note *note)
{
    const World *world = observer->world;
    const BallWords *words = observer->words;
    const Vocabulary *common = vocabulary(world);
    Thing doer = as_seen(observer, actor), face = character_thing(world, actor);
    Thing here = room_thing(world, room), item = item_thing(world, note->what);
    Thing mask = {common->mask, note->what};
    switch (note->did) {
    case DID_ENTER:
    case DID_LEAVE:
        see(observer, words->is_in, doer, (Thing){common->location, note->what});
        break;
    case DID_USE:
        see_as_of(observer, UNDATED, words->used, doer, (Thing){words->gadget, note->what});
        see_workings(observer, def_find(world, &gadget_table, note->what));
        break;
    case DID_WEAR:
        unsee(observer, true, words->lies_in, mask, here);
        see(observer, words->missing_from, mask, here);
        see(observer, common->wears_mask, face, mask);
        break;
    case DID_UNMASK:
        unsee(observer, true, common->wears_mask, face, mask);
        see(observer, words->took_off, face, mask);
        break;
    case DID_TAKE:
    case DID_DROP:
    case DID_GIVE:
        if (note->did == DID_TAKE && !truly_lies_in(world, item, room)) {
            unsee(observer, true, words->lies_in, item, here);
            see(observer, words->missing_from, item, here);
        }
        if (note->did != DID_TAKE)
            unsee(observer, true, words->has_item, doer, item);
        if (person_lives(world, receiver))
            see(observer, words->has_item, as_seen(observer, receiver), item);
    }
}

static void keep_note(Guest *guest, Note note)
{
    if (guest->notes.count >= NOTES_KEPT)
        vec_remove(&guest->notes, 0);
    vec_push(&guest->notes, note);
}

void witness_deed(World *world, PersonId actor, PersonId receiver, const Place *room, Note note)
{
    if (!person_lives(world, actor))
        return;
    if (note.did != DID_LEAVE)
        emit(world, &ball_did_event, &(Sighted){note, actor});
    People present = guests_in(world, room);
    EACH (const PersonId, person, present) {
        Observer observer = observer_of(world, *person);
        if (*person != actor)
            emit(world, &ball_saw_event, &(Sighted){note, *person});
        if (person_at(world, *person)->player)
            keep_note(guest_at(world, *person), note);
        see_deed(&observer, actor, receiver, room, &note);
        if (*person == actor)
            see_all(&observer, room);
        else if (note.did != DID_ENTER && note.did != DID_LEAVE)
            see_room(&observer, room);
        knowledge_settle(world, *person);
    }
    vec_free(&present);
}

static bool is_old_sight(const void *context, const Statement *statement)
{
    const World *world = context;
    const BallWords *words = &ball_of(world)->words;
    const Clause *clause = statement->clause;
    if (clause->date == UNDATED || !clause_is_fact(clause) ||
        clause->date >= ball_of(world)->dance - ball_settings(world)->recall)
        return false;
    Sym sights[] = {words->is_in,      words->lies_in,  words->missing_from,
                    words->has_item,   words->has_flag, words->flag_set,
                    words->flag_unset, words->took_off, vocabulary(world)->wears_mask};
    return syms_have(&(Syms){sights, COUNT_OF(sights)}, clause->head->name);
}

void forget_old_sights(World *world, PersonId person)
{
    knowledge_forget(world, person, is_old_sight, world);
}
