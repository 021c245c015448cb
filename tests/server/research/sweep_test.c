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
    assert_contains(failure_of(2, "%s --set people.an.home=hut --measure m=mood", run),
                    "did you mean \"ann\"");
    assert_contains(failure_of(2, "%s --set core.needs=0.1..0.5 --measure m=mood", run),
                    "with a step");
    assert_contains(failure_of(2, "%s --measure m=place", run), "not a number");
    assert_contains(failure_of(2, "%s --measure m=trait.wit", run), "nobody has the trait");
    assert_contains(failure_of(2, "%s --measure m=mood --stop 'mood>1'", run), "about one person");
    assert_contains(failure_of(2, "%s --measure 'm=sum(mood'", run), "nothing closes");
    assert_contains(failure_of(2, "%s --measure m=mood --keep logs", run), "did you mean \"log\"");
    assert_contains(failure_of(2, "%s --measure m=mood --keep log --keep-in .", run), "not empty");
    assert_contains(failure_of(2, "%s --measure m=mod", run), "unknown term \"mod\"");
    assert_contains(failure_of(2, "%s --seeds 1..3", run), "say what to measure");
    assert_contains(failure_of(2, "%s --seeds 3..1 --measure m=mood", run), "rising range");
    assert_contains(failure_of(2, "%s --measure t=mood", run), "has that name already");
    assert_contains(failure_of(2, "%s --measure m=mood --log a.log", run), "for a single run");
    ck_assert(!file_exists("out.csv"));
}

TEST(a_failed_run_costs_only_itself)
{
    thirsty_world();
    const char *said = failure_of(1, "kith run world.json --minutes 60 --set core.needs=-1,1 --csv "
                                     "out.csv --measure thirst=need.thirst");
    assert_contains(said, "run 1 (seed \"kith\", core.needs -1) failed: /config/needs");
    assert_contains(said, "1 of 2 runs failed");
    ck_assert_str_eq(read_file("out.csv"), "seed,core.needs,t,thirst\nkith,1,0,0\nkith,1,60,0.1\n");

    write_file("inputs.jsonl", "{'t': 30, 'method': 'remove', 'args': {'id': 'bo'}}\n");
    assert_contains(failure_of(1, "kith run world.json --minutes 60 --set people.1.id=cy,bo --csv "
                                  "out.csv --inputs inputs.jsonl --measure 'n=count()'"),
                    "people.1.id \"cy\") failed at t = 30: remove: /id");
    ck_assert_str_eq(read_file("out.csv"), "seed,people.1.id,t,n\nkith,bo,0,2\nkith,bo,60,1\n");
}

TEST(any_value_can_be_set_over_a_range)
{
    thirsty_world();
    const char *run = "kith run world.json --minutes 60";
    ck_assert_str_eq(
        output_of("%s --set needs.thirst.rise=0.1..0.3:0.1,1 --measure m=need.thirst | grep ,60,",
                  run),
        "kith,0.1,60,0.1\nkith,0.2,60,0.2\nkith,0.3,60,0.3\nkith,1,60,1\n");
    ck_assert_str_eq(output_of("%s --set 'people.*.vars.money=1..2' --set /people/bo/traits/wit=1 "
                               "--measure 'm=sum(money)' --measure w=trait.wit | grep ,60,",
                               run),
                     "kith,1,1,60,2,0.75\nkith,2,1,60,4,0.75\n");
}

TEST(the_rows_of_a_starter_set_can_be_set)
{
    output_of("kith run inn --minutes 0 --set bree.kinds.chat.label=natter --keep log");
    ck_assert_str_eq(output_of("head -n 1 runs/1.log | jq -r "
                               "'.world.bree.kinds[] | select(.id == \"chat\").label'"),
                     "natter\n");
}

