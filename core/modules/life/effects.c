/* The effects of `cradle`. */
#include "core/modules/life/cradle.h"

static void pair_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    PersonId other = arg_other(ctx, arg);
    if (may_be_couple(world, ctx->person, other, NULL) &&
        !are_partners(world, ctx->person, other) && survives(world, ctx->person) &&
        survives(world, other))
        pair_up(world, ctx->person, other);
}

static void part_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg;
    PersonId former = partner_of(world, ctx->person);
    if (former && assign == ASSIGN_COUNT)
        life_of(world, ctx->person)->mourns_until = life_of(world, former)->mourns_until =
            minutes_on(world, greater(0, as_number(value)));
    couple_part(world, ctx->person, PARTED_CHOICE);
}

static void home_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    if (arg->def) {
        move_to(world, ctx->person, arg->def, NULL);
        return;
    }
    const Place *home = ctx->target ? person_at(world, ctx->target)->home : NULL;
    if (!home)
        return;
    const Group *old = household_of(world, ctx->person), *theirs = household_of(world, ctx->target);
    if (old && !theirs)
        group_leave(world, ctx->person, old);
    move_to(world, ctx->person, home, theirs);
}

/* They stay until the present step is over, because the effect's caller may still need them. */
static void depart_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    life_of(world, ctx->person)->departing = arg->text ? arg->text : cradle_of(world)->words.left;
    world_schedule(world, world->now, &depart_timer, ctx->person, 0);
}

static void depart_now(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref, (void)seq;
    if (life_of(world, person)->departing)
        life_depart(world, person, life_of(world, person)->departing);
}

const Timer depart_timer = {"cradle:depart", depart_now};

static void birth_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg, (void)assign, (void)value;
    world_schedule(world, world->now, &birth_timer, ctx->person, ctx->target);
}

/* It is checked as the input is, so two parents must pass the guard on couples. */
static void bear_now(World *world, PersonId person, int64_t other, int64_t seq)
{
    (void)seq;
    PersonId parents[] = {person, (PersonId)other};
    Birth birth = {.parents = {parents, other ? 2 : 1}};
    Errors errors = {.no_hints = true};
    if ((!other || person_lives(world, parents[1])) && birth_check(world, &birth, &errors))
        give_birth(world, &birth);
    errors_free(&errors);
}

static bool names_anyone(const World *world, PersonId person, int64_t other, int64_t seq)
{
    (void)person, (void)seq;
    return other >= 0 && other < names_of(world)->roster.count;
}

const Timer birth_timer = {"cradle:birth", bear_now, .accepts = names_anyone};

const Effect life_effects[] = {
    {"birth", "birth",
     "A child is born to them and the target, if there is one, unless `cradle.birth` would refuse "
     "it.",
     .apply = birth_effect},
    {"pair",
     "pair[:<id>]",
     "They and the other become partners, if they pass the guard on couples. The other moves in.",
     {ARG_PERSON, true},
     .apply = pair_effect},
    {"part", "part[*<minutes>]",
     "They leave their partner, and for so long neither looks for another. Nobody moves.",
     .assigns = ASSIGN_NONE | ASSIGN_COUNT, .apply = part_effect},
    {"home",
     "home[:<place>]",
     "Makes that their home. Bare, they move into the target's home and household.",
     {ARG_DEF, true, &place_table},
     .apply = home_effect},
    {"depart",
     "depart[:<why>]",
     "They leave for good, with grief and inheritance, once the present step is over.",
     {ARG_TEXT, true},
     .apply = depart_effect},
    {0},
};
