#include "core/modules/plots/internal.h"
#include "core/modules/plots/promises.h"
#include <string.h>

static void open_plots(World *world)
{
    PlotsState *state = plots_state(world);
    kernel_callbacks(world)->notice = plots_notice;
    *exchange_callbacks(world) = (ExchangeCallbacks){is_promise, make_promise};
    state->words.seq = sym(world, "seq");
    state->words.waited = sym(world, "waited");
    for (const EventType *const *type = kernel_module.events; *type; type++)
        if (strcmp((*type)->name, "gone") == 0)
            state->gone = *type;
}

static void close_person(void *person)
{
    vec_free(&((PlotPerson *)person)->runs);
}

static Value plotting_term(const Ctx *ctx, const Arg *arg)
{
    PersonId target = ctx->target;
    uint32_t count = 0;
    EACH (const int64_t, id, plot_person(ctx->world, ctx->person)->runs) {
        const Run *run = run_find(ctx->world, *id);
        count += *id < SIFT_IDS && (!arg->def || run->plot == arg->def) &&
                 (!target || cast_has(&run->cast, target));
    }
    return value_number(count);
}

static const Term terms[] = {
    {"plots",
     "plots[:<plot>]",
     "How many plots, or how many of that one, the person is in; with the target, if there is one.",
     {ARG_DEF, true, &plot_table},
     .eval = plotting_term},
    {0},
};

const Module plots_module = {
    .name = "plots",
    .doc = "Small stories with several roles, which begin on events and go from stage to stage.",
    .settings = &plot_settings_type,
    .tables = (const Table *const[]){&plot_table, NULL},
    .declarations = &plots_declarations_type,
    .extensions = (const Extension[]){{&move_table, &promise_type}, {0}},
    .state = &plots_state_type,
    .person_state = &plot_person_type,
    .rare = true,
    .methods = plot_methods,
    .terms = terms,
    .events = (const EventType *const[]){&plot_stage_event, NULL},
    .views = plot_views,
    .timers = (const Timer *const[]){&cue_timer, &wake_timer, &want_timer, NULL},
    .health = plot_health,
    .open = open_plots,
    .expand = plots_expand,
    .validate = promises_validate,
    .validate_state = plots_validate_state,
    .rebuild = plots_rebuild,
    .declared = plots_declared,
    .hourly = plots_hourly,
    .close_person = close_person,
    .close = plots_close,
};
