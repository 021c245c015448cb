/* Loading, defining, tuning and saving. */
#include "core/kernel/internal.h"
#include "core/kernel/kernel.h"
#include "tests/support/test.h"

#define HAMLET                                                                                     \
    "'needs': [{'id': 'thirst', 'rise': 0.1}], 'places': [{'id': 'hut'}],"                         \
    "'people': [{'id': 'ann', 'home': 'hut'}, {'id': 'bo', 'home': 'hut'}]"

static uint64_t hash_of(const World *world)
{
    return world_hash(world).whole;
}

TEST(an_empty_object_is_a_world_whose_days_pass)
{
    World *world = given("{}");
    advance(world, 2 * 1440);
    assert_json(events_of(world, NULL),
                "[{'seq': 1, 't': 1440, 'type': 'day', 'who': [], 'data': {'day': 1}},"
                " {'seq': 2, 't': 2880, 'type': 'day', 'who': [], 'data': {'day': 2}}]");
    assert_json(at(state_of(world), "mod"), "{}");
}

TEST(all_mistakes_are_reported_together_with_the_nearest_words)
{
    const char *errors = load_errors(
        "{'plaecs': [], 'places': [{'id': 'hut'}, {'id': 'hut'}, {'id': 'a b'}],"
        "'needs': [{'id': 'thirst'}], 'config': {'tpo': 2}, 'moduleConfig': {'mnd': {}},"
        "'people': [{'id': 'ann', 'home': 'hot'}, {'name': 'Bo'}]}");
    assert_contains(errors, "/plaecs: unknown key \"plaecs\"; did you mean \"places\"?");
    assert_contains(errors, "/places/1: place \"hut\" is declared twice");
    assert_contains(errors, "/places/2/id: \"a b\" is not an id");
    assert_contains(errors, "/needs/0/rise: is required");
    assert_contains(errors, "/config/tpo: unknown key \"tpo\"; did you mean \"top\"?");
    assert_contains(errors, "/moduleConfig/mnd: unknown key \"mnd\"; did you mean \"mind\"?");
    assert_contains(errors, "/people/0/home: unknown place \"hot\"; did you mean \"hut\"?");
    assert_contains(errors, "/people/1/id: is required");
}

TEST(key_order_comments_and_spelling_of_numbers_do_not_matter)
{
    World *plain = given("{'start': 60, 'people': [{'id': 'ann', 'traits': {'a': 1, 'b': 0.5}}]}");
    World *other = given("{'$schema': 'x', 'people': [{'traits': {'b': 5e-1, 'a': 1.0}, 'comment': "
                         "'Hi', 'id': 'ann'}], 'start': 60.0}");
    ck_assert_uint_eq(hash_of(plain), hash_of(other));
    ck_assert_uint_ne(
        hash_of(plain),
        hash_of(given("{'start': 60, 'people': [{'id': 'ann', 'traits': {'a': 1, 'b': 0.6}}]}")));
}

TEST(a_resolved_definition_holds_its_defaults_and_resolves_to_itself)
{
    json_t *definition = parsed("{" HAMLET "}");
    World *first = given_json(definition);
    assert_near(number_at(definition, "config/top"), 3);
    assert_near(number_at(definition, "places/0/quality"), 1);
    ck_assert_str_eq(text_at(definition, "seed"), "kith");
    json_t *again = kept(json_loads(dumped(definition), 0, NULL));
    ck_assert_uint_eq(hash_of(given_json(again)), hash_of(first));
    ck_assert_str_eq(dumped(again), dumped(definition));
}

TEST(define_adds_and_replaces_by_id)
{
    World *world = given("{" HAMLET "}");
    submit(world, "define",
           "{'needs': [{'id': 'fun', 'rise': 0.3}, {'id': 'thirst', 'rise': 0.5}], 'people': "
           "[{'id': 'cy'}]}");
    assert_near(number_at(look(world, "declared", "{}"), "needs"), 2);
    advance(world, 60);
    /* Each opens at 0.2. */
    assert_near(eval_number(world, "ann", NULL, "need.thirst"), 0.7);
    assert_near(eval_number(restored(world), "cy", NULL, "need.fun"), 0.5);
}

