/* The settings, declarations and state of `cradle`, and what its files ask of each other. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/life/life.h"
#include "core/modules/life/pattern.h"
#include "core/modules/life/tree.h"
#include "core/modules/relations/relations.h"
#include "core/modules/town/town.h"

/* Settings. tables.c says what each means. */

typedef struct {
    Sym name;
    double from;
} LifeStage;

typedef struct {
    double regard, attraction;
} Thresholds;

typedef struct {
    double courtship, births, deaths; /* Knobs. */

    double year, age_unknown;
    VEC(LifeStage) stages;
    Syms home_stages;
    double care, infancy, childhood;

    Thresholds auto_pair;
    bool pairs_by_itself;
    Syms pair_stages;
    double partner_sentiment;

    double fertility;
    Range fertile;
    double trait_spread, child_sentiment, parent_sentiment, sibling_sentiment;

    Range lifespan;
    double past_lifespan, grief_at, mourning;
} LifeSettings;

/* Declarations */

typedef struct {
    Syms given;
    bool family;
} Namer;

typedef enum {
    TAKE_HOME,
    TAKE_JOB,
    TAKE_ROUTINE,
    TAKE_GROUPS,
    TAKE_TAGS,
    TAKE_UNTAG,
    TAKE_COUNT
} StageChangePart;

/* What changes for someone when they reach a stage. */
typedef struct {
    DefPattern takes[TAKE_COUNT];
    const Conds *when;
    const Effects *then;
} StageChange;

typedef struct {
    Sym stage;
    VEC(StageChange) changes;
} StageChanges;

typedef struct {
    Namer namer;
    DefPattern template;
    VEC(StageChanges) on_stage;
    const Conds *birth_if, *pair_if;
} LifeDeclarations;

typedef struct {
    People parents;
} LifeDef;

/* State */

/* When a minor comes of age. It is stored so that changing `year` or `ageUnknown` cannot make them
 * an adult at once. */
typedef struct {
    Fixed until;
    Fixed year; /* The length of a year when `until` was worked out. */
} Minority;

enum { STAY_LIMIT = 64, PARTNER_LIMIT = 64, LEGACY_LIMIT = 8 };

/* A time that someone spent in one home or one household: see upbringing.c. */
typedef struct {
    const Place *home;
    const Group *household;
    Fixed from, until;
    bool ended, minor;
} Stay;

typedef struct {
    PersonId from;
    Fixed amount;
} Legacy;

typedef struct {
    Sym stage; /* As last seen. */
    Minority minority;
    VEC(Stay) stays; /* In the order begun. */
    People partners; /* Past and present. */
    bool countless_partners;
    bool may_have_wards; /* A cache: if not, they are nobody's guardian. */
    PersonId guardian;
    Fixed mourns_until;
    VEC(Legacy) legacies; /* What they inherited at the time `inherited_at`. */
    Fixed inherited_at;

    /* What a player has asked for. */
    PersonId proposed_to;
    bool would_move, wants_child;

    bool dying;    /* Set only within midnight's round of deaths. */
    Sym departing; /* Why an effect has them leave, once the present step is over. */
} Life;

typedef struct {
    PersonId child;
    People parents;
} Parentage;

typedef struct {
    PersonId person;
    PersonId partner;
    Sym name, why;
    Fixed born, left;
    bool has_born, minor;
} Departed;

typedef struct {
    VEC(Parentage) parents;
    VEC(Departed) departed;
    int64_t next;
    People unhoused; /* One of each couple that waits for a household. */

    /* Caches. */
    Tree tree;
    People housebound; /* In joining order. */
    bool housebound_known;
    Sym being_born; /* The child's id, while it is added. */
    struct {
        Sym child, died, left, loss, grief, my_partner, my_child, my_parent, my_sibling, my_ward,
            my_guardian;
    } words;
} Cradle;

