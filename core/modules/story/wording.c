/* The words for a beat, and for the events that one template cannot tell. */
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/plots/plots.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/events.h"
#include <string.h>

enum { DATA_AT_MOST = 32 };

static Value value_from(const World *world, const json_t *json)
{
    if (json_is_string(json))
        return value_text(sym(world, json_string_value(json)));
    if (json_is_boolean(json))
        return value_bool(json_is_true(json));
    return json_is_number(json) ? value_number(json_number_value(json)) : value_null();
}

/* Its expression reads the event's fields as `data`. Anything but text leaves the usual words. */
bool tell_as_worded(Prose *prose, const Scope *scope)
{
    const World *world = prose->tale->world;
    HappeningRef happening = scope->happening;
    if (!happening->words)
        return false;
    Datum data[DATA_AT_MOST];
    Stream throwaway = keyed_stream(world, (uint64_t)happening->t, happening->sort->hash);
    Ctx ctx = {world,
               happening->subject,
               person_named(world, json_array_get(happening->who, 1)),
               happening_def(world, happening, "place", &place_table),
               .data = data,
               .stream = &throwaway};
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)happening->data, key, member)
        if (ctx.data_count < DATA_AT_MOST)
            data[ctx.data_count++] = (Datum){sym(world, key), value_from(world, member)};
    Value words = expr_value(happening->words, &ctx);
    if (words.kind == VALUE_TEXT)
        prose_sentence(prose, words.text->text, scope);
    return words.kind == VALUE_TEXT;
}

static void word_gone(Prose *prose, const Beat *beat, const Scope *scope)
{
    const char *why = happening_text(scope->happening, "why");
    if (!why || strcmp(why, "left") == 0)
        prose_fill(prose, "{id} left for good|{id} went away, never to return", scope);
    else if (strcmp(why, "killed") != 0)
        prose_fill(prose, is_past(why) ? "{id} {why}" : "{id} was gone for good ({why})", scope);
    else if (!beat_find(beat, &killed_event))
        prose_fill(prose, "{id} was killed", scope);
}

/* Of a minute's feelings only the last is told. */
static void word_felt(Prose *prose, const Beat *beat, const Scope *scope)
{
    HappeningRef felt = scope->happening;
    const Feeling *feeling = happening_def(prose->tale->world, felt, "feeling", &feeling_table);
    if (!feeling || felt != beat_find(beat, &felt_event) || beat_find(beat, &killed_event))
        return;
    if (feeling->tell.count) {
        uint32_t variant = variant_for(prose->tale, felt, 0, feeling->tell.count);
        prose_doing(prose, &beat->who, feeling->tell.at[variant]->text, scope);
    } else {
        prose_fill(prose, "{id} felt {feeling}", scope);
    }
}

/* A beat of gossip: every telling of one piece of news, in one sentence. */
static void word_told(Prose *prose, const Beat *beat, const Scope *scope)
{
    const World *world = prose->tale->world;
    HappeningRef told = scope->happening;
    const char *key = happening_text(told, "key"), *about = happening_text(told, "about");
    const json_t *value = json_object_get(told->data, "v");
    if (!key)
        return;
    People hearers = {0};
    bool passed_on = false;
    EACH (const HappeningRef, entry, beat->entries) {
        PersonId hearer =
            (*entry)->type == &told_event ? happening_person(world, *entry, "to") : NOBODY;
        passed_on |= hearer && (*entry)->subject != told->subject;
        if (hearer && hearer != told->subject && !people_have(&hearers, hearer))
            vec_push(&hearers, hearer);
    }
    bool lie = json_is_true(json_object_get(told->data, "lie")) &&
               (!prose->tale->options.as || prose->tale->options.as == told->subject);
    prose_fill(prose,
               lie ? "{from} lied to {to}, saying that |{from} had {to} believe, falsely, that "
               : passed_on ? "word went from {from} to {to} that |"
                             "it got round, from {from} to {to}, that |"
                             "the news spread from {from} to {to} that "
                           : "{from} told {to} that |{to} heard from {from} that |"
                             "{from} let {to} know that ",
               &(Scope){told, NULL, (const Blank[]){{"to", .people = &hearers}, {0}}});
    vec_free(&hearers);
    size_t from = prose->text.size;
    Talk talk = {world, tale_narrator(prose->tale), .quarrel = about ? sym(world, about) : NULL};
    belief_words(&talk, sym(world, key), value_from(world, value), &prose->text);
    for (const char *part = strchr(key, ':'); part; part = strchr(part + 1, ':')) {
        Sym id = sym_format(world, "%.*s", (int)strcspn(part + 1, ":"), part + 1);
        prose_notice(prose, from, person_find(world, id));
    }
    prose_notice(prose, from, person_named(world, value));
}