#define LOCAL_ROWS(price)                                                                          \
    "'items': [{'id': 'egg', 'price': " price "}, {'id': 'ham'}], 'skills': [{'id': 'cooking'}],"  \
    "'relations': {'groups': [{'id': 'watch', 'kind': 'authority', 'members': ['ann']}]}"

static int64_t work_of_defining(int people, const char *declarations)
{
    json_t *file = parsed("{'people': [{'id': 'ann'}]}");
    for (int i = 1; i < people; i++)
        json_array_append(json_object_get(file, "people"), parsed("{'id': 'p%d'}", i));
    World *world = given_json(file);
    int64_t before = world->work;
    submit(world, "define", "%s", declarations);
    return world->work - before;
}

TEST(defining_local_rows_takes_no_more_work_among_more_people)
{
    const char *local = "{" LOCAL_ROWS("1") "}", *need = "{'needs': [{'id': 'fun', 'rise': 1}]}";
    ck_assert_int_eq(work_of_defining(200, local), work_of_defining(2, local));
    const char *line = "{'speech': {'lines': [{'key': 'hi', 'text': 'Hello.'}]}}";
    ck_assert_int_eq(work_of_defining(200, line), work_of_defining(2, line));
    ck_assert_int_ge(work_of_defining(200, need), work_of_defining(2, need) + 198);
}

static json_t *definitions_of(const World *world)
{
    Writer snapshot = {0};
    world_write_snapshot(world, &snapshot);
    json_t *json = kept(json_loadb(snapshot.at, snapshot.size, 0, NULL));
    writer_free(&snapshot);
    return at(json, "definitions");
}

TEST(local_rows_are_stored_as_if_the_file_had_declared_them)
{
    World *world = given("{" HAMLET ", 'items': [{'id': 'egg', 'price': 1}]}");
    submit(world, "define", "{" LOCAL_ROWS("2") "}");
    assert_contains(refusal(world, "define", "{'items': [{'id': 'jam'}, {'id': 'ham', 'x': 1}]}"),
                    "/items/1/x");
    submit(world, "define", "{'items': [{'id': 'egg', 'price': 3}]}");
    const char *expected = dumped(definitions_of(given("{" HAMLET "," LOCAL_ROWS("3") "}")));
    ck_assert_str_eq(dumped(definitions_of(world)), expected);
    ck_assert_uint_eq(hash_of(restored(world)), hash_of(world));
    assert_near(eval_number(world, "ann", NULL, "member:watch"), 1);

    /* A define of anything else starts from them. */
    submit(world, "define", "{'items': [{'id': 'jam'}]}");
    submit(world, "define", "{'needs': [{'id': 'thirst', 'rise': 1}]}");
    ck_assert_str_eq(text_at(definitions_of(world), "items/2/id"), "jam");
}

/* A restored world makes every cache anew. So if a `define` left one stale, the two would part. */
TEST(a_define_of_narrow_reach_leaves_no_cache_stale)
{
    static const char *const defines[] = {
        "{'gossip': {'crimes': [{'kind': 'argue', 'severity': 1}]}}",
        "{'gossip': {'crimes': [{'kind': 'chat', 'severity': 1}]}}",
        "{'relations': {'deeds': [{'id': 'tease', 'regard': -0.5}]}}",
        "{'relations': {'groups': [{'id': 'wardens', 'kind': 'authority', 'members': ['ines']}]}}",
        "{'bree': {'kinds': [{'id': 'argue'}], 'topics': [{'id': 'rain', 'weight': 9}]}}",
        "{'speech': {'lines': [{'key': 'rain', 'topic': 'rain.open', 'text': 'Wet.'}]}}",
        "{'items': [{'id': 'bread', 'price': 9, 'lifetime': 30}], 'skills': [{'id': 'cooking'}]}",
    };
    World *town = given_json(file_json("server/worlds/town.json"));
    forget_events(town, false);
    advance(town, 2 * 1440);
    for (size_t i = 0; i < COUNT_OF(defines); i++) {
        submit(town, "define", "%s", defines[i]);
        World *twin = restored(town);
        advance(town, 720);
        advance(twin, 720);
        ck_assert_msg(hash_of(town) == hash_of(twin), "%s", defines[i]);
        discard(twin);
    }
}

