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

/* The change per minute during this doing. */
static inline double slope_of(const Doing *doing, const Need *need, double pace)
{
    double slope = need->rise * pace / 60;
    if (doing->kind != DOING_ACT)
        return slope;
    EACH (const NeedRate, rate, doing->action->rates)
        if (rate->need == need)
            slope *= rate->times;
    EACH (const Relief, relief, doing->action->relieves)
        if (relief->need == need && doing->end > doing->start)
            slope -= midpoint(relief->amount) * quality_of(doing->place) /
                     real(doing->end - doing->start);
    return slope;
}

static inline double unclamped(const World *world, const Doing *doing, const NeedState *state,
                               double pace)
{
    return real(state->level) +
           slope_of(doing, state->need, pace) * minutes_since(world, state->at);
}

static inline void store(const World *world, NeedState *state, double level)
{
    state->level = fixed(clamp01(level));
    state->at = world->now;
}

static inline NeedState *state_of(const Person *person, const Need *need)
{
    return &person->needs.at[need->def.index];
}

double need_level(const World *world, PersonId person, const Need *need)
{
    const Person *self = person_at(world, person);
    double level = unclamped(world, &self->doing, state_of(self, need), pace_of(world, person));
    return real(fixed(clamp01(level)));
}

static double urgency_at(const World *world, PersonId id, const Need *need, double level)
{
    return curve_at(need_curve(world, need), level, &(Ctx){.world = world, .person = id});
}

double need_urgency(const World *world, PersonId person, const Need *need)
{
    return urgency_at(world, person, need, need_level(world, person, need));
}

double needs_urgency(const World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    const Ctx ctx = {.world = world, .person = id};
    double pace = pace_of(world, id), sum = 0;
    EACH (const NeedState, state, person->needs) {
        double level = real(fixed(clamp01(unclamped(world, &person->doing, state, pace))));
        sum += curve_at(need_curve(world, state->need), level, &ctx);
    }
    return sum;
}

double need_urgent_at(const World *world, const Need *need)
{
    return need->has_urgent ? need->urgent : town_settings(world)->urgent;
}

static void change(World *world, PersonId id, const Need *need, double before, double after)
{
    Person *person = person_at(world, id);
    store(world, state_of(person, need), after);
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
            store(world, put_by_def(&person->needs, need),
                  need->has_start ? need->start : town_settings(world)->need_start);
    }
}

void needs_store(World *world, PersonId id)
{
    Person *person = person_at(world, id);
    double pace = pace_of(world, id);
    EACH (NeedState, state, person->needs)
        store(world, state, unclamped(world, &person->doing, state, pace));
}

void needs_forecast(const World *world, PersonId id)
{
    Town *town = town_of(world);
    const Person *person = person_at(world, id);
    double pace = pace_of(world, id);
    vec_reserve(&town->scratch.forecasts, person->needs.count);
    town->scratch.forecasts.count = 0;
    EACH (const NeedState, state, person->needs)
        town->scratch.forecasts.at[town->scratch.forecasts.count++] = (NeedForecast){
            .level = clamp01(unclamped(world, &person->doing, state, pace)),
            .slope = state->need->rise * pace / 60,
            .urgent = need_urgent_at(world, state->need),
            .curve = need_curve(world, state->need),
        };
}

void needs_begin(World *world, PersonId id, const Action *action)
{
    Person *person = person_at(world, id);
    double pace = pace_of(world, id);
    EACH (const NeedRate, rate, action->rates) {
        NeedState *state = state_of(person, rate->need);
        store(world, state, unclamped(world, &person->doing, state, pace));
    }
    EACH (const Relief, relief, action->relieves) {
        NeedState *state = state_of(person, relief->need);
        store(world, state, unclamped(world, &person->doing, state, pace));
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
    Person *person = person_at(world, id);
    const Doing *doing = &person->doing;
    double pace = pace_of(world, id), quality = quality_of(doing->place);
    double share = share_done(doing, world->now), got = 0, expected = 0;
    EACH (const Relief, relief, doing->action->relieves) {
        NeedState *state = state_of(person, relief->need);
        double promised = midpoint(relief->amount) * quality, so_far = promised * share;
        double given = finished ? draw_relief(world, id, relief->amount) * quality : so_far;
        store(world, state, unclamped(world, doing, state, pace) - (given - so_far));

        double urgency = urgency_at(world, id, relief->need, real(state->opening));
        got += urgency * given;
        expected += urgency * promised;
        state->opening = 0;
    }
    EACH (const NeedRate, rate, doing->action->rates) {
        NeedState *state = state_of(person, rate->need);
        store(world, state, unclamped(world, doing, state, pace));
    }
    return expected != 0 ? greater(0, got / expected) : -1;
}

Fixed needs_next_urge(const World *world, PersonId id, Fixed limit)
{
    const Person *person = person_at(world, id);
    double pace = pace_of(world, id), desperate = town_settings(world)->desperate;
    double soonest = real(limit - world->now);
    bool found = false;
    EACH (const NeedState, state, person->needs) {
        double slope = slope_of(&person->doing, state->need, pace);
        if (slope <= 0)
            continue;
        double level = real(state->level) + slope * minutes_since(world, state->at);
        double passed = level + LEVEL_TOLERANCE, urgent = need_urgent_at(world, state->need);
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
