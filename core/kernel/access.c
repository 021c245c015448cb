/* What a player may ask, by the rows' Access. */
#include "core/kernel/internal.h"

PersonId world_person(const World *world, const char *id)
{
    Reading reading = reading_begin(world);
    PersonId person = person_find(world, sym(world, id));
    reading_end(world, reading);
    return person;
}

bool world_ask_as(const World *world, const char *id, Errors *errors)
{
    ((World *)world)->asker = world_person(world, id);
    return world->asker ||
           refuse_as(errors, ERROR_FORBIDDEN, NULL, "\"%s\" was not yet in the world", id);
}

void world_ask_freely(const World *world)
{
    ((World *)world)->asker = NOBODY;
}

PersonId world_asker(const World *world)
{
    return world->asker;
}

bool access_admits(const World *world, const Access *access, json_t *args, Errors *errors)
{
    if (!(access->open & TO_PLAYERS))
        return refuse_as(errors, ERROR_FORBIDDEN, NULL, "this is not open to a player");
    if (!access->self)
        return true;
    if (!json_is_object(args))
        return refuse(errors, NULL, "must be an object of arguments");
    json_t *own = json_string(identity(world, world->asker)->key->text);
    if (!json_object_get(args, access->self))
        json_object_set(args, access->self, own);
    bool is_own = json_equal(json_object_get(args, access->self), own) ||
                  refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, access->self),
                            "must be \"%s\", whom this token plays", json_string_value(own));
    json_decref(own);
    return is_own;
}
