#include "core/modules/exchange/scoring/move.h"
#include "core/modules/speech/grammar.h"

Sym move_name(const World *world, const Move *move, bool as_heard)
{
    static const char *const names[VERB_COUNT] = {
        [VERB_AGREE] = "reply",   [VERB_DISAGREE] = "reply", [VERB_DEFLECT] = "reply",
        [VERB_DENY] = "tell",     [VERB_ADMIT] = "tell",     [VERB_ASK] = "ask",
        [VERB_ASK_AFTER] = "ask", [VERB_ACCUSE] = "kind",    [VERB_TELL] = "tell",
        [VERB_BLAME] = "tell",    [VERB_TOPIC] = "topic",    [VERB_KIND] = "kind",
        [VERB_GIVE] = "give",     [VERB_LEAVE] = "leave",    [VERB_PRAISE] = "reply",
        [VERB_SCORN] = "reply",   [VERB_UNSURE] = "reply"};
    if (move->rule)
        return exchange_callbacks(world)->is_promise(move->rule) ? sym(world, "promise")
                                                                 : move->rule->def.id;
    return sym(world, move->lie && !as_heard                  ? "lie"
                      : move->kind && move->verb != VERB_GIVE ? "kind"
                                                              : names[move->verb]);
}

static void put_id_part(Writer *out, const char *part)
{
    put_bytes(out, ":", 1);
    put_words(out, part);
}

void put_option_id(const World *world, const Move *move, Writer *out)
{
    Verb verb = move->verb;
    put_words(out, move->kind && verb != VERB_GIVE ? "kind"
                   : move->rule                    ? "move"
                                                   : verb_words[verb]);
    const Sym parts[] = {
        move->kind && verb != VERB_GIVE ? move->kind->def.id : NULL,
        move->rule ? move->rule->def.id : NULL,
        move->theme.topic ? move->theme.topic->def.id : NULL,
        move->item,
        verb == VERB_TELL ? move->key : move->deed,
        move->about ? identity(world, move->about)->key : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            put_id_part(out, parts[i]->text);
}

double verb_fit(const World *world, Verb verb)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return verb == VERB_AGREE      ? settings->agree_fit
           : verb == VERB_DISAGREE ? settings->disagree_fit
           : verb == VERB_DEFLECT  ? settings->deflect_fit
                                   : 0;
}

double move_fit(const Move *move, const Ctx *hearing)
{
    return move->rule ? rules_sum(move->rule->lands, hearing)
                      : verb_fit(hearing->world, move->verb);
}
