/* Chooses whom a full circle forgets: the lowest max(|regard|, |attraction|, grudge), then the
 * longest unmet, then by lot, and never kin or a partner.
 *
 * A crowded town asks this at most meetings, and the answer is often the stranger who was met last.
 * So each person keeps that one apart, and lists the lowest few of the rest in order. All records
 * are read only when the list runs out. No record ranks lower than its entry, nor one without an
 * entry lower than the last entry. An entry whose record has risen is put right only when its turn
 * comes. */
#include "core/modules/relations/internal.h"
#include <string.h>

typedef struct {
    PersonId other;
    Small matter;
    int32_t last;
} Rank;

static bool goes_before(const World *world, PersonId holder, const Rank *a, const Rank *b)
{
    if (a->matter != b->matter)
        return a->matter < b->matter;
    if (a->last != b->last)
        return a->last < b->last;
    uint64_t salt = luck_mix(identity(world, holder)->luck, (uint64_t)a->last);
    return lot_before(world, salt, a->other, b->other);
}

/* Without the grudge. */
static inline Rank rank_of(const World *world, PersonId holder, const Ties *ties,
                           const Relation *relation)
{
    Small liking = abs(ties->sentiment_bits & person_bit(relation->other)
                           ? small(relation_regard(world, holder, relation))
                           : relation->base);
    Small attraction = abs(relation->attraction);
    return (Rank){relation->other, liking > attraction ? liking : attraction, relation->last};
}

/* An entry is one number, which sorts nearly as ranks do: the matter, then `last`, then the
 * record's slot. */
enum { SLOT_BITS = 14, MINUTE_BITS = 30, SLOT_MASK = (1 << SLOT_BITS) - 1 };
_Static_assert(CIRCLE_LIMIT <= 1 << SLOT_BITS && FX_MAX / MINUTE < 1 << MINUTE_BITS,
               "an entry is too small");

static inline uint64_t entry_for(Rank rank, uint32_t slot)
{
    uint64_t time = rank.last > 0 ? (uint64_t)rank.last : 0;
    return ((uint64_t)rank.matter << MINUTE_BITS | time) << SLOT_BITS | slot;
}

static inline uint64_t entry_of(const World *world, PersonId holder, const Ties *ties,
                                uint32_t slot)
{
    return entry_for(rank_of(world, holder, ties, &ties->known.entries.at[slot]), slot);
}

/* If the list is full, its last entry is dropped. */
static inline void insert(Faintest *faint, uint64_t entry)
{
    faint->count += faint->count < FAINT_KEPT;
    uint64_t *last = &faint->listed[faint->count - 1], *gap = last;
    for (; gap > faint->listed && entry < gap[-1]; gap--)
        *gap = gap[-1];
    *gap = entry;
    faint->most = (Small)(*last >> (MINUTE_BITS + SLOT_BITS));
}

/* For a record that has no entry. */
static void offer(const World *world, PersonId holder, Ties *ties, uint32_t slot)
{
    Faintest *faint = &ties->faint;
    uint64_t entry = entry_of(world, holder, ties, slot);
    if (faint->count && entry < faint->listed[faint->count - 1])
        insert(faint, entry);
}

static void drop(Faintest *faint, uint32_t slot)
{
    for (uint32_t i = 0; i < faint->count; i++) {
        if ((faint->listed[i] & SLOT_MASK) == slot) {
            memmove(&faint->listed[i], &faint->listed[i + 1],
                    (--faint->count - i) * sizeof *faint->listed);
            return;
        }
    }
}

static void list_faintest(const World *world, PersonId holder, Ties *ties)
{
    Faintest faint = {ties->faint.newest, .until = NEVER};
    EACH (const SentimentsAbout, about, ties->sentiments)
        EACH (const Sentiment, sentiment, about->held)
            if (sentiment->ends && sentiment->until > world->now && sentiment->until < faint.until)
                faint.until = sentiment->until;
    Small most = INT32_MAX; /* Whoever matters more than this cannot join a full list. */
    uint64_t swayed = ties->sentiment_bits;
    EACH (const Relation, relation, ties->known.entries) {
        if ((abs(relation->base) > most && !(swayed & person_bit(relation->other))) ||
            abs(relation->attraction) > most)
            continue;
        uint32_t slot = (uint32_t)(relation - ties->known.entries.at);
        uint64_t entry = entry_of(world, holder, ties, slot);
        if (slot + 1 == faint.newest ||
            (faint.count == FAINT_KEPT && entry > faint.listed[FAINT_KEPT - 1]))
            continue;
        insert(&faint, entry);
        most = faint.count == FAINT_KEPT ? faint.most : most;
    }
    ties->faint = faint;
}

