/* Groups and standing. Membership is kept with each person; a group's list of members is a cache.
 */
#include "core/modules/relations/internal.h"

static const Field group_fields[] = {
    {FIELD("id", Group, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Group, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("kind", Group, kind, KIND_ID),
     .doc = "Any word. A `household` makes its members kin, and an `authority` takes reports."},
    {FIELD("members", Group, founders, PERSON_LIST),
     .doc = "Who joins it when it is declared, beside those whose `groups` name it."},
    {FIELD("purse", Group, purse, KIND_BOOL),
     .doc = "Whether the members of this household share their money."},
};

const Table group_table = {
    .name = "groups",
    .noun = "group",
    .doc = "Households, guilds, the watch: whatever people belong to.",
    .type = &(const Type){TYPE(Group, group_fields)},
    .reach = REACH_ROWS,       /* groups_declared keeps the caches. */
    .reach_only_if_new = true, /* Its members may become a household. */
};

static const Field standing_fields[] = {
    {FIELD("group", GroupStanding, group, GROUP), .doc = "Whom it is with."},
    {FIELD("fame", GroupStanding, fame, KIND_SMALL), .flags = BOUNDED, ZERO_TO_ONE,
     .doc = "Their good name, from 0 to 1."},
    {FIELD("infamy", GroupStanding, infamy, KIND_SMALL), .flags = BOUNDED, ZERO_TO_ONE,
     .doc = "Their bad name, from 0 to 1."},
};
const Type standing_type = {TYPE_NAMED("Standing", GroupStanding, standing_fields)};

bool group_is_household(const World *world, const Group *group)
{
    return group->kind == relations_state(world)->words.household;
}

const Group *first_authority(const World *world)
{
    return relations_state(world)->authority;
}

const People *group_members(const World *world, const Group *group)
{
    return &relations_state(world)->members.at[group->def.index];
}

const GroupList *groups_of(const World *world, PersonId person)
{
    return &ties_of(world, person)->groups;
}

static const GroupRef *membership(const World *world, PersonId person, const Group *wanted)
{
    EACH (const GroupRef, group, *groups_of(world, person))
        if (*group == wanted)
            return group;
    return NULL;
}

bool is_member(const World *world, PersonId person, const Group *group)
{
    return membership(world, person, group) != NULL;
}

const Group *household_of(const World *world, PersonId person)
{
    EACH (const GroupRef, group, *groups_of(world, person))
        if (group_is_household(world, *group))
            return *group;
    return NULL;
}

static void note_groups(World *world, PersonId person)
{
    RelationsState *state = relations_state(world);
    while (state->group_bits.count <= person)
        vec_push(&state->group_bits, 0);
    state->group_bits.at[person] = 0;
    EACH (const GroupRef, group, *groups_of(world, person))
        state->group_bits.at[person] |= 1U << (*group)->def.index % 32;
}

static void index_member(World *world, PersonId person, const Group *group)
{
    People *members = &relations_state(world)->members.at[group->def.index];
    *(PersonId *)vec_insert(members, people_position(world, members, person)) = person;
}

const Hook household_hook = {"relations:household"};

static void tell_moved(World *world, PersonId person, const Group *group)
{
    if (group_is_household(world, group) && !ties_of(world, person)->leaving)
        hook_run(world, &household_hook, &person);
}

void group_join(World *world, PersonId person, const Group *group)
{
    Ties *ties = ties_of(world, person);
    if (ties->leaving || is_member(world, person, group))
        return;
    vec_push(&ties->groups, group);
    index_member(world, person, group);
    note_groups(world, person);
    tell_moved(world, person, group);
}

void group_leave(World *world, PersonId person, const Group *group)
{
    GroupList *groups = &ties_of(world, person)->groups;
    const GroupRef *found = membership(world, person, group);
    if (!found)
        return;
    vec_remove(groups, found - groups->at);
    note_groups(world, person);
    People *members = &relations_state(world)->members.at[group->def.index];
    vec_remove(members, people_position(world, members, person));
    tell_moved(world, person, group);
}

static void make_room_for_members(RelationsState *state, const Rows *groups)
{
    while (state->members.count < groups->all.count)
        vec_add(&state->members);
}

void groups_rebuild(World *world)
{
    RelationsState *state = relations_state(world);
    const Rows *rows = rows_of(world, &group_table);
    make_room_for_members(state, rows);
    state->authority = NULL;
    for (uint32_t i = 0; i < rows->all.count && !state->authority; i++) {
        const Group *group = def_at(rows, i);
        if (group->kind == state->words.authority)
            state->authority = group;
    }
}

void groups_index(World *world, PersonId person)
{
    EACH (const GroupRef, group, *groups_of(world, person))
        index_member(world, person, *group);
    note_groups(world, person);
}

void groups_declared(World *world, const json_t *given)
{
    if (!given)
        return;
    RelationsState *state = relations_state(world);
    const Rows *rows = rows_of(world, &group_table);
    make_room_for_members(state, rows);
    EACH (Def *const, def, rows->fresh)
        if (!state->authority && ((const Group *)*def)->kind == state->words.authority)
            state->authority = (const Group *)*def;
    EACH (Def *const, def, rows->fresh)
        EACH (const PersonId, member, ((const Group *)*def)->founders)
            group_join(world, *member, (const Group *)*def);
}

GroupStanding standing_of(const World *world, PersonId subject, const Group *group)
{
    const GroupStanding *standing = find_by_def(&ties_of(world, subject)->standing, group);
    return standing ? *standing : (GroupStanding){.group = group};
}

void standing_change(World *world, PersonId subject, const Group *group, double fame, double infamy)
{
    Ties *ties = ties_of(world, subject);
    GroupStanding *standing = put_by_def(&ties->standing, group);
    standing->fame = small(clamp01(real(standing->fame) + fame));
    standing->infamy = small(clamp01(real(standing->infamy) + infamy));
    if (!standing->fame && !standing->infamy)
        vec_remove(&ties->standing, standing - ties->standing.at);
}
