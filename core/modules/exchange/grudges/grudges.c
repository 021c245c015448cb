/* One person's grudge against another. It is stored as a strength and a time, and fades as it is
 * read. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/state/pairs.h"

inline Grudge *grudge_find(const World *world, PersonId holder, PersonId other)
{
    return find_by_person(&talker(world, holder)->grudges, other);
}

static bool are_two(const World *world, PersonId a, PersonId b)
{
    return a != b && !is_leaving(world, a) && !is_leaving(world, b);
}

inline double forgiving(const World *world, PersonId holder)
{
    const ExchangeSettings *settings = exchange_settings(world);
    double pace = settings->forgive_base +
                  settings->forgive_trait * nature_of(world, holder, ROLE_FORGIVENESS);
    return knob(world, holder, &settings->forgiveness) * greater(pace, 0);
}

double grudge_strength(const World *world, PersonId holder, const Grudge *grudge)
{
    double days = grudge->lasting ? 0 : minutes_since(world, grudge->since) / 1440;
    double faded = exchange_settings(world)->fade * days * forgiving(world, holder);
    return real(fixed(clamp01(real(grudge->strength) - faded)));
}

double grudge_of(const World *world, PersonId holder, PersonId other)
{
    const Grudge *grudge = grudge_find(world, holder, other);
    return grudge ? grudge_strength(world, holder, grudge) : 0;
}

Sym grudge_about(const World *world, PersonId holder, PersonId other)
{
    return grudge_of(world, holder, other) > 0 ? grudge_find(world, holder, other)->about : NULL;
}

double animosity(const World *world, PersonId holder, PersonId other)
{
    return greater(grudge_of(world, holder, other), feud_between(world, holder, other));
}

void grudge_forget(World *world, PersonId holder, PersonId other)
{
    Grudges *grudges = &talker(world, holder)->grudges;
    const Grudge *grudge = grudge_find(world, holder, other);
    if (!grudge)
        return;
    vec_remove(grudges, grudge - grudges->at);
    named_by_drop(world, holder, other);
    exchange_state(world)->changes++;
}

static void forget_weakest(World *world, PersonId holder)
{
    PersonId weakest = NOBODY;
    double least = 2;
    EACH (const Grudge, grudge, talker(world, holder)->grudges) {
        double strength = grudge_strength(world, holder, grudge);
        if (strength < least ||
            (strength == least && wins_lot(world, holder, identity(world, grudge->against)->luck,
                                           identity(world, weakest)->luck))) {
            weakest = grudge->against;
            least = strength;
        }
    }
    grudge_forget(world, holder, weakest);
}

/* With no `why`, the grudge keeps its old reason. */
static Grudge *grudge_store(World *world, PersonId holder, PersonId other, double strength, Sym why)
{
    Grudges *grudges = &talker(world, holder)->grudges;
    if (!grudge_find(world, holder, other)) {
        if (grudges->count >= GRUDGE_LIMIT)
            forget_weakest(world, holder);
        named_by_add(world, holder, other);
    }
    Grudge *grudge = put_by_person(grudges, other);
    grudge->strength = small(strength);
    grudge->since = world->now;
    grudge->why = why ? why : grudge->why;
    exchange_state(world)->changes++;
    exchange_state(world)->underway.made = true;
    return grudge;
}

/* A grudge keeps its subject, unless the new offence at least doubles it. */
static void deepen(World *world, PersonId holder, PersonId other, double strength, Offence offence)
{
    Fixed was = fixed(grudge_of(world, holder, other));
    acquaint(world, holder, other);
    Grudge *grudge = grudge_store(world, holder, other, strength, offence.why);
    offence = offence_worded(world, other, offence);
    if (!was || !grudge->about || (offence.about && fixed(strength) >= 2 * was)) {
        grudge->about = offence.about;
        grudge->matter = offence.matter;
    }
    grudge->because = world->because.seq;
    Sym why = grudge->why;
    grudge->event = emit(
        world, &grudge_event,
        &(GrudgeChange){holder, other, fixed(strength), why, cause_now(world), was, grudge->about});
    Because before = because_enter(world, (Because){grudge->event, grudge->matter});

    double shared = lesser(strength, grudge_of(world, other, holder));
    Sym a = identity(world, holder)->key, b = identity(world, other)->key;
    if (shared >= exchange_settings(world)->feud_at)
        feud_feed(world, a, b, shared, why);
    because_enter(world, before);
}

static void ease(World *world, PersonId holder, PersonId other, double strength, Sym why)
{
    Fixed was = fixed(grudge_of(world, holder, other));
    Sym about = grudge_about(world, holder, other);
    if (strength > 0)
        grudge_store(world, holder, other, strength, NULL);
    else
        grudge_forget(world, holder, other);
    emit(world, &eased_event,
         &(GrudgeChange){holder, other, fixed(strength), why, cause_now(world), was, about});
}

void grudge_change(World *world, PersonId holder, PersonId other, double by, Offence offence)
{
    if (!are_two(world, holder, other))
        return;
    double old = grudge_of(world, holder, other), strength = real(fixed(clamp01(old + by)));
    if (fixed(by) > 0)
        deepen(world, holder, other, strength, offence);
    else if (strength < old)
        ease(world, holder, other, strength, offence.why);
}

static void make_up(World *world, PersonId holder, PersonId other, Sym why)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Fixed was = fixed(grudge_of(world, holder, other));
    Sym about = grudge_about(world, holder, other);
    grudge_forget(world, holder, other);
    pair_mark(pair_make(world, holder, other), MARK_MADE_UP, world->now);
    emit(world, &mended_event,
         &(GrudgeChange){holder, other, 0, why, cause_now(world), was, about});
    if (settings->reconcile_label && settings->reconcile_sentiment != 0)
        sentiment_give(world, holder, other, settings->reconcile_label,
                       settings->reconcile_sentiment, 0, (Cause){0});
    mind_feel(world, holder, settings->reconcile_feeling, why, other);
    if (settings->reconcile_memory >= 1)
        mind_remember(world, holder,
                      &(Experience){exchange_words(world)->made_up, settings->reconcile_memory,
                                    other, person_place(world, holder)});
}

void grudge_mend(World *world, PersonId holder, PersonId other, double by, Sym why)
{
    double old = are_two(world, holder, other) ? grudge_of(world, holder, other) : 0;
    if (old <= 0 || fixed(by) <= 0)
        return;
    if (fixed(old - by) > 0)
        ease(world, holder, other, old - by, why);
    else
        make_up(world, holder, other, why);
}

void reconcile(World *world, PersonId a, PersonId b, Sym why)
{
    if (!are_two(world, a, b))
        return;
    grudge_mend(world, a, b, 1, why);
    grudge_mend(world, b, a, 1, why);
    feud_set(world, identity(world, a)->key, identity(world, b)->key, 0, why);
}

void grudges_age(World *world, PersonId holder)
{
    Grudges *grudges = &talker(world, holder)->grudges;
    vec_slim(grudges);
    for (uint32_t i = grudges->count; i-- > 0;) {
        double strength = grudge_strength(world, holder, &grudges->at[i]);
        if (strength <= 0 || strength < exchange_settings(world)->grudge_floor)
            grudge_forget(world, holder, grudges->at[i].against);
    }
}
