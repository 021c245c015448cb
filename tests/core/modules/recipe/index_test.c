/* The index spares previews and open seeks from trying every recipe, and changes no answer. */
#include "core/base/luck.h"
#include "core/modules/recipe/recipe.h"
#include "tests/core/modules/recipe/bench.h"

/* 10,000 recipes that share one verb, each with a tome of its own. */
static World *library(void)
{
    Writer rows = {0};
    for (int i = 0; i < 10000; i++)
        put_format(
            &rows,
            "{'id': 'read%d', 'module': 'books', 'req': {'start': 1, 'study': 1, 'tome%d': 1},"
            " 'effects': [{'say': '%d'}]},",
            i, i, i);
    put_format(&rows,
               "{'id': 'browse', 'req': {'start': 1, 'all': 1}, 'effects': [{'seek': []}]},"
               "{'id': 'skim', 'req': {'start': 1, 'some': 1}, 'effects': [{'seek': 'books'}]}");
    World *world = bench("'study': 1, 'tome9876': 1, 'all': 1, 'some': 1", "", writer_text(&rows));
    writer_free(&rows);
    return world;
}

TEST(among_ten_thousand_recipes_only_a_few_are_tried)
{
    World *world = library();
    const json_t *preview =
        look(world, "recipes.preview", "{'who': 'ann', 'elements': {'study': 1, 'tome9876': 1}}");
    ck_assert_str_eq(text_at(preview, "candidates/0/recipe"), "read9876");
    ck_assert_uint_eq(json_array_size(at(preview, "nearMisses")), 20);
    /* The one candidate, and the hundred that are weighed as near misses. */
    ck_assert_int_eq(recipes_tried(world), 101);

    const char *args =
        "{'who': 'ann', 'recipe': '%s', 'elements': {'study': 1, 'tome9876': 1, '%s': 1}}";
    submit(world, "recipes.start", args, "browse", "all");
    submit(world, "recipes.start", args, "skim", "some");
    assert_said(world, "9876 9876");
    /* Each start tries its recipe to check it and to apply it, and each seek tries one. */
    ck_assert_int_eq(recipes_tried(world), 101 + 2 * 3);

    preview = look(world, "recipes.preview", "{'who': 'ann', 'elements': {'tome9876': 1}}");
    ck_assert_str_eq(text_at(preview, "nearMisses/0/lacks/0/aspect"), "study");
    ck_assert_str_eq(health_over(world, 0, FINDING_BROKEN), "");
}

enum { ASPECTS = 6, RECIPES = 80 };

static bool meets(const int *req, const int *held)
{
    for (int a = 0; a < ASPECTS; a++)
        if ((req[a] == 0 && held[a]) || held[a] < req[a])
            return false;
    return true;
}

/* -1 is left out. */
static const char *as_members(const int *numbers)
{
    const char *text = "";
    for (int a = 0; a < ASPECTS; a++)
        if (numbers[a] >= 0)
            text = text_of("%s'a%d': %d, ", text, a, numbers[a]);
    return text;
}

TEST(the_index_finds_what_trying_them_all_would)
{
    Stream luck = stream_open(1, 1);
    int req[RECIPES][ASPECTS], held[ASPECTS], found = 0;
    const char *rows = "{'id': 'unbegun'}";
    for (int r = 0; r < RECIPES; r++) {
        for (int a = 0; a < ASPECTS; a++)
            req[r][a] = draw_chance(&luck, 0.6) ? -1 : (int)draw_index(&luck, 3);
        rows = text_of("%s, {'id': 'r%d', 'req': {%s'start': 1}}", rows, r, as_members(req[r]));
    }
    World *world = bench("", "", rows);
    for (int round = 0; round < 100; round++) {
        for (int a = 0; a < ASPECTS; a++)
            held[a] = (int)draw_index(&luck, 3);
        const json_t *candidates =
            at(look(world, "recipes.preview", "{'who': 'ann', 'elements': {%s'x': 1}}",
                    as_members(held)),
               "candidates");
        size_t next = 0;
        for (int r = 0; r < RECIPES; r++)
            if (meets(req[r], held))
                ck_assert_str_eq(text_at(json_array_get(candidates, next++), "recipe"),
                                 text_of("r%d", r));
        ck_assert_uint_eq(json_array_size(candidates), next);
        found += (int)next;
    }
    ck_assert_int_gt(found, 500);
}
