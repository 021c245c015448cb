/* Skills grow with practice, more slowly near their maximum, and fade without it. A skill is known
 * by its id, and need not be declared. */
#pragma once
#include "core/lang/lang.h"

typedef struct {
    double at;
    Sym name;
} SkillLevel;

typedef struct Skill {
    Def def;
    Sym name, label, pose;
    double max, rate, diminish, decay, grace, floor, start;
    bool has_rate, has_grace;
    VEC(SkillLevel) levels;
    const Effects *then;
    const Weight *learn;
    json_t *data;
} Skill;

extern const Table skill_table;

/* A skill as it is stored, before fading: read it with skill_level. Person.skills has one for every
 * skill that the person has ever had. */
typedef struct {
    Sym skill;
    Fixed level, at;
} Practice;

double skill_level(const World *world, PersonId person, Sym skill);
double skill_max(const World *world, Sym skill);

/* Either may run the skill's `then`, and so anything that an effect can do. */
void skill_train(World *world, PersonId person, Sym skill, double hours);
void skill_set(World *world, PersonId person, Sym skill, double level);