/* One has its new rows spliced into the text of its definitions, and the other merged into a tree.
 */
TEST(definitions_hash_alike_however_their_rows_came)
{
    World *added = given("{'items': [{'id': 'egg'}], 'skills': []}");
    World *replaced = restored(added);
    submit(added, "define", "{'items': [{'id': 'jam', 'price': 2}, {'id': 'tea'}]}");
    submit(added, "define", "{'items': [{'id': 'rum'}]}");
    submit(replaced, "define", "{'items': [{'id': 'jam', 'price': 1}, {'id': 'tea'}]}");
    submit(replaced, "define", "{'items': [{'id': 'rum'}, {'id': 'jam', 'price': 2}]}");
    ck_assert_uint_eq(definitions_written(added)->hash, definitions_written(replaced)->hash);
    ck_assert_ptr_null(added->kernel->definitions.tree);
    submit(added, "define", "{'items': [{'id': 'ham'}], 'skills': [{'id': 'cooking'}]}");
    ck_assert_uint_eq(hash_of(added), hash_of(restored(added)));
}

TEST(a_refused_define_leaves_no_trace)
{
    World *world = given("{" HAMLET "}"), *twin = given("{" HAMLET "}");
    assert_contains(refusal(world, "define",
                            "{'needs': [{'id': 'thirst', 'rise': 9}, {'id': 'fun', 'rise': 1}], "
                            "'config': {'idle': 5},"
                            "'people': [{'id': 'cy', 'home': 'nowhere'}]}"),
                    "/people/0/home");
    assert_contains(refusal(world, "define", "{'seed': 'other'}"), "/seed: cannot change");
    assert_contains(refusal(world, "define", "{'include': ['more.json']}"), "/include: works only");
    assert_contains(refusal(world, "get", "{'id': 'cy'}"), "unknown person");
    advance(world, 600);
    advance(twin, 600);
    ck_assert_uint_eq(hash_of(world), hash_of(twin));
}

TEST(a_tune_overrides_the_declared_value_until_it_is_removed)
{
    World *world = given("{'config': {'top': 2}}");
    submit(world, "tune", "{'module': 'core', 'values': {'top': 5, 'cut': 0.5}}");
    assert_near(number_at(look(restored(world), "tuning", "{'module': 'core'}"), "top"), 5);
    submit(world, "tune", "{'module': 'core', 'values': {'top': null}}");
    assert_near(number_at(look(world, "tuning", "{'module': 'core'}"), "top"), 2);
    assert_near(number_at(look(world, "tuning", "{'module': 'core'}"), "cut"), 0.5);
    submit(world, "tune", "{'module': 'core', 'values': null}");
    ck_assert_ptr_null(at(state_of(world), "tuned"));
}

TEST(a_knob_is_the_worlds_times_a_persons_own)
{
    World *world = given(
        "{'config': {'needs': 2}, 'people': [{'id': 'ann', 'tune': {'core': {'needs': 0.25}}}]}");
    assert_near(number_at(look(world, "tuning", "{'module': 'core', 'person': 'ann'}"), "needs"),
                0.5);
    submit(world, "tune",
           "{'module': 'core', 'person': 'ann', 'values': {'needs': null, 'habits': 3}}");
    assert_json(at(state_of(restored(world)), "people/ann/tune"), "{'core': {'habits': 3}}");
}

TEST(a_wrong_tune_is_refused)
{
    World *world = given("{" HAMLET "}");
    assert_contains(refusal(world, "tune", "{'module': 'cor', 'values': {}}"),
                    "did you mean \"core\"");
    assert_contains(refusal(world, "tune", "{'module': 'core', 'values': {'idel': 1}}"),
                    "did you mean \"idle\"");
    assert_contains(refusal(world, "tune", "{'module': 'core', 'values': {'idle': 'long'}}"),
                    "/values/idle: must be a number");
    assert_contains(
        refusal(world, "tune", "{'module': 'core', 'person': 'ann', 'values': {'idle': 1}}"),
        "unknown personal knob");
    assert_contains(
        refusal(world, "tune", "{'module': 'core', 'person': 'ann', 'values': {'needs': -1}}"),
        "must be from 0");
}

