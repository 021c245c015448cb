#include "core/modules/plots/promises.h"
#include "core/modules/plots/definitions.h"

typedef struct {
    const Plot *plot;
} Promise;

static const Field promise_fields[] = {
    {FIELD("plot", Promise, plot, PLOT),
     .doc = "Makes it a promise: it begins this plot, with the speaker as `promiser` and the "
            "listener as `promisee`."},
};
const Type promise_type = {TYPE(Promise, promise_fields), .sparse = true};

static const Plot *plot_of(const void *rule)
{
    return ((const Promise *)def_extension(rule, MODULE_PLOTS))->plot;
}

void promises_validate(Reader *reader)
{
    const World *world = reader->world;
    EACH (Def *const, rule, rows_of(world, &move_table)->all) {
        const Plot *plot = plot_of(*rule);
        if (plot && !(plot_role_named(plot, sym(world, "promiser")) &&
                      plot_role_named(plot, sym(world, "promisee"))))
            refuse_def(reader, *rule, "plot", "must have the roles `promiser` and `promisee`");
    }
}

bool is_promise(const MoveRule *rule)
{
    return plot_of(rule) != NULL;
}

void make_promise(World *world, const MoveRule *rule, PersonId by, PersonId to)
{
    if (!is_promise(rule))
        return;
    Cast cast = {0};
    ((Casting *)put_by_sym(&cast, sym(world, "promiser")))->person = by;
    ((Casting *)put_by_sym(&cast, sym(world, "promisee")))->person = to;
    plot_begin(world, plot_of(rule), &cast, NULL, world->because.seq);
    vec_free(&cast);
}
