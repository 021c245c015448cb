/* Mistakes that are refused, those that `kith check` points out, and the graph. */
#include "tests/core/modules/recipe/bench.h"
#include "tests/support/process.h"

static const char *errors_of(const char *recipe)
{
    return load_errors("{'recipes': {'recipes': [{'id': 'boil', 'module': 'cooking'},"
                       " {'id': 'r', %s}]}}",
                       recipe);
}

TEST(mistakes_are_refused_with_their_place_and_the_nearest_word)
{
    assert_contains(
        errors_of("'effects': [{'wait': 1}, {'seek': ['boil', 'cookign']}]"),
        "/recipes/recipes/1/effects/1/seek/1: unknown recipe or module \"cookign\"; did "
        "you mean \"cooking\"?");
    assert_contains(errors_of("'effects': [{'wiat': 1}]"), "did you mean \"wait\"?");
    assert_contains(errors_of("'effects': [{'wait': 1, 'say': 'x'}]"), "both `wait` and `say`");
    assert_contains(errors_of("'effects': [{'if': 'money'}]"), "effects/0: needs one of");
    assert_contains(errors_of("'effects': [{'draw': {'d': 1}}]"), "unknown deck");
    assert_contains(errors_of("'effects': [{'then': 'recipe:boi'}]"), "did you mean \"boil\"?");
    assert_contains(errors_of("'req': {'egg': -1}"), "req/egg: must not be negative");
}

TEST(a_define_may_not_empty_a_module_that_is_sought)
{
    World *world =
        bench("", "", "{'id': 'a', 'module': 'm'}, {'id': 'b', 'effects': [{'seek': 'm'}]}");
    assert_contains(refusal(world, "define", "{'recipes': {'recipes': [{'id': 'a'}]}}"),
                    "seeks the module \"m\"");
}

static const char *notes_on(const char *items, const char *recipes)
{
    return health_over(bench("", items, recipes), 0, FINDING_NOTE);
}

TEST(a_forgotten_link_is_pointed_out)
{
    const char *notes = notes_on(
        "", "{'id': 'a', 'req': {'start': 1}, 'effects': [{'seek': ['named', 'm']},"
            " {'spawn': {'recipe': 'spawned'}}, {'then': 'recipe:begun'}, {'end': 'x'},"
            " {'seek': 'too_late'}]}, {'id': 'named'}, {'id': 'member', 'module': 'm'},"
            "{'id': 'spawned'}, {'id': 'begun'}, {'id': 'too_late'},"
            "{'id': 'forgotten', 'effects': [{'then': 'recipe:beyond'}]}, {'id': 'beyond'}");
    static const char *const lost[] = {"too_late", "forgotten", "beyond"};
    static const char *const fine[] = {"a", "named", "member", "spawned", "begun"};
    for (int i = 0; i < 3; i++)
        assert_contains(notes, text_of("recipe %s can never be reached", lost[i]));
    for (int i = 0; i < 5; i++)
        ck_assert_msg(!strstr(notes, text_of("recipe %s ", fine[i])), "%s", notes);
}

TEST(requirements_that_nothing_can_meet_are_pointed_out)
{
    const char *notes = notes_on(
        "{'id': 'ice', 'aspects': {'water': 1, 'cold': 1}}, {'id': 'crown', 'unique': true}",
        "{'id': 'typo', 'req': {'start': 1, 'watre': 1}},"
        "{'id': 'warm', 'req': {'start': 1, 'water': 1, 'cold': 0}},"
        "{'id': 'odd', 'req': {'start': 1, 'ice': {'min': 3, 'max': 2}}},"
        "{'id': 'twins', 'req': {'start': 1, 'crown': 2}},"
        "{'id': 'fine', 'req': {'start': 1, 'made': 1}, 'effects': [{'give': {'made': 1}},"
        " {'finishslot': 'fee'}]}");
    assert_contains(notes, "typo can never be eligible: it needs watre, which no item has (did you "
                           "mean water?)");
    assert_contains(notes,
                    "warm can never be eligible: it needs water, and every item that has that "
                    "has too much cold");
    assert_contains(notes, "odd can never be eligible");
    assert_contains(notes, "twins can never be eligible");
    assert_contains(notes, "fine finishes the slot fee, which no recipe opens");
    ck_assert(!strstr(notes, "fine can never"));
}

static bool loops(const char *first, const char *second)
{
    return strstr(
        notes_on("", text_of("{'id': 'a', 'module': 'm', 'req': {'start': 1}, 'effects': [%s]},"
                             "{'id': 'b', 'module': 'm', 'effects': [%s]}",
                             first, second)),
        "loop with no wait");
}

TEST(only_loops_with_no_wait_are_pointed_out)
{
    ck_assert(loops("{'seek': 'b'}", "{'seek': 'a'}"));
    ck_assert(loops("{'seek': 'a'}", ""));
    ck_assert(loops("{'seek': 'm'}", "{'wait': 0}, {'seek': []}"));
    ck_assert(
        loops("{'spawn': {'recipe': 'b'}}", "{'wait': 5, 'if': 'money'}, {'then': 'recipe:a'}"));
    ck_assert(loops("{'seek': {'id': 'b', 'afterWait': true}}", "{'wait': 5}, {'seek': 'a'}"));
    ck_assert(!loops("{'seek': 'b'}", "{'wait': 5}, {'seek': 'a'}"));
    ck_assert(!loops("{'seek': 'm'}, {'seek': []}", ""));
}

TEST(a_long_loop_is_one_note)
{
    Writer rows = {0};
    for (int i = 0; i < 5000; i++)
        put_format(&rows, "{'id': 'r%d', 'effects': [{'seek': 'r%d'}]},", i, (i + 1) % 5000);
    put_format(&rows, "{'id': 'in', 'req': {'start': 1}, 'effects': [{'seek': 'r0'}]}");
    assert_contains(notes_on("", writer_text(&rows)),
                    "recipes r0, r1, r2, r3, r4, r5, r6, r7 and 4992 more");
    writer_free(&rows);
}

TEST(the_graph_is_dot_in_which_text_stays_text)
{
    write_file(
        "w.json", "%s",
        "{'recipes': {'recipes': [{'id': 'a\\\\', 'req': {'start': 1}, 'preview': {'label':"
        " '\\\"]; x -> y\\n&lt;\\\\N'}, 'effects': [{'seek': [{'id': 'm', 'chance': 0.25}]}]},"
        " {'id': 'b', 'module': 'm'}, {'id': 'lost'}]}}");
    ck_assert_str_eq(output_of("kith check w.json --graph"),
                     "digraph recipes {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n"
                     "  \"a\\\\\" [label=\"a\\\\\\n\\\"]; x -> y &amp;lt;\\\\N\", peripheries=2];\n"
                     "  \"a\\\\\" -> \"module:m\" [style=solid, label=\"25%\"];\n"
                     "  \"b\" [label=\"b\"];\n"
                     "  \"lost\" [label=\"lost\", color=red, fontcolor=red];\n"
                     "  \"module:m\" [shape=folder, label=\"m\"];\n"
                     "  \"module:m\" -> \"b\" [style=dotted];\n}\n");
    assert_contains(output_of("kith check w.json"), "lost can never be reached");
    assert_contains(failure_of(2, "kith check w.json --graph --days 1"), "runs nothing");
}
