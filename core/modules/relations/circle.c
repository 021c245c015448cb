/* Chooses whom a full circle forgets: the lowest max(|regard|, |attraction|, grudge), then the
 * longest unmet, then by lot, and never kin or a partner.
 *
 * A crowded town asks this at most meetings, and the answer is most often the stranger who was met
 * last. So each person keeps that one apart, and lists the lowest few of the rest in order. All
 * records are read only when the list runs out. No record ranks lower than its entry, nor one
 * without an entry lower than the last entry. An entry whose record has risen is put right only
 * when its turn comes. */
#include "core/modules/relations/internal.h"
#include <string.h>

__attribute__((noinline)) static bool wins_lot(const World *world, PersonId holder,
                                               const EvictionRank *a, const EvictionRank *b)
{
    uint64_t salt = luck_mix(identity(world, holder)->luck, (uint64_t)a->last);
    return lot_before(world, salt, a->other, b->other);
}

static inline bool goes_before(const World *world, PersonId holder, const EvictionRank *a,
                               const EvictionRank *b)
{
    if (a->matter != b->matter)
        return a->matter < b->matter;
    return a->last != b->last ? a->last < b->last : wins_lot(world, holder, a, b);
}

/* Without the grudge. */
static inline EvictionRank rank_of(const World *world, PersonId holder, const Ties *ties,
                                   const Relation *relation)
{
    Small liking = abs(ties->sentiment_bits & person_bit(relation->other)
                           ? small(relation_regard(world, holder, relation))
                           : relation->base);
    Small attraction = abs(relation->attraction);
    return (EvictionRank){relation->other, liking > attraction ? liking : attraction,
                          relation->last};
}

/* If the list is full, its last entry is dropped. */
static inline void insert(const World *world, PersonId holder, Faintest *faint, EvictionRank rank)
{
    faint->count += faint->count < FAINT_KEPT;
    EvictionRank *entry = &faint->listed[faint->count - 1];
    for (; entry > faint->listed && goes_before(world, holder, &rank, entry - 1); entry--)
        *entry = entry[-1];
    *entry = rank;
    faint->most = faint->listed[faint->count - 1].matter;
}

static inline bool is_below_last(const World *world, PersonId holder, const Faintest *faint,
                                 const EvictionRank *rank)
{
    return faint->count && goes_before(world, holder, rank, &faint->listed[faint->count - 1]);
}

static void list_faintest(const World *world, PersonId holder, Ties *ties)
{
    Faintest *faint = &ties->faint;
    faint->count = 0;
    faint->until = NEVER;
    EACH (const SentimentsAbout, about, ties->sentiments)
        EACH (const Sentiment, sentiment, about->held)
            if (sentiment->ends && sentiment->until > world->now && sentiment->until < faint->until)
                faint->until = sentiment->until;
    Small most = INT32_MAX; /* Whoever matters more than this cannot join a full list. */
    uint64_t swayed = ties->sentiment_bits;
    EACH (const Relation, relation, ties->known.entries) {
        if (abs(relation->base) > most && !(swayed && swayed & person_bit(relation->other)))
            continue;
        EvictionRank rank = rank_of(world, holder, ties, relation);
        if (rank.other == faint->newest ||
            (faint->count == FAINT_KEPT && !is_below_last(world, holder, faint, &rank)))
            continue;
        insert(world, holder, faint, rank);
        most = faint->count == FAINT_KEPT ? faint->most : most;
    }
}

void circle_drop(Ties *ties, PersonId other)
{
    Faintest *faint = &ties->faint;
    if (other == faint->newest) {
        faint->newest = NOBODY;
        return;
    }
    for (uint32_t i = 0; i < faint->count; i++) {
        if (faint->listed[i].other == other) {
            memmove(&faint->listed[i], &faint->listed[i + 1],
                    (--faint->count - i) * sizeof(EvictionRank));
            return;
        }
    }
}

/* For a record that has no entry. */
static void offer(const World *world, PersonId holder, Ties *ties, const Relation *relation)
{
    EvictionRank rank = rank_of(world, holder, ties, relation);
    if (is_below_last(world, holder, &ties->faint, &rank))
        insert(world, holder, &ties->faint, rank);
}

void circle_rank(const World *world, PersonId holder, const Relation *relation)
{
    Ties *ties = ties_of(world, holder);
    circle_drop(ties, relation->other);
    offer(world, holder, ties, relation);
}

void circle_admit(const World *world, PersonId holder, PersonId other)
{
    Ties *ties = ties_of(world, holder);
    if (ties->faint.newest && ties->faint.count)
        offer(world, holder, ties, record_of(ties, ties->faint.newest));
    ties->faint.newest = other;
}

typedef struct {
    const World *world;
    PersonId holder;
    Ties *ties;
    EvictionRank rank;
    Relation *least; /* So far. */
} Search;

/* Grudges and kinship are costly to ask about, and can only make someone matter more. */
static void consider(Search *search, Relation *relation, EvictionRank rank)
{
    const World *world = search->world;
    PersonId holder = search->holder;
    if (!goes_before(world, holder, &rank, &search->rank))
        return;
    double grudge = grudge_held(world, holder, rank.other);
    if (grudge > real(rank.matter)) {
        rank.matter = small(grudge);
        if (!goes_before(world, holder, &rank, &search->rank))
            return;
    }
    if (rank.other != search->ties->partner && !are_kin(world, holder, rank.other)) {
        search->rank = rank;
        search->least = relation;
    }
}

/* False if the list ran out before it was certain that nobody else matters less. */
static bool search_list(Search *search)
{
    const World *world = search->world;
    PersonId holder = search->holder;
    Ties *ties = search->ties;
    for (uint32_t i = 0; i < ties->faint.count;) {
        const EvictionRank *entry = &ties->faint.listed[i];
        if (!goes_before(world, holder, entry, &search->rank))
            return true;
        Relation *relation = record_of(ties, entry->other);
        EvictionRank rank = rank_of(world, holder, ties, relation);
        if (rank.matter != entry->matter || rank.last != entry->last) {
            circle_rank(world, holder, relation);
            continue;
        }
        consider(search, relation, rank);
        if (search->least == relation && search->rank.matter == rank.matter)
            return true;
        i++;
    }
    return false;
}

Relation *least_missed(const World *world, PersonId holder)
{
    Ties *ties = ties_of(world, holder);
    Search search = {world, holder, ties, {NOBODY, INT32_MAX}};
    if (ties->faint.newest) {
        Relation *newest = record_of(ties, ties->faint.newest);
        consider(&search, newest, rank_of(world, holder, ties, newest));
    }
    if (world->now < ties->faint.until && search_list(&search))
        return search.least;
    list_faintest(world, holder, ties);
    if (!search_list(&search))
        EACH (Relation, relation, ties->known.entries)
            consider(&search, relation, rank_of(world, holder, ties, relation));
    return search.least;
}
