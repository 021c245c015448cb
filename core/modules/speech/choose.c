/* Choosing a line. */
#include "core/modules/relations/relations.h"
#include "core/modules/speech/internal.h"
#include "core/modules/town/person.h"

static bool is_speaker(const Speaker *who, const Ctx *ctx)
{
    switch (who->kind) {
    case SPEAKER_PERSON:
        return ctx->person == who->person;
    case SPEAKER_TAG:
        return person_tagged(ctx->world, ctx->person, who->name);
    case SPEAKER_JOB:
        return person_at(ctx->world, ctx->person)->job.id == who->name;
    case SPEAKER_GROUP:
        return is_member(ctx->world, ctx->person, who->group);
    default:
        return !who->conds || conds_hold(who->conds, ctx);
    }
}

static bool is_spent(const Line *line, const Ctx *ctx)
{
    if (!line->once && line->cooldown <= 0)
        return false;
    const Said *said = find_by_def(&voice_of(ctx->world, ctx->person)->said, line);
    return said && (line->once || minutes_since(ctx->world, said->last) < line->cooldown);
}

static bool fits(const Line *line, const Ctx *ctx)
{
    return is_speaker(&line->who, ctx) && conds_hold(line->when, ctx) &&
           (!line->to || (person_lives(ctx->world, ctx->target) && conds_hold(line->to, ctx))) &&
           !is_spent(line, ctx) &&
           (!line->romantic || may_be_couple(ctx->world, ctx->person, ctx->target, NULL));
}

/* The best line so far. Among equally specific lines, it is drawn by weight. */
typedef struct {
    const Ranked *best;
    double total;
} LineDraw;

static bool outranks(const LineDraw *draw, const Ranked *ranked)
{
    return draw->best && draw->best->specificity > ranked->specificity;
}

static void offer(LineDraw *draw, const Ranked *ranked, Stream *stream)
{
    double weight = ranked->line->weight;
    if (!draw->best || ranked->specificity > draw->best->specificity) {
        *draw = (LineDraw){ranked, weight};
    } else if (!outranks(draw, ranked)) {
        draw->total += weight;
        if (draw_unit(stream) * draw->total < weight)
            draw->best = ranked;
    }
}

typedef struct {
    Ctx ctx;
    const Syms *avoid;
    Sym opening;
    LineDraw fresh, repeated;
    /* The term that a gate asked for last, and the word that it gave. */
    const Term *asked;
    Sym word;
} LineSearch;

/* Lines come in runs that differ in one word, such as a line for each manner. */
static bool passes_gate(LineSearch *search, const WordGate *gate)
{
    if (!gate->term)
        return true;
    if (search->asked != gate->term) {
        static const Arg bare;
        Value value = gate->term->eval(&search->ctx, &bare);
        search->asked = gate->term;
        search->word = value.kind == VALUE_TEXT ? value.text : NULL;
    }
    for (uint32_t i = 0; i < gate->count; i++)
        if (gate->words[i] == search->word)
            return true;
    return false;
}

static bool follows_on(const Line *line, Sym opening)
{
    return !line->follows || line->follows == opening || (opening && line->follows_any);
}

static void search_topic(LineSearch *search, const TopicLines *topic_lines)
{
    EACH (const Ranked, ranked, *topic_lines) {
        if (outranks(&search->fresh, ranked))
            return;
        if (!follows_on(ranked->line, search->opening) || !passes_gate(search, &ranked->gate) ||
            !fits(ranked->line, &search->ctx))
            continue;
        bool said = search->avoid && syms_have(search->avoid, ranked->line->def.id);
        offer(said ? &search->repeated : &search->fresh, ranked, search->ctx.stream);
    }
}

static const TopicLines *lines_on_topic(const World *world, Sym topic)
{
    const Speech *speech = module_state(world, MODULE_SPEECH);
    uint64_t position = topic ? index_get(&speech->by_topic, (uintptr_t)topic) : 0;
    return position || !topic ? &speech->topics.at[position] : NULL;
}

bool speech_has_topic(const World *world, Sym topic)
{
    return topic && lines_on_topic(world, topic);
}

static const Line *best_line(LineSearch *search, const LineRequest *request)
{
    const World *world = search->ctx.world;
    const TopicLines *topic_lines = request->topic ? lines_on_topic(world, request->topic) : NULL;
    if (topic_lines)
        search_topic(search, topic_lines);
    if (!request->exact || !request->topic)
        search_topic(search, lines_on_topic(world, NULL));
    const Ranked *best = search->fresh.best ? search->fresh.best : search->repeated.best;
    return best ? best->line : NULL;
}

Choice line_choose(const LineRequest *request, const Line *only)
{
    const World *world = request->ctx->world;
    if (!person_lives(world, request->ctx->person))
        return (Choice){0};
    Stream throwaway =
        keyed_stream(world, identity(world, request->ctx->person)->luck,
                     luck_mix(request->timeless ? 0 : (uint64_t)world->now, request->salt));
    LineSearch search = {*request->ctx, request->avoid, request->opening};
    search.ctx.stream = &throwaway;
    const Line *line = !only ? best_line(&search, request) : fits(only, &search.ctx) ? only : NULL;
    if (!line || !line->text.count)
        return (Choice){line};
    uint64_t variant = request->round ? (line->def.id->hash + request->round) % line->text.count
                                      : draw_index(&throwaway, line->text.count);
    return (Choice){line, line->text.at[variant]};
}

Utterance speech_choose(const LineRequest *request)
{
    Choice choice = line_choose(request, NULL);
    return (Utterance){choice.line ? choice.line->def.id : NULL, choice.text,
                       choice.line && choice.line->again};
}
