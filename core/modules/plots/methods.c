/* The inputs, looks and view of plots. */
#include "core/base/sort.h"
#include "core/modules/plots/internal.h"
#include "core/modules/town/sight.h"
#include <stdlib.h>

typedef struct {
    const Plot *plot;
    Cast cast;
    NamedValues keep;
} BeginArgs;

static const Field begin_fields[] = {
    {FIELD("plot", BeginArgs, plot, PLOT), .flags = REQUIRED, .doc = "The plot."},
    {FIELD("cast", BeginArgs, cast, KIND_MAP), .type = &part_type,
     .doc = "Who has each role. Roles that are drawn may be left out."},
    {FIELD("keep", BeginArgs, keep, KIND_MAP), .type = &named_type,
     .doc = "Values that it keeps, in place of those that an event would give."},
};
static const Type begin_type = {TYPE_NAMED("PlotBeginning", BeginArgs, begin_fields)};

static bool check_names(const World *world, const void *args, Errors *errors)
{
    (void)world;
    const BeginArgs *begin = args;
    const Path *cast_at = PATH_KEY(NULL, "cast"), *keep_at = PATH_KEY(NULL, "keep");
    EACH (const Casting, part, begin->cast)
        if (!find_by_sym(&begin->plot->gate.cast, part->role))
            return plot_role_named(begin->plot, part->role)
                       ? refuse(errors, PATH_KEY(cast_at, part->role->text),
                                "is a role that a later stage casts")
                       : refuse_role(errors, begin->plot, part->role,
                                     PATH_KEY(cast_at, part->role->text));
    EACH (const Named, named, begin->keep)
        if (!plot_keeps(begin->plot, named->name))
            return refuse(errors, PATH_KEY(keep_at, named->name->text),
                          "is not a value that the plot keeps");
    return !cast_repeats(&begin->cast) ||
           refuse(errors, cast_at, "must have a different person in each role");
}

/* Writes why the plot would not begin, or nothing if it would. */
static void put_objection(const World *world, const BeginArgs *begin, bool forced, Writer *why)
{
    PlotScene scene = scene_to_begin(world, begin->plot, &begin->cast, &begin->keep);
    Miss miss = gate_try(&scene, &begin->plot->gate, forced);
    if (miss.kind != MISS_CHANCE)
        put_miss(why, miss);
    scene_close(&scene);
}

static bool begin_check(const World *world, const void *args, Errors *errors)
{
    if (!check_names(world, args, errors))
        return false;
    Writer why = {0};
    put_objection(world, args, true, &why);
    bool can = !why.size || refuse(errors, PATH_KEY(NULL, "cast"), "%s", writer_text(&why));
    writer_free(&why);
    return can;
}

static void begin_apply(World *world, void *args, Writer *result)
{
    const BeginArgs *begin = args;
    put_object(result);
    put_int(put_key(result, "id"), plot_begin(world, begin->plot, &begin->cast, &begin->keep, 0));
    put_object_end(result);
}

static void why_not_query(const World *world, const void *args, Writer *result)
{
    Writer why = {0};
    put_objection(world, args, false, &why);
    put_text(result, why.size ? writer_text(&why) : NULL);
    writer_free(&why);
}

static const Field end_fields[] = {
    {FIELD_NAME("id"), .size = sizeof(int64_t), .kind = KIND_LONG, .flags = REQUIRED, .min = 1,
     .max = 9e15, .doc = "The number of a plot under way."},
};
static const Type end_type = {TYPE_NAMED("PlotToEnd", int64_t, end_fields)};

static bool end_check(const World *world, const void *id, Errors *errors)
{
    return run_find(world, *(const int64_t *)id) ||
           refuse(errors, PATH_KEY(NULL, "id"), "is not a plot under way");
}

static void end_apply(World *world, void *id, Writer *result)
{
    (void)result;
    Run *run = run_find(world, *(const int64_t *)id);
    run_cut_off(world, run, ENDING_STOPPED, run->seq);
}

static void found_query(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_object(result);
    put_int(put_key(result, "count"), plots_state(world)->found_count);
    put_array(put_key(result, "found"));
    EACH (const Run, run, plots_state(world)->found)
        put_struct(result, &run_view_type, run);
    put_array_end(result);
    put_object_end(result);
}

