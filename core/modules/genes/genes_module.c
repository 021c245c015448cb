/* The module `genes`: loading, methods, terms and the sheet. */
#include "core/kernel/health.h"
#include "core/modules/genes/genome.h"
#include <string.h>

static bool anything_declared(const World *world)
{
    uint32_t count = rows_of(world, &gene_table)->all.count;
    for (BlendSort sort = 0; sort < BLEND_SORTS; sort++)
        count += rows_of(world, &blend_tables[sort])->all.count;
    return count > 0;
}

bool genes_carry_trait(const World *world, Sym trait)
{
    return def_find(world, &blend_tables[BLEND_TRAIT], trait) != NULL;
}

/* Loading */

static const Type state_type = {.name = "GenesState", .size = sizeof(GenesState)};

static const Field person_fields[] = {
    {FIELD("genomes", PersonGenes, genome, KIND_STRUCT), .type = &genome_type,
     .doc = "What each person carries."},
};
static const Type person_type = {TYPE(PersonGenes, person_fields)};

typedef struct {
    Genome genome;
} PersonGenesDef;

static const Field person_def_fields[] = {
    {FIELD("genome", PersonGenesDef, genome, KIND_STRUCT), .type = &partial_genome_type,
     .doc = "Any part of their genome. The rest is inherited or drawn."},
};
static const Type person_def_type = {TYPE(PersonGenesDef, person_def_fields)};

static void open_genes(World *world)
{
    GenesState *state = module_state(world, MODULE_GENES);
    *state = (GenesState){.value = sym(world, "value"), .other = sym(world, "other")};
}

static void vet(Reader *reader, const Newcomer *newcomers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const PersonGenesDef *def = newcomers[i].parts[MODULE_GENES];
        genome_check(&def->genome, PATH_KEY(newcomers[i].at, "genome"), reader->errors);
    }
}

static void admit(World *world, const Newcomer *newcomer)
{
    if (!anything_declared(world))
        return;
    const PersonGenesDef *def = newcomer->parts[MODULE_GENES];
    genome_take(world, newcomer->id, &def->genome, newcomer->known);
    genes_of(world, newcomer->id)->pending = true;
}

static void declared(World *world, const json_t *given)
{
    if (!given || !anything_declared(world))
        return;
    EACH (const PersonId, person, world->living)
        genes_of(world, *person)->pending = true;
    EACH (const PersonId, person, world->living)
        genome_complete(world, *person);
}

static void settle(World *world, const Newcomer *newcomer)
{
    genome_complete(world, newcomer->id);
}

/* Methods */

typedef struct {
    PersonId id;
    Genome genome;
} GenomeArgs;

static const Field genome_args_fields[] = {
    {FIELD("id", GenomeArgs, id, KIND_PERSON), .flags = REQUIRED, .doc = "Whose genome."},
    {FIELD("genome", GenomeArgs, genome, KIND_STRUCT), .type = &partial_genome_type,
     .flags = REQUIRED, .doc = "The parts to replace."},
};
static const Type set_type = {TYPE(GenomeArgs, genome_args_fields)};
static const Type whose_type = {
    .name = "WhoseGenome", .size = sizeof(GenomeArgs), .count = 1, .fields = genome_args_fields};

static bool check_set(const World *world, const void *args, Errors *errors)
{
    (void)world;
    return genome_check(&((const GenomeArgs *)args)->genome, PATH_KEY(NULL, "genome"), errors);
}

static void apply_set(World *world, void *args, Writer *result)
{
    (void)result;
    const GenomeArgs *set = args;
    genome_take(world, set->id, &set->genome, true);
}

static void query_genome(const World *world, const void *args, Writer *result)
{
    put_struct(result, &genome_type, genome_of(world, ((const GenomeArgs *)args)->id));
}

static void put_shown(const World *world, PersonId person, Writer *out)
{
    const Genome *genome = genome_of(world, person);
    put_object(out);
    put_object(put_key(out, "genes"));
    EACH (const Carried, carried, genome->genes)
        put_value(put_sym_key(out, carried->gene->def.id), gene_shown(world, person, carried));
    put_object_end(out);
    put_object(put_key(out, "looks"));
    EACH (const Blended, look, genome->blends[BLEND_LOOK])
        put_value(put_sym_key(out, look->blend->def.id), blend_shown(world, person, look));
    put_object_end(out);
    put_object_end(out);
}

static void query_appearance(const World *world, const void *args, Writer *result)
{
    put_shown(world, ((const GenomeArgs *)args)->id, result);
}

static const Method methods[] = {
    {.name = "genes.set",
     .doc = "Replaces part of a genome, and the traits, talents and instincts that it gives.",
     .params = &set_type,
     .check = check_set,
     .apply = apply_set},
    {.name = "genes.genome",
     .doc = "What someone carries.",
     .params = &whose_type,
     .returns = "Their genome.",
     .shape = SHAPE("Genome", &genome_type),
     .query = query_genome,
     .access = {TO_VIEWERS}},
    {.name = "genes.appearance",
     .doc = "What someone's genes and looks show as.",
     .params = &whose_type,
     .returns = "`{genes, looks}`, each by id.",
     .shape = SHAPE("Appearance"),
     .query = query_appearance,
     .access = {TO_ALL, "id"}},
    {0},
};

/* Terms. For `gene`, `word` is the sort of blend, or BLEND_SORTS for a gene. */

