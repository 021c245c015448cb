#include "core/base/luck.h"
#include "core/schema/loose_map.h"
#include "tests/support/test.h"

typedef struct {
    PersonId key;
    int32_t value;
} Entry;
typedef VEC(Entry) Entries;

enum { KEYS = 1200 };

/* It grows to several pages, and has keys that share a bucket. */
TEST(a_loose_map_holds_what_a_plain_table_would)
{
    LOOSE_MAP(Entries) map = {0};
    int32_t expected[KEYS] = {0};
    Stream luck = {1};
    for (int32_t step = 1; step < 20000; step++) {
        PersonId key = draw_index(&luck, KEYS);
        Entry *entry = loose_find(&map, key);
        ck_assert_int_eq(entry ? entry->value : 0, expected[key]);
        if (entry) {
            loose_remove(&map, entry);
            expected[key] = 0;
            continue;
        }
        if (map.entries.count && draw_chance(&luck, 0.2)) {
            entry = &map.entries.at[draw_index(&luck, map.entries.count)];
            expected[entry->key] = 0;
            loose_replace(&map, entry, key);
        } else {
            entry = loose_add(&map, key);
        }
        entry->value = expected[key] = step;
        if (step % 500 == 0)
            loose_sort(&map);
    }
    loose_sort(&map);
    ck_assert_uint_gt(map.entries.count, LOOSE_PAGE_SLOTS);
    const Entry *next = map.entries.at;
    for (PersonId key = 0; key < KEYS; key++)
        if (expected[key])
            ck_assert_uint_eq(next++->key, key);
    ck_assert_ptr_eq(next, map.entries.at + map.entries.count);
    vec_free(&map.entries);
    loose_index_free(&map.index);
}
END_TEST
