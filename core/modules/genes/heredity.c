/* Drawing, inheriting, mutating and showing a genome. Each gene and blend of each person has a
 * stream of its own, so declaring another changes none of the rest. */
#include "core/modules/genes/genome.h"
#include "core/modules/town/town.h"
#include <math.h>
#include <string.h>

/* The genomes that one is drawn from. A lone parent stands for both, and a founder has none. */
typedef struct {
    PersonId child;
    const Genome *parents[2];
    bool newborn;
} Cross;

static Stream stream_for(const World *world, PersonId person, const Def *def)
{
    const char *table = def->rows->table->name;
    uint64_t key = luck_mix(text_hash(table, strlen(table)), def->id->hash);
    return keyed_stream(world, identity(world, person)->luck, key);
}

/* Showing */

uint32_t allele_rank(const Gene *gene, Sym allele)
{
    uint32_t rank = 0;
    while (rank < gene->alleles.count && gene->alleles.at[rank] != allele)
        rank++;
    return rank;
}

/* `express` is evaluated with no person, so it cannot refer to itself. Its random draws are
 * fixed. */
static Value expressed(const World *world, PersonId person, const Def *def, const Expr *express,
                       Ctx ctx)
{
    Stream stream = stream_for(world, person, def);
    stream = stream_open(stream.state, 1);
    ctx.world = world;
    ctx.stream = &stream;
    return value_stored(expr_value(express, &ctx));
}

Value gene_shown(const World *world, PersonId person, const Carried *carried)
{
    const Gene *gene = carried->gene;
    Sym first = carried->copies.at[0], last = carried->copies.at[carried->copies.count - 1];
    bool first_shows = allele_rank(gene, first) <= allele_rank(gene, last);
    Value dominant = value_text(first_shows ? first : last);
    if (!gene->express)
        return dominant;
    const GenesState *state = module_state(world, MODULE_GENES);
    Datum data[] = {{state->value, dominant},
                    {state->other, value_text(first_shows ? last : first)}};
    Ctx ctx = {.data = data, .data_count = COUNT_OF(data)};
    EACH (const Sym, copy, carried->copies)
        ctx.x += *copy == gene->alleles.at[0];
    return expressed(world, person, &gene->def, gene->express, ctx);
}

Value blend_shown(const World *world, PersonId person, const Blended *blended)
{
    const Blend *blend = blended->blend;
    double x = real(blended->value);
    return blend->express ? expressed(world, person, &blend->def, blend->express, (Ctx){.x = x})
                          : value_number(x);
}

/* The person's traits, talents or instincts, whichever this sort of blend sets. NULL for looks. */
static Amounts *shown_in(const World *world, PersonId person, BlendSort sort)
{
    Person *self = person_at(world, person);
    Amounts *const homes[BLEND_SORTS] = {[BLEND_TRAIT] = &self->traits,
                                         [BLEND_TALENT] = &self->talents,
                                         [BLEND_INSTINCT] = &self->instincts};
    return homes[sort];
}

static void show(World *world, PersonId person, BlendSort sort, const Blended *blended)
{
    Amounts *shown = shown_in(world, person, sort);
    if (!shown)
        return;
    double value = as_number(blend_shown(world, person, blended));
    amount_set(shown, blended->blend->def.id,
               sort == BLEND_TRAIT ? clamp01(value) : greater(value, 0));
}

/* Genes */

/* By weight, and never `except`. NULL if there is no other. */
static Sym draw_allele(const Gene *gene, Sym except, Stream *stream)
{
    double weights[ALLELE_LIMIT];
    for (uint32_t i = 0; i < gene->alleles.count; i++)
        weights[i] = gene->alleles.at[i] == except ? 0
                     : gene->weights.count         ? gene->weights.at[i]
                                                   : 1;
    int drawn = draw_weighted(stream, weights, gene->alleles.count);
    return drawn < 0 ? NULL : gene->alleles.at[drawn];
}

static Sym draw_copy(const Genome *parent, const Gene *gene, Stream *stream)
{
    if (!parent)
        return draw_allele(gene, NULL, stream);
    const Carried *carried = find_by_def(&parent->genes, gene);
    return carried->copies.at[draw_index(stream, carried->copies.count)];
}

static void mutate_gene(const World *world, Genome *genome, Carried *carried, Stream *stream)
{
    const Gene *gene = carried->gene;
    if (!draw_chance(stream, gene->mutate * genes_settings(world)->mutation))
        return;
    Sym *copy = &carried->copies.at[draw_index(stream, carried->copies.count)];
    Sym to = draw_allele(gene, *copy, stream);
    if (!to)
        return;
    *copy = to;
    vec_push(&genome->mutations, (Mutation){.kind = MUTATED_GENE, .what = gene->def.id, .to = to});
}

