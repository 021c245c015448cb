#include "tests/support/process.h"

static json_t *explained(const char *arguments)
{
    return kept(json_loads(output_of("kith explain %s --json", arguments), 0, NULL));
}

/* An insult that always ends in a row, with no luck, and then a push from outside. */
static void quarrel(void)
{
    write_file(
        "world.json",
        "{'places': [{'id': 'inn'}], 'moduleConfig': {'bree': {'spread': 0, 'leaveBase': 0, "
        "'leaveTemper': 0, 'leaveSour': 0, 'leaveRegard': 0}},"
        "'people': [{'id': 'ann', 'name': 'Ann', 'home': 'inn', 'regard': {'bo': 0.2}}, {'id': "
        "'bo', 'name': 'Bo', 'home': 'inn'}],"
        "'bree': {'kinds': [{'id': 'insult', 'base': -9, 'turns': 2}]},"
        "'speech': {'lines': [{'key': 'jeer', 'topic': 'insult.open', 'text': 'Turnip.'}]}}");
    write_file(
        "inputs.jsonl",
        "{'t': 60, 'method': 'bree.start', 'args': {'kind': 'insult', 'a': 'bo', 'b': 'ann'}}\n"
        "{'t': 120, 'method': 'relations.adjust', 'args': {'a': 'ann', 'b': 'bo', 'by': -0.5, "
        "'why': 'the fence'}}\n");
    output_of("kith run world.json --days 1 --inputs inputs.jsonl --log a.log --json");
}

static const json_t *total_of(const json_t *answer, const char *what, const char *id,
                              const char *why)
{
    size_t i;
    const json_t *total;
    json_array_foreach (at(answer, "totals"), i, total)
        if (!strcmp(text_at(total, "what"), what) && !strcmp(text_at(total, "id"), id) &&
            !strcmp(text_at(total, "why"), why))
            return total;
    ck_abort_msg("no %s of %s for %s in %s", what, id, why, dumped(at(answer, "totals")));
    return NULL;
}

TEST(each_move_has_its_reason_and_the_turns_or_input_behind_it)
{
    quarrel();
    const json_t *answer = explained("a.log ann bo");
    assert_near(number_at(total_of(answer, "regard", "ann", "how they began"), "by"), 0.2);
    /* A row costs 0.08 of regard and leaves a grudge of 0.25; a midnight fades regard by 0.004. */
    assert_near(number_at(total_of(answer, "regard", "ann", "insult"), "by"), -0.08);
    assert_near(number_at(total_of(answer, "grudge", "ann", "insult"), "by"), 0.25);
    assert_near(number_at(total_of(answer, "regard", "ann", "the fence"), "by"), -0.5);
    assert_near(number_at(total_of(answer, "regard", "ann", "time together and apart"), "by"),
                0.004);
    assert_near(number_at(answer, "standing/0/now"), -0.376);
    assert_json(at(answer, "episodes/1/cause"), "{'exchange': 'x:1'}");
    ck_assert_str_eq(text_at(answer, "episodes/1/turns/0/text"), "Turnip.");
    ck_assert_str_eq(text_at(answer, "episodes/-2/input/method"), "relations.adjust");

    const char *told = output_of("kith explain a.log ann bo");
    assert_contains(told, "Bo to Ann (insult, open, landed row): Turnip.");
    assert_contains(told, "Ann's regard for Bo -0.500 to -0.380: the fence");
}

TEST(in_a_living_town_the_moves_add_up_to_how_the_two_stand)
{
    output_of("kith run town --days 6 --log town.log --state state.json --json");
    const json_t *people = at(file_json("server/worlds/town.json"), "people");
    const char *a = text_at(people, "0/id"), *b = text_at(people, "1/id");
    const json_t *answer = explained(text_of("town.log %s %s", a, b)), *episode, *move;
    double sum = 0;
    size_t i, j, with_turns = 0;
    json_array_foreach (at(answer, "episodes"), i, episode) {
        with_turns += at(episode, "turns") != NULL;
        json_array_foreach (at(episode, "moves"), j, move)
            if (!strcmp(text_at(move, "what"), "regard") && !strcmp(text_at(move, "id"), a))
                sum += number_at(move, "by");
    }
    ck_assert_uint_gt(with_turns, 0);
    output_of("kith run town.log --expect '%s,%s: = abs(regard - %f) < 0.00001'", a, b, sum);
}

TEST(a_limit_keeps_the_newest_episodes_and_all_the_totals)
{
    quarrel();
    const json_t *answer = explained("a.log ann bo --limit 1 --until 120");
    ck_assert_uint_eq(json_array_size(at(answer, "episodes")), 1);
    ck_assert(number_at(answer, "omitted") >= 2);
    assert_near(number_at(total_of(answer, "grudge", "ann", "insult"), "by"), 0.25);
}

TEST(someone_unknown_is_refused_with_the_nearest_id)
{
    quarrel();
    assert_contains(failure_of(2, "kith explain a.log anne bo"), "did you mean \"ann\"");
    assert_contains(failure_of(2, "kith explain a.log bo bo"), "someone other");
}
