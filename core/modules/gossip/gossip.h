/* Gossip: how beliefs pass between people, and what follows when they are of a crime.
 *
 * At a meeting each may tell the other their juiciest belief, which arrives weaker, as far as the
 * teller is trusted, and one hop further from its source. A spiteful liar pins a deed on someone
 * else. Whoever witnesses a crime may report it, unless bribed or scared first; a report raises
 * the actor's heat and infamy. docs/modules/gossip.md has the formulas.
 *
 * Only those who are able tell, hear, witness or report, and a player does so only by an input.
 * Functions here take anyone, and do nothing for NOBODY or for someone who has left. */
#pragma once
#include "core/modules/mind/mind.h"
#include "core/modules/relations/relations.h"

/* Telling */

/* The knob `gossip`, for a living teller. */
double gossip_knob(const World *world, PersonId teller);
/* What `teller` would most like to tell `listener`, or NULL. It draws and changes nothing. */
const Belief *gossip_pick(const World *world, PersonId teller, PersonId listener);
/* Recent news of others that both already believe, drawn by lot; or NULL. It is no tiff or secret,
 * and is not hushed. It changes nothing. */
const Belief *gossip_in_common(const World *world, PersonId teller, PersonId listener);
/* Tells one of the teller's beliefs, with lies, trust, secrets and reports. Nothing happens if it
 * is barred for this listener. True if the listener now believes what they were told. */
bool gossip_tell(World *world, PersonId teller, PersonId listener, Sym key);
/* Each may tell the other something. The town's meetings come here by themselves. */
void gossip_meet(World *world, PersonId a, PersonId b);

/* False stands for "they did not do it". */
static inline bool is_denial(Value value)
{
    return value.kind == VALUE_BOOL && value.number == 0;
}

static inline bool belief_denies(const World *world, const Belief *belief)
{
    return is_denial(belief_value(world, belief));
}

/* What is said in a conversation. These take only people who live. */

typedef struct {
    Sym key;
    Value value;
    PersonId blame; /* For a lie: whom the key's deed is told of instead. */
    bool confessed; /* The listener takes it as firmly as if they had seen it. */
} Statement;

/* Tells it as gossip is told, whether or not the teller believes it. */
void gossip_say(World *world, PersonId teller, PersonId listener, const Statement *statement);
/* The best that someone is willing to say of a deed or, with none, of a person. It may be NULL. */
const Belief *gossip_answer(const World *world, PersonId teller, PersonId listener, Sym deed,
                            PersonId about);
/* Whom the teller would pin this deed on. NOBODY if they are no liar, or have nobody in mind. */
PersonId gossip_scapegoat(World *world, PersonId teller, PersonId listener, Sym key, Value value);
double gossip_honesty(const World *world, PersonId person);
/* Whether someone knows that they did it. If so, `what` gets its value, unless that is NULL. */
bool gossip_did(const World *world, PersonId person, Sym kind, Value *what);
void gossip_note_deed(World *world, PersonId actor, Sym kind, Sym what);
/* Whose secret the belief with this key is, if `person` is in on it; else NOBODY. */
PersonId secret_known_to(const World *world, PersonId person, Sym key);

typedef struct {
    /* Set by exchange. Whether a deed of this kind, if it is no crime, is only a quarrel. */
    bool (*is_tiff)(const World *world, Sym kind);
    /* Runs when someone has seen a crime, or has believed what they were told. */
    void (*learned)(World *world, PersonId person, Sym key);
} GossipCallbacks;

static inline GossipCallbacks *gossip_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_GOSSIP);
}

/* Crimes */

typedef struct Crime {
    Def def;
    Sym label;
    double severity, heat, report, hearsay_regard;
    bool has_heat, has_report, has_hearsay_regard;
    const Group *report_to;
    const Feeling *feeling;
} Crime;

extern const Table crime_table;
#define CRIME KIND_DEF, .table = &crime_table

/* NULL if that kind is no crime. */
static inline const Crime *crime_named(const World *world, Sym kind)
{
    return def_find(world, &crime_table, kind);
}

typedef struct {
    Sym kind; /* Need not be a crime. */
    PersonId actor;
    Sym what;              /* What witnesses believe of it, such as a victim's id. NULL for true. */
    const Place *place;    /* NULL for where the actor is. */
    const People *seen_by; /* NULL for whoever can see it at the place. */
    double strength;       /* How plain it was to see, from 0 to 1. */
    double disguise;
    double severity; /* Above 0, it stands in for the crime's. */
} Sighting;

/* Each witness but the actor may recognize them, believes and remembers it, and may report it. */
void gossip_witness(World *world, const Sighting *sighting);

double heat_of(const World *world, PersonId actor);

/* Favors */

int32_t favors_owed(const World *world, PersonId debtor, PersonId creditor);
/* A negative count pays some back. */
void favor_owe(World *world, PersonId debtor, PersonId creditor, int32_t count);

/* `gossip:told` {from, to, key, v, lie, hops, str, accepted}; `gossip:witnessed` {id, actor, kind,
 * recognized}; `gossip:report` {t, witness, actor, kind, what?, to?, heat}; `gossip:silenced`
 * {witness, actor, how, ok}; `gossip:exposed` {about, key}. */
extern const EventType told_event, witnessed_event, report_event, silenced_event, exposed_event;
