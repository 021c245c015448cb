/* The town's words in conditions and expressions. */
#include "core/modules/town/module/internal.h"
#include <string.h>

static const Person *subject(const Ctx *ctx)
{
    return person_at(ctx->world, ctx->person);
}

static Value id_of(const void *def)
{
    return value_text(def ? ((const Def *)def)->id : NULL);
}

/* The person's own figures */

static Value need_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(need_level(ctx->world, ctx->person, arg->def));
}

static Value trait_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(trait_of(ctx->world, ctx->person, arg->text));
}

static Value value_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(value_of(ctx->world, ctx->person, arg->text));
}

static Value var_term(const Ctx *ctx, const Arg *arg)
{
    return var_of(ctx->world, ctx->person, arg->text);
}

static Value skill_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(real(fixed(skill_level(ctx->world, ctx->person, arg->text))));
}

static Value talent_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(amount_or(&subject(ctx)->talents, arg->text, 1));
}

static Value money_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(real(subject(ctx)->money));
}

static Value instinct_term(const Ctx *ctx, const Arg *arg)
{
    Sym action = arg->text ? arg->text : ctx->action ? ctx->action->def.id : NULL;
    return value_number(amount_or(&subject(ctx)->instincts, action, 1));
}

static Value habit_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(habit_of(ctx->world, ctx->person, arg->def ? arg->def : ctx->action));
}

static Value has_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(item_count(ctx->world, ctx->person, arg->text));
}

static Value is_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(person_tagged(ctx->world, ctx->person, arg->text));
}

static Value job_term(const Ctx *ctx, const Arg *arg)
{
    Sym job = subject(ctx)->job.id;
    return arg->text ? value_bool(job == arg->text) : value_text(job);
}

static Value doing_term(const Ctx *ctx, const Arg *arg)
{
    const Action *action = subject(ctx)->doing.action;
    return arg->def ? value_bool(action == arg->def) : id_of(action);
}

const char *const ability_words[] = {"see", "hear", "speak", "act", NULL};

static Value able_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(person_can(ctx->world, ctx->person, (Ability)arg->word));
}

/* The world */

static Value hour_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(hour_of(ctx->world->now));
}

static Value day_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number((double)day_of(ctx->world->now));
}

static Value weekday_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(weekday_of(ctx->world, ctx->world->now));
}

static Value fact_term(const Ctx *ctx, const Arg *arg)
{
    return fact_value(ctx->world, arg->text);
}

static Value game_term(const Ctx *ctx, const Arg *arg)
{
    const json_t *kept = kept_value(ctx->world, arg->text);
    if (json_is_string(kept))
        return value_text(sym(ctx->world, json_string_value(kept)));
    if (json_is_number(kept))
        return value_number(json_number_value(kept));
    return kept ? value_bool(!json_is_false(kept)) : value_null();
}

/* Places */

static bool bind_at(Reader *reader, Arg *arg, const Path *at)
{
    const char *text = arg->text->text;
    if (strncmp(text, "tag:", 4) == 0) {
        arg->word = WHERE_TAG;
        arg->first = sym(reader->world, text + 4);
        return true;
    }
    arg->word = strcmp(text, "home") == 0   ? WHERE_HOME
                : strcmp(text, "work") == 0 ? WHERE_WORK
                                            : WHERE_PLACE;
    return arg->word != WHERE_PLACE ||
           (arg->def = resolve_def(reader, &place_table, arg->text, at));
}

static Value at_term(const Ctx *ctx, const Arg *arg)
{
    const Person *person = subject(ctx);
    if (arg->word == WHERE_TAG)
        return value_bool(place_tagged(person->place, arg->first));
    const Place *place = arg->word == WHERE_HOME   ? person->home
                         : arg->word == WHERE_WORK ? person->job.place
                                                   : arg->def;
    return value_bool(place_within(person->place, place));
}

/* The place named, else the context's, else the person's. */
static const Place *place_meant(const Ctx *ctx, const Arg *arg)
{
    return arg->def ? arg->def : ctx->place ? ctx->place : person_place(ctx->world, ctx->person);
}

static Value open_term(const Ctx *ctx, const Arg *arg)
{
    const Place *place = place_meant(ctx, arg);
    return place ? value_bool(place_is_open(place, ctx->world->now)) : value_null();
}

static Value in_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(subject(ctx)->status == STATUS_ACTIVE &&
                      person_region(ctx->world, ctx->person) == arg->text);
}

static bool bind_free(Reader *reader, Arg *arg, const Path *at)
{
    const char *text = arg->text->text, *dot = strrchr(text, '.');
    if (!dot)
        return refuse(reader->errors, at, "must name a place and a slot, as in free:inn.seat");
    arg->first = sym(reader->world, dot + 1);
    arg->def = resolve_def(reader, &place_table,
                           sym_format(reader->world, "%.*s", (int)(dot - text), text), at);
    return arg->def != NULL;
}

static Value free_term(const Ctx *ctx, const Arg *arg)
{
    (void)ctx;
    const Place *place = arg->def;
    const Slot *slot = find_by_sym(&place->slots, arg->first);
    if (!slot || !slot->capacity.count)
        return value_number(real(FX_MAX));
    return value_number(greater(0, slot->capacity.count - slot_taken(place, slot->name)));
}

