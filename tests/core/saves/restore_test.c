/* What restoring refuses. The saves here claim earlier rules, so their hash is not checked. */
#include "core/base/memory.h"
#include "tests/support/test.h"
#include <stdlib.h>

/* Ann and Bo are talking, Ann resents Bo, Cy is gone, and the exchange's next turn is queued. */
static const char *sound_save(void)
{
    World *world = given("{'places': [{'id': 'hut'}], 'relations': {'groups': [{'id': 'club'}]},"
                         " 'bree': {'kinds': [{'id': 'chat', 'turns': 9}]},"
                         " 'people': [{'id': 'ann', 'home': 'hut', 'groups': ['club'],"
                         "             'regard': {'bo': 0.5}, 'grudges': {'bo': 0.25}},"
                         "            {'id': 'bo', 'home': 'hut'}, {'id': 'cy'}]}");
    submit(world, "remove", "{'id': 'cy'}");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo'}");
    Writer out = {0};
    world_write_snapshot(world, &out);
    json_t *save = kept(json_loadb(out.at, out.size, 0, NULL));
    json_object_set_new(save, "rules", json_integer(WORLD_RULES - 1));
    writer_clear(&out);
    put_json(&out, save);
    const char *text = text_of("%s", writer_text(&out));
    writer_free(&out);
    return text;
}

/* "" if it loads. The text is copied, so that a sanitizer notices any read past its end. */
static const char *errors_of(const char *text, size_t size)
{
    char *copy = memcpy(malloc(size + !size), text, size);
    Errors errors = {0};
    Writer out = {0};
    World *world = world_restore(copy, size, (Sink){0}, &errors);
    ck_assert(!world == (errors.total > 0));
    errors_describe(&errors, NULL, &out);
    const char *described = text_of("%s", writer_text(&out));
    world_free(world);
    errors_free(&errors);
    writer_free(&out);
    free(copy);
    return described;
}

static const char *text_errors(const char *text)
{
    return errors_of(text, strlen(text));
}

/* With `more` put in after the first `mark`. */
static const char *inserted(const char *save, const char *mark, const char *more)
{
    const char *found = strstr(save, mark);
    ck_assert_msg(found, "the save has no %s", mark);
    int size = (int)((size_t)(found - save) + strlen(mark));
    return text_of("%.*s%s%s", size, save, more, save + size);
}

TEST(every_cut_of_a_save_is_refused)
{
    const char *save = sound_save();
    ck_assert_str_eq(text_errors(save), "");
    for (size_t size = 0; size < strlen(save); size++)
        ck_assert_msg(strstr(errors_of(save, size), "cut short"), "a cut at %zu loads", size);
}

TEST(a_save_may_have_a_bom_and_blanks_around_it_but_nothing_else)
{
    const char *save = sound_save();
    ck_assert_str_eq(text_errors(text_of("\xef\xbb\xbf \r\n%s\r\n\n", save)), "");
    static const char *const junk[] = {"x", "}", ",", "{}", ",\"a\":1}", "\x01"};
    for (size_t i = 0; i < COUNT_OF(junk); i++) {
        ck_assert_str_ne(text_errors(text_of("%s%s", save, junk[i])), "");
        ck_assert_str_ne(text_errors(text_of("%s%s", junk[i], save)), "");
    }
    assert_contains(errors_of(save, strlen(save) + 1), "control character");
}

