/* The records of whom a person knows: making them, the index of who knows whom, and the three ways
 * in which one goes (crowded out, forgotten, or with a departure). */
#include "core/modules/relations/internal.h"
#include <math.h>
#include <string.h>

static const Field relation_fields[] = {
    {FIELD("other", Relation, other, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("r", Relation, base, KIND_SMALL), .flags = BOUNDED, MINUS_ONE_TO_ONE,
     .doc = "Regard, before sentiments."},
    {FIELD("a", Relation, attraction, KIND_SMALL), .flags = BOUNDED, MINUS_ONE_TO_ONE,
     .doc = "Attraction."},
    {FIELD("met", Relation, met, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How many meetings there have been."},
    {FIELD("last", Relation, last, KIND_FIXED),
     .doc = "When the last meeting was due to end, or else when the record was made."},
};
const Type relation_type = {TYPE(Relation, relation_fields)};

static const Field reasons_fields[] = {
    {FIELD("other", Reasons, other, KIND_PERSON), .doc = "Whom they are about."},
    {FIELD("likedFor", Reasons, liked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a gain."},
    {FIELD("likedBy", Reasons, liked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that gain is left."},
    {FIELD("dislikedFor", Reasons, disliked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a loss."},
    {FIELD("dislikedBy", Reasons, disliked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that loss is left."},
    {FIELD("past", Reasons, past, KIND_SMALL), .flags = SPARSE,
     .doc = "How much is left of the regard that they had before they first met."},
};
const Type reasons_type = {TYPE(Reasons, reasons_fields)};

static inline uint32_t record_slot(const Relations *known, PersonId other)
{
    return person_position(known, sizeof(Relation), other);
}

const Relations *relations_of(const World *world, PersonId holder)
{
    return &ties_of(world, holder)->known;
}

const People *known_by(const World *world, PersonId person)
{
    return &ties_of(world, person)->known_by;
}

Relation *record_search(Ties *ties, PersonId other)
{
    Relations *known = &ties->known;
    uint32_t slot = record_slot(known, other);
    if (slot == known->count || known->at[slot].other != other)
        return NULL;
    ties->slot_hints[other % SLOT_HINTS] = (uint8_t)slot;
    return &known->at[slot];
}

/* Moves the records between two slots, so that the gap at `from` comes to be at `to`. The hints
 * follow them. */
static void move_gap(Ties *ties, uint32_t from, uint32_t to)
{
    bool up = to > from;
    uint32_t first = up ? from + 1 : to, count = up ? to - from : from - to;
    Relation *moved = &ties->known.at[first];
    memmove(up ? moved - 1 : moved + 1, moved, count * sizeof *moved);
    /* The range is shifted to begin at INT8_MIN, since SSE2 compares only signed bytes. */
    uint8_t shift = (uint8_t)(INT8_MIN - first), by = up ? UINT8_MAX : 1;
    int8_t end = (int8_t)(INT8_MIN + count);
#pragma GCC unroll 16
    for (size_t i = 0; i < SLOT_HINTS; i++)
        ties->slot_hints[i] += (int8_t)(ties->slot_hints[i] + shift) < end ? by : 0;
}

const Relation *relation_find(const World *world, PersonId holder, PersonId other)
{
    return person_lives(world, holder) ? record_of(ties_of(world, holder), other) : NULL;
}

double grudge_held(const World *world, PersonId holder, PersonId other)
{
    return relations_callbacks(world)->grudge(world, holder, other);
}

static void unindex(World *world, PersonId holder, PersonId other)
{
    People *knowers = &ties_of(world, other)->known_by;
    vec_remove(knowers, (PersonId *)find_by_person(knowers, holder) - knowers->at);
}

/* Frees all that goes with a record, but leaves its slot. */
static void record_release(Ties *ties, PersonId other)
{
    const Reasons *reasons = find_by_person(&ties->reasons, other);
    if (reasons)
        vec_remove(&ties->reasons, reasons - ties->reasons.at);
    sentiments_release(ties, other);
    circle_drop(ties, other);
}

static void record_erase(Ties *ties, uint32_t slot)
{
    record_release(ties, ties->known.at[slot].other);
    move_gap(ties, slot, --ties->known.count);
}

/* Call it after the holder's record of the other has been removed. */
static void tell_forgotten(World *world, PersonId holder, PersonId other)
{
    unindex(world, holder, other);
    if (!relation_find(world, other, holder))
        relations_callbacks(world)->became_strangers(world, holder, other);
}

static void record_forget(World *world, PersonId holder, uint32_t slot)
{
    Ties *ties = ties_of(world, holder);
    PersonId other = ties->known.at[slot].other;
    record_erase(ties, slot);
    tell_forgotten(world, holder, other);
}

/* Forgets people until the holder knows at most `most`. False if too few can be forgotten. */
static bool make_room(World *world, PersonId holder, uint32_t most)
{
    const Relations *known = relations_of(world, holder);
    for (PersonId least; known->count > most && (least = least_missed(world, holder));)
        record_forget(world, holder, record_slot(known, least));
    return known->count <= most;
}

void records_trim(World *world, PersonId holder)
{
    make_room(world, holder, (uint32_t)relations_settings(world)->circle);
}

Relation *record_make(World *world, PersonId holder, PersonId other)
{
    Ties *ties = ties_of(world, holder), *theirs = ties_of(world, other);
    uint32_t circle = (uint32_t)relations_settings(world)->circle;
    if (ties->leaving || theirs->leaving || !make_room(world, holder, circle))
        return NULL;
    Relations *known = &ties->known;
    uint32_t slot = record_slot(known, other), gap = known->count;
    PersonId forgotten = NOBODY;
    if (known->count < circle) {
        vec_add(known);
    } else {
        vec_trim(known);
        if (!(forgotten = least_missed(world, holder)))
            return NULL;
        gap = (uint32_t)(record_of(ties, forgotten) - known->at);
        slot -= slot > gap;
        record_release(ties, forgotten);
    }
    move_gap(ties, gap, slot);
    Relation *relation = &known->at[slot];
    *relation = (Relation){.other = other, .last = world->now};
    ties->slot_hints[other % SLOT_HINTS] = (uint8_t)slot;
    circle_update(world, ties, relation);
    if (forgotten)
        tell_forgotten(world, holder, forgotten);
    put_by_person(&theirs->known_by, holder);
    return relation;
}

void acquaint(World *world, PersonId holder, PersonId other)
{
    relation_open(world, holder, other);
}

void records_index(World *world, PersonId holder)
{
    sentiments_index(ties_of(world, holder));
    EACH (const Relation, relation, *relations_of(world, holder))
        put_by_person(&ties_of(world, relation->other)->known_by, holder);
}

static Small toward_zero(Small x, Small step)
{
    return x > step ? x - step : x < -step ? x + step : 0;
}

static void reasons_fade(Ties *ties, Small step)
{
    uint32_t kept = 0;
    EACH (Reasons, reasons, ties->reasons) {
        reasons->liked_by = toward_zero(reasons->liked_by, step);
        reasons->disliked_by = toward_zero(reasons->disliked_by, step);
        reasons->liked_for = reasons->liked_by ? reasons->liked_for : NULL;
        reasons->disliked_for = reasons->disliked_by ? reasons->disliked_for : NULL;
        reasons->past = toward_zero(reasons->past, step);
        if (reasons->liked_for || reasons->disliked_for || reasons->past)
            ties->reasons.at[kept++] = *reasons;
    }
    ties->reasons.count = kept;
}

static bool is_faint(const World *world, PersonId holder, const Relation *relation)
{
    double below = relations_settings(world)->forget_below;
    return fabs(real(relation->base)) < below &&
           !sentiments_of(world, holder, relation->other)->count &&
           relation->other != ties_of(world, holder)->partner &&
           fabs(relation_attraction(world, holder, relation)) < below &&
           grudge_held(world, holder, relation->other) < below;
}

void records_fade(World *world, PersonId holder)
{
    const RelationsSettings *settings = relations_settings(world);
    double fading = knob(world, holder, &settings->fading);
    Small step = small(settings->decay * fading);
    bool forgets = settings->forget > 0 && fading > 0;
    Fixed unmet = forgets ? fixed(settings->forget * real(DAY) / fading) : NEVER;
    Ties *ties = ties_of(world, holder);
    Relations *known = &ties->known;
    ties->faint_count = 0;
    reasons_fade(ties, step);
    sentiments_expire(world, ties);
    for (uint32_t slot = known->count; slot-- > 0;) {
        Relation *relation = &known->at[slot];
        relation->base = toward_zero(relation->base, step);
        if (world->now - relation->last >= unmet && is_faint(world, holder, relation))
            record_forget(world, holder, slot);
    }
}

void records_cut(World *world, PersonId person)
{
    Ties *ties = ties_of(world, person);
    EACH (const PersonId, knower, ties->known_by) {
        Ties *theirs = ties_of(world, *knower);
        record_erase(theirs, record_slot(&theirs->known, person));
    }
    ties->known_by.count = 0;
    for (uint32_t slot = ties->known.count; slot-- > 0;) {
        unindex(world, person, ties->known.at[slot].other);
        record_erase(ties, slot);
    }
}