/* Fits carried alleles to the gene, which `define` may have changed. A lone allele is doubled if
 * the gene has two copies, and an unknown one is drawn afresh. */
static void fit_copies(Carried *carried, Stream *stream)
{
    const Gene *gene = carried->gene;
    Sym first = carried->copies.at[0];
    if (carried->copies.count < (uint32_t)gene->copies)
        vec_push(&carried->copies, first);
    carried->copies.count = (uint32_t)gene->copies;
    EACH (Sym, copy, carried->copies)
        if (!syms_have(&gene->alleles, *copy))
            *copy = draw_allele(gene, NULL, stream);
}

static void complete_gene(World *world, const Cross *cross, const Gene *gene)
{
    Genome *genome = genome_of(world, cross->child);
    Carried *carried = put_by_def(&genome->genes, gene);
    Stream stream = stream_for(world, cross->child, &gene->def);
    if (carried->copies.count) {
        fit_copies(carried, &stream);
        return;
    }
    uint32_t side = gene->copies == 1 ? draw_index(&stream, 2) : 0;
    for (int32_t i = 0; i < gene->copies; i++) {
        Sym copy = draw_copy(cross->parents[side++], gene, &stream);
        vec_push(&carried->copies, copy);
    }
    if (cross->newborn)
        mutate_gene(world, genome, carried, &stream);
}

/* Blends */

static Mixing mixing_of(const World *world, BlendSort sort, const Blend *blend)
{
    const Mixing *usual = &genes_settings(world)->mixing[sort], *own = &blend->own;
    return (Mixing){
        .founders = blend->has_founders ? own->founders : usual->founders,
        .bounds = blend->has_bounds ? own->bounds : usual->bounds,
        .cross = blend->has_cross ? own->cross : usual->cross,
        .noise = blend->has_noise ? own->noise : usual->noise,
    };
}

/* Rounded, and then held within its bounds. */
static Fixed fitted(const Blend *blend, const Mixing *mixing, double value)
{
    double step = as_number(blend->round);
    return fixed(
        clamp(step > 0 ? round(value / step) * step : value, mixing->bounds.lo, mixing->bounds.hi));
}

static double stored_by(const Genome *genome, BlendSort sort, const Blend *blend)
{
    return real(((const Blended *)find_by_def(&genome->blends[sort], blend))->value);
}

/* child = cross * a random parent's + (1 - cross) * the parents' mean +- noise * variation */
static Fixed draw_blend(const World *world, const Cross *cross, BlendSort sort, const Blend *blend)
{
    Mixing mixing = mixing_of(world, sort, blend);
    Stream stream = stream_for(world, cross->child, &blend->def);
    if (!cross->parents[0])
        return fitted(blend, &mixing, draw_range(&stream, mixing.founders));
    double theirs[] = {stored_by(cross->parents[0], sort, blend),
                       stored_by(cross->parents[1], sort, blend)};
    double one = theirs[draw_index(&stream, 2)], mean = (theirs[0] + theirs[1]) / 2;
    double noise =
        draw_range(&stream, (Range){-1, 1}) * mixing.noise * genes_settings(world)->variation;
    return fitted(blend, &mixing, mixing.cross * one + (1 - mixing.cross) * mean + noise);
}

typedef VEC(const Blend *) Blends;

/* A jump or a gift, to one of the blends that were inherited. */
static void leap(World *world, PersonId child, BlendSort sort, const Blends *inherited)
{
    const GenesSettings *settings = genes_settings(world);
    const Leap *size = sort == BLEND_TRAIT ? &settings->jump : &settings->gift;
    Stream stream = person_stream(world, child);
    if (!draw_chance(&stream, size->chance * settings->mutation))
        return;
    const Blend *blend = inherited->at[draw_index(&stream, inherited->count)];
    double by = sort == BLEND_TRAIT && draw_chance(&stream, 0.5) ? -size->by : size->by;
    Genome *genome = genome_of(world, child);
    Blended *blended = find_by_def(&genome->blends[sort], blend);
    Mixing mixing = mixing_of(world, sort, blend);
    Fixed moved = fitted(blend, &mixing, real(blended->value) + by) - blended->value;
    if (!moved)
        return;
    blended->value += moved;
    show(world, child, sort, blended);
    MutationKind kind = sort == BLEND_TRAIT ? MUTATED_TRAIT : MUTATED_TALENT;
    vec_push(&genome->mutations,
             (Mutation){.kind = kind, .what = blend->def.id, .by = fixed_add(moved, 0)});
}

