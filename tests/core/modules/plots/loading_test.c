/* A wrong plot is refused with its pointer, and the starter plots fit the world. */
#include "core/modules/plots/plots.h"
#include "tests/core/modules/plots/stagehand.h"

#define ON_NOTE "'on': {'event': 'note'}, 'cast': {'a': 'who.0'}, "
#define ONE_STAGE ", 'stages': [{'id': 's'}]"

TEST(a_wrong_plot_is_refused_with_its_pointer)
{
    static const char *const cases[][2] = {
        {"'on': {'event': 'not'}, 'cast': {'a': 'who.0'}" ONE_STAGE,
         "/on/event: unknown type of event \"not\"; did you mean \"note\"?"},
        {"'on': {'event': 'note', 'if': ['data.knd==x']}, 'cast': {'a': 'who.0'}" ONE_STAGE,
         "/on/if/0: unknown event field \"knd\"; did you mean \"kind\"?"},
        {"'on': {'event': 'note'}, 'cast': {'a': 'data.kind'}" ONE_STAGE,
         "/cast/a: \"kind\" of the event note is not one person"},
        {"'cast': {'a': {'knows': 'b'}, 'b': {'kin': 'a'}}" ONE_STAGE, "/cast: has roles that"},
        {"'cast': {'a': {}, 'b': {'knows': 'c'}}" ONE_STAGE, "/cast/b/knows: unknown role \"c\""},
        {ON_NOTE "'stages': [{'id': 's', 'then': ['a,b: regard+=1']}]",
         "/stages/0/then/0: unknown role \"b\""},
        {ON_NOTE "'stages': [{'id': 's', 'then': ['give:{item}']}]",
         "/stages/0/then/0: unknown role or kept value \"item\""},
        {ON_NOTE "'stages': [{'id': 's', 'tell': '{a.his} hat'}]", "/stages/0/tell: {a.his} is no"},
        {ON_NOTE "'stages': [{'id': 's', 'next': [{'to': 't'}]}]",
         "/stages/0/next/0/to: unknown stage \"t\""},
        {ON_NOTE "'stages': [{'id': 's'}, {'id': 't'}]", "/stages/1: nothing reaches"},
        {ON_NOTE "'stages': [{'id': 's', 'next': [{'to': 't'}]},"
                 " {'id': 't', 'next': [{'after': 0.5, 'to': 's'}]}]",
         "/stages/0/next: leads back to \"s\" with no wait"},
        {ON_NOTE "'sift': true, 'stages': [{'id': 's', 'then': 'money+=1'}]",
         "/stages/0/then: a plot that sifts must have no effects"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(load_errors("{'plots': {'plots': [{'id': 'p', %s}]}}", cases[i][0]),
                        text_of("/plots/plots/0%s", cases[i][1]));
}

static bool has_plot(const World *world, const char *id)
{
    return def_find(world, &plot_table, sym(world, id));
}

TEST(starter_plots_are_left_out_of_a_world_that_lacks_what_they_need)
{
    World *bare = given("{'plots': {'starter': true}}");
    ck_assert(has_plot(bare, "loan") && !has_plot(bare, "theft_confronted"));
    World *lawful = given("{'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
                          " 'plots': {'starter': ['theft_confronted']}}");
    ck_assert(!has_plot(lawful, "loan") && has_plot(restored(lawful), "theft_confronted"));
    World *thrifty = given("{'plots': {'starter': ['!loan']}}");
    ck_assert(!has_plot(thrifty, "loan") && has_plot(thrifty, "trial"));
    assert_contains(load_errors("{'plots': {'starter': ['!loan', 'trial']}}"),
                    "/plots/starter/1: all ids");
    assert_contains(load_errors("{'plots': {'starter': ['lone']}}"),
                    "/plots/starter/0: unknown starter plot \"lone\"");
}
