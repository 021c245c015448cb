/* What is heard of someone moves regard for them. It is held as a sentiment, one for each belief,
 * so that hearing a thing twice counts once, and disbelieving it takes back just what it gave. */
#include "core/modules/gossip/internal.h"

double hearsay_regard(const World *world, Sym kind)
{
    const GossipSettings *settings = gossip_settings(world);
    const Deed *deed = def_find(world, &deed_table, kind);
    const Crime *crime = crime_named(world, kind);
    if (deed && deed->has_hearsay_regard)
        return deed->hearsay_regard;
    if (crime)
        return crime->has_hearsay_regard ? crime->hearsay_regard
                                         : -settings->hearsay_crime * crime->severity;
    return deed ? settings->hearsay_deed * lesser(deed->regard, 0) : 0;
}

static Sym sentiment_label(const World *world, const Belief *belief)
{
    return sym_format(world, "heard:%s", belief_deed(world, belief)->text);
}

/* by = hearsayRegard × str × (1 + hearsayVictim × max(0, regard for the victim)) */
bool hearsay_sway(World *world, PersonId hearer, const Belief *belief)
{
    double by = hearsay_regard(world, belief_deed(world, belief)) * real(belief->strength);
    PersonId actor = by != 0 ? person_find(world, belief_subject(world, belief)) : NOBODY;
    if (!fixed(by) || actor == hearer || !person_lives(world, actor) ||
        belief_denies(world, belief))
        return false;
    PersonId victim = person_find(world, belief_text(world, belief));
    double liking = victim == hearer ? 1 : greater(0, regard_of(world, hearer, victim));
    sentiment_give(world, hearer, actor, sentiment_label(world, belief),
                   by * (1 + gossip_settings(world)->hearsay_victim * liking), 0, (Cause){0});
    return true;
}

void hearsay_unsway(World *world, PersonId hearer, const Belief *belief)
{
    if (belief_deed(world, belief))
        sentiment_drop(world, hearer, person_find(world, belief_subject(world, belief)),
                       sentiment_label(world, belief));
}
