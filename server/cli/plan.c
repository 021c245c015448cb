#include "server/cli/plan.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

static bool add_seed_range(json_t *seeds, const char *text, const char *end)
{
    char *dots, *after;
    long long first = strtoll(text, &dots, 10);
    if (dots == text || strncmp(dots, "..", 2) != 0)
        return false;
    long long last = strtoll(dots + 2, &after, 10);
    if (after != end || after == dots + 2 || last < first ||
        (double)last - (double)first >= RUNS_LIMIT)
        return false;
    for (long long i = 0; i <= last - first; i++)
        json_array_append_new(seeds, json_sprintf("%lld", first + i));
    return true;
}

/* The parts between commas, as strings. NULL if one is empty or is not text. */
static json_t *split(const char *text, bool ranges)
{
    json_t *parts = json_array();
    for (const char *end;; text = end + 1) {
        end = text + strcspn(text, ",");
        bool range = ranges && memmem(text, (size_t)(end - text), "..", 2);
        bool added =
            range ? add_seed_range(parts, text, end)
                  : end > text &&
                        json_array_append_new(parts, json_stringn(text, (size_t)(end - text))) == 0;
        if (!added || json_array_size(parts) > RUNS_LIMIT) {
            json_decref(parts);
            return NULL;
        }
        if (!*end)
            return parts;
    }
}

/* JSON values with commas between, or else bare words. */
static json_t *setting_values(const char *text)
{
    json_t *list = json_sprintf("[%s]", text);
    json_t *values = list ? json_loads(json_string_value(list), 0, NULL) : NULL;
    json_decref(list);
    return values ? values : split(text, false);
}

static json_t *measure_arguments(const char *text)
{
    return json_pack("{so}", "expr", json_sprintf("%s%s", *text == '=' ? "" : "=", text));
}

static bool is_column(const Plan *plan, const char *name)
{
    return !strcmp(name, "seed") || !strcmp(name, "t") || json_object_get(plan->settings, name) ||
           json_object_get(plan->measures, name);
}

static bool read_columns(Plan *plan, const Arguments *arguments, const char *option, json_t *into,
                         json_t *(*read)(const char *text))
{
    const char *text;
    for (int i = 0; (text = option_nth(arguments, option, i)); i++) {
        size_t size = strcspn(text, "=");
        json_t *name = json_stringn(text, size),
               *value = name && size && text[size] ? read(text + size + 1) : NULL;
        bool whole = json_array_size(value) || json_object_size(value),
             taken = whole && is_column(plan, json_string_value(name));
        if (whole && !taken)
            json_object_set(into, json_string_value(name), value);
        json_decref(name);
        json_decref(value);
        if (!whole || taken) {
            complain_of_usage(arguments,
                              taken ? "--%s %s: a column has that name already"
                                    : "--%s %s: write a name, \"=\" and then what it stands for",
                              option, text);
            return false;
        }
    }
    return true;
}

static json_t *read_seeds(const Arguments *arguments, const json_t *definition)
{
    const char *text = option_text(arguments, "seeds");
    const json_t *own = json_object_get(definition, "seed");
    json_t *seeds = text  ? split(text, true)
                    : own ? json_pack("[O]", own)
                          : json_pack("[s]", "kith");
    if (!seeds)
        complain_of_usage(
            arguments,
            "--seeds takes up to %d, as a rising range such as 1..100 or a list with commas",
            RUNS_LIMIT);
    return seeds;
}

bool plan_read(Plan *plan, const Arguments *arguments, const json_t *definition)
{
    double every = real(DAY);
    *plan = (Plan){read_seeds(arguments, definition), json_object(), json_object()};
    if (!plan->seeds || !option_number(arguments, "every", 0.01, real(FX_MAX), &every) ||
        !read_columns(plan, arguments, "set", plan->settings, setting_values) ||
        !read_columns(plan, arguments, "measure", plan->measures, measure_arguments))
        return false;
    plan->every = fixed(every);
    double runs = (double)json_array_size(plan->seeds);
    const char *name, *wrong = NULL;
    json_t *values;
    json_object_foreach (plan->settings, name, values) {
        runs *= (double)json_array_size(values);
        wrong = strchr(name, '.') ? wrong : name;
    }
    if (wrong)
        complain_of_usage(arguments, "--set names a setting with its module, as in core.%s", wrong);
    else if (runs > RUNS_LIMIT)
        complain_of_usage(arguments, "that is %.0f runs, and a sweep takes at most %d", runs,
                          RUNS_LIMIT);
    else if (!json_object_size(plan->measures))
        complain_of_usage(arguments, "say what to measure, as in --measure mood=mood");
    else
        plan->runs = (size_t)runs;
    return plan->runs;
}

void plan_free(Plan *plan)
{
    json_decref(plan->seeds);
    json_decref(plan->settings);
    json_decref(plan->measures);
}

/* One cell and its comma, quoted as RFC 4180 asks. */
static void put_cell(Writer *out, const char *text)
{
    bool quoted = strpbrk(text, ",\"\r\n");
    put_bytes(out, "\"", quoted);
    for (; *text; text++) {
        put_bytes(out, "\"", *text == '"');
        put_bytes(out, text, 1);
    }
    put_format(out, "%s,", quoted ? "\"" : "");
}

static void put_json_cell(Writer *out, const json_t *value)
{
    Writer text = {0};
    put_json(&text, value);
    put_cell(out, json_is_string(value) ? json_string_value(value) : writer_text(&text));
    writer_free(&text);
}

/* What is in the way is left for the world's loader to refuse. */
static void set_setting(json_t *definition, const char *name, const json_t *value)
{
    char *path = mem_text(name), *key = path;
    bool core = strncmp(name, "core.", strlen("core.")) == 0;
    json_t *holder = json_object_at(definition, core ? "config" : "moduleConfig");
    key += core ? strlen("core.") : 0;
    for (char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        *dot = '\0';
        holder = json_object_at(holder, key);
    }
    json_object_set_new(holder, key, json_deep_copy(value));
    free(path);
}

json_t *plan_definition(const Plan *plan, const json_t *definition, size_t run, Writer *cells)
{
    json_t *own = json_deep_copy(definition), *values;
    size_t span = plan->runs / json_array_size(plan->seeds);
    const json_t *seed = json_array_get(plan->seeds, run / span);
    json_object_set_new(own, "seed", json_deep_copy(seed));
    put_json_cell(cells, seed);
    const char *name;
    json_object_foreach (plan->settings, name, values) {
        span /= json_array_size(values);
        const json_t *value = json_array_get(values, run / span % json_array_size(values));
        set_setting(own, name, value);
        put_json_cell(cells, value);
    }
    return own;
}

void put_csv_heading(const Plan *plan, Writer *out)
{
    const char *name;
    json_t *value;
    put_cell(out, "seed");
    json_object_foreach (plan->settings, name, value)
        put_cell(out, name);
    put_cell(out, "t");
    json_object_foreach (plan->measures, name, value)
        put_cell(out, name);
    out->at[out->size - 1] = '\n';
}
