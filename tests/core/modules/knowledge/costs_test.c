/* Answers are bounded, and the work behind them is counted. */
#include "core/modules/knowledge/knowledge.h"
#include "tests/core/modules/knowledge/asking.h"

#define WIDE "n(A), n(B), n(C), n(D), n(E)"

/* Ann knows n(T::a0) to n(T::a7). */
static World *eight_facts(void)
{
    World *world = given("{'people': [{'id': 'ann'}]}");
    for (int i = 0; i < 8; i++)
        teach(world, "ann", text_of("n(T::a%d)", i));
    return world;
}

static void set_effort(World *world, int steps)
{
    submit(world, "tune", "{'module': 'knowledge', 'values': {'effort': %d}}", steps);
}

TEST(a_wide_query_is_refused_and_can_be_paged)
{
    World *world = eight_facts();
    assert_contains(refusal(world, "knowledge.query", "{'who': 'ann', 'goal': '" WIDE "'}"),
                    "the list has 32768 items");
    assert_facts(look(world, "knowledge.query",
                      "{'who': 'ann', 'goal': '" WIDE "', 'offset': 9, 'limit': 1}"),
                 "n(T::a0), n(T::a0), n(T::a0), n(T::a1), n(T::a1)");
    assert_facts(
        look(world, "knowledge.query", "{'who': 'ann', 'goal': '" WIDE "', 'offset': 32767}"),
        "n(T::a7), n(T::a7), n(T::a7), n(T::a7), n(T::a7)");
    size_t size = strlen(dumped(
        look(world, "knowledge.query", "{'who': 'ann', 'goal': '" WIDE "', 'partial': true}")));
    ck_assert_msg(size > 4000000 && size <= 4 << 20, "%zu bytes", size);
}

TEST(a_long_list_of_statements_is_refused_and_can_be_paged)
{
    World *world = given("{'people': [{'id': 'ann'}]}");
    const char *term = text_of("T::x%0100d", 0), *terms = term;
    for (int i = 1; i < 15; i++)
        terms = text_of("%s, %s", terms, term);
    /* Each takes over 1,500 bytes, so 2,800 pass 4 MiB. */
    for (int i = 0; i < 2800; i++)
        teach(world, "ann", text_of("p%d(%s)", i, terms));
    assert_contains(refusal(world, "knowledge.statements", "{'who': 'ann'}"),
                    "the list has 2800 items");
    json_t *page = look(world, "knowledge.statements", "{'who': 'ann', 'offset': 600, 'limit': 2}");
    ck_assert_int_eq(json_array_size(page), 2);
    assert_contains(text_at(page, "1/statement"), "p601(");
}

static int64_t work_of_asking(World *world, const char *goal, size_t answers)
{
    int64_t before = world->work;
    ck_assert_int_eq(json_array_size(ask(world, "ann", goal)), answers);
    return world->work - before;
}

/* Every one of the 8^5 ways to match takes a step at least, and the test needs all five bindings.
 */
TEST(a_long_join_is_counted_as_work)
{
    World *world = eight_facts();
    teach(world, "ann", "odd :- " WIDE ", T::all(A, B, C, D, E) != T::all(A, B, C, D, E)");
    ck_assert_int_ge(work_of_asking(world, "odd", 0), 32768 / STEPS_PER_WORK);
}

TEST(a_join_skips_repeated_branches_but_still_spends_their_steps)
{
    enum { WAYS = 8 * 8 * 8 * 8 * 8 * 8 * 8 };
    World *world = eight_facts();
    teach(world, "ann", "two(A, B) :- " WIDE ", n(F), n(G)");
    ck_assert_int_lt(work_of_asking(world, "two(X, Y)", 64), WAYS / STEPS_PER_WORK);
    set_effort(world, WAYS);
    assert_contains(refusal(world, "knowledge.query", "{'who': 'ann', 'goal': 'two(X, Y)'}"),
                    "takes more than 2097152 steps");
}

/* Bo has told Ann who took each of so many things, and she knows of each whose it is. */
static World *inquirer(int things)
{
    json_t *file = parsed("{'knowledge': {'common': ['robbed(O, C) :- took(C, I), owns(O, I)'],"
                          "               'conflicts': ['robbed(O, C), robbed(O, D), C != D']},"
                          " 'people': [{'id': 'ann', 'knows': []}, {'id': 'bo'}]}");
    for (int i = 0; i < things; i++) {
        json_array_append_new(at(file, "people/0/knows"),
                              json_sprintf("Character::bo: took(T::fox, T::thing%d)", i));
        json_array_append_new(at(file, "people/0/knows"),
                              json_sprintf("LOGIC: owns(T::owner%d, T::thing%d)", i, i));
    }
    return given_json(file);
}

/* Ten times each, the new statement loses, and one of the oldest does. */
static int64_t work_of_conflicts(int things)
{
    World *world = inquirer(things);
    int64_t before = world->work;
    for (int i = 0; i < 10; i++) {
        teach(world, "ann", text_of("GUESS: took(T::owl, T::thing%d)", i));
        teach(world, "ann", text_of("LOGIC: took(T::cat, T::thing%d)", i));
    }
    int64_t work = world->work - before;
    json_t *conflicts = events_of(world, "knowledge:conflict");
    ck_assert_int_eq(json_array_size(conflicts), 20);
    ck_assert_str_eq(text_at(conflicts, "-2/data/dropped"), "GUESS: took(T::owl, T::thing9)");
    ck_assert_str_eq(text_at(conflicts, "-1/data/dropped"),
                     "Character::bo: took(T::fox, T::thing9)");
    assert_facts(ask(world, "ann", "robbed(T::owner9, C)"), "robbed(T::owner9, T::cat)");
    return work;
}

/* Closing the gap that an old statement leaves takes a unit for every 1,024 after it. */
TEST(a_conflict_costs_only_what_it_touches)
{
    ck_assert_int_le(work_of_conflicts(2000), work_of_conflicts(200) + 10 * (4000 / 1024 + 1));
}
