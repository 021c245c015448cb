/* What a module may ask of the world it is in: its own state, time, luck, people and events. */
#pragma once
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include "core/kernel/world.h"
#include "core/schema/map.h"

enum { PEOPLE_LIMIT = 1000000, CHAIN_LIMIT = 10000 };

/* What brought something about. All zeros is nothing known. */
typedef struct {
    int64_t seq; /* Of an event. No rule may depend on it, since anyone's doings shift it. */
    Sym about;   /* What it was about, as a noun phrase: "the stolen flour". It may be NULL. */
} Because;

/* clang-format off */
/* For state that keeps the `seq` of the event that brought it about. */
#define BECAUSE_FIELD(T, member) BECAUSE_AS(FIELD, T, member)
/* `ROW` is FIELD or BITS. */
#define BECAUSE_AS(ROW, T, member)                                                                 \
    {ROW("because", T, member, KIND_LONG), .flags = SPARSE | SECRET | BOUNDED, .min = 0,           \
     .max = 0x1p53, .doc = "The `seq` of the event that brought it about."}
/* clang-format on */

/* The part of a world that the inline functions below need. */
struct World {
    Names names;
    Fixed now;
    uint64_t seed;
    bool has_own_knobs; /* Until anyone has had one, none need be looked for. */
    bool has_players;   /* It has had a `player` person since it was opened. No rule may read it. */
    /* The player whose look or view is being made, or whose input is being allowed. NOBODY for one
     * who sees everything, and always while the world changes. */
    PersonId asker;
    Because because; /* The present cause: see because_enter. */
    int64_t work;    /* See world_spend. */
    People living;   /* In joining order; those who are away too. */
    /* By PersonId: the modules' state for them, or NULL once they have left. That of the `rare`
     * modules is a second block, which is NULL until one of them asks for it. */
    VEC(char *) parts, rare_parts;
    struct ModuleSlot {
        void *state, *settings, *declarations, *callbacks;
        size_t person_offset;
    } modules[MODULE_COUNT];
    struct Kernel *kernel;
};

/* None of these ever moves. */
static inline void *module_state(const World *world, int module)
{
    return world->modules[module].state;
}

static inline const void *module_settings(const World *world, int module)
{
    return world->modules[module].settings;
}

static inline const void *module_declarations(const World *world, int module)
{
    return world->modules[module].declarations;
}

static inline void *module_callbacks(const World *world, int module)
{
    return world->modules[module].callbacks;
}

/* Whether they live, or left during the present queue item or input. */
static inline bool person_has_state(const World *world, PersonId person)
{
    return world->parts.at[person] != NULL;
}

/* Only if person_has_state. */
static inline void *person_state(const World *world, PersonId person, int module)
{
    return world->parts.at[person] + world->modules[module].person_offset;
}

/* If not, their state in every `rare` module is empty. Code that runs in every world asks this
 * first, so that nobody is given room that they do not need. */
static inline bool has_rare_state(const World *world, PersonId person)
{
    return world->rare_parts.at[person] != NULL;
}

void rare_state_make(const World *world, PersonId person);

/* person_state, for a `rare` module. */
static inline void *rare_state(const World *world, PersonId person, int module)
{
    if (!has_rare_state(world, person))
        rare_state_make(world, person);
    return world->rare_parts.at[person] + world->modules[module].person_offset;
}

/* Whether the town is too large for the processor's cache, so that prefetching pays. */
static inline bool outgrows_cache(const World *world)
{
    return world->living.count > 256;
}

/* Starts to bring someone's state into the processor's cache, if the town outgrows that.
 * Otherwise each module in turn would wait for its own part. Accepts any PersonId. */
void person_prefetch(const World *world, PersonId person);

/* Time */

/* Queues a timer for `t`, or for now if that has passed. Returns its `seq`, which is never 0. */
int64_t world_schedule(World *world, Fixed t, const Timer *timer, PersonId who, int64_t ref);

/* The time so many minutes from now. */
static inline Fixed minutes_on(const World *world, double minutes)
{
    return fixed_add(world->now, fixed(minutes));
}

static inline double minutes_since(const World *world, Fixed t)
{
    return real(world->now - t);
}

/* Counts one step in the present chain of causes, on behalf of a definition. False once the chain
 * has run away: the caller must then stop, and queue nothing more for this game minute. Whatever
 * content could make loop without time passing (an action, an exchange, a recipe) calls it. */
bool chain_step(World *world, Sym definition);
/* The same for a step that has others nested in it, which may go only so deep. If it gives true,
 * call chain_leave afterwards. */
bool chain_enter(World *world, Sym definition);
void chain_leave(World *world);
/* Cuts the present chain at once. */
void chain_cut(World *world, Sym definition);

/* Counts work, so that a host can charge a client for it and space its snapshots. A unit is about a
 * microsecond. The kernel counts queue items, events and the bytes of calls, so a module counts
 * only loops that can run far longer than those suggest. No rule may read the count. */
static inline void world_spend(const World *world, int64_t work)
{
    ((World *)world)->work += work;
}

/* The number of the input being applied, or 0 when the world is acting by itself. */
int64_t world_current_input(const World *world);

/* Luck. Each call opens a fresh stream and counts it, except during a look or a check. */

Stream person_stream(const World *world, PersonId person);
/* For a draw with no person: keyed by a definition's id. */
Stream definition_stream(const World *world, Sym definition);
/* Sets whether streams go uncounted, as in a look. Returns the setting before, to be put back. */
bool luck_peek(const World *world, bool peeking);
/* The same stream for the same two keys, always. It counts nothing. */
static inline Stream keyed_stream(const World *world, uint64_t a, uint64_t b)
{
    return stream_open(luck_mix(world->seed, a), b);
}