static void moneyed_world(void)
{
    write_file("world.json", "{'places': [{'id': 'hut'}, {'id': 'inn'}], 'people': ["
                             "{'id': 'cy', 'home': 'inn', 'vars': {'money': 8}},"
                             "{'id': 'ann', 'home': 'hut', 'vars': {'money': 1}},"
                             "{'id': 'bo', 'home': 'hut', 'vars': {'money': 3}}]}");
}

TEST(measures_are_summed_counted_and_spread)
{
    moneyed_world();
    /* The mean is 4, so the variance is (9 + 1 + 16) / 3. */
    ck_assert_str_eq(
        output_of("kith run world.json --minutes 1 --measure 'a=sum(money)' --measure "
                  "'b=count(money > 2) / count()' --measure 'c=sd(money)' --measure "
                  "'d=median(money)' --measure 'e=most(money) - least(money)' --measure "
                  "'f=max(money, 3)' --measure 'g=sum(money * 1e9)' --measure "
                  "'h=count(place == \"sum(\")' | tail -n 1"),
        "kith,1,12,0.666667,2.94392,3,7,4.666667,12000000000,0\n");
}

TEST(measures_are_grouped_or_given_for_each_person)
{
    moneyed_world();
    const char *run = "kith run world.json --minutes 1 --measure 'm=sum(money)'";
    ck_assert_str_eq(output_of("%s --by home=home", run),
                     "seed,t,home,m\nkith,0,hut,4\nkith,0,inn,8\nkith,1,hut,4\nkith,1,inn,8\n");
    ck_assert_str_eq(output_of("%s --each | head -n 4", run),
                     "seed,t,person,m\nkith,0,ann,1\nkith,0,bo,3\nkith,0,cy,8\n");
}

TEST(the_first_row_is_from_before_anything_happens)
{
    moneyed_world();
    write_file("inputs.jsonl", "{'t': 0, 'method': 'remove', 'args': {'id': 'bo'}}\n");
    ck_assert_str_eq(
        output_of("kith run world.json --minutes 1 --inputs inputs.jsonl --measure 'n=count()'"),
        "seed,t,n\nkith,0,3\nkith,1,2\n");
}

TEST(a_run_stops_at_the_first_hour_or_row_when_it_should)
{
    thirsty_world();
    const char *run =
        "kith run world.json --days 9 --measure m=need.thirst --stop 'mean(need.thirst) > 0.22'";
    ck_assert_str_eq(output_of("%s", run), "seed,t,m\nkith,0,0\nkith,180,0.3\n");
    ck_assert_str_eq(output_of("%s --every 75", run),
                     "seed,t,m\nkith,0,0\nkith,75,0.125\nkith,150,0.25\n");
}

TEST(what_is_kept_is_what_a_single_run_gives)
{
    write_file("inputs.jsonl", "{'t': 700, 'method': 'fact', 'args': {'key': 'fair'}}\n");
    const char *run = "kith run inn --days 1.5 --inputs inputs.jsonl";
    assert_contains(output_of("%s --seeds 1..2 --jobs 1 --keep events,log,graph", run),
                    "run,seed,t\n1,1,");
    output_of("%s --seed 2 --events one.jsonl --log one.log", run);
    output_of("cmp one.jsonl runs/2.events.jsonl && kith replay runs/2.log");
    ck_assert_str_eq(output_of("tail -n +2 runs/2.log"), output_of("tail -n +2 one.log"));
    assert_contains(read_file("runs/2.graphml"), "<data key=\"regard\">");
}

TEST(text_stays_text_in_a_spreadsheet)
{
    thirsty_world();
    ck_assert_str_eq(output_of("kith run world.json --minutes 1 --seeds '=1+1,-3' --set facts.a=-1 "
                               "--by '@b=\"-x;=y\"' --measure '+m=-1' | grep -v ,0,"),
                     "seed,facts.a,t,'@b,'+m\n'=1+1,-1,1,\"'-x;=y\",-1\n-3,-1,1,\"'-x;=y\",-1\n");
}