/* A stage's text is its plot's own, so its people are only tagged. */
static void word_stage(Prose *prose, const Beat *beat, const Scope *scope)
{
    (void)beat;
    HappeningRef stage = scope->happening;
    const char *text = happening_text(stage, "text");
    if (!text && !happening_text(stage, "stage"))
        prose_fill(prose, "nothing more came of it|there the matter rested|it went no further",
                   scope);
    if (!text)
        return;
    prose_add(prose, text);
    prose_notice_all(prose, stage);
}

/* The verbs of the input `transfer`. Any other is a deed's id. */
static const char *transfer_wording(const char *verb)
{
    static const char *const wordings[][2] = {{"give", "{id} gave {target} {what}"},
                                              {"take", "{id} took {what}"},
                                              {"leave", "{id} left {what}"}};
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (strcmp(verb, wordings[i][0]) == 0)
            return wordings[i][1];
    return NULL;
}

static void word_did(Prose *prose, const Beat *beat, const Scope *scope)
{
    (void)beat;
    const char *verb = happening_text(scope->happening, "verb");
    const char *wording = verb ? transfer_wording(verb) : NULL;
    if (!verb || (wording && prose_fill(prose, wording, scope)))
        return;
    prose_fill(prose, "{id} ", scope);
    if (is_past(id_words(verb).text)) {
        prose_add(prose, id_words(verb).text);
        if (!prose_fill(prose, " {target}", scope))
            prose_fill(prose, " {what}", scope);
    } else {
        prose_add(prose, "had a hand in ");
        kind_words(prose->tale->world, "the", verb, &prose->text);
        prose_fill(prose, " involving {target}", scope);
    }
}

void tell_wound(Prose *prose, HappeningRef hurt)
{
    const Def *wound = happening_def(prose->tale->world, hurt, "wound", &wound_table);
    if (wound && wound_label(wound))
        prose_add(prose, wound_label(wound)->text);
    else
        put_indefinite(&prose->text, wound ? id_words(wound->id->text).text : "wound");
}

static void word_hurt(Prose *prose, const Beat *beat, const Scope *scope)
{
    HappeningRef hurt = scope->happening;
    bool meant =
        happening_says(hurt, "intent", "meant") || happening_says(hurt, "intent", "defense");
    if (!prose_fill(prose, meant ? "{by} hurt {to}" : "{by} accidentally hurt {to}", scope))
        prose_fill(prose, "{to} was hurt", scope);
    prose_fill(prose, happening_text(hurt, "by") ? " with the {what}" : " by the {what}", scope);
    prose_place(prose, happening_def(prose->tale->world, hurt, "place", &place_table), beat);
    if (happening_text(hurt, "wound")) {
        prose_add(prose, ", which left ");
        tell_wound(prose, hurt);
    }
}

static void word_grudge(Prose *prose, const Beat *beat, const Scope *scope)
{
    (void)beat;
    prose_fill(
        prose,
        happening_number(scope->happening, "was") > 0
            ? "it deepened {id}'s grudge against {against}|{id} liked {against} less than ever|"
              "{id} had one more thing to hold against {against}|"
              "it did nothing to mend things between {id} and {against}|"
              "{id} grew more bitter toward {against}|it hardened {id} against {against}|"
              "{id} was further than ever from forgiving {against}"
            : grudge_event.tell,
        scope);
}

