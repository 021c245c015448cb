#include "tests/support/process.h"

static void thirsty_world(void)
{
    write_file(
        "world.json",
        "{'needs': [{'id': 'thirst', 'rise': 0.1, 'start': 0}], 'places': [{'id': 'hut'}],"
        "'people': [{'id': 'ann', 'home': 'hut', 'tags': ['old']}, {'id': 'bo', 'home': 'hut'}]}");
}

TEST(every_seed_runs_under_every_setting)
{
    thirsty_world();
    output_of("kith run world.json --minutes 90 --seeds 1..2 --set core.needs=1,2 --every 60 --csv "
              "out.csv"
              " --measure thirst=need.thirst --measure 'old, \"so-called\"=is:old'");
    const char *runs = "";
    for (int seed = 1; seed <= 2; seed++)
        runs = text_of("%s%d,1,0,0,0.5\n%d,1,60,0.1,0.5\n%d,1,90,0.15,0.5\n%d,2,0,0,0.5\n%d,2,60,0."
                       "2,0.5\n%d,2,90,0.3,0.5\n",
                       runs, seed, seed, seed, seed, seed, seed);
    ck_assert_str_eq(read_file("out.csv"),
                     text_of("seed,core.needs,t,thirst,\"old, \"\"so-called\"\"\"\n%s", runs));
}

TEST(only_the_active_are_measured_and_inputs_apply_to_each_run)
{
    thirsty_world();
    write_file("inputs.jsonl", "{'t': 60, 'method': 'away', 'args': {'id': 'bo', 'until': "
                               "500}}\n{'t': 100, 'method': 'remove', 'args': {'id': 'ann'}}\n");
    ck_assert_str_eq(output_of("kith run world.json --minutes 120 --every 60 --inputs inputs.jsonl "
                               "--seeds a,b --measure old=is:old"),
                     "seed,t,old\na,0,0.5\na,60,1\na,120,\nb,0,0.5\nb,60,1\nb,120,\n");
}

TEST(rows_are_those_of_single_runs_however_many_run_at_once)
{
    const char *sweep =
        "kith run inn --days 1 --seeds 1..6 --set bree.regard.good=0.02,0.2 --measure mood=mood";
    ck_assert_str_eq(output_of("%s --jobs 1", sweep), output_of("%s --jobs 4", sweep));
    ck_assert_str_eq(
        output_of("%s | grep ^5,0.02, | cut -d, -f3-", sweep),
        output_of(
            "kith run inn --days 1 --seed 5 --measure mood=mood | tail -n +2 | cut -d, -f2-"));
    ck_assert_str_ne(output_of("%s | tail -n +2 | cut -d, -f4 | sort -u | wc -l", sweep), "2\n");
}

TEST(a_wrong_sweep_is_refused_and_writes_no_file)
{
    thirsty_world();
    const char *run = "kith run world.json --days 1 --csv out.csv";
    assert_contains(failure_of(2, "%s --set core.neds=1 --measure m=mood", run),
                    "did you mean \"needs\"");
    assert_contains(failure_of(2, "%s --set core.needs=1,-1 --measure m=mood", run),
                    "in the run kith,-1");
    assert_contains(failure_of(2, "%s --measure m=mod", run), "unknown term \"mod\"");
    assert_contains(failure_of(2, "%s --seeds 1..3", run), "say what to measure");
    assert_contains(failure_of(2, "%s --seeds 3..1 --measure m=mood", run), "rising range");
    assert_contains(failure_of(2, "%s --measure t=mood", run), "has that name already");
    assert_contains(failure_of(2, "%s --measure m=mood --log a.log", run), "for a single run");
    ck_assert(!file_exists("out.csv"));
}
