#include "tests/core/modules/knowledge/asking.h"

static World *knowing(json_t *statements)
{
    return given_json(kept(json_pack("{s [{ss so}]}", "people", "id", "ann", "knows", statements)));
}

static World *chain_of(int length, const char *step)
{
    json_t *knows = json_pack("[ss]", "reach(A, B) :- edge(A, B)", step);
    for (int i = 0; i < length; i++)
        json_array_append_new(knows, json_sprintf("LOGIC: edge(N::%d, N::%d)", i, i + 1));
    return knowing(knows);
}

/* Effort counts steps, so this is "at once" on any machine: 45,150 facts in 6 million steps. */
TEST(reachability_over_300_facts_takes_little_effort)
{
    World *world = chain_of(300, "reach(A, C) :- reach(A, B), edge(B, C)");
    submit(world, "tune", "{'module': 'knowledge', 'values': {'effort': 6000000}}");
    ck_assert_int_eq(json_array_size(ask(world, "ann", "reach(N::0, X)")), 300);
    ck_assert_int_eq(json_array_size(ask(world, "ann", "reach(N::300, X)")), 0);
    json_t *far = ask(world, "ann", "reach(N::0, N::300)");
    assert_json(at(far, "0/provenance"), "['LOGIC']");
    ck_assert_str_eq(text_at(far, "0/proof/from/0/fact"), "reach(N::0, N::299)");
    assert_contains(dumped(far), "\"more\":true");
}

TEST(a_rule_that_doubles_back_on_itself_fits_the_default_effort)
{
    World *world = chain_of(300, "reach(A, C) :- reach(A, B), reach(B, C)");
    ck_assert_int_eq(json_array_size(ask(world, "ann", "reach(X, N::300)")), 300);
}

TEST(a_person_can_hold_100000_facts)
{
    json_t *knows = json_pack("[s]", "seen(X) :- item(X)");
    for (int i = 0; i < 100000; i++)
        json_array_append_new(knows, json_sprintf("item(N::%d)", i));
    assert_facts(ask(knowing(knows), "ann", "seen(N::99999)"), "seen(N::99999)");
}

TEST(a_proof_is_a_tree_and_provenance_its_union)
{
    World *world = given("{'knowledge': {'common': ['c(X) :- a(X), b(X), time-is(T)']},"
                         " 'people': [{'id': 'bo'}, {'id': 'ann', 'knows': ['bo: a(N::1)',"
                         "                                                  'LOGIC: b(N::1)']}]}");
    assert_json(
        ask(world, "ann", "c(X)"),
        "[{'fact': 'c(N::1)', 'provenance': ['Character::bo', 'LOGIC'], 'proof':"
        "  {'fact': 'c(N::1)', 'by': 'c(X) :- a(X), b(X), time-is(T)', 'from': ["
        "    {'fact': 'a(N::1)', 'by': 'Character::bo: a(N::1)'},"
        "    {'fact': 'b(N::1)', 'by': 'LOGIC: b(N::1)'}, {'fact': 'time-is(Time::0)'}]}}]");
    assert_facts(ask(world, "ann", "a(X), b(X)"), "a(N::1), b(N::1)");
    assert_facts(ask(world, "bo", "c(X)"), "");
}

TEST(a_fact_carries_its_most_trusted_derivation_as_regard_changes)
{
    World *world = given("{'people': [{'id': 'bo'}, {'id': 'cy'}, {'id': 'ann',"
                         " 'regard': {'bo': 0.2, 'cy': 0.6},"
                         " 'knows': ['GUESS: wet', 'bo: rain', 'cy: dew', 'wet :- rain',"
                         "           'damp :- dew', 'wet :- damp']}]}");
    assert_json(at(ask(world, "ann", "wet"), "0/provenance"), "['Character::cy']");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 0.7}");
    assert_json(at(ask(world, "ann", "wet"), "0/provenance"), "['Character::bo']");
}

TEST(terms_stop_nesting_at_the_bound)
{
    World *world = knowing(json_pack("[ss]", "n(N::zero)", "n(N::next(X)) :- n(X)"));
    ck_assert_int_eq(json_array_size(ask(world, "ann", "n(X)")), 8);
}

