/* What a person remembers, what they believe and what they would hide. */
#include "core/modules/brief/draft.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/town/schedule.h"
#include <string.h>

/* Hearsay that is weaker than this is only a rumor to them. */
#define HALF_BELIEVED 0.3

#define OWN_SECRET ", and I do not want it known"

/* A clause. A crime of which no more is known is named outright: "Rafe is guilty of theft". */
static void put_claim(Draft *draft, Sym key, Value value, PersonId actor, Sym deed)
{
    const World *world = draft->world;
    const Crime *crime = deed ? crime_named(world, deed) : NULL;
    if (!crime || value.kind != VALUE_BOOL || !as_truth(value) ||
        is_past(id_words(deed->text).text) || speech_callbacks(world)->wording(world, deed).tell) {
        belief_words(&draft->talk, key, value, &draft->text);
        return;
    }
    if (actor == draft->self)
        put_words(&draft->text, "I am");
    else
        put_format(&draft->text, "%s is", actor ? identity(world, actor)->name->text : "someone");
    put_format(&draft->text, " guilty of %s",
               crime->label ? crime->label->text : id_words(deed->text).text);
}

/* Memories */

static Sym key_of_deed(const Draft *draft, PersonId actor, const char *deed)
{
    return sym_format(draft->world, "did:%s:%s", identity(draft->world, actor)->key->text, deed);
}

static bool knows_of(const Draft *draft, PersonId actor, const char *deed)
{
    return actor && belief_find(draft->world, draft->self, key_of_deed(draft, actor, deed));
}

/* Such a memory does not hold who was on the other side, so it is worth telling only of a crime or
 * of the other person. While they hold the belief, that tells it better. */
static void draft_sighting(Draft *draft, PersonId actor, Sym deed, double strength)
{
    bool crime = crime_named(draft->world, deed);
    if (!actor || knows_of(draft, actor, deed->text) || !(crime || is_toward(draft, actor)))
        return;
    put_words(&draft->text, crime ? "I have seen that " : "I was there when ");
    put_claim(draft, key_of_deed(draft, actor, deed->text), value_bool(true), actor, deed);
    fact_end(draft, FACT_MEMORY, 0.5 * strength + (is_toward(draft, actor) ? 0.25 : 0), actor);
}

/* A memory's text may be an author's phrase, or only an item's id or the label of an exchange. */
static bool has_own_words(const Draft *draft, const Memory *memory)
{
    Sym text = memory_text(draft->world, memory);
    if (!text || !strchr(text->text, ' '))
        return false;
    const char *whole = memory_kind(draft->world, memory)->text;
    Sym kind = sym_format(draft->world, "%.*s", (int)strcspn(whole, ":"), whole);
    return speech_callbacks(draft->world)->wording(draft->world, kind).label != text;
}

static void draft_memory(Draft *draft, const Memory *memory)
{
    Writer *out = &draft->text;
    double strength = clamp01(memory_strength(draft->world, draft->self, memory) / 10);
    const char *kind = memory_kind(draft->world, memory)->text;
    if (strncmp(kind, "saw:", 4) == 0) {
        draft_sighting(draft, memory->about, sym(draft->world, kind + 4), strength);
        return;
    }
    if (is_past(id_words(kind).text) && !has_own_words(draft, memory) &&
        knows_of(draft, memory->about, strcmp(kind, "harmed") == 0 ? "harm" : kind))
        return;
    int64_t days = day_of(draft->world->now) - day_of(memory->t);
    put_words(out, memory->core ? "I will never forget" : "I remember");
    if (has_own_words(draft, memory)) {
        const char *text = memory_text(draft->world, memory)->text;
        put_words(out, opens_with_one_of(text, " the a an my our that how when what ") ? " "
                                                                                       : " this: ");
        size_t start = out->size;
        phrase_words(&draft->talk, text, out);
        if (out->at[start - 2] != ':' && *text >= 'A' && *text <= 'Z')
            out->at[start] += 'a' - 'A';
    } else {
        put_words(out, " ");
        memory_words(&draft->talk, memory_kind(draft->world, memory), memory->about, out);
        put_words(out, days == 0 ? " today" : days == 1 ? " yesterday" : "");
    }
    fact_end(draft, FACT_MEMORY,
             is_toward(draft, memory->about) ? 0.6 + 0.35 * strength : 0.15 + 0.6 * strength,
             memory->about);
}

/* Beliefs */

/* Who did it and to whom, as far as a belief names people. */
typedef struct {
    PersonId subject, object;
} Parties;

/* Around a teller's name. They are taken in turn, since a person may have heard many rumors. */
static const struct {
    const char *before, *after;
} doubts[] = {
    {"I half believe ", "'s story that "},
    {"", " claims that "},
    {"If ", " is to be believed, "},
};

