/* The steps from a person's duties to their next doing. */
#pragma once
#include "core/modules/town/people/internal.h"

extern const Timer end_timer, think_timer, back_timer, shut_timer;

/* Duties */

void find_duties(const World *world, PersonId id, Duties *duties);
/* Whether the walk to this option's place would make them late for a duty that matters more. */
bool would_be_late(const World *world, PersonId id, const Duties *duties, const Option *option);
/* When an action that fills its time must end: at `until`, or in time to set out for what
 * follows. */
Fixed fill_end(const World *world, PersonId id, const Option *option);
bool directive_is_active(const World *world, const Directive *directive);
/* Their duties' `boundary`, or the end of their directive if that is sooner. */
Fixed next_boundary(const World *world, PersonId id);
/* Whether the job, routine or directive that required their doing has stopped requiring it. */
bool source_expired(const World *world, PersonId id);

/* Weighing. Each function returns TownScratch.weighing, which the next call overwrites. */

#define ANY_RANK (-1e18)

typedef enum {
    KEEP_ALL,
    KEEP_OPEN,
    /* Only options that reach the cutoff. See find_finalists for when that is too few. */
    KEEP_CONTENDERS,
} OptionFilter;

/* Their options that rank above `floor`. */
Weighing *weigh_options(const World *world, PersonId id, double floor, OptionFilter keep);
/* Their open options that reach this rank and weight, and perhaps others. */
Weighing *weigh_against(const World *world, PersonId id, double rank, double weight);
/* All their options, with the luck that their last decision had. */
Weighing *weigh_as_decided(const World *world, PersonId id);
/* One free action's options at every place and target, up to EQUALS_LIMIT of each, as if they
 * were not doing it already. */
Weighing *weigh_unabridged(const World *world, PersonId id, const Action *action);
enum { EQUALS_LIMIT = 256 };
/* One action's options, weighed as if it were a free choice. */
Weighing *weigh_action(const World *world, PersonId id, const Action *action);

/* The working state while one person's options are weighed. */
typedef struct {
    const World *world;
    const TownSettings *settings;
    Town *town;
    PersonId id;
    const Person *person;
    double floor;
    OptionFilter keep;
    Ctx ctx;
    bool unabridged;
    Duties duties;
    Fixed longest_walk; /* Set by bounds_begin. */
    /* While the places of a shift that has yet to begin are weighed: its start, and the last
     * arrival that will do, which is set by the nearest that is open. Both are 0 otherwise. */
    Fixed shift_start, latest;

    /* What is known of the current action at every place. */
    const char *blocked;
    Sym detail;
    double inclination; /* habit * instinct * repeat */
} Weigher;

/* A free action before its places are known, with bounds on its options. */
typedef struct {
    const Action *action;
    double rank;
    double weight; /* Before Action.ceiling. */
    double inclination;
} Prospect;

/* Call once for a weighing, before the next two. */
void bounds_begin(Weigher *weigher);
/* Fills `prospects` with those of the actions that are not hopeless, the most promising first, and
 * returns how many there are. It looks for no place. */
uint32_t find_prospects(const Weigher *weigher, const Action *const *actions, uint32_t count,
                        Prospect *prospects);
/* Tighter bounds, given the walks to its places. */
Prospect prospect_within(const Weigher *weigher, const Prospect *anywhere,
                         const TravelRange *range);

static inline bool has_job_for(const Weigher *weigher, const Action *action)
{
    return !action->job || action->job == weigher->person->job.id;
}

/* Whether no option would be kept that has at most this rank and weight. */
static inline bool is_hopeless(const Weigher *weigher, double rank, double weight)
{
    const Cutoff *cutoff = &weigher->town->scratch.cutoff;
    return rank <= weigher->floor || rank < cutoff->rank ||
           (rank == cutoff->rank && cutoff->weight > 0 && weight < cutoff->weight);
}

static inline bool is_promising(const Weigher *weigher, Prospect prospect)
{
    return !is_hopeless(weigher, prospect.rank, prospect.weight * prospect.action->ceiling);
}

/* Makes the option's action the current one. False if none of its options would be kept. */
bool weigh_begin(Weigher *weigher, const Option *option);
/* The same for a free action whose inclination is known. */
bool weigh_begin_prospect(Weigher *weigher, const Prospect *prospect);
/* Weighs the current action at each place. If it needs a target and `source` has none, it is
 * weighed once for each person there. */
void weigh_places(Weigher *weigher, const Option *source, const Reach *reaches, uint32_t count);
/* Adds an option with only its blocks tested, and a weight of 1. */
void weigh_blocks(Weigher *weigher, const Option *option);
/* Tests the blocks of an option again, on arriving, and sets `blocked`. */
void option_retest(const World *world, PersonId id, Option *option);
/* Why it is blocked, with its detail. */
Sym option_block_text(const World *world, const Option *option);
/* Whether `a` comes before `b`: by rank, then weight, then the luck of the last weighing. */
bool option_before(const World *world, const Option *a, const Option *b);
/* The first open option in that order, or NULL. */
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
/* Queues that decision for the present game time. */
void decide_soon(World *world, PersonId id);
/* The same, but only for someone who is waiting for a change. Accepts any PersonId. */
void end_open_wait(World *world, PersonId id);

/* Carrying out */

void carry_out(World *world, PersonId id, const Option *option);
/* Starts the walk to the option's place. False if it needs none. */
bool set_out(World *world, PersonId id, const Option *option);
void begin_waiting(World *world, PersonId id, Sym reason);
/* Puts a person at a place with no doing, emits `arrive` and runs doing_changed_hook. */
void arrive(World *world, PersonId id, const Place *place);
/* Cuts their doing short. True if they must now decide; false if a listener or an effect has
 * removed them, sent them away or given them another doing. */
bool halt(World *world, PersonId id, Sym why);
/* Brings their doing to its end now, in full. */
void complete_doing(World *world, PersonId id);
/* Cuts their doing short, locks the action out at that place for a while, and has them decide. */
void fail_doing(World *world, PersonId id, Sym why);
/* Tells everyone that an attempt failed, and locks the action out at that place for a while. */
void note_failure(World *world, PersonId id, const Action *action, const Place *place, Sym why);
/* The option that a walk is for. */
Option option_of_walk(const Doing *walk);
/* Whether they are active and have no doing. */
bool must_decide(const World *world, PersonId id);
void hold_meetings(World *world, PersonId id);
/* Two have just come near each other. Accepts any PersonId. */
void meet_on_nearing(World *world, PersonId a, PersonId b);
void tell_change(World *world, PersonId id, DoingChange change, const Place *from);

/* Explaining */

/* The looks `why` and `whyNot`. */
void explain_decision(const World *world, PersonId id, Writer *out);
extern const Outline decision_shape;
void explain_omission(const World *world, PersonId id, Sym action, Writer *out);
/* The option that a decision picked. */
void put_picked(const World *world, const Decision *decision, Writer *out);
