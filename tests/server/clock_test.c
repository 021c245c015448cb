/* The clock's arithmetic, with the real time made up. */
#include "server/runner/clock.h"
#include "tests/support/test.h"

TEST(a_clock_runs_at_its_speed_from_where_it_was_set)
{
    Clock clock = {0};
    clock_set(&clock, 60, 480 * MINUTE, 1000);
    ck_assert_int_eq(clock_target(&clock, 1002.5), 630 * MINUTE);
    /* Minute 486 is a tenth of a second away. */
    assert_near(clock_next_tick(&clock, 486 * MINUTE), 1000.1);
    assert_near(clock_next_tick(&clock, 480 * MINUTE), 1000.05);
    assert_near(clock_next_tick(&clock, NEVER), 1000.25);
}
END_TEST

TEST(a_slow_world_owes_one_second_at_most)
{
    Clock clock = {0};
    clock_set(&clock, 10, 0, 0);
    /* After 5 seconds it has done 2 seconds' worth: 3 behind, of which 2 are given up. */
    clock_ticked(&clock, 20 * MINUTE, 4, 5);
    assert_near(clock.lag, 1);
    assert_near(clock.lost, 2);
    ck_assert(clock_is_behind(&clock));
    ck_assert_int_eq(clock_target(&clock, 5), 30 * MINUTE);
    clock_ticked(&clock, 30 * MINUTE, 5, 5.01);
    ck_assert(!clock_is_behind(&clock));
}
END_TEST

TEST(a_clock_goes_on_from_where_an_advance_left_the_world)
{
    Clock clock = {0};
    clock_set(&clock, 1, 0, 0);
    clock_ticked(&clock, 1000 * MINUTE, 1, 2);
    ck_assert_int_eq(clock_target(&clock, 5), 1003 * MINUTE);
}
END_TEST
