#include "tests/server/cli/sample.h"

static const char *world_of(const char *name, const char *filter)
{
    return output_of("kith run %s --minutes 0 --log - | jq -sc '.[0].world | %s'", name, filter);
}

TEST(a_file_is_merged_over_what_it_includes_by_relative_names)
{
    output_of("mkdir -p town/parts");
    write_file("town/parts/base.json", "{'places': [{'id': 'inn', 'name': 'Old'}], 'seed': 'a'}");
    write_file("town/parts/mill.json", "{'include': ['base.json'], 'places': [{'id': 'mill'}]}");
    write_file("town/main.json", "{'include': ['parts/base.json', 'parts/mill.json'],"
                                 " 'places': [{'id': 'inn', 'name': 'New'}]}");
    ck_assert_str_eq(world_of("town/main.json", "[.seed, .include, .places[].id, .places[0].name]"),
                     "[\"a\",null,\"inn\",\"mill\",\"New\"]\n");
}

TEST(a_mistake_is_named_by_its_own_file_and_pointer)
{
    write_file("folk.json",
               "{'people': [{'id': 'ann'}, {'id': 'bo', 'home': 'inm'}], 'plcaes': []}");
    write_file("main.json", "{'include': ['folk.json'], 'places': [{'id': 'inn'}],"
                            " 'people': [{'id': 'cy', 'hoem': 'inn'}]}");
    const char *said = failure_of(2, "kith check main.json");
    assert_contains(said,
                    "folk.json: /people/1/home: unknown place \"inm\"; did you mean \"inn\"?");
    assert_contains(said, "folk.json: /plcaes: ");
    assert_contains(said, "main.json: /people/0/hoem: ");
}

TEST(includes_that_cannot_be_read_are_refused)
{
    write_file("a.json", "{'include': ['b.json']}");
    write_file("b.json", "{'include': ['./a.json']}");
    const char *said = failure_of(2, "kith check a.json");
    assert_contains(said, "b.json: /include/0: ");
    assert_contains(said, "in a circle");
    write_file("b.json", "{'include': [3, 'gone.json']}");
    said = failure_of(2, "kith check a.json");
    assert_contains(said, "b.json: /include/0: must be the name of a file");
    assert_contains(said, "b.json: /include/1: cannot include gone.json: No such file");
    write_file("b.json", "{\n'places': [,]}");
    assert_contains(failure_of(2, "kith check a.json"), "b.json: not JSON: line 2");
    write_file("b.json", "[]");
    assert_contains(failure_of(2, "kith check a.json"),
                    "b.json: a world file must be a JSON object");
}

TEST(a_file_past_a_limit_is_refused)
{
    output_of("truncate -s 257M big.json");
    assert_contains(failure_of(2, "kith check big.json"), "at most 256 MiB");
    output_of("{ printf '{\"data\":'; printf '[%%.0s' {1..64}; printf ']%%.0s' {1..64}; echo '}'; }"
              " > deep.json");
    assert_contains(failure_of(2, "kith check deep.json"), "more than 64 deep");
}

TEST(the_empty_world_is_valid)
{
    assert_contains(output_of("echo {} | kith check - --days 2"), "Passed: 0 faults");
    output_of("echo {} | kith run - --days 2 --log - | kith replay -");
}

TEST(check_fails_a_world_where_someone_starves)
{
    write_file("dry.json", "{'needs': [{'id': 'thirst', 'rise': 0.2}], 'places': [{'id': 'hut'}],"
                           " 'people': [{'id': 'ida', 'home': 'hut'}]}");
    Outcome outcome = shell("kith check dry.json --days 3");
    ck_assert_int_eq(outcome.status, 1);
    const char *faults = strstr(outcome.out, "\nFaults\n");
    ck_assert_ptr_nonnull(faults);
    assert_contains(faults, "ida");
    assert_contains(faults, "thirst");
}

TEST(check_only_notes_what_never_happened)
{
    write_sample();
    write_file("more.json", "{'include': ['w.json'], 'actions': [{'id': 'dance', 'at': 'hut',"
                            " 'minutes': 5, 'relieves': {'thirst': 0.1}, 'if': ['fact:feast']}]}");
    const char *report = output_of("kith check more.json --days 2");
    assert_contains(report, "\nNotes\n");
    assert_contains(report, "dance");
    assert_contains(report, "give the same hash");
    assert_contains(report, "Passed: 0 faults");
}
