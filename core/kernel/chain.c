/* Chains of causes. An item that a step queues for the same game minute continues that step's
 * chain. All the branches of a chain share one count of steps, so content that loops or multiplies
 * is cut off whatever its shape. A chain is stored in the state only once a queued item continues
 * it. */
#include "core/kernel/internal.h"

enum { NESTING_LIMIT = 100, STEPS_NAMED = 50, NAMES_LIMIT = 8 };

static const Field chain_fields[] = {
    {FIELD("steps", Chain, steps, KIND_INT), .flags = BOUNDED, .min = 0, .max = CHAIN_LIMIT,
     .doc = "How many steps it took."},
    {FIELD("definitions", Chain, definitions, KIND_LIST), .item = ITEM(Sym, KIND_TEXT),
     .cap = NAMES_LIMIT, .doc = "The ids of the definitions behind its last steps."},
    {FIELD("cut", Chain, cut, KIND_BOOL), .flags = SPARSE},
};
const Type chain_type = {TYPE(Chain, chain_fields)};

static const Type runaway_type = {
    .name = "Runaway", .size = sizeof(Chain), .count = 2, .fields = chain_fields};
const EventType runaway_event = {
    "runaway",
    "A chain of causes took 10,000 steps within a game minute, or nested 100 deep, and was cut.",
    &runaway_type, SEEN_BY_NOBODY};

static Chain *present_chain(const World *world)
{
    Kernel *kernel = world->kernel;
    return kernel->chain ? &kernel_state(world)->chains.at[kernel->chain - 1] : &kernel->new_chain;
}

static void start_new_chain(Kernel *kernel)
{
    kernel->chain = 0;
    kernel->new_chain.steps = 0;
    kernel->new_chain.cut = false;
    kernel->new_chain.definitions.count = 0;
}

void chain_resume(World *world, int32_t chain)
{
    KernelState *state = kernel_state(world);
    if (state->chains.count && state->chain_minute != world->now / MINUTE) {
        EACH (Chain, old, state->chains)
            vec_free(&old->definitions);
        state->chains.count = 0;
        state->chain_minute = 0;
    }
    start_new_chain(world->kernel);
    if (chain > 0 && (uint32_t)chain <= state->chains.count)
        world->kernel->chain = chain;
}

int32_t chain_carried(World *world, Fixed t)
{
    Kernel *kernel = world->kernel;
    if (t / MINUTE != world->now / MINUTE || (kernel->sweeping && !kernel->nesting))
        return 0;
    if (!kernel->chain && kernel->new_chain.steps) {
        KernelState *state = kernel_state(world);
        vec_push(&state->chains, kernel->new_chain);
        state->chain_minute = world->now / MINUTE;
        kernel->new_chain = (Chain){0};
        kernel->chain = (int32_t)state->chains.count;
    }
    return kernel->chain;
}

static void name_definition(Chain *chain, Sym definition)
{
    if (definition && chain->definitions.count < NAMES_LIMIT &&
        !syms_have(&chain->definitions, definition))
        vec_push(&chain->definitions, definition);
}

void chain_cut(World *world, Sym definition)
{
    Chain *chain = present_chain(world);
    if (chain->cut)
        return;
    chain->cut = true;
    name_definition(chain, definition);
    emit(world, &runaway_event, chain);
}

bool chain_step(World *world, Sym definition)
{
    Kernel *kernel = world->kernel;
    if (kernel->sweeping && !kernel->nesting)
        start_new_chain(kernel);
    Chain *chain = present_chain(world);
    if (chain->cut)
        return false;
    chain->steps++;
    if (chain->steps > CHAIN_LIMIT - STEPS_NAMED || kernel->nesting > NESTING_LIMIT - STEPS_NAMED)
        name_definition(chain, definition);
    if (chain->steps >= CHAIN_LIMIT || kernel->nesting >= NESTING_LIMIT)
        chain_cut(world, definition);
    return !chain->cut;
}

bool chain_enter(World *world, Sym definition)
{
    if (!chain_step(world, definition))
        return false;
    world->kernel->nesting++;
    return true;
}

void chain_leave(World *world)
{
    world->kernel->nesting--;
}
