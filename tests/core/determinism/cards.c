/* The inputs of `recipes` need a person, a situation and cards that all belong together, which
 * chance alone seldom finds. These choose as a player would, from what the looks show. */
#include "core/kernel/kernel.h"
#include "tests/core/determinism/improvise.h"
#include "tests/support/test.h"

static json_t *some_start(Improviser *im)
{
    const People *living = &im->world->living;
    if (!living->count)
        return NULL;
    PersonId person = living->at[draw_index(&im->luck, living->count)];
    json_t *args = json_pack("{ss}", "who", identity(im->world, person)->key->text);
    Writer out = {0};
    world_look(im->world, look_named("recipes.cards", NULL), args, &out, &(Errors){0});
    json_t *cards = json_loadb(out.at, out.size, 0, NULL);
    json_t *elements = json_object_at(args, "elements");
    for (int i = 0; i < 3 && json_array_size(cards); i++)
        json_object_set_new(elements, text_at(any_of(im, cards), "item"), json_integer(1));
    json_decref(cards);
    writer_free(&out);
    return args;
}

static const json_t *some_situation(Improviser *im)
{
    return any_of(im, look(im->world, "recipes.situations", "{}"));
}

static json_t *some_cancel(Improviser *im)
{
    const json_t *situation = some_situation(im);
    return situation ? json_pack("{sO}", "situation", at(situation, "id")) : NULL;
}

static json_t *some_fill(Improviser *im)
{
    const json_t *situation = some_situation(im);
    const json_t *slot = any_of(im, json_object_get(situation, "slots"));
    json_t *item = any_of(im, json_object_get(slot, "fits"));
    return item ? json_pack("{sO sO sO}", "situation", at(situation, "id"), "slot", at(slot, "id"),
                            "item", item)
                : NULL;
}

PersonId improvise_owner(const Improviser *im, const json_t *args)
{
    const json_t *wanted = json_object_get(args, "situation");
    const json_t *all = wanted ? look(im->world, "recipes.situations", "{}") : NULL;
    for (size_t i = 0; i < json_array_size(all); i++)
        if (json_equal(at(json_array_get(all, i), "id"), wanted))
            return world_person(im->world, text_at(json_array_get(all, i), "who"));
    return NOBODY;
}

json_t *improvise_with_cards(Improviser *im, const char *name)
{
    json_t *(*choose)(Improviser *) = strcmp(name, "recipes.start") == 0    ? some_start
                                      : strcmp(name, "recipes.fill") == 0   ? some_fill
                                      : strcmp(name, "recipes.cancel") == 0 ? some_cancel
                                                                            : NULL;
    return choose && draw_chance(&im->luck, 0.7) ? choose(im) : NULL;
}
