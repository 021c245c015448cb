/* The state of plots under way, and what the module's files share. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/plots/definitions.h"

enum { BEAT_LIMIT = 32, SEEN_LIMIT = 16, PER_PERSON_LIMIT = 64, FOUND_LIMIT = 100000 };

/* Sifting plots are numbered from here, so that they take no id from the world's own. */
#define SIFT_IDS (INT64_C(1) << 40)

typedef struct {
    int32_t per_person;
    Range hours;
    double pace;
} PlotSettings;

typedef struct {
    Fixed t;
    Sym stage, text;
    int64_t seq;
} PlotBeat;

typedef struct {
    int64_t id;
    const Plot *plot;
    Sym stage, title; /* NULL until it enters its first stage. */
    Cast cast;
    NamedValues kept;
    VEC(PlotBeat) beats;
    Fixed since;   /* When it entered the stage. */
    Fixed pending; /* Branches that fall due from this time on have not been tried. */
    int64_t seq;   /* Of the last stage's event; before the first, of its cause. */
    int64_t steps, draws, timer;
    uint64_t luck;

    const PlotStage *at; /* A cache. NULL before the first stage, or if `define` took it away. */
} Run;

/* An event that may begin a plot or move one on, as it waits for the end of its step. */
typedef struct {
    const Plot *plot;
    int64_t run, steps; /* `run` is 0 for a plot that may begin. */
    int32_t branches;   /* One bit for each branch that the event may open. */
    bool departure;
    int64_t seq;
    People who;
    NamedValues data;
} Cue;

typedef VEC(int64_t) RunIds; /* In rising order. */
typedef VEC(const Plot *) PlotList;

/* Who waits for one type of event. */
typedef struct {
    const EventType *type;
    PlotList plain;  /* Plots that begin on it, and have no key. */
    VEC(Probe) keys; /* What the others are indexed by. */
    Index by_key;    /* A key and its value -> 1 + a position in `keyed`. */
    VEC(PlotList) keyed;
    RunIds for_anyone; /* Plots under way that wait for it, whomever it names. */
    uint32_t waiting;  /* Branches of plots under way that wait for it. */
} Watch;

typedef struct {
    VEC(Run) runs; /* In no order that means anything. */
    int64_t begun, sifted;
    VEC(Cue) cues;
    int32_t cues_taken;
    VEC(Run) found;
    int64_t found_count;

    /* Caches. */
    Index positions; /* A run's id -> 1 + its position in `runs`. */
    VEC(Watch *) watches;
    Index watch_of; /* By EventType. */
    PlotList daily;
    const EventType *gone;
    struct {
        Sym seq, waited;
    } words;
} PlotsState;

typedef struct {
    const Plot *plot;
    Fixed until;
} PlotCooldown;

/* The latest stage of a plot that someone saw. */
typedef struct {
    int64_t id;
    Fixed t;
    Sym text;
    bool ended;
} PlotSeen;

typedef struct {
    VEC(PlotCooldown) cooldowns;
    VEC(PlotSeen) seen;
    RunIds runs; /* A cache: the plots that they are in. */
} PlotPerson;

static inline PlotsState *plots_state(const World *world)
{
    return module_state(world, MODULE_PLOTS);
}

static inline const PlotSettings *plot_settings(const World *world)
{
    return module_settings(world, MODULE_PLOTS);
}

static inline PlotPerson *plot_person(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_PLOTS);
}

/* NULL if it has ended. Beginning or ending any plot moves the others. */
static inline Run *run_find(const World *world, int64_t id)
{
    uint64_t position = index_get(&plots_state(world)->positions, (uint64_t)id);
    return position ? &plots_state(world)->runs.at[position - 1] : NULL;
}

static inline PersonId cast_as(const Cast *cast, Sym role)
{
    const Casting *part = find_by_sym(cast, role);
    return part ? part->person : NOBODY;
}

static inline bool cast_has(const Cast *cast, PersonId person)
{
    EACH (const Casting, part, *cast)
        if (part->person == person)
            return true;
    return false;
}

/* Whether anyone has two roles. */
static inline bool cast_repeats(const Cast *cast)
{
    for (uint32_t i = 1; i < cast->count; i++)
        if (cast_has(&(Cast){cast->at, i}, cast->at[i].person))
            return true;
    return false;
}

/* tables.c and state.c */
extern const Type plot_settings_type, plots_state_type, plot_person_type, part_type, run_type,
    run_view_type, plot_seen_type, cue_type;
void plots_validate_state(Reader *reader);

/* scene.c: what a clause or a wording is read against. */

typedef struct {
    const World *world;
    const Plot *plot;
    Cast cast;        /* Its own. */
    NamedValues kept; /* Its own. */
    const Cue *cue;   /* NULL where no event is the cause. */
    /* Whom a clause that names no role is about. */
    PersonId person, target;
    Stream luck;
    int64_t seq;
    Fixed since;
} PlotScene;

PlotScene scene_open(const World *world, const Plot *plot, const Cast *cast,
                     const NamedValues *kept, Stream luck);
void scene_close(PlotScene *scene);
/* The first living member of the cast, in the order of casting. */
PersonId scene_lead(const PlotScene *scene);
/* False if the clause is passed over, because it names an empty role or an event that is absent. */
bool scene_value(PlotScene *scene, const Clause *clause, Value *value);
/* True for one that is passed over. */
bool scene_holds(PlotScene *scene, const Clause *clause);
/* 1 for one that is not given, or is passed over. */
double scene_factor(PlotScene *scene, const Clause *clause);
void scene_act(World *world, PlotScene *scene, const Clause *effect);
/* One of the variants, filled in. NULL for NULL. */
Sym scene_tell(PlotScene *scene, Sym variants);

/* casting.c */

/* Draws someone for the role. NOBODY if nobody fits. */
PersonId role_draw(PlotScene *scene, const PlotRole *role);
/* The first of the role's conditions that this person fails, or NULL. */
const Clause *role_objection(PlotScene *scene, const PlotRole *role, PersonId person);
/* Whether a living person is in as many plots as they may be. */
bool person_is_booked(const World *world, const Plot *plot, PersonId person);

/* gate.c */

/* Tries to open a gate, and adds to the scene's cast and kept values. With `forced`, it only casts.
 */
Miss gate_try(PlotScene *scene, const Gate *gate, bool forced);
/* Whether a gate whose chance is a plain number lets this try through. Ask it before gate_try. */
bool gate_is_lucky(const Gate *gate, double pace, Stream *luck);
void gate_note_miss(const Gate *gate, Miss miss);
void put_miss(Writer *out, Miss miss);

/* waiting.c */

void plots_notice(World *world, const Event *event, void *watch);
/* Enters a run in the indexes by its cast and stage, or takes it out. */
void run_index(World *world, const Run *run, bool enter);
void plots_rebuild(World *world);
void plots_close(World *world);

/* running.c */

extern const Timer cue_timer, wake_timer, want_timer;
/* The scene in which plot_begin would try to cast. */
PlotScene scene_to_begin(const World *world, const Plot *plot, const Cast *cast,
                         const NamedValues *kept);
/* Ends a plot short of a last stage. */
void run_cut_off(World *world, Run *run, PlotEnding why, int64_t because);
void plots_hourly(World *world);
void plots_declared(World *world, const json_t *given);

/* methods.c, dot.c and health.c */

extern const Method plot_methods[];
extern const View plot_views[];
void plots_write_dot(const World *world, Writer *out);
/* What a gate waits for, in a few words. */
void put_wait(Writer *out, const Gate *gate, const Branch *branch);
extern const HealthCheck plot_health[];
