/* What some elements would begin, and what they nearly would. */
#include "core/base/sort.h"
#include "core/modules/recipe/internal.h"
#include <stdlib.h>

/* A near miss lacks at most NEAR things. Near misses are sought among MISSES_WEIGHED related
 * recipes. */
enum { CANDIDATES_SHOWN = 100, MISSES_SHOWN = 20, MISSES_WEIGHED = 100, NEAR = 2 };

typedef struct {
    const Recipe *recipe;
    Lacks lacks;
    uint32_t found; /* Its place in the search. */
} Miss;
typedef VEC(Miss) Misses;

static void weigh_miss(EligibilityTest *test, const Recipe *recipe, Misses *misses)
{
    Miss miss = {recipe, .found = misses->count};
    if (!is_eligible(test, recipe, false, &miss.lacks))
        vec_push(misses, miss);
}

static int by_nearness(const void *a, const void *b)
{
    const Miss *first = a, *second = b;
    return first->lacks.count != second->lacks.count
               ? (int)first->lacks.count - (int)second->lacks.count
               : (int)first->found - (int)second->found;
}

/* The nearest first. */
static Misses find_misses(EligibilityTest *test)
{
    Recipes related = starters_related(test->world, &test->totals[SCOPE_SITUATION], MISSES_WEIGHED);
    Misses misses = {0};
    EACH (const Recipe *const, recipe, related)
        weigh_miss(test, *recipe, &misses);
    if (misses.count)
        stable_sort(misses.at, misses.count, sizeof(Miss), by_nearness);
    vec_free(&related);
    return misses;
}

static void misses_free(Misses *misses)
{
    EACH (Miss, miss, *misses)
        vec_free(&miss->lacks);
    vec_free(misses);
}

static Recipes find_candidates(EligibilityTest *test, uint32_t most)
{
    Recipes found = {0};
    RecipeSearch search = search_starters(test->world, &test->totals[SCOPE_SITUATION]);
    for (const Recipe *recipe; found.count < most && (recipe = search_next(&search));)
        if (is_eligible(test, recipe, false, NULL))
            vec_push(&found, recipe);
    vec_free(&search);
    return found;
}

/* Beginning one */

static void refuse_miss(const Miss *miss, const char *opening, Errors *errors)
{
    Writer text = {0};
    EACH (const Lack, lack, miss->lacks) {
        put_format(&text, "%s", text.size ? "; it " : "");
        lack_describe(lack, &text);
    }
    refuse(errors, PATH_KEY(NULL, "elements"), "%s\"%s\" %s", opening, miss->recipe->def.id->text,
           writer_text(&text));
    writer_free(&text);
}

static const Recipe *named_recipe(EligibilityTest *test, const Recipe *recipe, Errors *errors)
{
    Misses misses = {0};
    weigh_miss(test, recipe, &misses);
    bool eligible = recipe->start && !misses.count;
    if (!recipe->start)
        refuse(errors, PATH_KEY(NULL, "recipe"),
               "\"%s\" can only be sought: its `req` has no \"start\": 1", recipe->def.id->text);
    else if (misses.count)
        refuse_miss(misses.at, "", errors);
    misses_free(&misses);
    return eligible ? recipe : NULL;
}

static void refuse_elements(EligibilityTest *test, Errors *errors)
{
    Misses misses = find_misses(test);
    if (!misses.count && first_starter(test->world))
        weigh_miss(test, first_starter(test->world), &misses);
    if (misses.count)
        refuse_miss(misses.at, "no recipe begins with these: ", errors);
    else
        refuse(errors, PATH_KEY(NULL, "elements"), "no recipe of this world has \"start\": 1");
    misses_free(&misses);
}

static const Recipe *first_candidate(EligibilityTest *test, Errors *errors)
{
    Recipes found = find_candidates(test, 1);
    const Recipe *recipe = found.count ? found.at[0] : NULL;
    vec_free(&found);
    if (!recipe)
        refuse_elements(test, errors);
    return recipe;
}

const Recipe *offer_recipe(const World *world, const Offer *offer, Errors *errors)
{
    EligibilityTest test = eligibility_of_offer(world, offer->who, &offer->elements);
    const Recipe *recipe =
        offer->recipe ? named_recipe(&test, offer->recipe, errors) : first_candidate(&test, errors);
    eligibility_free(&test);
    return recipe;
}

/* The look */

static void put_requirement(const Lack *lack, Writer *out)
{
    static const char *const keys[] = {"req", "tableReq", "extantReq"};
    Bounds bounds = lack->requirement->bounds;
    bool too_few = lack->total < bounds.min;
    put_text(put_key(out, "in"), keys[lack->scope]);
    put_sym(put_key(out, "aspect"), lack->requirement->aspect);
    put_fixed(put_key(out, too_few ? "min" : "max"), too_few ? bounds.min : bounds.max);
    put_fixed(put_key(out, "has"), lack->total);
}

static void put_lack(const Lack *lack, Writer *out)
{
    put_object(out);
    if (lack->reason == LACK_ASPECT)
        put_requirement(lack, out);
    else
        put_text(put_key(out, "in"), "if");
    Writer why = {0};
    lack_describe(lack, &why);
    put_text(put_key(out, "why"), writer_text(&why));
    writer_free(&why);
    put_object_end(out);
}

static void put_recipe(const Recipe *recipe, const Lacks *lacks, Writer *out)
{
    put_object(out);
    put_def(put_key(out, "recipe"), recipe);
    put_struct(put_key(out, "preview"), &preview_type, &recipe->preview);
    if (lacks) {
        put_array(put_key(out, "lacks"));
        EACH (const Lack, lack, *lacks)
            put_lack(lack, out);
        put_array_end(out);
    }
    put_object_end(out);
}

/* Nothing can be done about a recipe that is exhausted. */
static bool is_near(const Miss *miss)
{
    return miss->lacks.count <= NEAR && miss->lacks.at[0].reason != LACK_EXHAUSTED;
}

void put_preview(const World *world, const Offer *offer, Writer *out)
{
    EligibilityTest test = eligibility_of_offer(world, offer->who, &offer->elements);
    Recipes candidates = find_candidates(&test, CANDIDATES_SHOWN);
    Misses misses = find_misses(&test);
    put_object(out);
    put_counts(put_key(out, "aspects"), &test.totals[SCOPE_SITUATION]);
    put_array(put_key(out, "candidates"));
    EACH (const Recipe *const, recipe, candidates)
        put_recipe(*recipe, NULL, out);
    put_array_end(out);
    put_array(put_key(out, "nearMisses"));
    int shown = 0;
    EACH (const Miss, miss, misses)
        if (is_near(miss) && shown++ < MISSES_SHOWN)
            put_recipe(miss->recipe, &miss->lacks, out);
    put_array_end(out);
    put_object_end(out);
    misses_free(&misses);
    vec_free(&candidates);
    eligibility_free(&test);
}

const Outline preview_shape = {
    "{'aspects': {'*': 'number'}, 'candidates': [{'#': 'Candidate',"
    " 'recipe': 'string', 'preview': 'Preview'}],"
    " 'nearMisses': [{'...': 'Candidate', 'lacks': [{'in': 'string',"
    " 'aspect?': 'string', 'min?': 'number', 'max?': 'number', 'has?': 'number',"
    " 'why': 'string'}]}]}",
    (const Type *const[]){&preview_type, NULL},
};
