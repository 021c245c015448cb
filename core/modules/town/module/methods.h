/* For the town's table of methods, and the files that carry them out. */
#pragma once
#include "core/modules/town/module/internal.h"

/* The arguments of every method. Each method's table lists the members that it takes. */
typedef struct {
    PersonId id;
    Sym name, text, from, to;
    const Place *place;
    const Action *action;
    const Need *need;
    Fixed t;
    double amount;
    int32_t outcome;
    Value value;
    json_t *json;
    Directive directive;
    bool has_directive;
} TownArgs;

/* clang-format off */
#define WHO {FIELD("id", TownArgs, id, KIND_PERSON), .flags = REQUIRED, .doc = "The person."}
#define SKILL {FIELD("skill", TownArgs, name, KIND_ID), .flags = REQUIRED, .doc = "The skill."}
/* clang-format on */

typedef bool CheckArgs(const World *world, const void *given, Errors *errors);
typedef void ApplyArgs(World *world, void *given, Writer *result);
typedef void Look(const World *world, const void *given, Writer *result);

/* orders.c */
extern const Type away_args, direct_args, go_args, report_args;
CheckArgs check_active, allow_direct, check_go;
ApplyArgs apply_away, apply_direct, apply_go, apply_report;
Look query_choices;

/* observe.c */
extern const Type observe_args;
CheckArgs check_observe;
bool reduce_observe(const World *world, void *given, json_t *json);
ApplyArgs apply_observe;

/* giving.c */
extern const Type give_args, transfer_args;
CheckArgs check_transfer, allow_transfer;
ApplyArgs apply_give, apply_transfer;

/* looks.c */
extern const Type why_args, why_not_args, need_of_args, skill_of_args, mean_type, each_type;
Look query_why, query_why_not, query_people, query_need_of, query_skill_of, query_mean, query_each;
bool check_each(const World *world, const void *args, Errors *errors);
