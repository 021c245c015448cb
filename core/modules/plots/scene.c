/* Reading clauses and wordings against a cast, and running effects on it. */
#include "core/modules/plots/internal.h"
#include "core/modules/town/person.h"
#include <string.h>

PlotScene scene_open(const World *world, const Plot *plot, const Cast *cast,
                     const NamedValues *kept, Stream luck)
{
    PlotScene scene = {world, plot, .luck = luck, .since = world->now};
    if (cast)
        EACH (const Casting, part, *cast)
            vec_push(&scene.cast, *part);
    if (kept)
        EACH (const Named, named, *kept)
            vec_push(&scene.kept, *named);
    scene.person = scene_lead(&scene);
    return scene;
}

void scene_close(PlotScene *scene)
{
    vec_free(&scene->cast);
    vec_free(&scene->kept);
}

PersonId scene_lead(const PlotScene *scene)
{
    const Gate *gate = &scene->plot->gate;
    for (uint32_t i = 0; i < gate->cast.count && scene->cast.count; i++) {
        PersonId person = cast_as(&scene->cast, gate->cast.at[gate->order[i]].name);
        if (person_lives(scene->world, person))
            return person;
    }
    return NOBODY;
}

/* What `data.<key>` and {key} stand for. */
static Value scene_datum(const PlotScene *scene, Sym key)
{
    const PlotsState *state = plots_state(scene->world);
    const Named *named = scene->cue ? find_by_sym(&scene->cue->data, key) : NULL;
    if (named || (named = find_by_sym(&scene->kept, key)))
        return named->value;
    if (key == state->words.seq)
        return value_number((double)scene->seq);
    if (key == state->words.waited)
        return value_number(minutes_since(scene->world, scene->since));
    return value_text(identity(scene->world, cast_as(&scene->cast, key))->key);
}

/* False if the clause is passed over. */
static bool clause_context(PlotScene *scene, const Clause *clause, Datum *data, Ctx *ctx)
{
    *ctx = (Ctx){scene->world, scene->person, scene->target, .data = data, .stream = &scene->luck};
    if (clause->person) {
        ctx->person = cast_as(&scene->cast, clause->person);
        ctx->target = clause->target ? cast_as(&scene->cast, clause->target) : NOBODY;
        if (!ctx->person || (clause->target && !ctx->target))
            return false;
    }
    ctx->place = person_place(scene->world, ctx->person);
    EACH (const Sym, key, clause->reads)
        data[ctx->data_count++] = (Datum){*key, scene_datum(scene, *key)};
    return !clause->of_event || scene->cue;
}

/* Compiles a clause that has blanks. Only an id fills one, so no value can add an operator. */
static bool fill_clause(const PlotScene *scene, const Clause *clause, bool effect, Clause *filled)
{
    Writer body = {0};
    const char *rest = clause->body->text, *end = rest + clause->body->size;
    bool sound = true;
    for (PlotBlank blank; sound && plot_blank_find(scene->world, rest, end, &blank);
         rest = blank.end) {
        Value value = scene_datum(scene, blank.name);
        sound = value.kind == VALUE_TEXT && is_id(value.text->text, value.text->size);
        put_format(&body, "%.*s%s", (int)(blank.open - rest), rest, sound ? value.text->text : "");
    }
    put_format(&body, "%s", rest);
    Errors errors = {.no_hints = true};
    Reader reader = {scene->world, &errors};
    sound = sound && clause_compile(&reader, filled, writer_text(&body), effect, NULL);
    reader_free(&reader);
    errors_free(&errors);
    writer_free(&body);
    return sound;
}

bool scene_value(PlotScene *scene, const Clause *clause, Value *value)
{
    if (!clause->text) {
        *value = value_number(clause->number);
        return clause->is_number;
    }
    Datum data[READ_LIMIT];
    Ctx ctx;
    if (!clause_context(scene, clause, data, &ctx))
        return false;
    /* A term may open a person's own stream, and a plot must not use up their luck. */
    bool peeking = luck_peek(scene->world, true), known = true;
    if (clause->blanks.count) {
        Clause filled = {0};
        known = fill_clause(scene, clause, false, &filled);
        *value = expr_value(known ? filled.expr : NULL, &ctx);
        clause_free(&filled);
    } else {
        *value = expr_value(clause->expr, &ctx);
    }
    luck_peek(scene->world, peeking);
    return known;
}

bool scene_holds(PlotScene *scene, const Clause *clause)
{
    Value value;
    return !scene_value(scene, clause, &value) || as_truth(value);
}

double scene_factor(PlotScene *scene, const Clause *clause)
{
    Value value;
    return scene_value(scene, clause, &value) ? clamp(as_number(value), 0, 1e9) : 1;
}

/* Effects */

enum { BY_PERSON = 1, BY_TARGET = 2 };

/* The effects that are someone's own act, where the others only happen to them. */
static const struct {
    const char *name;
    unsigned by;
} acts[] = {
    {"exchange", BY_PERSON},
    {"seek", BY_PERSON},
    {"pay", BY_PERSON},
    {"tell", BY_PERSON},
    {"recipe", BY_PERSON},
    {"tend", BY_PERSON},
    {"join", BY_PERSON},
    {"quit", BY_PERSON},
    {"part", BY_PERSON},
    {"leave", BY_PERSON},
    {"go", BY_PERSON},
    {"direct", BY_PERSON},
    {"did", BY_PERSON},
    {"report", BY_PERSON},
    {"gossip", BY_PERSON},
    {"silence", BY_PERSON},
    {"hush", BY_PERSON},
    {"witness", BY_TARGET},
    {"birth", BY_PERSON | BY_TARGET},
    {"reconcile", BY_PERSON},
    {"harm", BY_TARGET},
    {"pair", BY_PERSON | BY_TARGET},
};

static bool is_player(const World *world, PersonId person)
{
    return person_lives(world, person) && person_at(world, person)->player;
}

static void find_actors(void *by, const Effect *effect, const Arg *arg)
{
    (void)arg;
    for (size_t i = 0; i < COUNT_OF(acts); i++)
        if (strcmp(effect->name, acts[i].name) == 0)
            *(unsigned *)by |= acts[i].by;
}

static bool acts_for_player(const Clause *clause, const Effects *effects, const Ctx *ctx)
{
    bool swapped = false;
    for (const char *at = clause->body->text; strncmp(at, "target.", 7) == 0; at += 7)
        swapped = !swapped;
    unsigned players =
        (is_player(ctx->world, swapped ? ctx->target : ctx->person) ? BY_PERSON : 0) |
        (is_player(ctx->world, swapped ? ctx->person : ctx->target) ? BY_TARGET : 0);
    unsigned by = 0;
    if (players)
        effects_visit(effects, find_actors, &by);
    return by & players;
}

void scene_act(World *world, PlotScene *scene, const Clause *effect)
{
    Datum data[READ_LIMIT];
    Ctx ctx;
    Clause filled = {0};
    if (clause_context(scene, effect, data, &ctx) &&
        (!effect->blanks.count || fill_clause(scene, effect, true, &filled))) {
        const Effects *effects = effect->blanks.count ? filled.effects : effect->effects;
        if (!acts_for_player(effect, effects, &ctx))
            effects_run(world, effects, &ctx, scene->plot->def.id);
    }
    clause_free(&filled);
}