static Value crowd_term(const Ctx *ctx, const Arg *arg)
{
    const Place *place = place_meant(ctx, arg);
    double taken = 0, capacity = 0;
    for (uint32_t i = 0; place && i < place->slots.count; i++) {
        const Slot *slot = &place->slots.at[i];
        capacity += slot->capacity.count;
        taken += slot->capacity.count ? slot_taken(place, slot->name) : 0;
    }
    return value_number(capacity > 0 ? taken / capacity : 0);
}

static Value place_term(const Ctx *ctx, const Arg *arg)
{
    const Place *place = subject(ctx)->place;
    return arg->def ? value_bool(place == arg->def) : id_of(place);
}

static Value home_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return id_of(subject(ctx)->home);
}

static Value with_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(people_together(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value travel_term(const Ctx *ctx, const Arg *arg)
{
    const Place *to = place_meant(ctx, arg), *from = person_origin(ctx->world, subject(ctx));
    Fixed travel = to ? travel_time(ctx->world, ctx->person, from, to) : 0;
    return value_number(real(travel == NEVER ? FX_MAX : travel));
}

#define ANY_NAME .arg = {ARG_TEXT}
#define OPTIONAL(table_) .arg = {ARG_DEF, .optional = true, .table = &(table_)}

static Value confined_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_bool(person_at(ctx->world, ctx->person)->confined_seq != 0);
}

const Term town_terms[] = {
    {"need",
     "need.<need>",
     "The level of the person's need.",
     {ARG_DEF, .table = &need_table},
     .eval = need_term,
     .steady = true},
    {"trait", "trait.<name>", "Their trait, or `traitDefault`.", ANY_NAME, .eval = trait_term,
     .steady = true},
    {"value", "value.<name>", "How much they care about something, or 0.", ANY_NAME,
     .eval = value_term, .steady = true},
    {"var", "var.<name>", "Their variable, or null.", ANY_NAME, .eval = var_term, .steady = true},
    {"skill", "skill.<skill>", "Their skill's level.", ANY_NAME, .eval = skill_term,
     .steady = true},
    {"talent", "talent.<skill>", "Their talent for a skill, or 1.", ANY_NAME, .eval = talent_term,
     .steady = true},
    {"money", "money", "Their own money.", .eval = money_term, .steady = true},
    {"instinct",
     "instinct[.<action>]",
     "Their instinct for an action, or for the one being weighed.",
     {ARG_TEXT, .optional = true},
     .eval = instinct_term},
    {"habit", "habit[:<action>]", "Their habit for an action, or for the one being weighed.",
     OPTIONAL(action_table), .eval = habit_term},
    {"has", "has:<item>", "How many they carry or have at home.", ANY_NAME, .eval = has_term,
     .steady = true},
    {"is", "is:<tag>", "Whether they have the tag.", ANY_NAME, .eval = is_term, .steady = true},
    {"job",
     "job[:<job>]",
     "Their job's id, or whether it is this one.",
     {ARG_TEXT, .optional = true},
     .eval = job_term,
     .steady = true},
    {"doing", "doing[:<action>]",
     "The action that they are doing or walking to, or whether it is this one.",
     OPTIONAL(action_table), .eval = doing_term},
    {"able",
     "able:see, able:hear, able:speak, able:act",
     "Whether they can do that now: they are not away, asleep, down with wounds or too young.",
     {ARG_WORD, .words = ability_words},
     .eval = able_term},
    {"hour", "hour", "The hour of the day, with its fraction.", .impersonal = true,
     .eval = hour_term, .steady = true},
    {"day", "day", "The day, from 0.", .impersonal = true, .eval = day_term, .steady = true},
    {"weekday", "weekday", "The day of the week, from 0.", .impersonal = true, .eval = weekday_term,
     .steady = true},
    {"fact", "fact:<key>", "A fact, or null.", ANY_NAME, .impersonal = true, .eval = fact_term,
     .steady = true},
    {"game", "game:<key>", "A kept value, or null. A list or an object is true.", ANY_NAME,
     .impersonal = true, .eval = game_term, .steady = true},
    {"at",
     "at:<place>, at:tag:<tag>, at:home, at:work",
     "Whether they are there or inside it, and not walking.",
     {ARG_TEXT, .bind = bind_at},
     .eval = at_term},
    {"open", "open[:<place>]", "Whether a place is open: else the one being weighed, else theirs.",
     OPTIONAL(place_table), .impersonal = true, .eval = open_term},
    {"in", "in:<region>", "Whether they are in the region.", ANY_NAME, .eval = in_term},
    {"free",
     "free:<place>.<slot>",
     "How many of the slot are vacant; 1000000000 if it is unlimited.",
     {ARG_TEXT, .bind = bind_free},
     .impersonal = true,
     .eval = free_term},
    {"crowd", "crowd[:<place>]",
     "The share of a place's slots that is taken: else of the one being weighed, else of theirs.",
     OPTIONAL(place_table), .impersonal = true, .eval = crowd_term},
    {"place", "place[:<place>]", "The id of the place where they are, or whether it is this one.",
     OPTIONAL(place_table), .eval = place_term},
    {"home", "home", "The id of their home.", .eval = home_term},
    {"with",
     "with[:<id>]",
     "Whether someone, else the target, is in the same outermost place, with neither walking.",
     {ARG_PERSON, .optional = true},
     .eval = with_term},
    {"travel", "travel[:<place>]",
     "Their minutes of travel to a place, else to the one being weighed; 1000000000 if there is no "
     "way.",
     OPTIONAL(place_table), .eval = travel_term},
    {"confined", "confined", "Whether they are confined.", .eval = confined_term},
    {0},
};
