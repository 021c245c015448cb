#include "core/base/luck.h"
#include "core/schema/large_map.h"
#include "core/schema/read.h"
#include "tests/support/test.h"

static const Field *const plain_field = ITEM(NamedValues, KIND_MAP, .type = &named_type);
static const Field *const large_field = ITEM(ValueMap, KIND_LARGE_MAP, .type = &named_type);

static const char *written(const Field *field, const void *map)
{
    Writer out = {0};
    put_field(&out, field, map);
    const char *text = text_of("%s", writer_text(&out));
    writer_free(&out);
    return text;
}

static void assert_alike(const ValueMap *large, const NamedValues *plain)
{
    ck_assert(strcmp(written(large_field, large), written(plain_field, plain)) == 0);
    ck_assert(field_hash(NULL, large_field, large) == field_hash(NULL, plain_field, plain));
    ck_assert_int_eq(field_is_empty(large_field, large), plain->count == 0);
}

TEST(a_large_map_behaves_like_a_plain_one)
{
    enum { KEYS = 3000 };
    World *world = given("{}");
    ValueMap large = {0}, copy = {0}, read = {0};
    NamedValues plain = {0};
    Stream luck = stream_open(1, 0);
    for (int step = 0; step < 4 * KEYS; step++) {
        Sym key = sym_format(world, "k%u", draw_index(&luck, KEYS));
        Value value = draw_chance(&luck, 0.3) ? value_null() : value_number(step);
        Named *entry = put_by_sym(&plain, key);
        if (!value_equal(value_map_get(&large, key), entry->value))
            ck_abort_msg("%s differs at step %d", key->text, step);
        value_map_set(&large, key, entry->value = value);
        if (value.kind == VALUE_NULL)
            vec_remove(&plain, entry - plain.at);
    }
    ck_assert_uint_gt(large.count, 4);
    assert_alike(&large, &plain);

    field_copy(large_field, &copy, &large);
    Errors errors = {0};
    json_t *json = kept(json_loads(written(large_field, &large), 0, NULL));
    ck_assert(read_field(&(Reader){world, &errors}, large_field, json, &read, NULL));
    EACH (const Named, entry, plain)
        value_map_set(&large, entry->name, value_null());
    assert_alike(&large, &(NamedValues){0});
    assert_alike(&copy, &plain);
    assert_alike(&read, &plain);

    field_free(large_field, &large);
    field_free(large_field, &copy);
    field_free(large_field, &read);
    vec_free(&plain);
}
END_TEST

/* An insertion moves the entries of one page, and at a split the list of pages. */
TEST(pages_stay_between_half_full_and_full_as_a_map_grows)
{
    enum { KEYS = 50000 };
    World *world = given("{}");
    ValueMap map = {0};
    for (int i = 0; i < KEYS; i++)
        value_map_set(&map, sym_format(world, "k%d", i * 7919 % 1000003), value_bool(true));
    uint32_t total = 0;
    for (uint32_t i = 0; i < map.count; i++) {
        ck_assert_uint_ge(map.at[i].count, PAGE_ENTRIES / 2);
        ck_assert_uint_le(map.at[i].count, PAGE_ENTRIES);
        total += map.at[i].count;
    }
    ck_assert_uint_eq(total, KEYS);
    field_free(large_field, &map);
}
END_TEST

TEST(many_facts_keys_variables_and_purses_survive_a_snapshot)
{
    World *world = given("{'people': [{'id': 'ann'}]}");
    forget_events(world, false);
    for (int i = 2 * PAGE_ENTRIES; i > 0; i--) {
        submit(world, "fact", "{'key': 'k%d', 'value': %d}", i, i);
        submit(world, "keep", "{'key': 'k%d', 'value': [%d]}", i, i);
        submit(world, "setVar", "{'id': 'ann', 'name': 'k%d', 'value': %d}", i, i);
        submit(world, "money.pay", "{'from': 'world', 'to': 'k%d', 'amount': %d}", i, i);
    }
    json_t *state = state_of(restored(world));
    assert_near(number_at(state, "facts/k99"), 99);
    assert_near(number_at(state, "game/k99/0"), 99);
    assert_near(number_at(state, "people/ann/vars/k99"), 99);
    assert_near(number_at(state, "mod/money/purses/k99"), 99);
    ck_assert_uint_eq(json_object_size(at(state, "facts")), (size_t)2 * PAGE_ENTRIES);
}
END_TEST
