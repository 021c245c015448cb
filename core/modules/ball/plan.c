#include "core/modules/ball/plan.h"
#include "core/modules/ball/prospects.h"

/* Proving desires */

typedef struct {
    bool proven;
    Numbers gains; /* Those that its proof uses. */
} Proof;

typedef struct {
    const World *world;
    PersonId person;
    const Desires *desires;
    Prospects prospects;
    Proof proofs[DESIRE_LIMIT];
    Model model;
    Statements supposed;
    Index gain_behind; /* By supposed statement: its gain's index, plus 1. */
} Planner;

/* Whether a fact is about the guest's own room, items, flags or mask, or about a set flag. The
 * planner takes those from the prospects instead, since what was seen earlier in this dance may be
 * out of date. */
static bool is_about_own_lot(const Planner *planner, const Clause *clause)
{
    const World *world = planner->world;
    const BallWords *words = &ball_of(world)->words;
    const Pattern *head = clause->head;
    if (!clause_is_fact(clause) || !head->arity)
        return false;
    Thing self = character_thing(world, planner->person);
    Sym own[] = {words->is_in, words->has_item, words->has_flag, vocabulary(world)->wears_mask};
    return head->name == words->flag_set ||
           (head[1].type == self.type && head[1].name == self.name &&
            syms_have(&(Syms){own, COUNT_OF(own)}, head->name));
}

static void suppose(Planner *planner, const Clause *clause, uint32_t gain)
{
    if (!clause)
        return;
    const Statement *statement = statement_new(clause, NULL, 0);
    vec_push(&planner->supposed, statement);
    index_put(&planner->gain_behind, (uintptr_t)statement, gain + 1);
    world_spend(planner->world, 1);
    model_add(&planner->model, statement);
    clause_drop(clause);
}

static void suppose_gain(Planner *planner, uint32_t index)
{
    const World *world = planner->world;
    const BallWords *words = &ball_of(world)->words;
    const Vocabulary *common = vocabulary(world);
    const Gain *gain = &planner->prospects.gains.at[index];
    const Sym forms[][2] = {
        [GAIN_ROOM] = {words->is_in, common->location},
        [GAIN_ITEM] = {words->has_item, common->item},
        [GAIN_MASK] = {common->wears_mask, common->mask},
        [GAIN_FACT] = {words->flag_set, words->flag},
        [GAIN_VAR] = {words->has_flag, words->flag},
        [GAIN_USE] = {words->used, words->gadget},
    };
    Thing self = character_thing(world, planner->person), what = {forms[gain->kind][1], gain->id};
    bool alone = gain->kind == GAIN_FACT;
    suppose(planner,
            clause_of_fact(world, forms[gain->kind][0], alone ? what : self,
                           alone ? (Thing){0} : what, UNDATED),
            index);
    if (gain->kind != GAIN_USE)
        return;
    const Gadget *gadget = def_find(world, &gadget_table, gain->id);
    EACH (const Statement *const, lesson, gadget->does.lessons)
        suppose(planner, clause_about(world, (*lesson)->clause, planner->person, NOBODY), index);
}

static void try_proof(Planner *planner, const Clause *goal, Proof *proof)
{
    Numbers found = {0}, support = {0};
    proof->proven = model_match(&planner->model, goal, 1, &found) > 0;
    model_support(&planner->model, found.at, found.count, &support);
    EACH (const uint32_t, fact, support) {
        uint64_t gain =
            index_get(&planner->gain_behind, (uintptr_t)planner->model.facts.at[*fact].by);
        if (gain)
            vec_push(&proof->gains, (uint32_t)gain - 1);
    }
    vec_free(&found);
    vec_free(&support);
}

static void open_beliefs(Planner *planner)
{
    const World *world = planner->world;
    int64_t effort = THINKING_EFFORT;
    Clauses goals = {0};
    Premises premises = {0};
    EACH (const Desire, desire, *planner->desires)
        vec_push(&goals, desire->goal);
    premises_gather(world, planner->person, &goals, ball_of(world)->dance, &premises, &effort);
    model_open(&planner->model, world, ball_of(world)->dance, effort);
    EACH (const Premise, premise, premises)
        if (!is_about_own_lot(planner, premise->statement->clause))
            model_add(&planner->model, premise->statement);
    vec_free(&premises);
    vec_free(&goals);
}

