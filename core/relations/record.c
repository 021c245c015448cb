/* The records of whom a person knows: making them, the index of who knows whom, and the three ways
 * in which one goes (crowded out, forgotten, or with a departure). */
#include "core/relations/internal.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Field sentiment_fields[] = {
    {FIELD("label", Sentiment, label, KIND_TEXT), .doc = "What it is about."},
    {FIELD("by", Sentiment, by, KIND_SMALL), .doc = "What it adds to regard."},
    {FIELD("until", Sentiment, until, KIND_FIXED), GIVEN(Sentiment, ends), .flags = SPARSE,
     .doc = "When it ends, if ever."},
};
static const Type sentiment_type = {TYPE(Sentiment, sentiment_fields)};

static const Field relation_fields[] = {
    {FIELD("other", Relation, other, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("r", Relation, base, KIND_SMALL), .doc = "Regard, before sentiments."},
    {FIELD("a", Relation, attraction, KIND_SMALL), .doc = "Attraction."},
    {FIELD("s", Relation, sentiments, KIND_LIST), .flags = SPARSE,
     .item = ITEM(Sentiment, KIND_STRUCT, .type = &sentiment_type), .doc = "Sentiments."},
    {FIELD("met", Relation, met, KIND_INT), .doc = "How many meetings there have been."},
    {FIELD("last", Relation, last, KIND_FIXED),
     .doc = "The last meeting, or else when the record was made."},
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
};
const Type reasons_type = {TYPE(Reasons, reasons_fields)};

const Hook grudge_hook = {"relations:grudge"};
const Hook forgot_hook = {"relations:forgot"};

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

const Relation *relation_find(const World *world, PersonId holder, PersonId other)
{
    if (!person_lives(world, holder))
        return NULL;
    const Relations *known = relations_of(world, holder);
    uint32_t slot = record_slot(known, other);
    return slot < known->count && known->at[slot].other == other ? &known->at[slot] : NULL;
}

double grudge_held(const World *world, PersonId holder, PersonId other)
{
    GrudgeCall call = {.holder = holder, .other = other};
    hook_run(world, &grudge_hook, &call);
    return call.grudge;
}

static void unindex(World *world, PersonId holder, PersonId other)
{
    People *knowers = &ties_of(world, other)->known_by;
    vec_remove(knowers, (PersonId *)find_by_person(knowers, holder) - knowers->at);
}

/* Frees all that goes with a record, but leaves its slot. */
static void record_release(Ties *ties, Relation *relation)
{
    const Reasons *reasons = find_by_person(&ties->reasons, relation->other);
    if (reasons)
        vec_remove(&ties->reasons, reasons - ties->reasons.at);
    if (relation->sentiments.room)
        vec_free(&relation->sentiments);
}

static void record_erase(Ties *ties, uint32_t slot)
{
    record_release(ties, &ties->known.at[slot]);
    vec_remove(&ties->known, slot);
}

/* For when their record is gone. */
static void tell_forgotten(World *world, PersonId holder, PersonId other)
{
    unindex(world, holder, other);
    bool mutual = !relation_find(world, other, holder);
    hook_run(world, &forgot_hook, &(ForgotCall){holder, other, mutual});
}

static void record_forget(World *world, PersonId holder, uint32_t slot)
{
    Ties *ties = ties_of(world, holder);
    PersonId other = ties->known.at[slot].other;
    record_erase(ties, slot);
    tell_forgotten(world, holder, other);
}

static bool longer_unmet(const World *world, const Relation *a, const Relation *b)
{
    return a->last != b->last ? a->last < b->last : person_before(world, a->other, b->other);
}

typedef struct {
    const Relation *relation;
    Small matter;
} Candidate;

static inline bool goes_before(const World *world, Candidate a, Candidate b)
{
    return a.matter != b.matter ? a.matter < b.matter : longer_unmet(world, a.relation, b.relation);
}

/* max(|regard|, |attraction|) */
static inline Small felt(const World *world, const Relation *relation)
{
    Small regard =
        abs(relation->sentiments.count ? small(relation_regard(world, relation)) : relation->base);
    return regard > abs(relation->attraction) ? regard : abs(relation->attraction);
}

static Candidate least_felt(const World *world, const Relations *known)
{
    Candidate least = {NULL, INT32_MAX};
    EACH (const Relation, relation, *known) {
        if (abs(relation->base) > least.matter && !relation->sentiments.count)
            continue;
        Candidate next = {relation, felt(world, relation)};
        if (goes_before(world, next, least))
            least = next;
    }
    return least;
}

static bool is_kept(const World *world, PersonId holder, PersonId other)
{
    return other == ties_of(world, holder)->partner || are_kin(world, holder, other);
}

/* Whoever matters least: the least max(|regard|, |attraction|, grudge), then the longest unmet.
 * NULL if only kin and a partner are left. Grudges and kinship are costly to ask about and seldom
 * bear on it, so it is first tried without them. */
static const Relation *least_missed(const World *world, PersonId holder)
{
    const Relations *known = relations_of(world, holder);
    Candidate least = least_felt(world, known);
    if (!least.relation ||
        (small(grudge_held(world, holder, least.relation->other)) <= least.matter &&
         !is_kept(world, holder, least.relation->other)))
        return least.relation;
    least = (Candidate){NULL, INT32_MAX};
    EACH (const Relation, relation, *known) {
        Candidate next = {relation, felt(world, relation)};
        if (!goes_before(world, next, least))
            continue;
        next.matter =
            small(greater(real(next.matter), grudge_held(world, holder, relation->other)));
        if (goes_before(world, next, least) && !is_kept(world, holder, relation->other))
            least = next;
    }
    return least.relation;
}

/* Whether they now know at most so many. */
static bool make_room(World *world, PersonId holder, uint32_t most)
{
    const Relations *known = relations_of(world, holder);
    for (const Relation *least; known->count > most && (least = least_missed(world, holder));)
        record_forget(world, holder, (uint32_t)(least - known->at));
    return known->count <= most;
}

void records_trim(World *world, PersonId holder)
{
    make_room(world, holder, (uint32_t)relations_settings(world)->circle);
}

/* Puts a new record in place of an old one, moving only those that lie between their slots. */
static Relation *record_replace(World *world, PersonId holder, Relation *old, Relation new)
{
    Ties *ties = ties_of(world, holder);
    Relation *slot = &ties->known.at[record_slot(&ties->known, new.other)];
    PersonId forgotten = old->other;
    record_release(ties, old);
    if (slot > old)
        memmove(old, old + 1, (size_t)(--slot - old) * sizeof *old);
    else
        memmove(slot + 1, slot, (size_t)(old - slot) * sizeof *old);
    *slot = new;
    tell_forgotten(world, holder, forgotten);
    return slot;
}

Relation *relation_open(World *world, PersonId holder, PersonId other)
{
    Relation *relation = (Relation *)relation_find(world, holder, other);
    if (relation || !two_living(world, holder, other))
        return relation;
    Ties *ties = ties_of(world, holder), *theirs = ties_of(world, other);
    uint32_t circle = (uint32_t)relations_settings(world)->circle;
    if (ties->leaving || theirs->leaving || !make_room(world, holder, circle))
        return NULL;
    if (ties->known.count == circle)
        vec_trim(&ties->known);
    Relation new = {.other = other, .last = world->now};
    if (ties->known.count < circle)
        *(relation = put_by_person(&ties->known, other)) = new;
    else if ((relation = (Relation *)least_missed(world, holder)))
        relation = record_replace(world, holder, relation, new);
    if (relation)
        put_by_person(&theirs->known_by, holder);
    return relation;
}

void acquaint(World *world, PersonId holder, PersonId other)
{
    relation_open(world, holder, other);
}

void records_index(World *world, PersonId holder)
{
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
        if (reasons->liked_for || reasons->disliked_for)
            ties->reasons.at[kept++] = *reasons;
    }
    ties->reasons.count = kept;
}

static void record_fade(const World *world, Relation *relation, Small step)
{
    relation->base = toward_zero(relation->base, step);
    for (uint32_t i = relation->sentiments.count; i-- > 0;)
        if (!sentiment_is_live(world, &relation->sentiments.at[i]))
            vec_remove(&relation->sentiments, i);
    if (relation->sentiments.room && !relation->sentiments.count)
        vec_free(&relation->sentiments);
}

static bool is_faint(const World *world, PersonId holder, const Relation *relation)
{
    double below = relations_settings(world)->forget_below;
    return !relation->sentiments.count && fabs(real(relation->base)) < below &&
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
    Relations *known = &ties_of(world, holder)->known;
    reasons_fade(ties_of(world, holder), step);
    for (uint32_t slot = known->count; slot-- > 0;) {
        Relation *relation = &known->at[slot];
        record_fade(world, relation, step);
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
