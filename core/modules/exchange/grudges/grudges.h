/* Grudges, feuds and making up. Those that change anything do nothing for someone who has left,
 * or for a person with themselves. */
#pragma once
#include "core/modules/exchange/state/state.h"
#include "core/modules/speech/subject.h"

/* What is left of one of `holder`'s grudges by now. */
double grudge_strength(const World *world, PersonId holder, const Grudge *grudge);
/* F: their forgiveness knob, times forgiveBase + forgiveTrait * their nature. */
double forgiving(const World *world, PersonId holder);

/* Of a living holder. NULL if there is none; one that has faded to nothing may still be found. */
Grudge *grudge_find(const World *world, PersonId holder, PersonId other);

/* What a grudge is over, as in Grudge. With no `about`, it is what the present cause is about, or
 * else `why` in words. With no `matter`, that is the same as `about`. */
typedef struct {
    Sym why, about, matter;
} Offence;

/* Adds to a grudge, within 0..1. Reaching 0 this way does not count as making up. */
void grudge_change(World *world, PersonId holder, PersonId other, double by, Offence offence);
/* Weakens a grudge. If it reaches 0, the two make up. */
void grudge_mend(World *world, PersonId holder, PersonId other, double by, Sym why);
/* Ends both grudges, and a feud between the two. */
void reconcile(World *world, PersonId a, PersonId b, Sym why);
/* Removes a grudge without an event. */
void grudge_forget(World *world, PersonId holder, PersonId other);
/* Removes a person's grudges that have faded. */
void grudges_age(World *world, PersonId holder);

/* subjects.c */

/* Adds the subject of `holder`'s grudge as `talk` would say it: "what you said about my work".
 * False, with nothing added, if there is no such grudge or it has no subject. */
bool grudge_words(const Talk *talk, PersonId holder, PersonId other, Writer *out);
/* What a remark that was taken badly touched on, as a noun phrase. */
Sym matter_of_remark(World *world, const Exchange *exchange, PersonId listener);
/* What one member of an exchange holds against another. */
Offence offence_in(World *world, const Exchange *exchange, PersonId holder, PersonId other);
/* The offence with its subject filled in, where there is any to be had. */
Offence offence_worded(World *world, PersonId other, Offence offence);

/* opening.c: the module's part of a person's definition. */
extern const Type talker_def_type;
void opening_grudges_vet(Reader *reader, const Newcomer *newcomers, size_t count);
void opening_grudges_settle(World *world, const Newcomer *newcomer);

/* Feuds */

/* One of a side's feuds. */
typedef struct {
    Sym opponent, key;
} FeudLink;
typedef VEC(FeudLink) FeudLinks;

/* In no order; NULL if the side is in none. */
static inline const FeudLinks *feud_links(const World *world, Sym side)
{
    return index_find(&exchange_state(world)->feuds_by_side, side);
}

double feud_strength(const World *world, const Feud *feud);
/* Between these two sides themselves; 0 if there is none. */
double feud_of(const World *world, Sym a, Sym b);
/* A strength of 0 ends the feud. */
void feud_set(World *world, Sym a, Sym b, double strength, Sym why);
/* Raises a feud to at least this strength, and starts it if need be. */
void feud_feed(World *world, Sym a, Sym b, double strength, Sym why);
/* Takes `by` off a feud between the two, and its share off those between their groups. */
void feuds_mend(World *world, PersonId a, PersonId b, double by, Sym why);
/* Ends every feud that has this person as a side. */
void feuds_end(World *world, PersonId person, Sym why);
void feuds_age(World *world);

void feuds_index(World *world);
void feuds_close(World *world);

/* Weighs a person's options by whom they are avoiding. The call is a Weighing. */
void avoid_enemies(World *world, void *call);
/* Listens to ceiling_hook. */
void bound_quarrels(World *world, void *call);
