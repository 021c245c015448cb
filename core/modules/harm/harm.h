/* Harm: blows, the wounds that they leave, and fights that come out by numbers.
 *
 * A harm has a severity, and gives the first declared wound that matches it. A wound runs a course
 * of phases and then heals; a person's hurt is the sum of their wounds, each as much as its phase
 * hurts. Enough hurt puts them down for a while and, only where `lethality` is above 0, may kill.
 * The victim and the onlookers remember who did it. docs/modules/harm.md has the formulas.
 *
 * Nothing here removes anyone on the spot: a death, and `went_down`, come from the queue at the
 * same game time. */
#pragma once
#include "core/kernel/kernel.h"

/* Both accept NOBODY, and people who have left. */
double hurt_of(const World *world, PersonId person);
bool person_is_down(const World *world, PersonId person);

extern const Table wound_table;
/* Of a row of that table; NULL if it has none. */
Sym wound_label(const Def *wound);

/* Fights */

/* Whether exchanges of this kind go blow by blow. */
bool fought_by_numbers(const World *world, Sym kind);
/* The most turns that such a fight takes. */
int32_t fight_blow_limit(const World *world);

typedef enum { FIGHT_GOES_ON, FIGHT_DOWN, FIGHT_YIELDED, FIGHT_LEFT } FightEnd;

/* A turn's `harm`. `end` is what became of the one hit; stepping in is for the caller to try. */
typedef struct {
    Sym kind, what;
    PersonId by, to;
    int64_t id; /* Written as "h:<n>". */
    Fixed severity, hurt;
    FightEnd end;
} Blow;
extern const Type blow_type;

/* One of two living people lands a blow on the other. The caller holds them in the fight, and has
 * it witnessed. */
Blow fight_blow(World *world, PersonId starter, PersonId other, Stream *stream);

/* Set by exchange. */
typedef struct {
    /* The victim of a harm resents its doer. Both live. `by` is before the holder's `grudges` knob.
     */
    void (*resent)(World *world, PersonId holder, PersonId against, double by, Sym why);
    /* Someone has gone down, and must leave any exchange. */
    void (*went_down)(World *world, PersonId person);
} HarmCallbacks;

static inline HarmCallbacks *harm_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_HARM);
}

/* `harm:hurt` {to, by?, kind?, severity, via, intent, what?, place?, id, t, wound, course, hurt,
 * cause}; `harm:down` {id, harm, hurt}; `harm:up` {id, why, by}; `harm:killed` {id, by, harm}. */
extern const EventType hurt_event, down_event, up_event, killed_event;
