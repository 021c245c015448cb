/* Breaking in on what someone is doing: interruptions, holds, directives, walks and absences. */
#include "core/modules/town/choosing/internal.h"
#include "core/modules/town/events.h"

void person_interrupt(World *world, PersonId person, Sym why)
{
    if (halt(world, person, why))
        decide_soon(world, person);
}

void person_hold(World *world, PersonId person, Sym why, bool stop)
{
    Syms *holds = &person_at(world, person)->holds;
    if (!syms_have(holds, why))
        vec_push(holds, why);
    if (stop)
        person_interrupt(world, person, why);
}

void person_release(World *world, PersonId person, Sym why)
{
    Person *self = person_at(world, person);
    for (uint32_t i = 0; i < self->holds.count; i++) {
        if (self->holds.at[i] != why)
            continue;
        vec_remove(&self->holds, i);
        if (!self->holds.count)
            person_reconsider(world, person);
        return;
    }
}

void person_direct(World *world, PersonId person, const Directive *directive)
{
    Directive *held = &person_at(world, person)->directive, old = *held;
    *held = (Directive){0};
    if (directive)
        struct_copy(&directive_type, held, directive);
    const Directive *told = directive ? held : &old;
    if (told->action)
        emit(world, directive ? &directed_event : &released_event,
             &(TownEvent){.id = person, .action = told->action, .text = told->label});
    struct_free(&directive_type, &old);
    person_interrupt(world, person, town_of(world)->caches.words.directed);
}

static bool walk_to(World *world, PersonId person, const Place *to, PersonId target)
{
    const Person *self = person_at(world, person);
    if (self->status != STATUS_ACTIVE ||
        travel_time(world, person, person_origin(world, self), to) == NEVER)
        return false;
    if (!halt(world, person, town_of(world)->caches.words.sent))
        return true;
    Option walk = {.place = to,
                   .target = target,
                   .layer = LAYER_STORY,
                   .rank = town_settings(world)->story_rank,
                   .travel = travel_time(world, person, person_origin(world, self), to)};
    if (walk.travel != NEVER && !set_out(world, person, &walk))
        arrive(world, person, to);
    if (person_lives(world, person) && self->doing.kind == DOING_NONE)
        person_reconsider(world, person);
    return true;
}

bool person_walk(World *world, PersonId person, const Place *to)
{
    return walk_to(world, person, to, NOBODY);
}

bool person_approach(World *world, PersonId person, PersonId other)
{
    const Place *to = person_place(world, other);
    return to && walk_to(world, person, to, to->in_game_space ? other : NOBODY);
}

void person_put(World *world, PersonId person, const Place *place)
{
    if (!halt(world, person, town_of(world)->caches.words.moved))
        return;
    decide_soon(world, person);
    arrive(world, person, place);
}

void person_send_away(World *world, PersonId person, Fixed until, Sym summary, const Place *place)
{
    Town *town = town_of(world);
    Person *self = person_at(world, person);
    if (self->status == STATUS_ACTIVE && !halt(world, person, town->caches.words.away))
        return;
    const Place *from = self->place, *fallback = self->home ? self->home
                                                 : from     ? from
                                                            : self->absence.place;
    town->caches.away += self->status == STATUS_ACTIVE;
    self->status = STATUS_AWAY;
    self->absence = (Absence){until, summary, place ? place : fallback,
                              world_schedule(world, until, &back_timer, person, 0)};
    emit(world, &away_event, &(TownEvent){.id = person, .time = until, .text = summary});
    presence_move(world, person, NULL);
    tell_change(world, person, CHANGE_WENT_AWAY, from);
}

void needs_ease_after_absence(World *world, PersonId person)
{
    Fixed most = fixed(town_settings(world)->away_needs);
    needs_store(world, person);
    EACH (NeedState, need, person_at(world, person)->needs)
        need->level = need->level < most ? need->level : most;
}

static void come_back(World *world, PersonId id, int64_t ref, int64_t seq)
{
    (void)ref;
    Person *person = person_at(world, id);
    Absence absence = person->absence;
    if (absence.seq != seq)
        return;
    needs_ease_after_absence(world, id);
    town_of(world)->caches.away--;
    person->status = STATUS_ACTIVE;
    person->absence = (Absence){0};
    presence_move(world, id, absence.place);
    decide_soon(world, id);
    emit(world, &back_event,
         &(TownEvent){.id = id, .place = absence.place, .text = absence.summary});
    tell_change(world, id, CHANGE_ARRIVED, NULL);
}

const Timer back_timer = {"back", come_back};
