/* How a person stands toward others, and why. */
#include "core/base/sort.h"
#include "core/modules/brief/draft.h"
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/life/life.h"
#include <math.h>
#include <string.h>

/* Of anyone but the other person, only a regard this strong is told. */
#define STRONG_REGARD 0.5
/* A weaker grudge goes untold even against the other person. */
#define GRUDGE_FELT 0.02

enum { FRIENDS_TOLD = 3 };

static const char *regard_words(double regard)
{
    return regard >= 0.6   ? "am very fond of"
           : regard >= 0.3 ? "like"
           : regard >= 0.1 ? "get on well enough with"
           : regard > -0.1 ? "have no strong feelings about"
           : regard > -0.3 ? "do not much care for"
           : regard > -0.6 ? "dislike"
                           : "cannot stand";
}

static bool opens_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A label is written as its holder would say it: "my child", "a thief", "lied to me", "helped". */
static void put_label(Draft *draft, PersonId other, const char *label)
{
    Writer *out = &draft->text;
    const char *name = called(draft, other);
    IdWords id = id_words(label);
    const char *words = is_id(label, strlen(label)) ? id.text : label;
    bool one_word = !strchr(words, ' ');
    if (strcmp(words, "made it up") == 0)
        put_format(out, "%s and I have patched up a quarrel before", name);
    else if (opens_with_one_of(words, " my a an ") || opens_with(words, "said to "))
        put_format(out, "%s is %s", name, words);
    else if (is_past(words) || opens_with_one_of(words, " said never bled "))
        put_format(out, "%s %s%s", name, words, one_word ? " me" : "");
    else if (one_word)
        put_format(out, "I feel %s toward %s", words, name);
    else
        put_format(out, "When I think of %s, this comes to mind: %s", name, words);
}

/* Returns whether any was told. What they have heard is told with the belief instead. */
static bool draft_sentiments(Draft *draft, PersonId other)
{
    uint32_t before = draft->facts.count;
    EACH (const Sentiment, held, *sentiments_of(draft->world, draft->self, other)) {
        double size = lesser(fabs(real(held->by)), 0.5);
        if ((held->ends && held->until <= draft->world->now) ||
            opens_with(held->label->text, "heard:") || (!is_toward(draft, other) && size < 0.2))
            continue;
        put_label(draft, other, held->label->text);
        fact_end(draft, FACT_TIE, is_toward(draft, other) ? 0.95 + size / 5 : 0.4 + size / 2,
                 other);
    }
    return draft->facts.count > before;
}

/* Returns whether they are family. The words are those of the family's own sentiments, so that the
 * two make one sentence. */
static bool draft_kinship(Draft *draft, PersonId other)
{
    const World *world = draft->world;
    bool partners = are_partners(world, draft->self, other);
    if (!partners && !blood_kin(world, draft->self, other))
        return false;
    fact_say(draft, FACT_TIE,
             is_toward(draft, other) ? 1.15
             : partners              ? 0.7
                                     : 0.6,
             other, "%s is my %s", called(draft, other),
             partners                                    ? "partner"
             : life_is_parent(world, draft->self, other) ? "child"
             : life_is_parent(world, other, draft->self) ? "parent"
                                                         : "sibling");
    return true;
}

/* "what Osric said about Osric's work" names him once. */
static void put_grievance(Draft *draft, const char *about, const char *name)
{
    const char *first = strstr(about, name);
    const char *again = first ? strstr(first + strlen(name), name) : NULL;
    Writer phrase = {0};
    if (again && again[-1] == ' ' && opens_with(again + strlen(name), "'s "))
        put_format(&phrase, "%.*stheir own%s", (int)(again - about), about,
                   again + strlen(name) + 2);
    phrase_words(&draft->talk, phrase.size ? writer_text(&phrase) : about, &draft->text);
    writer_free(&phrase);
}

static bool draft_grudge(Draft *draft, PersonId other)
{
    double grudge = grudge_of(draft->world, draft->self, other);
    if (grudge < (is_toward(draft, other) ? GRUDGE_FELT : 0.2))
        return false;
    Writer *out = &draft->text;
    Sym about = grudge_about(draft->world, draft->self, other);
    const char *name = called(draft, other);
    if (about && strstr(about->text, name))
        put_words(out,
                  grudge >= 0.3 ? "I am still angry about " : "I am still a little sore about ");
    else if (grudge >= 0.3)
        put_format(out, "I have not forgiven %s%s", name, about ? " for " : "");
    else
        put_format(out, "I am still a little sore at %s%s", name, about ? " over " : "");
    if (about)
        put_grievance(draft, about->text, name);
    fact_end(draft, FACT_TIE, is_toward(draft, other) ? 1.1 : 0.45 + grudge / 3, other);
    return true;
}

