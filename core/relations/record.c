/* The records of whom a person knows: making them, the index of who knows whom, and the three ways
 * in which one goes (crowded out, forgotten, or with a departure). */
#include "core/relations/internal.h"
#include <math.h>
#include <stdlib.h>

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
    {FIELD("likedFor", Relation, liked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a gain."},
    {FIELD("likedBy", Relation, liked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that gain is left."},
    {FIELD("dislikedFor", Relation, disliked_for, KIND_TEXT), .flags = SPARSE,
     .doc = "The weightiest reason for a loss."},
    {FIELD("dislikedBy", Relation, disliked_by, KIND_SMALL), .flags = SPARSE,
     .doc = "How much of that loss is left."},
};
const Type relation_type = {TYPE(Relation, relation_fields)};

const Hook grudge_hook = {"relations:grudge"};
const Hook forgot_hook = {"relations:forgot"};

/* Where `other` is, or would go. */
static uint32_t record_slot(const Relations *known, PersonId other)
{
    uint32_t lo = 0, hi = known->count;
    while (lo < hi) {
        uint32_t middle = (lo + hi) / 2;
        if (known->at[middle].other < other)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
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

static void record_erase(Relations *known, uint32_t slot)
{
    vec_free(&known->at[slot].sentiments);
    vec_remove(known, slot);
}

static void record_forget(World *world, PersonId holder, uint32_t slot)
{
    Relations *known = &ties_of(world, holder)->known;
    ForgotCall call = {.holder = holder, .other = known->at[slot].other};
    record_erase(known, slot);
    unindex(world, holder, call.other);
    call.mutual = !relation_find(world, call.other, holder);
    hook_run(world, &forgot_hook, &call);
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

/* Forgets whoever matters least: the least max(|regard|, |attraction|, grudge), then the longest
 * unmet. False if only kin and a partner are left. */
static bool crowd_out(World *world, PersonId holder)
{
    const Ties *ties = ties_of(world, holder);
    Candidate least = {NULL, INT32_MAX};
    EACH (const Relation, relation, ties->known) {
        Small regard =
            relation->sentiments.count ? small(relation_regard(world, relation)) : relation->base;
        Candidate next = {relation, abs(regard)};
        if (!goes_before(world, next, least)) /* Regard alone rules most out, with no hook run. */
            continue;
        next.matter = small(
            greater(real(next.matter), greater(fabs(relation_attraction(world, holder, relation)),
                                               grudge_held(world, holder, relation->other))));
        if (goes_before(world, next, least) && relation->other != ties->partner &&
            !are_kin(world, holder, relation->other))
            least = next;
    }
    if (least.relation)
        record_forget(world, holder, (uint32_t)(least.relation - ties->known.at));
    return least.relation != NULL;
}

/* Whether they now know at most so many. */
static bool make_room(World *world, PersonId holder, uint32_t most)
{
    while (relations_of(world, holder)->count > most)
        if (!crowd_out(world, holder))
            return false;
    return true;
}

void records_trim(World *world, PersonId holder)
{
    make_room(world, holder, (uint32_t)relations_settings(world)->circle);
}

Relation *relation_open(World *world, PersonId holder, PersonId other)
{
    Relation *relation = (Relation *)relation_find(world, holder, other);
    if (relation || !two_living(world, holder, other))
        return relation;
    Ties *ties = ties_of(world, holder), *theirs = ties_of(world, other);
    if (ties->leaving || theirs->leaving ||
        !make_room(world, holder, (uint32_t)relations_settings(world)->circle - 1))
        return NULL;
    relation = put_by_person(&ties->known, other);
    relation->last = world->now;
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

static void record_fade(const World *world, Relation *relation, Small step)
{
    relation->base = toward_zero(relation->base, step);
    relation->liked_by = toward_zero(relation->liked_by, step);
    relation->disliked_by = toward_zero(relation->disliked_by, step);
    if (!relation->liked_by)
        relation->liked_for = NULL;
    if (!relation->disliked_by)
        relation->disliked_for = NULL;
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
        Relations *known = &ties_of(world, *knower)->known;
        record_erase(known, record_slot(known, person));
    }
    ties->known_by.count = 0;
    for (uint32_t slot = ties->known.count; slot-- > 0;) {
        unindex(world, person, ties->known.at[slot].other);
        record_erase(&ties->known, slot);
    }
}
