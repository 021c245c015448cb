/* The records of whom a person knows: making them, and the three ways in which one goes
 * (crowded out, forgotten, or with a departure). */
#include "core/modules/relations/internal.h"
#include <math.h>

static const Field relation_fields[] = {
    {FIELD("other", Relation, other, KIND_PERSON), .doc = "Whom it is about."},
    {BITS("r", Relation, base, KIND_SMALL), .flags = BOUNDED, MINUS_ONE_TO_ONE,
     .doc = "Regard, before sentiments."},
    {BITS("a", Relation, attraction, KIND_SMALL), .flags = BOUNDED, MINUS_ONE_TO_ONE,
     .doc = "Attraction."},
    {BITS("met", Relation, met, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How many meetings there have been, up to 4,194,303."},
    {BITS("last", Relation, last, KIND_FIXED), .flags = IN_MINUTES,
     .doc = "The minute in which the last meeting was due to end, or else the record was made."},
};
const Type relation_type = {TYPE(Relation, relation_fields)};

static const Field reasons_fields[] = {
    {FIELD("other", Reasons, other, KIND_PERSON), .doc = "Whom they are about."},
    {BITS("likedFor", Reasons, liked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a gain."},
    {BITS("likedBy", Reasons, liked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that gain is left."},
    {BITS("dislikedFor", Reasons, disliked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a loss."},
    {BITS("dislikedBy", Reasons, disliked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that loss is left."},
    {BITS("past", Reasons, past, KIND_SMALL), .flags = SPARSE,
     .doc = "How much is left of the regard that they had before they first met."},
};
const Type reasons_type = {TYPE(Reasons, reasons_fields)};

const Relations *relations_of(const World *world, PersonId holder)
{
    Ties *ties = ties_of(world, holder);
    circle_sort(ties);
    return &ties->known.entries;
}

const Relations *relations_unsorted(const World *world, PersonId holder)
{
    return &ties_of(world, holder)->known.entries;
}

const Relation *relation_find(const World *world, PersonId holder, PersonId other)
{
    return person_lives(world, holder) ? record_of(ties_of(world, holder), other) : NULL;
}

double grudge_held(const World *world, PersonId holder, PersonId other)
{
    return relations_callbacks(world)->grudge(world, holder, other);
}

/* Frees all that goes with a record, but leaves its slot. */
static void record_release(World *world, PersonId holder, PersonId other)
{
    Ties *ties = ties_of(world, holder);
    const Reasons *reasons =
        ties->reason_bits & person_bit(other) ? find_by_person(&ties->reasons, other) : NULL;
    if (reasons)
        vec_remove(&ties->reasons, reasons - ties->reasons.at);
    if (ties->sentiment_bits & person_bit(other))
        sentiments_release(ties, other);
    if (knowers_are_listed(world, other))
        knower_drop(world, holder, other);
}

static void record_erase(World *world, PersonId holder, const Relation *relation)
{
    record_release(world, holder, relation->other);
    circle_remove(world, holder, relation);
}

static void record_forget(World *world, PersonId holder, const Relation *relation)
{
    PersonId other = relation->other;
    record_erase(world, holder, relation);
    relations_callbacks(world)->forgot(world, holder, other);
}

/* Forgets people until the holder knows at most `most`. False if too few can be forgotten. */
static bool make_room(World *world, PersonId holder, uint32_t most)
{
    const Relations *known = &ties_of(world, holder)->known.entries;
    for (const Relation *least; known->count > most && (least = least_missed(world, holder));)
        record_forget(world, holder, least);
    return known->count <= most;
}

void records_trim(World *world, PersonId holder)
{
    make_room(world, holder, (uint32_t)relations_settings(world)->circle);
}

Relation *record_make(World *world, PersonId holder, PersonId other)
{
    Ties *ties = ties_of(world, holder);
    Relations *known = &ties->known.entries;
    uint32_t circle = (uint32_t)relations_settings(world)->circle;
    if (ties->leaving || ties_of(world, other)->leaving ||
        (known->count > circle && !make_room(world, holder, circle)))
        return NULL;
    Relation *relation;
    if (known->count < circle) {
        circle_admit(world, holder, known->count);
        loose_add(&ties->known, other);
        if (known->count == circle)
            vec_trim(known);
        relation = &known->at[known->count - 1];
    } else {
        if (!(relation = least_missed(world, holder)))
            return NULL;
        PersonId forgotten = relation->other;
        record_release(world, holder, forgotten);
        circle_admit(world, holder, (uint32_t)(relation - known->at));
        loose_replace(&ties->known, relation, other);
        relations_callbacks(world)->forgot(world, holder, forgotten);
    }
    relation->last = minute_of(world->now);
    if (knowers_are_listed(world, other))
        knower_add(world, holder, other);
    return relation;
}

bool acquaint(World *world, PersonId holder, PersonId other)
{
    return relation_open(world, holder, other) != NULL;
}

static Small toward_zero(Small x, Small step)
{
    return x > step ? x - step : x < -step ? x + step : 0;
}

void reasons_index(Ties *ties)
{
    ties->reason_bits = 0;
    EACH (const Reasons, reasons, ties->reasons)
        ties->reason_bits |= person_bit(reasons->other);
}

static void reasons_fade(Ties *ties, Small step)
{
    uint32_t kept = 0;
    vec_slim(&ties->reasons);
    EACH (Reasons, reasons, ties->reasons) {
        reasons->liked_by = toward_zero(reasons->liked_by, step);
        reasons->disliked_by = toward_zero(reasons->disliked_by, step);
        reasons->liked_for = reasons->liked_by ? reasons->liked_for : 0;
        reasons->disliked_for = reasons->disliked_by ? reasons->disliked_for : 0;
        reasons->past = toward_zero(reasons->past, step);
        if (reasons->liked_for || reasons->disliked_for || reasons->past)
            ties->reasons.at[kept++] = *reasons;
    }
    ties->reasons.count = kept;
    reasons_index(ties);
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
    int64_t unmet_since = /* A minute. */
        forgets ? floor_div(world->now - fixed(settings->forget * real(DAY) / fading), MINUTE)
                : INT64_MIN;
    Ties *ties = ties_of(world, holder);
    Relations *known = &ties->known.entries;
    ties->faint.count = 0;
    reasons_fade(ties, step);
    sentiments_expire(world, ties);
    for (uint32_t slot = known->count; slot-- > 0;) {
        Relation *relation = &known->at[slot];
        relation->base = toward_zero(relation->base, step);
        if (relation->last <= unmet_since && is_faint(world, holder, relation))
            record_forget(world, holder, relation);
    }
}

void records_cut(World *world, PersonId person)
{
    const People *knowers = known_by(world, person);
    for (uint32_t i = knowers->count; i-- > 0;)
        record_erase(world, knowers->at[i], record_of(ties_of(world, knowers->at[i]), person));
    const Relations *known = &ties_of(world, person)->known.entries;
    while (known->count)
        record_erase(world, person, &known->at[known->count - 1]);
}