static void put_hearsay(Draft *draft, const Belief *belief, Parties parties)
{
    PersonId from = belief->from == draft->self ? NOBODY : belief->from;
    bool weak = real(belief->strength) < HALF_BELIEVED;
    size_t turn = draft->facts.count % COUNT_OF(doubts);
    if (from && (from == parties.subject || from == parties.object))
        put_words(&draft->text, "I heard at first hand that ");
    else if (from && weak)
        put_format(&draft->text, "%s%s%s", doubts[turn].before, called(draft, from),
                   doubts[turn].after);
    else if (from)
        put_format(&draft->text, "%s told me that ", called(draft, from));
    else
        put_words(&draft->text, weak ? "I have heard a rumor that " : "I have heard that ");
}

/* What they did, or had done to them, needs no source. */
static void put_source(Draft *draft, const Belief *belief, Parties parties)
{
    Writer *out = &draft->text;
    if (belief->source == SOURCE_TOLD)
        put_hearsay(draft, belief, parties);
    else if (belief->source == SOURCE_ASSUMED)
        put_words(out, "I suspect that ");
    else if (belief_deed(draft->world, belief) &&
             (parties.subject == draft->self || parties.object == draft->self))
        return;
    else if (real(belief->strength) < 0.4)
        put_words(out, "I seem to recall that ");
    else
        put_words(out, belief->source == SOURCE_SAW ? "I saw for myself that " : "I know that ");
}

/* Whether they believe that some named person did such a deed. */
static bool has_suspect(const Draft *draft, Sym deed)
{
    EACH (const Belief, belief, *beliefs_of(draft->world, draft->self))
        if (belief_deed(draft->world, belief) == deed && !belief_denies(draft->world, belief) &&
            person_find(draft->world, belief_subject(draft->world, belief)))
            return true;
    return false;
}

/* Whether another belief says as much: that a named person did it, or that the harm was a fight. */
static bool is_implied(const Draft *draft, Sym deed, PersonId actor)
{
    return actor ? strcmp(deed->text, "harm") == 0 && knows_of(draft, actor, "fight")
                 : has_suspect(draft, deed);
}

/* Why they would not pass it on, as the end of its sentence; NULL if they would. */
static const char *reticence(const Draft *draft, const Belief *belief)
{
    PersonId secret_of = secret_known_to(draft->world, draft->self, belief->key);
    return secret_of == draft->self ? OWN_SECRET
           : belief->silenced       ? ", but I have agreed to keep quiet about it"
           : secret_of              ? ", but that is a secret"
           : belief_parts(draft->world, belief)->private ? ", but I keep that to myself"
                                                         : NULL;
}

static void draft_belief(Draft *draft, const Belief *belief)
{
    const World *world = draft->world;
    const KeyParts *parts = belief_parts(world, belief);
    PersonId subject = parts->subject ? person_find(world, parts->subject) : NOBODY;
    PersonId object = person_find(world, belief_text(world, belief));
    if (parts->deed && is_implied(draft, parts->deed, subject))
        return;
    bool crime = parts->deed && crime_named(world, parts->deed);
    if (crime && subject == draft->self && belief->source != SOURCE_TOLD &&
        !belief_denies(world, belief))
        return; /* draft_guilt tells it. */
    const char *hidden = reticence(draft, belief);

    put_source(draft, belief, (Parties){subject, object});
    put_claim(draft, parts->private ? sym(world, belief->key->text + 1) : belief->key,
              belief_value(world, belief), subject, parts->deed);
    put_words(&draft->text, hidden ? hidden : "");

    PersonId about = is_toward(draft, object) ? object : subject;
    double juice = hidden                                             ? 0.6
                   : crime                                            ? 0.35
                   : mind_callbacks(world)->is_of_tiff(world, belief) ? 0.1
                                                                      : 0.2;
    fact_end(draft, hidden ? FACT_SECRET : FACT_NEWS,
             juice + 0.35 * real(belief->strength) + (is_toward(draft, about) ? 0.25 : 0), about);
}

/* They know of their own crimes even if nobody saw them. */
static void draft_guilt(Draft *draft)
{
    EACH (Def *const, crime, rows_of(draft->world, &crime_table)->all) {
        Sym kind = (*crime)->id;
        Value what;
        if (!gossip_did(draft->world, draft->self, kind, &what))
            continue;
        put_claim(draft, key_of_deed(draft, draft->self, kind->text),
                  what.kind == VALUE_TEXT ? what : value_bool(true), draft->self, kind);
        put_words(&draft->text, OWN_SECRET);
        fact_end(draft, FACT_SECRET, 0.95, draft->self);
    }
}

void draft_knowledge(Draft *draft)
{
    draft_guilt(draft);
    /* Newest first, so that the newer of two equal memories is told. */
    const Memories *memories = memories_of(draft->world, draft->self);
    for (uint32_t i = memories->count; i-- > 0;)
        draft_memory(draft, &memories->at[i]);
    EACH (const Belief, belief, *beliefs_of(draft->world, draft->self))
        draft_belief(draft, belief);
}
