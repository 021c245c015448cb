/* Births, new couples and partings are news, which starts at home. */
#include "core/modules/life/cradle.h"
#include "core/modules/mind/mind.h"
#include "core/modules/town/ability.h"

/* In a larger household, such as a barracks, the news is left to gossip. */
enum { HOUSEHOLD_LIMIT = 32 };

static void tell_at_home(World *world, PersonId person, const News *news)
{
    const Group *household = household_of(world, person);
    const People *members = household ? group_members(world, household) : NULL;
    if (members && members->count <= HOUSEHOLD_LIMIT)
        EACH (const PersonId, member, *members)
            if (*member != person && person_can(world, *member, ABLE_TO_HEAR))
                mind_believe(world, *member, news);
    if (!is_child(world, person))
        mind_believe(world, person, news);
}

void family_news_give(World *world, const char *what, PersonId a, PersonId b)
{
    Sym key = sym_format(world, "%s:%s:%s", what, identity(world, a)->key->text,
                         identity(world, b)->key->text);
    News news = {key, value_bool(true), SOURCE_KNEW, .strength = 1};
    tell_at_home(world, a, &news);
    tell_at_home(world, b, &news);
}
