#include "core/study/measure.h"
#include "core/base/sort.h"
#include "core/kernel/internal.h"
#include "core/lang/lang.h"
#include "core/modules/town/person.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AGGREGATES_LIMIT = 32 };

/* Aggregators. Each may reorder the numbers. */

static double sum_of(double *numbers, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += numbers[i];
    return sum;
}

static double mean_of(double *numbers, size_t count)
{
    return sum_of(numbers, count) / (double)count;
}

/* The population's standard deviation, since everyone is measured and nobody is sampled. */
static double sd_of(double *numbers, size_t count)
{
    double mean = mean_of(numbers, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (numbers[i] - mean) * (numbers[i] - mean) / (double)count;
    return sqrt(sum_of(numbers, count));
}

static int by_size(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median_of(double *numbers, size_t count)
{
    stable_sort(numbers, count, sizeof *numbers, by_size);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

static double least_of(double *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++)
        *numbers = lesser(*numbers, numbers[i]);
    return *numbers;
}

static double most_of(double *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++)
        *numbers = greater(*numbers, numbers[i]);
    return *numbers;
}

static const struct Aggregator {
    const char *opening;
    double (*of)(double *numbers, size_t count);
    bool counts; /* It reads each value as true or false. */
} aggregators[] = {
    {"mean(", mean_of},     {"sum(", sum_of},     {"count(", sum_of, true}, {"sd(", sd_of},
    {"median(", median_of}, {"least(", least_of}, {"most(", most_of},
};

/* Finding the aggregates in a formula */

/* The size of the word, quoted text or bracketed term that `text` starts with; else 1. */
static size_t token_size(const char *text)
{
    const char *closer =
        strchr("'\"[", *text) ? strchr(text + 1, *text == '[' ? ']' : *text) : NULL;
    size_t word = strcspn(text, " \t\r\n()[]'\",+-*/%<>=!");
    return closer ? (size_t)(closer - text) + 1 : word ? word : 1;
}

/* NULL if nothing closes the parenthesis that opened just before `text`. */
static const char *closing_parenthesis(const char *text)
{
    for (int depth = 1; *text; text += token_size(text)) {
        depth += (*text == '(') - (*text == ')');
        if (!depth)
            return text;
    }
    return NULL;
}

static const struct Aggregator *aggregator_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(aggregators); i++)
        if (strncmp(text, aggregators[i].opening, strlen(aggregators[i].opening)) == 0)
            return &aggregators[i];
    return NULL;
}

static const Path *formula_path(const Formula *formula, Path room[2])
{
    room[0] = (Path){NULL, formula->option};
    room[1] = (Path){room, formula->name};
    return &room[formula->name != NULL];
}

static json_t *expression_of(const char *text)
{
    return json_sprintf("%s%s", *text == '=' ? "" : "=", text);
}

static bool take_aggregates(Formula *formula, const char *text, Writer *rest, Errors *errors)
{
    Path room[2];
    while (*text) {
        const struct Aggregator *how = aggregator_at(text);
        if (!how) {
            put_bytes(rest, text, token_size(text));
            text += token_size(text);
            continue;
        }
        const char *inner = text + strlen(how->opening), *end = closing_parenthesis(inner);
        if (!end)
            return refuse(errors, formula_path(formula, room), "nothing closes \"%s\"", text);
        if (formula->aggregates.count == AGGREGATES_LIMIT)
            return refuse(errors, formula_path(formula, room), "has over %d aggregates",
                          AGGREGATES_LIMIT);
        put_format(rest, "[data.%u]", formula->aggregates.count);
        json_t *read = how->counts && end == inner
                           ? json_true()
                           : json_sprintf("=%.*s", (int)(end - inner), inner);
        vec_push(&formula->aggregates, (Aggregate){how, read});
        text = end + 1;
    }
    return true;
}

static bool read_formula(Formula *formula, const char *text, Errors *errors)
{
    Writer rest = {0};
    bool read = take_aggregates(formula, text, &rest, errors);
    formula->text = expression_of(writer_text(&rest));
    writer_free(&rest);
    return read;
}

bool measures_add_key(Measures *measures, const char *name, const char *text, Errors *errors)
{
    (void)errors;
    vec_push(&measures->keys, (Formula){"by", mem_text(name), expression_of(text)});
    return true;
}

bool measures_add_column(Measures *measures, const char *name, const char *text, Errors *errors)
{
    Formula *formula = vec_add(&measures->columns);
    *formula = (Formula){"measure", mem_text(name)};
    if (!read_formula(formula, text, errors))
        return false;
    if (!formula->aggregates.count) {
        vec_push(&formula->aggregates, (Aggregate){aggregator_at("mean("), formula->text});
        formula->text = expression_of("data.0");
    }
    return true;
}

