/* An effect may run while an action is ending, so each of these waits until the present step is
 * over. Its timer's `ref` holds a definition, as 1 + its index or 0 for none, above a number. */
#include "core/modules/town/module/summons.h"
#include "core/modules/town/module/internal.h"
#include <math.h>

enum { DEF_SHIFT = 32 };

static void summon(World *world, const Timer *timer, PersonId person, const Def *def,
                   uint32_t number)
{
    world_schedule(world, world->now, timer, person,
                   (int64_t)(def ? def->index + 1 : 0) << DEF_SHIFT | number);
}

/* NULL for none. A saved game may hold any `ref`. */
static const void *def_in(const World *world, const Table *table, int64_t ref)
{
    const Rows *rows = rows_of(world, table);
    uint32_t position = (uint32_t)((uint64_t)ref >> DEF_SHIFT);
    return position && position <= rows->all.count ? def_at(rows, position - 1) : NULL;
}

static uint32_t whole_minutes(Value value)
{
    return (uint32_t)greater(0, ceil(as_number(value)));
}

void go_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    summon(world, &go_timer, ctx->person, arg->def, 0);
}

static void go_now(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    const Place *to = def_in(world, &place_table, ref);
    if (to && !person_is_held(world, person))
        person_walk(world, person, to);
}

void direct_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    summon(world, &direct_timer, ctx->person, arg->def, ctx->target);
}

static void direct_now(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    const Action *action = def_in(world, &action_table, ref);
    PersonId target = (PersonId)ref;
    if (target == person || target >= names_of(world)->roster.count || !person_lives(world, target))
        target = NOBODY;
    if (action)
        person_direct(world, person, &(Directive){action, .target = target});
}

void away_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg, (void)assign;
    summon(world, &away_timer, ctx->person, NULL, whole_minutes(value));
}

static void away_now(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    person_send_away(world, person, minutes_on(world, (uint32_t)ref), sym(world, ""), NULL);
}

void confine_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    summon(world, &confine_timer, ctx->person, arg->def, whole_minutes(value));
}

/* A second confinement replaces the first. */
static void confine_now(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    Person *self = person_at(world, person);
    const Place *place = def_in(world, &place_table, ref);
    place = place ? place : self->home;
    self->confined_seq =
        world_schedule(world, minutes_on(world, (uint32_t)ref), &free_timer, person, 0);
    if (self->status == STATUS_AWAY && place)
        self->absence.place = place;
    person_hold(world, person, sym(world, "confined"), true);
    if (place && person_lives(world, person))
        person_put(world, person, place);
}

static void set_free(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref;
    if (person_at(world, person)->confined_seq != seq)
        return;
    person_at(world, person)->confined_seq = 0;
    needs_ease_after_absence(world, person);
    person_release(world, person, sym(world, "confined"));
}

const Timer go_timer = {"go", go_now}, direct_timer = {"direct", direct_now},
            away_timer = {"away", away_now}, confine_timer = {"confine", confine_now},
            free_timer = {"free", set_free};
