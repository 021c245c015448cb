/* The shapes of genes, blends, genomes and their settings. */
#include "core/modules/genes/genome.h"

static bool check_gene(Reader *reader, void *value, const Path *at)
{
    const Gene *gene = value;
    if (!gene->alleles.count || gene->alleles.count > ALLELE_LIMIT)
        return refuse(reader->errors, PATH_KEY(at, "alleles"), "must list from 1 to %d alleles",
                      ALLELE_LIMIT);
    for (uint32_t i = 0; i < gene->alleles.count; i++)
        if (allele_rank(gene, gene->alleles.at[i]) != i)
            return refuse(reader->errors, PATH_INDEX(PATH_KEY(at, "alleles"), i),
                          "\"%s\" is listed twice", gene->alleles.at[i]->text);
    if (!gene->weights.count)
        return true;
    if (gene->weights.count != gene->alleles.count)
        return refuse(reader->errors, PATH_KEY(at, "weights"),
                      "must have one for each of the %u alleles", gene->alleles.count);
    EACH (const double, weight, gene->weights)
        if (*weight > 0)
            return true;
    return refuse(reader->errors, PATH_KEY(at, "weights"), "must not all be 0");
}

static const Field gene_fields[] = {
    {FIELD("id", Gene, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its name."},
    {FIELD("alleles", Gene, alleles, ID_LIST), .flags = REQUIRED,
     .doc = "Its forms, the most dominant first."},
    {FIELD("weights", Gene, weights, KIND_LIST), .item = ITEM(double, KIND_REAL, NOT_NEGATIVE),
     .doc = "How common each allele is among founders and mutations. Even if absent."},
    {FIELD("copies", Gene, copies, KIND_INT), .initial = "2", .min = 1, .max = 2,
     .doc = "With 2, a child draws one from each parent. With 1, it takes one parent's."},
    {FIELD("mutate", Gene, mutate, KIND_REAL), .initial = "0", ZERO_TO_ONE,
     .doc = "The chance that one of a child's copies turns into another allele."},
    {FIELD("express", Gene, express, EXPR),
     .doc = "What it shows as, from `data.value` (the most dominant allele carried), `data.other` "
            "(the other copy) and `x` (how many copies of the first allele)."},
};
static const Type gene_type = {TYPE(Gene, gene_fields), .check = check_gene};

const Table gene_table = {.name = "genes",
                          .noun = "gene",
                          .type = &gene_type,
                          .doc = "What is passed on as alleles, of which the most dominant shows."};

#define FOUNDERS_DOC "The range that founders draw from."
#define BOUNDS_DOC "The range that a drawn or inherited value is held to."
#define CROSS_DOC "The share that comes from one parent, drawn at random; the rest is their mean."
#define NOISE_DOC "The most that a child strays, either way."

static bool check_blend(Reader *reader, void *value, const Path *at)
{
    Value step = ((const Blend *)value)->round;
    if (step.kind == VALUE_TEXT || as_number(step) < 0)
        return refuse(reader->errors, PATH_KEY(at, "round"),
                      "must be true, false or a step above 0");
    return true;
}

static const Field blend_fields[] = {
    {FIELD("id", Blend, def.id, KIND_ID), .flags = REQUIRED,
     .doc = "The trait, the skill, the action or the look."},
    {FIELD("founders", Blend, own.founders, KIND_RANGE), GIVEN(Blend, has_founders),
     .doc = FOUNDERS_DOC},
    {FIELD("bounds", Blend, own.bounds, KIND_RANGE), GIVEN(Blend, has_bounds), .doc = BOUNDS_DOC},
    {FIELD("cross", Blend, own.cross, KIND_REAL), GIVEN(Blend, has_cross), ZERO_TO_ONE,
     .doc = CROSS_DOC},
    {FIELD("noise", Blend, own.noise, KIND_REAL), GIVEN(Blend, has_noise), NOT_NEGATIVE,
     .doc = NOISE_DOC},
    {FIELD("round", Blend, round, KIND_VALUE),
     .doc = "Rounds a drawn or inherited value to a multiple of this; true is 1."},
    {FIELD("express", Blend, express, EXPR), .doc = "What it shows as, from the stored value `x`."},
};
static const Type blend_type = {TYPE(Blend, blend_fields), .check = check_blend};

const Table blend_tables[BLEND_SORTS] = {
    [BLEND_TRAIT] = {.name = "traits",
                     .noun = "inherited trait",
                     .type = &blend_type,
                     .doc = "Traits that blend. What one leaves out comes from `traitBlend`."},
    [BLEND_TALENT] =
        {.name = "talents",
         .noun = "inherited talent",
         .type = &blend_type,
         .doc = "Talents that blend, by skill. What one leaves out comes from `talentBlend`."},
    [BLEND_INSTINCT] =
        {.name = "instincts",
         .noun = "inherited instinct",
         .type = &blend_type,
         .doc = "Instincts that blend, by action. What one leaves out comes from `instinctBlend`."},
    [BLEND_LOOK] =
        {.name = "looks",
         .noun = "look",
         .type = &blend_type,
         .doc =
             "Numbers that blend and are only read. What one leaves out comes from `lookBlend`."},
};

static const Field mixing_fields[] = {
    {FIELD("founders", Mixing, founders, KIND_RANGE), .doc = FOUNDERS_DOC},
    {FIELD("bounds", Mixing, bounds, KIND_RANGE), .doc = BOUNDS_DOC},
    {FIELD("cross", Mixing, cross, KIND_REAL), ZERO_TO_ONE, .doc = CROSS_DOC},
    {FIELD("noise", Mixing, noise, KIND_REAL), NOT_NEGATIVE, .doc = NOISE_DOC},
};
static const Type mixing_type = {TYPE(Mixing, mixing_fields)};

static const Field leap_fields[] = {
    {FIELD("chance", Leap, chance, KIND_REAL), ZERO_TO_ONE, .doc = "For each child."},
    {FIELD("by", Leap, by, KIND_REAL), NOT_NEGATIVE, .doc = "How far it moves."},
};
static const Type leap_type = {TYPE(Leap, leap_fields)};

#define MIXING(name, sort, founders, bounds, cross, noise)                                         \
    FIELD(name, GenesSettings, mixing[sort], KIND_STRUCT),                                         \
        .type = &mixing_type,                                                                      \
        .initial = "{\"founders\":" founders ",\"bounds\":" bounds ",\"cross\":" cross             \
                   ",\"noise\":" noise "}"

static const Field settings_fields[] = {
    {FIELD("mutation", GenesSettings, mutation, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Scales the chance of every mutation."},
    {FIELD("variation", GenesSettings, variation, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Scales the noise of every blend."},
    {MIXING("traitBlend", BLEND_TRAIT, "[0.1,0.9]", "[0,1]", "0.65", "0.1"),
     .doc = "How traits blend."},
    {MIXING("talentBlend", BLEND_TALENT, "[0.6,1.4]", "[0.2,2]", "0.7", "0.08"),
     .doc = "How talents blend."},
    {MIXING("instinctBlend", BLEND_INSTINCT, "[0.8,1.25]", "[0.5,1.5]", "0", "0.1"),
     .doc = "How instincts blend."},
    {MIXING("lookBlend", BLEND_LOOK, "[0,1]", "[0,1]", "0.65", "0.1"), .doc = "How looks blend."},
    {FIELD("jump", GenesSettings, jump, KIND_STRUCT), .type = &leap_type,
     .initial = "{\"chance\":0.12,\"by\":0.35}",
     .doc = "A mutation that moves one trait, either way."},
    {FIELD("gift", GenesSettings, gift, KIND_STRUCT), .type = &leap_type,
     .initial = "{\"chance\":0.1,\"by\":0.4}", .doc = "A mutation that raises one talent."},
};
const Type genes_settings_type = {TYPE(GenesSettings, settings_fields)};

static const Field carried_fields[] = {
    {FIELD("gene", Carried, gene, KIND_DEF), .table = &gene_table, .doc = "The gene."},
    {FIELD("copies", Carried, copies, ID_LIST), .flags = ONE_OR_MANY,
     .doc = "The alleles carried. One stands for every copy."},
};
static const Type carried_type = {TYPE(Carried, carried_fields)};

#define BLENDED_FIELDS(sort, ...)                                                                  \
    {                                                                                              \
        {FIELD("id", Blended, blend, KIND_DEF), .table = &blend_tables[sort],                      \
         .doc = "The blend."},                                                                     \
        {                                                                                          \
            FIELD("value", Blended, value, KIND_FIXED), __VA_ARGS__                                \
        }                                                                                          \
    }

static const Field trait_fields[] = BLENDED_FIELDS(BLEND_TRAIT, .doc = "As stored.");
static const Field talent_fields[] = BLENDED_FIELDS(BLEND_TALENT, .doc = "As stored.");
static const Field instinct_fields[] = BLENDED_FIELDS(BLEND_INSTINCT, .doc = "As stored.");
static const Field look_fields[] = BLENDED_FIELDS(BLEND_LOOK, .doc = "As stored.");
static const Type blended_types[BLEND_SORTS] = {
    [BLEND_TRAIT] = {TYPE(Blended, trait_fields)},
    [BLEND_TALENT] = {TYPE(Blended, talent_fields)},
    [BLEND_INSTINCT] = {TYPE(Blended, instinct_fields)},
    [BLEND_LOOK] = {TYPE(Blended, look_fields)},
};

static const char *const mutation_kinds[] = {"gene", "trait", "talent", NULL};

/* clang-format off */
#define MUTATION_FIELDS(T, in)                                                                     \
    {FIELD("kind", T, in kind, KIND_ENUM), .words = mutation_kinds, .doc = "What mutated."},       \
    {FIELD("what", T, in what, KIND_ID), .doc = "Its id."},                                        \
    {FIELD("by", T, in by, KIND_FIXED), .flags = SPARSE, .doc = "How far a blend moved."},         \
    {FIELD("to", T, in to, KIND_ID), .flags = SPARSE, .doc = "The new allele."}
/* clang-format on */

static const Field mutation_fields[] = {MUTATION_FIELDS(Mutation, )};
static const Type mutation_type = {TYPE(Mutation, mutation_fields)};

#define BLENDS(name, sort) FIELD(name, Genome, blends[sort], KIND_MAP), .type = &blended_types[sort]

static const Field genome_fields[] = {
    {FIELD("genes", Genome, genes, KIND_MAP), .type = &carried_type, .doc = "Alleles, by gene."},
    {BLENDS("traits", BLEND_TRAIT), .doc = "Stored traits."},
    {BLENDS("talents", BLEND_TALENT), .doc = "Stored talents."},
    {BLENDS("instincts", BLEND_INSTINCT), .doc = "Stored instincts."},
    {BLENDS("looks", BLEND_LOOK), .doc = "Stored looks."},
    {FIELD("mut", Genome, mutations, KIND_LIST),
     .item = ITEM(Mutation, KIND_STRUCT, .type = &mutation_type), .flags = SPARSE,
     .doc = "The mutations that they were born with."},
};
const Type genome_type = {TYPE(Genome, genome_fields)};
const Type partial_genome_type = {.name = "PartialGenome",
                                  .size = sizeof(Genome),
                                  .count = COUNT_OF(genome_fields) - 1,
                                  .fields = genome_fields};

typedef struct {
    PersonId id;
    Mutation mutation;
} Mutated;

static const Field mutated_fields[] = {
    {FIELD("id", Mutated, id, KIND_PERSON), .doc = "The child."},
    MUTATION_FIELDS(Mutated, mutation.),
};
static const Type mutated_type = {TYPE(Mutated, mutated_fields)};

const EventType mutated_event = {.name = "genes:mutated",
                                 .doc = "A child was born with something that it did not inherit.",
                                 .data = &mutated_type,
                                 .sight = SEEN_BY_SUBJECT,
                                 .weight = 0.1,
                                 .tell = "{id} took after neither parent in {what}"};

void genes_announce(World *world, PersonId child)
{
    EACH (const Mutation, mutation, genome_of(world, child)->mutations)
        emit(world, &mutated_event, &(Mutated){child, *mutation});
}
