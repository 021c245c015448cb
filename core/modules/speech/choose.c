/* Choosing a line, and filling it in. */
#include "core/modules/relations/relations.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/internal.h"
#include "core/modules/town/person.h"
#include <string.h>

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

static void search_topic(LineSearch *search, const TopicLines *topic_lines)
{
    EACH (const Ranked, ranked, *topic_lines) {
        if (outranks(&search->fresh, ranked))
            return;
        if (!passes_gate(search, &ranked->gate) || !fits(ranked->line, &search->ctx))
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
    Stream throwaway = keyed_stream(world, identity(world, request->ctx->person)->luck,
                                    luck_mix((uint64_t)world->now, request->salt));
    LineSearch search = {*request->ctx, request->avoid};
    search.ctx.stream = &throwaway;
    const Line *line = !only ? best_line(&search, request) : fits(only, &search.ctx) ? only : NULL;
    if (!line || !line->text.count)
        return (Choice){line};
    return (Choice){line, line->text.at[draw_index(&throwaway, line->text.count)]};
}

Utterance speech_choose(const LineRequest *request)
{
    Choice choice = line_choose(request, NULL);
    return (Utterance){choice.line ? choice.line->def.id : NULL, choice.text,
                       choice.line && choice.line->again};
}

static bool take(const char **text, const char *slot)
{
    bool found = strncmp(*text, slot, strlen(slot)) == 0;
    *text += found ? strlen(slot) : 0;
    return found;
}

static bool starts_sentence(const Writer *out)
{
    return !out->size || (out->size > 1 && out->at[out->size - 1] == ' ' &&
                          strchr(".?!", out->at[out->size - 2]));
}

static const char *name_of(const World *world, PersonId person)
{
    return person ? identity(world, person)->name->text : "someone";
}

static const char *short_name_of(const World *world, PersonId person)
{
    return person ? person_short_name(world, person)->text : "someone";
}

/* Writes what the brace at `text` stands for, and returns what follows it. */
static const char *fill_slot(const Ctx *ctx, const char *text, const char *subject, Writer *out)
{
    size_t start = out->size;
    bool capital = starts_sentence(out);
    if (take(&text, "{name}")) {
        put_words(out, name_of(ctx->world, ctx->person));
    } else if (take(&text, "{target}")) {
        put_words(out, name_of(ctx->world, ctx->target));
    } else if (take(&text, "{name.short}")) {
        put_words(out, short_name_of(ctx->world, ctx->person));
    } else if (take(&text, "{target.short}")) {
        put_words(out, short_name_of(ctx->world, ctx->target));
    } else if (take(&text, "{place}")) {
        place_words(ctx->place ? ctx->place : person_place(ctx->world, ctx->person), out);
    } else if (take(&text, "{subject}")) {
        put_words(out, subject ? subject : "that");
        if (capital)
            capitalize(out, start);
    } else {
        put_bytes(out, text++, 1);
    }
    return text;
}

const char *speech_fill(const Ctx *ctx, Sym text, const char *subject, Writer *out)
{
    if (!text)
        return NULL;
    writer_clear(out);
    const char *rest = text->text;
    for (const char *brace; (brace = strchr(rest, '{'));) {
        put_bytes(out, rest, (size_t)(brace - rest));
        rest = fill_slot(ctx, brace, subject, out);
    }
    put_bytes(out, rest, (size_t)(text->text + text->size - rest));
    return writer_text(out);
}

static bool read_words(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    if (json_is_string(json))
        *(const char **)value = sym(reader->world, json_string_value(json))->text;
    return json_is_string(json) || json_is_null(json) || refuse_type(reader, json, "text", at);
}

static void write_words(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_text(out, *(const char *const *)value);
}

static void pack_words(Packer *packer, const void *value)
{
    pack_text(packer, *(const char *const *)value);
}

static void unpack_words(Writer *out, const uint64_t **words)
{
    put_text(out, unpack_text(words));
}

const Codec words_codec = {.name = "text",
                           .schema = "{\"type\": [\"string\", \"null\"]}",
                           .read = read_words,
                           .write = write_words,
                           .pack = pack_words,
                           .unpack = unpack_words};
