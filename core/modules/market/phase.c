/* The four phases of the day. */
#include "core/modules/market/internal.h"

typedef enum { PHASE_DAWN, PHASE_DAY, PHASE_DUSK, PHASE_NIGHT } DayPhase;

static const char *const phase_words[] = {"dawn", "day", "dusk", "night", NULL};
static const char *const phase_messages[] = {"Dawn breaks.", "The day's work begins.",
                                             "Dusk draws in.", "Night falls.", NULL};
static const Fixed phase_starts[] = {5 * HOUR, 8 * HOUR, 17 * HOUR, 20 * HOUR};

static DayPhase phase_of(Fixed t)
{
    DayPhase phase = PHASE_NIGHT;
    for (size_t i = 0; i < COUNT_OF(phase_starts); i++)
        if (time_of_day(t) >= phase_starts[i])
            phase = (DayPhase)i;
    return phase;
}

const char *phase_at(Fixed t)
{
    return phase_words[phase_of(t)];
}

typedef struct {
    DayPhase phase;
    int64_t day, hour;
} PhaseEvent;

static const Field phase_fields[] = {
    {FIELD("phase", PhaseEvent, phase, KIND_ENUM), .words = phase_words,
     .doc = "The one that begins."},
    {FIELD("day", PhaseEvent, day, KIND_LONG), .doc = "The day, from 0."},
    {FIELD("hour", PhaseEvent, hour, KIND_LONG), .doc = "5, 8, 17 or 20."},
    {FIELD("message", PhaseEvent, phase, KIND_ENUM), .words = phase_messages,
     .doc = "The same in words."},
};
static const Type phase_type = {TYPE(PhaseEvent, phase_fields)};

const EventType market_phase_event = {"market:phase", "Dawn, day, dusk or night has begun.",
                                      &phase_type,    SEEN_BY_ALL,
                                      .weight = 0.1,  .tell = "{message}"};

void announce_phase(World *world)
{
    DayPhase phase = phase_of(world->now);
    if (market_of(world)->tick_seq && time_of_day(world->now) == phase_starts[phase])
        emit(world, &market_phase_event,
             &(PhaseEvent){phase, day_of(world->now), phase_starts[phase] / HOUR});
}