bool measures_add_stop(Measures *measures, const char *text, Errors *errors)
{
    measures->stop.option = "stop";
    return read_formula(&measures->stop, text, errors);
}

static void formula_free(Formula *formula)
{
    EACH (Aggregate, aggregate, formula->aggregates)
        json_decref(aggregate->text);
    vec_free(&formula->aggregates);
    json_decref(formula->text);
    free(formula->name);
}

void measures_free(Measures *measures)
{
    EACH (Formula, formula, measures->keys)
        formula_free(formula);
    EACH (Formula, formula, measures->columns)
        formula_free(formula);
    formula_free(&measures->stop);
    vec_free(&measures->keys);
    vec_free(&measures->columns);
}

/* A person has them as the keys of an object, and genes as the ids of a list. */
static void note_given(json_t *names, const json_t *given)
{
    const char *key;
    size_t i;
    json_t *item;
    json_object_foreach ((json_t *)given, key, item)
        json_object_set_new(names, key, json_true());
    json_array_foreach (given, i, item)
        json_object_set_new(names, json_string_value(json_object_get(item, "id")), json_true());
}

void measures_note_names(json_t *known, const json_t *source)
{
    note_given(json_object_at(known, "trait"), json_object_get(source, "traits"));
    note_given(json_object_at(known, "value"), json_object_get(source, "values"));
    const char *key;
    size_t i;
    json_t *item;
    json_object_foreach ((json_t *)source, key, item)
        if (json_is_object(item) || json_is_array(item))
            measures_note_names(known, item);
    json_array_foreach (source, i, item)
        measures_note_names(known, item);
}

/* Reading a world */

/* One look at a world. Expressions are compiled for each, because an input may replace the
 * definitions and the text that they are bound to. */
typedef struct {
    Reader reader;
    Reading reading;
    const json_t *known;
    VEC(const Expr *) compiled; /* For each formula: its own expression, then its aggregates'. */
    People people;
    double *numbers;
} Survey;

static const Field expr_field = {.size = sizeof(const Expr *), .kind = TERM};

static Survey survey_begin(const World *world, const json_t *known, Errors *errors)
{
    Survey survey = {{.world = world, .errors = errors}, reading_begin(world), known};
    vec_reserve(&survey.people, world->living.count);
    EACH (const PersonId, person, world->living)
        if (person_is_active(world, *person))
            vec_push(&survey.people, *person);
    survey.numbers = mem_new(mem_size(survey.people.count, sizeof(double)));
    return survey;
}

static void survey_end(Survey *survey)
{
    EACH (const Expr *, expr, survey->compiled)
        field_free(&expr_field, (void *)expr);
    vec_free(&survey->compiled);
    vec_free(&survey->people);
    free(survey->numbers);
    reader_free(&survey->reader);
    reading_end(survey->reader.world, survey->reading);
}

static bool compile(Survey *survey, json_t *text, const Path *at)
{
    const Expr **expr = vec_add(&survey->compiled);
    return read_member(&survey->reader, &expr_field, text, (void *)expr, at) &&
           expr_check_names(*expr, survey->known, at, survey->reader.errors);
}

static bool compile_key(Survey *survey, const Formula *key)
{
    Path room[2];
    return compile(survey, key->text, formula_path(key, room));
}

static bool compile_formula(Survey *survey, const Formula *formula)
{
    Path room[2];
    const Path *at = formula_path(formula, room);
    if (!compile(survey, formula->text, at))
        return false;
    const char *personal = expr_personal_term(survey->compiled.at[survey->compiled.count - 1]);
    if (personal)
        return refuse(survey->reader.errors, at,
                      "\"%s\" is about one person: put it inside mean(), sum() or count()",
                      personal);
    EACH (const Aggregate, aggregate, formula->aggregates)
        if (!compile(survey, aggregate->text, at))
            return false;
    return true;
}

static Value value_for(const Survey *survey, const Expr *expr, PersonId person)
{
    const World *world = survey->reader.world;
    return expr_value(expr, &(Ctx){world, person, .place = person_place(world, person)});
}

static bool is_measurable(const Survey *survey, const Formula *formula, Value value)
{
    Path room[2];
    return value.kind != VALUE_TEXT ||
           refuse(survey->reader.errors, formula_path(formula, room),
                  "gives the text \"%s\", not a number: compare it with something, or group by it",
                  value.text->text);
}

/* `exprs` are the formula's compiled ones. The value is null if it needs, say, the mean of nobody.
 */
