/* What is heard of someone moves regard for them. */
#include "tests/support/test.h"

static World *with_crime(const char *extra)
{
    return given("{'people': [{'id': 'ann'}, {'id': 'bo', 'regard': {'vic': 0.5}}, {'id': 'ivo'},"
                 " {'id': 'vic'}], 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.6%s}]}}",
                 extra);
}

static double regard_on_hearing(World *world, const char *hearer, const char *value,
                                double strength)
{
    submit(world, "mind.believe",
           "{'id': '%s', 'key': 'did:ivo:theft', 'value': %s, 'src': 'told', 'str': %g}", hearer,
           value, strength);
    return eval_number(world, hearer, "ivo", "regard");
}

TEST(it_counts_by_strength_once_and_more_for_the_victims_friends)
{
    World *world = with_crime(", 'hearsayRegard': -0.2");
    assert_near(regard_on_hearing(world, "ann", "'vic'", 0.5), -0.2 * 0.5);
    assert_near(regard_on_hearing(world, "ann", "'vic'", 0.5), -0.2 * 0.5);
    assert_near(regard_on_hearing(world, "bo", "'vic'", 0.5), -0.2 * 0.5 * 1.5);
}

TEST(it_follows_severity_by_default_and_goes_with_the_belief)
{
    World *world = with_crime("");
    assert_near(regard_on_hearing(world, "ann", "true", 0.5), -0.5 * 0.6 * 0.5);
    assert_near(regard_on_hearing(restored(world), "ann", "false", 0.9), 0);
    submit(world, "mind.forget", "{'id': 'ann', 'key': 'did:ivo:theft'}");
    assert_near(eval_number(world, "ann", "ivo", "regard"), 0);
}