void circle_rank(const World *world, PersonId holder, const Relation *relation)
{
    Ties *ties = ties_of(world, holder);
    uint32_t slot = (uint32_t)(relation - ties->known.entries.at);
    drop(&ties->faint, slot);
    offer(world, holder, ties, slot);
}

void circle_admit(const World *world, PersonId holder, uint32_t slot)
{
    Ties *ties = ties_of(world, holder);
    Faintest *faint = &ties->faint;
    if (faint->count && faint->newest != slot + 1) {
        drop(faint, slot);
        if (faint->newest)
            offer(world, holder, ties, faint->newest - 1);
    }
    faint->newest = slot + 1;
}

void circle_remove(const World *world, PersonId holder, const Relation *relation)
{
    Ties *ties = ties_of(world, holder);
    uint32_t slot = (uint32_t)(relation - ties->known.entries.at),
             moved = ties->known.entries.count - 1;
    circle_admit(world, holder, slot);
    ties->faint.newest = 0;
    loose_remove(&ties->known, relation);
    if (moved != slot) {
        drop(&ties->faint, moved);
        offer(world, holder, ties, slot);
    }
}

void circle_prefetch(const Ties *ties)
{
    __builtin_prefetch(&ties->known.entries.at[ties->faint.listed[0] & SLOT_MASK]);
    if (ties->faint.newest)
        __builtin_prefetch(&ties->known.entries.at[ties->faint.newest - 1]);
    __builtin_prefetch(ties->reasons.at);
}

void circle_sort(Ties *ties)
{
    if (ties->known.index.unsorted)
        ties->faint.count = ties->faint.newest = 0;
    loose_sort(&ties->known);
}

typedef struct {
    const World *world;
    PersonId holder;
    Ties *ties;
    /* The least so far, and the highest entry that could yet come before it. */
    Relation *least;
    Rank rank;
    uint64_t highest;
} Search;

/* Grudges and kinship are costly to ask about, and can only make someone matter more. */
static void consider(Search *search, uint32_t slot)
{
    const World *world = search->world;
    PersonId holder = search->holder;
    Relation *relation = &search->ties->known.entries.at[slot];
    Rank rank = rank_of(world, holder, search->ties, relation);
    if (search->least && !goes_before(world, holder, &rank, &search->rank))
        return;
    double grudge = relations_callbacks(world)->grudge(world, holder, rank.other);
    if (grudge > real(rank.matter)) {
        rank.matter = small(grudge);
        if (search->least && !goes_before(world, holder, &rank, &search->rank))
            return;
    }
    if (rank.other != search->ties->partner && !are_kin(world, holder, rank.other)) {
        search->least = relation;
        search->rank = rank;
        search->highest = entry_for(rank, SLOT_MASK);
    }
}

/* False if the list ran out before it was certain that nobody else matters less. */
static bool search_list(Search *search)
{
    const World *world = search->world;
    PersonId holder = search->holder;
    Ties *ties = search->ties;
    const Faintest *faint = &ties->faint;
    uint64_t newest = faint->newest ? entry_of(world, holder, ties, faint->newest - 1) : UINT64_MAX;
    for (uint32_t i = 0; i < faint->count;) {
        uint64_t next = newest < faint->listed[i] ? newest : faint->listed[i];
        uint32_t slot = next & SLOT_MASK;
        if (next > search->highest)
            return true;
        if (next == newest) {
            newest = UINT64_MAX;
            consider(search, slot);
        } else if (next == entry_of(world, holder, ties, slot)) {
            consider(search, slot);
            i++;
        } else {
            circle_rank(world, holder, &ties->known.entries.at[slot]);
        }
    }
    return false;
}

Relation *least_missed(const World *world, PersonId holder)
{
    Ties *ties = ties_of(world, holder);
    Search search = {world, holder, ties, .highest = UINT64_MAX};
    if (world->now < ties->faint.until && search_list(&search))
        return search.least;
    list_faintest(world, holder, ties);
    if (!search_list(&search))
        for (uint32_t slot = 0; slot < ties->known.entries.count; slot++)
            consider(&search, slot);
    return search.least;
}