TEST(someone_removed_is_gone_for_good)
{
    World *world = given("{" HAMLET "}");
    submit(world, "remove", "{'id': 'bo'}");
    assert_json(at(events_of(world, "gone"), "0/data"),
                "{'id': 'bo', 'why': 'left', 'because': null}");
    world = restored(world);
    assert_json(look(world, "get", "{'id': 'bo'}"), "{'id': 'bo', 'name': 'bo', 'status': 'gone'}");
    assert_contains(refusal(world, "remove", "{'id': 'bo'}"), "/id: \"bo\" is gone for good");
    assert_contains(refusal(world, "person", "{'id': 'bo'}"), "gone for good");
    ck_assert_uint_eq(world_population(world), 1);
}

TEST(adding_an_id_that_exists_changes_nobody)
{
    World *world = given("{" HAMLET "}");
    ck_assert_str_eq(
        text_at(submit(world, "person", "{'id': 'cy', 'def': {'name': 'Cy'}}"), "name"), "Cy");
    ck_assert_str_eq(
        text_at(submit(world, "person", "{'id': 'cy', 'def': {'name': 'Di'}}"), "name"), "Cy");
    ck_assert_uint_eq(count_events(world, "joined"), 3);
    assert_contains(refusal(world, "person", "{'id': 'di', 'def': {'home': 'hot'}}"), "/def/home");
}

static Errors restore_errors(const char *from, const char *to)
{
    Writer saved = {0};
    Errors errors = {0};
    world_write_snapshot(given("{" HAMLET "}"), &saved);
    const char *text = writer_text(&saved), *found = strstr(text, from);
    const char *edited = text_of("%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    writer_free(&saved);
    ck_assert_ptr_null(world_restore(edited, strlen(edited), (Sink){0}, &errors));
    return errors;
}

TEST(a_snapshot_that_is_newer_or_was_edited_is_refused)
{
    Errors errors = restore_errors("\"snapshot\":1", "\"snapshot\":2");
    ck_assert_int_eq(errors.list.at->kind, ERROR_TOO_NEW);
    errors_free(&errors);
    errors = restore_errors("\"inputs\":0", "\"inputs\":1");
    assert_contains(errors.list.at->detail, "damaged or edited");
    errors_free(&errors);
}

TEST(a_chain_that_never_lets_time_pass_is_cut_and_named)
{
    World *world = given("{'places': [{'id': 'hut'}], 'people': [{'id': 'ann', 'home': 'hut'}],"
                         "'actions': [{'id': 'blink', 'minutes': 0, 'base': 1}]}");
    ck_assert_uint_eq(count_events(world, "runaway"), 1);
    assert_json(at(events_of(world, "runaway"), "0/data"),
                "{'steps': 10000, 'definitions': ['blink']}");
}

TEST(json_is_read_as_people_save_it_and_no_deeper_than_the_limit)
{
    Errors errors = {0};
    const char *saved = "\xef\xbb\xbf\r\n{\"seed\":\r\n \"é\"}\r\n\r\n";
    assert_json(kept(json_parse(saved, strlen(saved), JSON_DEPTH_LIMIT, &errors)), "{'seed': 'é'}");
    char deep[2 * 65];
    memset(deep, '[', 65);
    memset(deep + 65, ']', 65);
    ck_assert_ptr_nonnull(kept(json_parse(deep + 1, sizeof deep - 2, JSON_DEPTH_LIMIT, &errors)));
    ck_assert_ptr_null(json_parse(deep, sizeof deep, JSON_DEPTH_LIMIT, &errors));
    ck_assert_ptr_null(json_parse("{\"a\":1,\n\"a\":2}", 14, JSON_DEPTH_LIMIT, &errors));
    assert_contains(errors.list.at[0].detail, "more than 64 deep");
    assert_contains(errors.list.at[1].detail, "line 2");
    errors_free(&errors);
}

TEST(only_a_near_word_is_suggested)
{
    const char *errors = load_errors("{'gossip': {'stories': []}}");
    assert_contains(errors, "unknown key \"stories\"");
    ck_assert_ptr_null(strstr(errors, "did you mean"));
    assert_contains(load_errors("{'gossip': {'crims': []}}"), "did you mean \"crimes\"");
}