static inline const LifeSettings *life_settings(const World *world)
{
    return module_settings(world, MODULE_LIFE);
}

static inline const LifeDeclarations *life_declarations(const World *world)
{
    return module_declarations(world, MODULE_LIFE);
}

static inline Cradle *cradle_of(const World *world)
{
    return module_state(world, MODULE_LIFE);
}

static inline Life *life_of(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_LIFE);
}

static inline const Tree *tree_of(const World *world)
{
    return &cradle_of(world)->tree;
}

static inline const char *id_text(const World *world, PersonId person)
{
    return identity(world, person)->key->text;
}

static inline double years_between(const World *world, Fixed from, Fixed to)
{
    return real(to - from) / life_settings(world)->year;
}

static inline double days_in_year(const World *world)
{
    return life_settings(world)->year / real(DAY);
}

/* Those who have left too. */
#define EACH_PARENT(parent, world, child)                                                          \
    for (PersonId parent##_side = 0, parent;                                                       \
         parent##_side < 2 && (parent = tree_node(tree_of(world), child).parents[parent##_side]);  \
         parent##_side++)

/* tables.c */

extern const Type life_settings_type, life_declarations_type, life_def_type, life_type, cradle_type,
    stage_change_type;
void validate_stages(Reader *reader);
/* The default stage names are always accepted, so that a world can replace `stages` alone. */
bool check_stage_word(const LifeSettings *settings, Sym name, const Path *at, Errors *errors);

/* guard.c */

enum { ADULT_AGE = 18 };

/* All that the guard asks about one person. */
typedef struct {
    bool tagged_child, has_born;
    Fixed born;
    Fixed minor_until; /* Minority.until, or 0. */
} Maturity;

/* These two are of a living person. */
Maturity maturity_of(const World *world, PersonId person);
bool is_adult(const World *world, PersonId person);
bool maturity_suffices(const World *world, Maturity maturity);
/* Why two people are too close in blood to be a couple; NULL if they are not. */
const char *kinship_bar(const Tree *tree, PersonId a, PersonId b);
/* The whole guard, for two living people. Gives the reason against, or NULL if they may be a
 * couple. */
const char *couple_bar(const World *world, PersonId a, PersonId b);
bool refuse_couple(const World *world, PersonId a, PersonId b, const char *why, const Path *at,
                   Errors *errors);
extern const char not_both_adults[], descent_unknown[], ancestors_sibling[], parents_partner[];
/* Works out their Minority from the age just given them. It never shortens one. */
void minority_begin(World *world, PersonId person);
/* Ends a Minority that has run out. If `year` has changed, rescales the time that remains. */
void minority_keep_pace(World *world, PersonId person);
/* Ends any partnership, attraction or "my partner" sentiment of theirs that fails the guard. */
void guard_enforce(World *world, PersonId person);
/* The same, and for what others feel toward them. */
void guard_enforce_around(World *world, PersonId person);

/* upbringing.c */

/* Why the past of two living people bars them from being a couple; NULL if it does not. */
const char *upbringing_bar(const World *world, PersonId a, PersonId b);
/* Brings their stays up to date with where they live and whether they are of age. True if any
 * changed. One that is `settled` is taken to have lived there before this moment. */
bool stays_update(World *world, PersonId person, bool settled);
/* The same, and enforces the guard. Call it after either may have changed. */
void upbringing_note(World *world, PersonId person);
void partner_remember(World *world, PersonId person, PersonId partner);

/* upgrade.c */

extern const Timer barred_timer;
void upgrade_lives(World *world, int32_t rules);

/* bonds.c */

/* Gives a lasting sentiment, unless the holder is being declared with a regard for the other. */
void bond_give(World *world, PersonId holder, PersonId other, Sym label, double worth);
/* Between a living child and a parent that they have just gained, and that parent's children. */
void bond_family(World *world, PersonId child, PersonId parent);
/* The two and their households come to believe `<what>:<a>:<b>`, which gossip then spreads. */
void family_news_give(World *world, const char *what, PersonId a, PersonId b);
void on_couple(World *world, void *call);

/* orphans.c */

extern const EventType taken_in_event;
/* Finds a guardian for them if they have lost all who raised them. */
void orphan_care(World *world, PersonId child);
/* The same for one who may have no known parents, after an adult has left their household. */
void housemate_care(World *world, PersonId child);

/* estates.c */

/* Passes on the money of someone who is about to leave. */
void bequeath(World *world, PersonId person);

/* choices.c */

extern const Type proposal_type, parting_type, wish_type;
bool allow_proposal(const World *world, const void *args, Errors *errors);
bool check_proposal(const World *world, const void *args, Errors *errors);
void apply_proposal(World *world, void *args, Writer *result);
bool check_partnered(const World *world, const void *args, Errors *errors);
void apply_parting(World *world, void *args, Writer *result);
void apply_wish(World *world, void *args, Writer *result);

/* vet.c */

void vet_lives(Reader *reader, const Newcomer *newcomers, size_t count);

/* validate.c */

void validate_lives(Reader *reader);

/* stages.c */

extern const EventType stage_event, misfit_event;
void stages_daily(World *world, PersonId person);
/* Applies `onStage` for a stage. A home, job or routine that `own` gives is left as it is. */
void stage_take_on(World *world, PersonId person, Sym stage, const json_t *own);
/* Emits `cradle:misfit` for each error. */
void tell_misfit(World *world, PersonId person, const Errors *errors);
bool is_old_enough(const World *world, PersonId person, Ability ability);
bool is_in_childhood(const World *world, PersonId person);
bool is_housebound(const World *world, PersonId person);
void keep_at_home(World *world, void *weighing);
void care_hourly(World *world);

/* couples.c */

extern const EventType paired_event;
extern const Timer household_timer;
/* They must pass the guard. `b` moves in with `a`. */
void pair_up(World *world, PersonId a, PersonId b);
/* Whether both are single, out of mourning and open to courtship, and pass the guard and `pairIf`.
 */
bool are_eligible(const World *world, PersonId a, PersonId b);
/* The same, but each stays where they live. */
void pair_apart(World *world, PersonId a, PersonId b);
/* Whether someone who is no player would take this partner, if the guard allows it. */
bool would_pair(const World *world, PersonId person, PersonId suitor);
/* NULL for either leaves that as it is. */
void move_to(World *world, PersonId person, const Place *home, const Group *household);
void pairing_daily(World *world, const People *everyone);

/* births.c */

typedef struct {
    People parents;
    json_t *def;
    Sym id;
} Birth;

extern const EventType born_event;
bool birth_check(const World *world, const Birth *birth, Errors *errors);
/* NOBODY if the world is full. */
PersonId give_birth(World *world, const Birth *birth);
void births_daily(World *world, PersonId person);

/* departures.c */

/* Whether someone lives, and is not dying at this very moment. Accepts any PersonId. */
bool survives(const World *world, PersonId person);
void old_age_daily(World *world, const People *everyone);
void record_departure(World *world, PersonId person, Sym why);

/* family.c */

void family_tree_rebuild(const World *world);
/* The caller frees it. */
People siblings_of(const World *world, PersonId person);
/* Puts people in the order of one fair draw. */
void sort_by_lot(const World *world, People *people, uint64_t salt);
/* Those who have left too, in joining order. The caller frees it. */
People children_of(const World *world, PersonId parent);
void put_parents(const World *world, PersonId child, Writer *out);
void put_children(const World *world, PersonId parent, Writer *out);
extern const View life_views[];

/* methods.c and health.c */

extern const Method life_methods[];
extern const Term life_terms[];
extern const HealthCheck life_health[];

/* effects.c */
extern const Effect life_effects[];
extern const Timer depart_timer, birth_timer;
