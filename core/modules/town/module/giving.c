/* Inputs that hand items about. */
#include "core/modules/town/events.h"
#include "core/modules/town/module/methods.h"

/* clang-format off */
#define ITEM_ID {FIELD("item", TownArgs, name, KIND_ID), .flags = REQUIRED, .doc = "The item."}
/* clang-format on */

static const Field give_fields[] = {
    WHO,
    ITEM_ID,
    {FIELD("count", TownArgs, amount, KIND_REAL), .initial = "1",
     .doc = "How many. A negative count takes."},
};
const Type give_args = {TYPE(TownArgs, give_fields)};

void apply_give(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    if (args->amount < 0)
        item_take(world, args->id, args->name, -args->amount);
    else
        item_give(world, args->id, args->name, args->amount);
}

static const Field transfer_fields[] = {
    {FIELD("from", TownArgs, from, KIND_ID), .flags = REQUIRED,
     .doc = "The person, or else the place, that holds it."},
    {FIELD("to", TownArgs, to, KIND_ID), .flags = REQUIRED,
     .doc = "The person, or else the place, that gets it."},
    ITEM_ID,
    {FIELD("count", TownArgs, amount, KIND_REAL), .initial = "1", POSITIVE, .doc = "How many."},
};
const Type transfer_args = {TYPE(TownArgs, transfer_fields)};

static Holder holder_named(const World *world, Sym id)
{
    PersonId person = person_find(world, id);
    return person_lives(world, person) ? HELD_BY(person)
                                       : HELD_AT(def_find(world, &place_table, id));
}

static bool check_holder(const World *world, Sym id, const char *key, Errors *errors)
{
    Holder holder = holder_named(world, id);
    return holder.person || holder.place ||
           resolve_person(&(Reader){.world = world, .errors = errors}, id, false,
                          PATH_KEY(NULL, key));
}

bool check_transfer(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    bool known = check_holder(world, args->from, "from", errors);
    if (!check_holder(world, args->to, "to", errors) || !known)
        return false;
    if (args->from == args->to)
        return refuse(errors, PATH_KEY(NULL, "to"), "must differ from `from`");
    double held = holder_count(world, holder_named(world, args->from), args->name);
    return held >= args->amount ||
           refuse(errors, PATH_KEY(NULL, "count"), "\"%s\" holds only %g of \"%s\"",
                  args->from->text, held, args->name->text);
}

bool allow_transfer(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    Holder from = holder_named(world, args->from), to = holder_named(world, args->to);
    if (!allow_if_able(world, args, errors))
        return false;
    bool takes = to.person == world->asker && from.place && asker_sees_place(world, from.place) &&
                 place_within(from.place, person_at(world, world->asker)->home);
    if (from.person != world->asker)
        return takes || refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "from"),
                                  "must be the player, or the home that they are at and take from");
    return (to.place && asker_sees_place(world, to.place)) ||
           allow_in_reach(world, to.person, "to", errors);
}

void apply_transfer(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    Holder from = holder_named(world, args->from), to = holder_named(world, args->to);
    const char *verb = !from.person ? "take" : to.person ? "give" : "leave";
    if (from.person || to.person)
        emit(world, &did_event,
             &(TownEvent){.id = from.person ? from.person : to.person,
                          .name = sym(world, verb),
                          .other = from.person ? to.person : NOBODY,
                          .text = args->name,
                          .amount = fixed(args->amount)});
    holder_transfer(world, from, to, args->name, args->amount);
}