/* A reason may be any id, so it is told only if it is a kind of exchange or is in words. */
static void draft_reason(Draft *draft, PersonId other, bool raised)
{
    Sym why = regard_reason(draft->world, draft->self, other, raised);
    if (!why)
        return;
    Wording wording = speech_callbacks(draft->world)->wording(draft->world, why);
    if (wording.label && wording.friendly == raised && !(raised && wording.talk) &&
        opens_with_one_of(wording.label->text, " a an ")) {
        put_format(&draft->text, "I have thought %s of %s since ", raised ? "better" : "less",
                   called(draft, other));
        put_noun(&draft->text, "that", wording.label->text);
    } else if (wording.label && wording.talk) {
        put_format(&draft->text, "Talking with %s has %s", called(draft, other),
                   raised ? "often been a pleasure" : "gone badly before");
    } else if (strchr(why->text, ' ')) {
        put_label(draft, other, why->text);
    } else {
        return;
    }
    fact_end(draft, FACT_TIE, 0.78, other);
}

static void draft_attraction(Draft *draft, const Relation *relation)
{
    PersonId other = relation->other;
    if (relation_attraction(draft->world, draft->self, relation) >= 0.4 &&
        !are_partners(draft->world, draft->self, other))
        fact_say(draft, FACT_TIE, is_toward(draft, other) ? 0.93 : 0.5, other, "I am drawn to %s",
                 called(draft, other));
}

static void draft_favors(Draft *draft, PersonId other)
{
    if (favors_owed(draft->world, draft->self, other) > 0)
        fact_say(draft, FACT_TIE, 0.8, other, "I owe %s a favor", called(draft, other));
    if (favors_owed(draft->world, other, draft->self) > 0)
        fact_say(draft, FACT_TIE, 0.8, other, "%s owes me a favor", called(draft, other));
}

/* A stranger goes unnamed, since the person has not learned the name. */
static void draft_toward(Draft *draft)
{
    const World *world = draft->world;
    PersonId other = draft->toward;
    const Relation *relation = relation_find(world, draft->self, other);
    if (!relation) {
        fact_say(draft, FACT_TIE, 1.2, other, "I do not know this person");
        return;
    }
    double regard = relation_regard(world, draft->self, relation);
    bool torn =
        regard > -0.1 && regard < 0.3 && grudge_of(world, draft->self, other) >= GRUDGE_FELT;
    fact_say(draft, FACT_TIE, 1.2, other, "I %s %s",
             torn ? "have mixed feelings about" : regard_words(regard),
             identity(world, other)->name->text);
    draft_kinship(draft, other);
    draft_sentiments(draft, other);
    draft_grudge(draft, other);
    draft_attraction(draft, relation);
    draft_favors(draft, other);
    if (fabs(regard) >= 0.1)
        draft_reason(draft, other, regard > 0);
}

typedef struct {
    PersonId person;
    double regard;
} Friend;

static int by_regard(const void *first, const void *second)
{
    const Friend *a = first, *b = second;
    return (a->regard < b->regard) - (a->regard > b->regard);
}

static void draft_friends(Draft *draft, Friend *friends, uint32_t count)
{
    stable_sort(friends, count, sizeof *friends, by_regard);
    int told = count < FRIENDS_TOLD ? (int)count : FRIENDS_TOLD;
    for (int i = 0; i < told; i++)
        put_format(&draft->text, "%s%s", i ? list_separator(i, told) : "I am fond of ",
                   called(draft, friends[i].person));
    if (told)
        fact_end(draft, FACT_TIE, 0.5, NOBODY);
}

void draft_ties(Draft *draft)
{
    if (person_lives(draft->world, draft->toward))
        draft_toward(draft);
    VEC(Friend) friends = {0};
    EACH (const Relation, relation, *relations_of(draft->world, draft->self)) {
        PersonId other = relation->other;
        if (other == draft->toward)
            continue;
        double regard = relation_regard(draft->world, draft->self, relation);
        bool told = draft_kinship(draft, other);
        told |= draft_sentiments(draft, other);
        told |= draft_grudge(draft, other);
        if (!told && regard >= STRONG_REGARD)
            vec_push(&friends, (Friend){other, regard});
        else if (!told && regard <= -STRONG_REGARD)
            fact_say(draft, FACT_TIE, 0.3 - regard / 3, other, "I %s %s", regard_words(regard),
                     called(draft, other));
        draft_attraction(draft, relation);
    }
    draft_friends(draft, friends.at, friends.count);
    vec_free(&friends);
}