TEST(bad_punctuation_between_pieces_is_refused)
{
    const char *save = sound_save();
    static const char *const marks[] = {"{", "\"state\":{", "\"mod\":{",
                                        "\"relations\":{\"pairs\":{"};
    static const char *const faults[] = {",", "\"a\"", "\"a\":,", "1:2,", "}", "]", "\xef\xbb\xbf"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        for (size_t j = 0; j < COUNT_OF(faults); j++)
            ck_assert_str_ne(text_errors(inserted(save, marks[i], faults[j])), "");
}

TEST(a_repeated_key_is_refused_at_every_level)
{
    static const char *const cases[][3] = {
        {"{", "\"rules\":0,", "/rules"},
        {"{", "\"r\\u0075les\":0,", "/rules"},
        {"\"state\":{", "\"now\":0,", "/state/now"},
        {"\"people\":{", "\"bo\":{},", "/state/people/bo"},
        {"\"mod\":{", "\"bree\":{},", "/state/mod/bree"},
        {"\"relations\":{\"pairs\":{", "\"ann|bo\":{},", "/state/mod/relations/pairs/ann|bo"},
        {"\"of\":{", "\"bo\":\"x:1\",", "/state/mod/bree/of/bo"},
    };
    const char *save = sound_save();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(text_errors(inserted(save, cases[i][0], cases[i][1])),
                        text_of("%s: is given twice", cases[i][2]));
}

TEST(an_unknown_member_is_ignored_only_at_the_top_and_only_if_well_formed)
{
    const char *save = sound_save();
    ck_assert_str_eq(text_errors(inserted(save, "{", "\"later\":[{\"a\":\"}\"}],")), "");
    assert_contains(text_errors(inserted(save, "{", "\"later\":[1 2],")), "/later: not JSON");
    assert_contains(text_errors(inserted(save, "\"mod\":{", "\"relatoins\":{},")),
                    "/state/mod/relatoins: is an unknown key");
}

static const char *edit_errors(const char *save, const char *holder, const char *key,
                               const char *value)
{
    json_t *json = kept(json_loads(save, 0, NULL));
    json_t *object = at(json, text_of("state%s", holder));
    ck_assert_msg(json_is_object(object), "the save has no %s", holder);
    if (value)
        json_object_set(object, key, parsed("%s", value));
    else
        json_object_del(object, key);
    return text_errors(dumped(json));
}

TEST(unsound_state_is_refused_with_a_pointer_to_it)
{
    /* The object, its key, the new value or NULL to drop it, and what the error says. */
    static const char *const cases[][4] = {
        {"", "now", "-1", "/state/now: must not be negative"},
        {"", "now", "100000", "/state/queue/0/t: must not be in the past"},
        {"", "queue", "[]", "/state/queue: must hold exactly one `hour`"},
        {"", "queued", "0", "/state/queue/0/seq: must be from 1"},
        {"", "events", "-1", "/state/events: must be from 0"},
        {"", "chains", "[{'steps': -5}]", "/state/chains/0/steps: must be from 0 to 10000"},
        {"", "tuned", "{'mind': 1}", "/state/tuned/mind: must be an object"},
        {"", "mod", NULL, "/state/mod: is required"},
        {"/queue/0", "t", "100000", "/t: is out of order"},
        {"/people", "bo", NULL, "/state/people/bo: is required"},
        {"/mod/relations/pairs", "ann|cy", "{}", "/pairs/ann|cy: must not name \"cy\""},
        {"/mod/relations/pairs", "ann|ann", "{}", "/pairs: \"ann|ann\" must name two"},
        {"/mod/relations/pairs/ann|bo", "r", "2", "/pairs/ann|bo/r: must be from -1 to 1"},
        {"/mod/relations/partner", "ann", "'bo'", "/partner/ann: must be another person"},
        {"/mod/relations/groups", "ann", "['club', 'club']", "/groups/ann: must not hold anything"},
        {"/mod/bree/of", "bo", NULL, "/state/mod/bree/of/bo: must be x:1"},
        {"/mod/bree/ex/x:1", "opener", "'cy'", "/ex/x:1/opener: must be a member"},
        {"/mod/bree/ex/x:1", "id", "'x:2'", "/ex/x:1/id: must match its key"},
        {"/mod/bree/feuds", "a|b", "{'a': 'ann', 'b': 'bo'}", "/feuds/a|b: must have `a|b`"},
        {"/mod", "gossip", "{'reports': [{}]}", "/gossip/reports/0/witness: must be given"},
        {"/mod", "gossip",
         "{'secrets': {'s': {'about': 'bo', 'key': 'k', 'knownBy': ['bo', 'ann']}}}",
         "/gossip/secrets: `knownBy` of \"s\""},
    };
    const char *save = sound_save();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(edit_errors(save, cases[i][0], cases[i][1], cases[i][2]), cases[i][3]);
}

TEST(a_timer_for_nobody_or_about_nobody_is_refused)
{
    const char *save = sound_save();
    assert_contains(text_errors(inserted(save, "\"queue\":[", "{\"seq\":1,\"k\":\"harm:up\"},")),
                    "/state/queue/0/who: is required");
    json_t *json = kept(json_loads(save, 0, NULL)), *state = at(json, "state");
    json_object_set_new(state, "queued", json_integer(1000));
    json_array_append(at(state, "queue"),
                      parsed("{'t': 1e6, 'seq': 1000, 'k': 'bree:again', 'who': 'ann', 'ref': 4}"));
    assert_contains(text_errors(dumped(json)), "/ref: does not fit");
}

TEST(a_long_list_of_the_wrong_things_is_refused_at_its_first_item)
{
    Writer nulls = {0};
    for (int i = 0; i < 5000; i++)
        put_format(&nulls, "null,");
    ck_assert_str_eq(text_errors(inserted(sound_save(), "\"queue\":[", writer_text(&nulls))),
                     "/state/queue/0: must be an object, not null\n");
    writer_free(&nulls);
}
