/* A module is a set of tables and hooks, all optional. It defines `const Module <name>_module`,
 * and has a line in core/modules.h. Arrays of rows end with {0}, and arrays of pointers with
 * NULL. docs/internals/architecture.md tells how the parts fit. */
#pragma once
#include "core/modules.h"
#include "core/schema/read.h"

enum { TO_VIEWERS = 1, TO_PLAYERS = 2, TO_ALL = TO_VIEWERS | TO_PLAYERS };

/* Who may call a method or read a view, beside the admin. All zeros is nobody. What is open to
 * players must show only what `world->asker` could know, in its refusals too. */
typedef struct {
    unsigned open;
    /* The argument in which a player must name their own person. Left out, it is filled in. */
    const char *self;
    /* Any further rule for players, which runs before `check`, and the same in words. */
    bool (*allows)(const World *world, const void *args, Errors *errors);
    const char *doc;
} Access;

/* The form of JSON that is written by hand, for the OpenAPI document. The sketch is JSON with
 * single quotes, and a lone name needs none. In it:
 * - 'string|null' is any of those: JSON Schema's types, `any`, one of `types`, or a named schema.
 * - [x] is a list of x.
 * - {'a?': x} has a member that may be absent. The key '*' stands for all the keys of a map, '...'
 *   adds the members of x, '|' allows x in the object's place, and '#' names the object for every
 *   other sketch. */
typedef struct {
    const char *sketch;
    const Type *const *types; /* Ends with NULL. */
} Outline;

/* A sketch, then the types that it names. */
#define SHAPE(...) SHAPE_OF(__VA_ARGS__, NULL)
#define SHAPE_OF(sketch, ...) (&(const Outline){sketch, (const Type *const[]){__VA_ARGS__}})

/* An input (it has `apply`) or a look (it has `query`). The arguments are read by `params`,
 * then `check` may refuse them; after that nothing can fail. Writing no result gives null. */
typedef struct {
    const char *name; /* As on the wire: "bree.start". */
    const char *doc;
    const Type *params;
    const char *returns;  /* In words. */
    const Outline *shape; /* Of the result. Without one, that is always null. */
    /* Changes nothing. Its paths start at the root: PATH_KEY(NULL, "kind"). */
    bool (*check)(const World *world, const void *args, Errors *errors);
    /* May take what `args` owns, by copying a member and zeroing it. */
    void (*apply)(World *world, void *args, Writer *result);
    void (*query)(const World *world, const void *args, Writer *result);
    Access access;
    /* For an input that reports how things stand. After `check`, it removes whatever is so already,
     * from `args` and from the `json` that is logged. If it gives false nothing is left, and the
     * input is accepted without being applied, counted or logged. Given its own output, it must
     * change nothing. */
    bool (*reduce)(const World *world, void *args, json_t *json);
} Method;

/* Who can see an event happen. */
typedef enum {
    SEEN_BY_SUBJECT,  /* The first person that it names. */
    SEEN_BY_INVOLVED, /* All that it names. */
    SEEN_BY_PRESENT,  /* Those, and whoever is awake where the first is. */
    SEEN_BY_ALL,
    SEEN_BY_NOBODY,
} Sight;

typedef struct {
    const char *name; /* "bree:turn" */
    const char *doc;
    /* The event's `who` is every person that its data names, in the order written. */
    const Type *data;
    Sight sight;
    /* How much it matters to a story, 0 to 1, and its wording there. "{field}" stands for that
     * field of the data, as a name or label; "|" parts variants. Without wording it goes untold. */
    double weight;
    const char *tell;
    /* The fields of the data that name whoever sees, hears, speaks or acts in it, if anyone does.
     * The health check `able` holds each of them to person_can. */
    const char *sees, *hears, *speaks, *acts;
    /* For an event whose data says who sees it: removes the others from those that `sight` gave. */
    void (*narrow)(const void *data, People *audience);
    /* A server's history index keeps it, although it weighs no more than EVERYDAY_WEIGHT. */
    bool indexed;
    /* It has `because`, although it weighs less than CAUSED_WEIGHT. */
    bool caused;
    /* For a type that is often of no consequence: whether this one is. See KithQuery.heeded. */
    bool (*uneventful)(const void *data);
} EventType;

/* What an event weighs in a story if its type does not say. */
#define EVERYDAY_WEIGHT 0.1
#define CAUSED_WEIGHT 0.3

/* Whether `emit` adds `because` to its data: the `seq` of the present cause, or null. A player is
 * never shown it, since they may not have seen that event, or know that one led to the other. */
