/* Reading a model's proofs. */
#include "core/base/sort.h"
#include "core/modules/knowledge/model.h"
#include <stdlib.h>

static void visit(Model *model, uint32_t number, bool only_sourced, Numbers *seen)
{
    Fact *fact = &model->facts.at[number];
    model->effort--;
    if (fact->walk == model->walks || (only_sourced && !fact->sourced))
        return;
    fact->walk = model->walks;
    vec_push(seen, number);
}

static void walk(Model *model, const uint32_t *facts, uint32_t count, bool only_sourced,
                 Numbers *seen)
{
    int64_t before = model->effort;
    model->walks++;
    seen->count = 0;
    for (uint32_t i = 0; i < count; i++)
        visit(model, facts[i], only_sourced, seen);
    for (uint32_t next = 0; next < seen->count; next++) {
        const Fact *fact = &model->facts.at[seen->at[next]];
        for (uint32_t i = 0; i < premise_count(fact); i++)
            visit(model, model->numbers.at[fact->premises + i], only_sourced, seen);
    }
    model_bill(model, before);
}

void model_support(Model *model, const uint32_t *facts, uint32_t count, Numbers *support)
{
    walk(model, facts, count, false, support);
}

static int by_text(const void *a, const void *b)
{
    return sym_compare(*(const Sym *)a, *(const Sym *)b);
}

void model_provenance(Model *model, const uint32_t *facts, uint32_t count, Syms *sources)
{
    Numbers support = {0};
    Index listed = {0};
    walk(model, facts, count, true, &support);
    sources->count = 0;
    EACH (const uint32_t, number, support) {
        const Statement *by = model->facts.at[*number].by;
        for (uint32_t i = 0; i < by->source_count; i++) {
            if (index_find(&listed, by->sources[i].text))
                continue;
            index_link(&listed, by->sources[i].text, by);
            vec_push(sources, by->sources[i].text);
        }
    }
    if (sources->count > 1)
        stable_sort((void *)sources->at, sources->count, sizeof(Sym), by_text);
    index_free(&listed);
    vec_free(&support);
}

void spell_ground(Writer *out, const Model *model, const Ground *ground)
{
    if (ground->type)
        spell_term(out, ground->type, ground->name, ground->time);
    else
        put_bytes(out, ground->name->text, ground->name->size);
    for (uint32_t i = 0; i < ground->arity; i++) {
        put_bytes(out, i ? ", " : "(", i ? 2 : 1);
        spell_ground(out, model, ground_argument(model, ground, i));
    }
    if (ground->arity)
        put_bytes(out, ")", 1);
}