static bool evaluate(const Survey *survey, const Formula *formula, const Expr *const *exprs,
                     const PersonId *people, size_t count, Value *result)
{
    const World *world = survey->reader.world;
    Datum data[AGGREGATES_LIMIT];
    *result = value_null();
    for (uint32_t n = 0; n < formula->aggregates.count; n++) {
        const struct Aggregator *how = formula->aggregates.at[n].how;
        if (!count && how->of != sum_of)
            return true;
        for (size_t i = 0; i < count; i++) {
            Value value = value_for(survey, exprs[n + 1], people[i]);
            if (!how->counts && !is_measurable(survey, formula, value))
                return false;
            survey->numbers[i] = how->counts ? as_truth(value) : as_number(value);
        }
        char key[12];
        snprintf(key, sizeof key, "%u", n);
        data[n] = (Datum){sym(world, key), value_number(how->of(survey->numbers, count))};
    }
    *result =
        expr_value(*exprs, &(Ctx){world, .data = data, .data_count = formula->aggregates.count});
    return is_measurable(survey, formula, *result);
}

bool measures_say_stop(const Measures *measures, const World *world, const json_t *known,
                       Errors *errors)
{
    if (!measures->stop.text)
        return false;
    Survey survey = survey_begin(world, known, errors);
    Value value;
    bool stop = compile_formula(&survey, &measures->stop) &&
                evaluate(&survey, &measures->stop, survey.compiled.at, survey.people.at,
                         survey.people.count, &value) &&
                as_truth(value);
    survey_end(&survey);
    return stop;
}

/* Groups */

typedef struct {
    PersonId person;
    uint32_t count;
    const Value *keys;
} Member;

static int by_keys(const void *first, const void *second)
{
    const Member *one = first, *other = second;
    for (uint32_t k = 0; k < one->count; k++) {
        Value a = one->keys[k], b = other->keys[k];
        int order = a.kind != b.kind       ? (int)a.kind - (int)b.kind
                    : a.kind == VALUE_TEXT ? sym_compare(a.text, b.text)
                    : a.kind == VALUE_NULL ? 0
                                           : by_size(&a.number, &b.number);
        if (order)
            return order;
    }
    return 0;
}

/* put_real stops at a billion, which a sum can pass. */
static void put_number(Writer *out, double number)
{
    json_t *large = fabs(number) < real(FX_MAX) ? NULL : json_real(number);
    if (large)
        put_json(out, large);
    else
        put_real(out, number);
    json_decref(large);
}

static bool put_row(const Survey *survey, const Measures *measures, const json_t *lead,
                    const Value *keys, const PersonId *people, size_t count, Writer *out)
{
    put_array(out);
    for (size_t i = 0; i < json_array_size(lead); i++)
        put_json(out, json_array_get(lead, i));
    put_fixed(out, survey->reader.world->now);
    for (uint32_t k = 0; k < measures->keys.count; k++)
        put_value(out, keys[k]);
    const Expr *const *exprs = survey->compiled.at + measures->keys.count;
    EACH (const Formula, column, measures->columns) {
        Value value;
        if (!evaluate(survey, column, exprs, people, count, &value))
            return false;
        if (value.kind == VALUE_NULL)
            put_null(out);
        else
            put_number(out, value.number);
        exprs += 1 + column->aggregates.count;
    }
    put_array_end(out);
    return true;
}

static bool put_groups_rows(Survey *survey, const Measures *measures, const json_t *lead,
                            Writer *out)
{
    uint32_t count = survey->people.count, width = measures->keys.count;
    PersonId *people = survey->people.at;
    Member *members = mem_new(mem_size(count, sizeof *members));
    Value *keys = mem_new(mem_size(count, width * sizeof *keys));
    for (size_t i = 0; i < count; i++) {
        members[i] = (Member){people[i], width, &keys[i * width]};
        for (uint32_t k = 0; k < width; k++)
            keys[i * width + k] =
                value_stored(value_for(survey, survey->compiled.at[k], people[i]));
    }
    stable_sort(members, count, sizeof *members, by_keys);
    bool sound = true;
    for (uint32_t first = 0, end = 0; sound && first < count; first = end) {
        for (; end < count && by_keys(&members[first], &members[end]) == 0; end++)
            people[end] = members[end].person;
        sound =
            put_row(survey, measures, lead, members[first].keys, people + first, end - first, out);
    }
    free(keys);
    free(members);
    return sound;
}

bool measures_put_rows(const Measures *measures, const World *world, const json_t *known,
                       const json_t *lead, Writer *out, Errors *errors)
{
    Survey survey = survey_begin(world, known, errors);
    bool sound = true;
    EACH (const Formula, key, measures->keys)
        sound &= compile_key(&survey, key);
    EACH (const Formula, column, measures->columns)
        sound &= compile_formula(&survey, column);
    if (sound && measures->keys.count)
        sound = put_groups_rows(&survey, measures, lead, out);
    else if (sound)
        sound = put_row(&survey, measures, lead, NULL, survey.people.at, survey.people.count, out);
    survey_end(&survey);
    return sound;
}
