/* A move at a ball needs the right player, and something in their room. These choose as a player
 * would, from what the scene shows. */
#include "core/modules/ball/ball.h"
#include "tests/core/determinism/improvise.h"
#include "tests/support/test.h"

/* For an argument of that name: the list in the scene to pick from, and the member of its items. */
static const struct {
    const char *method, *key, *list, *member;
} choices[] = {
    {"ball.move", "to", "room/doors", "to"},     {"ball.take", "item", "room/items", NULL},
    {"ball.drop", "item", "you/items", NULL},    {"ball.use", "gadget", "room/gadgets", "id"},
    {"ball.wear", "mask", "room/masks", NULL},   {"ball.trade", "with", "room/guests", "as"},
    {"ball.trade", "give", "you/items", NULL},   {"ball.invite", "with", "room/guests", "as"},
    {"ball.ask", "to", "room/guests", "as"},     {"ball.tell", "to", "room/guests", "as"},
    {"ball.tell", "statement", "knows", "fact"},
};

PersonId improvise_player(const Improviser *im)
{
    EACH (const PersonId, guest, ball_of(im->world)->guests)
        if (is_awaited(im->world, *guest))
            return *guest;
    return NOBODY;
}

void improvise_move(Improviser *im, const char *name, json_t *args)
{
    PersonId player = improvise_player(im);
    if (!player || strncmp(name, "ball.", 5) != 0 || draw_chance(&im->luck, 0.2))
        return;
    Writer out = {0};
    json_t *who = json_pack("{ss}", "who", identity(im->world, player)->key->text);
    world_look(im->world, look_named("ball.scene", NULL), who, &out, &(Errors){0});
    json_t *scene = json_loadb(out.at, out.size, 0, NULL);
    json_object_update_new(args, who);
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (strcmp(choices[i].method, name) != 0)
            continue;
        const json_t *list = at(scene, choices[i].list);
        json_t *one = any_of(im, list);
        one = choices[i].member ? json_object_get(one, choices[i].member) : one;
        if (one)
            json_object_set(args, choices[i].key, one);
    }
    json_decref(scene);
    writer_free(&out);
}
