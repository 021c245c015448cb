/* A deed is something that one person does for, or to, another, and that others may see. */
#pragma once
#include "core/modules/relations/cause.h"
#include "core/modules/town/place.h"

/* `mind` extends it with feelings and a memory, and `gossip` with a crime. */
typedef struct Deed {
    Def def;
    Sym label, sentiment;
    double regard, fame, infamy, hearsay_regard;
    bool has_hearsay_regard;
} Deed;

extern const Table deed_table;
#define DEED KIND_DEF, .table = &deed_table

typedef struct {
    const Deed *deed;
    PersonId actor, receiver; /* The receiver may be NOBODY. */
    Sym what;                 /* Optional. */
    const Place *place;       /* NULL for where the actor is. */
    const People *seen_by;    /* NULL for whoever can see it at the place. */
    Cause cause;              /* All zeros for cause_now. */
    double repeats;           /* Each halves whatever the doer gains by it. */
} DeedCall;

/* Does nothing if the actor has left. */
void deed_do(World *world, const DeedCall *call);

/* After the regard and standing. `seen_by` is set, and holds neither the actor nor the receiver. */
extern const Hook deed_hook;

/* Those of `seen_by` who can see, each once; or if that is NULL, those at `place` or inside it who
 * can see and are together with the actor. Neither the actor nor the receiver is among them. The
 * caller frees them. */
People onlookers_of(const World *world, const Place *place, const People *seen_by, PersonId actor,
                    PersonId receiver);