TEST(an_exploding_rule_is_cut_at_the_same_point_after_a_restore)
{
    World *world = given("{'moduleConfig': {'knowledge': {'effort': 20000}},"
                         " 'knowledge': {'conflicts': ['t(X), never(X)']},"
                         " 'people': [{'id': 'ann', 'knows': ['t(T::a)', 't(T::b)', 'calm']}]}");
    teach(world, "ann", "t(T::pair(X, Y)) :- t(X), t(Y)");
    teach(world, "ann", "t(T::c)");
    ck_assert_int_eq(count_events(world, "knowledge:overwhelmed"), 1);
    assert_contains(refusal(world, "knowledge.query", "{'who': 'ann', 'goal': 't(X)'}"),
                    "takes more than 20000 steps");
    assert_facts(ask(world, "ann", "calm"), "calm");
    const char *partly = "{'who': 'ann', 'goal': 't(X)', 'partial': true}";
    json_t *before = look(world, "knowledge.query", "%s", partly);
    ck_assert_int_gt(json_array_size(before), 3);
    ck_assert(json_equal(before, look(restored(world), "knowledge.query", "%s", partly)));
    assert_contains(health_over(world, 0.1, FINDING_FAULT), "ann's rules take too much effort");
}

TEST(a_term_proves_goals_and_effects_teach_and_tell)
{
    World *world = given(
        "{'places': [{'id': 'inn'}],"
        " 'knowledge': {'goals': {'thief': 'stole(Target, _)', 'wise': 'read(Self)'},"
        "               'statements': {'book': 'LOGIC: read(Self)', 'boast': 'read(Self)',"
        "                              'slander': 'stole(Target, T::cup)'}},"
        " 'actions': [{'id': 'study', 'minutes': 5, 'base': 1, 'if': '!proves:wise',"
        "              'then': 'learn:book'}],"
        " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn', 'player': true},"
        "            {'id': 'cy', 'player': true}]}");
    assert_near(eval_number(world, "ann", NULL, "proves:wise"), 0);
    advance(world, 30);
    assert_near(eval_number(world, "ann", NULL, "proves:wise"), 1);
    ck_assert_int_eq(count_events(world, "finished"), 1);

    teach(world, "ann", "GUESS: stole(Character::bo, T::hat)");
    assert_near(eval_number(world, "ann", "bo", "proves:thief"), 1);
    assert_near(eval_number(world, "ann", "cy", "proves:thief"), 0);
    assert_near(eval_number(world, "ann", NULL, "proves:thief"), 0);
    submit(world, "define", "{'knowledge': {'goals': {'thief': 'stole(Target, T::cup)'}}}");
    assert_near(eval_number(world, "ann", "bo", "proves:thief"), 0);

    submit(world, "define",
           "{'actions': [{'id': 'talk', 'minutes': 5, 'rank': -1,"
           "              'then': ['tell:boast', 'tell:slander']}]}");
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'talk', 'target': 'bo'}}");
    advance(world, 10);
    assert_json(at(ask(world, "bo", "read(Character::ann)"), "0/provenance"), "['Character::ann']");
    assert_facts(ask(world, "bo", "stole(A, B)"), "");
}

/* Random programs, against an evaluator that tries every binding of every rule until nothing
 * changes. A fact's level is the best, over its derivations, of the weakest statement used. */

enum { CONSTANTS = 4, PREDICATES = 3, VARIABLES = 3, BINDINGS = 64, SOURCES = 4, RULES_MOST = 24 };

/* An argument under CONSTANTS is that constant, and otherwise a variable. */
typedef struct {
    int predicate, arguments[2];
} Atom;

typedef struct {
    Atom head, body[3];
    int body_count, unequal[2], date, level;
    bool has_test;
} Rule;

static const char *const sources[SOURCES] = {"GUESS", "Character::bo", "Character::cy", "LOGIC"};

/* A constant, or a variable that the body has. */
static int safe_argument(Stream *luck, const Rule *rule)
{
    if (!rule->body_count || draw_chance(luck, 0.15))
        return below(luck, CONSTANTS);
    const Atom *atom = &rule->body[below(luck, rule->body_count)];
    return atom->arguments[below(luck, 2)];
}

static Rule random_rule(Stream *luck)
{
    Rule rule = {0};
    rule.body_count = draw_chance(luck, 0.55) ? 0 : 1 + below(luck, 3);
    rule.date = draw_chance(luck, 0.2) ? below(luck, 2) : -1;
    rule.level = below(luck, SOURCES);
    rule.has_test = rule.body_count && draw_chance(luck, 0.3);
    rule.head.predicate = below(luck, PREDICATES);
    for (int i = 0; i < rule.body_count; i++) {
        rule.body[i].predicate = below(luck, PREDICATES);
        for (int j = 0; j < 2; j++)
            rule.body[i].arguments[j] = draw_chance(luck, 0.15)
                                            ? below(luck, CONSTANTS)
                                            : CONSTANTS + below(luck, VARIABLES);
    }
    for (int j = 0; j < 2; j++) {
        rule.head.arguments[j] = safe_argument(luck, &rule);
        rule.unequal[j] = safe_argument(luck, &rule);
    }
    return rule;
}

