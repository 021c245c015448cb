/* Caches of the declared kinds and topics: their interned names, and which topics fit which
 * kind. */
#include "core/modules/exchange/state/state.h"
#include <string.h>

static bool picks_by_tag(const Syms *picks, const Syms *tags)
{
    EACH (const Sym, pick, *picks)
        EACH (const Sym, tag, *tags)
            if (strncmp((*pick)->text, "tag:", 4) == 0 &&
                strcmp((*pick)->text + 4, (*tag)->text) == 0)
                return true;
    return false;
}

static bool topic_fits(const World *world, const Topic *topic, const Kind *kind)
{
    if (syms_have(&kind->topics, topic->def.id))
        return true;
    if (topic->kinds.count)
        return syms_have(&topic->kinds, kind->def.id) || picks_by_tag(&topic->kinds, &kind->tags);
    return syms_have(&kind->topics, sym(world, "*")) || picks_by_tag(&kind->topics, &topic->tags);
}

static void name_lines(const World *world, Sym start, Sym *lines)
{
    for (TurnStep step = STEP_OPEN; step < STEP_COUNT; step++)
        lines[step] = sym_format(world, "%s.%s", start->text, step_words[step]);
}

static void cache_kind(const World *world, Kind *kind)
{
    static const char *const endings[] = {
        [ENDING_LONG] = "long", [ENDING_LEFT] = "left", [ENDING_ANY] = "end"};
    kind->hostile = syms_have(&kind->tags, sym(world, "hostile"));
    kind->romantic = syms_have(&kind->tags, sym(world, "romantic"));
    Sym gift = sym(world, "gift");
    kind->gift = kind->gives || kind->def.id == gift || syms_have(&kind->tags, gift);
    kind->fixed_weight = weight_constant(kind->weight);
    kind->reads_worth = kind->mends > 0 || kind->teaches > 0 || kind->deed;
    for (int ending = 0; ending < ENDING_COUNT; ending++)
        kind->reads_worth |= kind->on.of[ending].then != NULL;
    kind->sight = sym_format(world, "saw:%s", kind->def.id->text);
    name_lines(world, kind->line ? kind->line : kind->def.id, kind->lines);
    for (int ending = OUTCOME_WARM; ending < ENDING_COUNT; ending++)
        kind->memories[ending] =
            sym_format(world, "%s:%s", kind->def.id->text,
                       ending < OUTCOME_COUNT ? outcome_words[ending] : endings[ending]);
}

static void guard_lines(World *world, const Sym *lines)
{
    for (TurnStep step = STEP_OPEN; step < STEP_COUNT; step++)
        speech_mark_romantic(world, lines[step]);
}

/* A romantic kind may borrow everyday lines through `line`. That must not make those lines
 * romantic. */
static bool borrows_lines(const World *world, const Kind *kind)
{
    return kind->line && kind->line != kind->def.id &&
           (kind->line == sym(world, "bree") || def_find(world, &kind_table, kind->line) ||
            def_find(world, &topic_table, kind->line));
}

void kinds_rebuild(World *world)
{
    ExchangeState *state = exchange_state(world);
    kinds_close(world);
    name_lines(world, sym(world, "bree"), state->words.lines);
    EACH (Def *const, row, state->topics->all) {
        Topic *topic = (Topic *)*row;
        topic->romantic = syms_have(&topic->tags, sym(world, "romantic"));
        topic->fixed_weight = weight_constant(topic->weight);
        name_lines(world, topic->def.id, topic->lines);
        if (topic->romantic)
            guard_lines(world, topic->lines);
    }
    EACH (Def *const, row, state->kinds->all) {
        Kind *kind = (Kind *)*row;
        cache_kind(world, kind);
        if (kind->romantic && !borrows_lines(world, kind))
            guard_lines(world, kind->lines);
        Topics *fitting = vec_add(&state->fitting);
        EACH (Def *const, topic, state->topics->all)
            if (is_conversation(kind) && topic_fits(world, (const Topic *)*topic, kind))
                vec_push(fitting, (const Topic *)*topic);
    }
}

void kinds_close(World *world)
{
    ExchangeState *state = exchange_state(world);
    EACH (Topics, fitting, state->fitting)
        vec_free(fitting);
    vec_free(&state->fitting);
}

const Topics *topics_for(const World *world, const Kind *kind)
{
    return &exchange_state(world)->fitting.at[kind->def.index];
}