static void planner_open(Planner *planner, const World *world, PersonId person, Sym supposed)
{
    *planner = (Planner){world, person, &knower(world, person)->desires,
                         prospects_of(world, person, supposed)};
    if (!planner->desires->count)
        return;
    open_beliefs(planner);
    const Gain *gains = planner->prospects.gains.at;
    uint32_t count = planner->prospects.gains.count;
    for (uint32_t i = 0; i < count; i++) {
        suppose_gain(planner, i);
        if (i + 1 < count && gains[i + 1].round == gains[i].round)
            continue;
        for (uint32_t j = 0; j < planner->desires->count; j++)
            if (!planner->proofs[j].proven)
                try_proof(planner, planner->desires->at[j].goal, &planner->proofs[j]);
    }
}

static void planner_close(Planner *planner)
{
    model_close(&planner->model);
    EACH (const Statement *const, statement, planner->supposed)
        statement_drop(*statement);
    for (size_t i = 0; i < DESIRE_LIMIT; i++)
        vec_free(&planner->proofs[i].gains);
    vec_free(&planner->supposed);
    index_free(&planner->gain_behind);
    prospects_free(&planner->prospects);
}

/* From gains to steps */

typedef struct {
    const Prospects *prospects;
    uint32_t here; /* A room's gain. */
    bool lost;     /* A one-way link has left no way on. */
    bool had[GAIN_LIMIT];
    PlanSteps steps;
} Itinerary;

static bool has_by_then(const Itinerary *itinerary, GainKind kind, Sym id)
{
    int32_t index = id ? gain_find(itinerary->prospects, kind, id) : NO_GAIN;
    return !id || (index != NO_GAIN &&
                   (itinerary->had[index] || !itinerary->prospects->gains.at[index].round));
}

/* Adds the moves of the shortest way to the room, by breadth-first search. */
static void walk_to(Itinerary *itinerary, const Place *room)
{
    const Prospects *prospects = itinerary->prospects;
    uint32_t goal = (uint32_t)gain_find(prospects, GAIN_ROOM, room->def.id);
    uint32_t queue[GAIN_LIMIT] = {itinerary->here}, count = 1;
    uint32_t from[GAIN_LIMIT] = {0}; /* The room before, plus 1. */
    from[itinerary->here] = itinerary->here + 1;
    for (uint32_t next = 0; next < count && !from[goal]; next++) {
        EACH (const Way, way, *links_from(prospects->gains.at[queue[next]].place)) {
            int32_t to = gain_find(prospects, GAIN_ROOM, way->to->def.id);
            if (to == NO_GAIN || from[to] ||
                (way->door && !(has_by_then(itinerary, GAIN_ITEM, way->door->locked) &&
                                has_by_then(itinerary, GAIN_FACT, way->door->closed))))
                continue;
            from[to] = queue[next] + 1;
            queue[count++] = (uint32_t)to;
        }
    }
    world_spend(prospects->world, 1 + count / 8);
    itinerary->lost |= !from[goal];
    uint32_t first = itinerary->steps.count;
    for (uint32_t at = goal; from[goal] && at != itinerary->here; at = from[at] - 1)
        *(PlanStep *)vec_insert(&itinerary->steps, first) =
            (PlanStep){PLAN_MOVE, prospects->gains.at[at].id};
    itinerary->here = goal;
}

static void obtain(Itinerary *itinerary, uint32_t index)
{
    const Gain *gain = &itinerary->prospects->gains.at[index];
    if (itinerary->had[index])
        return;
    itinerary->had[index] = true;
    EACH (const uint32_t, needed, gain->needs)
        obtain(itinerary, *needed);
    if (!gain->place || gain->kind == GAIN_ROOM)
        return;
    walk_to(itinerary, gain->place);
    PlanStepKind kind = gain->kind == GAIN_ITEM   ? PLAN_TAKE
                        : gain->kind == GAIN_MASK ? PLAN_WEAR
                                                  : PLAN_USE;
    vec_push(&itinerary->steps, (PlanStep){kind, gain->id, gain->because});
}

