/* What the kernel's own files share. Modules use kernel.h. */
#pragma once
#include "core/kernel/kernel.h"
#include "core/kernel/shared_content.h"

#define EACH_MODULE(m) for (int m = 0; m < MODULE_COUNT; m++)

typedef struct {
    Fixed t;
    int64_t seq;
    const Timer *timer;
    int64_t ref;
    PersonId who;
    int32_t chain; /* 1 + its index among the minute's chains; 0 starts a new one. */
} Due;

/* An item of a timer with `by_lot`, waiting for its turn. */
typedef struct {
    Due due;
    uint64_t lot;
} DrawnDue;
typedef VEC(DrawnDue) DrawnDues;

/* A chain of causes within one game minute. */
typedef struct {
    int32_t steps;
    bool cut;
    Syms definitions; /* Those behind its last steps, once it nears a limit. */
} Chain;

typedef struct {
    Sym definition;
    int64_t count;
} Draws;

typedef struct {
    VEC(Due) queue; /* A binary heap, saved as it lies. */
    int64_t queued, inputs, events;
    uint64_t digest;
    VEC(Draws) draws;
    VEC(Chain) chains;
    int64_t chain_minute;
    json_t *tuned; /* Module -> setting -> value. NULL while nothing is overridden. */
} KernelState;

typedef struct {
    const double *setting;
    int module;
    const Field *field;
    Fixed value;
} OwnKnob;
typedef VEC(OwnKnob) OwnKnobs; /* In table order. */

typedef struct {
    int64_t draws;
    OwnKnobs knobs;
    bool leaving;
} KernelPerson;

typedef struct {
    Sym key, name;
    OwnKnobs knobs;
    Sym short_name;
} KernelPersonDef;

typedef struct {
    Rows rows;
    int module;
    Index positions; /* While loading: a fresh Def -> 1 + its place in the list that gave it. */
    json_t *noted;   /* By id, the rows that Definitions.tree does not have yet. May be NULL. */
} ModuleRows;

/* See definitions.c. */
typedef struct {
    SharingText text; /* Canonical JSON. */
    uint64_t hash;
    json_t *tree;  /* The same, parsed. NULL until it is first needed. */
    bool stale;    /* `text` and `hash` are behind. */
    bool replaced; /* A row has been noted in the place of another. */
} Definitions;

/* People whose definitions have been read, and who are not yet in. */
typedef struct Arrivals {
    VEC(Newcomer) list;
    Index positions; /* PersonId -> 1 + its place in `list`. */
    uint32_t roster_size;
    struct Arrivals *outer;
} Arrivals;

typedef struct {
    uint64_t name_hash;
    PackPlan *data;
    void *watcher; /* See events_watch. */
} EventPlan;

static inline uint32_t aligned(uint32_t size)
{
    return (size + 7) & ~7U;
}

/* All that is not state. */
typedef struct Kernel {
    const SharedContent *content; /* May be NULL. */
    Symbols symbols;
    uint32_t opening_symbols; /* How many the modules interned in `open`. Those are never swept. */
    uint64_t swept_bytes;     /* Symbols.bytes after the last sweep. */
    VEC(ModuleRows *) tables;
    uint32_t person_size, rare_size;

    Definitions definitions;
    json_t *declared_settings[MODULE_COUNT];
    uint32_t person_def_size;        /* Of all the modules' `person_def`s. */
    LoadMemo *memo;                  /* Only while world_load is at work. */
    const JsonText *unparsed_people; /* Until they are read: see world_create_in_pieces. */
    Arrivals *arrivals;

    VEC(const Listener *) listeners;
    Index first_listener; /* Hook -> 1 + where its listeners start. A NULL ends them. */

    Sink sink;
    Packer packer;
    VEC(EventPlan *) event_plans;
    Index plan_of_event; /* EventType -> EventPlan */

    /* The present queue item or input. */
    int64_t input;
    int32_t chain;
    Chain new_chain;
    int nesting;
    bool sweeping; /* Going over everyone, where each outermost step starts its own chain. */
    bool peeking;
    People departed; /* Their state is freed when it ends. */
    DrawnDues drawn; /* Only while a round of the queue runs. */
} Kernel;

static inline KernelState *kernel_state(const World *world)
{
    return module_state(world, MODULE_KERNEL);
}

static inline KernelPerson *kernel_person(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_KERNEL);
}

/* Someone's state in any module. NULL where it has none, or they have been given no room for it. */
static inline void *person_part(const World *world, PersonId person, int module)
{
    char *block = (module_at(module)->rare ? world->rare_parts : world->parts).at[person];
    return block && module_at(module)->person_state ? block + world->modules[module].person_offset
                                                    : NULL;
}

/* world.c */
World *world_new(const SharedContent *content, Sink sink);

