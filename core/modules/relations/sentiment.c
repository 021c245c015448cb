/* Sentiments: labelled additions to regard, which may run out. */
#include "core/modules/relations/internal.h"
#include <stdlib.h>

static const Field sentiment_fields[] = {
    {FIELD("label", Sentiment, label, KIND_TEXT), .flags = NOT_EMPTY, .doc = "What it is about."},
    {FIELD("by", Sentiment, by, KIND_SMALL), .doc = "What it adds to regard."},
    {FIELD("until", Sentiment, until, KIND_FIXED), GIVEN(Sentiment, ends), .flags = SPARSE,
     .doc = "When it ends, if ever."},
};
static const Type sentiment_type = {TYPE(Sentiment, sentiment_fields)};

static const Field about_fields[] = {
    {FIELD("other", SentimentsAbout, other, KIND_PERSON), .doc = "Whom they are about."},
    {FIELD("held", SentimentsAbout, held, KIND_LIST), .flags = NOT_EMPTY,
     .item = ITEM(Sentiment, KIND_STRUCT, .type = &sentiment_type), .doc = "Oldest first."},
};
const Type sentiments_about_type = {TYPE(SentimentsAbout, about_fields)};

typedef struct {
    PersonId a, b;
    Sym label;
    Small by, regard;
    bool ends;
    Fixed until;
    Cause cause;
} SentimentChange;

static const Field change_fields[] = {
    {FIELD("a", SentimentChange, a, KIND_PERSON), .doc = "Who holds it."},
    {FIELD("b", SentimentChange, b, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("label", SentimentChange, label, KIND_TEXT), .doc = "What it is about."},
    {FIELD("by", SentimentChange, by, KIND_SMALL), .doc = "What it adds to regard."},
    {FIELD("until", SentimentChange, until, KIND_FIXED), GIVEN(SentimentChange, ends),
     .flags = SPARSE, .doc = "When it ends, if ever."},
    {FIELD("regard", SentimentChange, regard, KIND_SMALL), .doc = "The regard now."},
    {FIELD("cause", SentimentChange, cause, CAUSE),
     .doc = "The exchange or input behind it, if any."},
};
const EventType sentiment_event = {
    .name = "relations:sentiment",
    .doc = "Someone took up a sentiment about another, or with `by` 0 let one go before its time.",
    .data = &(const Type){TYPE(SentimentChange, change_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.1,
    .indexed = true,
};

const Sentiments *sentiments_of(const World *world, PersonId holder, PersonId other)
{
    static const Sentiments none = {0};
    const SentimentsAbout *about = find_by_person(&ties_of(world, holder)->sentiments, other);
    return about ? &about->held : &none;
}

void sentiments_index(Ties *ties)
{
    ties->sentiment_bits = 0;
    EACH (const SentimentsAbout, about, ties->sentiments)
        ties->sentiment_bits |= person_bit(about->other);
}

void sentiments_release(Ties *ties, PersonId other)
{
    SentimentsAbout *about = find_by_person(&ties->sentiments, other);
    if (!about)
        return;
    vec_free(&about->held);
    vec_remove(&ties->sentiments, about - ties->sentiments.at);
    sentiments_index(ties);
}

/* Removes those that have run out, and any with this label. */
static void remove_expired(const World *world, Sentiments *held, Sym label)
{
    for (uint32_t i = held->count; i-- > 0;)
        if (held->at[i].label == label || !sentiment_is_live(world, &held->at[i]))
            vec_remove(held, i);
}

void sentiments_expire(const World *world, Ties *ties)
{
    for (uint32_t i = ties->sentiments.count; i-- > 0;) {
        SentimentsAbout *about = &ties->sentiments.at[i];
        remove_expired(world, &about->held, NULL);
        if (!about->held.count)
            sentiments_release(ties, about->other);
    }
}

/* A tie goes to the oldest. */
static void drop_smallest(Sentiments *held)
{
    const Sentiment *smallest = held->at;
    EACH (const Sentiment, sentiment, *held)
        if (abs(sentiment->by) < abs(smallest->by))
            smallest = sentiment;
    vec_remove(held, smallest - held->at);
}

static void tell_of(World *world, PersonId holder, const Relation *relation, Sentiment sentiment,
                    Cause cause)
{
    Ties *ties = ties_of(world, holder);
    if (!sentiments_of(world, holder, relation->other)->count)
        sentiments_release(ties, relation->other);
    ties->faint.count = 0;
    emit(world, &sentiment_event,
         &(SentimentChange){.a = holder,
                            .b = relation->other,
                            .label = sentiment.label,
                            .by = sentiment.by,
                            .ends = sentiment.ends,
                            .until = sentiment.until,
                            .regard = small(relation_regard(world, holder, relation)),
                            .cause = cause_or_now(world, cause)});
}

void sentiment_give(World *world, PersonId holder, PersonId other, Sym label, double by,
                    double minutes, Cause cause)
{
    const Relation *relation = relation_open(world, holder, other);
    if (!relation)
        return;
    SentimentsAbout *about = put_by_person(&ties_of(world, holder)->sentiments, other);
    ties_of(world, holder)->sentiment_bits |= person_bit(other);
    remove_expired(world, &about->held, label);
    Sentiment given = {.label = label, .by = small(clamp(by, -2, 2)), .ends = minutes > 0};
    given.until = given.ends ? minutes_on(world, minutes) : 0;
    vec_push(&about->held, given);
    while (about->held.count > (uint32_t)relations_settings(world)->sentiments)
        drop_smallest(&about->held);
    tell_of(world, holder, relation, given, cause);
}

void sentiment_drop(World *world, PersonId holder, PersonId other, Sym label)
{
    const Relation *relation = relation_find(world, holder, other);
    SentimentsAbout *about =
        relation ? find_by_person(&ties_of(world, holder)->sentiments, other) : NULL;
    for (uint32_t i = 0; about && i < about->held.count; i++) {
        if (about->held.at[i].label != label)
            continue;
        vec_remove(&about->held, i);
        tell_of(world, holder, relation, (Sentiment){.label = label}, (Cause){0});
        return;
    }
}
