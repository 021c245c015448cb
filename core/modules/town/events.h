/* The town's events. They share one struct, and each lists the members that it uses. */
#pragma once
#include "core/modules/town/town.h"

typedef struct {
    PersonId id, other;
    const Action *action;
    const Place *place, *from;
    Layer layer;
    Fixed time, amount;
    Sym name, text;
    Value value;
    json_t *data;
} TownEvent;

extern const EventType directed_event, released_event, set_out_event, arrive_event, started_event,
    finished_event, stopped_event, failed_event, away_event, back_event, skill_event, fact_event,
    timer_event, did_event;
extern const EventType *const town_events[];