static inline bool has_because(const EventType *type)
{
    return type->weight >= CAUSED_WEIGHT || type->caused;
}

static inline bool is_indexed(const EventType *type)
{
    return type->weight > EVERYDAY_WEIGHT || type->indexed;
}

/* The events that a view is made from. */
typedef struct {
    Fixed since, until; /* Inclusive. */
    PersonId who;       /* Only those that involve them, if set. */
    /* Only these types, if set. */
    bool (*wants)(const EventType *type);
    uint32_t most; /* The newest so many. */
    /* Landmarks will do (see event_is_landmark), so a server need not replay for it. */
    bool landmarks;
    bool heeded;     /* See KithQuery. */
    int64_t through; /* The last `seq`, if it is not 0. */
    /* Only the event `through` and those that led to it, of any type. `wants` and `heeded` then say
     * what to ask an archive for first. */
    bool causes;
} EventSpan;

/* GET /v1/worlds/{name}/<path>. The query string and the path's {parameters} are its arguments. */
typedef struct {
    const char *path; /* "people/{id}" */
    const char *doc;
    const Type *params;
    /* For a view that is made from events: which ones. */
    bool (*span)(const World *world, const void *args, EventSpan *span, Errors *errors);
    /* Writes one JSON value. `events` is an array of the span's, oldest first, or NULL. */
    bool (*render)(const World *world, const void *args, const json_t *events, Writer *out,
                   Errors *errors);
    Access access;
    const Outline *shape; /* Of what it writes. */
} View;

/* Lists in views: `limit` and `after`, where `after` is the `next` of the page before. */
typedef struct {
    int32_t limit;
    int64_t after;
} Page;

/* clang-format off */
#define PAGE_FIELDS(T)                                                                             \
    {FIELD("limit", T, page.limit, KIND_INT), .initial = "1000", .min = 1, .max = 100000,          \
     .doc = "The most to list."},                                                                  \
    {FIELD("after", T, page.after, KIND_LONG), .min = 0, .max = 9e15,                              \
     .doc = "The `next` of the page before."}
/* clang-format on */

/* A figure of the whole world, for the look `census`. A server stores them all each midnight. */
typedef struct {
    const char *name; /* Unique among all modules: "mood". */
    const char *doc;
    double (*measure)(const World *world);
} Gauge;

/* A kind of item in the world's queue. One whose `who` has left is dropped. There is no
 * cancelling: keep the `seq` that world_schedule gave, and ignore any other. */
typedef struct {
    const char *name; /* Unique among all modules: "bree:turn". */
    void (*run)(World *world, PersonId who, int64_t ref, int64_t seq);
    bool who_optional; /* It may be queued for NOBODY. */
    /* Whether a saved game may hold this item, for a `run` that trusts its `ref`. It is asked after
     * `rebuild`, and not about someone who has left. */
    bool (*accepts)(const World *world, PersonId who, int64_t ref, int64_t seq);
    /* Its items, which need a `who`, run after the others of their time, in an order of people that
     * is drawn for that time. So the same person is not always first to the last seat. */
    bool by_lot;
    /* Prefetches what `run` will read beyond the person's own state. In a large town it is called
     * while the item before runs. It must change nothing. */
    void (*prefetch)(const World *world, PersonId who, int64_t ref);
} Timer;

/* How a module reaches several modules above it, which it cannot include. It exports a Hook with a
 * struct for the call, and calls hook_run; they each list a Listener. To reach a single module, use
 * a callback: see Module.callbacks_size. */
typedef struct {
    const char *name;
} Hook;

typedef struct {
    const Hook *hook;
    void (*run)(World *world, void *call);
} Listener;

/* Fields that a module adds to another's definitions, such as `interact` on an action. */
typedef struct {
    const Table *table;
    const Type *type;
} Extension;

/* A person's definition, read and not yet applied. */
typedef struct Newcomer {
    PersonId id;
    bool known; /* They exist: `define` is replacing their definition, and resets nothing. */
    const Path *at;
    const json_t *json;        /* See newcomer_gives. */
    void *parts[MODULE_COUNT]; /* Each module's `person_def`. */
    void *block;               /* The memory that holds the parts. */
} Newcomer;

/* Whether the value of this key is to be taken. A new person takes every value, given or empty. */
static inline bool newcomer_gives(const Newcomer *newcomer, const char *key)
{
    return !newcomer->known || json_object_get(newcomer->json, key);
}

