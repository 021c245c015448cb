/* kith import fucine */
#include "tests/support/process.h"

static void write_mods(void)
{
    output_of("mkdir -p base/content/a base/loc patch/content");
    write_file("base/content/b.json", "{recipes: [{id: 'second', label: 'Old', purge: {}}]}");
    write_file("base/content/a/z.JSON", "{recipes: [{id: 'first'}]}");
    write_file("base/content/c.json",
               "{legacies: [{id: 'poor'}, {id: 'rich', effects: {gold: 9}}]}");
    write_file("base/content/notes.txt", "not content");
    write_file("base/loc/x.json", "not content");
    write_file("patch/content/a.json", "{recipes: [{id: 'third'}, {id: 'second', label: 'New'}]}");
}

TEST(files_are_read_by_path_and_later_folders_patch_earlier_ones)
{
    write_mods();
    Outcome outcome = shell("kith import fucine base patch/ | tee w.json | jq -c "
                            "'[.recipes.recipes[] | .id, .preview.label]'");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out, "[\"first\",null,\"second\",\"New\",\"third\",null]\n");
    assert_contains(outcome.err, "base/content/b.json: second: purge: not carried over\n");
    assert_contains(output_of("kith check w.json"), "is valid");
}

TEST(a_legacy_can_be_chosen)
{
    write_mods();
    ck_assert_str_eq(output_of("kith import fucine base --legacy Rich | jq -c .people[0].inv"),
                     "{\"gold\":9}\n");
    assert_contains(failure_of(2, "kith import fucine base --legacy rihc"),
                    "did you mean \"rich\"?");
}

TEST(every_bad_file_is_named_with_its_line_and_no_world_is_written)
{
    write_mods();
    write_file("base/content/bad.json", "{recipes: [\n{id: 'a'}\n{id: 'b'}]}");
    write_file("patch/content/list.json", "[]");
    Outcome outcome = shell("kith import fucine base patch base/loc");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, "base/content/bad.json: line 3: ");
    assert_contains(outcome.err, "patch/content/list.json: line 1: must be an object");
    assert_contains(outcome.err, "base/loc: is not a mod");
}

TEST(help_on_import_tells_of_both_importers)
{
    const char *help = output_of("kith import --help");
    assert_contains(help, "Usage: kith import log");
    assert_contains(help, "Usage: kith import fucine");
}

TEST(a_translation_is_taken_only_when_asked_for_and_only_for_its_wording)
{
    output_of("mkdir -p game/content/core game/content/loc_de");
    write_file("game/content/core/a.json",
               "{recipes: [{id: 'r', label: 'Lamp', warmup: 5, slots: [{id: 's', label: 'Oil',"
               " required: {oil: 1}}]}]}");
    write_file("game/content/loc_de/a.json",
               "{recipes: [{id: 'R', label: 'Lampe', warmup: 9, slots: [{id: 's', label: 'Öl'}]},"
               " {id: 'extra'}]}");
    const char *digest = "| jq -c '[.recipes.recipes[] | .preview.label, (.effects | "
                         ".[0].slot.label, .[0].slot.allowed, .[1].wait)]'";
    ck_assert_str_eq(output_of("kith import fucine game %s", digest),
                     "[\"Lamp\",\"Oil\",{\"oil\":1},5]\n");
    ck_assert_str_eq(output_of("kith import fucine game --language de %s", digest),
                     "[\"Lampe\",\"Öl\",{\"oil\":1},5]\n");
    assert_contains(failure_of(2, "kith import fucine game --language fr"), "content/loc_fr");
}

/* Lantern 3 takes two candles of 2. The torch has it too, but also the smoke that is barred. */
TEST(a_world_in_which_nothing_begins_says_so_and_deal_mends_it)
{
    output_of("mkdir -p mod/content");
    write_file("mod/content/a.json",
               "{recipes: [{id: 'vigil', actionId: 'dream', requirements: {lantern: 3, smoke: -1},"
               " tablereqs: {bell: 1}}]}");
    write_file("mod/content/b.json", "{elements: [{id: 'lantern', isAspect: true}, {id: 'torch', "
                                     "aspects: {lantern: 4, smoke: 1}},"
                                     " {id: 'candle', aspects: {lantern: 2}}]}");
    assert_contains(shell("kith import fucine mod").err, "Nothing can be begun");
    Outcome dealt =
        shell("kith import fucine mod --deal Vigil | tee w.json | jq -cS .people[0].inv");
    ck_assert_str_eq(dealt.out, "{\"bell\":1,\"candle\":2,\"dream\":1}\n");
    ck_assert_ptr_null(strstr(dealt.err, "Nothing can be begun"));
    write_file("in.jsonl", "{'t': 0, 'method': 'recipes.start', 'args': {'who': 'player', "
                           "'elements': {'dream': 1, 'candle': 2}}}");
    assert_contains(output_of("kith run w.json --minutes 1 --inputs in.jsonl --events -"), "vigil");
    assert_contains(failure_of(2, "kith import fucine mod --deal vigl"), "--deal: unknown recipe");
}
