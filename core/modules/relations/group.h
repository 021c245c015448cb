/* Groups, and a person's standing with them. Functions here take people who live. */
#pragma once
#include "core/kernel/kernel.h"

typedef struct Group {
    Def def;
    Sym label, kind;
    People founders; /* As declared; see group_members. */
    bool purse;
} Group;

typedef const Group *GroupRef;
typedef VEC(GroupRef) GroupList;

extern const Table group_table;
#define GROUP KIND_DEF, .table = &group_table

bool group_is_household(const World *world, const Group *group);
/* The first declared of the kind `authority`, or NULL. */
const Group *first_authority(const World *world);

/* By id. It changes when anyone joins or leaves. */
const People *group_members(const World *world, const Group *group);
/* In the order joined. */
const GroupList *groups_of(const World *world, PersonId person);
bool is_member(const World *world, PersonId person, const Group *group);
/* Their first group of the kind `household`, or NULL. */
const Group *household_of(const World *world, PersonId person);

/* Each does nothing if the person is already in, or out of, the group. */
void group_join(World *world, PersonId person, const Group *group);
void group_leave(World *world, PersonId person, const Group *group);
/* Runs after someone who stays in the world joins or leaves a household. The call is the PersonId.
 */
extern const Hook household_hook;

typedef struct {
    const Group *group;
    Small fame, infamy;
} GroupStanding;

GroupStanding standing_of(const World *world, PersonId subject, const Group *group);
/* Adds to both, within 0..1. */
void standing_change(World *world, PersonId subject, const Group *group, double fame,
                     double infamy);
