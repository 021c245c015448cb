/* Favors owed. One owed to someone who has left reads as 0, and goes at midnight. */
#include "core/modules/gossip/internal.h"

static const Field favor_fields[] = {
    {FIELD("creditor", Favor, creditor, KIND_PERSON), .flags = GONE_TOO, .doc = "Who is owed."},
    {FIELD("count", Favor, count, KIND_INT), .flags = BOUNDED, .min = 1, .max = 1e9,
     .doc = "How many."},
};
const Type favor_type = {TYPE(Favor, favor_fields)};

int32_t favors_owed(const World *world, PersonId debtor, PersonId creditor)
{
    if (!person_lives(world, debtor) || !person_lives(world, creditor))
        return 0;
    const Favor *favor = find_by_person(&gossiper(world, debtor)->owes, creditor);
    return favor ? favor->count : 0;
}

void favors_prune(World *world, PersonId debtor)
{
    Gossiper *state = gossiper(world, debtor);
    for (uint32_t i = state->owes.count; i-- > 0;)
        if (state->owes.at[i].count <= 0 || !person_lives(world, state->owes.at[i].creditor))
            vec_remove(&state->owes, i);
}

/* Drops the smallest favor, except the one owed to `spared`. A tie is drawn by lot. */
static void drop_smallest(const World *world, PersonId debtor, PersonId spared)
{
    Gossiper *state = gossiper(world, debtor);
    const Favor *smallest = NULL;
    EACH (const Favor, favor, state->owes)
        if (favor->creditor != spared &&
            (!smallest || favor->count < smallest->count ||
             (favor->count == smallest->count &&
              lot_before(world, moment_salt(world, debtor), favor->creditor, smallest->creditor))))
            smallest = favor;
    vec_remove(&state->owes, smallest - state->owes.at);
}

void favor_owe(World *world, PersonId debtor, PersonId creditor, int32_t count)
{
    if (debtor == creditor || !person_lives(world, debtor) || !person_lives(world, creditor))
        return;
    Gossiper *state = gossiper(world, debtor);
    Favor *favor = put_by_person(&state->owes, creditor);
    favor->count = (int32_t)clamp((double)favor->count + count, 0, 1e9);
    favors_prune(world, debtor);
    while (state->owes.count > (uint32_t)gossip_settings(world)->favor_cap)
        drop_smallest(world, debtor, creditor);
}

void put_favors(const World *world, PersonId debtor, Writer *out)
{
    put_object(out);
    EACH (const Favor, favor, gossiper(world, debtor)->owes)
        if (person_lives(world, favor->creditor))
            put_int(put_person_key(out, favor->creditor), favor->count);
    put_object_end(out);
}
