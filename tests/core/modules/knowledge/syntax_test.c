#include "core/modules/knowledge/statement.h"
#include "tests/core/modules/knowledge/asking.h"

static World *ballroom(void)
{
    return given("{'places': [{'id': 'Ballroom'}], 'items': [{'id': 'BallroomKey'}, {'id': 'a,b'}],"
                 " 'ball': {'masks': [{'id': 'Pig'}, {'id': 'Dragon'}, {'id': 'Horse'}]},"
                 " 'people': [{'id': 'Bombieri'}, {'id': 'Human'}, {'id': 'mary-jane'},"
                 "            {'id': 'McCoy'}, {'id': 'horse'}]}");
}

/* The canonical text, or else the error. */
static const char *reading(World *world, const char *text, size_t size)
{
    Errors errors = {0};
    Reader reader = {.world = world, .errors = &errors};
    const Statement *statement = statement_parse(&reader, text, size, false, NULL);
    ck_assert_int_eq(errors.total, statement ? 0 : 1);
    const char *outcome = text_of("%s", statement ? statement->text : errors.list.at->detail);
    statement_drop(statement);
    errors_free(&errors);
    return outcome;
}

static const char *read_as(World *world, const char *text)
{
    return reading(world, text, strlen(text));
}

TEST(a_dated_fact_an_oath_and_a_rule_parse_and_hold)
{
    World *world = ballroom();
    teach(world, "Human", "PIG: wears-mask(Character::Bombieri, Mask::Dragon) :- time-is(Time::2)");
    teach(world, "Human", "LOGIC: swore-oath(Character::Human, Oath::Kill(Mask::Horse))");
    teach(world, "Human",
          "can-reach(C: Character, Location::Ballroom) :- has-item(C: Character, "
          "Item::BallroomKey)");
    teach(world, "Human", "has-item(Character::Bombieri, Item::BallroomKey)");

    json_t *masks = ask_at(world, "Human", "wears-mask(C: Character, M: Mask)", 2);
    assert_facts(masks, "wears-mask(Character::Bombieri, Mask::Dragon)");
    assert_json(at(masks, "0/provenance"), "['Mask::Pig']");
    assert_facts(ask_at(world, "Human", "wears-mask(C, M)", 1), "");
    assert_facts(ask(world, "Human", "wears-mask(C, M)"), "");
    assert_facts(ask(world, "Human", "swore-oath(_, Oath::Kill(M: Mask))"),
                 "swore-oath(Character::Human, Oath::Kill(Mask::Horse))");
    assert_facts(ask(world, "Human", "can-reach(C, L)"),
                 "can-reach(Character::Bombieri, Location::Ballroom)");
}

TEST(every_spelling_has_one_canonical_form)
{
    static const char *const pairs[][2] = {
        {" raining ", "raining"},
        {": raining().", "raining"},
        {"pig,LOGIC , bombieri,Mask::Pig:p(A::b)",
         "Character::Bombieri, LOGIC, Mask::Pig: p(A::b)"},
        {"MARY-JANE, mccoy, GUESS: p", "Character::McCoy, Character::mary-jane, GUESS: p"},
        {"p(X):-q(X:T,Y),X!=Y", "p(X: T) :- q(X: T, Y), X != Y"},
        {"p:-q(X),A::b(X)!=X", "p :- q(X), A::b(X) != X"},
        {"p(Item::\"a,b\", A::\"é\", Time::007)", "p(Item::\"a,b\", A::é, Time::7)"},
    };
    World *world = ballroom();
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ck_assert_str_eq(read_as(world, pairs[i][0]), pairs[i][1]);
        ck_assert_str_eq(read_as(world, pairs[i][1]), pairs[i][1]);
    }
}

TEST(a_mistake_names_its_column)
{
    static const char *const pairs[][2] = {
        {"", "column 1: expected a predicate"},
        {"p(A::b", "column 7: expected \",\" or \")\""},
        {"p(A::é B::c)", "column 8: expected \",\" or \")\""},
        {"p(A::b) q", "column 9: expected \":-\" or the end"},
        {"p(A::)", "column 6: expected a name"},
        {"p(key)", "column 3: expected Type::key"},
        {"p(Mask::Pog)", "column 9: unknown mask \"Pog\"; did you mean \"Pig\"?"},
        {"p(Item::Key)", "column 9: unknown item"},
        {"p(Location::Attic)", "column 13: unknown place"},
        {"Character::Ada: p", "column 12: unknown person"},
        {"OWL: p", "column 1: OWL is not LOGIC, GUESS, a character or a mask"},
        {"HORSE: p", "column 1: HORSE could be Mask::Horse or Character::horse"},
        {"Item::BallroomKey: p", "column 1: only a Character or a Mask"},
        {"p(X)", "column 3: unsafe: X"},
        {"p(X, Y) :- q(X)", "column 6: unsafe: Y"},
        {"p(X) :- q(X), X != Y", "column 20: unsafe: Y"},
        {"p(_) :- q(_)", "column 3: unsafe: _"},
        {"p(X: A) :- q(X: B)", "column 14: X is a A, and cannot also be a B"},
        {"p(Self)", "column 3: Self means nobody here"},
        {"time-is(Time::1)", "column 1: time-is cannot be stated"},
        {"p :- time-is(Time::noon)", "column 6: time-is takes one Time::<number>"},
        {"p(Time::99999999999999999999)", "column 9: a time is at most"},
        {"p(A::a(A::a(A::a(A::a(A::a(A::a(A::a(A::a(A::a)))))))))", "nest at most 8 deep"},
    };
    World *world = ballroom();
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_contains(read_as(world, pairs[i][0]), pairs[i][1]);
    assert_contains(refusal(world, "knowledge.learn", "{'who': 'Human', 'statement': 'p(X)'}"),
                    "/statement: column 3");
    assert_contains(load_errors("{'knowledge': {'common': ['p', 'q('], 'conflicts': ['A != B']}}"),
                    "/knowledge/common/1: column 3");
    assert_contains(load_errors("{'knowledge': {'conflicts': ['time-is(T)']}}"),
                    "/knowledge/conflicts/0: must have an atom");
}

TEST(a_mangled_statement_is_refused_or_reads_back_as_itself)
{
    const char *sound = "PIG, GUESS: p(X: T, O::k(Item::\"a,b\")) :- q(X, _), time-is(Time::2), X "
                        "!= T::a.";
    World *world = ballroom();
    Stream luck = {7};
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
        char text[100];
        size_t size = strlen(sound) - (round % 3 ? 0 : draw_index(&luck, 70));
        memcpy(text, sound, size);
        for (int i = 0; i <= round % 2; i++) {
            uint32_t where = draw_index(&luck, (uint32_t)size);
            text[where] = sound[draw_index(&luck, (uint32_t)strlen(sound) + 1)];
        }
        const char *once = reading(world, text, size);
        if (strncmp(once, "column ", 7) != 0 && ++accepted)
            ck_assert_str_eq(read_as(world, once), once);
    }
    ck_assert_int_gt(accepted, 100);
}

TEST(a_bare_source_keeps_its_meaning_when_a_namesake_joins)
{
    World *world =
        given("{'ball': {'masks': [{'id': 'Pig'}]}, 'knowledge': {'common': ['PIG: p']}}");
    submit(world, "define", "{'people': [{'id': 'pig'}]}");
    assert_json(at(ask(restored(world), "pig", "p"), "0/provenance"), "['Mask::Pig']");
}