static void complete_blends(World *world, const Cross *cross, BlendSort sort)
{
    Blendeds *stored = &genome_of(world, cross->child)->blends[sort];
    Amounts *shown = shown_in(world, cross->child, sort);
    Blends drawn = {0};
    EACH (Def *const, def, rows_of(world, &blend_tables[sort])->all) {
        const Blend *blend = (const Blend *)*def;
        const Amount *given = shown ? find_by_sym(shown, blend->def.id) : NULL;
        Blended *blended = find_by_def(stored, blend);
        if (!blended) {
            blended = put_by_def(stored, blend);
            blended->value = given ? given->amount : draw_blend(world, cross, sort, blend);
            if (!given)
                vec_push(&drawn, blend);
        }
        if (!given)
            show(world, cross->child, sort, blended);
    }
    if (cross->newborn && drawn.count && (sort == BLEND_TRAIT || sort == BLEND_TALENT))
        leap(world, cross->child, sort, &drawn);
    vec_free(&drawn);
}

/* Whole genomes */

static void complete(World *world, const Descent *descent)
{
    Cross cross = {.child = descent->child, .newborn = descent->newborn};
    for (int i = 0; i < 2; i++) {
        PersonId parent = descent->parents[person_lives(world, descent->parents[i]) ? i : 1 - i];
        cross.parents[i] = person_lives(world, parent) ? genome_of(world, parent) : NULL;
    }
    EACH (Def *const, gene, rows_of(world, &gene_table)->all)
        complete_gene(world, &cross, (const Gene *)*gene);
    for (BlendSort sort = 0; sort < BLEND_SORTS; sort++)
        complete_blends(world, &cross, sort);
    genes_of(world, cross.child)->pending = false;
}

static bool is_pending(const World *world, PersonId person)
{
    return person_lives(world, person) && has_rare_state(world, person) &&
           genes_of(world, person)->pending;
}

void genome_complete(World *world, PersonId person)
{
    if (!is_pending(world, person))
        return;
    People line = {0};
    vec_push(&line, person);
    while (line.count) {
        Descent descent = genes_callbacks(world)->descent(world, line.at[line.count - 1]);
        PersonId parent = descent.parents[is_pending(world, descent.parents[0]) ? 0 : 1];
        if (is_pending(world, parent)) {
            vec_push(&line, parent);
        } else {
            complete(world, &descent);
            line.count--;
        }
    }
    vec_free(&line);
}

void genome_take(World *world, PersonId person, const Genome *given, bool replace)
{
    Genome *genome = genome_of(world, person);
    EACH (const Carried, wanted, given->genes) {
        Carried *carried = put_by_def(&genome->genes, wanted->gene);
        carried->copies.count = 0;
        for (uint32_t i = 0; i < (uint32_t)wanted->gene->copies; i++)
            vec_push(&carried->copies, wanted->copies.at[i % wanted->copies.count]);
    }
    for (BlendSort sort = 0; sort < BLEND_SORTS; sort++) {
        EACH (const Blended, wanted, given->blends[sort]) {
            *(Blended *)put_by_def(&genome->blends[sort], wanted->blend) = *wanted;
            if (replace)
                show(world, person, sort, wanted);
        }
    }
}

bool refuse_allele(Errors *errors, const Gene *gene, Sym allele, const Path *at)
{
    Nearest nearest = {.to = allele->text};
    EACH (const Sym, known, gene->alleles)
        nearest_offer(&nearest, (*known)->text);
    return refuse_unknown(errors, ERROR_INVALID, at, "allele", &nearest);
}

bool genome_check(const Genome *given, const Path *at, Errors *errors)
{
    size_t before = errors->total;
    const Path *genes = PATH_KEY(at, "genes");
    EACH (const Carried, carried, given->genes) {
        const Gene *gene = carried->gene;
        const Path *here = PATH_KEY(genes, gene->def.id->text);
        if (!carried->copies.count || carried->copies.count > (uint32_t)gene->copies)
            refuse(errors, here, "must name %s",
                   gene->copies == 1 ? "one allele" : "one or two alleles");
        EACH (const Sym, copy, carried->copies)
            if (!syms_have(&gene->alleles, *copy))
                refuse_allele(errors, gene, *copy, here);
    }
    return errors->total == before;
}
