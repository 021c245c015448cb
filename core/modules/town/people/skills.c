#include "core/modules/town/events.h"
#include "core/modules/town/people/internal.h"

static const Field level_fields[] = {
    {FIELD("at", SkillLevel, at, KIND_REAL), NOT_NEGATIVE, .flags = REQUIRED,
     .doc = "Where it begins."},
    {FIELD("name", SkillLevel, name, KIND_TEXT), .flags = REQUIRED, .doc = "What it is called."},
};
static const Type named_level_type = {TYPE(SkillLevel, level_fields), .tuple = true};

static const Field skill_fields[] = {
    {FIELD("id", Skill, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the skill."},
    {FIELD("max", Skill, max, KIND_REAL), .initial = "1", POSITIVE, .doc = "Its highest value."},
    {FIELD("rate", Skill, rate, KIND_REAL), GIVEN(Skill, has_rate), NOT_NEGATIVE, .flags = SPARSE,
     .doc = "What a beginner gains in an hour; else the setting `skillRate`."},
    {FIELD("diminish", Skill, diminish, KIND_REAL), .initial = "1", .min = 0, .max = 100,
     .doc = "How sharply gains shrink near the maximum; 0 for not at all."},
    {FIELD("decay", Skill, decay, KIND_REAL), .initial = "0", NOT_NEGATIVE,
     .doc = "What is lost in a day without practice."},
    {FIELD("grace", Skill, grace, KIND_REAL), GIVEN(Skill, has_grace), NOT_NEGATIVE,
     .flags = SPARSE, .doc = "The days before it starts to fade; else the setting `skillGrace`."},
    {FIELD("floor", Skill, floor, KIND_REAL), .initial = "0", NOT_NEGATIVE,
     .doc = "It fades no lower."},
    {FIELD("start", Skill, start, KIND_REAL), .initial = "0", NOT_NEGATIVE,
     .doc = "Its value before any practice."},
    {FIELD("levels", Skill, levels, KIND_LIST),
     .item = ITEM(SkillLevel, KIND_STRUCT, .type = &named_level_type), .flags = SPARSE,
     .doc = "Named levels, as `[at, name]` in ascending order."},
    {FIELD("then", Skill, then, EFFECTS), .flags = SPARSE,
     .doc = "Effects of rising to a named level."},
    {FIELD("learn", Skill, learn, WEIGHT), .flags = SPARSE,
     .doc = "Considerations that scale practice."},
    PASSED_BACK(Skill),
};

static bool check_skill(Reader *reader, void *value, const Path *at)
{
    const Skill *skill = value;
    for (uint32_t i = 1; i < skill->levels.count; i++)
        if (skill->levels.at[i].at <= skill->levels.at[i - 1].at)
            return refuse(reader->errors, PATH_INDEX(PATH_KEY(at, "levels"), i),
                          "must be above the level before it");
    return true;
}

static const Type skill_type = {TYPE(Skill, skill_fields), .check = check_skill};
const Table skill_table = {"skills", "skill",
                           "What people get better at. An undeclared one takes the defaults.",
                           &skill_type, .reach = REACH_ROWS};

static const Skill *skill_named(const World *world, Sym id)
{
    static const Skill undeclared = {.max = 1, .diminish = 1};
    const Skill *skill = def_find(world, &skill_table, id);
    return skill ? skill : &undeclared;
}

static double level_now(const World *world, const Skill *skill, const Practice *practice)
{
    if (!practice)
        return lesser(skill->start, skill->max);
    double level = lesser(real(practice->level), skill->max);
    double grace = skill->has_grace ? skill->grace : town_settings(world)->skill_grace;
    double days = minutes_since(world, practice->at) / 1440;
    return greater(lesser(level, skill->floor), level - skill->decay * greater(0, days - grace));
}

double skill_level(const World *world, PersonId person, Sym skill)
{
    return level_now(world, skill_named(world, skill),
                     large_find(&person_at(world, person)->skills, skill));
}

double skill_max(const World *world, Sym skill)
{
    return skill_named(world, skill)->max;
}

void skill_open(World *world, PersonId id, Sym skill, double level)
{
    Practice *practice = large_put(&person_at(world, id)->skills, skill);
    practice->level = fixed(clamp(level, 0, skill_max(world, skill)));
    practice->at = world->now;
}

/* The highest named level that lies above `before` and is reached by `after`. */
static Sym level_reached(const Skill *skill, Fixed before, Fixed after)
{
    Sym reached = NULL;
    EACH (const SkillLevel, level, skill->levels)
        if (fixed(level->at) > before && fixed(level->at) <= after)
            reached = level->name;
    return reached;
}

void skill_set(World *world, PersonId person, Sym skill, double level)
{
    const Skill *def = skill_named(world, skill);
    Fixed before = fixed(skill_level(world, person, skill)),
          after = fixed(clamp(level, 0, def->max));
    skill_open(world, person, skill, level);
    Sym reached = level_reached(def, before, after);
    if (!reached)
        return;
    emit(world, &skill_event,
         &(TownEvent){.id = person, .name = skill, .text = reached, .amount = after});
    effects_run(world, def->then, &(Ctx){.world = world, .person = person}, skill);
}

/* The share u that is left to learn after practice x, where du/dx = -u^d. */
static double unlearned_after(double u, double x, double d)
{
    if (u <= 0)
        return 0;
    if (d == 1)
        return u * num_exp(-x);
    double power = num_pow(u, 1 - d) - (1 - d) * x;
    return power > 0 ? lesser(u, num_pow(power, 1 / (1 - d))) : 0;
}

void skill_train(World *world, PersonId person, Sym skill, double hours)
{
    if (hours <= 0)
        return;
    const TownSettings *settings = town_settings(world);
    const Skill *def = skill_named(world, skill);
    double rate = def->has_rate ? def->rate : settings->skill_rate;
    double talent = amount_or(&person_at(world, person)->talents, skill, 1);
    double learn = weight_of(def->learn, &(Ctx){.world = world, .person = person});
    double x = hours * rate * talent * knob(world, person, &settings->learning) * learn / def->max;
    double u = 1 - skill_level(world, person, skill) / def->max;
    skill_set(world, person, skill,
              def->max * (1 - unlearned_after(u, clamp(x, 0, 1e18), def->diminish)));
}
