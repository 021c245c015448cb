/* The brief: one person's state in their own words, for a writer or a language model.
 *
 * Each part drafts every sentence that it could say, with a weight, and the weightiest that fit are
 * kept. A part reads only the person's own state, and of others only their names, so a brief holds
 * nothing that the person does not know. docs/modules/brief.md has the rules. */
#pragma once
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/subject.h"

typedef enum {
    FACT_SELF,
    FACT_FEELING,
    FACT_TIE,
    FACT_MEMORY,
    FACT_NEWS,
    FACT_SECRET,
    FACT_KINDS,
} FactKind;

typedef struct {
    FactKind kind;
    double weight;
    PersonId about;    /* May be NOBODY. */
    size_t start, end; /* In Draft.text. */
} Fact;

typedef struct {
    const World *world;
    PersonId self, toward; /* `toward` may be NOBODY, or someone who has left. */
    Talk talk;
    Writer text;
    VEC(Fact) facts;
} Draft;

/* Makes a sentence of the text written since the last one, with a capital and a full stop. */
void fact_end(Draft *draft, FactKind kind, double weight, PersonId about);
/* Writes a whole sentence. */
#define fact_say(draft, kind, weight, about, ...)                                                  \
    (put_format(&(draft)->text, __VA_ARGS__), fact_end(draft, kind, weight, about))

static inline const char *called(const Draft *draft, PersonId person)
{
    return person_short_name(draft->world, person)->text;
}

static inline bool is_toward(const Draft *draft, PersonId person)
{
    return person && person == draft->toward;
}

/* What goes before an item of a list other than its first. */
static inline const char *list_separator(int index, int count)
{
    return index == count - 1 ? " and " : ", ";
}

/* Who they are, where they are and how they feel. */
void draft_self(Draft *draft);
/* How they stand toward the other, and toward those who matter most to them. */
void draft_ties(Draft *draft);
/* What they remember, what they believe and what they would hide. */
void draft_knowledge(Draft *draft);