static void dot_query(const World *world, const void *args, Writer *result)
{
    (void)args;
    Writer dot = {0};
    plots_write_dot(world, &dot);
    put_text(result, writer_text(&dot));
    writer_free(&dot);
}

const Method plot_methods[] = {
    {"plots.begin", "Begins a plot, whatever its `on`, `if`, `chance` and `cooldown` say.",
     &begin_type, "Its number.", .shape = SHAPE("{'id': 'integer'}"), .check = begin_check,
     .apply = begin_apply},
    {"plots.end", "Ends a plot where it stands, with no effects.", &end_type, .check = end_check,
     .apply = end_apply},
    {"plots.whyNot", "Why a plot would not begin now with this cast, its event and chance aside.",
     &begin_type, "The reason, or null if it would.", .shape = SHAPE("string|null"),
     .check = check_names, .query = why_not_query, .access = {TO_VIEWERS}},
    {"plots.found", "The sifting plots that have reached a last stage.",
     .returns = "How many have, and the first 100,000.",
     .shape = SHAPE("{'count': 'integer', 'found': ['PlotUnderWay']}", &run_view_type),
     .query = found_query, .access = {TO_VIEWERS}},
    {"plots.dot", "How each plot's stages lead to one another.",
     .returns = "Graphviz DOT, as a string; empty if there are no plots.", .shape = SHAPE("string"),
     .query = dot_query, .access = {TO_VIEWERS}},
    {0},
};

typedef struct {
    PersonId who;
    const Plot *plot;
    Page page;
} PlotFilter;

static const Field filter_fields[] = {
    {FIELD("who", PlotFilter, who, KIND_PERSON), .doc = "Only those that this person is in."},
    {FIELD("plot", PlotFilter, plot, PLOT), .doc = "Only this plot."},
    PAGE_FIELDS(PlotFilter),
};
static const Type filter_type = {TYPE(PlotFilter, filter_fields)};

static bool allow_filter(const World *world, const void *args, Errors *errors)
{
    (void)world;
    return allow_without(((const PlotFilter *)args)->plot, PATH_KEY(NULL, "plot"), errors);
}

/* A Run or a PlotSeen. Each starts with its id. */
typedef VEC(const int64_t *) Listed;

static int by_id(const void *a, const void *b)
{
    int64_t first = **(const int64_t *const *)a, second = **(const int64_t *const *)b;
    return (first > second) - (first < second);
}

static Listed list_plots(const World *world, const PlotFilter *filter)
{
    Listed listed = {0};
    if (!world->asker) {
        EACH (const Run, run, plots_state(world)->runs)
            if (run->id > filter->page.after && (!filter->plot || run->plot == filter->plot) &&
                (!filter->who || cast_has(&run->cast, filter->who)))
                vec_push(&listed, &run->id);
    } else if (person_lives(world, world->asker)) {
        EACH (const PlotSeen, seen, plot_person(world, world->asker)->seen)
            if (seen->id > filter->page.after)
                vec_push(&listed, &seen->id);
    }
    if (listed.count)
        stable_sort(listed.at, listed.count, sizeof *listed.at, by_id);
    return listed;
}

static bool render_plots(const World *world, const void *args, const json_t *events, Writer *out,
                         Errors *errors)
{
    (void)events, (void)errors;
    const PlotFilter *filter = args;
    Listed listed = list_plots(world, filter);
    uint32_t limit = (uint32_t)filter->page.limit;
    put_object(out);
    put_array(put_key(out, "plots"));
    for (uint32_t i = 0; i < listed.count && i < limit; i++)
        put_struct(out, world->asker ? &plot_seen_type : &run_view_type, listed.at[i]);
    put_array_end(out);
    if (listed.count > limit)
        put_int(put_key(out, "next"), *listed.at[limit - 1]);
    else
        put_null(put_key(out, "next"));
    put_object_end(out);
    vec_free(&listed);
    return true;
}

const View plot_views[] = {
    {"plots", "The plots under way, oldest first. A player gets what they last saw of theirs.",
     &filter_type, .render = render_plots,
     .access = {TO_ALL, "who", allow_filter, "without `plot`"},
     .shape = SHAPE("{'plots': ['PlotUnderWay|PlotSeen'], 'next': 'integer|null'}", &run_view_type,
                    &plot_seen_type)},
    {0},
};