/* The last constant is nested, and the last variable takes only the type of the first two. */
static const char *const words[] = {"A::a", "A::b", "B::c", "B::f(A::a)", "X", "Y", "Z: A"};

static const char *atom_text(Atom atom)
{
    return text_of("p%d(%s, %s)", atom.predicate, words[atom.arguments[0]],
                   words[atom.arguments[1]]);
}

static const char *rule_text(const Rule *rule)
{
    const char *body = "";
    for (int i = 0; i < rule->body_count; i++)
        body = text_of("%s, %s", body, atom_text(rule->body[i]));
    if (rule->has_test)
        body = text_of("%s, %s != %s", body, words[rule->unequal[0]], words[rule->unequal[1]]);
    if (rule->date >= 0)
        body = text_of("%s, time-is(Time::%d)", body, rule->date);
    return text_of("%s: %s%s%s", sources[rule->level], atom_text(rule->head), *body ? " :-" : "",
                   body + (*body != 0));
}

typedef int Levels[PREDICATES][CONSTANTS][CONSTANTS]; /* 0 where it does not hold. */

static int value_of(int argument, int binding)
{
    return argument < CONSTANTS ? argument : binding >> 2 * (argument - CONSTANTS) & 3;
}

static int *level_of(Levels levels, Atom atom, int binding)
{
    return &levels[atom.predicate][value_of(atom.arguments[0], binding)]
                  [value_of(atom.arguments[1], binding)];
}

static bool apply_naively(Levels levels, const Rule *rule, int binding)
{
    if (value_of(CONSTANTS + 2, binding) > 1 ||
        (rule->has_test &&
         value_of(rule->unequal[0], binding) == value_of(rule->unequal[1], binding)))
        return false;
    int level = rule->level + 1, *head = level_of(levels, rule->head, binding);
    for (int i = 0; i < rule->body_count; i++) {
        int premise = *level_of(levels, rule->body[i], binding);
        level = premise < level ? premise : level;
    }
    bool better = level > *head;
    *head = better ? level : *head;
    return better;
}

static int weakest_level(const json_t *provenance)
{
    int level = 0;
    while (!strstr(dumped(provenance), sources[level]))
        level++;
    return level + 1;
}

static int compare_predicate(const World *world, Levels levels, int predicate, int time)
{
    json_t *answers = ask_at(world, "ann", text_of("p%d(X, Y)", predicate), time);
    json_t *found = kept(json_object()), *answer;
    size_t i;
    json_array_foreach (answers, i, answer)
        json_object_set_new(found, text_at(answer, "fact"),
                            json_integer(weakest_level(at(answer, "provenance"))));
    ck_assert_int_eq(json_object_size(found), json_array_size(answers));
    for (int pair = 0; pair < CONSTANTS * CONSTANTS; pair++) {
        Atom atom = {predicate, {pair / CONSTANTS, pair % CONSTANTS}};
        ck_assert_int_eq(json_integer_value(json_object_get(found, atom_text(atom))),
                         *level_of(levels, atom, 0));
    }
    return (int)json_array_size(answers);
}

TEST(the_evaluator_agrees_with_a_naive_one_on_random_programs)
{
    int facts = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        Stream luck = {seed};
        Rule rules[RULES_MOST] = {0};
        int count = 4 + below(&luck, RULES_MOST - 3), time = below(&luck, 2);
        World *world = given("{'people': [{'id': 'bo'}, {'id': 'cy'},"
                             "            {'id': 'ann', 'regard': {'bo': -0.5, 'cy': 0.5}}]}");
        for (int i = 0; i < count; i++) {
            rules[i] = random_rule(&luck);
            teach(world, "ann", rule_text(&rules[i]));
        }
        Levels levels = {0};
        for (bool changed = true; changed;) {
            changed = false;
            for (int i = 0; i < count * BINDINGS; i++)
                if (rules[i / BINDINGS].date != 1 - time)
                    changed |= apply_naively(levels, &rules[i / BINDINGS], i % BINDINGS);
        }
        for (int predicate = 0; predicate < PREDICATES; predicate++)
            facts += compare_predicate(world, levels, predicate, time);
        discard(world);
    }
    ck_assert_int_gt(facts, 1000);
}
