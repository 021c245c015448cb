/* Who a person is, where they are and how they feel. */
#include "core/modules/brief/draft.h"
#include "core/modules/harm/harm.h"
#include "core/modules/life/life.h"
#include "core/modules/town/town.h"
#include <math.h>
#include <string.h>

enum { TRAITS_TOLD = 3 };

/* How far from the middle a trait must be to be worth a word. */
#define MARKED 0.195

static const char *age_words(double years)
{
    static const char *const decades[] = {"in my twenties", "in my thirties", "in my forties",
                                          "in my fifties",  "in my sixties",  "in my seventies"};
    return years < 2    ? "still a baby"
           : years < 13 ? "still a child"
           : years < 20 ? "in my teens"
           : years < 80 ? decades[(int)years / 10 - 2]
                        : "very old";
}

static void draft_name(Draft *draft, const Person *person)
{
    Writer *out = &draft->text;
    const Identity *who = identity(draft->world, draft->self);
    put_format(out, "I am %s", who->name->text);
    if (person->job.id) {
        put_words(out, ", ");
        put_indefinite(out, id_words(person->job.id->text).text);
    }
    if (person->has_born)
        put_format(out, "%s %s", person->job.id ? "" : ", and I am",
                   age_words(life_age(draft->world, draft->self)));
    fact_end(draft, FACT_SELF, 2, NOBODY);
}

/* The traits that the modules read, each as it follows "I am". */
static const struct {
    const char *name, *high, *low;
} trait_words[] = {
    {"temper", "hot-tempered", "even-tempered"},
    {"warmth", "warm", "cold"},
    {"humor", "quick with a joke", "serious"},
    {"wit", "quick-witted", "slow-witted"},
    {"patience", "patient", "impatient"},
    {"courage", "brave", "timid"},
    {"forgiveness", "forgiving", "slow to forgive"},
    {"talkative", "talkative", "quiet"},
    {"honesty", "honest", "ready to lie"},
    {"greed", "greedy", "open-handed"},
    {"ambition", "ambitious", "content with my lot"},
};

static double markedness(const Amount *trait)
{
    return fabs(real(trait->amount) - 0.5);
}

/* A trait that is not in the table could be any part of speech, so it is quoted. */
static void put_trait(const Amount *trait, Writer *out)
{
    bool high = real(trait->amount) > 0.5;
    for (size_t i = 0; i < COUNT_OF(trait_words); i++) {
        if (strcmp(trait->name->text, trait_words[i].name) == 0) {
            put_words(out, high ? trait_words[i].high : trait_words[i].low);
            return;
        }
    }
    put_format(out, "%s in \"%s\"", high ? "high" : "low", id_words(trait->name->text).text);
}

static void draft_nature(Draft *draft, const Person *person)
{
    const Amount *told[TRAITS_TOLD + 1];
    int count = 0;
    EACH (const Amount, trait, person->traits) {
        if (markedness(trait) < MARKED)
            continue;
        int at = count;
        for (; at > 0 && markedness(told[at - 1]) < markedness(trait); at--)
            told[at] = told[at - 1];
        told[at] = trait;
        count += count < TRAITS_TOLD;
    }
    for (int i = 0; i < count; i++) {
        put_words(&draft->text, i ? list_separator(i, count) : "I am ");
        put_trait(told[i], &draft->text);
    }
    if (count)
        fact_end(draft, FACT_SELF, 1.5, NOBODY);
    EACH (const Amount, value, person->values)
        if (fabs(real(value->amount)) >= 0.4)
            fact_say(draft, FACT_SELF, 0.4, NOBODY, "I care %s about %s",
                     value->amount > 0 ? "deeply" : "little", id_words(value->name->text).text);
}

/* "fishing" and "keeping a stall" stand alone, but "a mug of ale" needs a "for". */
static bool is_activity(const char *label)
{
    size_t size = strcspn(label, " ");
    return size > 4 && strncmp(label + size - 3, "ing", 3) == 0;
}

static void draft_whereabouts(Draft *draft, const Person *person)
{
    Writer *out = &draft->text;
    bool walking = person_is_walking(draft->world, draft->self);
    const Place *place = walking ? person->doing.to : person->place;
    const Action *action = person_action(draft->world, draft->self);
    if (!place)
        return;
    if (place == person->home) {
        put_words(out, walking ? "I am on my way home" : "I am at home");
    } else {
        put_words(out, walking ? "I am on my way to " : "I am at ");
        place_words(place, out);
    }
    if (action && action->label && !strstr(action->label->text, "home"))
        put_format(out, is_activity(action->label->text) ? ", %s" : " for %s", action->label->text);
    fact_end(draft, FACT_SELF, 0.6, NOBODY);
}

static void draft_feeling(Draft *draft, const HeldFeeling *held)
{
    const Feeling *feeling = held->feeling;
    Writer *out = &draft->text;
    PersonId about = held->about == draft->self ? NOBODY : held->about;
    bool grief = strcmp(feeling->def.id->text, "grief") == 0;
    Sym words = feeling->label ? feeling->label : feeling->emotion;
    bool situation = words && opens_with_one_of(words->text, " in "); /* "in good company" */
    if (grief)
        put_words(out, "I am grieving");
    else
        put_format(out, "I %s %s", situation ? "have been" : "feel",
                   words ? words->text : id_words(feeling->def.id->text).text);
    if (about)
        put_format(out, "%s %s",
                   grief                 ? " for"
                   : feeling->weight > 0 ? ", thanks to"
                                         : " because of",
                   called(draft, about));
    fact_end(draft, FACT_FEELING, lesser(0.45 + 2 * fabs(feeling->weight), 0.9), about);
}

/* Each feeling is told once: by its copy about the other person, or else by its newest. */
static void draft_feelings(Draft *draft)
{
    const HeldFeeling *best = NULL;
    EACH (const HeldFeeling, held, *feelings_held(draft->world, draft->self)) {
        if (held->until <= draft->world->now)
            continue;
        if (best && best->feeling != held->feeling)
            draft_feeling(draft, best);
        if (!best || best->feeling != held->feeling || !is_toward(draft, best->about))
            best = held;
    }
    if (best)
        draft_feeling(draft, best);
}

static void draft_condition(Draft *draft, const Person *person)
{
    const World *world = draft->world;
    double mood = mood_of(world, draft->self), hurt = hurt_of(world, draft->self);
    if (mood >= 0.7 || mood <= 0.35)
        fact_say(draft, FACT_FEELING, 0.8, NOBODY, "I am %s",
                 mood >= 0.7  ? "in good spirits"
                 : mood > 0.2 ? "in low spirits"
                              : "miserable");
    if (hurt >= 0.05)
        fact_say(draft, FACT_FEELING, lesser(0.5 + hurt, 0.92), NOBODY, "I am %s",
                 hurt >= 0.4 ? "badly injured" : "nursing an injury");
    if (stress_of(world, draft->self) >= 0.5)
        fact_say(draft, FACT_FEELING, 0.55, NOBODY, "I have been under strain");
    EACH (const NeedState, state, person->needs) {
        double level = need_level(world, draft->self, state->need);
        if (level >= 0.7 && state->need->emotion)
            fact_say(draft, FACT_FEELING, 0.75 * level, NOBODY, "I am %s%s",
                     level >= 0.9 ? "very " : "", state->need->emotion->text);
    }
}

void draft_self(Draft *draft)
{
    const Person *person = person_at(draft->world, draft->self);
    draft_name(draft, person);
    draft_nature(draft, person);
    draft_whereabouts(draft, person);
    draft_condition(draft, person);
    draft_feelings(draft);
}
