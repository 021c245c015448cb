/* The definitions and state of `genes`, shared among its files. */
#pragma once
#include "core/lang/lang.h"
#include "core/modules/genes/genes.h"

enum { ALLELE_LIMIT = 256 };

typedef struct {
    Def def;
    Syms alleles; /* In falling dominance. */
    VEC(double) weights;
    int32_t copies;
    double mutate;
    const Expr *express;
} Gene;

typedef enum { BLEND_TRAIT, BLEND_TALENT, BLEND_INSTINCT, BLEND_LOOK, BLEND_SORTS } BlendSort;

typedef struct {
    Range founders, bounds;
    double cross, noise;
} Mixing;

typedef struct {
    Def def;
    Mixing own; /* Each part counts only where it is given. */
    bool has_founders, has_bounds, has_cross, has_noise;
    Value round;
    const Expr *express;
} Blend;

typedef struct {
    double chance, by;
} Leap;

typedef struct {
    double mutation, variation;
    Mixing mixing[BLEND_SORTS];
    Leap jump, gift;
} GenesSettings;

typedef struct {
    const Gene *gene;
    Syms copies;
} Carried;

typedef struct {
    const Blend *blend;
    Fixed value;
} Blended;
typedef VEC(Blended) Blendeds;

typedef enum { MUTATED_GENE, MUTATED_TRAIT, MUTATED_TALENT } MutationKind;

typedef struct {
    MutationKind kind;
    Sym what;
    Fixed by;
    Sym to;
} Mutation;

typedef struct {
    VEC(Carried) genes;
    Blendeds blends[BLEND_SORTS];
    VEC(Mutation) mutations;
} Genome;

typedef struct {
    Genome genome;
    bool pending; /* During a load: the genome may be incomplete. */
} PersonGenes;

typedef struct {
    Sym value, other; /* The keys that `express` reads. */
} GenesState;

extern const Table gene_table, blend_tables[BLEND_SORTS];
extern const Type genes_settings_type, genome_type, partial_genome_type;
extern const EventType mutated_event;

static inline const GenesSettings *genes_settings(const World *world)
{
    return module_settings(world, MODULE_GENES);
}

static inline PersonGenes *genes_of(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_GENES);
}

static inline Genome *genome_of(const World *world, PersonId person)
{
    return &genes_of(world, person)->genome;
}

/* Its place in the gene's order of dominance; the number of alleles if it is not one of them. */
uint32_t allele_rank(const Gene *gene, Sym allele);
bool refuse_allele(Errors *errors, const Gene *gene, Sym allele, const Path *at);

/* What a stored value shows as. */
Value gene_shown(const World *world, PersonId person, const Carried *carried);
Value blend_shown(const World *world, PersonId person, const Blended *blended);

/* Checks a genome that a user gave against the genes declared. */
bool genome_check(const Genome *given, const Path *at, Errors *errors);
/* Stores what is given. With `replace`, it also replaces their traits, talents and instincts. */
void genome_take(World *world, PersonId person, const Genome *given, bool replace);
/* Completes the genome of someone who is `pending`, after those of their pending ancestors. */
void genome_complete(World *world, PersonId person);