/* While reading, streams count nothing; afterwards, what was interned is freed. */
typedef struct {
    uint32_t symbols;
    bool peeking;
} Reading;
Reading reading_begin(const World *world);
void reading_end(const World *world, Reading reading);

/* access.c. For a player's call, before its arguments are read. It fills in their own id. */
bool access_admits(const World *world, const Access *access, json_t *args, Errors *errors);

/* queue.c */
extern const Type due_type;
extern const Timer hour_timer;
extern const EventType day_event;
void schedule_next_hour(World *world);
/* For a restored world: the queue's order and times, and then, after `rebuild`, its items. */
void validate_queue(Reader *reader);
void validate_timers(Reader *reader);
/* After each queue item, input or load. */
void step_end(World *world);

/* chain.c */
extern const Type chain_type;
extern const EventType runaway_event;
void chain_resume(World *world, int32_t chain);
/* The chain that an item due at `t` carries on. */
int32_t chain_carried(World *world, Fixed t);

/* people.c */
extern const EventType joined_event, gone_event;
void person_parts_free(World *world, PersonId person);
/* Gives a new id the next number. */
PersonId roster_add(World *world, Identity added);
void arrivals_open(World *world, Arrivals *arrivals);
/* Numbers a new id, or finds a known one. False if the person cannot be had. */
bool arrivals_name(World *world, Arrivals *arrivals, Sym id, uint64_t luck, json_t *def,
                   const Path *at, Errors *errors);
void arrivals_read(Arrivals *arrivals, Reader *reader);
void arrivals_vet(Arrivals *arrivals, Reader *reader);
void arrivals_admit(World *world, Arrivals *arrivals);
void arrivals_settle(World *world, Arrivals *arrivals);
/* With `undo`, the new ids are taken back. */
void arrivals_close(World *world, Arrivals *arrivals, bool undo);

/* sweep.c. Only between steps, when no caller holds a Sym. */
void sweep_text(World *world);
void sweep_text_if_due(World *world);

/* tuning.c */
extern const Codec own_knobs_codec;
extern const Type tune_type, tuning_type;
/* Reads a module's settings in force into `settings`. */
bool settings_read(Reader *reader, int module, json_t *declared, const json_t *tuned,
                   void *settings, const Path *at);
void announce_retuning(World *world, PersonId person);
void announce_retuned(World *world, PersonId person);
/* For a restored world, before its settings are read. */
bool validate_tuned(Reader *reader, const Path *at);
bool tune_check(const World *world, const void *args, Errors *errors);
void tune_apply(World *world, void *args, Writer *result);
bool tuning_check(const World *world, const void *args, Errors *errors);
void tuning_query(const World *world, const void *args, Writer *result);

/* merge.c */
/* A module's part of a world file: the file itself for a bare one. NULL if there is none. */
json_t *section_of(const json_t *file, int module);
/* What tells a row from the others of its table; NULL if it is malformed. */
const char *row_key(const Table *table, const json_t *row, Writer *scratch);
/* A copy of a world file to merge into and to resolve. It shares the rows, which neither changes.
 */
json_t *copy_for_merging(const json_t *file);

/* definitions.c */
const json_t *definitions_tree(const World *world);
/* With `text` and `hash` up to date. */
const Definitions *definitions_written(const World *world);
/* Takes those of a whole world file. Without `keep_tree`, only their text is kept. */
void definitions_replace(World *world, const json_t *file, bool keep_tree);
/* Adds or replaces one row of a table that is not `keyed`. */
void definitions_note(World *world, ModuleRows *table, const Def *def, json_t *row);

/* rows.c */
/* Frees what a row owns, and zeroes it. */
void row_clear(const Rows *rows, Def *def);

/* load.c */
typedef enum { LOAD_CREATE, LOAD_RESTORE, LOAD_TRY, LOAD_DEFINE } LoadMode;
/* Reads declarations into a world. Nothing has changed if it fails, or under LOAD_TRY. */
bool load_declarations(World *world, json_t *given, LoadMode mode, Errors *errors);
/* The widest among their tables. REACH_WORLD if they hold anything but rows. */
TableReach declarations_reach(const World *world, const json_t *given);
void validate_modules(Reader *reader);
void rebuild_modules(World *world);

/* validate.c */
/* Refuses restored state that would crash or hang the world, and otherwise rebuilds the caches. */
bool validate_and_rebuild(World *world, Reader *reader);

/* snapshot.c */
extern const Type identity_type;
typedef struct {
    char text[2 * ID_LIMIT + 2];
} PairKey;
/* Writes "<holder>|<other>", the key of a PAIRED entry, and returns it. */
const char *pair_key(PairKey *key, const World *world, PersonId holder, PersonId other);
/* A person's row of the state, with their id. */
void put_person_row(const World *world, PersonId person, Writer *out);
