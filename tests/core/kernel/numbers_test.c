#include "core/base/index.h"
#include "core/base/luck.h"
#include "tests/support/test.h"
#include <math.h>
#include <stdlib.h>

static void assert_close(double ours, double libm)
{
    ck_assert_double_eq_tol(ours / libm, 1, 1e-12);
}

TEST(exp_log_and_pow_agree_with_libm)
{
    Stream luck = stream_open(1, 0);
    for (int i = 0; i < 2000; i++) {
        double x = draw_range(&luck, (Range){-40, 40});
        double y = draw_range(&luck, (Range){0.001, 1000});
        assert_close(num_exp(x), exp(x));
        assert_close(num_log(y), log(y));
        assert_close(num_pow(y, x), pow(y, x));
    }
    ck_assert(num_exp(0) == 1 && num_log(1) == 0 && num_pow(0, 0) == 1);
}

TEST(quantities_round_to_millionths_and_saturate)
{
    ck_assert_int_eq(fixed(0.1 + 0.2), 300000);
    ck_assert_int_eq(fixed(-1.2345678), -1234568);
    ck_assert_int_eq(fixed(INFINITY), FX_MAX);
    ck_assert_int_eq(fixed(-1e30), -FX_MAX);
    ck_assert_int_eq(fixed(NAN), 0);
    ck_assert_int_eq(fixed_add(FX_MAX, 1), FX_MAX);
}

TEST(every_quantity_reads_back_from_its_json)
{
    Stream luck = stream_open(2, 0);
    Writer out = {0};
    for (int i = 0; i < 5000; i++) {
        Fixed x = (Fixed)(draw_bits(&luck) % (2 * FX_MAX)) - FX_MAX;
        x /= (Fixed)1 << draw_index(&luck, 48);
        writer_clear(&out);
        put_fixed(&out, x);
        ck_assert_int_eq(fixed(strtod(writer_text(&out), NULL)), x);
    }
    writer_free(&out);
}

TEST(numbers_are_written_short_and_exact)
{
    ck_assert_str_eq(
        dumped(parsed("[0.3, -0.05, 2.0, -0.0, 1e-7, 0.30000000000000004, -9223372036854775807]")),
        "[0.3,-0.05,2,0,1e-07,0.30000000000000004,-9223372036854775807]");
}

TEST(text_is_escaped_and_keys_are_sorted)
{
    ck_assert_str_eq(dumped(parsed("{'b': 'é\\'\\\\\\n\\u0001', 'a': [true, null]}")),
                     "{\"a\":[true,null],\"b\":\"é\\\"\\\\\\n\\u0001\"}");
}

TEST(a_weighted_draw_follows_its_weights)
{
    Stream luck = stream_open(3, 0);
    int counts[3] = {0};
    for (int i = 0; i < 10000; i++)
        counts[draw_weighted(&luck, (double[]){3, 0, 1}, 3)]++;
    /* 7,500 expected, with a deviation of 43. */
    ck_assert(abs(counts[0] - 7500) < 170 && counts[1] == 0);
    ck_assert_int_eq(draw_weighted(&luck, (double[]){0, -1}, 2), -1);
}

TEST(an_index_agrees_with_an_array)
{
    Stream luck = stream_open(4, 0);
    uint64_t expected[200] = {0};
    Index index = {0};
    for (uint64_t step = 1; step < 20000; step++) {
        uint32_t key = 1 + draw_index(&luck, 199);
        if (index_get(&index, key) != expected[key])
            ck_abort_msg("key %u differs at step %zu", key, (size_t)step);
        expected[key] = draw_chance(&luck, 0.5) ? step : 0;
        if (expected[key])
            index_put(&index, key, step);
        else
            index_remove(&index, key);
    }
    index_free(&index);
}

TEST(an_index_keeps_all_64_bits_of_a_value)
{
    Index index = {0};
    index_put(&index, 1, UINT64_C(1) << 40);
    index_put(&index, 2, UINT64_MAX);
    ck_assert(index_get(&index, 1) == UINT64_C(1) << 40);
    ck_assert(index_get(&index, 2) == UINT64_MAX);
    index_free(&index);
}
END_TEST
