/* The town's looks. */
#include "core/modules/town/module/methods.h"

static const Field why_fields[] = {WHO};
const Type why_args = {TYPE(TownArgs, why_fields)};

void query_why(const World *world, const void *given, Writer *result)
{
    explain_decision(world, ((const TownArgs *)given)->id, result);
}

static const Field why_not_fields[] = {
    WHO,
    {FIELD("action", TownArgs, name, KIND_TEXT), .flags = REQUIRED, .doc = "The action's id."},
};
const Type why_not_args = {TYPE(TownArgs, why_not_fields)};

void query_why_not(const World *world, const void *given, Writer *result)
{
    const TownArgs *args = given;
    explain_omission(world, args->id, args->name, result);
}

void query_people(const World *world, const void *given, Writer *result)
{
    (void)given;
    world_spend(world, world->living.count / ITEMS_SCANNED_A_UNIT);
    put_array(result);
    EACH (const PersonId, id, world->living)
        if (person_is_active(world, *id) && asker_sees(world, *id))
            put_brief(world, *id, result);
    put_array_end(result);
}

static const Field need_of_fields[] = {
    WHO,
    {FIELD("need", TownArgs, need, NEED), .flags = REQUIRED, .doc = "The need."},
};
const Type need_of_args = {TYPE(TownArgs, need_of_fields)};

void query_need_of(const World *world, const void *given, Writer *result)
{
    const TownArgs *args = given;
    put_real(result, need_level(world, args->id, args->need));
}

static const Field skill_of_fields[] = {WHO, SKILL};
const Type skill_of_args = {TYPE(TownArgs, skill_of_fields)};

void query_skill_of(const World *world, const void *given, Writer *result)
{
    const TownArgs *args = given;
    put_real(result, skill_level(world, args->id, args->name));
}

typedef struct {
    const Expr *expr;
} Mean;

static const Field mean_fields[] = {
    {FIELD("expr", Mean, expr, TERM), .flags = REQUIRED, .doc = "What to read of each person."},
};
const Type mean_type = {TYPE(Mean, mean_fields)};

void query_mean(const World *world, const void *args, Writer *result)
{
    double sum = 0;
    uint32_t count = 0;
    world_spend(world, (int64_t)world->living.count * expr_size(((const Mean *)args)->expr) /
                           ITEMS_SCANNED_A_UNIT);
    EACH (const PersonId, id, world->living) {
        if (!person_is_active(world, *id))
            continue;
        Ctx ctx = {world, *id, .place = person_place(world, *id)};
        sum += as_number(expr_value(((const Mean *)args)->expr, &ctx));
        count++;
    }
    if (count)
        put_real(result, sum / count);
}

enum { EACH_COLUMNS_LIMIT = 256 };

typedef struct {
    VEC(const Expr *) exprs;
} Each;

static const Field each_fields[] = {
    {FIELD("exprs", Each, exprs, KIND_LIST), .item = ITEM(const Expr *, TERM),
     .doc = "What to read of each person, 256 at most. A trait or a value that nobody has is "
            "refused."},
};
const Type each_type = {TYPE(Each, each_fields)};

static void note_names(json_t *names, const Amounts *amounts)
{
    EACH (const Amount, amount, *amounts)
        if (!json_object_get(names, amount->name->text))
            json_object_set_new(names, amount->name->text, json_true());
}

bool check_each(const World *world, const void *args, Errors *errors)
{
    const Each *each = args;
    const Path *at = PATH_KEY(NULL, "exprs");
    if (each->exprs.count > EACH_COLUMNS_LIMIT)
        return refuse(errors, at, "takes at most %d", EACH_COLUMNS_LIMIT);
    world_spend(world, world->living.count / ITEMS_SCANNED_A_UNIT);
    json_t *known = json_object();
    EACH (const PersonId, id, world->living) {
        note_names(json_object_at(known, "trait"), &person_at(world, *id)->traits);
        note_names(json_object_at(known, "value"), &person_at(world, *id)->values);
    }
    bool sound = true;
    for (uint32_t i = 0; i < each->exprs.count; i++)
        sound &= expr_check_names(each->exprs.at[i], known, PATH_INDEX(at, i), errors);
    json_decref(known);
    return sound;
}

void query_each(const World *world, const void *args, Writer *result)
{
    const Each *each = args;
    EACH (const Expr *const, expr, each->exprs)
        world_spend(world, (int64_t)world->living.count * expr_size(*expr) / ITEMS_SCANNED_A_UNIT);
    put_array(result);
    EACH (const PersonId, id, world->living) {
        if (!person_is_active(world, *id))
            continue;
        Ctx ctx = {world, *id, .place = person_place(world, *id)};
        put_array(result);
        put_person(result, *id);
        EACH (const Expr *const, expr, each->exprs)
            put_value(result, expr_value(*expr, &ctx));
        put_array_end(result);
    }
    put_array_end(result);
}
