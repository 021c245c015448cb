#include "core/study/plan.h"
#include "core/schema/read.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lists as text: "1..100", "0..1:0.25,2", "spring,autumn" */

static json_t *parse_value(const char *text, size_t size)
{
    return json_loadb(text, size, JSON_DECODE_ANY, NULL);
}

static bool add_whole_range(json_t *list, json_int_t first, json_int_t last, json_int_t step)
{
    uint64_t span = (uint64_t)last - (uint64_t)first;
    if (last < first || step < 1 || span / (uint64_t)step >= RUNS_LIMIT)
        return false;
    json_array_append_new(list, json_integer(first));
    for (uint64_t left = span / (uint64_t)step; left; left--)
        json_array_append_new(list, json_integer(first += step));
    return true;
}

/* Steps are taken in millionths, so that 0..1:0.1 ends at exactly 1. */
static bool add_real_range(json_t *list, double first, double last, double step)
{
    Fixed from = fixed(first), to = fixed(last), by = fixed(step);
    if (fabs(first) > real(FX_MAX) || fabs(last) > real(FX_MAX) || to < from || by < 1 ||
        (to - from) / by >= RUNS_LIMIT)
        return false;
    for (Fixed at = from; at <= to; at += by)
        json_array_append_new(list, at % FX_ONE ? json_real(real(at)) : json_integer(at / FX_ONE));
    return true;
}

static bool add_range(json_t *list, const char *text, const char *dots, bool whole_only)
{
    const char *end = dots + strcspn(dots, ","), *colon = dots + strcspn(dots, ",:");
    json_t *first = parse_value(text, (size_t)(dots - text)),
           *last = parse_value(dots + 2, (size_t)(colon - dots - 2)),
           *step =
               colon < end ? parse_value(colon + 1, (size_t)(end - colon - 1)) : json_integer(1);
    bool added;
    if (json_is_integer(first) && json_is_integer(last) && json_is_integer(step))
        added = add_whole_range(list, json_integer_value(first), json_integer_value(last),
                                json_integer_value(step));
    else
        added = !whole_only && colon < end && json_is_number(first) && json_is_number(last) &&
                add_real_range(list, json_number_value(first), json_number_value(last),
                               json_number_value(step));
    json_decref(first);
    json_decref(last);
    json_decref(step);
    return added;
}

/* A seed is text, so only a whole number that reads back the same may stand for it. */
static json_t *read_word(const char *text, size_t size, bool is_seed)
{
    json_t *value = parse_value(text, size);
    bool plain = json_is_integer(value) && strspn(text, "0123456789") >= size;
    if (value && (plain || !is_seed))
        return value;
    json_decref(value);
    return size ? json_stringn(text, size) : NULL;
}

/* NULL if a part is empty or is a bad range. */
static json_t *split(const char *text, bool seeds)
{
    json_t *list = json_array();
    for (;; text++) {
        size_t size = strcspn(text, ",");
        const char *dots = strstr(text, "..");
        bool range = dots && dots < text + size && (seeds || strchr("-.0123456789", *text));
        bool added = range ? add_range(list, text, dots, seeds)
                           : json_array_append_new(list, read_word(text, size, seeds)) == 0;
        if (!added || json_array_size(list) > RUNS_LIMIT) {
            json_decref(list);
            return NULL;
        }
        text += size;
        if (!*text)
            return list;
    }
}

static json_t *read_values(json_t *given)
{
    if (!json_is_string(given))
        return json_is_array(given) ? json_incref(given) : json_pack("[O]", given);
    json_t *list = json_sprintf("[%s]", json_string_value(given));
    json_t *values = json_loads(json_string_value(list), 0, NULL);
    json_decref(list);
    return values ? values : split(json_string_value(given), false);
}

/* The parts of a plan */

