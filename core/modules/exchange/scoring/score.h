/* A turn's score, from its listener's point of view. */
#pragma once
#include "core/modules/exchange/scoring/move.h"

typedef struct {
    const Kind *kind;
    PersonId speaker, listener;
    TurnStep step;
    Theme theme;
    const Manner *manner; /* The speaker's. */
    const Place *place;
    const Move *move; /* NULL for an ordinary turn. */
} Remark;

/* What rules can read of a Remark as `data`: kind, step, topic and subject. */
typedef struct {
    Datum of[4];
} RemarkData;

/* With the speaker as the person. It points into `data`. */
Ctx remark_ctx(const World *world, const Remark *said, RemarkData *data, Stream *stream);

static inline Ctx from_other_side(Ctx ctx)
{
    PersonId person = ctx.person;
    ctx.person = ctx.target;
    ctx.target = person;
    return ctx;
}

/* The mood of a room, as an exchange that began there now would find it. */
Fixed room_felt(const World *world, const Place *place);
/* Without luck. `room` is the room's mood. */
void score_parts(const World *world, const Remark *said, double room, Stream *stream,
                 ScoreParts *parts);
Fixed score_total(const ScoreParts *parts);
/* The sum over the needs that a kind relieves of relief times its urgency to this person. */
double relief_wanted(const World *world, const Kind *kind, PersonId person);

/* A ScoreParts, as [name, value] pairs. */
extern const Codec score_parts_codec;
#define SCORE_PARTS KIND_CUSTOM, .codec = &score_parts_codec
