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
