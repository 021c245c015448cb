/* level = clamp(stored + rise * pace * rate * hours since - relief * quality * share done since)
 *
 * `rate` and `relief` come from the action under way, so the needs that an action touches are
 * stored when it begins and when it ends. The others run on undisturbed. */
#include "core/modules/town/people/internal.h"
#include <math.h>

static const Field need_fields[] = {
    {FIELD("id", Need, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the need."},
    {FIELD("rise", Need, rise, KIND_REAL), .flags = REQUIRED,
     .doc = "How much it rises in an hour."},
    {FIELD("start", Need, start, KIND_REAL), GIVEN(Need, has_start), ZERO_TO_ONE, .flags = SPARSE,
     .doc = "Its opening level; else the setting `needStart`."},
    {FIELD("curve", Need, curve, CURVE), .flags = SPARSE,
     .doc = "From level to urgency; else the setting `needCurve`."},
    {FIELD("urgent", Need, urgent, KIND_REAL), GIVEN(Need, has_urgent), NOT_NEGATIVE,
     .flags = SPARSE,
     .doc = "The level from which it is urgent; else the setting. Above 1, it never lifts a rank."},
    {FIELD("emotion", Need, emotion, KIND_TEXT), .flags = SPARSE,
     .doc = "What it feels like when it is high."},
    PASSED_BACK(Need),
};
static const Type need_type = {TYPE(Need, need_fields)};
const Table need_table = {
    "needs", "need", "What people come to want, from 0 (content) to 1 (desperate).", &need_type};

static double pace_of(const World *world, PersonId id)
{
    return knob(world, id, &town_settings(world)->needs);
}

static inline double idle_slope(const Need *need, double pace)
{
    return need->rise * pace / 60;
}

static inline NeedState *state_of(const Person *person, const Need *need)
{
    return &person->needs.at[need->def.index];
}

__attribute__((noinline)) static void find_slopes(const World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    const Doing *doing = &person->doing;
    double pace = pace_of(world, id);
    EACH (NeedState, state, person->needs)
        state->slope = idle_slope(state->need, pace);
    if (doing->kind != DOING_ACT)
        return;
    EACH (const NeedRate, rate, doing->action->rates)
        state_of(person, rate->need)->slope *= rate->times;
    if (doing->end > doing->start)
        EACH (const Relief, relief, doing->action->relieves)
            state_of(person, relief->need)->slope -= midpoint(relief->amount) *
                                                     quality_of(doing->place) /
                                                     real(doing->end - doing->start);
}

/* The person, with the slopes of their needs up to date. */
static inline Person *with_slopes(const World *world, PersonId id)
{
    Person *person = person_at(world, id);
    int64_t seq = person->doing.kind == DOING_ACT ? person->doing.seq : 0;
    if (!person->cache.has_slopes || person->cache.slopes_seq != seq) {
        find_slopes(world, id);
        person->cache.has_slopes = true;
        person->cache.has_urgency = false;
        person->cache.slopes_seq = seq;
    }
    return person;
}

/* In millionths, as both levels and times are stored. */
static inline double millionths(const World *world, const NeedState *state)
{
    return (double)state->level + state->slope * (double)(world->now - state->at);
}

static inline double unclamped(const World *world, const NeedState *state)
{
    return millionths(world, state) / FX_ONE;
}

static inline Fixed level_now(const World *world, const NeedState *state)
{
    return (Fixed)(lesser(greater(millionths(world, state), 0), FX_ONE) + 0.5);
}

static inline void store(const World *world, Person *person, NeedState *state, Fixed level)
{
    state->level = level;
    state->at = world->now;
    person->cache.has_urgency = false;
}

void needs_rebuild(World *world)
{
    const TownSettings *settings = town_settings(world);
    bool *plain = &town_of(world)->caches.urgency_is_plain;
    *plain = true;
    EACH (Def *const, def, rows_of(world, &need_table)->all) {
        Need *need = (Need *)*def;
        need->used_curve = need->curve ? need->curve : settings->need_curve;
        need->shape = curve_shape(need->used_curve);
        need->urgent_at = need->has_urgent ? need->urgent : settings->urgent;
        *plain &= curve_is_unit(need->used_curve);
    }
}

inline double need_level(const World *world, PersonId person, const Need *need)
{
    return real(level_now(world, state_of(with_slopes(world, person), need)));
}

static double urgency_at(const World *world, PersonId id, const Need *need, double level)
{
    return urgency_of_level(need, level, &(Ctx){.world = world, .person = id});
}

double need_urgency(const World *world, PersonId person, const Need *need)
{
    return urgency_at(world, person, need, need_level(world, person, need));
}

static double sum_urgency(const World *world, PersonId id, const Person *person)
{
    const Ctx ctx = {.world = world, .person = id};
    double sum = 0;
    EACH (const NeedState, state, person->needs)
        sum += urgency_of_level(state->need, real(level_now(world, state)), &ctx);
    return sum;
}

double needs_urgency(const World *world, PersonId id)
{
    Person *person = with_slopes(world, id);
    PersonCache *cache = &person->cache;
    if (!cache->has_urgency || cache->urgency_at != world->now) {
        cache->urgency = sum_urgency(world, id, person);
        cache->urgency_at = world->now;
        cache->has_urgency = town_of(world)->caches.urgency_is_plain;
    }
    return cache->urgency;
}

static void change(World *world, PersonId id, const Need *need, double before, double after)
{
    Person *person = person_at(world, id);
    store(world, person, state_of(person, need), fixed(clamp01(after)));
    if (after > before || person->think_seq)
        plan_check(world, id);
}

void need_set(World *world, PersonId person, const Need *need, double level)
{
    change(world, person, need, need_level(world, person, need), level);
}

void need_relieve(World *world, PersonId person, const Need *need, double amount)
{
    double level = need_level(world, person, need);
    change(world, person, need, level, level - amount);
}

void needs_complete(World *world, PersonId id)
{
    Person *person = person_at(world, id);
    const Rows *needs = rows_of(world, &need_table);
    for (uint32_t i = 0; person->needs.count < needs->all.count; i++) {
        const Need *need = def_at(needs, i);
        if (!find_by_def(&person->needs, need))
            store(world, person, put_by_def(&person->needs, need),
                  fixed(need->has_start ? need->start : town_settings(world)->need_start));
    }
}

void needs_store(World *world, PersonId id)
{
    Person *person = with_slopes(world, id);
    EACH (NeedState, state, person->needs)
        store(world, person, state, level_now(world, state));
}

void needs_forecast(const World *world, PersonId id)
{
    Town *town = town_of(world);
    const Person *person = with_slopes(world, id);
    double pace = pace_of(world, id);
    vec_reserve(&town->scratch.forecasts, person->needs.count);
    town->scratch.forecasts.count = 0;
    EACH (const NeedState, state, person->needs)
        town->scratch.forecasts.at[town->scratch.forecasts.count++] = (NeedForecast){
            .level = clamp01(unclamped(world, state)),
            .slope = idle_slope(state->need, pace),
        };
}

void needs_begin(World *world, PersonId id, const Action *action)
{
    Person *person = with_slopes(world, id);
    EACH (const NeedRate, rate, action->rates) {
        NeedState *state = state_of(person, rate->need);
        store(world, person, state, level_now(world, state));
    }
    EACH (const Relief, relief, action->relieves) {
        NeedState *state = state_of(person, relief->need);
        store(world, person, state, level_now(world, state));
        state->opening = (Small)state->level;
    }
}

static double draw_relief(const World *world, PersonId id, Range amount)
{
    if (amount.lo == amount.hi)
        return amount.lo;
    Stream stream = person_stream(world, id);
    return draw_range(&stream, amount);
}

double needs_end(World *world, PersonId id, bool finished)
{
    Person *person = with_slopes(world, id);
    const Doing *doing = &person->doing;
    double quality = quality_of(doing->place);
    double share = share_done(doing, world->now), got = 0, expected = 0;
    EACH (const Relief, relief, doing->action->relieves) {
        NeedState *state = state_of(person, relief->need);
        double promised = midpoint(relief->amount) * quality, so_far = promised * share;
        double given = finished ? draw_relief(world, id, relief->amount) * quality : so_far;
        store(world, person, state, fixed(clamp01(unclamped(world, state) - (given - so_far))));

        double urgency = urgency_at(world, id, relief->need, real(state->opening));
        got += urgency * given;
        expected += urgency * promised;
        state->opening = 0;
    }
    EACH (const NeedRate, rate, doing->action->rates) {
        NeedState *state = state_of(person, rate->need);
        store(world, person, state, level_now(world, state));
    }
    return expected != 0 ? greater(0, got / expected) : -1;
}

Fixed needs_next_urge(const World *world, PersonId id, Fixed limit)
{
    const Person *person = with_slopes(world, id);
    double desperate = town_settings(world)->desperate;
    double soonest = real(limit - world->now);
    bool found = false;
    EACH (const NeedState, state, person->needs) {
        double slope = state->slope;
        if (slope <= 0)
            continue;
        double level = unclamped(world, state);
        double passed = level + LEVEL_TOLERANCE, urgent = state->need->urgent_at;
        double next =
            lesser(1, lesser(urgent > passed ? urgent : 1, desperate > passed ? desperate : 1));
        if (next > passed && next - level < slope * soonest) {
            soonest = (next - level) / slope;
            found = true;
        }
    }
    /* Rounds up to a millionth. The 1e-4 keeps rounding error from raising an exact time. */
    return found ? world->now + (Fixed)greater(1, ceil(soonest * 1e6 - 1e-4)) : NEVER;
}