/* A room that the goal names is walked to last. */
static void itinerary_open(Itinerary *itinerary, const Prospects *prospects, const Numbers *gains)
{
    *itinerary = (Itinerary){prospects};
    EACH (const uint32_t, index, *gains)
        obtain(itinerary, *index);
    EACH (const uint32_t, index, *gains)
        if (prospects->gains.at[*index].kind == GAIN_ROOM)
            walk_to(itinerary, prospects->gains.at[*index].place);
}

/* Choosing */

/* The weight of the strongest met desire that each kind of step would undo. */
typedef struct {
    Fixed of_step[PLAN_USE + 1];
} Stakes;

static Stakes stakes_of(const Planner *planner, const GuestPlan *plan)
{
    Stakes stakes = {0};
    for (uint32_t i = 0; i < planner->desires->count; i++) {
        Fixed weight = planner->desires->at[i].weight;
        EACH (const uint32_t, index, planner->proofs[i].gains) {
            GainKind kind = planner->prospects.gains.at[*index].kind;
            Fixed *stake = &stakes.of_step[kind == GAIN_ROOM ? PLAN_MOVE : PLAN_WEAR];
            if (plan->statuses[i] == DESIRE_MET && (kind == GAIN_ROOM || kind == GAIN_MASK))
                *stake = weight > *stake ? weight : *stake;
        }
    }
    return stakes;
}

static bool costs_too_much(const Stakes *stakes, const PlanSteps *steps, Fixed weight)
{
    EACH (const PlanStep, step, *steps)
        if (stakes->of_step[step->kind] >= weight)
            return true;
    return false;
}

/* Takes the steps to these gains as the plan, if there are any and they are worth it. */
static bool adopt(const Planner *planner, const Stakes *stakes, const Numbers *gains, Fixed weight,
                  PlanSteps *steps)
{
    Itinerary itinerary;
    itinerary_open(&itinerary, &planner->prospects, gains);
    bool good = !itinerary.lost && itinerary.steps.count &&
                !costs_too_much(stakes, &itinerary.steps, weight);
    vec_free(good ? steps : &itinerary.steps);
    *steps = good ? itinerary.steps : *steps;
    return good;
}

static DesireStatus status_of(const Planner *planner, const Proof *proof)
{
    Itinerary itinerary;
    itinerary_open(&itinerary, &planner->prospects, &proof->gains);
    DesireStatus status = !proof->proven || itinerary.lost ? DESIRE_NO_WAY
                          : itinerary.steps.count          ? DESIRE_PLANNED
                                                           : DESIRE_MET;
    vec_free(&itinerary.steps);
    return status;
}

static void pursue(const Planner *planner, const Stakes *stakes, GuestPlan *plan)
{
    for (uint32_t i = 0; i < planner->desires->count; i++) {
        const Desire *desire = &planner->desires->at[i];
        if (plan->statuses[i] != DESIRE_PLANNED ||
            (plan->desire && plan->desire->weight >= desire->weight))
            continue;
        if (adopt(planner, stakes, &planner->proofs[i].gains, desire->weight, &plan->steps))
            plan->desire = desire;
        else
            plan->statuses[i] = DESIRE_HELD_BACK;
    }
    plan->purpose = plan->desire ? PURPOSE_DESIRE : PURPOSE_NONE;
}

static Index rooms_visited(const World *world, PersonId person)
{
    Index visited = {0};
    Thing self = character_thing(world, person);
    EACH (const HeldStatement, held, knower(world, person)->held) {
        const Pattern *head = held->statement->clause->head;
        if (head->name == ball_of(world)->words.is_in && head->span == 3 &&
            head[1].type == self.type && head[1].name == self.name && head[2].name)
            index_link(&visited, head[2].name, head);
    }
    return visited;
}

static void search(const Planner *planner, const Stakes *stakes, GuestPlan *plan)
{
    const Desire *most = NULL;
    for (uint32_t i = 0; i < planner->desires->count; i++)
        if (plan->statuses[i] == DESIRE_NO_WAY &&
            (!most || planner->desires->at[i].weight > most->weight))
            most = &planner->desires->at[i];
    if (!most || stakes->of_step[PLAN_MOVE] >= most->weight)
        return;
    Index visited = rooms_visited(planner->world, planner->person);
    for (uint32_t i = 1; i < planner->prospects.gains.count && !plan->purpose; i++) {
        const Gain *gain = &planner->prospects.gains.at[i];
        if (gain->kind == GAIN_ROOM && !index_find(&visited, gain->id) &&
            adopt(planner, stakes, &(Numbers){&i, 1}, most->weight, &plan->steps)) {
            plan->purpose = PURPOSE_SEARCH;
            plan->desire = most;
        }
    }
    index_free(&visited);
}

