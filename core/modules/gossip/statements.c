/* What people say when a conversation puts them to it, and what they know themselves to have done.
 */
#include "core/modules/gossip/internal.h"

static const Field own_deed_fields[] = {
    {FIELD("kind", OwnDeed, kind, KIND_ID)},
    {FIELD("what", OwnDeed, what, KIND_VALUE)},
};
const Type own_deed_type = {TYPE(OwnDeed, own_deed_fields)};

void gossip_note_deed(World *world, PersonId actor, Sym kind, Sym what)
{
    OwnDeed *deed = put_by_sym(&gossiper(world, actor)->done, kind);
    deed->what = what ? value_text(what) : value_bool(true);
}

bool gossip_did(const World *world, PersonId person, Sym kind, Value *what)
{
    const OwnDeed *deed = find_by_sym(&gossiper(world, person)->done, kind);
    const Belief *belief = deed ? NULL : belief_find(world, person, deed_key(world, person, kind));
    if (!deed && (!belief || belief->source == SOURCE_TOLD || belief_denies(world, belief)))
        return false;
    if (what)
        *what = deed ? deed->what : belief_value(world, belief);
    return true;
}

double gossip_honesty(const World *world, PersonId person)
{
    return trait_of(world, person, gossip_state(world)->words.honesty);
}

PersonId gossip_scapegoat(World *world, PersonId teller, PersonId listener, Sym key, Value value)
{
    if (gossip_honesty(world, teller) >= gossip_settings(world)->liar_below ||
        is_child(world, teller))
        return NOBODY;
    Belief truth = belief_made_up(world, key, value);
    return find_scapegoat(world, teller, listener, &truth);
}

const Belief *gossip_answer(const World *world, PersonId teller, PersonId listener, Sym deed,
                            PersonId about)
{
    const Belief *best = NULL;
    double most = 0;
    EACH (const Belief, belief, *beliefs_of(world, teller)) {
        const KeyParts *parts = belief_parts(world, belief);
        if ((deed ? parts->deed != deed : parts->subject != identity(world, about)->key) ||
            (!deed && is_of_tiff(world, belief)) ||
            !will_answer_with(world, teller, listener, belief))
            continue;
        /* What names a doer comes before what does not, and a crime before anything else. */
        double worth =
            real(belief->strength) +
            !belief_denies(world, belief) * (!!person_find(world, parts->subject) +
                                             (parts->deed && crime_named(world, parts->deed)));
        if (!best || worth > most) {
            best = belief;
            most = worth;
        }
    }
    return best;
}

void gossip_say(World *world, PersonId teller, PersonId listener, const Statement *statement)
{
    const Belief *held = belief_find(world, teller, statement->key);
    Belief belief = held && value_equal(belief_value(world, held), statement->value)
                        ? *held
                        : belief_made_up(world, statement->key, statement->value);
    tell_belief(world, teller, listener, &belief, statement->blame);
    if (statement->confessed)
        mind_believe(world, listener,
                     &(News){statement->key, statement->value, SOURCE_SAW, teller, .strength = 1});
}
