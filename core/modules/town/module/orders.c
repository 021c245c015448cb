/* Telling people what to do. */
#include "core/modules/town/module/methods.h"

bool check_active(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    return person_is_active(world, args->id) ||
           refuse(errors, PATH_KEY(NULL, "id"), "\"%s\" is away",
                  identity(world, args->id)->key->text);
}

static const Field away_fields[] = {
    WHO,
    {FIELD("until", TownArgs, t, KIND_FIXED), .flags = REQUIRED,
     .doc = "The minute at which they come back."},
    {FIELD("summary", TownArgs, text, KIND_TEXT), .initial = "\"\"",
     .doc = "What the absence is about."},
    {FIELD("place", TownArgs, place, PLACE), .doc = "Where they will appear; else at home."},
};
const Type away_args = {TYPE(TownArgs, away_fields)};

void apply_away(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    person_send_away(world, args->id, args->t, args->text, args->place);
}

static const Field direct_fields[] = {
    WHO,
    {FIELD("directive", TownArgs, directive, KIND_STRUCT), .type = &directive_type,
     GIVEN(TownArgs, has_directive), .doc = "What they are to do. Null clears it."},
};
const Type direct_args = {TYPE(TownArgs, direct_fields)};

void apply_direct(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    person_direct(world, args->id, args->has_directive ? &args->directive : NULL);
}

static bool may_choose(const World *world, PersonId id, const Action *action)
{
    EACH (const Action *const, free, town_of(world)->caches.free_actions)
        if (*free == action)
            return !action->job || action->job == person_at(world, id)->job.id;
    return false;
}

bool allow_direct(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    const Directive *directive = &args->directive;
    const Path *at = PATH_KEY(NULL, "directive");
    if (args->has_directive && !may_choose(world, args->id, directive->action))
        return refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(at, "do"),
                         "must be one of those that the look `choices` lists");
    return allow_without(directive->at.count, PATH_KEY(at, "at"), errors) &&
           allow_without(directive->has_rank, PATH_KEY(at, "rank"), errors) &&
           (directive->target ? allow_in_reach(world, directive->target, "directive", errors)
                              : allow_if_able(world, args, errors));
}

static const Field go_fields[] = {
    WHO,
    {FIELD("to", TownArgs, json, KIND_JSON), .flags = REQUIRED,
     .doc = "A place's id, or on a map a tile `[x, y]`."},
};
const Type go_args = {TYPE(TownArgs, go_fields)};

bool check_go(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    const Path *at = PATH_KEY(NULL, "to");
    if (!check_active(world, args, errors))
        return false;
    if (person_is_held(world, args->id))
        return refuse(errors, PATH_KEY(NULL, "id"), "\"%s\" cannot leave now: %s",
                      identity(world, args->id)->key->text,
                      person_at(world, args->id)->holds.at[0]->text);
    if (!json_is_string(args->json))
        return town_callbacks(world)->check_go(world, args->id, args->json, errors);
    Reader reader = {.world = world, .errors = errors};
    const Place *to =
        resolve_def(&reader, &place_table, sym(world, json_string_value(args->json)), at);
    const Place *from = person_origin(world, person_at(world, args->id));
    return to && (travel_time(world, args->id, from, to) != NEVER ||
                  refuse(errors, at, "there is no way from \"%s\" to \"%s\"", from->def.id->text,
                         to->def.id->text));
}

void apply_go(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    if (json_is_string(args->json))
        person_walk(world, args->id,
                    def_find(world, &place_table, sym(world, json_string_value(args->json))));
    else
        town_callbacks(world)->apply_go(world, args->id, args->json);
}

enum { OUTCOME_FAILED, OUTCOME_DONE };
static const char *const outcome_words[] = {"failed", "done", NULL};

static const Field report_fields[] = {
    WHO,
    {FIELD("outcome", TownArgs, outcome, KIND_ENUM), .words = outcome_words, .flags = REQUIRED,
     .doc = "How their doing went."},
    {FIELD("reason", TownArgs, text, KIND_TEXT), .initial = "\"\"", .doc = "Why it failed."},
};
const Type report_args = {TYPE(TownArgs, report_fields)};

void apply_report(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    if (args->outcome == OUTCOME_DONE)
        complete_doing(world, args->id);
    else
        fail_doing(world, args->id,
                   args->text && args->text->size ? args->text
                                                  : town_of(world)->caches.words.failed);
}

void query_choices(const World *world, const void *given, Writer *result)
{
    put_array(result);
    EACH (const Action *const, action, town_of(world)->caches.free_actions) {
        if (!may_choose(world, ((const TownArgs *)given)->id, *action))
            continue;
        put_object(result);
        put_def(put_key(result, "id"), *action);
        put_sym(put_key(result, "label"), action_label(*action));
        put_object_end(result);
    }
    put_array_end(result);
}
