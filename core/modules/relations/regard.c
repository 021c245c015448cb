/* Regard and compatibility, and what a meeting does to them. */
#include "core/modules/relations/internal.h"
#include "core/modules/town/person.h"
#include <stdlib.h>

typedef struct {
    PersonId a, b;
    Small by, regard;
    Sym why;
    Cause cause;
} RegardChange;

static const Field regard_fields[] = {
    {FIELD("a", RegardChange, a, KIND_PERSON), .doc = "Whose regard it is."},
    {FIELD("b", RegardChange, b, KIND_PERSON), .doc = "Whom it is for."},
    {FIELD("by", RegardChange, by, KIND_SMALL), .doc = "How far its base moved."},
    {FIELD("regard", RegardChange, regard, KIND_SMALL), .doc = "What it is now."},
    {FIELD("why", RegardChange, why, KIND_TEXT),
     .doc = "The reason: a kind of exchange or a deed, say."},
    {FIELD("cause", RegardChange, cause, CAUSE), .doc = "The exchange or input behind it, if any."},
};
const EventType regard_event = {
    .name = "relations:regard",
    .doc = "Someone's regard for another moved, for a reason.",
    .data = &(const Type){TYPE(RegardChange, regard_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.1,
    .indexed = true,
};

/* Regard before it is clamped to -1..1. */
static inline Fixed whole_regard(const World *world, PersonId holder, const Relation *relation)
{
    Fixed sum = relation->base;
    if (!(ties_of(world, holder)->sentiment_bits & person_bit(relation->other)))
        return sum;
    EACH (const Sentiment, sentiment, *sentiments_of(world, holder, relation->other))
        if (sentiment_is_live(world, sentiment))
            sum += sentiment->by;
    return sum;
}

inline double relation_regard(const World *world, PersonId holder, const Relation *relation)
{
    return clamp(real(whole_regard(world, holder, relation)), -1, 1);
}

double regard_of(const World *world, PersonId holder, PersonId other)
{
    const Relation *relation =
        person_lives(world, holder) ? record_of(ties_of(world, holder), other) : NULL;
    return relation ? relation_regard(world, holder, relation) : 0;
}

/* The mean of the lesser level, over the values that both hold. */
static double shared_values(const Amounts *ours, const Amounts *theirs)
{
    Fixed sum = 0;
    int count = 0;
    EACH (const Amount, our, *ours)
        EACH (const Amount, their, *theirs)
            if (our->name == their->name) {
                sum += our->amount < their->amount ? our->amount : their->amount;
                count++;
            }
    return count ? real(sum) / count : 0;
}

double compat_of(const World *world, PersonId a, PersonId b)
{
    if (!two_living(world, a, b))
        return 0;
    const RelationsSettings *settings = relations_settings(world);
    uint64_t one = identity(world, a)->luck, other = identity(world, b)->luck;
    Stream pair = one < other ? keyed_stream(world, one, other) : keyed_stream(world, other, one);
    double drawn = draw_range(&pair, (Range){-settings->compat_spread, settings->compat_spread});
    double shared = shared_values(&person_at(world, a)->values, &person_at(world, b)->values);
    return clamp(drawn + settings->compat_values * shared, -1, 1);
}

typedef struct {
    TextNumber why;
    Small by;
} Reason;

/* Changes with the same reason add up. A different reason replaces it only by being larger. */
static Reason weightier(Reason noted, Reason change)
{
    if (noted.why == change.why)
        change.by += noted.by;
    else if (abs(change.by) <= abs(noted.by))
        return noted;
    return (Reason){change.why, small(clamp(real(change.by), -1, 1))};
}

static void note_reason(Reasons *reasons, Reason change)
{
    if (change.by > 0) {
        Reason gain = weightier((Reason){reasons->liked_for, reasons->liked_by}, change);
        reasons->liked_for = gain.why;
        reasons->liked_by = gain.by;
    } else {
        Reason loss = weightier((Reason){reasons->disliked_for, reasons->disliked_by}, change);
        reasons->disliked_for = loss.why;
        reasons->disliked_by = loss.by;
    }
}

static Reasons *reasons_open(Ties *ties, PersonId other)
{
    ties->reason_bits |= person_bit(other);
    return put_by_person(&ties->reasons, other);
}

Sym regard_reason(const World *world, PersonId holder, PersonId other, bool raised)
{
    const Reasons *reasons = find_by_person(&ties_of(world, holder)->reasons, other);
    return reasons ? numbered_text(world, raised ? reasons->liked_for : reasons->disliked_for)
                   : NULL;
}

void regard_change(World *world, PersonId holder, PersonId other, double by, Sym why, Cause cause)
{
    Relation *relation = fixed(by) ? relation_open(world, holder, other) : NULL;
    if (!relation)
        return;
    Small before = relation->base;
    relation->base = small(clamp(real(before) + by, -1, 1));
    circle_update(world, holder, relation);
    if (!why)
        return;
    Small moved = relation->base - before;
    note_reason(reasons_open(ties_of(world, holder), other),
                (Reason){text_number(world, why), moved});
    emit(world, &regard_event,
         &(RegardChange){.a = holder,
                         .b = other,
                         .by = moved,
                         .regard = small(relation_regard(world, holder, relation)),
                         .why = why,
                         .cause = cause_or_now(world, cause)});
}

void regard_set(World *world, PersonId holder, PersonId other, double regard, Sym why)
{
    const Relation *relation = relation_find(world, holder, other);
    double now = relation ? real(whole_regard(world, holder, relation)) : 0;
    regard_change(world, holder, other, regard - now, why, (Cause){0});
}

/* g = clamp(meetGain × minutes/30 × (1 + compat × meetCompat + (mood - 0.5) × meetMood),
 *           meetMin, meetMax) × friendship */
static double meeting_gain(const World *world, PersonId holder, double minutes, double compat)
{
    const RelationsSettings *settings = relations_settings(world);
    double mood = relations_callbacks(world)->mood(world, holder);
    double ease = 1 + compat * settings->meet_compat + (mood - 0.5) * settings->meet_mood;
    double gain = settings->meet_gain * minutes / 30 * ease;
    return clamp(gain, settings->meet_min, settings->meet_max) *
           knob(world, holder, &settings->friendship);
}

/* Sets their opening regard apart, so that it is never put down to time together. */
static void note_past(Ties *ties, const Relation *relation)
{
    const Reasons *noted = find_by_person(&ties->reasons, relation->other);
    Fixed past = relation->base - (noted ? (Fixed)noted->liked_by + noted->disliked_by : 0);
    if (past)
        reasons_open(ties, relation->other)->past = small(clamp(real(past), -2, 2));
}

/* A meeting is credited as it begins, in minutes of the clock from `start` to `end`. One that is
 * cut short and begun again counts only for those that have not been credited. */
static void meet_one_side(World *world, PersonId holder, PersonId other, int32_t start, int32_t end,
                          double compat, bool attractive)
{
    Relation *relation = relation_open(world, holder, other);
    if (!relation)
        return;
    if (!relation->met && relation->base)
        note_past(ties_of(world, holder), relation);
    const RelationsSettings *settings = relations_settings(world);
    relation->met += relation->met < MOST_MET;
    start = relation->last > start ? relation->last : start;
    if (end < start)
        return;
    relation->last = end;
    double gain = meeting_gain(world, holder, end - start, compat);
    double base = real(relation->base);
    double room = clamp(compat + settings->meet_level - base, -1, 1);
    relation->base = small(clamp(base + gain * room, -1, 1));
    if (attractive && !ties_of(world, holder)->partner) {
        double pull = gain * settings->attract_gain * knob(world, holder, &settings->romance);
        relation->attraction = small(clamp(real(relation->attraction) + pull, -1, 1));
    }
    circle_update(world, holder, relation);
}

/* A large town does not fit in the processor's cache. Asking for all that a meeting with a stranger
 * reads lets the waits overlap. */
static inline void prefetch_side(const World *world, PersonId holder, PersonId other)
{
    const Ties *ties = ties_of(world, holder);
    loose_prefetch(&ties->known.index, other);
    __builtin_prefetch(person_at(world, holder)->needs.at);
    if (ties->faint.count)
        circle_prefetch(ties);
}

void relations_meet(World *world, PersonId a, PersonId b, double minutes)
{
    if (!two_living(world, a, b))
        return;
    prefetch_side(world, a, b);
    prefetch_side(world, b, a);
    double compat = compat_of(world, a, b);
    bool attractive = compat > relations_settings(world)->attract_at &&
                      !(ties_of(world, a)->partner && ties_of(world, b)->partner) &&
                      may_be_couple(world, a, b, NULL);
    int32_t start = minute_of(world->now), end = minute_of(minutes_on(world, minutes));
    meet_one_side(world, a, b, start, end, compat, attractive);
    meet_one_side(world, b, a, start, end, compat, attractive);
}
