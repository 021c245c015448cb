/* What the files of `gossip` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/lang/lang.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/sight.h"

/* settings.c says what each means. */
typedef struct {
    double gossip, lies, reporting, heat, cooling; /* Knobs. */

    double gossip_chance, gossip_recency, juicy_crime, juicy_deed;
    int32_t crowd_size;
    double crowd_regard, crowd_recency, news_floor, tiff_weight, tiff_recency;
    Amounts juice;
    int32_t max_hops;
    double trust_base, trust_regard, trust_min, trust_max, told_keep;
    double liar_below, lie_spite, lie_chance, scapegoat;
    double hearsay_crime, hearsay_deed, hearsay_victim;
    double secret_spite;
    int32_t exposed_at;

    double crime_seen, recognize_stranger, saw_strength;
    double crime_memory, severity_memory, plain_memory;
    double report_chance, fear_weight, loyalty;
    Range report_delay;
    double infamy_authority, infamy_groups, told_authority;
    double heat_per_severity, heat_decay, heat_floor;

    double bribe_base, bribe_greed, bribe_money, bribe_full, bribe_honesty;
    double scare_base, scare_fear, scare_honesty, scare_regard;
    int32_t favor_cap;
} GossipSettings;

enum { SECRET_LIMIT = 10000, REPORTS_KEPT = 200, REPORT_DAYS = 14, ACCUSATION_LIMIT = 16 };

typedef struct {
    Sym id;
    PersonId about;
    Sym key;
    Value value;
    People known_by; /* In the state, it is sorted by PersonId. */
    bool exposed;
} Secret;

typedef struct {
    Fixed t;
    PersonId witness, actor;
    const Crime *crime;
    Value what;
    const Group *to;
    Fixed heat;
} CrimeReport;

/* A report that a witness means to make. */
typedef struct {
    int64_t seq; /* Of its timer. */
    PersonId actor;
    const Crime *crime;
    Small severity;
} Accusation;

typedef struct {
    PersonId creditor;
    int32_t count;
} Favor;

typedef struct {
    Sym kind;
    Value what;
} OwnDeed;

/* One person's state. */
typedef struct {
    /* Caches: the `revision` of GossipState when their fresh_beliefs were listed, and whether they
     * have lived in a crowd since. */
    uint32_t revision;
    bool was_crowded;
    Fixed heat;
    VEC(Favor) owes;
    VEC(Accusation) accusations;
    VEC(OwnDeed) done; /* The latest of each kind. */
} Gossiper;

/* What telling needs to know of a belief's key. */
typedef struct {
    double juice;      /* With `tiffWeight`, for a tiff. */
    double staling[2]; /* -log of its recency, for each hour: out of a crowd, and in one. */
    Secret *secret;
    const Crime *crime;
    bool filled, tiff;
    bool idle;        /* It is no secret, has no `juice` of its own, and moves no regard. */
    PersonId subject; /* NOBODY until it is found. */
} KeyFacts;

typedef struct {
    VEC(Secret) secrets;
    VEC(CrimeReport) reports; /* Oldest first. */

    /* Caches. */
    VEC(KeyFacts) keys; /* By KeyParts.number, filled on demand. */
    Index secret_by_key;
    uint32_t revision;        /* Rises whenever `keys` is emptied. */
    uint32_t talkative_guess; /* For trait_at_guess. */
    struct {
        Sym talkative, honesty, courage, greed, lawful, law, scared, threat, bribe;
    } words;
} GossipState;

static inline const GossipSettings *gossip_settings(const World *world)
{
    return module_settings(world, MODULE_GOSSIP);
}

static inline Gossiper *gossiper(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_GOSSIP);
}

static inline GossipState *gossip_state(const World *world)
{
    return module_state(world, MODULE_GOSSIP);
}

/* telling.c */
bool is_of_tiff(const World *world, const Belief *belief);
/* Takes stale beliefs out of their fresh_beliefs, which a pick does only for those not shared. */
void news_prune(const World *world, PersonId teller);
/* Tells a belief that the teller holds, as they choose to. With a `scapegoat`, it must be of a
 * deed, and is pinned on them. True if the listener now believes it. */
bool tell_belief(World *world, PersonId teller, PersonId listener, const Belief *belief,
                 PersonId scapegoat);

/* hearsay.c */
/* What being told of a deed of this kind does to regard for its doer. */
double hearsay_regard(const World *world, Sym kind);
/* Callbacks of the mind. */
bool hearsay_sway(World *world, PersonId hearer, const Belief *belief);
void hearsay_unsway(World *world, PersonId hearer, const Belief *belief);

/* The person whom the teller likes least, with regard under `scapegoat`, who is neither in the
 * story nor hearing it. */
PersonId find_scapegoat(const World *world, PersonId teller, PersonId listener,
                        const Belief *belief);
/* Whether they would tell it on being asked, however stale it is. */
bool will_answer_with(const World *world, PersonId teller, PersonId listener, const Belief *belief);

/* statements.c */
extern const Type own_deed_type;

/* secret.c */
extern const Type secret_type, given_secret_type;
/* Also empties the cache of keys. Call it whenever a secret comes or goes. */
void secrets_index(World *world);
void secrets_validate(Reader *reader);
void secret_keep(World *world, const Secret *secret);
void secret_heard(World *world, Secret *secret, PersonId hearer);
void secrets_leave(World *world, PersonId person);

/* witness.c */
extern const Type action_crime_type, deed_crime_type;
void crime_of_action(World *world, void *call);

/* A callback of the town. */
bool crime_is_furtive(const Action *action);
void news_of_deed(World *world, void *call);

/* report.c */
extern const Type report_type, accusation_type;
extern const Timer report_timer;
const Group *crime_authority(const World *world, const Crime *crime);
void consider_reporting(World *world, PersonId witness, Accusation accusation, Stream *luck);
void report_crime(World *world, PersonId witness, const Accusation *accusation, Value what);
/* What the witness believes of the crime; NULL if they have forgotten it or deny it. */
const Belief *grounds_for(const World *world, PersonId witness, PersonId actor, const Crime *crime);
void reports_expire(World *world);
void heat_add(World *world, PersonId actor, double by);
void heat_cool(World *world, PersonId actor);

/* silence.c */
typedef enum { SILENCE_PAY, SILENCE_SCARE } Silencing;
extern const char *const silencing_words[];
void silence_witness(World *world, PersonId witness, PersonId actor, Silencing how, double amount);

/* favor.c */
extern const Type favor_type;
void favors_prune(World *world, PersonId debtor);
void put_favors(const World *world, PersonId debtor, Writer *out);

extern const Type gossip_settings_type;
extern const Method gossip_methods[];
extern const Term gossip_terms[];
extern const HealthCheck gossip_health[];

/* effects.c */
extern const Effect gossip_effects[];

/* opening.c */
extern const Table secret_table;
void opening_secrets_validate(Reader *reader);
void opening_secrets_keep(World *world, const json_t *given);