/* Plans a walk back to the dance floor, unless a met desire keeps them here. They fetch no key for
 * it. */
static void go_back(const Planner *planner, const Stakes *stakes, const Place *floor,
                    GuestPlan *plan)
{
    if (stakes->of_step[PLAN_MOVE] ||
        gain_find(&planner->prospects, GAIN_ROOM, floor->def.id) == NO_GAIN)
        return;
    Itinerary itinerary = {&planner->prospects};
    walk_to(&itinerary, floor);
    plan->steps = itinerary.steps;
    plan->purpose = plan->steps.count ? PURPOSE_RETURN : PURPOSE_NONE;
}

GuestPlan plan_of(const World *world, PersonId person)
{
    GuestPlan plan = {0};
    const Place *floor = ball_declarations(world)->floor;
    if (!person_root(world, person))
        return plan;
    Planner planner;
    planner_open(&planner, world, person, NULL);
    for (uint32_t i = 0; i < planner.desires->count; i++)
        plan.statuses[i] = status_of(&planner, &planner.proofs[i]);
    Stakes stakes = stakes_of(&planner, &plan);
    pursue(&planner, &stakes, &plan);
    if (!plan.purpose && ball_settings(world)->explore)
        search(&planner, &stakes, &plan);
    if (!plan.purpose && floor)
        go_back(&planner, &stakes, floor->root, &plan);
    planner_close(&planner);
    return plan;
}

double want_of(const World *world, PersonId person, Sym item)
{
    if (!knower(world, person)->desires.count || !person_root(world, person))
        return 0;
    Planner planner;
    planner_open(&planner, world, person, item);
    int32_t index = gain_find(&planner.prospects, GAIN_ITEM, item);
    double most = 0;
    for (uint32_t i = 0; i < planner.desires->count; i++) {
        const Desire *desire = &planner.desires->at[i];
        Itinerary itinerary;
        itinerary_open(&itinerary, &planner.prospects, &planner.proofs[i].gains);
        if (itinerary.had[index] || clause_mentions(desire->goal, item_thing(world, item)))
            most = greater(most, real(desire->weight));
        vec_free(&itinerary.steps);
    }
    planner_close(&planner);
    return most;
}

void put_plan(const World *world, PersonId person, Writer *out)
{
    static const char *const purposes[] = {NULL, "desire", "search", "return"},
                             *const statuses[] = {"no way", "met", "planned", "held back"},
                             *const verbs[] = {"move", "take", "wear", "use"};
    const Desires *desires = &knower(world, person)->desires;
    GuestPlan plan = plan_of(world, person);
    put_object(out);
    put_text(put_key(out, "purpose"), purposes[plan.purpose]);
    put_text(put_key(out, "goal"), plan.desire ? plan.desire->goal->text : NULL);
    put_array(put_key(out, "steps"));
    EACH (const PlanStep, step, plan.steps) {
        put_object(out);
        put_text(put_key(out, "do"), verbs[step->kind]);
        put_sym(put_key(out, "what"), step->what);
        if (step->because)
            put_text(put_key(out, "because"), step->because->text);
        put_object_end(out);
    }
    put_array_end(out);
    put_array(put_key(out, "desires"));
    for (uint32_t i = 0; i < desires->count; i++) {
        put_object(out);
        put_text(put_key(out, "goal"), desires->at[i].goal->text);
        put_fixed(put_key(out, "weight"), desires->at[i].weight);
        put_text(put_key(out, "outlook"), statuses[plan.statuses[i]]);
        put_object_end(out);
    }
    put_array_end(out);
    put_object_end(out);
    vec_free(&plan.steps);
}

const Outline plan_shape = {
    "{'purpose': 'string|null', 'goal': 'string|null', 'steps': [{'do': 'string',"
    " 'what': 'string', 'because?': 'string'}], 'desires': [{'goal': 'string',"
    " 'weight': 'number', 'outlook': 'string'}]}",
};