static bool bind_gene(Reader *reader, Arg *arg, const Path *at)
{
    Nearest nearest = {.to = arg->text->text};
    for (arg->word = BLEND_SORTS; arg->word >= 0; arg->word--) {
        const Table *table = arg->word == BLEND_SORTS ? &gene_table : &blend_tables[arg->word];
        arg->def = def_find(reader->world, table, arg->text);
        if (arg->def)
            return true;
        EACH (Def *const, def, rows_of(reader->world, table)->all)
            nearest_offer(&nearest, (*def)->id->text);
    }
    return refuse_unknown(reader->errors, ERROR_INVALID, at, "gene", &nearest);
}

static Value gene_term(const Ctx *ctx, const Arg *arg)
{
    const Genome *genome = genome_of(ctx->world, ctx->person);
    if (arg->word == BLEND_SORTS) {
        const Carried *carried = find_by_def(&genome->genes, arg->def);
        return carried ? gene_shown(ctx->world, ctx->person, carried) : value_null();
    }
    const Blended *blended = find_by_def(&genome->blends[arg->word], arg->def);
    return blended ? blend_shown(ctx->world, ctx->person, blended) : value_null();
}

static bool bind_carries(Reader *reader, Arg *arg, const Path *at)
{
    const char *text = arg->text->text, *dot = strchr(text, '.');
    if (!dot)
        return refuse(reader->errors, at, "\"carries:%s\" must be carries:<gene>.<allele>", text);
    const Gene *gene = resolve_def(reader, &gene_table,
                                   sym_format(reader->world, "%.*s", (int)(dot - text), text), at);
    arg->def = gene;
    arg->second = sym(reader->world, dot + 1);
    /* A gene that is not read yet has no alleles, and one in a snapshot may have lost this one. */
    if (gene && gene->alleles.count && !reader->stored && !syms_have(&gene->alleles, arg->second))
        return refuse_allele(reader->errors, gene, arg->second, at);
    return gene != NULL;
}

static Value carries_term(const Ctx *ctx, const Arg *arg)
{
    const Carried *carried = find_by_def(&genome_of(ctx->world, ctx->person)->genes, arg->def);
    return value_bool(carried && syms_have(&carried->copies, arg->second));
}

static const Term terms[] = {
    {.name = "gene",
     .usage = "gene:<id>",
     .doc = "What a gene, a look or another blend shows as.",
     .arg = {.kind = ARG_TEXT, .bind = bind_gene},
     .eval = gene_term},
    {.name = "carries",
     .usage = "carries:<gene>.<allele>",
     .doc = "Whether they carry an allele, shown or not.",
     .arg = {.kind = ARG_TEXT, .bind = bind_carries},
     .eval = carries_term},
    {0},
};

static void sheet(const World *world, PersonId person, Writer *out)
{
    if (!anything_declared(world))
        return;
    put_struct(put_key(out, "genome"), &genome_type, genome_of(world, person));
    put_shown(world, person, put_key(out, "appearance"));
}

/* Invariants */

static bool genome_is_whole(const World *world, const Genome *genome)
{
    bool whole = genome->genes.count == rows_of(world, &gene_table)->all.count;
    for (BlendSort sort = 0; sort < BLEND_SORTS; sort++)
        whole &= genome->blends[sort].count == rows_of(world, &blend_tables[sort])->all.count;
    EACH (const Carried, carried, genome->genes) {
        whole &= carried->copies.count == (uint32_t)carried->gene->copies;
        EACH (const Sym, copy, carried->copies)
            whole &= syms_have(&carried->gene->alleles, *copy);
    }
    return whole;
}

static void validate_genomes(Reader *reader)
{
    const World *world = reader->world;
    if (!anything_declared(world))
        return;
    EACH (const PersonId, person, world->living)
        if (!genome_is_whole(world, genome_of(world, *person)))
            refuse_state(
                reader, MODULE_GENES, "genomes", *person,
                "must have every declared gene and blend, with the right number of known alleles");
}

static void sample_genomes(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    if (!anything_declared(world))
        return;
    EACH (const PersonId, person, world->living)
        if (!genome_is_whole(world, genome_of(world, *person)))
            health_find(health, FINDING_BROKEN, "%s's genome does not match what is declared",
                        identity(world, *person)->key->text);
}

static const HealthCheck health[] = {
    {.name = "genomes",
     .doc = "Everyone carries every declared gene and blend, and only known alleles.",
     .sample = sample_genomes},
    {0},
};

static const Outline sheet_shape = {
    "{'genome': 'Genome', 'appearance': {'#': 'Appearance',"
    " 'genes': {'*': 'string|number|boolean|null'},"
    " 'looks': {'*': 'string|number|boolean|null'}}}",
    (const Type *const[]){&genome_type, NULL},
};

const Module genes_module = {
    .name = "genes",
    .doc = "What children inherit: genes with dominance, blended numbers, and mutations.",
    .settings = &genes_settings_type,
    .tables =
        (const Table *const[]){&gene_table, &blend_tables[BLEND_TRAIT], &blend_tables[BLEND_TALENT],
                               &blend_tables[BLEND_INSTINCT], &blend_tables[BLEND_LOOK], NULL},
    .person_def = &person_def_type,
    .state = &state_type,
    .person_state = &person_type,
    .rare = true,
    .callbacks_size = sizeof(GenesCallbacks),
    .methods = methods,
    .terms = terms,
    .events = (const EventType *const[]){&mutated_event, NULL},
    .health = health,
    .open = open_genes,
    .vet = vet,
    .validate_state = validate_genomes,
    .admit = admit,
    .declared = declared,
    .settle = settle,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
};
