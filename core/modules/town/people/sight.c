#include "core/modules/town/sight.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/callbacks.h"
#include "core/modules/town/events.h"
#include "core/modules/town/people/internal.h"

const Hook sight_hook = {"sight"};

static bool is_own(const World *world, PersonId person)
{
    return !world->asker || world->asker == person;
}

bool asker_sees(const World *world, PersonId other)
{
    if (is_own(world, other))
        return true;
    if (!person_can(world, world->asker, ABLE_TO_SEE) || !person_is_active(world, other))
        return false;
    SightCall call = {world->asker, other,
                      people_together(world, world->asker, other) &&
                          !kept_apart(world, world->asker, other)};
    hook_run(world, &sight_hook, &call);
    return call.seen;
}

bool asker_sees_place(const World *world, const Place *place)
{
    return !world->asker || (person_can(world, world->asker, ABLE_TO_SEE) &&
                             person_root(world, world->asker) == place->root);
}

const Action *action_seen(const World *world, PersonId person)
{
    if (is_own(world, person))
        return person_at(world, person)->doing.action;
    const Action *action = person_action(world, person);
    return action && !town_callbacks(world)->is_furtive(action) ? action : NULL;
}

void put_doing(const World *world, PersonId person, Writer *out)
{
    const Doing *doing = &person_at(world, person)->doing;
    if (doing->kind == DOING_NONE) {
        put_null(out);
    } else if (is_own(world, person)) {
        put_struct(out, &doing_type, doing);
    } else {
        const Action *action = action_seen(world, person);
        put_object(out);
        put_text(put_key(out, "kind"),
                 type_field(&doing_type, "kind")
                     ->words[doing->kind == DOING_ACT && !action ? DOING_WAIT : doing->kind]);
        put_def(put_key(out, "action"), action);
        put_def(put_key(out, "place"), person_place(world, person));
        put_object_end(out);
    }
}

void filter_audience(const World *world, const Event *event, People *audience)
{
    const TownCallbacks *callbacks = town_callbacks(world);
    if (event->type == &started_event || event->type == &finished_event ||
        event->type == &stopped_event) {
        const TownEvent *report = event->data;
        if (callbacks->is_furtive(report->action))
            audience_narrow(audience, report->id);
    }
    callbacks->hide_disguised(world, event, audience);
}

bool allow_if_able(const World *world, const void *args, Errors *errors)
{
    (void)args;
    const char *id = identity(world, world->asker)->key->text;
    if (!person_is_active(world, world->asker))
        return refuse(errors, NULL, "\"%s\" is %s", id,
                      person_lives(world, world->asker) ? "away" : "gone for good");
    return !person_is_held(world, world->asker) ||
           refuse(errors, NULL, "\"%s\" cannot do this now: %s", id,
                  person_at(world, world->asker)->holds.at[0]->text);
}

bool allow_if_awake(const World *world, const void *args, Errors *errors)
{
    return allow_if_able(world, args, errors) &&
           (person_can(world, world->asker, ABLE_TO_ACT) ||
            refuse(errors, NULL, "\"%s\" is asleep, or too young",
                   identity(world, world->asker)->key->text));
}

bool allow_in_reach(const World *world, PersonId other, const char *key, Errors *errors)
{
    return allow_if_able(world, NULL, errors) &&
           ((other != world->asker && people_together(world, world->asker, other) &&
             asker_sees(world, other)) ||
            refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, key),
                      "must be someone else who is in sight, at the same place"));
}

bool allow_speaking_to(const World *world, PersonId other, const char *key, Errors *errors)
{
    return allow_in_reach(world, other, key, errors) &&
           ((are_together(world, world->asker, other) &&
             person_can(world, world->asker, ABLE_TO_SPEAK) &&
             person_can(world, other, ABLE_TO_HEAR)) ||
            refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, key),
                      "must be someone who can hear the player and follow what is said"));
}

bool allow_without(bool given, const Path *at, Errors *errors)
{
    return !given || refuse_as(errors, ERROR_FORBIDDEN, at, "is not for a player to give");
}