static bool read_seeds(Plan *plan, json_t *given, const json_t *definition, Errors *errors)
{
    json_t *own = json_object_get(definition, "seed"), *seed;
    plan->seeds = json_is_string(given) ? split(json_string_value(given), true)
                  : given               ? json_incref(given)
                  : own                 ? json_pack("[O]", own)
                                        : json_pack("[s]", "kith");
    bool sound = json_array_size(plan->seeds);
    size_t i;
    json_array_foreach (plan->seeds, i, seed)
        sound &= !given || json_is_string(seed) || json_is_integer(seed);
    return sound || refuse(errors, PATH_KEY(NULL, "seeds"),
                           "takes up to %d, as a rising range such as 1..100 or a list with commas",
                           RUNS_LIMIT);
}

static bool add_column(Plan *plan, const char *name, const Path *at, Errors *errors)
{
    size_t i;
    json_t *column;
    json_array_foreach (plan->columns, i, column)
        if (strcmp(json_string_value(column), name) == 0)
            return refuse(errors, at, "a column has that name already");
    return json_array_append_new(plan->columns, json_string(name)) == 0;
}

static bool read_settings(Plan *plan, json_t *given, Errors *errors)
{
    double runs = (double)json_array_size(plan->seeds);
    const char *name;
    json_t *text;
    json_object_foreach (given, name, text) {
        const Path *at = PATH_KEY(PATH_KEY(NULL, "set"), name);
        json_t *values = read_values(text);
        json_object_set_new(plan->settings, name, values);
        if (!json_array_size(values))
            return refuse(errors, at,
                          "takes values with commas between, and rising ranges such as 1..5 or, "
                          "with a step, 0..1:0.25");
        if (strcmp(name, "/seed") == 0)
            return refuse(errors, at, "is varied by the list of seeds");
        if (!add_column(plan, name, at, errors))
            return false;
        runs *= (double)json_array_size(values);
    }
    if (runs > RUNS_LIMIT)
        return refuse(errors, NULL, "that is %.0f runs, and a sweep takes at most %d", runs,
                      RUNS_LIMIT);
    plan->runs = (size_t)runs;
    plan->variants = plan->runs / json_array_size(plan->seeds);
    return true;
}

static bool read_formulas(Plan *plan, json_t *given, const char *key, Errors *errors,
                          bool (*add)(Measures *, const char *, const char *, Errors *))
{
    const char *name;
    json_t *text;
    json_object_foreach (given, name, text) {
        const Path *at = PATH_KEY(PATH_KEY(NULL, key), name);
        if (!json_is_string(text))
            return refuse(errors, at, "must be an expression, as text");
        if (!add_column(plan, name, at, errors) ||
            !add(&plan->measures, name, json_string_value(text), errors))
            return false;
    }
    return true;
}

static bool read_keep(Plan *plan, json_t *given, Errors *errors)
{
    static const char *const words[] = {"events", "log", "graph", NULL};
    Reader reader = {.errors = errors};
    size_t i;
    json_t *word;
    json_array_foreach (given, i, word) {
        const char *text = json_is_string(word) ? json_string_value(word) : "";
        int kind = resolve_word(&reader, words, text, PATH_KEY(NULL, "keep"));
        if (kind < 0)
            return false;
        plan->keeps[kind] = plan->keeps_any = true;
    }
    return !plan->keeps_any || add_column(plan, "run", NULL, errors);
}

static bool read_inputs(Plan *plan, json_t *given, Errors *errors)
{
    double last = 0;
    size_t i;
    json_t *input;
    json_array_foreach (given, i, input) {
        const Path *at = PATH_INDEX(PATH_KEY(NULL, "inputs"), i);
        double t;
        const char *method;
        json_t *args = NULL, *seq;
        if (json_unpack(input, "{sF ss s?o s?o !}", "t", &t, "method", &method, "args", &args,
                        "seq", &seq) < 0)
            return refuse(errors, at, "must be {\"t\", \"method\", \"args\"}");
        if (t < last)
            return refuse(errors, PATH_KEY(at, "t"), "is out of order");
        last = t;
        char *text = args ? json_text(args) : mem_text("{}");
        json_array_append_new(plan->inputs,
                              json_pack("{sf ss ss}", "t", t, "method", method, "args", text));
        free(text);
    }
    return true;
}

