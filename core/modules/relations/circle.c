/* Whom a full circle would miss least: the least max(|regard|, |attraction|, grudge), then the
 * longest unmet, and never kin or a partner.
 *
 * In a crowded town this is asked at most meetings. So each person keeps their faintest few records
 * in order, and all are read only when those run out. Sentiments change with time alone, so a
 * record that has any is left out of that list. */
#include "core/modules/relations/internal.h"
#include <stdlib.h>
#include <string.h>

static inline bool goes_before(const World *world, const Faint *a, const Faint *b)
{
    if (a->matter != b->matter)
        return a->matter < b->matter;
    return a->last != b->last ? a->last < b->last : person_before(world, a->other, b->other);
}

static inline Faint faint_with(const Relation *relation, Small regard)
{
    Small liking = abs(regard), attraction = abs(relation->attraction);
    return (Faint){relation->other, liking > attraction ? liking : attraction, relation->last};
}

static Faint faint_of(const World *world, PersonId holder, const Relation *relation)
{
    return faint_with(relation, small(relation_regard(world, holder, relation)));
}

/* A full list loses its last. */
static void insert(const World *world, Ties *ties, Faint faint)
{
    ties->faint_count += ties->faint_count < FAINT_KEPT;
    uint32_t i = ties->faint_count - 1;
    for (; i && goes_before(world, &faint, &ties->faint[i - 1]); i--)
        ties->faint[i] = ties->faint[i - 1];
    ties->faint[i] = faint;
}

static inline bool would_be_listed(const World *world, const Ties *ties, const Faint *faint)
{
    return ties->faint_count && goes_before(world, faint, &ties->faint[ties->faint_count - 1]);
}

static void list_faintest(const World *world, Ties *ties)
{
    EACH (const Relation, relation, ties->known) {
        Faint faint = faint_with(relation, relation->base);
        if ((ties->faint_count < FAINT_KEPT || would_be_listed(world, ties, &faint)) &&
            !find_by_person(&ties->sentiments, faint.other))
            insert(world, ties, faint);
    }
}

void circle_drop(Ties *ties, PersonId other)
{
    for (uint32_t i = 0; i < ties->faint_count; i++) {
        if (ties->faint[i].other == other) {
            memmove(&ties->faint[i], &ties->faint[i + 1],
                    (--ties->faint_count - i) * sizeof(Faint));
            return;
        }
    }
}

void circle_update(const World *world, Ties *ties, const Relation *relation)
{
    Faint faint = faint_with(relation, relation->base);
    circle_drop(ties, faint.other);
    if (would_be_listed(world, ties, &faint) && !find_by_person(&ties->sentiments, faint.other))
        insert(world, ties, faint);
}

/* Grudges and kinship are costly to ask about, and can only make someone matter more. */
static void consider(const World *world, PersonId holder, Faint next, Faint *least)
{
    if (!goes_before(world, &next, least))
        return;
    next.matter = small(greater(real(next.matter), grudge_held(world, holder, next.other)));
    if (goes_before(world, &next, least) && next.other != ties_of(world, holder)->partner &&
        !are_kin(world, holder, next.other))
        *least = next;
}

PersonId least_missed(const World *world, PersonId holder)
{
    Ties *ties = ties_of(world, holder);
    Faint least = {NOBODY, INT32_MAX};
    EACH (const SentimentsAbout, about, ties->sentiments) {
        const Relation *relation = find_by_person(&ties->known, about->other);
        if (relation)
            consider(world, holder, faint_of(world, holder, relation), &least);
    }
    if (!ties->faint_count)
        list_faintest(world, ties);
    for (const Faint *next = ties->faint; next < ties->faint + ties->faint_count; next++) {
        consider(world, holder, *next, &least);
        if (!goes_before(world, next, &least))
            return least.other;
    }
    ties->faint_count = 0;
    EACH (const Relation, relation, ties->known) {
        Faint next = faint_with(relation, relation->base);
        if (next.matter <= least.matter && !find_by_person(&ties->sentiments, next.other))
            consider(world, holder, next, &least);
    }
    return least.other;
}