typedef struct Module {
    const char *name; /* In world files, methods and state: "bree". */
    const char *doc;
    bool bare; /* Its declarations and state stand at the top level. */
    /* Its `validate` and `rebuild` cost more in a larger world, so they run only for tables of
     * REACH_WORLD, and must depend on no others. */
    bool heavy;

    const Type *settings;
    const Table *const *tables;
    const Type *declarations; /* What it declares beside its tables, such as `bree.witnesses`. */
    const Extension *extensions;
    const Type *person_def; /* The keys that it adds to a person's definition. */

    const Type *state;        /* Saved as mod.<name>.<field>; its size covers its caches too. */
    const Type *person_state; /* Saved as mod.<name>.<field>.<person>, where not empty. */
    /* Most worlds make no use of its `person_state`, so it is read by rare_state. */
    bool rare;

    /* The size of its struct of callbacks: typed function pointers, each of which one module above
     * sets in its `open`. All are set by the time that anything is read. */
    size_t callbacks_size;

    const Method *methods;
    const struct Term *terms;
    const struct Effect *effects;
    const EventType *const *events;
    const View *views;
    const Gauge *gauges;
    const Timer *const *timers;
    const Listener *listeners;
    const struct HealthCheck *health;

    /* Loading, in this order, for a new world and for each `define`. A restored world gets
     * `open`, `validate`, then its state, `validate_state` and `rebuild`. */

    /* Once, before anything is read: intern the words that the module compares with, and set
     * the callbacks that it provides. */
    void (*open)(World *world);
    /* Rewrites `given` (a whole world file, or a define's arguments) so that it no longer depends
     * on this release: a starter set becomes its rows. `current` is the world's definitions so
     * far, or NULL for a new world. Neither has been checked yet. It must change nothing when it
     * is given its own output. */
    void (*expand)(json_t *given, const json_t *current, Errors *errors);
    /* Checks among definitions and settings, once all are read. Also run for `tune`. Changes
     * nothing. refuse_def points at a row. */
    void (*validate)(Reader *reader);
    /* Checks among people's definitions, once all are read. Changes nothing. */
    void (*vet)(Reader *reader, const Newcomer *newcomers, size_t count);
    /* Refuses a restored state that this module could not have made and that would make it crash,
     * hang or break a guard. A saved game comes from outside, and its hash can be recomputed. It
     * runs before any module's `rebuild`, and only if the modules before this one have passed. */
    void (*validate_state)(Reader *reader);
    /* Recomputes every cache from the definitions, settings and state, and changes no state.
     * Also run after `tune`. */
    void (*rebuild)(World *world);
    /* Converts a state that was saved under earlier `rules`, after `rebuild`. It must emit nothing,
     * and leave a state that `validate_state` accepts under the present rules. */
    void (*upgrade)(World *world, int32_t rules);
    /* Sets one person's own state from their definition, and may take what that owns. */
    void (*admit)(World *world, const Newcomer *newcomer);
    /* Sets the opening state that `fresh` definitions give, such as a group's members. `given`
     * is the module's part of what was declared, or NULL. */
    void (*declared)(World *world, const json_t *given);
    /* Applies what involves other people, once all are admitted. People come by id. */
    void (*settle)(World *world, const Newcomer *newcomer);

    /* The settings are about to change: store any lazy value that must keep its old pace.
     * `person` is NOBODY when they change for all. */
    void (*retuning)(World *world, PersonId person);
    /* They have changed, and `rebuild` has run. */
    void (*retuned)(World *world, PersonId person);
    /* Someone is leaving for good, and still lives during the call. Modules are told last to
     * first. Afterwards nothing may read their state. */
    void (*leaving)(World *world, PersonId person, Sym why);
    /* Each whole hour; at midnight `daily` follows, once every module has had its hour. */
    void (*hourly)(World *world);
    void (*daily)(World *world);
    /* Writes its members of a living person's sheet. */
    void (*sheet)(const World *world, PersonId person, Writer *out);
    const Outline *sheet_shape; /* An object of those members. Any of them may be absent. */
    /* Puts its loose maps in order, since the state is about to be written. It must not allocate.
     */
    void (*sort_state)(const World *world);

    /* Unused text is about to be freed, after a `rebuild`. Drops any cache that holds a Sym which
     * the state may have let go of, unless `rebuild` does that anyway. */
    void (*forget_text)(World *world);
    /* Free the caches. What tables describe is freed for you, afterwards. */
    void (*close_person)(void *person_state);
    void (*close)(World *world);
} Module;

/* NULL, with an ERROR_NOT_FOUND, unless there is such an input, or look. */
const Method *input_named(const char *name, Errors *errors);
const Method *look_named(const char *name, Errors *errors);

#define MODULE_DECLARE(NAME, name) extern const Module name##_module;
MODULES(MODULE_DECLARE)
#undef MODULE_DECLARE