/* A salt for tie_lot that differs with the person and the time. It counts nothing, so a look and
 * the choice that it foretells agree. */
static inline uint64_t moment_salt(const World *world, PersonId person)
{
    return luck_mix(identity(world, person)->luck, (uint64_t)world->now);
}

/* Whether `a` wins a tie with `b`, in the draw that has this salt. */
static inline bool lot_before(const World *world, uint64_t salt, PersonId a, PersonId b)
{
    return tie_lot(salt, identity(world, a)->luck) < tie_lot(salt, identity(world, b)->luck);
}

/* Events and hooks */

/* Returns its `seq`. */
int64_t emit(World *world, const EventType *type, const void *data);

/* Makes this the cause of the events, memories, beliefs and grudges that follow. Returns the one
 * before, which the caller enters again once it has done. A queue item or input starts with none.
 */
static inline Because because_enter(World *world, Because because)
{
    Because before = world->because;
    world->because = because;
    return before;
}

/* Emits an event and enters it as the cause, about the same thing as the one before, which it
 * returns. */
static inline Because emit_as_cause(World *world, const EventType *type, const void *data)
{
    int64_t seq = emit(world, type, data);
    return because_enter(world, (Because){seq, world->because.about});
}

/* Writes the member `because`, but not for a player. */
void put_because(Writer *out, int64_t seq);

/* Has each event of this type passed to the callback `notice`, with `watcher`. NULL stops that. */
void events_watch(World *world, const EventType *type, void *watcher);
/* A hook that only asks may be run during a look; its listeners must then change nothing. */
void hook_run(const World *world, const Hook *hook, void *call);

/* The town sets all but the last. The first three do not change the world. */
typedef struct {
    /* How many people live and are not away. */
    uint32_t (*population)(const World *world);
    /* Adds whoever is awake where `subject` is, for an event that is SEEN_BY_PRESENT. */
    void (*add_onlookers)(const World *world, PersonId subject, People *audience);
    /* Removes those from whom the event is hidden. */
    void (*filter_audience)(const World *world, const Event *event, People *audience);
    /* NULL unless people wait for changes: see person_stir. */
    void (*stir)(World *world, PersonId person);
    /* Set by plots: see events_watch. The world may be in the middle of a change, so it may queue
     * work but must emit nothing. It reads the event's `seq`, `type`, `who` and `data`. */
    void (*notice)(World *world, const Event *event, void *watcher);
} KernelCallbacks;

static inline KernelCallbacks *kernel_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_KERNEL);
}

/* Says that something about this person may have changed, for one who is waiting for that. Events,
 * effects and inputs call it for those whom they name. It only queues work, and accepts any
 * PersonId. */
static inline void person_stir(World *world, PersonId person)
{
    if (kernel_callbacks(world)->stir)
        kernel_callbacks(world)->stir(world, person);
}

/* For filter_audience: leaves only this person in it, if they were. */
void audience_narrow(People *audience, PersonId person);

/* People */

/* Reads and vets a person's definition, whose "id" key is ignored, and changes nothing. */
bool person_check(const World *world, Sym id, json_t *def, const Path *at, Errors *errors);
/* Adds someone whose id is free. `luck` 0 stands for that of a declared id. NOBODY, with nothing
 * changed, if the definition is wrong or the world is full. */
PersonId person_add(World *world, Sym id, uint64_t luck, json_t *def, Errors *errors);
/* Takes them out for good, through each module's `leaving`. Does nothing the second time. */
void person_remove(World *world, PersonId person, Sym why);
void person_rename(World *world, PersonId person, Sym name);
/* Their `short`, or else the first word of their name. They may have left. */
Sym person_short_name(const World *world, PersonId person);
/* During `vet`, `admit` and `settle`: this person's definition, if it is among those loading. */
const Newcomer *newcomer_find(const World *world, PersonId person);
/* A copy of `living`, by id, to walk while people come and go. The caller frees it. */
People living_by_luck(const World *world);

/* Writes every module's members of a living person's sheet. */
void put_sheet(const World *world, PersonId person, Writer *out);

/* Knobs. `setting` points at a KNOB in a module's settings: knob(world, ann, &settings->talk). */

double own_knob_find(const World *world, PersonId person, const double *setting);

static inline double own_knob(const World *world, PersonId person, const double *setting)
{
    return world->has_own_knobs ? own_knob_find(world, person, setting) : 1;
}

static inline double knob(const World *world, PersonId person, const double *setting)
{
    return *setting * own_knob(world, person, setting);
}

/* Definitions */

/* Adds rows that the world itself has need of, as `define` would. Like one it may grow any table,
 * so only a timer of its own may call it. */
bool world_declare(World *world, json_t *declarations);

/* For `validate`: an error at a definition's row, and at its `key` if that is not NULL. */
bool refuse_def(Reader *reader, const void *def, const char *key, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* For `validate_state`: an error at a field of a module's saved state. With a person, the field is
 * one of its `person_state`. */
bool refuse_state(Reader *reader, int module, const char *field, PersonId person,
                  const char *format, ...) __attribute__((format(printf, 5, 6)));

/* For `expand`: adds to `given`'s `module`.`table` list, after its own, each of `rows` whose
 * key that list lacks. `module` is NULL for the top level. */
void declare_beneath(json_t *given, const char *module, const Table *table, const json_t *rows);
/* For `expand`: whether `given` or `current` declares this id. */
bool is_declared(const json_t *given, const json_t *current, const char *module, const Table *table,
                 const char *id);
