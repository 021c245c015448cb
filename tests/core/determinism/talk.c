/* A move in a conversation needs a held member whose turn it is, and one of their options. */
#include "core/kernel/kernel.h"
#include "tests/core/determinism/improvise.h"
#include "tests/support/test.h"

/* Holds some of those who are in it, rather than anyone at all. */
static void hold_members(Improviser *im, json_t *args)
{
    json_t *held = json_object_get(args, draw_chance(&im->luck, 0.7) ? "a" : "b");
    if (held && draw_chance(&im->luck, 0.6))
        json_object_set(args, "hold", held);
    else
        json_object_del(args, "hold");
}

static void pick_an_option(Improviser *im, json_t *args)
{
    json_t *exchange, *all = look(im->world, "bree.exchanges", "{}");
    size_t i;
    json_array_foreach (all, i, exchange) {
        json_t *who = json_object_get(exchange, "waiting");
        if (!who)
            continue;
        json_t *options = look(im->world, "bree.options", "{'who': '%s'}", json_string_value(who));
        json_object_set(args, "who", who);
        json_object_set(args, "option", at(any_of(im, options), "option"));
        return;
    }
}

void improvise_talk(Improviser *im, const char *name, json_t *args)
{
    if (strcmp(name, "bree.start") == 0)
        hold_members(im, args);
    else if (strcmp(name, "bree.move") == 0 && draw_chance(&im->luck, 0.9))
        pick_an_option(im, args);
}
