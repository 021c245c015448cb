/* Chooses whom a full circle forgets: the lowest max(|regard|, |attraction|, grudge), then the
 * longest unmet, then by lot, and never kin or a partner.
 *
 * A crowded town asks this at most meetings. So each person caches their lowest few records in
 * order, and all records are read only when those run out. Sentiments change with time alone, so a
 * record that has any is left out of the cache. */
#include "core/modules/relations/internal.h"
#include <stdlib.h>
#include <string.h>

static inline bool goes_before(const World *world, const Ties *ties, const EvictionRank *a,
                               const EvictionRank *b)
{
    if (a->matter != b->matter)
        return a->matter < b->matter;
    if (a->last != b->last)
        return a->last < b->last;
    uint64_t salt = luck_mix(ties->luck, (uint64_t)a->last);
    return lot_before(world, salt, a->other, b->other);
}

static inline EvictionRank faint_with(const Relation *relation, Small regard)
{
    Small liking = abs(regard), attraction = abs(relation->attraction);
    return (EvictionRank){relation->other, liking > attraction ? liking : attraction,
                          relation->last};
}

static EvictionRank faint_of(const World *world, PersonId holder, const Relation *relation)
{
    return faint_with(relation, small(relation_regard(world, holder, relation)));
}

/* If the list is full, its last entry is dropped. */
static void insert(const World *world, Ties *ties, EvictionRank faint)
{
    ties->faint_count += ties->faint_count < FAINT_KEPT;
    uint32_t i = ties->faint_count - 1;
    for (; i && goes_before(world, ties, &faint, &ties->faint[i - 1]); i--)
        ties->faint[i] = ties->faint[i - 1];
    ties->faint[i] = faint;
}

static inline bool would_be_listed(const World *world, const Ties *ties, const EvictionRank *faint)
{
    return ties->faint_count &&
           goes_before(world, ties, faint, &ties->faint[ties->faint_count - 1]);
}

static void list_faintest(const World *world, Ties *ties)
{
    Small most = INT32_MAX; /* Whoever matters more than this cannot join a full list. */
    EACH (const Relation, relation, ties->known) {
        if (abs(relation->base) > most)
            continue;
        EvictionRank faint = faint_with(relation, relation->base);
        if ((ties->faint_count < FAINT_KEPT || would_be_listed(world, ties, &faint)) &&
            !find_by_person(&ties->sentiments, faint.other))
            insert(world, ties, faint);
        if (ties->faint_count == FAINT_KEPT)
            most = ties->faint[FAINT_KEPT - 1].matter;
    }
}

void circle_drop(Ties *ties, PersonId other)
{
    for (uint32_t i = 0; i < ties->faint_count; i++) {
        if (ties->faint[i].other == other) {
            memmove(&ties->faint[i], &ties->faint[i + 1],
                    (--ties->faint_count - i) * sizeof(EvictionRank));
            return;
        }
    }
}

void circle_rank(const World *world, Ties *ties, const Relation *relation)
{
    EvictionRank faint = faint_with(relation, relation->base);
    circle_drop(ties, faint.other);
    if (would_be_listed(world, ties, &faint) && !find_by_person(&ties->sentiments, faint.other))
        insert(world, ties, faint);
}

/* Grudges and kinship are costly to ask about, and can only make someone matter more. */
static void consider(const World *world, PersonId holder, EvictionRank next, EvictionRank *least)
{
    const Ties *ties = ties_of(world, holder);
    if (!goes_before(world, ties, &next, least))
        return;
    next.matter = small(greater(real(next.matter), grudge_held(world, holder, next.other)));
    if (goes_before(world, ties, &next, least) && next.other != ties->partner &&
        !are_kin(world, holder, next.other))
        *least = next;
}

PersonId least_missed(const World *world, PersonId holder)
{
    Ties *ties = ties_of(world, holder);
    EvictionRank least = {NOBODY, INT32_MAX};
    EACH (const SentimentsAbout, about, ties->sentiments) {
        const Relation *relation = find_by_person(&ties->known, about->other);
        if (relation)
            consider(world, holder, faint_of(world, holder, relation), &least);
    }
    if (!ties->faint_count)
        list_faintest(world, ties);
    for (const EvictionRank *next = ties->faint; next < ties->faint + ties->faint_count; next++) {
        consider(world, holder, *next, &least);
        if (!goes_before(world, ties, next, &least))
            return least.other;
    }
    ties->faint_count = 0;
    EACH (const Relation, relation, ties->known) {
        EvictionRank next = faint_with(relation, relation->base);
        if (next.matter <= least.matter && !find_by_person(&ties->sentiments, next.other))
            consider(world, holder, next, &least);
    }
    return least.other;
}
