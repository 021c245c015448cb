/* The steps from a person's duties to their next doing. Only the town's own files include this. */
#pragma once
#include "core/modules/town/state.h"

/* Duties */

/* The end of the shift that they are in; NEVER if they are in none. */
Fixed shift_end(const World *world, const Job *job);
/* The entry in force, and when it gives way. NULL for no routine. */
const Entry *routine_entry(const World *world, PersonId id, Fixed *until);
bool entry_is_free(const Entry *entry);
bool directive_is_active(const World *world, const Directive *directive);
/* The next start of an entry, start or end of a shift, or end of a directive; else NEVER. */
Fixed next_boundary(const World *world, PersonId id);
/* Whether what required their doing no longer does. */
bool source_expired(const World *world, PersonId id);

/* Weighing. Each gives Town.weighing, which lasts until the next. */

#define ANY_RANK (-1e18)

typedef enum {
    KEEP_ALL,
    KEEP_OPEN,
    /* Only those that may yet be among the finalists, unless a module lowers the others. */
    KEEP_CONTENDERS,
} Keep;

/* Their options that rank above `floor`. */
Weighing *weigh_options(const World *world, PersonId id, double floor, Keep keep);
/* One action's options as a free choice, whether or not it is one. */
Weighing *weigh_action(const World *world, PersonId id, const Action *action);

/* One person's weighing. */
typedef struct {
    const World *world;
    const TownSettings *settings;
    Town *town;
    PersonId id;
    const Person *person;
    double floor;
    Keep keep;
    Ctx ctx;

    /* Of the action in hand: what does not depend on the place. */
    const char *blocked;
    Sym detail;
    double leaning; /* habit * instinct * repeat */
} Scales;

/* Takes an option's action in hand. False if none of its options would be kept. */
bool weigh_begin(Scales *scales, const Option *option);
/* Weighs that action, with the option's source and target, at each place. Lacking a target where it
 * needs one, it is weighed with each person there. */
void weigh_places(Scales *scales, const Option *source, const Reach *reaches, uint32_t count);
/* Adds an option with only its blocks tested, and a weight of 1. */
void weigh_blocks(Scales *scales, const Option *option);
/* Tests the blocks of an option again, on arriving, and sets `blocked`. */
void option_retest(const World *world, PersonId id, Option *option);
/* Why it is blocked, with its detail. */
Sym option_block_text(const World *world, const Option *option);
/* Whether `a` comes before `b`: by rank, weight, action, place and target. */
bool option_before(const World *world, const Option *a, const Option *b);
/* The first in that order that is open; NULL if none is. */
const Option *best_option(const World *world, const Weighing *weighing);
/* Replaces `parts` with those of one option. */
void option_parts(const World *world, const Weighing *weighing, const Option *option, Parts *parts);

static inline bool option_is_open(const Option *option)
{
    return !option->blocked && option->weight > 0;
}

/* Deciding */

/* For someone active who has no doing: chooses one and starts it. */
void decide(World *world, PersonId id);
/* The same from the queue, at this game time. */
void decide_soon(World *world, PersonId id);
/* Queues their next check, if it falls before their doing ends. */
void plan_check(World *world, PersonId id);

/* Carrying out */

void carry_out(World *world, PersonId id, const Option *option);
/* Starts the walk to the option's place. False if it needs none. */
bool set_out(World *world, PersonId id, const Option *option);
void begin_waiting(World *world, PersonId id, Sym reason);
/* Puts them at a place, with no doing, and tells of it. */
void arrive(World *world, PersonId id, const Place *place);
/* Cuts their doing short. False if, by the end of that, they have left, gone away or been given
 * another. */
bool halt(World *world, PersonId id, Sym why);
/* Brings their doing to its end now, in full. */
void complete_doing(World *world, PersonId id);
/* Cuts it short, bars it there for a while, and has them decide. */
void fail_doing(World *world, PersonId id, Sym why);
void hold_meetings(World *world, PersonId id);
void tell_change(World *world, PersonId id, Change change, const Place *from);

/* How much of a doing is behind them, from 0 to 1. */
static inline double share_done(const Doing *doing, Fixed now)
{
    Fixed length = doing->end - doing->start;
    return length > 0 ? clamp01((double)(now - doing->start) / (double)length) : 0;
}

/* Explaining */

/* The looks `why` and `whyNot`. */
void explain_decision(const World *world, PersonId id, Writer *out);
extern const Outline decision_shape;
void explain_omission(const World *world, PersonId id, Sym action, Writer *out);
/* The option that a decision picked. */
void put_picked(const World *world, const Decision *decision, Writer *out);
