/* Someone who knows much is screened for conflicts before they are judged. That must not show. */
#include "tests/core/modules/knowledge/asking.h"

/* Ann also knows `idle` facts that bear on nothing. */
static World *scholar(int idle, int effort)
{
    json_t *file = parsed(
        "{'moduleConfig': {'knowledge': {'effort': %d}},"
        " 'knowledge': {'common': ['Character::cy: p1(T::c0, T::c0)'],"
        "  'conflicts': ['p0(X, Y), p0(X, Z), Y != Z', 'p1(X, X), p0(X, X), time-is(Time::41)']},"
        " 'people': [{'id': 'bo'}, {'id': 'cy'},"
        "            {'id': 'ann', 'regard': {'bo': 0.5, 'cy': -0.5}, 'knows': []}]}",
        effort);
    for (int i = 0; i < idle; i++)
        json_array_append_new(at(file, "people/2/knows"), json_sprintf("idle(T::n%d)", i));
    return given_json(file);
}

static const char *some_statement(Stream *luck, int constants)
{
    static const char *const sources[] = {"LOGIC", "Character::bo", "Character::cy", "GUESS"};
    const char *source = sources[below(luck, 4)];
    int head = below(luck, 5), body = below(luck, 5), form = below(luck, 10);
    int first = below(luck, constants), second = below(luck, constants);
    if (form == 0)
        return text_of("%s: p%d(X, Y) :- p%d(Y, X), time-is(%s)", source, head, body,
                       first % 2 ? "_" : "Time::1");
    if (form == 1)
        return text_of("%s: p%d(X, Z) :- p%d(X, Y), p%d(Y, Z)", source, head, body, first % 5);
    const char *fact = text_of("%s: p%d(T::c%d, T::c%d)", source, head, first, second);
    return form < 5 ? fact : text_of("%s :- time-is(Time::%d)", fact, below(luck, 40));
}

static const char *verdicts(const World *world)
{
    json_t *event, *all = kept(json_array());
    json_t *events = events_of(world, "knowledge:conflict");
    size_t i;
    json_array_foreach (events, i, event)
        json_array_append(all, at(event, "data"));
    return dumped(all);
}

TEST(knowing_much_else_changes_no_verdict)
{
    size_t conflicts = 0;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        Stream luck = {seed};
        World *little = scholar(0, 50000000), *much = scholar(300, 50000000);
        for (int i = 0; i < 100; i++) {
            const char *statement = some_statement(&luck, 3 + (int)seed);
            teach(little, "ann", statement);
            teach(much, "ann", statement);
        }
        ck_assert_msg(strcmp(verdicts(much), verdicts(little)) == 0, "seed %d", (int)seed);
        conflicts += count_events(much, "knowledge:conflict");
        discard(little);
        discard(much);
    }
    ck_assert_uint_gt(conflicts, 100);
}
END_TEST

TEST(the_effort_runs_out_at_the_same_statement_after_any_restore)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Stream luck = {seed};
        World *unbroken = scholar(300, 20000), *broken = scholar(300, 20000);
        for (int i = 0; i < 500 && !count_events(unbroken, "knowledge:overwhelmed"); i++) {
            const char *statement = some_statement(&luck, 1000);
            World *before = broken;
            broken = restored(before);
            discard(before);
            teach(unbroken, "ann", statement);
            teach(broken, "ann", statement);
            ck_assert_uint_eq(world_hash(broken).whole, world_hash(unbroken).whole);
        }
        ck_assert_uint_eq(count_events(unbroken, "knowledge:overwhelmed"), 1);
    }
}
END_TEST

TEST(a_conflict_that_is_declared_later_is_found_among_old_statements)
{
    World *world = scholar(300, 50000000);
    teach(world, "ann", "LOGIC: tall(T::oak)");
    teach(world, "ann", "p0(T::c1, T::c1)");
    submit(world, "define", "{'knowledge': {'conflicts': ['tall(X), short(X)']}}");
    teach(world, "ann", "GUESS: short(T::oak)");
    assert_facts(ask(world, "ann", "short(X)"), "");
    assert_facts(ask(world, "ann", "tall(X)"), "tall(T::oak)");
}
END_TEST

TEST(a_conflict_that_is_declared_later_is_found_though_the_new_statement_is_no_part_of_it)
{
    World *world = scholar(300, 50000000);
    teach(world, "ann", "p0(T::c1, T::c1)");
    teach(world, "ann", "LOGIC: tall(T::oak)");
    teach(world, "ann", "GUESS: short(T::oak)");
    submit(world, "define", "{'knowledge': {'conflicts': ['tall(X), short(X)']}}");
    world = restored(world);
    teach(world, "ann", "tall(T::elm)");
    assert_facts(ask(world, "ann", "short(X)"), "");
}