static void word_feud(Prose *prose, const Beat *beat, const Scope *scope)
{
    (void)beat;
    prose_fill(prose,
               happening_number(scope->happening, "strength") > 0
                   ? "there was bad blood between {a} and {b}|a feud smoldered between {a} and {b}|"
                     "there was a feud between {a} and {b}, over {about}|{a} and {b} began a feud "
                     "over {about}"
                   : "the feud between {a} and {b} came to an end|{a} and {b} ended the feud",
               scope);
}

static const struct {
    const EventType *type;
    void (*word)(Prose *prose, const Beat *beat, const Scope *scope);
} wordings[] = {
    {&gone_event, word_gone},        {&felt_event, word_felt},     {&told_event, word_told},
    {&did_event, word_did},          {&hurt_event, word_hurt},     {&feud_event, word_feud},
    {&plot_stage_event, word_stage}, {&grudge_event, word_grudge},
};

void tell_happening(Prose *prose, const Beat *beat, const Scope *scope)
{
    const EventType *type = scope->happening->type;
    if (tell_as_worded(prose, scope))
        return;
    size_t i = 0;
    while (i < COUNT_OF(wordings) && wordings[i].type != type)
        i++;
    prose_begin(prose);
    if (i < COUNT_OF(wordings))
        wordings[i].word(prose, beat, scope);
    else if (type->tell)
        prose_fill(prose, type->tell, scope);
    prose_end(prose);
}

/* For an action with no `tell`. Quotes let its label be any part of speech. */
static void add_action_by_label(Prose *prose, const Action *action)
{
    IdWords plain = id_words(action->def.id->text);
    const char *label = action->label || action->name ? action_label(action)->text : plain.text;
    put_format(&prose->text, "spent a while on \"%s\"", label);
}

static void tell_action(Prose *prose, const Beat *beat)
{
    HappeningRef started = beat->entries.at[0], stopped = beat_find(beat, &stopped_event);
    const Action *action = happening_def(prose->tale->world, started, "action", &action_table);
    Scope scope = {started, &beat->who, (const Blank[]){{"with", .people = &beat->with}, {0}}};
    if (tell_as_worded(prose, &scope) || !action)
        return;
    const char *tell = action->tell ? action->tell->text : NULL;
    prose_begin(prose);
    if (tell) {
        prose_doing(prose, &beat->who, tell, &scope);
    } else {
        prose_fill(prose, "{id} ", &scope);
        add_action_by_label(prose, action);
    }
    if (!tell || (!strstr(tell, "{with}") && !strstr(tell, "{target}")))
        prose_fill(prose, " with {with}", &scope);
    prose_place(prose, beat->place, beat);
    if (stopped && beat->who.count == 1 && happening_number(stopped, "frac") < 0.5)
        prose_add(prose, ", but not for long");
    prose_end(prose);
}

/* For a cause that a story would not otherwise tell. */
static void tell_plainly(Prose *prose, const Beat *beat)
{
    HappeningRef event = beat->entries.at[0];
    const char *words = NULL;
    if (event->type == &regard_event || event->type == &sentiment_event)
        words = happening_number(event, "by") < 0 ? "{a} thought less of {b}"
                                                  : "{a} thought better of {b}";
    else if (event->type == &exchange_turn_event)
        words = "{who} spoke to {to}|{who} said to {to}, \"{text}\"";

    Blank blanks[] = {{"people", .people = &beat->who}, {"event", event->type->name}, {0}};
    prose_sentence(
        prose,
        words ? words
              : "there was an event \"{event}\"|there was an event \"{event}\" for {people}|"
                "there was a {event} of \"{kind}\" for {people}",
        &(Scope){event, NULL, blanks});
}

void tell_beat(Prose *prose, const Beat *beat)
{
    size_t before = prose->text.size;
    if (beat->shape == BEAT_RUMOR) {
        tell_happening(prose, beat, &(Scope){beat->entries.at[0]});
    } else if (beat->shape == BEAT_ACTION) {
        tell_action(prose, beat);
    } else if (beat->shape == BEAT_EXCHANGE) {
        tell_exchange(prose, beat);
    } else {
        for (uint32_t i = 0; i < beat->own; i++)
            tell_happening(prose, beat, &(Scope){beat->entries.at[i], &beat->who});
    }
    if (prose->tale->unfolded && prose->text.size == before)
        tell_plainly(prose, beat);
}
