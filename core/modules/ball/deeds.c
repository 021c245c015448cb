/* What a guest can really do, whatever they believe, and doing it. */
#include "core/modules/ball/ball.h"

const Way *way_open(const World *world, PersonId person, const Place *to)
{
    EACH (const Way, way, *links_from(person_root(world, person)))
        if (way->to == to && (!way->door || link_passes(world, way->door, person)))
            return way;
    return NULL;
}

bool gadget_stands_in(const World *world, const Gadget *gadget, const Place *room)
{
    return gadget->place->root == room &&
           !(gadget->once && find_by_def(&ball_of(world)->uses, gadget));
}

Thing gadget_lacks(const World *world, const Gadget *gadget, PersonId person)
{
    EACH (const Sym, item, gadget->needs.items)
        if (holder_count(world, HELD_BY(person), *item) <= 0)
            return item_thing(world, *item);
    EACH (const Sym, fact, gadget->needs.facts)
        if (!as_truth(fact_value(world, *fact)))
            return flag_thing(world, *fact);
    EACH (const Sym, var, gadget->needs.vars)
        if (!as_truth(var_of(world, person, *var)))
            return flag_thing(world, *var);
    return (Thing){0};
}

static MaskSpot spot_of(const World *world, const Mask *mask)
{
    const MaskSpot *spot = find_by_def(&ball_of(world)->masks, mask);
    return spot ? *spot : (MaskSpot){mask, NOBODY, mask->place};
}

bool mask_lies_in(const World *world, const Mask *mask, const Place *room)
{
    MaskSpot spot = spot_of(world, mask);
    return spot.place && spot.place->root == room;
}

bool mask_is_to_hand(const World *world, const Mask *mask, const Place *room)
{
    MaskSpot spot = spot_of(world, mask);
    return !spot.wearer && (!spot.place || spot.place->root == room);
}

void mask_change(World *world, PersonId person, const Mask *mask)
{
    Guest *guest = guest_at(world, person);
    if (guest->mask)
        *(MaskSpot *)put_by_def(&ball_of(world)->masks, guest->mask) =
            (MaskSpot){guest->mask, NOBODY, person_whereabouts(world, person)};
    if (mask)
        *(MaskSpot *)put_by_def(&ball_of(world)->masks, mask) = (MaskSpot){mask, person};
    guest->mask = mask;
}

static Note note_of(const World *world, PersonId actor, Did did, Sym what)
{
    return (Note){ball_of(world)->dance, guise_of(world, actor).text, did, what};
}

void deed_move(World *world, PersonId person, const Place *to)
{
    const Place *from = person_root(world, person);
    Note leaving = note_of(world, person, DID_LEAVE, to->def.id),
         entering = note_of(world, person, DID_ENTER, to->def.id);
    person_put(world, person, to);
    if (person_root(world, person) != to)
        return;
    witness_deed(world, person, NOBODY, from, leaving);
    witness_deed(world, person, NOBODY, to, entering);
}

static void hand_over(World *world, PersonId actor, Holder from, Holder to, Note note)
{
    const Place *room = person_root(world, actor);
    holder_transfer(world, from, to, note.what, 1);
    witness_deed(world, actor, to.person, room, note);
}

void deed_take(World *world, PersonId person, Sym item)
{
    hand_over(world, person, HELD_AT(person_root(world, person)), HELD_BY(person),
              note_of(world, person, DID_TAKE, item));
}

void deed_drop(World *world, PersonId person, Sym item)
{
    hand_over(world, person, HELD_BY(person), HELD_AT(person_root(world, person)),
              note_of(world, person, DID_DROP, item));
}

void deed_give(World *world, PersonId giver, PersonId receiver, Sym item)
{
    Note note = note_of(world, giver, DID_GIVE, item);
    note.to = guise_of(world, receiver).text;
    hand_over(world, giver, HELD_BY(giver), HELD_BY(receiver), note);
}

/* Any effect may start a recipe that removes the user. */
static void work(World *world, PersonId person, const Gadget *gadget)
{
    const struct Workings *does = &gadget->does;
    EACH (const Statement *const, lesson, does->lessons)
        knowledge_learn(world, person, *lesson, NOBODY);
    EACH (const Sym, var, does->vars)
        var_set(world, person, *var, value_bool(true));
    EACH (const Sym, item, does->items)
        if (person_lives(world, person))
            item_give(world, person, *item, 1);
    EACH (const Placing, placing, does->placings)
        holder_give(world, HELD_AT(placing->place->root), placing->item, 1, 0);
    EACH (const Sym, fact, does->facts)
        fact_set(world, *fact, value_bool(true));
    effects_run(world, gadget->then,
                &(Ctx){.world = world, .person = person, .place = gadget->place}, gadget->def.id);
}

void deed_use(World *world, PersonId person, const Gadget *gadget)
{
    Note note = note_of(world, person, DID_USE, gadget->def.id);
    Uses *uses = put_by_def(&ball_of(world)->uses, gadget);
    uses->count += uses->count < LAST_TIME;
    work(world, person, gadget);
    witness_deed(world, person, NOBODY, gadget->place->root, note);
}

/* Changing masks shows their face to the room. */
void deed_wear(World *world, PersonId person, const Mask *mask)
{
    const Mask *old = guest_at(world, person)->mask;
    const Place *room = person_root(world, person);
    if (old) {
        Note note = note_of(world, person, DID_UNMASK, old->def.id);
        note.face = identity(world, person)->key;
        mask_change(world, person, NULL);
        witness_deed(world, person, NOBODY, room, note);
    }
    if (mask) {
        Note note = note_of(world, person, DID_WEAR, mask->def.id);
        mask_change(world, person, mask);
        witness_deed(world, person, NOBODY, room, note);
    }
}