static bool read_minutes(double minutes, double least, const char *key, Fixed *time, Errors *errors)
{
    *time = fixed(minutes);
    return (minutes >= least && minutes <= real(FX_MAX)) ||
           refuse(errors, PATH_KEY(NULL, key), "must be from %s to 1000000000 minutes",
                  least ? "0.01" : "0");
}

static bool is_of_type(const json_t *part, json_type type, const char *key, Errors *errors)
{
    return !part || json_typeof(part) == type ||
           refuse(errors, PATH_KEY(NULL, key), "must be %s",
                  type == JSON_ARRAY ? "a list" : "an object");
}

bool plan_read(Plan *plan, json_t *given, const json_t *definition, Errors *errors)
{
    *plan = (Plan){.settings = json_object(), .inputs = json_array(), .columns = json_array()};
    json_t *seeds = NULL, *set = NULL, *measure = NULL, *by = NULL, *inputs = NULL, *keep = NULL;
    const char *stop = NULL;
    double minutes, every = real(DAY);
    int each = 0;
    json_error_t wrong;
    if (json_unpack_ex(given, &wrong, JSON_STRICT, "{sF s?F s?o s?o s?o s?o s?b s?s s?o s?o}",
                       "minutes", &minutes, "every", &every, "seeds", &seeds, "set", &set,
                       "measure", &measure, "by", &by, "each", &each, "stop", &stop, "inputs",
                       &inputs, "keep", &keep) < 0)
        return refuse(errors, NULL, "this is not a sweep's plan: %s", wrong.text);
    return is_of_type(set, JSON_OBJECT, "set", errors) &&
           is_of_type(by, JSON_OBJECT, "by", errors) &&
           is_of_type(inputs, JSON_ARRAY, "inputs", errors) &&
           is_of_type(keep, JSON_ARRAY, "keep", errors) &&
           read_minutes(minutes, 0, "minutes", &plan->length, errors) &&
           read_minutes(every, 0.01, "every", &plan->every, errors) &&
           read_keep(plan, keep, errors) && read_seeds(plan, seeds, definition, errors) &&
           add_column(plan, "seed", NULL, errors) && read_settings(plan, set, errors) &&
           add_column(plan, "t", PATH_KEY(PATH_KEY(NULL, "set"), "t"), errors) &&
           (!each || (add_column(plan, "person", PATH_KEY(NULL, "each"), errors) &&
                      measures_add_key(&plan->measures, "person", "person", errors))) &&
           read_formulas(plan, by, "by", errors, measures_add_key) &&
           read_formulas(plan, measure, "measure", errors, measures_add_column) &&
           (json_object_size(measure) || plan->keeps_any ||
            refuse(errors, PATH_KEY(NULL, "measure"), "say what to measure, as in mood=mood")) &&
           (!stop || measures_add_stop(&plan->measures, stop, errors)) &&
           read_inputs(plan, inputs, errors);
}

void plan_free(Plan *plan)
{
    json_decref(plan->seeds);
    json_decref(plan->settings);
    json_decref(plan->inputs);
    json_decref(plan->columns);
    measures_free(&plan->measures);
}

json_t *plan_seed(const Plan *plan, size_t run)
{
    return json_array_get(plan->seeds, run / plan->variants);
}

json_t *plan_settings(const Plan *plan, size_t run)
{
    json_t *chosen = json_object(), *values;
    size_t span = plan->variants;
    const char *name;
    json_object_foreach (plan->settings, name, values) {
        span /= json_array_size(values);
        json_object_set(chosen, name, json_array_get(values, run / span % json_array_size(values)));
    }
    return chosen;
}
