/* The inputs by which a player makes the choices that midnight makes for everyone else. */
#include "core/modules/life/cradle.h"
#include "core/modules/town/sight.h"

typedef struct {
    PersonId id, to;
    bool move, on;
} FamilyChoice;

#define CHOOSER                                                                                    \
    FIELD("id", FamilyChoice, id, KIND_PERSON), .flags = REQUIRED, .doc = "Whose choice it is."

static const Field proposal_fields[] = {
    {CHOOSER},
    {FIELD("to", FamilyChoice, to, KIND_PERSON), .flags = REQUIRED, .doc = "Whom they ask."},
    {FIELD("move", FamilyChoice, move, KIND_BOOL),
     .doc = "Whether they would move into the other's home."},
};
const Type proposal_type = {TYPE(FamilyChoice, proposal_fields)};

bool allow_proposal(const World *world, const void *args, Errors *errors)
{
    return allow_speaking_to(world, ((const FamilyChoice *)args)->to, "to", errors);
}

/* A player is not told the guard's reason, which may be another's family history. */
bool check_proposal(const World *world, const void *args, Errors *errors)
{
    const FamilyChoice *choice = args;
    const char *why = couple_bar(world, choice->id, choice->to);
    return !why || refuse_couple(world, choice->id, choice->to,
                                 world->asker ? "both must be adults, and not family" : why,
                                 PATH_KEY(NULL, "to"), errors);
}

void apply_proposal(World *world, void *args, Writer *result)
{
    const FamilyChoice *choice = args;
    PersonId suitor = choice->id, other = choice->to;
    const Life *theirs = life_of(world, other);
    bool is_player = !chooses_freely(world, other);
    bool accepted = is_player ? theirs->proposed_to == suitor : would_pair(world, other, suitor);
    put_bool(result, accepted);
    if (!accepted) {
        life_of(world, suitor)->proposed_to = is_player ? other : NOBODY;
        life_of(world, suitor)->would_move = is_player && choice->move;
    } else if (choice->move) {
        pair_up(world, other, suitor);
    } else if (!is_player || theirs->would_move) {
        pair_up(world, suitor, other);
    } else {
        pair_apart(world, suitor, other);
    }
}

static const Field parting_fields[] = {{CHOOSER}};
const Type parting_type = {TYPE(FamilyChoice, parting_fields)};

void apply_parting(World *world, void *args, Writer *result)
{
    (void)result;
    PersonId person = ((const FamilyChoice *)args)->id;
    life_of(world, person)->proposed_to = NOBODY;
    life_of(world, person)->would_move = false;
    couple_part(world, person, PARTED_CHOICE);
}

static const Field wish_fields[] = {
    {CHOOSER},
    {FIELD("on", FamilyChoice, on, KIND_BOOL), .initial = "true", .doc = "False takes it back."},
};
const Type wish_type = {TYPE(FamilyChoice, wish_fields)};

bool check_partnered(const World *world, const void *args, Errors *errors)
{
    return partner_of(world, ((const FamilyChoice *)args)->id) ||
           refuse(errors, PATH_KEY(NULL, "id"), "has no partner");
}

void apply_wish(World *world, void *args, Writer *result)
{
    (void)result;
    const FamilyChoice *choice = args;
    life_of(world, choice->id)->wants_child = choice->on;
}
