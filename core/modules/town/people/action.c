#include "core/modules/town/people/internal.h"

static const Field relief_fields[] = {
    {FIELD("need", Relief, need, NEED)},
    {FIELD("amount", Relief, amount, KIND_RANGE)},
};
static const Type relief_type = {TYPE(Relief, relief_fields)};

static const Field rate_fields[] = {
    {FIELD("need", NeedRate, need, NEED)},
    {FIELD("times", NeedRate, times, KIND_REAL)},
};
static const Type rate_type = {TYPE(NeedRate, rate_fields)};

static const char *const target_words[] = {"", "person", NULL};

static const Field action_fields[] = {
    {FIELD("id", Action, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the action."},
    {FIELD("minutes", Action, minutes, KIND_RANGE), NOT_NEGATIVE, .flags = REQUIRED,
     .doc = "How long it takes: a number, or `[min, max]`."},
    {FIELD("at", Action, at, PLACE_SPEC), .flags = SPARSE,
     .doc = "Where it is done; else where the person is."},
    {FIELD("slot", Action, slot, KIND_ID), .flags = SPARSE,
     .doc = "The slot that it takes up there."},
    {FIELD("relieves", Action, relieves, KIND_MAP), .type = &relief_type, .flags = SPARSE,
     .doc = "For each need, how much it takes off: a number, or `[min, max]`."},
    {FIELD("rates", Action, rates, KIND_MAP), .type = &rate_type, .flags = SPARSE,
     .doc = "For each need, a multiplier on its rise meanwhile."},
    {FIELD("base", Action, base, KIND_REAL), .initial = "0",
     .doc = "Its appeal apart from any need."},
    {FIELD("considerations", Action, considerations, WEIGHT), .flags = SPARSE,
     .doc = "Factors on its weight."},
    {FIELD("rank", Action, rank, KIND_REAL), .initial = "0",
     .doc = "Its rank as a free choice. If negative, it is done only when required."},
    {FIELD("who", Action, who, CONDS), .flags = SPARSE, .doc = "Who may do it."},
    {FIELD("if", Action, when, CONDS), .flags = SPARSE, .doc = "Whether it may be done now."},
    {FIELD("then", Action, then, EFFECTS), .flags = SPARSE, .doc = "Effects of completing it."},
    {FIELD("hours", Action, hours, HOURS), .flags = SPARSE,
     .doc = "The hours in which it may start."},
    {FIELD("job", Action, job, KIND_ID), .flags = SPARSE,
     .doc = "The job that one must hold to do it."},
    {FIELD("cooldown", Action, cooldown, KIND_REAL), NOT_NEGATIVE, .flags = SPARSE,
     .doc = "The minutes for which it is barred after it ends."},
    {FIELD("fill", Action, fill, KIND_BOOL), .initial = "true",
     .doc = "Whether it lasts until then, when it is required until some time."},
    {FIELD("tags", Action, tags, ID_LIST), .flags = SPARSE,
     .doc = "Labels. With `sleep` the person is asleep; with `social`, how they feel about others "
            "counts."},
    {FIELD("target", Action, target, KIND_ENUM), .words = target_words, .flags = SPARSE,
     .doc = "With `person`, it is done with someone who is there."},
    {FIELD("targetIf", Action, target_if, CONDS), .flags = SPARSE,
     .doc = "Conditions on that someone, who is the target."},
    {FIELD("trains", Action, trains, KIND_MAP), .type = &multiplier_type, .flags = SPARSE,
     .doc = "For each skill, the hours of practice in an hour of it."},
    {FIELD("tell", Action, tell, KIND_TEXT), .flags = SPARSE, .doc = "Its wording in a story."},
    PASSED_BACK(Action),
};
static const Type action_type = {TYPE(Action, action_fields)};
const Table action_table = {"actions", "action", "What people can do.", &action_type};

void actions_rebuild(World *world)
{
    Town *town = town_of(world);
    town->caches.free_actions.count = 0;
    town->caches.has_ceilings = false;
    EACH (Def *const, def, rows_of(world, &action_table)->all) {
        Action *action = (Action *)*def;
        action->sleep = syms_have(&action->tags, town->caches.words.sleep);
        action->social = syms_have(&action->tags, town->caches.words.social);
        if ((action->relieves.count || action->base != 0) && action->rank >= 0)
            vec_push(&town->caches.free_actions, action);
    }
}
